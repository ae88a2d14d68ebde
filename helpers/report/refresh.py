"""Store new outputs in the report's notebooks, and the README's picture: `make refresh`."""

import sys
from base64 import b64decode

import nbformat

from . import ReportError, notebooks
from .cli import write_whole
from .run import run


def refresh(book: list[notebooks.Notebook]) -> None:
    for notebook in book:
        notebook.node.metadata.pop("widgets", None)
        for cell in notebook.node.cells:
            if cell.cell_type == "code":  # an interactive cell is not run, and so stays empty
                cell.update(outputs=[], execution_count=None)
    run(book, vector_figures=False)
    for notebook in book:
        write_whole(notebook.path, f"{nbformat.writes(notebook.node)}\n".encode())
        for _, cell in notebook.cells():
            if notebooks.has_tag(cell, "readme-picture"):
                [png] = (out.data["image/png"] for out in cell.outputs if "image/png" in out.data)
                write_whole(notebook.path.parents[1] / "docs/rankings.png", b64decode(png))


if __name__ == "__main__":
    try:
        refresh([notebooks.read(path) for path in notebooks.bundled()])
    except ReportError as error:
        sys.exit(f"error: {error}")
