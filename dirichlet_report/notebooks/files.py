"""Find, read and write notebooks."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode

from .. import ReportError

NAMES = ("01_derivations.ipynb", "02_mle_ranking.ipynb", "03_map_rescue.ipynb")
MOST_TEXT = 2_000_000
TOO_MUCH_TEXT = f"its output is over the limit of {MOST_TEXT:,} characters"


@dataclass(frozen=True)
class Notebook:
    path: Path
    node: NotebookNode
    typed: dict[int, str] = field(default_factory=dict)  # cell -> the source to show, if it differs

    def cells(self, without: Iterable[str] = ()) -> Iterator[tuple[int, NotebookNode]]:
        """The cells that belong in a report, with their positions in the notebook."""
        for index, cell in enumerate(self.node.cells):
            if not has_tag(cell, "interactive", *without):
                yield index, cell

    def where(self, index: int) -> str:
        return f"{self.path.name}, cell {index + 1}"


def has_tag(cell: NotebookNode, *tags: str) -> bool:
    return any(tag in cell.metadata.get("tags", ()) for tag in tags)


def default_paths() -> list[Path]:
    """The three in the checkout that we are run from, else those that came with this package."""
    package = Path(__file__).parents[1]
    for home in (Path.cwd(), *Path.cwd().parents, package / "bundled", package.parent):
        if (home / "notebooks" / NAMES[0]).is_file():
            break
    print(f"Using the notebooks in {home / 'notebooks'}", file=sys.stderr)
    return [home / "notebooks" / name for name in NAMES]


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
