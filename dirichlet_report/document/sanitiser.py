"""Take out of Markdown's HTML what could run or reach out, as JupyterLab does."""

import re
from string import ascii_lowercase

import nh3

from . import markup
from .tree import Element, Node

# An <iframe> and its like keep no address, and are here only so that a note can say what was there.
TAGS = nh3.ALLOWED_TAGS | {
    *("address", "big", "button", "fieldset", "font", "input", "label", "legend", "meter"),
    *("option", "progress", "section", "select", "textarea", "tfoot"),
    *("audio", "canvas", "embed", "iframe", "object", "source", "video"),
}
ATTRIBUTES = {
    "*": {
        *("align", "bgcolor", "class", "dir", "height", "hidden", "id", "lang", "style"),
        *("title", "valign", "width"),
    },
    "a": {"href", "name"},
    "audio": {"controls", "src"},
    "details": {"open"},
    "font": {"color", "face", "size"},
    "img": {"alt", "src"},
    "input": {"checked", "disabled", "type", "value"},
    "li": {"value"},
    "meter": {"max", "min", "value"},
    "ol": {"reversed", "start", "type"},
    "progress": {"max", "value"},
    "table": {"border"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
    "video": {"controls", "loop", "src"},
}
TAG_NAME = re.compile(r"<([A-Za-z][^\s/>]*)")
DRIVE_LETTERS = set(ascii_lowercase)
SCHEMES = {"attachment", "data", "file", "ftp", "http", "https", "mailto", "tel", *DRIVE_LETTERS}


def sanitised(html: str) -> str:
    # The cleaner would take the text after a word such as <path> along with it.
    if not TAGS.issuperset(TAG_NAME.findall(html)):
        fragment = markup.parse(html)
        fragment.replace_elements(markup.drawing_as_picture)
        fragment.replace_elements(_unwrapped_if_unknown)
        html = "".join(map(markup.serialise, fragment.children))
    return CLEANER.clean(markup.whole_characters(html))


def _unwrapped_if_unknown(element: Element) -> list[Node] | None:
    if element.name in TAGS:
        return None
    element.replace_elements(_unwrapped_if_unknown)
    return element.children


def _unless_link_to_data(tag: str, attribute: str, value: str) -> str | None:
    """Such an address may hold a picture, but a link to it could open a page with a script."""
    scheme, colon, _ = value.partition(":")
    is_data = colon and "".join(filter(str.isalpha, scheme)).lower() == "data"
    return None if attribute == "href" and is_data else value


CLEANER = nh3.Cleaner(
    tags=TAGS,
    attributes=ATTRIBUTES,
    attribute_filter=_unless_link_to_data,
    url_schemes=SCHEMES,
    link_rel=None,
)
