"""An element's CSS, as the keys that report.typ acts on."""

import unicodedata
from dataclasses import dataclass, replace
from typing import Self

from ..document import styles
from ..document.tree import HEADINGS, Element

BLACK = "#000000ff"
BOLD = ("bold", "bolder", "600", "700", "800", "900")
LINES = ("underline", "overline", "line-through")
LINE_OF = {
    "u": "underline",
    "ins": "underline",
    "s": "line-through",
    "del": "line-through",
    "strike": "line-through",
}
SHIFT_OF = {"sup": "super", "sub": "sub"}
LEAST_SHIFT = 2.5  # pixels; less only nudges an icon into line
YELLOW = "#fffd11a1"  # Typst's own for a highlight


@dataclass(frozen=True)
class Paint:
    """The colours that an element hands down."""

    colour: str | None = None
    highlight: str | None = None  # the background of the run of text around it
    on_lost_background: bool = False

    def within(self, element: Element) -> Self:
        """Text on a background that cannot be printed, such as a gradient, turns black."""
        paint = self
        if element.role == "source":  # it has a pale background of its own
            paint = type(self)(BLACK if self.colour else None)
        if fill(element):
            paint = replace(paint, highlight=None, on_lost_background=False)
        elif "(" in element.style.get("background", "") and not _background(element):
            paint = replace(paint, colour=BLACK, on_lost_background=True)
        colour = styles.colour(element.style["color"]) if "color" in element.style else None
        if colour and not paint.on_lost_background:
            paint = replace(paint, colour=colour)
        return paint


def fill(element: Element) -> str | None:
    colour = _background(element)
    return colour if colour and not colour.endswith("00") else None


def is_bar(element: Element) -> bool:
    """Is it a box of colour that says nothing but by its width?"""
    width = element.style.get("width")
    if element.name not in ("div", "span") or not width or not fill(element):
        return False
    is_swatch = width == element.style.get("height")
    return not is_swatch and not element.text.strip() and element.find("img") is None


def side(element: Element) -> str | None:
    value = element.style.get("text-align")
    return value if value in ("left", "center", "right") else None


def direction(element: Element) -> str | None:
    value = element.style.get("direction")
    if value == "auto":  # that of its first letter
        classes = map(unicodedata.bidirectional, filter(str.isalpha, element.text))
        return "rtl" if next(classes, "L") in ("R", "AL") else "ltr"
    return value if value in ("ltr", "rtl") else None


def lines(element: Element) -> tuple[str, ...]:
    """Those drawn under, over or through its text."""
    named = element.style.get("text-decoration", LINE_OF.get(element.name, "")).split()
    return tuple(line for line in LINES if line in named)


def shift(element: Element) -> str | None:
    """CSS has several ways to raise a mark, and one that is missed turns 40¹ into 401."""
    value = element.style.get("vertical-align", "")
    if value in SHIFT_OF.values():
        return value
    rise = _signed_pixels(value)
    if element.style.get("position") == "relative":
        rise += _signed_pixels(element.style.get("bottom", ""))
        rise -= _signed_pixels(element.style.get("top", ""))
    if element.name in ("span", "a", "small") and abs(rise) >= LEAST_SHIFT:
        return "super" if rise > 0 else "sub"
    return SHIFT_OF.get(element.name)


def keeps_white_space(element: Element, inherited: bool) -> bool:
    if "white-space" not in element.style:
        return inherited or element.name == "pre"
    return element.name == "pre" or element.style["white-space"].startswith(("pre", "break"))


def keys(element: Element, outer: Paint, inner: Paint) -> dict[str, object]:
    has_own_colour = element.name in ("a", *HEADINGS)  # which might not show on this background
    is_recoloured = inner.colour != outer.colour or has_own_colour
    found = {
        "colour": inner.colour if is_recoloured else None,
        "fill": fill(element),
        "side": side(element),
        "direction": direction(element),
        "bold": element.style.get("font-weight") in BOLD,
        "italic": element.style.get("font-style") in ("italic", "oblique"),
        "lines": lines(element),
        "shift": shift(element),
        "break-before": styles.breaks_page(element, "before"),
        "break-after": styles.breaks_page(element, "after"),
        "anchor": element.anchor,
    }
    return {key: value for key, value in found.items() if value}


def _signed_pixels(length: str) -> float:
    size = styles.pixels(length.removeprefix("-")) or 0
    return -size if length.startswith("-") else size


def _background(element: Element) -> str | None:
    return styles.colour(element.style["background"]) if "background" in element.style else None
