"""One result -> the richest of its forms that the report can hold, or else a note."""

import json
import re
from collections.abc import Callable, Iterator

from nbformat import NotebookNode

from . import fragments, markup, pictures, printed, prose, styles
from .fragments import Place
from .markdown import from_markdown
from .tree import Element, Node, note

PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp")
BEST_FIRST = ("text/html", "text/markdown", "text/latex", *PICTURES, "application/json")
CONTROLS = ("input", "select")
NOTHING_TO_SHOW = {"text/plain", "application/vnd.google.colaboratory.intrinsic+json"}
ONLY_A_TYPE = re.compile(r"(<.*>)?")  # such as <IPython.core.display.HTML object>
# A tqdm widget stores only its empty first state, which says nothing.
PROGRESS_BAR = re.compile(r"\[00:00(<\?)?, \?\w*/s")
SCRIPTED = "output that a script draws"


class UnfitError(Exception):
    """This form cannot be set faithfully."""

    def __init__(self, missing: str = "", remains: Callable[[], list[Node]] | None = None) -> None:
        self.missing = missing  # what plain text would lack too
        self.remains = remains  # the best that it can do, with notes, if no other form says more


def richest(output: NotebookNode, place: Place) -> list[Node]:
    kinds = ("application/pdf", *BEST_FIRST) if place.for_print else BEST_FIRST
    unfit = []
    for kind in kinds:
        if kind in output.data:
            try:
                return _form(output, kind, place)
            except UnfitError as error:
                unfit.append(error)
    return _as_plain_text(output, unfit[0] if unfit else None, place)


def _form(output: NotebookNode, kind: str, place: Place) -> list[Node]:
    content = output.data[kind]
    match kind:
        case "text/html":
            return _html(content, place)
        case "text/markdown":
            return _finished(from_markdown(content, place.where).children, place)
        case "text/latex":
            return _latex(content, place)
        case "application/json":
            return plain_text(json.dumps(content, indent=2, ensure_ascii=False), place)
        case _:
            return _picture(output, kind, place)


def _as_plain_text(output: NotebookNode, unfit: UnfitError | None, place: Place) -> list[Node]:
    plain = output.data.get("text/plain", "")
    if unfit is None and output.data.keys() <= NOTHING_TO_SHOW:
        return [] if printed.is_only_artists(plain) else plain_text(plain, place)
    if unfit is None and PROGRESS_BAR.search(plain):
        return []
    unfit = unfit or UnfitError("output that needs a live notebook")
    if not ONLY_A_TYPE.fullmatch(plain.strip()):
        return [*_note(unfit.missing, place), *plain_text(plain, place)]
    return unfit.remains() if unfit.remains else _note(unfit.missing, place)


def plain_text(text: str, place: Place) -> list[Node]:
    return _finished(list(printed.block(text)), place)


def _finished(nodes: list[Node], place: Place) -> list[Node]:
    fragment = Element("div", nodes)
    fragments.finish(fragment, place)
    return fragment.children


def _note(missing: str, place: Place) -> list[Node]:
    return [Element("p", [note(place.where, missing)])] if missing else []


def _picture(output: NotebookNode, kind: str, place: Place) -> list[Node]:
    if kind == "image/svg+xml":
        address = markup.data_address(kind, markup.whole_characters(output.data[kind]).encode())
    else:
        address = f"data:{kind};base64,{output.data[kind]}"
    content = pictures.content_of(address)
    if not (b"%%EOF" in content if kind == "application/pdf" else pictures.kind_of(content)):
        raise UnfitError("a picture that cannot be read")
    facts = output.metadata.get(kind)
    facts = facts if isinstance(facts, dict) else {}
    attributes = {name: str(facts[name]) for name in ("width", "height", "alt") if facts.get(name)}
    plain = output.data.get("text/plain", "")
    if not ONLY_A_TYPE.fullmatch(plain):
        attributes.setdefault("alt", plain)
    picture = Element("img", [], {"src": address, **attributes}, styles.computed(attributes, []))
    return _finished([Element("p", [picture], role="picture")], place)


def _latex(source: str, place: Place) -> list[Node]:
    paragraph = Element("p", prose.with_formulas(source))
    nodes = _finished([paragraph], place)
    for formula in paragraph.formulas():
        if error := place.mathjax.drawing(formula.ticket).get("error"):
            missing = f"LaTeX that MathJax cannot set ({error})"
            raise UnfitError(missing, lambda: _note(missing, place) + plain_text(source, place))  # noqa: B023
    return nodes


def _html(source: str, place: Place) -> list[Node]:
    output = markup.parse(source)
    output.replace_text(prose.with_formulas, skip=prose.is_verbatim)
    for row in output.walk("tr"):  # as in JupyterLab
        row.attributes.setdefault("align", "right")
        row.style.setdefault("text-align", "right")
    seen = list(_seen(output))
    scripts = "".join(script.markup for script in output.walk("script"))

    def as_it_is() -> list[Node]:
        return _finished([output], place)

    def with_note(missing: str) -> UnfitError:
        return UnfitError(missing, lambda: _note(missing, place) + as_it_is())

    for element in seen if place.for_print else output.walk():
        if isinstance(element, Element) and fragments.is_unshowable(element, place.for_print):
            raise UnfitError(f"<{element.name}>", as_it_is)
    is_blank = not any(map(_leaves_a_mark, seen))
    if not place.for_print:
        if is_blank and re.search("https?://", scripts):
            raise with_note("whatever this script fetches from the web")
        return as_it_is()
    if is_blank and _was_meant_to_show(output):
        raise UnfitError(SCRIPTED if scripts else "output that only a browser can draw")
    if output.find("math"):
        raise UnfitError(remains=with_note("the layout of this MathML").remains)
    if output.find(*CONTROLS):  # what they fold and unfold reads better as plain text
        if not scripts:
            raise UnfitError(remains=as_it_is)
        output.replace_elements(lambda part: [] if part.name in ("form", *CONTROLS) else None)
        raise UnfitError(remains=with_note(SCRIPTED).remains)
    if _has_empty_stage(seen, scripts):
        return _note(SCRIPTED, place) + as_it_is()
    return as_it_is()


def _seen(element: Element) -> Iterator[Node]:
    for child in element.children:
        if isinstance(child, str):
            yield child
        elif not styles.is_hidden(child):
            yield child
            yield from _seen(child)


def _leaves_a_mark(node: Node) -> bool:
    if isinstance(node, str):
        return bool(node.strip())
    is_break = styles.breaks_page(node, "before") or styles.breaks_page(node, "after")
    is_picture = node.name == "svg" or "src" in node.attributes
    is_formula = not node.children and bool(node.text)
    return is_break or is_picture or is_formula or node.name in ("hr", "input")


def _was_meant_to_show(output: Element) -> bool:
    """A style sheet, an anchor or an empty table shows nothing in JupyterLab either."""
    has_looks = any("style" in element.attributes for element in output.walk())
    return has_looks or bool(output.text.strip() or output.find("script", "img", "svg"))


def _has_empty_stage(seen: list[Node], scripts: str) -> bool:
    """Is there an empty <div> that a script names?"""
    boxes = (node for node in seen if isinstance(node, Element) and node.name == "div")
    names = (box.attributes.get("id") for box in boxes if not box.children)
    return any(name in scripts for name in names if name)
