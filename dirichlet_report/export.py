"""The stages that make a report, in order.

Each is imported only when it is reached, so that MathJax and the kernels start without waiting.
"""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing
from pathlib import Path

from . import ReportError
lazy from .document.arrange import arrange
lazy from .document.cells import render
lazy from .document.tree import Cell, Element, Formula, Node, note
lazy from .formulas.mathjax import MathJax
lazy from .notebooks import equations, files, parameters, run, settings, stored
lazy from .notebooks.notebook import Notebook
lazy from .notebooks.settings import Settings
lazy from .writers import page, pdf


def write_report(
    paths: list[Path],
    output: Path,
    flags: Mapping[str, object],
    values: Mapping[str, object],
    execute: bool,
) -> None:
    """`flags` replace fields of `Settings`, and `values` replace the notebooks' parameters."""
    for_print = output.suffix.lower() == ".pdf"
    with ExitStack() as started:
        mathjax = started.enter_context(closing(MathJax(for_print)))
        files.check_not_an_input(output, [*paths, *values.values()])
        files.check_writable(output)
        book = [files.read(path) for path in paths]
        chosen, shown = settings.apply(book, flags, for_print)
        to_run = parameters.to_run(book, values)
        results: Iterable[Notebook] = book
        if execute:
            results = started.enter_context(run.running(to_run, "pdf" if for_print else "retina"))
        else:
            stored.warn_of_unrun_code(shown)
        results = (parameters.without_full_paths(result, values) for result in results)
        numbered = equations.number(parameters.to_show(shown, values), results)
        report = _report(numbered, chosen, for_print, mathjax)
    files.write_whole(output, report)


def export_stored(book: list[Notebook], for_print: bool, **flags: object) -> bytes:
    """The report of the stored outputs. `flags` are fields of `Settings`, and win over the rest."""
    chosen, shown = settings.apply(book, flags, for_print)
    stored.warn_of_unrun_code(shown)
    with closing(MathJax(for_print)) as mathjax:
        return _report(equations.number(shown), chosen, for_print, mathjax)


def _report(book: Iterable[Notebook], chosen: Settings, for_print: bool, mathjax: MathJax) -> bytes:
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
