"""One cell -> HTML. An output takes its richest form that a page can hold, or leaves a note."""

import json
import re
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from . import ReportError, warn
from .markdown import IN_PAGE, element, from_html, from_markdown
from .notebooks import MOST_TEXT, TOO_MUCH_TEXT, has_tag
from .styles import inline_style_sheets, style

PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp")
FORMS = ("text/html", "text/markdown", "text/latex", *PICTURES, "application/json")  # best first
LIVE = "iframe, video, audio, canvas, object, embed, code.language-mermaid"
ON_THE_WEB = ":is(script, iframe, video, audio, source, embed)[src*='//']:not([src^='data:'])"
WARNING = re.compile(r"\w*Warning: |building the font cache")
ADDRESS_LINES = re.compile(r"^[\[( ]*<[^\n]* at 0x[0-9a-fA-F]+>[\]), ]*$\n?", re.M)
# A tqdm widget stores only its empty first state, which says nothing.
PROGRESS_BAR = re.compile(r"\[00:00(<\?)?, \?\w*/s")
TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x07\x0b\x0c\x0e-\x1f]")
FORMATTER = HtmlFormatter(nowrap=True, noclasses=True)


def note(where: object, what: str) -> Tag:
    warn(where, f"{what} cannot be shown, so a note stands in its place")
    return element("span", f"[Not shown: {what}]", class_="note")


@dataclass
class CellRenderer:
    where: str
    for_print: bool
    shorten_paths: Callable[[str], str]
    start_formulas: Callable[[Tag], None]

    def render(self, cell: NotebookNode, language: str, with_input: bool) -> Tag:
        block = element("div", class_="cell", **{"data-where": self.where})
        if cell.cell_type == "markdown":
            block.append(self._fit(from_markdown(cell.source)))
        elif cell.cell_type == "raw" and (whole := IN_PAGE.fullmatch(cell.source.strip())) and whole["page"]:
            block.append(from_html(cell.source))
        elif cell.cell_type == "raw":
            block.extend(self._plain(cell.source))
        else:
            if with_input and cell.source.strip():
                block.append(_listing(self.shorten_paths(cell.source), language))
            elif has_tag(cell, "hide-input") and cell.execution_count is None and not cell.outputs:
                block.append(note(self.where, "the output of a cell that has not been run"))
            if not has_tag(cell, "remove-output"):
                block.extend(self._outputs(cell))
        for live in block.select(LIVE if self.for_print else ON_THE_WEB):
            live.replace_with(note(self.where, "a diagram" if live.name == "code" else f"<{live.name}>"))
        for code in block.select("pre > code[class^=language-]"):
            name = code["class"][0].removeprefix("language-")
            if code.parent:
                code.parent.replace_with(_listing(code.get_text(), name))
        return block

    def _outputs(self, cell: NotebookNode) -> list[Tag]:
        texts = (output.get("text") or output.get("data", {}).get("text/plain", "") for output in cell.outputs)
        tags = sum(output.get("data", {}).get("text/html", "").count("</t") for output in cell.outputs)
        if sum(map(len, texts)) + 20 * tags > MOST_TEXT:
            raise ReportError(TOO_MUCH_TEXT)
        parts, shown = [], []
        for output in cell.outputs:
            if output.get("name") == "stderr" and WARNING.search(output.text):
                warn(self.where, output.text.strip())
            else:
                shown.append(output)
        for stream, outputs in groupby(shown, key=lambda output: output.get("name")):
            if stream:
                parts += self._plain("".join(output.text for output in outputs))
                continue
            for output in outputs:
                if output.output_type != "error":
                    parts += self._richest(output)
                elif has_tag(cell, "raises-exception"):
                    parts += self._plain(f"{output.ename}: {output.evalue}")
                else:
                    warn(self.where, f"the stored output is an error: {output.ename}")
                    parts += self._plain("\n".join(output.traceback) or output.ename)
        return parts

    def _richest(self, output: NotebookNode) -> list[Tag]:
        data, plain = output.data, output.data.get("text/plain", "")
        flawed: list[Tag] = []
        for kind in ("application/pdf", *FORMS) if self.for_print else FORMS:
            match kind if kind in data else None:
                case "text/html":
                    fragment = from_html(data[kind])
                    has_script = fragment.script is not None
                    page = element("div", self._fit(fragment))
                    for row in page.select("tr:not([align])"):
                        row["align"] = "right"  # as in JupyterLab
                    is_empty = has_script and not page.get_text().strip() and not page.img
                    if not (page.select_one(LIVE) or is_empty if self.for_print else page.select_one(ON_THE_WEB)):
                        return [page]
                    flawed = [] if is_empty else [page]
                case "text/markdown":
                    return [self._fit(from_markdown(data[kind]))]
                case "text/latex":
                    return [self._fit(from_html(str(element("p", data[kind]))))]
                case "application/json":
                    return self._plain(json.dumps(data[kind], indent=2, ensure_ascii=False))
                case str():
                    content = b64encode(data[kind].encode()).decode() if "svg" in kind else data[kind]
                    sizes = output.metadata.get(kind, output.metadata)
                    size = {side: str(sizes[side]) for side in ("width", "height") if side in sizes}
                    picture = element("img", src=f"data:{kind};base64,{content}", alt=plain, **size)
                    return [element("p", picture, class_="picture")]
        is_widget = any("widget" in kind for kind in data)
        says_nothing = is_widget or re.fullmatch(r"(<.*>)?", plain)
        if set(data) <= {"text/plain"} or not says_nothing:
            return self._plain(re.sub(r" at 0x[0-9a-fA-F]+>", ">", ADDRESS_LINES.sub("", plain)))
        if is_widget and PROGRESS_BAR.search(plain):
            return []
        return flawed or [element("p", note(self.where, "output that needs a live notebook"))]

    def _fit(self, fragment: Tag) -> Tag:
        """On paper, drop what a browser would not show. A hidden formula may still define macros."""
        self.start_formulas(fragment)
        if self.for_print:
            inline_style_sheets(fragment)
            for tag in fragment.select("script, template, title:not(svg *), [hidden], [style]"):
                if not tag.has_attr("style") or tag.has_attr("hidden") or style(tag, "display") == "none":
                    tag.extract()
            for drawing in fragment.select("svg:not(svg *)"):
                drawing["xmlns"] = "http://www.w3.org/2000/svg"
                content = b64encode(drawing.encode()).decode()
                drawing.replace_with(element("img", src=f"data:image/svg+xml;base64,{content}"))
        return fragment

    def _plain(self, text: str) -> list[Tag]:
        """Text as a terminal leaves it: a carriage return or a backspace lets it be written over."""
        lines = []
        for line in TERMINAL_CODES.sub("", text).split("\n"):
            shown, at = "", 0
            for piece in re.split(r"([\r\x08])", line):
                if piece == "\r":
                    at = 0
                elif piece == "\x08":
                    shown, at = shown[: max(at - 1, 0)] + shown[at:], max(at - 1, 0)
                else:
                    shown, at = shown[:at] + piece + shown[at + len(piece) :], at + len(piece)
            lines.append(shown)
        text = "\n".join(lines).rstrip().lstrip("\n")
        return [element("pre", text, class_="output")] if text else []


def _listing(source: str, language: str) -> Tag:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = get_lexer_by_name("text")
    coloured = re.sub(r' style="border[^"]*"', "", highlight(source, lexer, FORMATTER)).rstrip()
    return BeautifulSoup(f'<pre class="source">{coloured}</pre>', "html.parser")
