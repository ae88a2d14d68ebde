"""Tables, and which images a table or a figure has room for."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Ints, Words
from .output import anchor_for, say
from .text import decimal, distinct, name

MOST_SHOWN = 8
FEW = MOST_SHOWN // 2
Rows = list[int | None]  # images by their place in the library; None stands for some left out

NUMERIC = re.compile(r"[*$−+-]*\d|none")
UNPRINTED = re.compile(r"<.*?>|\\\w+|[$*{}^]")  # tags, TeX commands and markup


def by_tone(tones: Words) -> Rows:
    """The dark images, then the bright ones. Of a large library, the first few of each."""
    dark = np.flatnonzero(np.equal(tones, "dark")).tolist()
    bright = np.flatnonzero(np.equal(tones, "bright")).tolist()
    dark = dark[: max(FEW, MOST_SHOWN - len(bright))]
    bright = bright[: MOST_SHOWN - len(dark)]
    return [*dark, *bright]


def by_rank(rank: Ints, *other_ranks: Ints) -> Rows:
    """Best first. Of a large library: the best and worst few, and the best by any other ranks."""
    order = np.argsort(rank, kind="stable").tolist()
    kept = {*order[:FEW], *order[-FEW:]}
    for other in other_ranks:
        kept.update(np.argsort(other, kind="stable")[:FEW].tolist())
    rows = [image if image in kept else None for image in order]
    return [row for row, _ in groupby(rows)]  # one None for each gap


def images_in(rows: Rows) -> list[int]:
    return [row for row in rows if row is not None]


def table(
    caption: str, header: Sequence[str], rows: Iterable[Iterable[object]], anchor: str = ""
) -> None:
    """Show rows of Markdown cells. After the first column, numbers are set to the right."""
    body = [_padded(row, len(header)) for row in rows]
    rules = [
        _rule(column, is_first=k == 0) for k, column in enumerate(zip(header, *body, strict=True))
    ]
    lines = [f"| {' | '.join(row)} |" for row in (header, rules, *body)]
    if caption:
        caption = f"**Table.** {anchor_for(anchor)}{caption}"
    say(caption, "\n".join(lines))


def tabulate(columns: Mapping[str, ArrayLike], rows: Rows | None = None) -> None:
    """Show a table of arrays, whose first column holds names. Zeros are in bold.

    A 2-D array gives a column for each bin. The bin's number replaces `_k` in the heading, or else
    follows it.
    """
    arrays = {heading: np.asarray(values) for heading, values in columns.items()}
    names_heading = next(iter(arrays))
    names = arrays.pop(names_heading)
    rows = rows or list(range(len(names)))
    shown = images_in(rows)

    texts = [(names_heading, [name(str(text)) for text in names[shown]])]
    for heading, values in arrays.items():
        texts += _columns_of(heading, values[shown])
    header = [heading for heading, _ in texts]
    lines = zip(*(column for _, column in texts), strict=True)
    line_of = dict(zip(shown, lines, strict=True))
    gap = ["…"] * len(header)
    table("", header, [gap if row is None else map(_bold_zero, line_of[row]) for row in rows])


def _columns_of(heading: str, values: np.ndarray) -> list[tuple[str, list[str]]]:
    is_float = values.dtype.kind == "f"
    if values.ndim == 1:
        return [(heading, distinct(values) if is_float else [str(value) for value in values])]
    form = decimal if is_float else str
    return [
        (_for_bin(heading, k), [form(value) for value in column])
        for k, column in enumerate(values.T, start=1)
    ]


def _for_bin(heading: str, k: int) -> str:
    return heading.replace("_k", f"_{{{k}}}") if "_k" in heading else f"{heading} {k}"


def _bold_zero(text: str) -> str:
    return "**0**" if text == "0" else text


def _padded(row: Iterable[object], length: int) -> list[str]:
    cells = [str(cell) for cell in row]
    return cells[:length] + [""] * (length - len(cells))


def _rule(column: Sequence[str], is_first: bool) -> str:
    # nbconvert's own PDF export shares out the page's width by the lengths of these dashes.
    widths = [len(UNPRINTED.sub("", cell)) for cell in column]
    dashes = "-" * max(3, *widths)
    has_numbers = any(NUMERIC.match(cell) for cell in column[1:])
    return f"{dashes}:" if has_numbers and not is_first else f":{dashes}"
