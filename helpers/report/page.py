"""The merged document as one HTML page."""

from importlib.resources import files

from jinja2 import Template
from pygments.formatters import HtmlFormatter

from .document import Document

CODE_STYLE = "default"


def render(document: Document) -> bytes:
    for formula in (*document.summary.select(".math"), *document.body.select(".math")):
        opening, closing = (r"\[", r"\]") if "display" in formula["class"] else (r"\(", r"\)")
        formula.string = f"{opening}{formula.get_text()}\n{closing}"
    template = files(__package__).joinpath("template.html").read_text(encoding="utf-8")
    page = Template(template, autoescape=True).render(
        document=document,
        headings=document.body.find_all(["h1", "h2"]),
        code_style=HtmlFormatter(style=CODE_STYLE).get_style_defs(".highlight"),
    )
    return page.encode(errors="backslashreplace")
