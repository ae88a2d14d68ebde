"""The items of an HTML list, and their numbers."""

import re
from dataclasses import replace

from ..document.tree import Element

ITEMS = ("li", "dt", "dd")
COUNTING = {
    "decimal": "1",
    "lower-alpha": "a",
    "lower-latin": "a",
    "upper-alpha": "A",
    "upper-latin": "A",
    "lower-roman": "i",
    "upper-roman": "I",
}


def items(element: Element) -> list[Element]:
    """Whatever stands outside an <li>, such as a nested list, continues the item before it."""
    found: list[Element] = []
    for child in element.children:
        if isinstance(child, Element) and child.name == "li":
            found.append(child)
        elif isinstance(child, Element) or child.strip():
            last = found.pop() if found else Element("li")
            found.append(replace(last, children=[*last.children, child]))
    return found


def has_marker(item: Element, holder: Element) -> bool:
    look = (holder.style | item.style).get("list-style", "")
    return "none" not in look.split() and item.style.get("display", "list-item") == "list-item"


def runs_on(element: Element) -> bool:
    """Is it an item that shares its line with the next, as in a vector from R?"""
    return element.name in ITEMS and element.style.get("display", "").startswith("inline")


def numbers(element: Element) -> list[int | None]:
    entries = items(element)
    is_reversed = "reversed" in element.attributes
    number = _whole_number(element, "start", len(entries) if is_reversed else 1)
    found = []
    for entry in entries:
        number = _whole_number(entry, "value", number)
        found.append(number if has_marker(entry, element) else None)
        number += -1 if is_reversed else 1
    return found


def counting(element: Element) -> str:
    """Digits, letters or Roman numerals, which HTML and Typst name alike."""
    for word in element.style.get("list-style", "").split():
        if word in COUNTING:
            return COUNTING[word]
    kind = element.attributes.get("type", "")
    return kind if kind in COUNTING.values() else "1"


def _whole_number(element: Element, attribute: str, default: int) -> int:
    value = element.attributes.get(attribute, "").strip()
    return int(value) if re.fullmatch(r"-?\d{1,9}", value) else default
