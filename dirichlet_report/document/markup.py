"""HTML <-> elements. The parser repairs sloppy HTML as a browser does."""

import html
from base64 import b64encode

from selectolax.lexbor import LexborHTMLParser, LexborNode

from . import styles
from .tree import Element, Node

KEPT_WHOLE = ("script", "style", "svg", "template")
VOID = {"area", "br", "col", "embed", "hr", "img", "input", "link", "source", "track", "wbr"}
DROPPED = ("meta", "base")  # these would speak for the whole page
RENAMED = {"xmp": "pre", "plaintext": "pre", "listing": "pre"}  # two would not read back as written
DEEPEST = 100  # below this, elements stand side by side, as they do in a browser from 512 on


def parse(markup: str) -> Element:
    parser = LexborHTMLParser(f"<!DOCTYPE html><body>{whole_characters(markup)}")
    css = styles.cascade(parser)
    root = Element("div")
    waiting = [(node, root, 0) for node in _children_last_first(parser.body)]
    while waiting:
        node, parent, depth = waiting.pop()
        if node.is_text_node:
            parent.children.append(node.text_content or "")
        if not node.is_element_node or node.tag in DROPPED:
            continue
        element = _element(node, css)
        parent.children.append(element)
        if not element.markup:
            holder = element if depth < DEEPEST else parent
            waiting += [(child, holder, depth + 1) for child in _children_last_first(node)]
    return root


def whole_characters(text: str) -> str:
    """An output that was cut short may end in half a character, which a browser shows as �."""
    return text.encode("utf-16", errors="surrogatepass").decode("utf-16", errors="replace")


def serialise(node: Node) -> str:
    if isinstance(node, str):
        return html.escape(node, quote=False)
    if node.markup:
        return node.markup
    return tagged(node.name, node.attributes, "".join(map(serialise, node.children)))


def tagged(name: str, attributes: dict[str, str], content: str) -> str:
    pairs = "".join(f' {key}="{html.escape(value)}"' for key, value in attributes.items())
    if name in VOID:
        return f"<{name}{pairs}>"
    if name in ("pre", "textarea") and content.startswith("\n"):
        content = "\n" + content  # a browser skips the first
    return f"<{name}{pairs}>{content}</{name}>"


def data_address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def drawing_as_picture(element: Element) -> list[Node] | None:
    """An <svg> as an <img>, in which no script runs."""
    if element.name != "svg":
        return None
    spaces = {"xmlns": "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink"}
    missing = [f'{key}="{url}"' for key, url in spaces.items() if key not in element.attributes]
    xml = element.markup.replace("<svg", " ".join(["<svg", *missing]), 1)
    xml = xml.replace("&nbsp;", "\N{NO-BREAK SPACE}")
    return [Element("img", attributes={"src": data_address("image/svg+xml", xml.encode())})]


def _children_last_first(node: LexborNode | None) -> list[LexborNode]:
    return list(node.iter(include_text=True))[::-1] if node else []


def _element(node: LexborNode, css: styles.Cascade) -> Element:
    name = node.tag or ""
    attributes = {key: value or "" for key, value in node.attributes.items()}
    style = styles.computed(attributes, css.get(node.mem_id, []))
    markup = node.html if name in KEPT_WHOLE else ""
    return Element(RENAMED.get(name, name), [], attributes, style, markup=markup or "")
