"""The fonts for a PDF, and the characters that none of them has."""

import json
import re

import typst

from ..document.markup import whole_characters
from ..document.tree import Element

UNUSUAL = re.compile(r"[^\t\n\r -~]")
# Typst's font for mathematics has this script's letters, but does not join them.
DEVANAGARI = re.compile(r"[\u0900-\u097f]")
DEVANAGARI_FONTS = (
    *("Noto Serif Devanagari", "Noto Sans Devanagari", "Lohit Devanagari", "FreeSerif"),
    *("Kohinoor Devanagari", "Devanagari Sangam MN"),  # macOS
    *("Nirmala UI", "Mangal"),  # Windows
)
EACH_CHARACTER = b"#for code in json(bytes(sys.inputs.codes)) { par(str.from-unicode(code)) }"
NOT_DISPLAYED = re.compile(
    r"""
    the\ text\ `" (?: \\u\{ (?P<code> \w+ ) \} | (?P<character> .*? ) ) "`
    \ could\ not\ be\ displayed
    """,
    re.VERBOSE,
)


def for_document(document: Element) -> tuple[typst.Fonts, set[str]]:
    """Listing the system's fonts is slow, so it waits until Typst's own fall short."""
    drawings = [formula.drawing for formula in document.formulas()]
    text = document.text + json.dumps(drawings, ensure_ascii=False)
    characters = set(UNUSUAL.findall(whole_characters(text)))
    addresses = (picture.attributes["src"] for picture in document.walk("img"))
    may_name_fonts = any(address.startswith("data:image/svg") for address in addresses)
    fonts = typst.Fonts(include_system_fonts=False)
    if not may_name_fonts and not _missing(characters, fonts):
        return fonts, set()
    fonts = typst.Fonts()
    return fonts, _missing(characters, fonts)


def for_devanagari(fonts: typst.Fonts) -> list[str]:
    return [family for family in DEVANAGARI_FONTS if family in fonts.families()]


def _missing(characters: set[str], fonts: typst.Fonts) -> set[str]:
    unjoined = set() if for_devanagari(fonts) else set(filter(DEVANAGARI.match, characters))
    return unjoined | _in_no_font(characters, fonts)


def _in_no_font(characters: set[str], fonts: typst.Fonts) -> set[str]:
    """Typst prints a blank box for these without a word, except when asked for PDF/A."""
    codes = {"codes": json.dumps([ord(character) for character in characters])}
    try:
        typst.compile(EACH_CHARACTER, sys_inputs=codes, font_paths=fonts, pdf_standards=["a-2b"])
    except typst.TypstError as error:
        named = NOT_DISPLAYED.findall(error.diagnostic)
        return {chr(int(code, 16)) if code else character for code, character in named}
    return set()
