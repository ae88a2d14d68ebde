"""An element's CSS, as the keys that report.typ acts on."""

from dataclasses import dataclass, replace
from typing import Self

from ..document import styles
from ..document.tree import HEADINGS, Element

BLACK = "#000000ff"
BOLD = ("bold", "bolder", "600", "700", "800", "900")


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


def side(element: Element) -> str | None:
    value = element.style.get("text-align")
    return value if value in ("left", "center", "right") else None


def keys(element: Element, outer: Paint, inner: Paint) -> dict[str, object]:
    has_own_colour = element.name in ("a", *HEADINGS)  # which might not show on this background
    is_recoloured = inner.colour != outer.colour or has_own_colour
    found = {
        "colour": inner.colour if is_recoloured else None,
        "fill": fill(element),
        "side": side(element),
        "bold": element.style.get("font-weight") in BOLD,
        "italic": element.style.get("font-style") in ("italic", "oblique"),
        "break-before": styles.breaks_page(element, "before"),
        "break-after": styles.breaks_page(element, "after"),
        "anchor": element.anchor,
    }
    return {key: value for key, value in found.items() if value}


def _background(element: Element) -> str | None:
    return styles.colour(element.style["background"]) if "background" in element.style else None
