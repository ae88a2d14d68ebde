"""Put figures, and the results of checks, into a notebook."""

import io
import math
import os
from base64 import b64encode
from functools import partial

import numpy as np
from IPython.display import display
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
lazy from matplotlib import pyplot

from ..arrays import Floats
from .sentences import say
from .text import fixed, listing, number, vector

STORED_DPI = 200
SCREEN_DPI = 125
MOST_VALUES_SHOWN = 4
# A notebook stores pixels, which any viewer can show, and a vector drawing for the PDF. A run of
# the report command needs only one of them, and says which in REPORT_FIGURES.
FORMATS_FOR = {"pdf": ["pdf"], "retina": ["png"]}
MIME_TYPES = {"png": "image/png", "pdf": "application/pdf"}
NO_STAMP = {"png": {"Software": None}, "pdf": {"CreationDate": None}}  # so that a rerun is the same


def check(*, within: float, **routes: ArrayLike) -> None:
    """Stop unless every route gives the same values as the first, and show what each found."""
    first, *others = (np.ravel(values).astype(float) for values in routes.values())
    names = [route.replace("_", " ") for route in routes]
    tolerance = np.format_float_positional(within, trim="-")
    closeness = f"to within {tolerance}" if within else "exactly"
    for name, other in zip(names[1:], others, strict=True):
        if other.shape != first.shape or not np.allclose(other, first, rtol=0, atol=within):
            raise AssertionError(
                f"the {names[0]} gives {first.tolist()} and the {name} {other.tolist()}, "
                f"which do not agree {closeness}"
            )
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
    if figure.canvas.manager:  # pyplot would show it again when the cell ends
        pyplot.close(figure)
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
