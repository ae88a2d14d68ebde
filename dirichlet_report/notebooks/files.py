"""Read notebooks, and write files whole."""

import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from .. import ReportError
from .notebook import Notebook


def read(path: Path) -> Notebook:
    if not path.is_file():
        raise ReportError(f"{path}: no such notebook")
    try:
        text = path.read_text(encoding="utf-8-sig")
        node = nbformat.convert(nbformat.reader.reads(text), 4)
        _validate(node)
    except Exception as error:  # nbformat meets a malformed file with errors of many kinds
        cause = str(error).partition("\n")[0][:200]
        raise ReportError(f"{path}: not a readable notebook: {cause}") from None
    return Notebook(path.resolve(), node)


def check_not_an_input(output: Path, inputs: Iterable[object]) -> None:
    target = output.resolve()
    files = [path.resolve() for path in inputs if isinstance(path, Path)]
    if target in files or target.suffix.lower() == ".ipynb":
        raise ReportError(f"{output}: writing the report there would overwrite {target.name}")


def check_writable(path: Path) -> None:
    target = path.resolve()
    is_read_only = target.exists() and not os.access(target, os.W_OK)
    if is_read_only or target.is_dir() or not os.access(target.parent, os.W_OK):
        raise ReportError(f"{path}: cannot write there; is it read-only, or its folder missing?")


def write_whole(path: Path, content: bytes) -> None:
    """Replace the file in one step, so that no failure can leave half of it."""
    target = path.resolve()
    # On Windows, a file made by `tempfile` would stay readable by its owner alone.
    draft = target.with_name(f".report-{secrets.token_hex(8)}")
    try:
        draft.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, draft)
        draft.write_bytes(content)
        draft.replace(target)
    except PermissionError:
        advice = "If it is open in another program, such as a PDF viewer, close it there."
        raise ReportError(f"{path}: cannot be replaced. {advice}") from None
    finally:
        draft.unlink(missing_ok=True)


def _validate(node: NotebookNode) -> None:
    """Real notebooks often have keys of their own, and ids that their version does not allow."""
    cells = [{key: cell[key] for key in cell if key != "id"} for cell in node.cells]
    nbformat.validate({**node, "cells": cells, "nbformat_minor": 4}, relax_add_props=True)
