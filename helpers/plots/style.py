"""What all figures share."""

from collections.abc import Iterable
from functools import cache
from os.path import commonprefix
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.textpath import text_to_path

from ..search import Search
from ..text import printable

WIDTH = 6.35  # inches: the width of the PDF's text, so that type is printed at its stated size
# From Paul Tol's "muted" scheme for colour-blind readers. Markers tell the lines apart in grey.
COLOURS = ("#332288", "#CC6677", "#117733", "#882255", "#999933", "#44AA99", "#AA4499", "#88CCEE")
MARKERS = "os^Dv<>P"
GUIDE = "#666666"
FONTS = ["STIXGeneral", "DejaVu Sans"]

mpl.rcParams.update(
    {
        "font.family": FONTS,
        "font.size": 9,
        "mathtext.fontset": "stix",
        "axes.titlesize": 9,
        "axes.titlepad": 4,
        "axes.linewidth": 0.6,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "xtick.labelsize": 8,
        "ytick.labelsize": 8,
        "xtick.major.size": 2.5,
        "ytick.major.size": 2.5,
        "lines.linewidth": 1.2,
        "lines.markersize": 3.5,
        "legend.frameon": False,
        "legend.fontsize": 8.5,
        "legend.columnspacing": 1.2,
        "legend.handletextpad": 0.5,
    }
)


def new_figure(height: float) -> Figure:
    return Figure(figsize=(WIDTH, height), layout="constrained")


def line_style(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index], "marker": MARKERS[index], "markevery": (0.03 * index, 0.24)}


def legend_below(figure: Figure, axes: Axes, names: list[str] | None = None) -> None:
    """The artists' own labels or, if given, file names for the first lines."""
    handles, texts = (
        (axes.lines[: len(names)], names) if names else axes.get_legend_handles_labels()
    )
    columns = len(texts) if len(texts) <= 6 and sum(map(len, texts)) < 75 else 4
    legend = figure.legend(handles, texts, loc="outside lower center", ncols=columns)
    for text in legend.get_texts():
        text.set_parse_math(not names)


def mark_eta(axes: Axes, eta: float, label: str, side: str, dashes: str = ":") -> None:
    """A vertical guide, named above the plot on the given side of the line."""
    low, high = axes.get_xlim()
    if low <= eta <= high:
        axes.axvline(eta, color=GUIDE, linewidth=0.7, linestyle=dashes, zorder=0)
        align = {"left": "right", "right": "left"}[side]
        place = axes.get_xaxis_transform()
        axes.text(eta, 1.01, f" {label} ", transform=place, ha=align, va="bottom", size=8)


def labels(search: Search, shown: Iterable[int]) -> dict[int, str]:
    """Names for figures, less any long start that two share, so that cutting keeps them apart."""
    names = {image: search.names[image] for image in shown}
    for image, name in names.copy().items():
        others = (search.names[other] for other in names if other != image)
        shared = max((len(commonprefix([name, other])) for other in others), default=0)  # noqa: RUF071
        if len(name) > 20 and shared > 6:
            names[image] = f"…{name[shared - 4 :]}"
    return names


def short(name: str, most: int = 20) -> str:
    """A file name cut in the middle to fit, with code points for characters that no font has."""
    name = "".join(c if _has_glyph(c) else ascii(c)[1:-1] for c in printable(name))
    head = (most - 1) // 2
    return name if len(name) <= most else f"{name[:head]}…{name[head + 1 - most :]}"


def wrapped(name: str, inches: float) -> dict[str, Any]:
    """Arguments for a label that holds as much of a file name as fits two lines of this width."""
    for most in range(min(len(short(name, 40)), 40), 0, -1):
        text = short(name, most)
        halves = [text[: most // 2], text[most // 2 :]]
        for size, lines in ((8, [text]), (7, [text]), (6.5, [text]), (7, halves)):
            font = FontProperties(size=size)
            widths = (text_to_path.get_text_width_height_descent(s, font, False)[0] for s in lines)
            if max(widths) <= 72 * inches:
                return {"s": "\n".join(lines), "size": size, "parse_math": False, "ha": "center"}
    return {"s": "…"}


@cache
def _has_glyph(char: str) -> bool:
    return any(get_font(findfont(family)).get_char_index(ord(char)) for family in FONTS)
