"""What TeX means in running text: formulas, page breaks and escaped dollars."""

import re

from .. import mathtext
from ..markdown_regions import IGNORED_CLASSES, VERBATIM_TAGS
from .tree import Element, Node, formula

PAGE_BREAK = re.compile(
    r"""
    \\ (?: newpage | pagebreak | clearpage | cleardoublepage ) \b
    (?: \{\} )?
    """,
    re.VERBOSE,
)


def is_verbatim(element: Element) -> bool:
    classes = element.attributes.get("class", "").split()
    return element.name in VERBATIM_TAGS or not IGNORED_CLASSES.isdisjoint(classes)


def is_page_break(text: str) -> bool:
    return bool(PAGE_BREAK.fullmatch(text.strip().strip("$")))


def page_break() -> Element:
    attributes = {"style": "display: block; break-before: page"}
    return Element("span", [], attributes, {"break-before": "page"})


def node_for(found: mathtext.Formula) -> Node:
    return page_break() if is_page_break(found.tex) else formula(found.tex, found.is_display)


def plain(text: str) -> list[Node]:
    """Text that holds no formula."""
    first, *others = PAGE_BREAK.split(text.replace(r"\$", "$"))
    nodes: list[Node] = [first]
    for piece in others:
        nodes += [page_break(), piece]
    return [node for node in nodes if node != ""]


def with_formulas(text: str) -> list[Node]:
    """Text of an HTML or LaTeX output."""
    if "$" not in text and "\\" not in text:
        return [text]
    nodes: list[Node] = []
    end = 0
    for found in mathtext.scan_text(text).formulas:
        nodes += [*plain(text[end : found.start]), node_for(found)]
        end = found.end
    return nodes + plain(text[end:])
