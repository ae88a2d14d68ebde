"""One result -> the richest of its forms that the report can hold, or else a note."""

import json
import re
from collections.abc import Sequence
from typing import Self

from nbformat import NotebookNode

from .. import warn
from . import embedding, fragments, html_outputs, markup, printed, prose, styles
from .fragments import Place
from .html_outputs import Flaw
from .markdown import from_markdown
from .tree import Element, Node, note

PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp")
BEST_FIRST = ("text/html", "text/markdown", "text/latex", *PICTURES, "application/json")
NO_RICHER = {"text/plain", "application/vnd.google.colaboratory.intrinsic+json"}
ONLY_A_TYPE = re.compile(r"(<.*>)?")  # such as <IPython.core.display.HTML object>
# A tqdm widget stores only its empty first state, which says nothing.
PROGRESS_BAR = re.compile(r"\[00:00(<\?)?, \?\w*/s")


class UnfitError(Exception):
    """A form that cannot be set faithfully. What remains of it is shown if no other says more."""

    def __init__(self, flaw: Flaw, remains: Sequence[Node]) -> None:
        self.flaw = flaw
        self.remains = remains

    @classmethod
    def lacking(cls, what: str, remains: Sequence[Node] = ()) -> Self:
        return cls(Flaw(what, what), remains)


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
    if unfit is None and output.data.keys() <= NO_RICHER:
        return [] if printed.is_only_artists(plain) else plain_text(plain, place)
    if unfit is None and PROGRESS_BAR.search(plain):
        return []
    unfit = unfit or UnfitError.lacking("output that needs a live notebook")
    if ONLY_A_TYPE.fullmatch(plain.strip()):
        return _note(unfit.flaw.as_it_is, place) + _finished(unfit.remains, place)
    return _note(unfit.flaw.as_plain_text, place) + plain_text(plain, place)


def plain_text(text: str, place: Place) -> list[Node]:
    return _finished(printed.block(text), place)


def _finished(nodes: Sequence[Node], place: Place) -> list[Node]:
    fragment = Element("div", list(nodes))
    fragments.finish(fragment, place)
    return fragment.children


def _note(missing: str, place: Place) -> list[Node]:
    return [Element("p", [note(place.where, missing)])] if missing else []


def _picture(output: NotebookNode, kind: str, place: Place) -> list[Node]:
    if kind == "image/svg+xml":
        address = markup.data_address(kind, markup.whole_characters(output.data[kind]).encode())
    else:
        address = f"data:{kind};base64,{output.data[kind]}"
    content = embedding.content_of(address)
    is_readable = b"%%EOF" in content if kind == "application/pdf" else embedding.kind_of(content)
    if not is_readable:
        raise UnfitError.lacking("a picture that cannot be read")
    facts = output.metadata.get(kind)
    if not isinstance(facts, dict):
        facts = {}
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
            raise UnfitError.lacking(f"this LaTeX ({error})", printed.block(source))
    return nodes


def _html(source: str, place: Place) -> list[Node]:
    output = html_outputs.read(source)
    if place.for_print:
        flaw = html_outputs.flaw_on_paper(output)
        html_outputs.drop_scripted_controls(output)
        if flaw is None and html_outputs.hides_things_elsewhere(output):
            warn(place.where, "what its style sheet hides in other cells is printed all the same")
    else:
        flaw = html_outputs.flaw_on_the_page(output)
    if flaw:
        raise UnfitError(flaw, [output])
    return _finished([output], place)
