"""What all figures share: size, colours, type, and labels that fit."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from os.path import commonprefix

import matplotlib as mpl
import numpy as np
from IPython.core.getipython import get_ipython
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.text import Text

from .text import decimal, printable, spelled_out

WIDTH = 6.35  # inches: the width of the PDF's text, so that type is printed at its stated size
SMALL_TYPE = 8  # points
# From Paul Tol's "high-contrast" scheme, which suits colour-blind readers and grey print.
BLUE, GOLD, RED, GREY = "#004488", "#DDAA33", "#BB5566", "#777777"
COLOURS = {"dark": BLUE, "bright": GOLD, "query": "black"}
FONTS = ["STIXGeneral", "DejaVu Sans"]
MOST_LINES = 3
MOST_PRINTED = 16  # a longer array prints only its ends
WORD = re.compile(r"[^ _]+[ _]*|[ _]+")


def set_style() -> None:
    """Fit figures to the page, and print a cell's value as plain, rounded numbers."""
    mpl.rcParams.update(
        {
            "figure.figsize": (5, 3),  # for a reader's own plots
            "font.family": FONTS,
            "font.size": 10,
            "mathtext.fontset": "stix",
            "axes.titlesize": "medium",
            "axes.linewidth": 0.6,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "xtick.labelsize": "small",
            "ytick.labelsize": "small",
            "lines.linewidth": 1.4,
            "lines.markersize": 4,
            "legend.frameon": False,
            "legend.labelspacing": 0.3,
        }
    )
    np.set_printoptions(
        formatter={"float_kind": _four_decimals}, threshold=MOST_PRINTED, legacy="1.25"
    )
    shell = get_ipython()
    if shell and shell.display_formatter:
        plain_text = shell.display_formatter.formatters["text/plain"]
        plain_text.float_precision = "%.4g"
        plain_text.for_type(np.ndarray, lambda array, printer, _: printer.text(str(array)))


def new_figure(height: float, alt: str, width: float = WIDTH) -> Figure:
    """Sizes are in inches. `alt` describes the figure to someone who cannot see it."""
    figure = Figure(figsize=(width, height), layout="constrained")
    figure.set_label(alt)
    return figure


def labels(names: Sequence[str], inches: float) -> list[str]:
    """File names in small type, each wrapped to a few lines of this width."""
    room = inches * 72 / SMALL_TYPE  # in ems
    texts = ["".join(map(_drawable, printable(name))) for name in names]
    result = []
    for place, text in enumerate(texts):
        lines = _wrapped(text, room)
        if len(lines) > MOST_LINES:
            others = texts[:place] + texts[place + 1 :]
            lines = _wrapped(_from_where_it_differs(text, others), room)
        if len(lines) > MOST_LINES:
            lines = [*lines[: MOST_LINES - 1], lines[MOST_LINES - 1][:-2] + "…"]
        result.append("\n".join(lines))
    return result


def write_name(text: Text) -> None:
    """Set a label that holds a file's name: as plain text, in fonts that have its characters."""
    families = [_family_with(char) for char in text.get_text() if char != "\n"]
    needed = dict.fromkeys([*FONTS, *filter(None, families)])
    text.set(parse_math=False, fontfamily=list(needed), fontsize=SMALL_TYPE)


def _four_decimals(value: np.floating) -> str:
    return decimal(float(value), places=4) if np.isfinite(value) else str(value)


def _wrapped(text: str, room: float) -> list[str]:
    """Between words if that takes few enough lines, and otherwise anywhere."""
    words = WORD.findall(text)
    if all(_length(word) <= room for word in words):
        lines = _filled(words, room)
        if len(lines) <= MOST_LINES:
            return lines
    return _filled(text, room)


def _filled(pieces: Iterable[str], room: float) -> list[str]:
    lines = [""]
    for piece in pieces:
        if _length(lines[-1] + piece) > room:
            lines.append("")
        lines[-1] += piece
    return lines


def _length(text: str) -> float:
    return sum(map(_width, text))


def _from_where_it_differs(text: str, others: Sequence[str]) -> str:
    shared = max((len(commonprefix([text, other])) for other in others), default=0)  # noqa: RUF071
    start = shared - 3  # a little of what is shared helps to recognise the rest
    return f"…{text[start:]}" if start > 1 else text


def _drawable(char: str) -> str:
    return char if _family_with(char) else spelled_out(char)


@cache
def _family_with(char: str) -> str | None:
    regular = {
        font.name for font in fontManager.ttflist if font.weight == 400 and font.style == "normal"
    }
    # Last Resort has a mere placeholder for every character.
    installed = sorted(family for family in regular if not family.startswith("Last Resort"))
    for family in (*FONTS, *installed):
        if _font(family).get_char_index(ord(char)):
            return family
    return None


@cache
def _width(char: str) -> float:
    """In ems."""
    font = _font(_family_with(char) or FONTS[0])
    glyph = font.load_char(ord(char), LoadFlags.NO_SCALE)
    return glyph.horiAdvance / font.units_per_EM


def _font(family: str) -> FT2Font:
    return get_font(findfont(FontProperties(family=[family])))
