"""Changes to a text, by position, so that all else stays exactly as typed."""

from collections.abc import Iterable
from typing import NamedTuple


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def edited(source: str, edits: Iterable[Edit]) -> str:
    """The edits may not overlap. Insertions at one place keep their order."""
    pieces = []
    position = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        pieces += [source[position : edit.start], edit.text]
        position = edit.end
    return "".join(pieces) + source[position:]
