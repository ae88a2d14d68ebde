"""The assignments in `parameters` cells: set them in memory, and keep their folders private."""

import ast
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from .. import ReportError
from .files import Notebook, has_tag

IPYTHON_LINE = re.compile(r"^([ \t]*(?:[\w, ]+=\s*)?)([%!].*)", re.M)  # as in: home = !pwd
HOME = r"(?:/home|/Users|[A-Za-z]:[\\/]+Users)[\\/]+[\w.-]+(?: [^\W\d]+(?=[\\/]))?"
# As in a traceback. A drive letter alone is no sign of a path: think of "A:\n" or $T:\alpha$.
SOURCE_FILE = r"(?<![^\s\"'(])(?:~|[A-Z]:)?(?:[\\/]+[\w.+-]+){2,}\.py"


def apply(book: list[Notebook], values: Mapping[str, object]) -> None:
    """Kernels run in their notebook's folder, so they get paths in full."""
    paths = {name: Path(v).expanduser() for name, v in values.items() if isinstance(v, str)}
    for path in paths.values():
        if not path.exists():
            raise ReportError(f"{path}: no such file or folder (looked for {path.absolute()})")
    in_full = {**values, **{name: str(path.absolute()) for name, path in paths.items()}}
    as_typed = {**values, **{name: p.name for name, p in paths.items() if p.is_absolute()}}
    unused, places = set(values), dict[str, tuple[Notebook, Path]]()
    for notebook in book:
        for index, source in _parameter_cells(notebook):
            notebook.typed[index] = _rewritten(source, as_typed)
            notebook.node.cells[index].source = _rewritten(source, in_full)
            unused -= {name for name, _ in _assignments(source)}
        # Editing one `parameters` cell and forgetting the other would mix two experiments.
        constants = _constants(notebook)
        for name in constants.keys() & {"LIBRARY", "QUERY", "BINS"}:
            place = (notebook.path.parent / Path(str(constants[name])).expanduser()).resolve()
            other, other_place = places.setdefault(name, (notebook, place))
            if other_place != place:
                raise ReportError(
                    f"{other.path.name} and {notebook.path.name} set {name} differently. "
                    "Make their parameters cells agree."
                )
    if unused:
        raise ReportError(f"no cell tagged 'parameters' sets {' or '.join(sorted(unused))}")


def path_shortener(notebook: Notebook) -> Callable[[str], str]:
    """Cuts paths on this machine, or in anyone's home folder, down to their last name."""
    folders = [Path(str(value)).parent for value in _constants(notebook).values()]
    folders += [*notebook.path.parents[:2], Path.cwd(), Path.home()]
    folders += [Path(sys.prefix), Path(sys.base_prefix)]
    roots = [str(folder) for folder in folders if folder.is_absolute() and folder.name]
    known = (re.escape(root).replace(r"\\", r"\\+") for root in sorted(roots, key=len)[::-1])
    start = "|".join([*known, HOME, "~(?=/)", SOURCE_FILE])
    path = re.compile(rf"(?<![\w.~])(?:{start})(?![\w-])[^\s\"'<>:,;)]*")

    def last_name(match: re.Match[str]) -> str:
        whole = match[0].rstrip("\\/.")
        if whole == str(Path.home()) or re.fullmatch(HOME, whole):
            return "~"  # its last name is the account's
        return re.split(r"[\\/]", whole)[-1]

    return lambda text: path.sub(last_name, text)


def _parameter_cells(notebook: Notebook) -> Iterator[tuple[int, str]]:
    for index, cell in notebook.cells():
        if cell.cell_type == "code" and has_tag(cell, "parameters", "injected-parameters"):
            yield index, cell.source


def _constants(notebook: Notebook) -> dict[str, object]:
    found = (pair for _, source in _parameter_cells(notebook) for pair in _assignments(source))
    return {name: value.value for name, value in found if isinstance(value, ast.Constant)}


def _rewritten(source: str, values: Mapping[str, object]) -> str:
    lines = source.encode().splitlines(keepends=True)  # ast counts bytes
    for name, old in reversed([*_assignments(source)]):  # so that those to come do not move
        if name in values:
            first, last = old.lineno - 1, (old.end_lineno or old.lineno) - 1
            before, after = lines[first][: old.col_offset], lines[last][old.end_col_offset :]
            lines[first : last + 1] = [before + repr(values[name]).encode() + after]
    return b"".join(lines).decode()


def _assignments(source: str) -> Iterator[tuple[str, ast.expr]]:
    python = IPYTHON_LINE.sub(lambda line: line[1] + "_" * len(line[2].encode()), source)
    with suppress(SyntaxError):  # running the cell will report it
        for statement in ast.parse(python).body:
            match statement:
                case (
                    ast.Assign(targets=[ast.Name(id=name)], value=value)
                    | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
                ):
                    yield name, value
