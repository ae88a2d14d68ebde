"""The little of CSS that changes what a page says: hiding, colour, alignment, size and breaks."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import tinycss2
from selectolax.lexbor import LexborHTMLParser, SelectolaxError
from tinycss2.ast import Node as Token
from tinycss2.color4 import Color, parse_color

from .tree import Element


class Declaration(NamedTuple):
    name: str
    value: str
    is_important: bool


Cascade = dict[int, list[Declaration]]  # for each node of the parser, from weakest to strongest

OLD_ATTRIBUTES = {
    "align": "text-align",
    "valign": "vertical-align",
    "bgcolor": "background",
    "color": "color",
    "dir": "direction",
    "width": "width",
    "height": "height",
}
SYNONYMS = {
    "background-color": "background",
    "background-image": "background",
    "list-style-type": "list-style",
    "text-decoration-line": "text-decoration",
    "page-break-before": "break-before",
    "page-break-after": "break-after",
}
NOTEBOOK_PIXELS = 790  # the width of a notebook's text, which the page's text stands for
PIXELS_IN = {"": 1, "px": 1, "pt": 4 / 3, "em": 14, "rem": 16, "mm": 3.78, "cm": 37.8, "in": 96}
PIXELS_IN["%"] = NOTEBOOK_PIXELS / 100
LENGTH = re.compile(r"(?P<number>\d*\.?\d+)\s*(?P<unit>\D*)")
NEVER_SEEN = ("script", "style", "template", "title", "link")


def cascade(parser: LexborHTMLParser) -> Cascade:
    """What the style sheets say of each node. Rules inside @media and the like are left out."""
    rules = [rule for sheet in parser.css("style") for rule in _rules(sheet.text())]
    found: Cascade = defaultdict(list)
    for selector, declarations in sorted(rules, key=lambda rule: _specificity(rule[0])):
        with suppress(SelectolaxError):  # a browser, too, skips a selector that it cannot read
            for node in parser.css(tinycss2.serialize(selector)):
                found[node.mem_id] += declarations
    return found


def computed(attributes: dict[str, str], from_sheets: list[Declaration]) -> dict[str, str]:
    style = {
        name: attributes[old].strip().lower()
        for old, name in OLD_ATTRIBUTES.items()
        if old in attributes
    }
    if "hidden" in attributes:
        style["display"] = "none"
    declarations = [*from_sheets, *_declarations(attributes.get("style", ""))]
    for name, value, _ in sorted(declarations, key=lambda declaration: declaration.is_important):
        style[name] = value
    return style


def is_hidden(element: Element) -> bool:
    style = element.style
    return (
        element.name in NEVER_SEEN
        or style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or pixels(style.get("opacity", "")) == 0
    )


def breaks_page(element: Element, side: str) -> bool:
    return element.style.get(f"break-{side}") in ("page", "always")


def pixels(length: str) -> float | None:
    match = LENGTH.fullmatch(length)
    if match and match["unit"] in PIXELS_IN:
        return float(match["number"]) * PIXELS_IN[match["unit"]]
    return None


@lru_cache(maxsize=1024)
def colour(value: str) -> str | None:
    """The one plain colour in a value such as `yellow no-repeat`, as #rrggbbaa."""
    if re.fullmatch("[0-9a-f]{6}", value):  # as in <font color=ff0000>
        value = f"#{value}"
    for token in tinycss2.parse_component_value_list(value):
        found = parse_color(token)
        if isinstance(found, Color) and found.space in ("srgb", "hsl", "hwb"):
            channels = (min(max(channel or 0, 0), 1) for channel in found.to("srgb"))
            return "#" + bytes(round(255 * channel) for channel in channels).hex()
    return None


@lru_cache(maxsize=1024)
def _declarations(css: str) -> tuple[Declaration, ...]:
    found = []
    for item in tinycss2.parse_blocks_contents(css, skip_comments=True):
        if item.type == "declaration":
            name = SYNONYMS.get(item.lower_name, item.lower_name)
            value = tinycss2.serialize(item.value).strip().lower()
            if (item.lower_name, value) != ("background-image", "none"):  # the colour stays
                found.append(Declaration(name, value, item.important))
    return tuple(found)


def _rules(sheet: str) -> Iterator[tuple[list[Token], tuple[Declaration, ...]]]:
    """One for each selector of a list such as `th, td`."""
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True):
        if rule.type != "qualified-rule":
            continue
        selectors: list[list[Token]] = [[]]
        for token in rule.prelude:
            if token == ",":
                selectors.append([])
            else:
                selectors[-1].append(token)
        declarations = _declarations(tinycss2.serialize(rule.content))
        for selector in selectors:
            yield selector, declarations


def _specificity(selector: list[Token]) -> tuple[int, int, int]:
    ids = sum(token.type == "hash" for token in selector)
    classes = sum(token in (".", ":") or token.type == "[] block" for token in selector)
    names = sum(token.type == "ident" for token in selector)
    return ids, classes, names
