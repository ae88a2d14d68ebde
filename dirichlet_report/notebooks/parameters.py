"""The assignments in `parameters` cells: replace their values, and see that notebooks agree."""

import ast
import copy
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from nbformat import NotebookNode

from .. import ReportError, coursework
from .notebook import Notebook, has_tag
from .paths import shortened

IPYTHON_LINE = re.compile(
    r"""
    ^ (?P<python> [ \t]* (?: [\w, ]+ = \s* )? )  # as in: home = !pwd
    (?P<magic> [%!] .* )
    """,
    re.VERBOSE | re.MULTILINE,
)


def to_run(book: list[Notebook], values: Mapping[str, object]) -> list[Notebook]:
    """The notebooks with these values. Each runs in its own folder, so it gets paths in full."""
    assigned = {name for notebook in book for name in _last_values(notebook)}
    if unused := sorted(values.keys() - assigned):
        raise ReportError(f"no cell tagged 'parameters' sets {' or '.join(unused)}")
    in_full = dict(values)
    for name, path in _paths(values).items():
        if not path.exists():
            raise ReportError(f"{path}: no such file or folder (looked for {path.absolute()})")
        in_full[name] = str(path.absolute())
    book = [_with_values(notebook, in_full) for notebook in book]
    for parameter in coursework.SHARED:
        _check_agreement(book, parameter)
    return book


def to_show(book: list[Notebook], values: Mapping[str, object]) -> list[Notebook]:
    """The notebooks with these values, as the report lists them."""
    short = {name: _short(path) for name, path in _paths(values).items()}
    return [_with_values(notebook, {**values, **short}) for notebook in book]


def without_full_paths(notebook: Notebook, values: Mapping[str, object]) -> Notebook:
    """Where an output repeats a path that `to_run` put in full, it reads as in `to_show`."""
    if not _paths(values):
        return notebook
    # A query may lie inside the library.
    deepest_first = sorted(_paths(values).values(), key=Path.absolute, reverse=True)

    def shorten(text: str) -> str:
        for path in deepest_first:
            text = shortened(text, path.absolute(), _short(path))
        return text

    changes = {
        index: {"outputs": [_with_text(output, shorten) for output in cell.outputs]}
        for index, cell in notebook.cells("code")
    }
    return notebook.with_fields(changes)


def _with_text(output: NotebookNode, change: Callable[[str], str]) -> NotebookNode:
    output = copy.deepcopy(output)
    for field in output.keys() & {"text", "evalue"}:
        output[field] = change(output[field])
    for kind in output.get("data", {}):
        if kind.startswith("text/"):
            output.data[kind] = change(output.data[kind])
    return output


def _paths(values: Mapping[str, object]) -> dict[str, Path]:
    return {name: value.expanduser() for name, value in values.items() if isinstance(value, Path)}


def _short(path: Path) -> str:
    return path.name if path.is_absolute() else path.as_posix()


def _check_agreement(book: list[Notebook], parameter: coursework.Parameter) -> None:
    setters: dict[object, Notebook] = {}  # the first notebook to give each value
    for notebook in book:
        constants = _constants(notebook)
        if parameter.name not in constants:
            continue
        value = constants[parameter.name]
        if parameter.parse is Path and isinstance(value, str):
            value = (notebook.path.parent / Path(value).expanduser()).resolve()
        setters.setdefault(value, notebook)
    if len(setters) > 1:
        names = " and ".join(notebook.path.name for notebook in setters.values())
        advice = "Make their parameters cells agree."
        raise ReportError(f"{names} set {parameter.name} differently. {advice}")


def _parameter_cells(notebook: Notebook) -> Iterator[tuple[int, str]]:
    for index, cell in notebook.cells("code"):
        if has_tag(cell, "parameters", "injected-parameters"):
            yield index, cell.source


def _last_values(notebook: Notebook) -> dict[str, ast.expr]:
    values: dict[str, ast.expr] = {}
    for _, source in _parameter_cells(notebook):
        values.update(_assignments(source))
    return values


def _constants(notebook: Notebook) -> dict[str, object]:
    values = _last_values(notebook)
    return {name: node.value for name, node in values.items() if isinstance(node, ast.Constant)}


def _with_values(notebook: Notebook, values: Mapping[str, object]) -> Notebook:
    sources = {index: _rewritten(source, values) for index, source in _parameter_cells(notebook)}
    return notebook.with_sources(sources)


def _rewritten(source: str, values: Mapping[str, object]) -> str:
    lines = source.encode().splitlines(keepends=True)  # ast counts bytes
    for name, old in reversed(_assignments(source)):  # so that those to come do not move
        if name not in values:
            continue
        first = old.lineno - 1
        last = (old.end_lineno or old.lineno) - 1
        before = lines[first][: old.col_offset]
        after = lines[last][old.end_col_offset :]
        lines[first : last + 1] = [before + repr(values[name]).encode() + after]
    return b"".join(lines).decode()


def _assignments(source: str) -> list[tuple[str, ast.expr]]:
    try:
        module = ast.parse(IPYTHON_LINE.sub(_as_python, source))
    except SyntaxError:  # running the cell will report it
        return []
    found = []
    for statement in module.body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                found.append((name, value))
            case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
                found.append((name, value))
    return found


def _as_python(line: re.Match[str]) -> str:
    """A name of the same length stands for what only IPython can read."""
    return line["python"] + "_" * len(line["magic"].encode())
