"""Number equations across notebooks, and point the references at them."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path

from .. import ReportError, coursework, warn
from . import equation_tags, files
from .markdown_texts import Change, change_shown, change_typed, is_prose
from .notebook import Notebook
from .references import Resolver, Target

# In a notebook with this key in its metadata, a whole number in \tag is ours to replace.
FIRST = "report_first_equation"


def number(book: list[Notebook], results: Iterable[Notebook] | None = None) -> Iterator[Notebook]:
    """Copies for the report, with the outputs of `results`, each as soon as those allow.

    Without `results` they keep their own. A cell that has been dropped does not count.
    """
    numbering = _Numbering(book, results or book, change_shown)
    for position in range(len(book)):
        yield numbering.resolved(position, Resolver.for_report)


def to_store(book: list[Notebook]) -> list[Notebook]:
    """Copies that show their numbers in JupyterLab too, and give the same report as before.

    An answer's source changes, and its output does not, so it has to be run again.
    """
    ours = _in_order([notebook for notebook in book if _is_ours(notebook)])
    ordered = ours + [notebook for notebook in book if not _is_ours(notebook)]  # they shift nothing
    numbering = _Numbering(ordered, ordered, change_typed)
    numbering.tagged(len(book) - 1)  # a link is stored only if no notebook repeats its label
    stored = {
        notebook.path: numbering.resolved(position, Resolver.to_store)
        for position, notebook in enumerate(ours)
    }
    return [stored.get(notebook.path, notebook) for notebook in book]


def _in_order(book: list[Notebook]) -> list[Notebook]:
    """As given, except that the order of the report's own three is known."""
    if all(notebook.path.name in coursework.NOTEBOOKS for notebook in book):
        return sorted(book, key=lambda notebook: coursework.NOTEBOOKS.index(notebook.path.name))
    return book


def _is_ours(notebook: Notebook) -> bool:
    return FIRST in notebook.node.metadata


def _first_number(book: list[Notebook]) -> int:
    """The lowest, so that a refresh in the right order undoes one in the wrong order."""
    ours = [notebook for notebook in book if _is_ours(notebook)]
    for notebook in ours:
        if not isinstance(notebook.node.metadata[FIRST], int):
            raise ReportError(f"{notebook.path.name}: its {FIRST} must be a whole number")
    return min(notebook.node.metadata[FIRST] for notebook in ours) if _is_ours(book[0]) else 1


class _Numbering:
    """Numbers each notebook's displays when first asked, since a later one may still be running."""

    def __init__(
        self,
        book: list[Notebook],
        results: Iterable[Notebook],
        change_texts: Callable[[Notebook, Change], Notebook],
        complain: Callable[[str, str], None] = warn,
    ) -> None:
        self.paths = [notebook.path for notebook in book]
        self.waiting = map(Notebook.with_outputs_of, book, results, strict=True)
        self.change_texts = change_texts
        self.complain = complain
        self.next = _first_number(book)
        self.done: list[Notebook] = []
        self.used: set[str] = set()
        self.labels: dict[Path, dict[str, str]] = {path: {} for path in self.paths}
        self.labels_outside = cache(_labels_on_disk)

    def tagged(self, position: int) -> Notebook:
        while len(self.done) <= position:
            notebook = next(self.waiting)
            if _is_ours(notebook):
                notebook = notebook.with_metadata({**notebook.node.metadata, FIRST: self.next})
            self.done.append(self.change_texts(notebook, partial(self._with_tags, notebook)))
        return self.done[position]

    def resolved(self, position: int, resolve: Callable[[Resolver, str], str]) -> Notebook:
        notebook = self.tagged(position)

        def with_references(index: int, text: str) -> str:
            cell = notebook.node.cells[index]
            by_label = partial(self._by_label, notebook)
            by_link = partial(self._by_link, notebook, index)
            try:
                return resolve(Resolver(notebook.path, by_label, by_link), text)
            except _NoSuchLabelError as error:
                if is_prose(cell):
                    raise ReportError(f"{notebook.where(index)}: {error}") from None
                if cell.outputs:  # an answer that is not shown may cite its own equations
                    self.complain(notebook.where(index), f"{error}, so its output is as typed")
                return text

        return self.change_texts(notebook, with_references)

    def labels_in(self, path: Path) -> dict[str, str]:
        if path not in self.paths:
            return self.labels_outside(path)
        self.tagged(self.paths.index(path))
        return self.labels[path]

    def _with_tags(self, notebook: Notebook, index: int, text: str) -> str:
        if not is_prose(notebook.node.cells[index]):
            return text
        return equation_tags.numbered(text, partial(self._assign, notebook, index))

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

    def _by_label(self, notebook: Notebook, label: str) -> Target:
        """The notebook's own label wins over another's, and the report's over one outside it."""
        paths = [notebook.path, *self.paths]
        if _is_ours(notebook):
            paths += [notebook.path.with_name(name) for name in coursework.NOTEBOOKS]
        for path in paths:
            if label in self.labels_in(path):
                owners = sum(label in labels for labels in self.labels.values())
                return Target(path, self.labels_in(path)[label], is_unique=owners <= 1)
        raise _NoSuchLabelError(label)

    def _by_link(
        self, notebook: Notebook, index: int, path: Path, label: str, typed: str
    ) -> Target | None:
        labels = self.labels_in(path)
        if label in labels:
            return Target(path, labels[label])
        if path in self.paths and _is_ours(notebook) and typed.isdecimal():
            raise _NoSuchLabelError(label)
        if typed == "0":
            cause = f"no equation in {path.name} has the label {label}, so its link reads (0)"
            self.complain(notebook.where(index), cause)
        return None


class _NoSuchLabelError(Exception):
    def __init__(self, label: str) -> None:
        super().__init__(f"no equation has the label {label}")


def _labels_on_disk(path: Path) -> dict[str, str]:
    """The numbers in a notebook that is not in this report, if it keeps its place in one."""
    try:
        notebook = files.read(path)
        if _is_ours(notebook):
            alone = _Numbering([notebook], [notebook], change_shown, complain=lambda *_: None)
            return alone.labels_in(notebook.path)
    except ReportError:
        pass  # the link keeps its typed number
    return {}
