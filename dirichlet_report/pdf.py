"""The merged document -> JSON -> a PDF. Typst walks the JSON, so no text is ever read as code."""

import io
import json
import re
import shutil
import unicodedata
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import urlopen

import typst
from bs4 import Tag
from bs4.element import NavigableString
from PIL import Image

from . import ReportError, warn
from .cells import note
from .mathjax import Drawing
from .styles import colour, share_of_line, style

Node = dict[str, Any]
LONG_WORD = re.compile(r"\S{30,}")
UNUSUAL = re.compile(r"[^\t\n -~]")


def typeset(tree: Tag, drawings: list[Drawing], settings: Node) -> bytes:
    with TemporaryDirectory() as name:
        folder = Path(name)
        writer = _Writer(folder, drawings, _missing_characters(tree.get_text()))
        report = settings | {"body": writer.node(tree, "the title"), "has-summary": bool(tree.select_one(".title-page"))}
        (folder / "report.json").write_text(json.dumps(report), encoding="ascii")
        template = shutil.copy(Path(__file__).with_suffix(".typ"), folder)
        try:
            return typst.compile(template, font_paths=_fonts())
        except typst.TypstError as error:
            raise ReportError(f"the pages could not be set: {error.message}") from None


class _Writer:
    def __init__(self, folder: Path, drawings: list[Drawing], missing: set[str]) -> None:
        self.folder, self.drawings, self.missing = folder, drawings, missing
        self.pictures, self.warned = 0, set[str]()

    def node(self, tag: Tag, where: str, keep_spaces: bool = False) -> Node:
        where, classes = str(tag.get("data-where", where)), tag.get_attribute_list("class")
        node: Node = {"tag": tag.name, "classes": classes, "children": []}
        if "data-drawing" in tag.attrs:
            drawing = json.dumps(self.drawings[int(str(tag["data-drawing"]))], ensure_ascii=False)
            drawing = self._covered(drawing, where, stand_in="□")
            return node | json.loads(drawing) | {"tag": "math", "alt": tag.get_text()}
        if tag.name == "img":
            return node | self._picture(tag, where)
        if tag.name == "input":
            tag.string = "☑" if "checked" in tag.attrs else "☐" if tag.get("type") == "checkbox" else ""
        keep_spaces = keep_spaces or tag.name == "pre"
        for child in tag.children:
            if isinstance(child, Tag):
                node["children"].append(self.node(child, where, keep_spaces))
            elif type(child) is NavigableString:
                node["children"] += self._text(child, where, keep_spaces)
        if tag.name in ("pre", "table"):  # a short one is kept on one page
            node["is-long"] = tag.get_text().count("\n") > 12 if tag.name == "pre" else len(tag("tr")) > 16
            node["is-long"] |= len(tag.get_text()) > 2000
        if tag.attrs:
            node |= _attributes(tag)
        return node

    def _text(self, text: str, where: str, keep_spaces: bool) -> list[str | None]:
        """None is a space that vanishes at the edge of a paragraph, as any does in HTML."""
        text = self._covered(text.expandtabs() if keep_spaces else text, where)
        text = LONG_WORD.sub(lambda word: "\u200b".join(re.findall(r".{1,10}", word[0])), text)
        if keep_spaces:
            return [text]
        text = re.sub(r"[ \t\n\r]+", " ", text)
        return [*[None][: text.startswith(" ")], *filter(None, [text.strip(" ")]), *[None][: text.endswith(" ")]]

    def _covered(self, text: str, where: str, stand_in: str = "") -> str:
        def replace(match: re.Match[str]) -> str:
            if (char := match[0]) not in self.missing:
                return char
            if where not in self.warned:
                self.warned.add(where)
                warn(where, f"no font has {ascii(char)} {unicodedata.name(char, '')}".strip())
            return stand_in or ascii(char)[1:-1]

        return UNUSUAL.sub(replace, text) if self.missing else text

    def _picture(self, tag: Tag, where: str) -> Node:
        self.pictures += 1
        file = self.folder / str(self.pictures)
        try:
            file.write_bytes(urlopen(str(tag["src"])).read())  # always a data: address by now
            if re.match("data:(image/svg|application/pdf)", str(tag["src"])):
                typst.compile(f'#image("{file.name}")'.encode(), root=self.folder, font_paths=_fonts())
                share = share_of_line(tag, 640, 480) if style(tag, "width") else None
            else:
                with Image.open(io.BytesIO(file.read_bytes())) as picture:
                    share = share_of_line(tag, *picture.size)
                    picture.load()
                    if picture.format not in ("PNG", "JPEG"):
                        picture.convert("RGBA").save(file, "PNG")
        except (OSError, ValueError, SyntaxError, typst.TypstError):
            return self.node(note(where, "a picture that cannot be read"), where)
        figure = tag.find_parent("figure")
        alt = figure.get_text() if figure else tag.get("alt") or "Picture"
        return {"file": file.name, "share": share, "alt": alt}


def _attributes(tag: Tag) -> Node:
    found: Node = {name: tag.get(name) for name in ("id", "href", "type")}
    for name in ("colspan", "rowspan", "start"):
        found[name] = int(value) if (value := str(tag.get(name))).isdecimal() else None
    if "style" in tag.attrs or not {"align", "color", "bgcolor"}.isdisjoint(tag.attrs):
        found |= {name: colour(tag, name) for name in ("color", "background-color")}
        found |= {name: style(tag, name) for name in ("text-align", "font-weight", "font-style")}
        for side in ("before", "after"):
            found[side] = style(tag, f"(?:page-)?break-{side}") in ("page", "always")
    return {name: value for name, value in found.items() if value}


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()


def _missing_characters(text: str) -> set[str]:
    """Typst prints a blank box for these without a word, except when asked for PDF/A."""
    characters = sorted(set(UNUSUAL.findall(text)))
    source = b"#for code in json(bytes(sys.inputs.codes)) { par(str.from-unicode(code)) }"
    codes = {"codes": str([ord(char) for char in characters])}
    try:
        typst.compile(source, sys_inputs=codes, font_paths=_fonts(), pdf_standards=["a-2b"])
    except typst.TypstError as error:
        named = re.findall(r'the text `"(.*?)"` could not be displayed', error.diagnostic)
        return {chr(int(name[3:-1], 16)) if name.startswith(r"\u{") else name for name in named}
    return set()
