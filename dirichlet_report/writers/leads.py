"""Find what should stay on one page with the thing that it leads into."""

from itertools import pairwise

from ..document.tree import Cell, Element, Formula

LONGEST_LEAD = 500  # characters; a longer paragraph would leave too large a gap behind


def leads(document: Element) -> set[Element]:
    """A paragraph before a display or a listing, and a listing before its output."""
    cells = [element for element in document.walk() if isinstance(element, Cell)]
    pieces = [piece for cell in cells for piece in cell.elements() if _is_seen(piece)]
    items = [item.elements() for item in document.walk("li", "blockquote")]
    found = set()
    for siblings in (pieces, *items):
        for first, second in pairwise(siblings):
            if _is_lead_in(first) and (second.role == "source" or _opens_with_display(second)):
                found.add(first)
    for cell in cells:
        if not cell.is_markdown:
            found.update(piece for piece in cell.elements()[:-1] if piece.role == "source")
    return found


def _is_seen(piece: Element) -> bool:
    return piece.name != "p" or bool(piece.text.strip() or piece.find("img"))


def _is_lead_in(piece: Element) -> bool:
    has_display = any(formula.is_display for formula in piece.formulas())
    is_short_text = len(piece.text) <= LONGEST_LEAD and not piece.find("img", "br")
    return piece.name == "p" and is_short_text and not has_display


def _opens_with_display(piece: Element) -> bool:
    for child in piece.children:
        if isinstance(child, Formula):
            return child.is_display
        if (child if isinstance(child, str) else child.text).strip():
            return False
    return False
