"""Store new outputs and equation numbers in the notebooks."""

from pathlib import Path

import nbformat

from .. import ReportError
from . import equations, files
from .run import running


def refresh(paths: list[Path]) -> None:
    saved = {path.resolve(): path.read_bytes() for path in paths}
    book = [files.read(path) for path in paths]
    ours = [notebook for notebook in book if equations.FIRST in notebook.node.metadata]
    numbered = {notebook.path: notebook for notebook in equations.number(ours)}
    book = [numbered.get(notebook.path, notebook) for notebook in book]
    for notebook in book:
        notebook.node.metadata.pop("widgets", None)
        for cell in notebook.node.cells:
            if cell.cell_type == "code":  # an interactive cell is not run, and so stays empty
                cell.update(outputs=[], execution_count=None)
    with running(book, "png") as finished:  # as in JupyterLab, and so as nbval expects
        book = list(finished)
    if edited := [path.name for path, before in saved.items() if path.read_bytes() != before]:
        raise ReportError(
            f"{' and '.join(edited)} changed while the notebooks ran. "
            "Your edit is kept and nothing was stored; refresh again."
        )
    for notebook in book:
        files.write_whole(notebook.path, f"{nbformat.writes(notebook.node)}\n".encode())
    print("Stored the outputs. If JupyterLab has a notebook open, reload it from disk.")
