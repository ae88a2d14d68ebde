"""The document as one HTML page that needs no connection."""

import html
from pathlib import Path
from string import Template

from ..document.markup import serialise, tagged, whole_characters
from ..document.tree import Element, Formula, Node
from ..formulas.mathjax import Line, Part

TEMPLATES = Path(__file__).with_name("templates")
WIDEST_ON_A_PHONE = 17  # em


def render(document: Element, title: str, outlines: str) -> bytes:
    template = Template((TEMPLATES / "page.html").read_text(encoding="utf-8"))
    page = template.substitute(
        title=html.escape(title),
        style=(TEMPLATES / "page.css").read_text(encoding="utf-8"),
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
    return tagged("span", {"class": "report-formula"}, drawn + _typed(formula.text))


def _display(formula: Formula) -> str:
    """The lines scroll together, and the numbers stay beside them."""
    lines = formula.drawing["lines"]
    rows = "".join(tagged("span", {}, _parts(line)) for line in lines)
    numbers = "".join(_number(line["number"]) for line in lines)
    content = tagged("span", {"class": "report-scroll"}, rows) + _typed(formula.text) + numbers
    beside = max((line["number"]["width"] for line in lines if line["number"]), default=0)
    style = f"--lines: {len(lines) or 1}; --across: {formula.widest_part + beside + 2:.1f}"
    grid = tagged("span", {"style": style}, content)
    return tagged("span", {"class": "report-formula report-display"}, grid)


def _parts(line: Line) -> str:
    return "<wbr>".join(map(_svg, line["parts"]))


def _number(number: Part | None) -> str:
    content = _svg(number) + _typed(number["text"]) if number else ""
    return tagged("span", {"class": "report-number"}, content)


def _svg(part: Part) -> str:
    size = f"width: {part['width'] + 0.5:.3f}em; vertical-align: {-part['depth']:.3f}em"
    return part["svg"].replace("<svg", f'<svg aria-hidden="true" style="{size}"', 1)


def _typed(text: str) -> str:
    """Unseen text over a drawing, for copying, searching and reading aloud."""
    return tagged("span", {"class": "report-typed"}, serialise(text))
