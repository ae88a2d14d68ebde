"""Find and read notebooks, and set their parameters in memory."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from . import ReportError


@dataclass(frozen=True)
class Notebook:
    path: Path
    node: NotebookNode

    def cells(self) -> Iterator[tuple[int, NotebookNode]]:
        """The cells that belong in a report, with their positions in the notebook."""
        for index, cell in enumerate(self.node.cells):
            if not has_tag(cell, "interactive"):
                yield index, cell

    def where(self, index: int) -> str:
        return f"{self.path.name}, cell {index + 1}"


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", ())


def bundled() -> list[Path]:
    """The report's three: inside the installed package, or beside it in a checkout."""
    package = Path(__file__).parent.parent
    home = package if (package / "notebooks").is_dir() else package.parent
    names = ("01_derivations", "02_mle_ranking", "03_map_rescue")
    return [home / "notebooks" / f"{name}.ipynb" for name in names]


def read(path: Path) -> Notebook:
    if not path.is_file():
        raise ReportError(f"{path}: no such notebook")
    try:
        node = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        cause = str(error).partition("\n")[0]
        raise ReportError(f"{path}: not a readable notebook: {cause}") from None
    return Notebook(path.resolve(), node)


def set_parameters(notebooks: list[Notebook], values: dict[str, object]) -> None:
    """Rewrite the assignments in the `parameters` cells, so that the report prints what it ran."""
    unused = set(values)
    for _, cell, name, old in _assignments(notebooks):
        if name in values:
            lines = cell.source.encode().splitlines(keepends=True)  # ast counts bytes
            first, last = old.lineno - 1, (old.end_lineno or old.lineno) - 1
            before, after = lines[first][: old.col_offset], lines[last][old.end_col_offset :]
            lines[first : last + 1] = [before + repr(values[name]).encode() + after]
            cell.source = b"".join(lines).decode()
            unused.discard(name)
    if unused:
        raise ReportError(f"no cell tagged 'parameters' sets {' or '.join(sorted(unused))}")


def require_same_images(notebooks: list[Notebook]) -> None:
    """Editing one `parameters` cell and forgetting the other would mix two libraries."""
    seen: dict[str, tuple[Path, Path]] = {}
    for notebook, _, name, value in _assignments(notebooks):
        if name in ("LIBRARY", "QUERY") and isinstance(value, ast.Constant):
            place = (notebook.path.parent / Path(str(value.value)).expanduser()).resolve()
            other, other_place = seen.setdefault(name, (notebook.path, place))
            if other != notebook.path and other_place != place:
                raise ReportError(
                    f"{other.name} and {notebook.path.name} set {name} differently. "
                    "Make their parameters cells agree."
                )


def _assignments(
    notebooks: list[Notebook],
) -> Iterator[tuple[Notebook, NotebookNode, str, ast.expr]]:
    """Each cell's last one first, so that rewriting it does not move those still to come."""
    for notebook in notebooks:
        for _, cell in notebook.cells():
            if cell.cell_type != "code" or not has_tag(cell, "parameters"):
                continue
            try:
                # Comment out IPython's magics, which moves nothing else.
                statements = ast.parse(re.sub(r"(?m)^[%!]", "#", cell.source)).body
            except SyntaxError:
                continue  # running the cell will report it
            for statement in reversed(statements):
                match statement:
                    case (
                        ast.Assign(targets=[ast.Name(id=name)], value=value)
                        | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
                    ):
                        yield notebook, cell, name, value
