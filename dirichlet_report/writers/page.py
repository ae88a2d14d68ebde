"""The document as one HTML page that needs no connection."""

import html
from pathlib import Path
from string import Template

from ..document.markup import serialise, tagged, whole_characters
from ..document.tree import Element, Formula, Node
from ..formulas.mathjax import Line, Part

TEMPLATES = Path(__file__).with_name("templates")
WIDEST_ON_A_PHONE = 17  # em
EDGE = "\N{WORD JOINER}"  # a selection can start or end only at a character


def render(document: Element, title: str, outlines: str) -> bytes:
    template = Template((TEMPLATES / "page.html").read_text(encoding="utf-8"))
    page = template.substitute(
        title=html.escape(title),
        style=(TEMPLATES / "page.css").read_text(encoding="utf-8"),
        script=(TEMPLATES / "copy.js").read_text(encoding="utf-8"),
        outlines=outlines,
        body=_html(document),
    )
    return whole_characters(page).encode()


def _html(node: Node) -> str:
    if isinstance(node, str) or node.markup:
        return serialise(node)
    if isinstance(node, Formula):
        return _display(node) if node.is_display else _inline(node)
    attributes = dict(node.attributes)
    if node.role:
        attributes["class"] = f"report-{node.role} {attributes.get('class', '')}".strip()
    before = ""
    if node.anchor and "id" in attributes:  # a script or a style sheet may need its own
        before = tagged("span", {"id": node.anchor}, "")
    elif node.anchor:
        attributes["id"] = node.anchor
    markup = before + tagged(node.name, attributes, "".join(map(_html, node.children)))
    if node.name == "table":
        style = f"--characters: {_characters_across(node)}"
        return tagged("div", {"class": "report-scroll", "style": style}, markup)
    return markup


def _characters_across(table: Element) -> int:
    """Roughly, and with long cells wrapped. A printed table is scaled by it."""
    rows = (row.elements("th", "td") for row in table.walk("tr"))
    return max((sum(min(len(cell.text), 20) + 2 for cell in row) for row in rows), default=1)


def _inline(formula: Formula) -> str:
    drawn = "<br>".join(map(_parts, formula.drawing["lines"]))
    if formula.widest_part > WIDEST_ON_A_PHONE:
        drawn = tagged("span", {"class": "report-scroll report-wide"}, drawn)
    return tagged("span", {"class": "report-formula", **_typed(formula)}, drawn)


def _display(formula: Formula) -> str:
    """The lines scroll together, and the numbers stay beside them."""
    lines = formula.drawing["lines"]
    rows = "".join(tagged("span", {}, _parts(line)) for line in lines)
    numbers = "".join(_number(line["number"]) for line in lines)
    content = tagged("span", {"class": "report-scroll"}, rows) + numbers
    beside = max((line["number"]["width"] for line in lines if line["number"]), default=0)
    style = f"--lines: {len(lines) or 1}; --across: {formula.widest_part + beside + 2:.1f}"
    grid = tagged("span", {"style": style}, content)
    return tagged("span", {"class": "report-formula report-display", **_typed(formula)}, grid)


def _parts(line: Line) -> str:
    return EDGE + "<wbr>".join(map(_svg, line["parts"])) + EDGE


def _number(number: Part | None) -> str:
    """It is text where it can be, so that the browser's search finds it."""
    content = ""
    if number:
        content = serialise(number["text"]) if number["is_plain"] else _svg(number)
    return tagged("span", {"class": "report-number"}, content)


def _svg(part: Part) -> str:
    size = f"width: {part['width'] + 0.5:.3f}em; vertical-align: {-part['depth']:.3f}em"
    return part["svg"].replace("<svg", f'<svg style="{size}"', 1)


def _typed(formula: Formula) -> dict[str, str]:
    """The attributes by which a drawing is copied and read aloud."""
    return {"data-tex": formula.text, "role": "img", "aria-label": formula.text}
