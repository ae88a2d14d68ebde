"""Merge notebooks into one HTML tree, with numbered captions, working links and a summary."""

import copy
import datetime
import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import Tag

from . import ReportError
from .cells import render_cell
from .markdown import element
from .notebooks import Notebook, has_tag

HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]


@dataclass(frozen=True)
class Document:
    title: str
    author: str
    date: str
    summary: Tag
    body: Tag  # one div for each cell, whose data-where says which


def merge(notebooks: list[Notebook], author: str, for_print: bool) -> Document:
    summary, body = element("div"), element("div")
    blocks: list[tuple[Path, Tag]] = []
    findings, references = [], []
    for notebook in notebooks:
        for index, cell in notebook.cells():
            try:
                block = render_cell(cell, notebook.path.parent, for_print)
            except (ReportError, OSError) as error:
                raise ReportError(f"{notebook.where(index)}: {error}") from None
            block["data-where"] = notebook.where(index)
            body.append(block)
            blocks.append((notebook.path, block))
            if has_tag(cell, "references"):
                references.append(block)
            if has_tag(cell, "summary"):
                findings.append(block)
    _gather_references(body, references)
    _number_captions(body)
    _connect_links(blocks)
    for block in findings:
        summary.append(entry := element("div"))
        entry["data-where"] = block["data-where"]
        entry.extend(copy.copy(paragraph) for paragraph in block.find_all("p", limit=1))

    metadata, today = notebooks[0].node.metadata, datetime.date.today()
    title = metadata.get("report_title") or metadata.get("title") or notebooks[0].path.stem
    return Document(title, author, f"{today.day} {today:%B %Y}", summary, body)


def _gather_references(body: Tag, blocks: list[Tag]) -> None:
    """Each notebook lists its own sources; the report lists each source once, at the end."""
    if blocks:
        blocks[0].insert(0, element("h1", "References"))
    seen = set()
    for block in blocks:
        for entry in block.find_all("p"):
            if entry.get_text() in seen:
                entry.extract()
            seen.add(entry.get_text())
        block["class"] = "cell references"
        body.append(block)


def _number_captions(body: Tag) -> None:
    """A caption opens with **Figure.** after a picture, or with **Table.** before a table."""
    numbers = {"Figure": count(1), "Table": count(1)}
    for lead in body.select("p > strong:first-child"):
        caption, kind = lead.find_parent("p"), lead.get_text().removesuffix(".")
        if caption is None or kind not in numbers or lead.previous_sibling:
            continue
        subject = (
            caption.find_previous_sibling() if kind == "Figure" else caption.find_next_sibling()
        )
        if subject is None or not (subject.img if kind == "Figure" else subject.name == "table"):
            continue
        lead.string = f"{kind} {next(numbers[kind])}."
        if kind == "Figure":
            caption.name = "figcaption"
            subject.wrap(element("figure")).append(caption)
        else:
            caption.name = "caption"
            subject.insert(0, caption)


def _connect_links(blocks: list[tuple[Path, Tag]]) -> None:
    """Give every target an id that is unique in the report, and point the links at those."""
    targets: dict[tuple[Path, str], Tag] = {}
    serial = count(1)
    for path, block in blocks:
        if (path, "") not in targets:
            block.insert(0, start := element("span", id=f"at-{next(serial)}"))
            targets[path, ""] = block.find(HEADINGS) or start
        for tag in block.select(f"{','.join(HEADINGS)}, a[id], a[name], span[id], div[id]"):
            names = {tag.get("id"), tag.get("name")}
            if tag.name in HEADINGS:
                names.add(tag.get_text().strip().replace(" ", "-"))  # JupyterLab's rule
            elif tag.name == "div" and block.find(["script", "style"]):
                continue  # its own code refers to it by this id
            elif tag.name == "a" and not tag.get("href"):
                tag.name = "span"
            tag["id"] = f"at-{next(serial)}"
            for name in filter(None, names):
                targets.setdefault((path, str(name)), tag)
    for path, block in blocks:
        for link in block.select("a[href]"):
            _point(link, path, targets)


def _point(link: Tag, notebook: Path, targets: dict[tuple[Path, str], Tag]) -> None:
    if re.match(r"[a-zA-Z][\w+.-]+:|//", str(link["href"])):
        return
    address = urlsplit(str(link["href"]))
    file = unquote(address.path)
    path = (notebook.parent / file).resolve() if file else notebook
    target = targets.get((path, unquote(address.fragment)))
    if target is None and file:
        target = targets.get((path, ""))
    if target is None:  # the file does not travel with the report, but its name can
        if file and file not in link.get_text():
            link.append(f" ({file})")
        link.unwrap()
        return
    link["href"] = f"#{target['id']}"
    caption = target.find_parent(["figcaption", "caption"])
    if caption and caption.strong and link.get_text().lower() in ("the figure", "the table"):
        link.string = caption.strong.get_text().removesuffix(".").replace(" ", "\N{NO-BREAK SPACE}")
