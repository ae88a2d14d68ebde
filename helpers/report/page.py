"""The merged document as one HTML page."""

from importlib.resources import files

from jinja2 import Template
from pygments.formatters import HtmlFormatter

from .document import Document
from .formulas import with_line_breaks

CODE_STYLE = "default"


def render(document: Document) -> bytes:
    for formula in (*document.summary.select(".math"), *document.body.select(".math")):
        if "display" in formula["class"]:
            formula.string = f"\\[{with_line_breaks(formula.get_text())}\n\\]"
        else:
            formula.string = f"\\({formula.get_text()}\n\\)"
    template = files(__package__).joinpath("template.html").read_text(encoding="utf-8")
    page = Template(template, autoescape=True).render(
        document=document,
        headings=document.body.find_all(["h1", "h2"]),
        code_style=HtmlFormatter(style=CODE_STYLE).get_style_defs(".highlight"),
    )
    return page.encode(errors="backslashreplace")
