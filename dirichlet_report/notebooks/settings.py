"""What a report is called, and what it shows: flags over front matter over metadata."""

import datetime
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .. import warn
from . import front_matter
from .notebook import Notebook, has_tag
lazy from . import heading  # the Markdown parser is slow to import, and seldom needed here


@dataclass(frozen=True)
class Settings:
    """The title, the authors and the date are plain text."""

    title: str
    date: str
    authors: Sequence[str] = ()
    paper: str = "a4"
    omit: Sequence[str] = ()
    toc: bool | None = None  # None leaves it to the document
    no_input: bool = False


def apply(
    book: list[Notebook], flags: Mapping[str, object], for_print: bool
) -> tuple[Settings, list[Notebook]]:
    """The settings, and the notebooks with only the cells that the report shows.

    `flags` holds fields of `Settings`. One that is None was not given.
    """
    taken = [front_matter.take(notebook) for notebook in book]
    stated = [values for values, _ in taken]
    book = [notebook for _, notebook in taken]
    _warn_of_later_settings(book, stated)

    given = {name: value for name, value in flags.items() if value is not None}
    values: dict[str, Any] = _from_metadata(book[0]) | stated[0] | given
    book = _shown(book, values.get("omit", ()), for_print)
    if "title" not in values:
        values["title"], book = heading.take(book) or (book[0].path.stem, book)
    values["date"] = _date(values.get("date", "today"), book)
    return Settings(**values), book


def _date(typed: str, book: list[Notebook]) -> str:
    """The words are Quarto's. nbconvert may hand us a notebook that is in no file."""
    if typed.lower() == "today":
        day = datetime.date.today()
    elif typed.lower() == "last-modified":
        times = [notebook.path.stat().st_mtime for notebook in book if notebook.path.is_file()]
        day = datetime.date.fromtimestamp(max(times, default=time.time()))
    else:
        return typed
    return f"{day.day} {day:%B %Y}"


def _from_metadata(notebook: Notebook) -> dict[str, object]:
    metadata = notebook.node.metadata
    values: dict[str, object] = {}
    if title := metadata.get("report_title") or metadata.get("title"):
        values["title"] = str(title)
    if people := metadata.get("authors"):
        names = [person.get("name") if isinstance(person, dict) else person for person in people]
        values["authors"] = tuple(str(name) for name in names if name)
    return values


def _shown(book: list[Notebook], omit: Sequence[str], for_print: bool) -> list[Notebook]:
    cells = [cell for notebook in book for cell in notebook.node.cells]
    for tag in omit:
        if not any(has_tag(cell, tag) for cell in cells):
            warn(f"omit {tag}", "no cell has this tag")
    hidden = [*omit, "remove-cell", "interactive"]
    if for_print:
        hidden.append("html-only")
    return [notebook.without_tagged(*hidden) for notebook in book]


def _warn_of_later_settings(book: list[Notebook], stated: list[dict[str, object]]) -> None:
    """A later notebook may well have a title of its own, for when it is exported alone."""
    for notebook, values in zip(book, stated, strict=True):
        ignored = [name for name in values if name != "title" and name not in stated[0]]
        if ignored:
            advice = f"Set {' and '.join(ignored)} in {book[0].path.name}"
            warn(notebook.path.name, f"only the first notebook's front matter counts. {advice}")
