"""The merged document -> JSON -> a PDF. Typst walks the JSON, so no text is ever read as code."""

import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import urlopen

import typst
from bs4 import Tag
from bs4.element import NavigableString
from PIL import Image

from .. import ReportError, warn
from ..document.markdown import element, note
from ..document.styles import attributes, share_of_line, style
from ..formulas.mathjax import Drawing

Node = dict[str, Any]
LONG_WORD, MAY_BREAK = re.compile(r"\S{30,}"), "\N{ZERO WIDTH SPACE}"
UNUSUAL = re.compile(r"[^\t\n -~]")


def typeset(tree: Tag, drawings: list[Drawing], settings: Node) -> bytes:
    _keep_leads_with_displays(tree)
    with TemporaryDirectory() as folder:
        writer = _Writer(Path(folder), drawings, tree.get_text())
        report = settings | {"body": writer.node(tree, "the title")}
        Path(folder, "report.json").write_text(json.dumps(report), encoding="ascii")
        template = shutil.copy(Path(__file__).with_suffix(".typ"), folder)
        try:
            return typst.compile(template, font_paths=writer.fonts)
        except typst.TypstError as error:
            raise ReportError(f"the pages could not be set: {error.message}") from None


def _keep_leads_with_displays(tree: Tag) -> None:
    for display in tree.find_all("span", class_="display"):
        if (paragraph := display.parent) and not paragraph.get_text().replace(
            display.text, ""
        ).strip():
            lead = paragraph.find_previous_sibling()
            if lead and lead.name == "p" and not lead.find(class_="display"):
                lead.wrap(element("div", class_="lead-in"))


class _Writer:
    def __init__(self, folder: Path, drawings: list[Drawing], text: str) -> None:
        self.folder, self.drawings, self.fonts = folder, drawings, typst.Fonts()
        self.missing, self.warned = self._missing_characters(text), set[str]()

    def node(self, tag: Tag, where: str, in_code: bool = False) -> Node:
        where = str(tag.get("data-where", where))
        node: Node = {"tag": tag.name, "classes": tag.get_attribute_list("class"), "children": []}
        if "data-drawing" in tag.attrs:
            drawing = json.dumps(self.drawings[int(str(tag["data-drawing"]))], ensure_ascii=False)
            drawing = self._covered(drawing, where, stand_in="□")
            return node | json.loads(drawing) | {"tag": "formula", "alt": tag.get_text()}
        if tag.name == "img":
            return node | self._picture(tag, where)
        if tag.name == "input" and tag.get("type") == "checkbox":
            tag.string = "☑" if "checked" in tag.attrs else "☐"
        if tag.name in ("pre", "table"):  # a short one is kept on one page
            lines = len(tag.find_all("tr")) or tag.text.count("\n")
            node["is-long"] = lines > 16 or len(tag.text) > 2000
            node["is-lead"] = "source" in node["classes"] and tag.next_sibling is not None
            # Code is cut into tokens, between which a long line would find no place to break.
            for token in tag.find_all("span") if re.search(r"\S{60}", tag.text) else ():
                token.append(MAY_BREAK)
        in_code = in_code or tag.name == "pre"
        for child in tag.children:
            if isinstance(child, Tag):
                node["children"].append(self.node(child, where, in_code))
            elif type(child) is NavigableString:
                node["children"] += _runs(self._covered(child, where), in_code)
        return node | attributes(tag)

    def _covered(self, text: str, where: str, stand_in: str = "") -> str:
        for char in sorted(self.missing.intersection(text)):
            if where not in self.warned:
                warn(where, f"no font has {char!a}, so a stand-in takes its place")
            self.warned.add(where)
            text = text.replace(char, stand_in or ascii(char)[1:-1])
        return text

    def _picture(self, tag: Tag, where: str) -> Node:
        file, figure = self.folder / str(id(tag)), tag.find_parent("figure")
        node: Node = {
            "file": file.name,
            "alt": figure.text if figure else tag.get("alt") or "Picture",
        }
        try:
            file.write_bytes(urlopen(str(tag["src"])).read())  # always a data: address by now
            if re.match("data:(image/svg|application/pdf)", str(tag["src"])):
                trial = f'#context measure(image("{file.name}"))'.encode()
                typst.compile(trial, root=self.folder, font_paths=self.fonts)  # type: ignore[type-var]
                return node | (
                    {"share": share_of_line(tag, 640, 480)} if style(tag, "width") else {}
                )
            with Image.open(file) as picture:
                pixels = picture.copy()  # which finds a damaged file
            if picture.format not in ("PNG", "JPEG"):
                pixels.convert("RGBA").save(file, "PNG")
            return node | {"share": share_of_line(tag, *pixels.size)}
        except (OSError, ValueError, SyntaxError, typst.TypstError):
            return self.node(note(where, "a picture that cannot be read"), where)

    def _missing_characters(self, text: str) -> set[str]:
        """Typst prints a blank box for these without a word, except when asked for PDF/A."""
        source = b"#for code in json(bytes(sys.inputs.codes)) { par(str.from-unicode(code)) }"
        halves = set(re.findall(r"[\ud800-\udfff]", text))  # of characters, from a cut output
        codes = {"codes": str([ord(char) for char in set(UNUSUAL.findall(text)) - halves])}
        try:
            typst.compile(source, sys_inputs=codes, font_paths=self.fonts, pdf_standards=["a-2b"])
        except typst.TypstError as error:
            named = re.findall(r'the text `"(.*?)"` could not be displayed', error.diagnostic)
            return halves | {chr(int(n[3:-1], 16)) if n.startswith(r"\u{") else n for n in named}
        return halves


def _runs(text: str, in_code: bool) -> Iterator[str | None]:
    """None is a space that vanishes at the edge of a paragraph, as any does in HTML."""
    text = LONG_WORD.sub(lambda word: MAY_BREAK.join(re.findall(r".{1,10}", word[0])), text)
    if in_code:
        yield text.expandtabs()
    else:
        runs = re.split(r"(^ | $)", re.sub(r"[ \t\n\r]+", " ", text))
        yield from (None if run == " " else run for run in runs if run)
