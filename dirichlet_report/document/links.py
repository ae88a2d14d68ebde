"""Point links at their targets in the merged document."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from .. import warn
from . import captions
from .tree import HEADINGS, Cell, Element

Targets = dict[tuple[Path, str], Element]  # by notebook and name; the name "" is its start
# A name inside one of these stands for the whole of it. Typst repeats what a heading or a table
# holds, and cannot find a target inside the link that leads to it.
WHOLES = ("figure", "table", "a", *HEADINGS)
LEADS_OUTSIDE = re.compile(r"(?!file:)[a-zA-Z][\w+.-]+:|//")


def connect(cells: list[Cell]) -> None:
    targets: Targets = {}
    for cell in cells:
        if "front" not in cell.tags:
            targets.setdefault((cell.notebook, ""), cell)
        for name, target in _named(cell):
            targets.setdefault((cell.notebook, name), target)
    for serial, target in enumerate(dict.fromkeys(targets.values())):
        target.anchor = f"at-{serial}"
    for cell in cells:
        for link in cell.walk("a"):
            address = link.attributes.get("href")
            if address is not None and not LEADS_OUTSIDE.match(address):
                _point(link, address, cell, targets)


def _named(element: Element, holder: Element | None = None) -> Iterator[tuple[str, Element]]:
    """Each name within the element, with its target."""
    for child in element.elements():
        is_whole = child.name in WHOLES and (child.name != "a" or "href" in child.attributes)
        whole = holder or (child if is_whole else None)
        names = [child.attributes.get("id"), child.attributes.get("name")]
        if child.name in HEADINGS:
            names.append(child.text.strip().replace(" ", "-"))  # JupyterLab's rule
        for name in filter(None, names):
            yield name, whole or child
        yield from _named(child, whole)


def _point(link: Element, address: str, cell: Cell, targets: Targets) -> None:
    location, _, name = address.partition("#")
    file = unquote(location.removeprefix("file:").partition("?")[0])
    path = (cell.notebook.parent / file).resolve() if file else cell.notebook
    start = targets.get((path, "")) if file else None
    target = targets.get((path, unquote(name)), start)
    if link.text.lower() in ("the figure", "the table"):
        if target is None:
            warn(cell.where, f"the link to {address} leads to nothing in the report")
        elif label := captions.name_of(target):
            link.children = [label.replace(" ", "\N{NO-BREAK SPACE}")]
    if target:
        link.attributes["href"] = f"#{target.anchor}"
        return
    link.name = "span"
    del link.attributes["href"]
    if file and Path(file).name not in link.text:
        link.children.append(f" ({Path(file).name})")  # the file does not travel with the report
