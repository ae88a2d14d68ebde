"""One cell -> HTML that shows what JupyterLab shows, or an error that says why it cannot."""

import json
import mimetypes
import re
from base64 import b64encode
from itertools import groupby
from pathlib import Path
from urllib.parse import unquote

from bs4 import Tag
from nbconvert.filters.ansi import strip_ansi
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from . import ReportError
from .markdown import element, from_html, from_markdown, parse
from .notebooks import has_tag

PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp")
# An output's forms, best first.
FOR_SCREEN = ("text/html", "text/markdown", "text/latex", "image/svg+xml", *PICTURES)
FOR_PRINT = ("application/pdf", *FOR_SCREEN[:3], *PICTURES, "image/svg+xml")
NEEDS_A_BROWSER = "script, iframe, video, audio, canvas, svg, object, embed, select, .mermaid"
# A tqdm widget stores only its empty first state, which says nothing.
PROGRESS_BAR = re.compile(r"\[00:00(<\?)?, \?\w*/s")
LEAVE_OUT = "Make it a PNG picture, or tag the cell 'interactive' to leave it out."


def render_cell(cell: NotebookNode, folder: Path, for_print: bool) -> Tag:
    block = element("div", class_="cell")
    if cell.cell_type == "markdown":
        block.append(from_markdown(cell.source))
    elif cell.cell_type == "code":
        block.extend(_code_cell(cell, for_print))
    elif cell.source.strip():
        block.append(element("pre", cell.source))
    if for_print and (live := block.select_one(NEEDS_A_BROWSER)):
        what = "a Mermaid diagram" if live.name == "pre" else f"<{live.name}>"
        raise ReportError(f"a PDF cannot show {what}. {LEAVE_OUT}")
    for picture in block.find_all("img"):
        picture["src"] = _embedded(str(picture.get("src", "")), cell, folder)
    return block


def _code_cell(cell: NotebookNode, for_print: bool) -> list[Tag]:
    parts = []
    if has_tag(cell, "hide-input"):
        if cell.execution_count is None and not cell.outputs:
            raise ReportError("the cell has no stored output. Run it, or drop --no-execute.")
    elif cell.source.strip():
        parts.append(parse(highlight(cell.source, get_lexer_by_name("ipython3"), HtmlFormatter())))
        if has_tag(cell, "parameters"):  # its strings are paths, which may be in any script
            for code in parts[0].find_all("pre"):
                code["class"] = "name"
    for stream, outputs in groupby(cell.outputs, key=lambda output: output.get("name")):
        if stream:
            parts += _plain("".join(output.text for output in outputs))
            continue
        for output in outputs:
            if output.output_type != "error":
                parts += _rich(output, for_print)
            elif has_tag(cell, "raises-exception"):
                parts += _plain(f"{output.ename}: {output.evalue}")
            else:
                raise ReportError(f"the stored output is an error: {output.ename}: {output.evalue}")
    return parts


def _plain(text: str) -> list[Tag]:
    """Text as a terminal leaves it: a carriage return or a backspace lets it be written over."""
    lines = []
    for line in strip_ansi(text).split("\n"):
        shown, at = "", 0
        for piece in re.split(r"([\r\x08])", re.sub(r"[\x00-\x07\x0b\x0c\x0e-\x1f]", "", line)):
            if piece == "\r":
                at = 0
            elif piece == "\x08":
                shown, at = shown[: max(at - 1, 0)] + shown[at:], max(at - 1, 0)
            else:
                shown, at = shown[:at] + piece + shown[at + len(piece) :], at + len(piece)
        lines.append(shown)
    text = "\n".join(lines).rstrip()
    return [element("pre", text, class_="output")] if text else []


def _rich(output: NotebookNode, for_print: bool) -> list[Tag]:
    data = output.data
    kinds = [kind for kind in (FOR_PRINT if for_print else FOR_SCREEN) if kind in data]
    if kinds[:1] == ["text/html"]:
        fragment = from_html(data["text/html"])
        if not (for_print and kinds[1:] and fragment.select_one(NEEDS_A_BROWSER)):
            return [fragment]
        kinds.pop(0)
    match kinds[:1]:
        case ["text/markdown"]:
            return [from_markdown(data["text/markdown"])]
        case ["text/latex"]:
            return [from_html(str(element("p", data["text/latex"])))]
        case [kind]:
            content = data[kind]
            if kind == "image/svg+xml":
                content = b64encode(content.encode()).decode()
            paragraph = element("p", class_="picture")
            paragraph.append(picture := element("img", src=f"data:{kind};base64,{content}"))
            for side in ("width", "height"):
                if size := output.metadata.get(kind, {}).get(side):
                    picture[side] = str(size)
            return [paragraph]
    if "application/json" in data:
        return _plain(json.dumps(data["application/json"], indent=2, ensure_ascii=False))
    if others := sorted(set(data) - {"text/plain"}):
        if PROGRESS_BAR.search(data.get("text/plain", "")):
            return []
        raise ReportError(f"a report cannot show output of type {others[0]}. {LEAVE_OUT}")
    return _plain(data.get("text/plain", ""))


def _embedded(source: str, cell: NotebookNode, folder: Path) -> str:
    if source.startswith(("data:", "http:", "https:")):
        return source
    if source.startswith("attachment:"):
        name = unquote(source.removeprefix("attachment:"))
        attachments = {unquote(key): forms for key, forms in cell.get("attachments", {}).items()}
        for kind, content in attachments.get(name, {}).items():
            return f"data:{kind};base64,{content}"
        raise ReportError(f"the attachment {name} is missing")
    path = folder / unquote(re.split("[?#]", source)[0])
    if not path.is_file():
        raise ReportError(f"the picture {unquote(source)} is missing")
    return f"data:{mimetypes.guess_type(path)[0]};base64,{b64encode(path.read_bytes()).decode()}"
