"""The fonts for a PDF, and the characters that none of them has."""

import json
import re

import typst

from ..document.tree import Element

UNUSUAL = re.compile(r"[^\t\n\r -~]")
HALF_CHARACTER = re.compile(r"[\ud800-\udfff]")  # from an output that was cut short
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
    halves = set(HALF_CHARACTER.findall(text))
    characters = set(UNUSUAL.findall(text)) - halves
    addresses = (picture.attributes["src"] for picture in document.walk("img"))
    may_name_fonts = any(address.startswith("data:image/svg") for address in addresses)
    fonts = typst.Fonts(include_system_fonts=False)
    if not may_name_fonts and not _missing(characters, fonts):
        return fonts, halves
    fonts = typst.Fonts()
    return fonts, halves | _missing(characters, fonts)


def _missing(characters: set[str], fonts: typst.Fonts) -> set[str]:
    """Typst prints a blank box for these without a word, except when asked for PDF/A."""
    codes = {"codes": json.dumps([ord(character) for character in characters])}
    try:
        typst.compile(EACH_CHARACTER, sys_inputs=codes, font_paths=fonts, pdf_standards=["a-2b"])
    except typst.TypstError as error:
        named = NOT_DISPLAYED.findall(error.diagnostic)
        return {chr(int(code, 16)) if code else character for code, character in named}
    return set()
