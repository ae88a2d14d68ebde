"""Put sentences, tables and figures into a notebook.

Text goes out as Markdown, which nbval compares and every exporter keeps.
"""

import io
import os
import re
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from IPython.display import Markdown, display
from numpy.typing import ArrayLike

from .arrays import Floats
from .selection import Rows
from .text import decimal, distinct, name

if TYPE_CHECKING:
    from matplotlib.figure import Figure

STORED_DPI, SCREEN_DPI = 200, 125
TABLE_WIDTH = 80  # characters beside the names; a wider table continues in another


def say(*paragraphs: str) -> None:
    """Show the paragraphs that are not empty."""
    if any(paragraphs):
        display(Markdown("\n\n".join(filter(None, paragraphs))))


def table(
    caption: str, header: Sequence[str], rows: Iterable[Iterable[object]], anchor: str = ""
) -> None:
    """The first column is set to the left and the others, for numbers, to the right."""
    cells = [[*map(str, row), *[""] * len(header)][: len(header)] for row in (header, *rows)]
    # nbconvert's own PDF export shares out the page's width by the lengths of these dashes.
    printed = [[re.sub(r"<.*?>|\\\w+|[$*{}^]", "", cell) for cell in row] for row in cells]
    first, *others = ("-" * max(3, *map(len, column)) for column in zip(*printed, strict=True))
    cells.insert(1, [f":{first}", *(f"{dashes}:" for dashes in others)])
    lines = "\n".join(f"| {' | '.join(row)} |" for row in cells)
    say(f"**Table.** {_anchor(anchor)}{caption}" if caption else "", lines)


def tabulate(columns: Mapping[str, ArrayLike], rows: Rows | None = None) -> None:
    """A table of arrays, whose first column holds names. Zeros are in bold.

    A 2-D array gives a column for each bin, and the k in its heading counts them.
    """
    arrays = {heading: np.asarray(values) for heading, values in columns.items()}
    rows = rows or list(range(len(next(iter(arrays.values())))))
    shown, texts = [row for row in rows if row is not None], dict[str, list[str]]()
    for heading, values in arrays.items():
        if values.ndim == 2:
            form = decimal if values.dtype.kind == "f" else str
            for k, column in enumerate(values[shown].T, start=1):
                texts[heading.replace("_k", f"_{{{k}}}")] = [form(value) for value in column]
        elif values.dtype.kind == "f":
            texts[heading] = distinct(values[shown])
        else:
            texts[heading] = [str(value) if texts else name(str(value)) for value in values[shown]]
    names, *headings = texts
    parts = -(-sum(max(map(len, texts[heading])) + 2 for heading in headings) // TABLE_WIDTH)
    for part in np.array_split(headings, parts):
        lines = zip(*(texts[heading] for heading in (names, *part)), strict=True)
        body = (["**0**" if x == "0" else re.sub("^-", "−", x) for x in line] for line in lines)
        gap = ["…"] * (len(part) + 1)
        table("", [names, *part], [gap if row is None else next(body) for row in rows])


def show_product(label: str, u: Floats, q: Floats, score: float) -> None:
    """One score written out: each estimate raised to the query's share."""
    bases = (f"({text})" if "e" in text else text for text in map(decimal, u))
    factors = [rf"$\text{{{x}}}^\text{{{decimal(y)}}}$" for x, y in zip(bases, q, strict=True)]
    say(f"{name(label)}: {' × '.join(factors)} = {decimal(score)}")


def check(within: float, **routes: ArrayLike) -> None:
    """Assert that two routes to a result agree, and show what each found."""
    expected, found = map(np.ravel, routes.values())
    np.testing.assert_allclose(found, expected, rtol=0, atol=within, equal_nan=False)
    texts = (", ".join(f"{x:z.4g}" for x in values) for values in (expected, found))
    results = (f"{route}: {text}.".capitalize() for route, text in zip(routes, texts, strict=True))
    say(f"{' '.join(results).replace('_', ' ')} They agree.")


def show(figure: "Figure", caption: str = "", anchor: str = "") -> None:
    """A notebook stores pixels, which any viewer can show, and a vector drawing for the PDF."""
    only = {"pdf": "pdf", "retina": "png"}.get(os.environ.get("REPORT_FIGURES", ""))
    forms = {}
    for kind, mime, stamp in (
        ("png", "image/png", "Software"),
        ("pdf", "application/pdf", "CreationDate"),
    ):
        if only in (None, kind):
            figure.savefig(
                file := io.BytesIO(), format=kind, dpi=STORED_DPI, metadata={stamp: None}
            )
            forms[mime] = b64encode(file.getvalue()).decode()
    size = {"width": round(figure.get_figwidth() * SCREEN_DPI)}
    say(_anchor(anchor))  # above the picture, so that a link lands on it
    display(forms, metadata=dict.fromkeys(forms, size), raw=True)
    say(f"**Figure.** {caption}" if caption else "")


def _anchor(name: str) -> str:
    """The report turns a link [the figure](#name) or [the table](#name) into a number."""
    return f'<span id="{name}"></span>' if name else ""
