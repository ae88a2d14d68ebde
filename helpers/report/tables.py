"""HTML tables -> LaTeX tables that fit the page. Pandoc's own run off its edge."""

import re
from collections.abc import Callable

from bs4 import Tag

from .markdown import parse

LINE_CHARACTERS = 92  # about as many as a table's line holds
PAGE_LINES = 30  # a longer table is cut into parts, each with the header


def flatten_table(table: Tag, raw: Callable[[str], str]) -> None:
    """Replace the table with its cells' contents, which pandoc converts, between `raw` LaTeX."""
    rows = _grid(table)
    columns = max((column + span for row in rows for column, span, _ in row), default=1)
    lengths = [1] * columns
    for column, span, cell in (entry for row in rows for entry in row):
        lengths[column] = max(lengths[column], _length(cell) // span)
    # Long cells wrap at this many characters. If the table is still too wide, it is scaled.
    fits = (n for n in range(LINE_CHARACTERS, 24, -1) if _width(lengths, n) <= LINE_CHARACTERS)
    widest = next(fits, 24)

    header_rows = len(table.select("thead tr"))
    header = [piece for row in rows[:header_rows] for piece in _row(row, widest, raw)]
    opening = [raw(rf"\begin{{tablebody}}{{{'l' * columns}}}"), *header]
    opening += [raw(r"\midrule ")] * bool(header)
    pieces = [raw(r"\begin{reporttable}")]
    if table.caption:
        pieces += [raw(r"\reportcaption{"), table.caption.decode_contents(), raw("}")]
    pieces += opening
    lines = 0
    for row in rows[header_rows:]:
        if lines >= PAGE_LINES:
            pieces += [raw(r"\end{tablebody}\end{reporttable}\begin{reporttable}"), *opening]
            lines = 0
        pieces += _row(row, widest, raw)
        lines += max((_length(cell) // (widest * span) + 1 for _, span, cell in row), default=1)
    pieces.append(raw(r"\end{tablebody}\end{reporttable}"))
    table.replace_with(parse(f"<div>{''.join(pieces)}</div>"))


def _grid(table: Tag) -> list[list[tuple[int, int, Tag]]]:
    """Each row's cells as (first column, number of columns, cell), allowing for spans."""
    rows, taken = [], set()
    for number, row in enumerate(table.find_all("tr")):
        entries, column = [], 0
        for cell in row.find_all(["td", "th"], recursive=False):
            while (number, column) in taken:
                column += 1
            down, across = (_span(cell, name) for name in ("rowspan", "colspan"))
            taken |= {(number + i, column + j) for i in range(down) for j in range(across)}
            entries.append((column, across, cell))
        rows.append(entries)
    return rows


def _row(row: list[tuple[int, int, Tag]], widest: int, raw: Callable[[str], str]) -> list[str]:
    pieces, at = [], 0
    for column, span, cell in row:
        stated = re.search("left|right|center", f"{cell.get('style')} {cell.get('align')}")
        before, after = rf"\multicolumn{{{span}}}{{{stated[0][0] if stated else 'l'}}}{{", "}"
        # Capitals and digits are wider than the average character, so a word needs some slack.
        room = max(widest * span, 1.25 * _longest_word(cell))
        if _length(cell) > room or cell.find(["br", "p", "div", "ul", "ol", "pre"]):
            share = min(1.25 * _length(cell), room) / LINE_CHARACTERS
            before, after = rf"{before}\begin{{wrapped}}{{{share:.3f}}}", r"\end{wrapped}}"
        pieces += [raw("&" * (column - at) + before), cell.decode_contents(), raw(after)]
        at = column + span - 1
    return [*pieces, raw("\\tabularnewline\n")]


def _span(cell: Tag, name: str) -> int:
    stated = str(cell.get(name, ""))
    return max(int(stated), 1) if stated.isdecimal() else 1


def _length(cell: Tag) -> int:
    return len(_printed(cell).strip())


def _longest_word(cell: Tag) -> int:
    return max(map(len, re.split(r"[\s\u200b]", _printed(cell))))


def _printed(cell: Tag) -> str:
    """Roughly what the cell prints. A formula is one word, and each command in it one letter."""
    return "".join(
        re.sub(r"\\(?:[A-Za-z]+|.)", "x", re.sub(r"[{}^_\s]", "", text))
        if text.find_parent(class_="math")
        else text
        for text in cell.find_all(string=True)
    )


def _width(lengths: list[int], widest: int) -> int:
    return sum(min(length, widest) + 2 for length in lengths)
