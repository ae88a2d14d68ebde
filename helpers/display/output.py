"""Put sentences and figures into a notebook.

Text goes out as Markdown, which nbval compares and every exporter keeps.
"""

import io
import math
import os
from base64 import b64encode
from functools import partial

import numpy as np
from IPython.display import Markdown, display
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..arrays import Floats
from .text import fixed, listing, number, vector

STORED_DPI = 200
SCREEN_DPI = 125
MOST_VALUES_SHOWN = 4
# A notebook stores pixels, which any viewer can show, and a vector drawing for the PDF. A run of
# the report command needs only one of them, and says which in REPORT_FIGURES.
FORMATS_FOR = {"pdf": ["pdf"], "retina": ["png"]}
MIME_TYPES = {"png": "image/png", "pdf": "application/pdf"}
NO_STAMP = {"png": {"Software": None}, "pdf": {"CreationDate": None}}  # so that a rerun is the same


def say(*paragraphs: str) -> None:
    """Show the paragraphs that are not empty, as Markdown."""
    if any(paragraphs):
        display(Markdown("\n\n".join(filter(None, paragraphs))))


def check(*, within: float, **routes: ArrayLike) -> None:
    """Stop unless every route gives the same values as the first, and show what each found."""
    first, *others = (np.ravel(values).astype(float) for values in routes.values())
    for other in others:
        np.testing.assert_allclose(other, first, rtol=0, atol=within, equal_nan=False)
    names = [route.replace("_", " ") for route in routes]
    closeness = f"to within {number(within)}" if within else "exactly"
    if len(first) > MOST_VALUES_SHOWN:
        say(f"The {listing(names)} agree on all {number(len(first))} values, {closeness}.")
        return
    places = max(math.ceil(-math.log10(within)), 1) if within else 0
    findings = [
        f"{name.capitalize()}: {_rounded(values, places)}."
        for name, values in zip(names, [first, *others], strict=True)
    ]
    say(f"{' '.join(findings)} They agree {closeness}.")


def show(figure: Figure, caption: str = "", anchor: str = "") -> None:
    """Show a figure. The link `[the figure](#anchor)` then gives its number in the report.

    Its alt text is `figure.get_label()`, or else the caption.
    """
    formats = FORMATS_FOR.get(os.environ.get("REPORT_FIGURES", ""), ["png", "pdf"])
    pictures = {MIME_TYPES[kind]: _encoded(figure, kind) for kind in formats}
    alt = str(figure.get_label()) or caption or "A figure"
    details = {"width": round(figure.get_figwidth() * SCREEN_DPI), "alt": alt}
    say(anchor_for(anchor))  # above the picture, so that a link lands on it
    display(pictures | {"text/plain": alt}, metadata=dict.fromkeys(pictures, details), raw=True)
    if caption:
        say(f"**Figure.** {caption}")


def anchor_for(name: str) -> str:
    return f'<span id="{name}"></span>' if name else ""


def _encoded(figure: Figure, kind: str) -> str:
    file = io.BytesIO()
    figure.savefig(file, format=kind, dpi=STORED_DPI, metadata=NO_STAMP[kind])
    return b64encode(file.getvalue()).decode()


def _rounded(values: Floats, places: int) -> str:
    form = partial(fixed, places=places)
    return form(values[0]) if len(values) == 1 else vector(values, form)
