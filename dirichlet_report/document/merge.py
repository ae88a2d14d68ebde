"""Merge notebooks into one HTML tree, with a title page, and hand it to a writer."""

import copy
import datetime
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from bs4 import Tag
from bs4.element import AttributeValueList, NavigableString

from .. import ReportError, warn
from ..formulas.mathjax import MathJax
from ..notebooks import equations
from ..notebooks.files import Notebook, has_tag
from ..notebooks.parameters import path_shortener
from ..writers import page, pdf
from . import links, pictures
from .cells import CellRenderer
from .markdown import element


@dataclass(frozen=True)
class Options:
    for_print: bool = True
    authors: Sequence[str] | None = None  # None for those in the first notebook's metadata
    paper: str = "a4"
    omit: Sequence[str] = ()
    no_input: bool = False


def export_stored(book: list[Notebook], options: Options) -> bytes:
    with closing(MathJax(options.for_print)) as mathjax:
        return export(book, book, options, mathjax)


def export(
    book: list[Notebook], finished: Iterable[Notebook], options: Options, mathjax: MathJax
) -> bytes:
    """`finished` gives the same notebooks, each as soon as its outputs are there."""
    for tag in options.omit:
        if not any(has_tag(cell, tag) for notebook in book for cell in notebook.node.cells):
            warn(f"--omit {tag}", "no cell has this tag")
    without = [*options.omit, "remove-cell", *(["html-only"] if options.for_print else [])]
    metadata, today = book[0].node.metadata, datetime.date.today()
    title = str(metadata.get("report_title") or metadata.get("title") or book[0].path.stem)
    listed = [
        str(a.get("name", "") if isinstance(a, dict) else a) for a in metadata.get("authors", [])
    ]
    authors = [line for line in options.authors or [] if line] or listed
    equations.number(book, without)
    blocks = [b for notebook in finished for b in _blocks(notebook, without, options, mathjax)]
    tree = _arrange(blocks, options.for_print)
    lines = [element("p", line) for line in (*authors, f"{today.day} {today:%B %Y}")]
    tree.insert(0, element("header", element("p", title, class_="report-title"), *lines))
    if not options.for_print:
        return page.render(tree, mathjax.finish(), title, mathjax.outlines())
    settings = {"title": title, "authors": authors, "paper": options.paper}
    return pdf.typeset(tree, mathjax.finish(), settings)


def _blocks(
    notebook: Notebook, without: list[str], options: Options, mathjax: MathJax
) -> Iterator[Tag]:
    language = notebook.node.metadata.get("language_info", {}).get("name", "python")
    shorten_paths = path_shortener(notebook)
    for index, cell in notebook.cells(without):
        cell.source, where = notebook.typed.get(index, cell.source), notebook.where(index)
        with_input = not (options.no_input or has_tag(cell, "hide-input", "remove-input"))
        renderer = CellRenderer(where, options.for_print, mathjax.start, shorten_paths)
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


def _arrange(blocks: list[Tag], for_print: bool) -> Tag:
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
    if len(tree.find_all(["h1", "h2"])) > 2 and not (answers and for_print):  # answers give pages
        opening.append(element("nav"))
    return tree


def _answer(block: Tag) -> Tag:
    """A copy of the block's first paragraph, with a link to it that gives its page."""
    paragraph = copy.copy(block.select("p")[0])
    for tag in (paragraph, *paragraph.select("[id]")):
        del tag["id"]
    paragraph.extend([" ", element("a", "↓", href=f"#{block['id']}", class_="to-page")])
    return element("div", paragraph, class_="cell", **{"data-where": str(block["data-where"])})
