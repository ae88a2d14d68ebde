"""Merge notebooks into one document, and hand it to a writer."""

from collections.abc import Iterable
from contextlib import closing

from . import ReportError
from .document.arrange import arrange
from .document.cells import render
from .document.tree import Cell, Element, Formula, Node, note
from .formulas.mathjax import MathJax
from .notebooks import equations, settings, stored
from .notebooks.notebook import Notebook
from .notebooks.settings import Settings
from .writers import page, pdf


def export_stored(book: list[Notebook], for_print: bool, **flags: object) -> bytes:
    """The report of the stored outputs. `flags` are fields of `Settings`, and win over the rest."""
    chosen, shown = settings.apply(book, flags, for_print)
    stored.warn_of_unrun_code(shown)
    with closing(MathJax(for_print)) as mathjax:
        return export(equations.number(shown, book), chosen, for_print, mathjax)


def export(book: Iterable[Notebook], chosen: Settings, for_print: bool, mathjax: MathJax) -> bytes:
    """`book` gives each notebook, numbered and with only the cells to show, once it has run."""
    cells: list[Cell] = []
    for notebook in book:
        cells += render(notebook, chosen.no_input, for_print, mathjax)
    for cell in cells:
        _collect_drawings(cell, mathjax)
    document = arrange(cells, chosen, for_print)
    if for_print:
        return pdf.typeset(document, chosen)
    return page.render(document, chosen.title, mathjax.outlines())


def _collect_drawings(cell: Cell, mathjax: MathJax) -> None:
    def drawn(element: Element) -> list[Node] | None:
        if not isinstance(element, Formula):
            return None
        element.drawing = mathjax.drawing(element.ticket)
        error = element.drawing.get("error")
        if error is None:
            return None
        if cell.is_markdown:
            excerpt = " ".join(element.tex.split())[:80]
            raise ReportError(f"{cell.where}: bad formula: {error}: {excerpt}")
        return [element.text, " ", note(cell.where, f"this formula ({error})")]

    cell.replace_elements(drawn)
