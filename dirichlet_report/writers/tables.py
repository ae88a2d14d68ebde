"""Where each cell of an HTML table lies."""

from typing import NamedTuple

from ..document.tree import Element

WIDEST_SPAN = 1000  # as in HTML
MOST_KEY_COLUMNS = 3


class Slot(NamedTuple):
    cell: Element
    holders: tuple[Element, Element]  # its group of rows, and its row
    x: int
    y: int
    colspan: int
    rowspan: int


def slots(table: Element) -> list[Slot]:
    found = []
    top = 0
    for group in (*table.elements("thead"), *table.elements("tbody"), *table.elements("tfoot")):
        rows = group.elements("tr")
        taken: set[tuple[int, int]] = set()
        for y, row in enumerate(rows, start=top):
            x = 0
            for cell in row.elements("th", "td"):
                while (x, y) in taken:
                    x += 1
                colspan = _span(cell, "colspan", WIDEST_SPAN)
                colspan = next((n for n in range(colspan) if (x + n, y) in taken), colspan)
                rowspan = _span(cell, "rowspan", top + len(rows) - y)
                taken.update((x + i, y + j) for i in range(colspan) for j in range(rowspan))
                found.append(Slot(cell, (group, row), x, y, colspan, rowspan))
        top += len(rows)
    return found


def level(slot: Slot) -> str:
    """A label that is centred among its rows would read as another group's."""
    group, row = slot.holders
    asked = (group.style | row.style | slot.cell.style).get("vertical-align")
    if asked in ("top", "bottom"):
        return asked
    return "top" if slot.rowspan > 1 else "middle"


def header_rows(table: Element) -> int:
    return sum(len(group.elements("tr")) for group in table.elements("thead"))


def key_columns(slots: list[Slot]) -> int:
    """How many columns name a row: the first, or each level of a pandas index."""
    starts_of_data = [slot.x for slot in slots if slot.cell.name == "td"]
    return min(max(min(starts_of_data, default=1), 1), MOST_KEY_COLUMNS)


def _span(cell: Element, name: str, most: int) -> int:
    value = cell.attributes.get(name, "").strip()
    return min(max(int(value), 1), most) if value.isdecimal() else 1
