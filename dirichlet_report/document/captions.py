"""Number the captions, and join each to its picture or table."""

from itertools import count, pairwise

from .tree import Cell, Element


def number(cells: list[Cell]) -> None:
    """A caption opens with **Figure.** after a picture, or with **Table.** before a table."""
    figures = count(1)
    tables = count(1)
    pieces = [piece for cell in cells for piece in cell.elements() if piece.role != "source"]
    cell_of = {piece: cell for cell in cells for piece in cell.elements()}
    previous = {second: first for first, second in pairwise(pieces)}
    for first, second in pairwise(pieces):
        if _opens_with(second, "Figure") and _shows_a_picture(first):
            cell_of[second].children.remove(second)
            figure = Element("figure", [first, _caption(second, "figcaption", next(figures))])
            siblings = cell_of[first].children
            siblings[siblings.index(first)] = figure
            anchor = previous.get(first)
            if anchor and _is_only_an_anchor(anchor):  # JupyterLab needs it above the picture
                cell_of[anchor].children.remove(anchor)
                second.children += anchor.children
        elif _opens_with(first, "Table") and (table := _table_in(second)):
            cell_of[first].children.remove(first)
            table.children.insert(0, _caption(first, "caption", next(tables)))


def name_of(target: Element) -> str | None:
    """Such as "Figure 3"."""
    for caption in target.elements("figcaption", "caption"):
        if caption.role == "caption":
            return caption.elements()[0].text.removesuffix(".")
    return None


def _opens_with(paragraph: Element, word: str) -> bool:
    match paragraph:
        case Element("p", [Element("strong") as lead, *_]):
            return lead.text == f"{word}."
    return False


def _caption(paragraph: Element, name: str, number: int) -> Element:
    lead = paragraph.elements()[0]
    lead.children = [f"{lead.text.removesuffix('.')} {number}."]
    paragraph.name = name
    paragraph.role = "caption"
    return paragraph


def _shows_a_picture(piece: Element) -> bool:
    has_picture = piece.name in ("img", "svg") or piece.find("img", "svg") is not None
    return has_picture and piece.role != "caption"


def _table_in(piece: Element) -> Element | None:
    return piece if piece.name == "table" else piece.find("table")


def _is_only_an_anchor(piece: Element) -> bool:
    names = {element.name for element in piece.walk()}
    return piece.name == "p" and names == {"span"} and not piece.text
