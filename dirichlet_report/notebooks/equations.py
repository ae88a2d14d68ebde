"""Number equations across notebooks, and point the references at them."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from .. import ReportError, coursework, warn
from . import equation_tags, files
from .notebook import Notebook
from .references import Resolver, Target

# In a notebook with this key in its metadata, a whole number in \tag is ours to replace.
FIRST = "report_first_equation"


def number(book: list[Notebook]) -> list[Notebook]:
    """Copies for the report. A cell that has been dropped is not in it, so it does not count."""
    numbering = _Numbering(book, warn)
    return [numbering.resolved(notebook, Resolver.for_report) for notebook in numbering.book]


def to_store(book: list[Notebook]) -> list[Notebook]:
    """Copies that show their numbers in JupyterLab too, and give the same report as before."""
    numbering = _Numbering(book, warn)
    return [
        numbering.resolved(tagged, Resolver.to_store) if _is_ours(typed) else typed
        for typed, tagged in zip(book, numbering.book, strict=True)
    ]


def _is_ours(notebook: Notebook) -> bool:
    return FIRST in notebook.node.metadata


class _Numbering:
    """`book` holds the notebooks with their displays numbered, and `labels` those numbers."""

    def __init__(self, book: list[Notebook], complain: Callable[[str, str], None]) -> None:
        self.complain = complain
        self.next = book[0].node.metadata.get(FIRST, 1)
        if not isinstance(self.next, int):
            raise ReportError(f"{book[0].path.name}: its {FIRST} must be a whole number")
        self.used: set[str] = set()
        self.labels: dict[Path, dict[str, str]] = {notebook.path: {} for notebook in book}
        self.labels_outside = cache(_labels_on_disk)
        self.book = [self._tagged(notebook) for notebook in book]

    def resolved(self, notebook: Notebook, resolve: Callable[[Resolver, str], str]) -> Notebook:
        sources = {}
        for index, cell in notebook.cells("markdown"):
            by_label = partial(self._by_label, notebook, index)
            by_link = partial(self._by_link, notebook, index)
            sources[index] = resolve(Resolver(notebook.path, by_label, by_link), cell.source)
        return notebook.with_sources(sources)

    def _tagged(self, notebook: Notebook) -> Notebook:
        if _is_ours(notebook):
            notebook = notebook.with_metadata({**notebook.node.metadata, FIRST: self.next})
        sources = {
            index: equation_tags.numbered(cell.source, partial(self._assign, notebook, index))
            for index, cell in notebook.cells("markdown")
        }
        return notebook.with_sources(sources)

    def _assign(self, notebook: Notebook, index: int, tag: str | None, names: list[str]) -> str:
        if tag is None or (_is_ours(notebook) and tag.strip().isdecimal()):
            tag = str(self.next)
            self.next += 1
        if tag in self.used:
            self.complain(notebook.where(index), f"two equations are numbered ({tag})")
        self.used.add(tag)
        labels = self.labels[notebook.path]
        for name in names:
            if name in labels:
                self.complain(notebook.where(index), f"two equations have the label {name}")
        labels.update(dict.fromkeys(names, tag))
        return tag

    def _by_label(self, notebook: Notebook, index: int, label: str) -> Target:
        """The notebook's own label wins over another's, and the report's over one outside it."""
        owners = [path for path in self.labels if label in self.labels[path]]
        if owners:
            path = notebook.path if notebook.path in owners else owners[0]
            return Target(path, self.labels[path][label], is_unique=len(owners) == 1)
        neighbours = [notebook.path.with_name(name) for name in coursework.NOTEBOOKS]
        for path in neighbours if _is_ours(notebook) else []:
            if path not in self.labels and label in self.labels_outside(path):
                return Target(path, self.labels_outside(path)[label])
        raise _no_such_label(notebook, index, label)

    def _by_link(
        self, notebook: Notebook, index: int, path: Path, label: str, typed: str
    ) -> Target | None:
        is_in_report = path in self.labels
        labels = self.labels[path] if is_in_report else self.labels_outside(path)
        if label in labels:
            return Target(path, labels[label])
        if is_in_report and _is_ours(notebook) and typed.isdecimal():
            raise _no_such_label(notebook, index, label)
        if typed == "0":
            cause = f"no equation in {path.name} has the label {label}, so its link reads (0)"
            self.complain(notebook.where(index), cause)
        return None


def _labels_on_disk(path: Path) -> dict[str, str]:
    """The numbers in a notebook that is not in this report, if it keeps its place in one."""
    try:
        notebook = files.read(path)
        if _is_ours(notebook):
            return _Numbering([notebook], complain=lambda *_: None).labels[notebook.path]
    except ReportError:
        pass  # the link keeps its typed number
    return {}


def _no_such_label(notebook: Notebook, index: int, label: str) -> ReportError:
    return ReportError(f"{notebook.where(index)}: no equation has the label {label}")
