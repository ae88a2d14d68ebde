"""One cell -> HTML. An output takes its richest form that a page can hold, or leaves a note."""

import json
import re
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from itertools import groupby

from bs4 import Tag
from nbformat import NotebookNode
from pygments.lexers import get_lexer_by_name
from pygments.styles import get_style_by_name
from pygments.util import ClassNotFound

from .. import ReportError, warn
from ..notebooks.files import MOST_TEXT, TOO_MUCH_TEXT
from ..notebooks.notebook import has_tag
from .markdown import PAGE_BREAK, element, from_html, from_markdown, note
from .styles import flatten

PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp")
FORMS = ("text/html", "text/markdown", "text/latex", *PICTURES, "application/json")  # best first
LIVE = ["iframe", "video", "audio", "canvas", "object", "embed"]
WARNING = re.compile(r"Warning: |building the font cache")
ADDRESS = re.compile(r"^[\[( ]*<[^\n]* at 0x\w+>[\]), ]*$\n?| at 0x\w+(?=>)", re.M)
# A tqdm widget stores only its empty first state, which says nothing.
PROGRESS_BAR = re.compile(r"\[00:00(<\?)?, \?\w*/s")
TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x07\x0b\x0c\x0e-\x1f]")
CSS = {
    token: f"color: #{look['color']}; font-weight: {'bold' if look['bold'] else 'normal'}"
    for token, look in get_style_by_name("default")
    if look["color"] and "Whitespace" not in token
}


@dataclass
class CellRenderer:
    where: str
    for_print: bool
    start_formulas: Callable[[Tag], None]
    shorten_paths: Callable[[str], str]  # for listings, before their colours cut a path into pieces

    def render(self, cell: NotebookNode, language: str, with_input: bool) -> Tag:
        block = element("div", class_="cell", **{"data-where": self.where})
        if cell.cell_type == "markdown" or re.fullmatch(PAGE_BREAK, cell.source.strip()):
            block.append(self._fit(from_markdown(cell.source)))
        elif cell.cell_type == "raw":
            block.extend(_plain(cell.source))
        else:
            if with_input and cell.source.strip():
                block.append(_listing(self.shorten_paths(cell.source), language))
            elif has_tag(cell, "hide-input") and cell.execution_count is None and not cell.outputs:
                block.append(note(self.where, "the output of a cell that has not been run"))
            if not has_tag(cell, "remove-output"):
                block.extend(self._outputs(cell))
        for tag in self._unshowable(block):
            tag.replace_with(note(self.where, f"<{tag.name}>"))
        for listing in block.find_all("pre"):
            if listing.code:
                name = "".join(listing.code.get_attribute_list("class")).removeprefix("language-")
                if name == "mermaid":
                    listing.insert_before(note(self.where, "the drawing of this Mermaid diagram"))
                listing.replace_with(_listing(self.shorten_paths(listing.get_text()), name))
        return block

    def _outputs(self, cell: NotebookNode) -> list[Tag]:
        if sum(map(_size, cell.outputs)) > MOST_TEXT:
            raise ReportError(TOO_MUCH_TEXT)
        parts = []
        for (stream, is_warning), group in groupby(cell.outputs, key=_stream):
            outputs = list(group)
            if is_warning:
                warn(self.where, "".join(output.text for output in outputs).strip())
            elif stream:
                parts += _plain("".join(output.text for output in outputs))
            else:
                parts += [part for output in outputs for part in self._result(cell, output)]
        return parts

    def _result(self, cell: NotebookNode, output: NotebookNode) -> list[Tag]:
        if output.output_type != "error":
            return self._richest(output)
        if has_tag(cell, "raises-exception"):
            return _plain(f"{output.ename}: {output.evalue}")
        warn(self.where, f"the stored output is an error: {output.ename}")
        return _plain("\n".join(output.traceback) or output.ename)

    def _richest(self, output: NotebookNode) -> list[Tag]:
        data, plain = output.data, output.data.get("text/plain", "")
        flawed: list[Tag] = []
        for kind in ("application/pdf", *FORMS) if self.for_print else FORMS:
            match kind if kind in data else None:
                case "text/html":
                    page = element("div", self._fit(from_html(data[kind])))
                    for row in page.find_all("tr", align=False):
                        row["align"] = "right"  # as in JupyterLab
                    if "<script" in data[kind] and not (
                        page.text.strip() or page.find(["img", "script"])
                    ):
                        continue  # the script was to draw it all
                    if not self._unshowable(page):
                        return [page]
                    flawed = [page]
                case "text/markdown":
                    return [self._fit(from_markdown(data[kind]))]
                case "text/latex":
                    return [self._fit(from_html(str(element("p", data[kind]))))]
                case "application/json":
                    return _plain(json.dumps(data[kind], indent=2, ensure_ascii=False))
                case str():
                    code = b64encode(data[kind].encode()).decode() if "svg" in kind else data[kind]
                    sizes = output.metadata.get(kind, {})
                    size = {side: str(sizes[side]) for side in ("width", "height") if side in sizes}
                    picture = element("img", src=f"data:{kind};base64,{code}", alt=plain, **size)
                    return [element("p", picture, class_="picture")]
        is_widget = any("widget" in kind for kind in data)
        if set(data) <= {"text/plain"} or not (is_widget or re.fullmatch(r"(<.*>)?", plain)):
            return _plain(ADDRESS.sub("", plain))
        if is_widget and PROGRESS_BAR.search(plain):
            return []
        return flawed or [element("p", note(self.where, "output that needs a live notebook"))]

    def _fit(self, fragment: Tag) -> Tag:
        self.start_formulas(fragment)  # even a hidden one may define macros
        return flatten(fragment) if self.for_print else fragment

    def _unshowable(self, fragment: Tag) -> list[Tag]:
        if self.for_print:
            return fragment.find_all(LIVE)
        return fragment.find_all([*LIVE, "script", "source"], src=re.compile("^(?!data:)"))


def _size(output: NotebookNode) -> int:
    """In characters. A table's cell is as much work as twenty."""
    data = output.get("data", {"text/plain": output.get("text", "")})
    text = data.get("text/markdown") or data.get("text/plain", "")
    return len(text) + 20 * data.get("text/html", "").count("</td>")


def _stream(output: NotebookNode) -> tuple[str | None, bool]:
    return output.get("name"), output.get("name") == "stderr" and bool(WARNING.search(output.text))


def _plain(text: str) -> list[Tag]:
    """Text as a terminal leaves it: a carriage return or a backspace lets it be written over."""
    text, erased = TERMINAL_CODES.sub("", text), 1
    while erased:
        text, erased = re.subn(r"[^\x08\r\n]\x08", "", text)
    lines = (line.split("\r") for line in text.replace("\x08", "").split("\n"))
    text = "\n".join(reduce(lambda old, new: new + old[len(new) :], line) for line in lines)
    return [element("pre", text.rstrip().lstrip("\n"))] if text.strip() else []


def _listing(source: str, language: str) -> Tag:
    try:
        is_code = language and len(source) < 50_000  # more is pasted data, and slow to colour
        lexer = get_lexer_by_name(language if is_code else "text", ensurenl=False)
    except ClassNotFound:
        lexer = get_lexer_by_name("text", ensurenl=False)
    tokens = groupby(lexer.get_tokens(source), key=lambda token: CSS.get(token[0], ""))
    runs = ((css, "".join(text for _, text in run)) for css, run in tokens)
    spans = (element("span", text, style=css) if css else text for css, text in runs)
    return element("pre", *spans, class_="source")
