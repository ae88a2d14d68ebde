"""The little of CSS that changes what a page says: hiding, colour, alignment, size and breaks."""

import re
from contextlib import suppress

from bs4 import Tag
from PIL import ImageColor
from soupsieve import SelectorSyntaxError

NOTEBOOK_PIXELS = 790  # the width of a notebook's text, which the page's text stands for
PIXELS_IN = {"": 1, "px": 1, "pt": 4 / 3, "em": 14, "rem": 16, "mm": 3.78, "cm": 37.8, "in": 96}
ATTRIBUTES = {"text-align": "align", "background-color": "bgcolor"}


def inline_style_sheets(block: Tag) -> None:
    """Move the rules of each <style> onto the elements that they select."""
    for sheet in block.select("style:not(svg *)"):
        css = re.sub(r"(?s)/\*.*?\*/|@[^{};]*\{.*?\}\s*\}", "", sheet.extract().string or "")
        for selector, rules in reversed(re.findall(r"(?:^|(?<=\}))([^{}]+)\{([^{}]*)\}", css)):
            with suppress(SelectorSyntaxError, NotImplementedError):
                for tag in block.select(selector):
                    tag["style"] = f"{rules};{tag.get('style', '')}"


def style(tag: Tag, name: str) -> str:
    """A property's value, from the style attribute or else from its old HTML attribute."""
    values = re.findall(rf"(?:^|;)\s*{name}\s*:\s*([^;!]+)", str(tag.get("style", "")), re.I)
    return str(values[-1] if values else tag.get(ATTRIBUTES.get(name, name), "")).strip().lower()


def colour(tag: Tag, name: str) -> str | None:
    try:
        return bytes(ImageColor.getrgb(style(tag, name))).hex()
    except ValueError:
        return None


def share_of_line(picture: Tag, width: float, height: float) -> float:
    """How much of a line a picture of this many pixels fills. It always fits on a page."""
    units, pixels = PIXELS_IN | {"%": NOTEBOOK_PIXELS / 100}, width
    for side, scale in (("height", width / height), ("width", 1)):
        size = re.fullmatch(r"(\d*\.?\d+)\s*(\D*)", style(picture, side))
        if size and size[2] in units:
            pixels = float(size[1]) * units[size[2]] * scale or pixels
    return min(pixels / NOTEBOOK_PIXELS, 1, 1.25 * width / height)
