"""Markdown -> HTML, with formulas found by JupyterLab's rules."""

import html
import re
from uuid import uuid4

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString
from markdown_it import MarkdownIt

from .. import warn

# A formula does not run past a blank line. A dollar inside braces, as in \text{$x$}, ends nothing.
_WITHIN = r"(?:\\.|\{[^{}$\n]*\$[^{}$\n]*\$[^{}$\n]*\}|(?!\n\s*\n)[^\\$])+"
# Prices: "$10 or $4" and "$4 each, so $x$". But $\times$2 is a formula.
_PRICE = r"[^\\$]+\$\d|\d[^$\\^_=+<>]*[a-z]{2}[^$\\^_=+<>]*\s\$"
_DOLLARS_OR_ENVIRONMENT = (
    r"\$\$(?P<display>.+?)\$\$"
    rf"|\$(?!{_PRICE})(?P<inline>{_WITHIN})\$"
    r"|(?P<whole>\\begin\{(?P<environment>[A-Za-z]+\*?)\}.*?\\end\{(?P=environment)\})"
    r"|(?P<reference>\\(?:eq)?ref\{[^{}]*\})"
)
CODE = (
    r"(?P<code>(?P<fence>`{3,}|~{3,}).*?(?P=fence)|(?P<ticks>`+)(?:(?!\n\s*\n).)+?(?P=ticks)"
    r"|<!--.*?-->)"
)
IN_MARKDOWN = re.compile(
    rf"{CODE}|\\?\\\$|{_DOLLARS_OR_ENVIRONMENT}|\\\\\(.+?\\\\\)|\\\\\[.+?\\\\\]", re.S
)
PAGE_BREAK = r"\${0,2}\\(?:newpage|pagebreak|clear(?:double)?page)\b(?:\{\})?\${0,2}"
IN_PAGE = re.compile(
    rf"(?P<page>{PAGE_BREAK})|\\\$|{_DOLLARS_OR_ENVIRONMENT}|\\\((?P<round>.+?)\\\)|\\\[(?P<square>.+?)\\\]",
    re.S,
)
NOT_PROSE = ["code", "pre", "textarea", "script", "style", "svg"]
PARSER = MarkdownIt("gfm-like", {"tasklists": True})
PARSER.linkify.set({"fuzzy_link": False})  # type: ignore[union-attr]  # setup.py is no address
PARSER.validateLink = lambda url: True  # type: ignore[method-assign]  # allow SVG as data


def from_markdown(source: str) -> Tag:
    """Formulas are hidden from the Markdown parser, which would eat their backslashes."""
    hidden: list[str] = []
    marker = f"formula{uuid4().hex}"

    def hide(match: re.Match[str]) -> str:
        if match["code"]:
            return match[0]
        text = re.sub(r"^\\\\|\\\\(?=[)\]]$)", r"\\", match[0])
        in_quote = source.startswith(">", source.rfind("\n", 0, match.start()) + 1)
        hidden.append(re.sub(r"\n>+", "\n", text) if in_quote else text)
        return f"{marker}{len(hidden) - 1}x"

    rendered = PARSER.render(IN_MARKDOWN.sub(hide, source))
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


def element(name: str, *contents: Tag | str, **attributes: str) -> Tag:
    """As in BeautifulSoup's searches, `class_` stands for the class attribute."""
    tag = _FACTORY.new_tag(name, attrs={key.rstrip("_"): attributes[key] for key in attributes})
    for content in contents:
        tag.append(content)
    return tag


def note(where: object, what: str) -> Tag:
    warn(where, f"{what} cannot be shown, so a note stands in its place")
    return element("span", f"[Not shown: {what}]", class_="not-shown")


def _split_formulas(text: str) -> list[Tag | str]:
    pieces: list[Tag | str] = []
    end = 0
    for match in IN_PAGE.finditer(text):
        pieces.append(text[end : match.start()])
        end = match.end()
        if match["page"]:
            pieces.append(element("span", style="display: block; break-before: page"))
        elif inline := match["inline"] or match["round"] or match["reference"]:
            pieces.append(element("span", inline, class_="math"))
        elif display := match["display"] or match["square"] or match["whole"]:
            pieces.append(element("span", display, class_="math display"))
        else:
            pieces.append("$")
    return [*pieces, text[end:]]


_FACTORY = BeautifulSoup("", "html.parser")
