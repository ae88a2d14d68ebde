"""Put the cells in the order of a report: title page, summary, contents, text, references."""

import copy
from dataclasses import replace
from itertools import combinations

from .. import warn
from ..notebooks.settings import Settings
from . import captions, links
from .tree import HEADINGS, Cell, Element, Node


def arrange(cells: list[Cell], chosen: Settings, for_print: bool) -> Element:
    front = [cell for cell in cells if "front" in cell.tags]
    sources = [cell for cell in cells if "references" in cell.tags and cell not in front]
    text = [cell for cell in cells if cell not in front and cell not in sources]
    _merge_references(sources)
    ordered = [*front, *text, *sources]
    captions.number(ordered)
    links.connect(ordered)

    opening = Element("section", [*front], role="title-page" if front else "")
    summary = _summary(ordered)
    opening.children += summary
    document = Element("main", [_title(chosen), opening, *text, *sources])
    headings = list(document.walk("h1", "h2"))
    has_contents = chosen.toc
    if has_contents is None:  # in a PDF, the summary gives the pages
        has_contents = len(headings) > 2 and not (summary and for_print)
    if has_contents:
        opening.children.append(_contents(headings))
    return document


def _title(chosen: Settings) -> Element:
    title = Element("p", [chosen.title], role="title")
    lines = [Element("p", [line]) for line in (*chosen.authors, chosen.date)]
    return Element("header", [title, *lines], role="title-block")


def _merge_references(cells: list[Cell]) -> None:
    """Each notebook lists its own sources; the report lists each once, under one heading."""
    if not cells:
        return
    title = _references_title(cells[0])
    seen = set()

    def unless_repeated(element: Element) -> list[Node] | None:
        if element.name in HEADINGS and element.text == title.text:
            return []
        if element.name == "p" and element.text:
            if element.text in seen:
                return []
            seen.add(element.text)
        return None

    for earlier, later in combinations(cells, 2):
        if later.text and later.text == earlier.text:
            later.children = []  # or its sub-headings would stand over nothing
    for cell in cells:
        cell.replace_elements(unless_repeated)
    cells[0].children.insert(0, title)


def _references_title(first: Cell) -> Element:
    match first.elements():
        case [Element("h1" | "h2") as own, *_]:
            return replace(own, name="h1")
    return Element("h1", ["References"])


def _summary(cells: list[Cell]) -> list[Node]:
    """The first paragraph of each answer, with a link that gives its section's pages."""
    answers: list[Node] = []
    for cell in cells:
        is_silent = not cell.children  # such as an answer for a case that did not arise
        if "summary" not in cell.tags or is_silent:
            continue
        paragraph = cell.find("p")
        if paragraph is None:
            warn(cell.where, "it is tagged summary, but has no paragraph of Markdown to repeat")
            continue
        link = _link_to(paragraph, f"answer-{len(answers)}", ["↓"], "pages")
        repeated = Element("p", [*_copied(paragraph), " ", link])
        answers.append(replace(cell, children=[repeated], anchor=""))
    return [Element("p", ["Summary"], role="rubric"), *answers] if answers else []


def _contents(headings: list[Element]) -> Element:
    entries: list[Node] = [Element("p", ["Contents"], role="rubric")]
    for serial, heading in enumerate(headings):
        entry = _link_to(heading, f"heading-{serial}", _copied(heading), f"{heading.name}-entry")
        for inner in entry.walk("a"):
            inner.name = "span"
        entries.append(entry)
    return Element("nav", entries, role="contents")


def _link_to(target: Element, spare_anchor: str, text: list[Node], role: str) -> Element:
    target.anchor = target.anchor or spare_anchor
    return Element("a", text, {"href": f"#{target.anchor}"}, role=role)


def _copied(element: Element) -> list[Node]:
    """Its content, without the names that belong to the original."""
    twin = copy.deepcopy(element)
    for inner in twin.walk():
        inner.anchor = ""
        inner.attributes.pop("id", None)
    return twin.children
