"""Number the captions, and point links at their targets in the merged document."""

import re
from itertools import count
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import Tag

from .. import warn
from .markdown import element

HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]


def number_captions(tree: Tag) -> None:
    """A caption opens with **Figure.** after a picture, or with **Table.** before a table."""
    numbers = {"Figure": count(1), "Table": count(1)}
    pieces = [p for cell in tree(class_="cell") for p in cell.find_all(recursive=False)]
    pieces = [p for p in pieces if "source" not in p.get_attribute_list("class")]
    for index, caption in enumerate(pieces):
        lead = caption.contents[0] if caption.name == "p" and caption.contents else None
        if not isinstance(lead, Tag) or lead.name != "strong":
            continue
        kind = lead.get_text().removesuffix(".")
        before, after = pieces[max(index - 1, 0)], pieces[min(index + 1, len(pieces) - 1)]
        if kind == "Figure" and before.img:
            caption.name = "figcaption"
            figure = before.wrap(element("figure"))
            figure.append(caption)
            anchor = figure.find_previous_sibling("p")  # JupyterLab needs it above the picture
            if anchor and anchor.span and not anchor.get_text() and not anchor.img:
                caption.append(anchor.span)
                anchor.extract()
        elif kind == "Table" and (table := after if after.name == "table" else after.table):
            caption.name = "caption"
            table.insert(0, caption)
        else:
            continue
        lead.string = f"{kind} {next(numbers[kind])}."


def connect(tree: Tag) -> None:
    """Give every target an id that is unique in the report, and point the links at those."""
    blocks = tree.find_all("div", {"data-notebook": True})
    paths = [Path(str(block.attrs.pop("data-notebook"))) for block in blocks]
    targets: dict[tuple[Path, str], Tag] = {}
    for path, block in zip(paths, blocks, strict=True):
        if "front" not in block["class"]:
            targets.setdefault((path, ""), block)
        for tag in block.find_all([*HEADINGS, "a", "span", "div", "p"]):
            names = {tag.get("id"), tag.get("name")}
            if tag.name in HEADINGS:
                names.add(tag.get_text().strip().replace(" ", "-") or "-")  # JupyterLab's rule
            if any(names) and (tag.name in HEADINGS or not block.find(["script", "style"])):
                del tag["id"]  # unless the cell's own code may need it
                target = tag.find_parent(["figure", "table"]) or tag
                for name in filter(None, names):
                    targets.setdefault((path, str(name)), target)
    for serial, target in enumerate([*targets.values(), *blocks, *tree.find_all(HEADINGS)]):
        target["id"] = f"at-{serial}"
    for path, block in zip(paths, blocks, strict=True):
        for link in block.find_all("a", href=True):
            if not re.match(r"(?!file:)[a-zA-Z][\w+.-]+:|//", str(link["href"])):
                _point(link, path, targets)


def _point(link: Tag, notebook: Path, targets: dict[tuple[Path, str], Tag]) -> None:
    address = urlsplit(str(link["href"]))
    file = unquote(address.path)
    path = (notebook.parent / file).resolve() if file else notebook
    start = targets.get((path, "")) if file else None
    target = targets.get((path, unquote(address.fragment)), start)
    caption = target.select_one(":scope > :is(figcaption, caption) > strong") if target else None
    if link.get_text().lower() in ("the figure", "the table"):
        if caption:
            link.string = caption.get_text().removesuffix(".").replace(" ", "\N{NO-BREAK SPACE}")
        elif not target:
            warn(notebook.name, f"the link to {link['href']} leads to nothing in the report")
    if target:
        link["href"] = f"#{target['id']}"
        return
    if file and Path(file).name not in link.get_text():
        link.append(f" ({Path(file).name})")  # the file does not travel with the report
    link.unwrap()
