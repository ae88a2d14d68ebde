"""Where lines of text may break."""

import re

from ..document.markup import whole_characters
from ..document.tree import Element

MAY_BREAK = "\N{ZERO WIDTH SPACE}"
LONG_WORD = re.compile(r"\S{30,}")
LONG_CODE = re.compile(r"\S{60,}")
LISTING_COLUMNS = 90


def runs(text: str, keeps_white_space: bool, is_narrow: bool) -> list[str | None]:
    """None is a space that vanishes at the edge of a paragraph, as any does in HTML."""
    # A mark spoils code that is copied or searched for, so a listing gets one only if it must.
    too_long = LONG_CODE if keeps_white_space and not is_narrow else LONG_WORD
    text = too_long.sub(_breakable, text)
    if keeps_white_space:
        return [text.expandtabs()]
    text = re.sub(r"[ \t\n\r]+", " ", text)
    return [None if run == " " else run for run in re.split(r"(^ | $)", text) if run]


def _breakable(word: re.Match[str]) -> str:
    return MAY_BREAK.join(re.findall(r".{1,10}", word[0]))


def longest_unbroken(element: Element) -> str:
    nodes = (node for part in (element, *element.walk()) for node in part.children)
    words = (word for node in nodes if isinstance(node, str) for word in node.split())
    unbroken = (word for word in words if not LONG_WORD.match(word))
    return whole_characters(max(unbroken, key=len, default=""))


def printed_lines(listing: str) -> int:
    return sum(1 + len(line) // LISTING_COLUMNS for line in listing.split("\n"))
