"""Read an HTML output, and judge whether the report can show it as JupyterLab does."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from . import markup, prose, styles
from .fragments import is_unshowable
from .tree import Element, Formula, Node

CONTROLS = ("input", "select")
HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
SCRIPTED = "output that a script draws"


class Flaw(NamedTuple):
    """What a note would have to name, if anything, for each way of making do."""

    as_plain_text: str
    as_it_is: str


def read(source: str) -> Element:
    output = markup.parse(source)
    output.replace_text(prose.with_formulas, skip=prose.is_verbatim)
    for row in output.walk("tr"):  # as in JupyterLab
        row.attributes.setdefault("align", "right")
        row.style.setdefault("text-align", "right")
    return output


def flaw_on_the_page(output: Element) -> Flaw | None:
    for element in output.walk():
        if is_unshowable(element, for_print=False):
            return Flaw(f"<{element.name}>", "")  # it gets a note in its own place
    if _is_blank(output) and re.search("https?://", _scripts(output)):
        missing = "whatever this script fetches from the web"
        return Flaw(missing, missing)
    return None


def flaw_on_paper(output: Element) -> Flaw | None:
    for node in _seen(output):
        if isinstance(node, Element) and is_unshowable(node, for_print=True):
            return Flaw(f"<{node.name}>", "")
    is_scripted = bool(_scripts(output))
    if _is_blank(output) and _was_meant_to_show(output):
        missing = SCRIPTED if is_scripted else "output that only a browser can draw"
        return Flaw(missing, missing)
    if output.find("math"):
        return Flaw("", "the layout of this MathML")
    if output.find(*CONTROLS):  # what they fold and unfold reads better as plain text
        return Flaw("", SCRIPTED if is_scripted else "")
    if _has_empty_stage(output):
        return Flaw(SCRIPTED, SCRIPTED)
    return None


def hides_things_elsewhere(output: Element) -> bool:
    """Is it a bare style sheet, which in JupyterLab hides parts of other cells?"""
    sheets = "".join(sheet.markup for sheet in output.walk("style"))
    return _is_blank(output) and bool(HIDING.search(sheets))


def drop_scripted_controls(output: Element) -> None:
    """On paper they do nothing, and their labels say nothing."""
    if _scripts(output):
        output.replace_elements(lambda part: [] if part.name in ("form", *CONTROLS) else None)


def _scripts(output: Element) -> str:
    return "".join(script.markup for script in output.walk("script"))


def _seen(element: Element) -> Iterator[Node]:
    for child in element.children:
        if isinstance(child, str):
            yield child
        elif not styles.is_hidden(child):
            yield child
            yield from _seen(child)


def _is_blank(output: Element) -> bool:
    return not any(map(_leaves_a_mark, _seen(output)))


def _leaves_a_mark(node: Node) -> bool:
    if isinstance(node, str):
        return bool(node.strip())
    is_break = styles.breaks_page(node, "before") or styles.breaks_page(node, "after")
    is_drawn = node.name in ("svg", "hr", "input") or "src" in node.attributes
    return is_break or is_drawn or isinstance(node, Formula)


def _was_meant_to_show(output: Element) -> bool:
    """A style sheet, an anchor or an empty table shows nothing in JupyterLab either."""
    styled = (element for element in output.walk() if "style" in element.attributes)
    has_looks = any(element.style.keys() - {"text-align", "vertical-align"} for element in styled)
    return has_looks or bool(output.text.strip() or output.find("script", "img", "svg"))


def _has_empty_stage(output: Element) -> bool:
    """Is there an empty <div> that a script names?"""
    scripts = _scripts(output)
    empty = (box for box in output.walk("div") if not box.children and not styles.is_hidden(box))
    names = (box.attributes.get("id") for box in empty)
    return any(name in scripts for name in names if name)
