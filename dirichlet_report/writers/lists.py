"""The items of an HTML list, and their numbers."""

import re
from dataclasses import replace

from ..document.tree import Element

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


def numbers(element: Element) -> list[int]:
    entries = items(element)
    is_reversed = "reversed" in element.attributes
    number = _whole_number(element, "start", len(entries) if is_reversed else 1)
    found = []
    for entry in entries:
        number = _whole_number(entry, "value", number)
        found.append(number)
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
