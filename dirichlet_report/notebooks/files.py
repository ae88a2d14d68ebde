"""Read and write notebooks."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from .. import ReportError
from .notebook import Notebook

MOST_TEXT = 2_000_000
TOO_MUCH_TEXT = f"its output is over the limit of {MOST_TEXT:,} characters"


def read(path: Path) -> Notebook:
    if not path.is_file():
        raise ReportError(f"{path}: no such notebook")
    try:
        node = nbformat.convert(nbformat.reader.reads(path.read_text(encoding="utf-8-sig")), 4)
        # Real notebooks often have keys of their own, and ids that their version does not allow.
        cells = [{key: cell[key] for key in cell if key != "id"} for cell in node.cells]
        plain = {**node, "cells": cells, "nbformat_minor": 4}
        nbformat.validate(plain, relax_add_props=True)
    except Exception as error:  # nbformat meets a malformed file with errors of many kinds
        cause = str(error).partition("\n")[0][:200]
        raise ReportError(f"{path}: not a readable notebook: {cause}") from None
    return Notebook(path.resolve(), node)


def write_whole(path: Path, content: bytes) -> None:
    """Replace the file in one step, so that no failure can leave half of it."""
    path = path.resolve()
    with TemporaryDirectory(dir=path.parent, prefix=".report-") as folder:
        (draft := Path(folder, path.name)).write_bytes(content)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
