"""Where lines of text may break."""

import re
from typing import Any

from ..document.tree import Element

type Run = str | dict[str, Any] | None

MAY_BREAK: Run = {"kind": "wbr", "children": []}  # a zero-width space would be copied with the text
LONG_WORD = re.compile(r"\S{30,}")
LONG_CODE = re.compile(r"\S{60,}")
STEP = 10  # characters between the places at which a long word may break
LISTING_COLUMNS = 90


def runs(text: str, keeps_white_space: bool, is_narrow: bool) -> list[Run]:
    """None is a space that vanishes at the edge of a paragraph, as any does in HTML."""
    if keeps_white_space:
        # Code that is cut in two cannot be searched for, so it is cut only if it must be.
        return _breakable(text.expandtabs(), LONG_WORD if is_narrow else LONG_CODE)
    found: list[Run] = []
    for run in re.split(r"(^ | $)", re.sub(r"[ \t\n\r]+", " ", text)):
        found += [None] if run == " " else _breakable(run, LONG_WORD)
    return found


def _breakable(text: str, too_long: re.Pattern[str]) -> list[Run]:
    found: list[Run] = []
    start = 0
    for word in too_long.finditer(text):
        for cut in range(word.start() + STEP, word.end(), STEP):
            found += [text[start:cut], MAY_BREAK]
            start = cut
    return [*found, text[start:]] if text else []


def longest_unbroken(element: Element) -> str:
    nodes = (node for part in (element, *element.walk()) for node in part.children)
    words = (word for node in nodes if isinstance(node, str) for word in node.split())
    unbroken = (word for word in words if not LONG_WORD.match(word))
    return max(unbroken, key=len, default="")


def printed_lines(listing: str) -> int:
    return sum(1 + len(line) // LISTING_COLUMNS for line in listing.split("\n"))
