"""The merged HTML -> LaTeX, in one call of pandoc.

Pandoc converts the prose. What it would lose or set badly (formulas, code, pictures, tables) is
written here, and passes through it as numbered markers.
"""

import io
import re
import subprocess
import unicodedata
from base64 import b64decode
from pathlib import Path
from urllib.parse import quote
from uuid import uuid4

from bs4 import Tag
from bs4.element import NavigableString
from PIL import Image, ImageOps
from pygments.styles import get_style_by_name
from pygments.token import STANDARD_TYPES

from . import ReportError, formulas
from .cells import LEAVE_OUT
from .document import HEADINGS, Document
from .fonts import Fonts
from .markdown import element
from .page import CODE_STYLE
from .styles import NOTEBOOK_PIXELS, hex_colour, inline_style_sheets, share_of_width, style
from .tables import flatten_table

BREAK = "\N{ZERO WIDTH SPACE}"
SPECIAL = {char: f"\\{char}" for char in "#$%&_{} "} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    BREAK: r"\hspace{0pt}",
}
INLINE = f":not(:has(p, div, li, {', '.join(HEADINGS)}))"
TOKEN_STYLES = {
    css_class: get_style_by_name(CODE_STYLE).style_for_token(token)
    for token, css_class in STANDARD_TYPES.items()
    if css_class not in ("w", "err")
}


class Writer:
    """Writes a document's LaTeX, and puts the pictures and fonts that it needs into `folder`."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.fonts = folder, Fonts(folder)
        self.marker, self.passed = f"latex{uuid4().hex}", list[str]()
        self.places = ["the title or the author"]  # TeX's log refers to these by their index

    def write(self, document: Document) -> str:
        front = element("div")
        front["data-where"] = self.places[0]
        for text in (document.title, document.author, document.date):
            front.append(element("span", " ".join(text.split()), class_="title-part"))
        summary = list(document.summary.find_all("div", recursive=False))
        cells = list(document.body.find_all("div", recursive=False))
        has_contents = document.body.find(HEADINGS[:2]) is not None
        blocks = [front]
        if summary:
            blocks += [self.raw_block(r"\summaryheading"), *summary]
        if has_contents:
            blocks.append(self.raw_block(r"\contents" + r"\finishfrontpage" * bool(summary)))
        for block in (front, *summary, *cells):
            try:
                self._prepare(block)
            except ReportError as error:
                raise ReportError(f"{block['data-where']}: {error}") from None
        latex = _pandoc("".join(map(str, (*blocks, *cells))))
        latex = re.sub(rf"{self.marker}(\d+)x", lambda match: self.passed[int(match[1])], latex)
        # A display that opens a paragraph gets an empty line above it, and may open a page.
        return self.fonts.apply(latex.replace("\n\n\\[", "\n\\["))

    def raw(self, latex: str) -> str:
        self.passed.append(latex)
        return f"{self.marker}{len(self.passed) - 1}x"

    def raw_block(self, latex: str) -> Tag:
        return element("p", self.raw(latex))

    def _prepare(self, block: Tag) -> None:
        inline_style_sheets(block)
        for tag in block.find_all():
            if tag.name == "title" or tag.has_attr("hidden") or style(tag, "display") == "none":
                tag.extract()
            elif tag.name == "div" and style(tag, "white-space").startswith("pre"):
                tag.name = "pre"
        for line_break in block.select("pre br"):
            line_break.replace_with("\n")
        for text in block.find_all(string=True):
            if type(text) is NavigableString:
                text.replace_with(self._settable(text))
            else:  # a comment
                text.extract()
        for formula in block.find_all(class_="display"):
            if formula.find_parent(["table", *HEADINGS]):  # these have no room for a display
                formula["class"] = "math"
        for table in reversed(block.find_all("table")):
            flatten_table(table, self.raw)
        for code in block.find_all("pre"):
            code.replace_with(self.raw_block(_listing(code)))
        for formula in block.select(".math"):
            latex = formulas.to_latex(formula.get_text(), "display" in formula["class"])
            if formula.find_parent(HEADINGS):  # a bookmark cannot hold a formula
                plain = _escape(re.sub(r"[\\{}]", "", formula.get_text()))
                latex = rf"\texorpdfstring{{{latex}}}{{{plain}}}"
            formula.replace_with(self.raw(latex))
        for picture in block.find_all("img"):
            picture.replace_with(self.raw(self._graphic(picture)))
        self._structure(block)
        self.places.append(str(block["data-where"]))
        block.insert(0, self.raw_block(rf"\typeout{{PLACE {len(self.places) - 1}}}"))

    def _settable(self, text: NavigableString) -> str:
        """Text that a font covers, with places to break any word too long for a line."""
        is_name = text.find_parent(class_="name") is not None
        # Variation selectors only choose between an emoji's looks.
        composed = re.sub("[\ufe0e\ufe0f]", "", unicodedata.normalize("NFC", text))
        covered = self.fonts.cover(composed, spell_out=is_name)
        if text.find_parent(class_="math"):
            return covered
        return re.sub(r"\S{36,}", _with_breaks, covered)

    def _structure(self, block: Tag) -> None:
        def surround(selector: str, before: str, after: str) -> None:
            for tag in block.select(selector):
                tag.insert(0, self.raw(before))
                tag.append(self.raw(after))
                tag.unwrap()

        surround(".title-part:first-child", r"\reporttitle{", "}")
        surround(".title-part", "{", "}")
        for tag in block.select("p, div, span, font"):
            ink, paper = (hex_colour(style(tag, name)) for name in ("color", "background-color"))
            if ink and not paper:  # without its background, light text would vanish
                tag.insert(0, self.raw(rf"{{\leavevmode\color[HTML]{{{ink}}}"))
                tag.append(self.raw("}"))
            if tag.name in ("p", "div") and style(tag, "text-align") == "center":
                tag.name = "center"
        surround("p.picture, center", r"\begin{centred}", r"\end{centred}")
        surround("figcaption", r"\reportcaption{", "}")
        surround("figure", r"\begin{figure}[!htb]", r"\end{figure}")
        # Pandoc's own commands for these differ between its versions, and some break on formulas.
        surround(f":is(s, del, strike){INLINE}", r"\sout{", "}")
        surround(f":is(u, ins, mark){INLINE}", r"\uline{", "}")
        for tag in block.find_all(["s", "del", "strike", "u", "ins", "mark"]):
            tag.unwrap()
        for bar in block.find_all(["progress", "meter"]):
            bar.replace_with(f"{bar.get('value', '')}/{bar.get('max', '1')}")
        for box in block.find_all("input"):
            tick = r"\(\boxtimes\) " if box.has_attr("checked") else r"\(\square\) "
            is_box = box.get("type") == "checkbox"
            box.replace_with(self.raw(tick) if is_box else str(box.get("value", "")))
        for tag in block.select("main, details, summary, textarea, button"):
            tag.name = "div"  # pandoc drops some of these, or all that lies outside them
        for link in block.select("a[href]:not([href^='#'])"):
            link["href"] = quote(str(link["href"]), safe="%/:?#&=+@,;!()*'")
        if "references" in block.get_attribute_list("class"):
            for entry in block.find_all("p"):
                entry.insert(0, self.raw(r"\hangindent=1.5em "))

    def _graphic(self, picture: Tag) -> str:
        header, _, content = str(picture["src"]).partition(",")
        if not header.startswith("data:"):
            raise ReportError(f"{picture['src']} is on the web. Save it beside the notebook.")
        if "svg" in header:
            raise ReportError(f"a PDF cannot show an SVG picture. {LEAVE_OUT}")
        file, size = self.folder / f"picture{len(self.passed)}.pdf", (NOTEBOOK_PIXELS,) * 2
        if "pdf" in header:
            file.write_bytes(b64decode(content))
        else:
            file, size = _save_raster(content, file)
        return rf"\reportpicture{{{share_of_width(picture, *size):.4f}}}{{{file.name}}}"


def _save_raster(content: str, file: Path) -> tuple[Path, tuple[int, int]]:
    """Upright, in a format that XeTeX reads. Returns the file and its size in pixels."""
    try:
        image = Image.open(io.BytesIO(data := b64decode(content)))
        file = file.with_suffix(".jpg" if image.format in ("JPEG", "MPO") else ".png")
        if image.format == "PNG" and "exif" not in image.info:
            image.verify()
            file.write_bytes(data)
            return file, image.size
        upright = ImageOps.exif_transpose(image).convert("RGB" if file.suffix == ".jpg" else "RGBA")
    except (OSError, ValueError, SyntaxError):
        raise ReportError("a picture cannot be decoded") from None
    upright.save(file, quality=95, dpi=(300, 300))
    return file, upright.size


def _listing(code: Tag) -> str:
    """Code or output, line by line, in the colours of the HTML page."""
    lines = [""]
    for text in code.find_all(string=True):
        classes = text.parent.get_attribute_list("class") if text.parent else []
        look = TOKEN_STYLES.get(classes[0] if classes else None, {})
        for number, piece in enumerate(text.expandtabs().split("\n")):
            latex = _escape(piece)
            if latex and look.get("color"):
                latex = rf"\textcolor[HTML]{{{look['color'].upper()}}}{{{latex}}}"
            if latex and look.get("bold"):
                latex = rf"\textbf{{{latex}}}"
            if number:
                lines.append("")
            # A line with no spaces can still break between its tokens, as a last resort.
            lines[-1] += latex + r"\penalty5000 " * bool(latex)
    while lines and not lines[-1]:
        lines.pop()
    kind = "output" if "output" in code.get_attribute_list("class") else "source"
    body = "".join(f"\\codeline{{{line}}}\n" for line in lines)
    return f"\\begin{{{kind}listing}}{{{min(len(lines), 6)}}}\n{body}\\end{{{kind}listing}}"


def _with_breaks(word: re.Match[str]) -> str:
    return BREAK.join(re.findall(r"[^/_]{0,11}[/_]|.{1,12}", word[0]))


def _escape(text: str) -> str:
    return text.translate(str.maketrans(SPECIAL))


def _pandoc(html: str) -> str:
    command = ["pandoc", "--from=html-auto_identifiers", "--to=latex-smart", "--wrap=none"]
    result = subprocess.run(command, input=html, capture_output=True, encoding="utf-8")
    if result.returncode:
        raise ReportError(f"pandoc failed: {' '.join(result.stderr.split())}")
    return result.stdout
