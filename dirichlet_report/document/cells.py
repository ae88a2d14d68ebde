"""One cell -> elements."""

from collections.abc import Iterator
from itertools import groupby

from nbformat import NotebookNode

from .. import ReportError, mathtext, warn
from ..formulas.mathjax import MathJax
from ..notebooks.limit import Tally
from ..notebooks.notebook import Notebook, has_tag, may_raise
from . import forms, fragments, listings, printed, prose
from .fragments import Place
from .markdown import from_markdown
from .tree import Cell, Element, Node, note


def render(notebook: Notebook, no_input: bool, for_print: bool, mathjax: MathJax) -> Iterator[Cell]:
    language = notebook.node.metadata.get("language_info", {}).get("name", "python")
    for index, cell in enumerate(notebook.node.cells):
        if index in notebook.dropped or has_tag(cell, "remove-output"):
            _define_macros(cell, mathjax)
        if index in notebook.dropped:
            continue
        where = notebook.where(index)
        place = Place(where, notebook.path.parent, cell.get("attachments", {}), for_print, mathjax)
        try:
            if cell.cell_type == "code":
                nodes = _input(cell, language, no_input, place) + _outputs(cell, place)
            else:
                nodes = _text(cell, place)
        except (ReportError, OSError) as error:
            raise ReportError(f"{where}: {error}") from None
        yield Cell(
            "div",
            nodes,
            role="cell",
            where=where,
            notebook=notebook.path,
            tags=cell.metadata.get("tags", ()),
            is_markdown=cell.cell_type == "markdown",
        )


def _define_macros(cell: NotebookNode, mathjax: MathJax) -> None:
    """What is hidden still goes to MathJax, since the cells that follow may use its macros."""
    texts = [cell.source] if cell.cell_type == "markdown" else []
    for output in cell.get("outputs", ()):
        data = output.get("data", {})
        texts += [data[kind] for kind in ("text/markdown", "text/latex") if kind in data]
    for text in texts:
        for formula in mathtext.scan(text).formulas:
            mathjax.order(formula.tex, formula.is_display)


def _text(cell: NotebookNode, place: Place) -> list[Node]:
    if prose.is_page_break(cell.source):
        return [prose.page_break()]
    if cell.cell_type == "raw":
        return forms.plain_text(cell.source, place)
    fragment = from_markdown(cell.source, place.where)
    fragments.finish(fragment, place, is_typed=True)
    return fragment.children


def _input(cell: NotebookNode, language: str, no_input: bool, place: Place) -> list[Node]:
    if has_tag(cell, "hide-input") and cell.execution_count is None and not cell.outputs:
        return [note(place.where, "the output of a cell that has not been run")]
    if no_input or has_tag(cell, "hide-input", "remove-input") or not cell.source.strip():
        return []
    fragment = Element("div", [listings.uncoloured(cell.source, language)])
    fragments.finish(fragment, place)
    return fragment.children


def _outputs(cell: NotebookNode, place: Place) -> list[Node]:
    if has_tag(cell, "remove-output"):
        return []
    tally = Tally()
    for output in cell.outputs:
        tally.add(output)
    if tally.excess:
        raise ReportError(tally.excess)
    nodes: list[Node] = []
    for stream, outputs in groupby(cell.outputs, key=lambda output: output.get("name")):
        if stream:
            nodes += _stream(stream, "".join(output.text for output in outputs), place)
        else:
            nodes += [node for output in outputs for node in _result(cell, output, place)]
    return nodes


def _stream(name: str, text: str, place: Place) -> list[Node]:
    if name == "stderr":
        warnings, text = printed.split_warnings(text)
        for warning in warnings:
            warn(place.where, warning.strip())
    return forms.plain_text(text, place)


def _result(cell: NotebookNode, output: NotebookNode, place: Place) -> list[Node]:
    if output.output_type != "error":
        return forms.richest(output, place)
    if may_raise(cell):
        return forms.plain_text(f"{output.ename}: {output.evalue}", place)
    warn(place.where, f"the stored output is an error: {output.ename}")
    return forms.plain_text("\n".join(output.traceback) or output.ename, place)
