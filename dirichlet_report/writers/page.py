"""The merged document as one HTML page that needs no connection."""

import copy
import html
import re
from pathlib import Path
from string import Template

from bs4 import Tag

from ..document.markdown import element
from ..formulas.mathjax import Drawing


def render(tree: Tag, drawings: list[Drawing], title: str, outlines: str) -> bytes:
    if contents := tree.nav:
        contents.append(element("p", "Contents", class_="rubric"))
        for heading in tree.select("h1, h2"):
            entry = copy.copy(heading)
            for inner in entry.select("a, [id]"):
                inner.unwrap()
            entry.name, entry.attrs = "a", {"href": f"#{heading['id']}", "class": heading.name}
            contents.append(entry)
    for table in tree.find_all("table"):
        rows = ([min(len(cell.text), 20) + 2 for cell in row(["td", "th"])] for row in table("tr"))
        width = max(map(sum, rows), default=1)
        table.wrap(element("div", class_="scroll", style=f"--characters: {width}"))
    for formula in tree.select("[data-drawing]"):
        formula.attrs |= {"role": "math", "aria-label": formula.get_text()}
        formula.clear()

    def draw(match: re.Match[str]) -> str:
        drawing = drawings[int(match[1])]
        number = _box(drawing["number"], "number") if drawing["number"] else ""
        return f"{match[0]}<span>{'<wbr>'.join(map(_box, drawing['parts']))}</span>{number}"

    body = re.sub(r'<span [^<>]*data-drawing="(\d+)"[^<>]*>', draw, tree.decode())
    template = Template(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    page = template.substitute(title=html.escape(title), outlines=outlines, body=body)
    return page.encode(errors="backslashreplace")


def _box(part: Drawing, role: str = "part") -> str:
    size = f"--width: {part['width']:.3f}em; vertical-align: {-part['depth']:.3f}em"
    return part["svg"].replace("<svg", f'<svg class="{role}" style="{size}"', 1)
