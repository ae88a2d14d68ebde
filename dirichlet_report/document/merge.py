"""Merge notebooks into one HTML tree, with a title page, and hand it to a writer."""

import copy
import re
from collections.abc import Iterable, Iterator
from contextlib import closing

from bs4 import Tag
from bs4.element import AttributeValueList, NavigableString

from .. import ReportError
from ..formulas.mathjax import MathJax
from ..notebooks import equations, settings, stored
from ..notebooks.notebook import Notebook, has_tag
from ..notebooks.parameters import path_shortener
from ..notebooks.settings import Settings
from ..writers import page, pdf
from . import links, pictures
from .cells import CellRenderer
from .markdown import element


def export_stored(book: list[Notebook], for_print: bool, **flags: object) -> bytes:
    """The report of the stored outputs. `flags` are fields of `Settings`, and win over the rest."""
    chosen, shown = settings.apply(book, flags, for_print)
    stored.warn_of_unrun_code(shown)
    with closing(MathJax(for_print)) as mathjax:
        return export(equations.number(shown), chosen, for_print, mathjax)


def export(book: Iterable[Notebook], chosen: Settings, for_print: bool, mathjax: MathJax) -> bytes:
    """`book` gives each notebook, numbered and with only the cells to show, once it has run."""
    blocks = [b for notebook in book for b in _blocks(notebook, chosen, for_print, mathjax)]
    tree = _arrange(blocks, for_print, chosen.toc)
    lines = [element("p", line) for line in (*chosen.authors, chosen.date)]
    tree.insert(0, element("header", element("p", chosen.title, class_="report-title"), *lines))
    if not for_print:
        return page.render(tree, mathjax.finish(), chosen.title, mathjax.outlines())
    facts = {"title": chosen.title, "authors": chosen.authors, "paper": chosen.paper}
    return pdf.typeset(tree, mathjax.finish(), facts)


def _blocks(
    notebook: Notebook, chosen: Settings, for_print: bool, mathjax: MathJax
) -> Iterator[Tag]:
    language = notebook.node.metadata.get("language_info", {}).get("name", "python")
    shorten_paths = path_shortener(notebook)
    for index, cell in notebook.cells():
        where = notebook.where(index)
        with_input = not (chosen.no_input or has_tag(cell, "hide-input", "remove-input"))
        renderer = CellRenderer(where, for_print, mathjax.start, shorten_paths)
        try:
            block = renderer.render(cell, language, with_input)
            pictures.embed(block, cell, notebook.path.parent)
        except (ReportError, OSError) as error:
            raise ReportError(f"{where}: {error}") from None
        for text in block.find_all(string=re.compile(r"[/\\]")):
            if type(text) is NavigableString and not text.find_parent("pre", class_="source"):
                text.replace_with(shorten_paths(text))
        roles = [role for role in ("front", "summary", "references") if has_tag(cell, role)]
        block["class"] = AttributeValueList(["cell", *roles])
        block["data-notebook"] = str(notebook.path)
        yield block


def _arrange(blocks: list[Tag], for_print: bool, toc: bool | None) -> Tag:
    front = [block for block in blocks if "front" in block["class"]]
    sources = [block for block in blocks if "references" in block["class"]]
    tree = element("main", *blocks)
    # Each notebook lists its own sources; the report lists each source once, at the end.
    seen = set()
    for block in sources:
        for entry in block.find_all(["p", *links.HEADINGS]):
            if entry.name != "p" or entry.get_text() in seen:
                entry.extract()
            seen.add(entry.get_text())
        tree.append(block)
    if sources:
        sources[0].insert(0, element("h1", "References"))
    tree.insert(0, opening := element("section", *front))
    links.number_captions(tree)
    links.connect(tree)
    answers = [_answer(block) for block in blocks if "summary" in block["class"] and block.p]
    if answers:
        opening.extend([element("p", "Summary", class_="rubric"), *answers])
    if front:
        opening["class"] = "title-page"
    if toc is None:  # in a PDF, the answers give their pages
        toc = len(tree.find_all(["h1", "h2"])) > 2 and not (answers and for_print)
    if toc:
        opening.append(element("nav"))
    return tree


def _answer(block: Tag) -> Tag:
    """A copy of the block's first paragraph, with a link to it that gives its page."""
    paragraph = copy.copy(block.select("p")[0])
    for tag in (paragraph, *paragraph.select("[id]")):
        del tag["id"]
    paragraph.extend([" ", element("a", "↓", href=f"#{block['id']}", class_="to-page")])
    return element("div", paragraph, class_="cell", **{"data-where": str(block["data-where"])})
