"""Markdown -> elements. Formulas are hidden from the parser, which would eat their backslashes."""

import re
from uuid import uuid4

from markdown_it import MarkdownIt

from .. import ReportError, mathtext, warn
from ..markdown_regions import MOST_NESTING
from . import markup, prose
from .sanitiser import sanitised
from .tree import Element, Node

PARSER = MarkdownIt("gfm-like", {"tasklists": True, "maxNesting": MOST_NESTING})
PARSER.linkify.set({"fuzzy_link": False})  # type: ignore[union-attr]  # setup.py is no address
PARSER.validateLink = lambda url: True  # type: ignore[method-assign]  # the sanitiser decides
MARKER = f"formula{uuid4().hex}"
PLACEHOLDER = re.compile(rf"{MARKER}(\d+)x")


def from_markdown(source: str, where: str) -> Element:
    scan = mathtext.scan(source)
    for position in scan.strays:
        excerpt = " ".join(source[max(position - 25, 0) : position + 25].split())
        advice = r"For a dollar, type \\$"  # JupyterLab would still pair one with one backslash
        warn(where, f"a formula opens and is never closed, near “{excerpt}”. {advice}")
    fragment = markup.parse(sanitised(_html(_with_placeholders(source, scan))))
    typed = [source[formula.start : formula.end] for formula in scan.formulas]

    def with_formulas(text: str) -> list[Node]:
        nodes: list[Node] = []
        for index, piece in enumerate(PLACEHOLDER.split(text)):
            is_formula = index % 2 == 1
            if is_formula:
                nodes.append(prose.node_for(scan.formulas[int(piece)]))
            else:
                nodes += prose.plain(piece)
        return nodes

    def as_typed(text: str) -> str:
        return PLACEHOLDER.sub(lambda match: typed[int(match[1])], text)

    fragment.replace_text(with_formulas, skip=prose.is_verbatim)
    # A placeholder may also end up where no formula can be: in an address, or in a picture's text.
    fragment.replace_text(lambda text: [as_typed(text)], skip=lambda _: False)
    for element in fragment.walk("a", "img"):
        element.attributes = {key: as_typed(value) for key, value in element.attributes.items()}
    return fragment


def _with_placeholders(source: str, scan: mathtext.Scan) -> str:
    pieces = []
    end = 0
    for index, formula in enumerate(scan.formulas):
        pieces += [source[end : formula.start], f"{MARKER}{index}x"]
        end = formula.end
    return "".join([*pieces, source[end:]])


def _html(source: str) -> str:
    tokens = PARSER.parse(source)
    if any(token.nesting == 1 and token.level >= MOST_NESTING - 1 for token in tokens):
        raise ReportError(f"its lists or quotes are nested over {MOST_NESTING // 2 - 1} deep")
    return str(PARSER.renderer.render(tokens, PARSER.options, {}))
