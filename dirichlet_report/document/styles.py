"""The little of CSS that changes what a page says: hiding, colour, alignment, size and breaks."""

import re
from base64 import b64encode
from contextlib import suppress

from bs4 import Tag
from PIL import ImageColor
from soupsieve import SelectorSyntaxError

from .markdown import element

UNSEEN = ("script", "template", "title")
NOTEBOOK_PIXELS = 790  # the width of a notebook's text, which the page's text stands for
PIXELS_IN = {"": 1, "px": 1, "pt": 4 / 3, "em": 14, "rem": 16, "mm": 3.78, "cm": 37.8, "in": 96}
ATTRIBUTES = {"text-align": "align", "background-color": "bgcolor"}


def flatten(fragment: Tag) -> Tag:
    """For paper: apply the style sheets, drop what is hidden, and make drawings pictures."""
    for drawing in fragment.find_all("svg"):
        drawing["xmlns"] = "http://www.w3.org/2000/svg"
        content = b64encode(drawing.encode()).decode()
        drawing.replace_with(element("img", src=f"data:image/svg+xml;base64,{content}"))
    for sheet in fragment.find_all("style"):
        css = re.sub(r"(?s)/\*.*?\*/|@[^{};]*\{.*?\}\s*\}", "", sheet.extract().string or "")
        for selector, rules in reversed(re.findall(r"(?:^|(?<=\}))([^{}]+)\{([^{}]*)\}", css)):
            with suppress(SelectorSyntaxError, NotImplementedError):
                for tag in fragment.select(selector):
                    tag["style"] = f"{rules};{tag.get('style', '')}"
    for tag in fragment.find_all():
        if tag.name in UNSEEN or "hidden" in tag.attrs or style(tag, "display") == "none":
            tag.extract()
    return fragment


def attributes(tag: Tag) -> dict[str, object]:
    """Those that pdf.typ acts on."""
    found: dict[str, object] = {name: tag.get(name) for name in ("id", "href")}
    for name in ("colspan", "rowspan", "start"):
        found[name] = str(tag.get(name)).isdecimal() and int(str(tag[name]))
    found["type"] = tag.get("type") in ("a", "A", "i", "I") and tag["type"]
    if not {"style", "align", "color", "bgcolor"}.isdisjoint(tag.attrs):
        found |= {name: style(tag, name) for name in ("font-weight", "font-style")}
        found["text-align"] = (side := style(tag, "text-align")) in (
            "left",
            "center",
            "right",
        ) and side
        for name in ("color", "background-color"):
            with suppress(ValueError):
                found[name] = bytes(ImageColor.getrgb(style(tag, name))).hex()
        for side in ("before", "after"):
            found[side] = style(tag, f"(?:page-)?break-{side}") in ("page", "always")
    return {name: value for name, value in found.items() if value}


def style(tag: Tag, name: str) -> str:
    """A property's value, from the style attribute or else from its old HTML attribute."""
    values = re.findall(rf"(?:^|;)\s*{name}\s*:\s*([^;!]+)", str(tag.get("style", "")), re.I)
    return str(values[-1] if values else tag.get(ATTRIBUTES.get(name, name), "")).strip().lower()


def share_of_line(picture: Tag, width: float, height: float) -> float:
    """How much of a line a picture of this many pixels fills. It always fits on a page."""
    units, pixels = PIXELS_IN | {"%": NOTEBOOK_PIXELS / 100}, width
    for side, scale in (("height", width / height), ("width", 1)):
        size = re.fullmatch(r"(\d*\.?\d+)\s*(\D*)", style(picture, side))
        if size and size[2] in units:
            pixels = float(size[1]) * units[size[2]] * scale or pixels
    return min(pixels / NOTEBOOK_PIXELS, 1, 1.25 * width / height)
