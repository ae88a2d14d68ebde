"""Code in colour."""

from functools import cache
from itertools import groupby

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_alias
from pygments.styles import get_style_by_name
from pygments.util import ClassNotFound

from .tree import Element, Node, note

LONGEST_COLOURED = 50_000  # more is pasted data, and slow to colour
LOOKS = {
    token: (look.color, "bold" if look.bold else "normal")
    for token, look in get_style_by_name("default").iter_styles()
    if look.color and "Whitespace" not in token
}


def uncoloured(source: str, language: str) -> Element:
    """A listing as Markdown writes one."""
    return Element("pre", [Element("code", [source], {"class": f"language-{language}"})])


def colour(fragment: Element, where: str) -> None:
    def coloured(element: Element) -> list[Node] | None:
        match element:
            case Element("pre", [Element("code") as code]) if not code.elements():
                language = code.attributes.get("class", "").removeprefix("language-")
                listing = Element("pre", _tokens(code.text, language), role="source")
                if language == "mermaid":
                    return [note(where, "the drawing of this Mermaid diagram"), listing]
                return [listing]
        return None

    fragment.replace_elements(coloured)


def _tokens(source: str, language: str) -> list[Node]:
    lexer = _lexer(language if len(source) < LONGEST_COLOURED else "text")
    nodes: list[Node] = []
    for look, tokens in groupby(lexer.get_tokens(source), key=lambda token: LOOKS.get(token[0])):
        text = "".join(text for _, text in tokens)
        nodes.append(_span(text, *look) if look else text)
    return nodes


def _span(text: str, colour: str, weight: str) -> Element:
    attributes = {"style": f"color: {colour}; font-weight: {weight}"}
    return Element("span", [text], attributes, {"color": colour, "font-weight": weight})


@cache
def _lexer(language: str) -> Lexer:
    try:
        return get_lexer_by_alias(language or "text", ensurenl=False)
    except ClassNotFound:
        return _lexer("text")
