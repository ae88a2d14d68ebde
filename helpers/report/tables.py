"""HTML tables -> LaTeX tables that fit the page. Pandoc's own run off its edge."""

import re
from collections.abc import Callable
from itertools import groupby, takewhile

from bs4 import Tag

from .markdown import element, parse
from .styles import hex_colour, style

LINE_CHARACTERS = 92  # about as many as a table's line holds
# A table is cut into parts, each with its headers, past this many lines or this many characters
# across. A part that is wider than a line is scaled down.
PART_LINES, PART_CHARACTERS = 30, 125
NARROWEST = 24  # characters: no cell wraps at less

Raw = Callable[[str], str]
Grid = list[list[Tag]]  # a cell that spans several places stands in each of them


def flatten_table(table: Tag, raw: Raw) -> None:
    """Replace the table with its cells' contents, which pandoc converts, between `raw` LaTeX."""
    grid = _grid(table)
    header, body = grid[: len(table.select("thead tr"))], grid[len(table.select("thead tr")) :]
    lengths = [
        max(_length(cell) // _span(cell, "colspan") for cell in column)
        for column in zip(*grid, strict=True)
    ]
    limits = range(LINE_CHARACTERS, NARROWEST, -1)
    fitting = (n for n in limits if sum(min(each, n) + 2 for each in lengths) <= LINE_CHARACTERS)
    widest = next(fitting, NARROWEST)
    labels = len(list(takewhile(lambda cell: cell.name == "th", body[0]))) if body else 0
    labels = max(labels, 1) if labels < len(lengths) else 1

    lines = [max((_length(cell) // widest + 1 for cell in row), default=1) for row in body]
    widths = [min(length, widest) + 2 for length in lengths]
    pieces = []
    caption = table.caption and [raw(r"\reportcaption{"), table.caption.decode_contents(), raw("}")]
    for across in _parts(widths[labels:], PART_CHARACTERS - sum(widths[:labels])):
        for down in _parts(lines, PART_LINES):
            top, rest = (
                [row[:labels] + row[labels:][across] for row in rows]
                for rows in (header, body[down])
            )
            columns = max(map(len, top + rest), default=0) or 1
            pieces += [raw(r"\begin{reporttable}"), *(caption or [])]
            pieces += [raw(rf"\begin{{tablebody}}{{{'l' * columns}}}"), *_rows(top, widest, raw)]
            pieces += [raw(r"\midrule " * bool(top)), *_rows(rest, widest, raw)]
            pieces.append(raw(r"\end{tablebody}\end{reporttable}"))
            caption = None
    table.replace_with(parse(f"<div>{''.join(pieces)}</div>"))


def _grid(table: Tag) -> Grid:
    rows, places = table.find_all("tr"), dict[tuple[int, int], Tag]()
    for y, row in enumerate(rows):
        x = 0
        for cell in row.find_all(["td", "th"], recursive=False):
            while (y, x) in places:
                x += 1
            down, across = range(_span(cell, "rowspan")), range(_span(cell, "colspan"))
            places |= {(y + i, x + j): cell for i in down for j in across}
    columns = range(max((x + 1 for _, x in places), default=0))
    return [[places.get((y, x)) or element("td") for x in columns] for y in range(len(rows))]


def _parts(sizes: list[int], most: int) -> list[slice]:
    starts, total = [0], 0
    for index, size in enumerate(sizes):
        if total and total + size > most:
            starts.append(index)
            total = 0
        total += size
    return list(map(slice, starts, [*starts[1:], len(sizes)]))


def _rows(rows: Grid, widest: int, raw: Raw) -> list[str]:
    pieces, printed = [], set()
    for row in rows:
        for index, (key, run) in enumerate(groupby(row, key=id)):
            cell, *more = run
            before, after = _frame(cell, 1 + len(more), widest)
            content = "" if key in printed else cell.decode_contents()
            pieces += [raw("&" * bool(index) + before), content, raw(after)]
            printed.add(key)
        pieces.append(raw("\\tabularnewline\n"))
    return pieces


def _frame(cell: Tag, span: int, widest: int) -> tuple[str, str]:
    align = {"right": "r", "center": "c"}.get(style(cell, "text-align"), "l")
    before, after = rf"\multicolumn{{{span}}}{{{align}}}{{", "}"
    for command, name in (("cellcolor", "background-color"), ("leavevmode\\color", "color")):
        if colour := hex_colour(style(cell, name)):
            before += rf"\{command}[HTML]{{{colour}}}"
    # Capitals and digits are wider than the average character, so a word needs some slack.
    room = max(widest * span, 1.25 * max(map(len, re.split(r"[\s\u200b]", _printed(cell)))))
    if _length(cell) > room or cell.find(["br", "p", "div", "ul", "ol", "pre"]):
        share = min(1.25 * _length(cell), room) / LINE_CHARACTERS
        return rf"{before}\begin{{wrapped}}{{{share:.3f}}}", r"\end{wrapped}}"
    return before, after


def _span(cell: Tag, name: str) -> int:
    stated = str(cell.get(name, ""))
    return max(int(stated), 1) if stated.isdecimal() else 1


def _length(cell: Tag) -> int:
    return len(_printed(cell).strip())


def _printed(cell: Tag) -> str:
    """Roughly what the cell prints. A formula is one word, and each command in it one letter."""
    return "".join(
        re.sub(r"\\(?:[A-Za-z]+|.)", "x", re.sub(r"[{}^_\s]", "", text))
        if text.parent and "math" in text.parent.get_attribute_list("class")
        else text
        for text in cell.find_all(string=True)
    )
