"""Store new outputs and equation numbers in the notebooks."""

import copy
import sqlite3
from contextlib import closing
from itertools import groupby
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.sign import NotebookNotary

from .. import ReportError, warn
from . import equations, files, front_matter, parameters
from .notebook import Notebook, has_tag, is_run
from .run import AS_IN_JUPYTERLAB, running


def refresh(paths: list[Path]) -> None:
    saved = {path: path.read_bytes() for path in paths if path.is_file()}
    book = [files.read(path) for path in paths]
    for path in paths:
        files.check_writable(path)
    fresh = _with_new_outputs(parameters.to_run(book, {}))
    numbered = equations.to_store(fresh)
    if _code(numbered) != _code(fresh):  # an answer has new numbers, which its output must show
        numbered = _with_new_outputs(numbered)
    texts = [_text_to_store(notebook) for notebook in numbered]
    if edited := [path.name for path in paths if path.read_bytes() != saved[path]]:
        raise ReportError(
            f"{' and '.join(edited)} changed while the notebooks ran. "
            "Your edit is kept and nothing was stored; refresh again."
        )
    for path, text in zip(paths, texts, strict=True):
        if text.encode() != saved[path]:
            files.write_whole(path, text.encode())
    for old, text in zip(book, texts, strict=True):
        _trust(old, text)
    print("Stored the outputs. If JupyterLab has a notebook open, reload it from disk.")


def _with_new_outputs(book: list[Notebook]) -> list[Notebook]:
    with running(book, AS_IN_JUPYTERLAB) as results:
        return list(map(Notebook.with_outputs_of, book, results, strict=True))


def _code(book: list[Notebook]) -> list[str]:
    return [cell.source for notebook in book for _, cell in notebook.cells("code")]


def _text_to_store(notebook: Notebook) -> str:
    notebook = front_matter.marked(notebook)
    node = copy.deepcopy(notebook.node)
    node.metadata.pop("widgets", None)  # their kernel is gone
    for cell in node.cells:
        if is_run(cell):
            cell.outputs = _with_printing_joined(cell.outputs)
        elif cell.cell_type == "code" and has_tag(cell, "interactive"):
            cell.update(outputs=[], execution_count=None)
    return f"{nbformat.writes(node)}\n"


def _with_printing_joined(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """A kernel cuts printed text wherever its timer falls, which would differ in each refresh."""
    joined = []
    for name, group in groupby(outputs, key=lambda output: output.get("name")):
        if name == "stdout":
            text = "".join(output.text for output in group)
            joined.append(NotebookNode(output_type="stream", name=name, text=text))
        else:
            joined.extend(group)
    return joined


def _trust(old: Notebook, text: str) -> None:
    """JupyterLab shows live HTML only in a signed notebook, and signs what its user has run."""
    new = nbformat.reads(text, as_version=4)
    kept = [cell for cell in new.cells if not is_run(cell)]
    has_old_display = any("data" in output for cell in kept for output in cell.get("outputs", []))
    try:
        notary = NotebookNotary()
        with closing(notary.store):
            if has_old_display and not notary.check_signature(old.node):
                warn(old.path.name, "it stays untrusted, as it keeps output that was not run here")
            else:
                notary.sign(new)
    except (OSError, sqlite3.Error) as error:
        warn(old.path.name, f"JupyterLab will not trust it, as it could not be signed: {error}")
