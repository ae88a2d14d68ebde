"""What all figures share."""

from collections.abc import Sequence
from functools import cache
from os.path import commonprefix

import matplotlib as mpl
from matplotlib.font_manager import findfont, get_font

from ..selection import Rows
from ..text import printable

WIDTH = 6.35  # inches: the width of the PDF's text, so that type is printed at its stated size
# From Paul Tol's "high-contrast" scheme, which suits colour-blind readers and grey print.
COLOURS = {"dark": "#004488", "bright": "#DDAA33", "query": "#000000", "empty": "#BB5566"}
MARKERS = "os^Dv<>PXph*"
FONTS = ["STIXGeneral", "DejaVu Sans"]

mpl.rcParams.update(
    {
        "figure.figsize": (5, 3),  # for a reader's own plots
        "font.family": FONTS,
        "font.size": 9,
        "mathtext.fontset": "stix",
        "axes.titlesize": "medium",
        "axes.linewidth": 0.6,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "lines.linewidth": 1.2,
        "lines.markersize": 4,
        "legend.frameon": False,
        "legend.labelspacing": 0.3,
    }
)


def labels(names: Sequence[str], rows: Rows, width: int) -> dict[int, str]:
    """Names in at most two lines of `width` characters. Where two must be cut, they stay apart."""
    shown = {m: "".join(map(_drawable, printable(names[m]))) for m in rows if m is not None}
    result = {}
    for m, name in shown.items():
        if len(name) > 2 * width:
            shared = max(len(commonprefix([name, shown[n] if n != m else ""])) for n in shown)  # noqa: RUF071
            name = f"…{name[shared - 3 :]}" if shared > width else name
        if len(name) > 2 * width:
            name = f"{name[:width]}…{name[1 - width :]}"
        half = min(len(name) // 2 + 1, width)
        hyphen = "-" if name.isalpha() else ""
        result[m] = name if _length(name) <= width else f"{name[:half]}{hyphen}\n{name[half:]}"
    return result


def _length(name: str) -> float:
    """In digits' widths; small letters are narrower."""
    return sum(0.82 if char.islower() else 1.2 if char.isupper() else 1 for char in name)


@cache
def _drawable(char: str) -> str:
    has_glyph = any(get_font(findfont(family)).get_char_index(ord(char)) for family in FONTS)
    return char if has_glyph else ascii(char)[1:-1]
