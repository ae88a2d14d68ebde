"""What all figures share: size, colours, type, and labels that fit."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

import matplotlib as mpl
import numpy as np
from IPython.core.getipython import get_ipython
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, findSystemFonts, fontManager, get_font
from matplotlib.text import Text
from matplotlib.textpath import TextToPath
lazy from wcwidth import wrap  # as textwrap's, but a Chinese character takes two columns

from .text import decimal, printable, spelled_out

WIDTH = 6.35  # inches: the width of the PDF's text, so that type is printed at its stated size
SMALL_TYPE = 8  # points
# From Paul Tol's "high-contrast" scheme, which suits colour-blind readers and grey print.
BLUE, GOLD, RED, GREY = "#004488", "#DDAA33", "#BB5566", "#777777"
COLOURS = {"dark": BLUE, "bright": GOLD, "query": "black"}
FONTS = ["STIXGeneral", "DejaVu Sans"]
MOST_LINES = 4
MOST_COLUMNS_PER_INCH = 24  # of small type
MOST_PRINTED = 16  # a longer array prints only its ends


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
    """File names, wrapped to this width. Long ones lose their middle, if they stay distinct."""
    texts = ["".join(map(_drawable, printable(name))) for name in names]
    wrapped = [_wrapped(text, inches) for text in texts]
    for most_lines in range(MOST_LINES, max(map(len, wrapped), default=0)):
        shortened = [_shortened(lines, most_lines) for lines in wrapped]
        if len(set(shortened)) == len(set(texts)):
            return shortened
    return ["\n".join(lines) for lines in wrapped]


def write_name(text: Text) -> None:
    """Set a label that holds a file's name: as plain text, in fonts that have its characters."""
    families = _families_for(text.get_text())
    # A fixed spacing lets a figure know how much room the lines take, whatever their font.
    text.set(parse_math=False, fontfamily=families, fontsize=SMALL_TYPE, linespacing=1.25)


def _four_decimals(value: np.floating) -> str:
    return decimal(float(value), places=4) if np.isfinite(value) else str(value)


def _wrapped(text: str, inches: float) -> list[str]:
    spaced = text.replace("_", "_ ")  # so that a line may also end there
    lines = [text]
    for columns in range(round(inches * MOST_COLUMNS_PER_INCH), 1, -1):
        if all(_width(line) <= inches for line in lines):
            break
        lines = [line.replace("_ ", "_") for line in wrap(spaced, columns)]
    return lines


def _shortened(lines: list[str], most_lines: int) -> str:
    if len(lines) > most_lines:
        last_lines = lines[-(most_lines - 2) :]
        lines = [lines[0], "…", *last_lines]
    return "\n".join(lines)


def _width(line: str) -> float:
    """In inches."""
    font = FontProperties(family=_families_for(line), size=SMALL_TYPE)
    points, _, _ = TextToPath().get_text_width_height_descent(line, font, ismath=False)
    return points / 72


def _families_for(text: str) -> list[str]:
    families = [_family_with(char) for char in text if char != "\n"]
    return list(dict.fromkeys([*FONTS, *filter(None, families)]))


def _drawable(char: str) -> str:
    return char if _family_with(char) else spelled_out(char)


@cache
def _family_with(char: str) -> str | None:
    for family in _all_families():
        if get_font(findfont(FontProperties(family=[family]))).get_char_index(ord(char)):
            return family
    return None


def _all_families() -> Iterator[str]:
    """Ours first. The installed ones are slow to list, and most names need none of them."""
    yield from FONTS
    yield from _installed_families()


@cache
def _installed_families() -> list[str]:
    # matplotlib lists the fonts at its first run, and never looks again.
    listed = {font.fname for font in fontManager.ttflist}
    for path in sorted(set(findSystemFonts()) - listed):
        with suppress(Exception):  # like matplotlib, pass over a font that it cannot use
            fontManager.addfont(path)
    regular = {
        font.name for font in fontManager.ttflist if font.weight == 400 and font.style == "normal"
    }
    # Last Resort has a mere placeholder for every character.
    return sorted(family for family in regular if not family.startswith("Last Resort"))
