"""Put the pictures that a cell shows into the document. Nothing is downloaded."""

import binascii
import io
import re
from base64 import b64decode
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes
from xml.etree import ElementTree

from PIL import Image

from . import styles
from .markup import data_address
from .tree import Element

Attachments = Mapping[str, Mapping[str, str]]  # name -> MIME type -> content in base 64


class UnshowableError(Exception):
    """Its message names the picture, as a note would."""


class MissingError(UnshowableError):
    pass


def embedded(picture: Element, attachments: Attachments, folder: Path) -> str:
    """The data: address for an <img>."""
    address = picture.attributes.get("src", "").strip()
    name = unquote(re.split("[?#]", address)[0])
    if address.startswith("data:"):
        return address
    if not address:
        raise UnshowableError("a picture with no address")
    if re.match(r"(https?:)?//", address, re.IGNORECASE):
        label = picture.attributes.get("alt") or name.rpartition("/")[2]
        raise UnshowableError(f"a picture on the web, “{label}”")
    for attached, forms in attachments.items():
        if forms and unquote(attached) == name.removeprefix("attachment:"):
            kind, content = list(forms.items())[-1]
            return f"data:{kind};base64,{content}"
    return _from_file(folder / name, name)


def is_too_small_to_see(picture: Element) -> bool:
    names = ("width", "height", "max-width", "max-height")
    sizes = (styles.pixels(picture.style.get(name, "")) for name in names)
    return any(size is not None and size <= 1 for size in sizes)


def content_of(address: str) -> bytes:
    """The bytes in a data: address; none if it is damaged."""
    header, _, content = address.partition(",")
    data = unquote_to_bytes(content)
    try:
        return b64decode(data + b"==") if header.endswith(";base64") else data
    except binascii.Error:
        return b""


def kind_of(content: bytes) -> str | None:
    """A picture's MIME type, going by its content alone."""
    try:
        with Image.open(io.BytesIO(content)) as picture:
            return picture.get_format_mimetype()
    except OSError, ValueError, Image.DecompressionBombError:
        return "image/svg+xml" if _is_svg(content) else None


def _from_file(path: Path, name: str) -> str:
    if not path.is_file():
        raise MissingError(f"the picture {name}")
    content = path.read_bytes()
    kind = kind_of(content)
    if kind is None or not kind.startswith("image/"):
        raise UnshowableError(f"a file that is no picture, “{path.name}”")
    return data_address(kind, content)


def _is_svg(content: bytes) -> bool:
    try:
        return ElementTree.fromstring(content).tag.rpartition("}")[2] == "svg"
    except ElementTree.ParseError, ValueError, LookupError:
        return False
