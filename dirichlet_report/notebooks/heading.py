"""The heading that serves as the title of a notebook which states none."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from .notebook import Notebook, with_plain_newlines

PARSER = MarkdownIt()
# A title is plain text, so a heading that holds more than these stays where it is.
WORDS = ("text", "code_inline")
EMPHASIS = ("em", "strong")
STYLING = re.compile(r"</?(?:b|i|u|em|strong|center|font|span|div)\b", re.IGNORECASE)
FORMULA = re.compile(r"\$.+\$|\\")


def take(book: list[Notebook]) -> tuple[str, list[Notebook]] | None:
    """If the report opens with its only top heading: that text, and the notebooks without it."""
    first, *others = book
    filled = [(index, cell) for index, cell in first.cells() if cell.source.strip()]
    if not filled:
        return None
    index, cell = filled[0]
    if cell.cell_type != "markdown" or sum(map(_count_top_headings, book)) != 1:
        return None
    tokens = PARSER.parse(cell.source)
    if not tokens or tokens[0].tag != "h1" or not tokens[0].map:
        return None
    title = _plain_text(tokens[1])
    if not title:
        return None
    _, end = tokens[0].map
    rest = "\n".join(with_plain_newlines(cell.source).split("\n")[end:])
    return title, [first.with_sources({index: rest}), *others]


def _count_top_headings(notebook: Notebook) -> int:
    count = 0
    for _, cell in notebook.cells("markdown"):
        for token in PARSER.parse(cell.source):
            if token.type == "heading_open" and token.tag == "h1":
                count += 1
            elif token.type == "html_block":
                count += token.content.lower().count("<h1")
    return count


def _plain_text(heading: Token) -> str | None:
    words = []
    for token in heading.children or []:
        is_styling = token.type == "html_inline" and STYLING.match(token.content)
        if token.type in WORDS:
            words.append(token.content)
        elif not (is_styling or token.tag in EMPHASIS):
            return None
    text = "".join(words).strip()
    return None if FORMULA.search(text) else text
