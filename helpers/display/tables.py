"""Tables."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Ints
from .output import anchor_for
from .sentences import say
from .text import decimal, distinct, name

NUMERIC = re.compile(r"[*$−+-]*\d|undefined")
UNPRINTED = re.compile(r"<.*?>|\\\w+|[$*{}^]")  # tags, TeX commands and markup


def table(
    caption: str, header: Sequence[str], rows: Iterable[Iterable[object]], anchor: str = ""
) -> None:
    """Show rows of Markdown cells. After the first column, numbers are set to the right."""
    body = [map(str, row) for row in rows]
    columns = list(zip_longest(header, *body, fillvalue=""))
    rules = [_rule(column, is_first=k == 0) for k, column in enumerate(columns)]
    headings, *filled_rows = zip(*columns, strict=True)
    lines = [f"| {' | '.join(row)} |" for row in (headings, rules, *filled_rows)]
    if caption:
        caption = f"**Table.** {anchor_for(anchor)}{caption}"
    say(caption, "\n".join(lines))


def tabulate(columns: Mapping[str, ArrayLike], rows: Ints | slice = slice(None)) -> None:
    """Show these rows of a table of arrays, whose first column holds names. Zeros are in bold.

    A 2-D array gives a column for each bin. The bin's number replaces `_k` in the heading, or else
    follows it.
    """
    arrays = {heading: np.asarray(values)[rows] for heading, values in columns.items()}
    names_heading = next(iter(arrays))
    names: list[str] = [name(str(text)) for text in arrays.pop(names_heading)]
    texts = [(names_heading, names)]
    for heading, values in arrays.items():
        texts += _columns_of(heading, values)
    header = [heading for heading, _ in texts]
    lines = zip(*(column for _, column in texts), strict=True)
    table("", header, [map(_bold_zero, line) for line in lines])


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


def _rule(column: Sequence[str], is_first: bool) -> str:
    # nbconvert's own PDF export shares out the page's width by the lengths of these dashes.
    widths = [len(UNPRINTED.sub("", cell)) for cell in column]
    dashes = "-" * max(3, *widths)
    has_numbers = any(NUMERIC.match(cell) for cell in column[1:])
    return f"{dashes}:" if has_numbers and not is_first else f":{dashes}"
