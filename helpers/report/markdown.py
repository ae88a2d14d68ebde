"""Markdown -> HTML, with formulas found by JupyterLab's rules."""

import html
import re
from uuid import uuid4

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString
from mistune import BlockParser, HTMLRenderer, InlineParser
from mistune.plugins.table import table_in_list, table_in_quote
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

# A formula does not run past a blank line. A dollar inside braces, as in \text{$x$}, ends nothing.
_WITHIN = r"(?:\\.|\{[^{}$\n]*\$[^{}$\n]*\$[^{}$\n]*\}|(?!\n\s*\n)[^\\$])++"
_DOLLARS_OR_ENVIRONMENT = (
    r"\$\$(?P<display>.+?)\$\$"
    rf"|\$(?P<inline>{_WITHIN})\$"
    r"|(?P<whole>\\begin\{(?P<environment>[A-Za-z]+\*?)\}.*?\\end\{(?P=environment)\})"
    r"|(?P<reference>\\(?:eq)?ref\{[^{}]*\})"
)
_CODE = r"(?P<fence>`{3,}|~{3,}).*?(?P=fence)|(?P<ticks>`+)(?:(?!\n\s*\n).)+?(?P=ticks)"
IN_MARKDOWN = re.compile(
    rf"(?P<code>{_CODE})|\\?\\\$|{_DOLLARS_OR_ENVIRONMENT}|\\\\\(.+?\\\\\)|\\\\\[.+?\\\\\]", re.S
)
IN_PAGE = re.compile(
    rf"\\\$|{_DOLLARS_OR_ENVIRONMENT}|\\\((?P<round>.+?)\\\)|\\\[(?P<square>.+?)\\\]", re.S
)
NOT_PROSE = ["code", "pre", "textarea", "script", "style"]
TABLE = re.compile(
    r"(?s:(?P<fence>`{3,}|~{3,}).*?(?P=fence))"
    r"|^.*\|.*\n(?P<indent>[ >]*)(?P<rule>(?=.*\|)(?=.*-)[-:| ]+)$(?:\n.*\|.*)*",
    re.M,
)


class _Renderer(IPythonRenderer):
    image = HTMLRenderer.image  # attachments are resolved later, with the pictures of <img> tags


def from_markdown(source: str) -> Tag:
    """Formulas are hidden from the Markdown parser, which would eat their backslashes."""
    hidden: list[str] = []
    marker = f"formula{uuid4().hex}"

    def hide(match: re.Match[str]) -> str:
        if match["code"]:
            return match[0]
        text = re.sub(r"^\\\\|\\\\(?=[)\]]$)", r"\\", match[0])
        in_quote = source[source.rfind("\n", 0, match.start()) + 1 :].startswith(">")
        hidden.append(re.sub(r"\n>+", "\n", text) if in_quote else text)
        return f"{marker}{len(hidden) - 1}x"

    renderer = _Renderer(escape=False, exclude_anchor_links=True)
    parser = MarkdownWithMath(renderer, BlockParser(), InlineParser())
    parser.use(table_in_list)
    parser.use(table_in_quote)
    rendered = parser.render(TABLE.sub(_even_rows, IN_MARKDOWN.sub(hide, source)))
    rendered = re.sub(r"<t[dh][ >].*", lambda cell: cell[0].replace(r"\|", "|"), rendered)
    return from_html(re.sub(rf"{marker}(\d+)x", lambda m: html.escape(hidden[int(m[1])]), rendered))


def from_html(markup: str) -> Tag:
    """Parse a fragment, and put each formula into a span of class "math"."""
    # Only this parser repairs sloppy HTML as a browser does.
    fragment = BeautifulSoup(f"<body>{markup}", "html5lib")
    for wrapper in fragment.find_all(["html", "head", "body"]):
        wrapper.unwrap()
    for text in fragment.find_all(string=re.compile(r"[$\\]")):
        if type(text) is NavigableString and not text.find_parent(NOT_PROSE):
            text.replace_with(*_split_formulas(text))
    return fragment


def parse(markup: str) -> Tag:
    return BeautifulSoup(markup, "html.parser")


def element(name: str, text: str = "", **attributes: str) -> Tag:
    """As in BeautifulSoup's searches, `class_` stands for the class attribute."""
    attributes = {key.rstrip("_"): value for key, value in attributes.items()}
    tag = _FACTORY.new_tag(name, attrs=attributes)
    if text:
        tag.string = text
    return tag


def _even_rows(table: re.Match[str]) -> str:
    """JupyterLab pads short rows and cuts long ones; mistune would give up on the table."""

    def cells(row: str) -> list[str]:
        return re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", row.lstrip(" >").rstrip()))

    if table["fence"]:
        return table[0]
    columns, rows = len(cells(table["rule"])), table[0].split("\n")
    if len(cells(rows[0])) != columns:
        return table[0]
    even = ("|".join([*cells(row), *[" "] * columns][:columns]) for row in rows)
    return "\n".join(f"{table['indent']}|{row}|" for row in even)


def _split_formulas(text: str) -> list[Tag | str]:
    pieces: list[Tag | str] = []
    end = 0
    for match in IN_PAGE.finditer(text):
        pieces.append(text[end : match.start()])
        end = match.end()
        if inline := match["inline"] or match["round"] or match["reference"]:
            pieces.append(element("span", inline, class_="math inline"))
        elif display := match["display"] or match["square"] or match["whole"]:
            pieces.append(element("span", display, class_="math display"))
        else:
            pieces.append("$")
    return [*pieces, text[end:]]


_FACTORY = BeautifulSoup("", "html.parser")
