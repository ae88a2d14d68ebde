"""Elements -> the nodes that report.typ lays out.

A node is text, None for a space that vanishes at the edge of a paragraph, or a dict with a `kind`
and `children`.
"""

import re
from dataclasses import dataclass, replace
from typing import Any

from .. import warn
from ..document.tree import HEADINGS, Cell, Element, Formula, Node, note
from ..formulas.mathjax import Line, Part
from . import looks, tables
from .images import Images
from .leads import LONGEST_LEAD, leads

Piece = dict[str, Any]
Pieces = list[Piece | str | None]

BLOCKS = {
    *("address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div"),
    *("dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend"),
    *("li", "main", "nav", "ol", "p", "pre", "section", "summary", "table", "tr", "ul", *HEADINGS),
}
INDENTED = ("ul", "ol", "blockquote")
LINE_EMS = 38  # a line holds a little more than this
DEEPEST = 27  # Typst refuses deeper nesting
MEASURED = ("table", "figure")  # these are measured before they are set, which takes Typst deeper
MAY_BREAK = "\N{ZERO WIDTH SPACE}"
LONG_WORD = re.compile(r"\S{30,}")
SHORT_LISTING = 16  # lines; one that is no longer stays on one page
LISTING_COLUMNS = 90


@dataclass(frozen=True)
class Context:
    where: str = "the title"
    paint: looks.Paint = looks.Paint()  # noqa: RUF009  # it is frozen
    depth: int = 0
    indents: int = 0
    in_listing: bool = False
    caption: str = ""


class Layout:
    def __init__(self, images: Images, missing: set[str]) -> None:
        self.images = images
        self.missing = missing  # characters that no font has
        self.drawings: list[list[Line]] = []  # apart from the nodes, which Typst hashes often
        self.leads: set[Element] = set()
        self.warned: set[tuple[str, str]] = set()

    def of(self, document: Element) -> Piece:
        self.leads = leads(document)
        return self._element(document, Context())

    def _nodes(self, nodes: list[Node], context: Context) -> Pieces:
        pieces: Pieces = []
        for node in nodes:
            if isinstance(node, str):
                pieces += _runs(self._covered(node, context), context.in_listing)
            elif context.depth + _depth_of(node) <= DEEPEST or not node.children:
                pieces.append(self._element(node, context))
            else:
                self._warn_once(context, "nesting", "what is nested this deep is printed flat")
                pieces += self._flattened(node, context)
        return pieces

    def _flattened(self, element: Element, context: Context) -> Pieces:
        opening = Element("p" if element.name in BLOCKS else "span", anchor=element.anchor)
        gap = [" "] if element.name in ("td", "th") else []
        return self._nodes([opening, *element.children, *gap], context)

    def _element(self, element: Element, outer: Context) -> Piece:
        context = _within(element, outer)
        piece: Piece = {"kind": element.role or element.name, "children": []}
        if isinstance(element, Formula):
            piece |= self._formula(element, context)
        elif element.name == "img":
            piece |= self._picture(element, context)
        elif element.name == "table":
            piece |= self._table(element, context)
        elif element.name in ("ul", "ol"):
            piece |= self._list(element, context)
        elif element.name == "pre":
            piece |= self._listing(element, context)
        elif element.name == "input":
            piece["children"] = self._nodes([_shown_by_input(element)], context)
        elif element.role != "contents":  # Typst makes its own, with pages
            piece["children"] = _with_leads(self._nodes(element.children, context), element)
        if element.name == "a" and element.attributes.get("href"):
            piece["href"] = element.attributes["href"]
        if element.name == "code" and outer.in_listing:
            piece["kind"] = "span"
        if element.name in BLOCKS:
            piece["is-block"] = True
        if element in self.leads and not piece.get("is-long"):
            piece["is-lead"] = True
        if context.paint.on_lost_background:
            self._warn_once(context, "background", "only a background of one colour is printed")
        if element.style or element.anchor or context.paint.colour:
            piece |= looks.keys(element, outer.paint, context.paint)
        return piece

    def _formula(self, formula: Formula, context: Context) -> Piece:
        lines = [self._line(line, context) for line in formula.drawing["lines"]]
        is_wide = formula.widest_part > LINE_EMS - 2 * context.indents
        is_tall = any(part["height"] > LINE_EMS for part in formula.parts)
        self.drawings.append(lines)
        return {
            "kind": "display" if formula.is_display or is_wide or is_tall else "formula",
            "drawing": len(self.drawings) - 1,
            "alt": formula.tex,
            "highlight": context.paint.highlight,
            "where": context.where,
        }

    def _line(self, line: Line, context: Context) -> Line:
        def painted(part: Part) -> Part:
            svg = self._covered(part["svg"], context, stand_in="□")
            return part | {"svg": svg.replace("currentColor", context.paint.colour or "black")}

        number = painted(line["number"]) if line["number"] else None
        return Line(parts=[painted(part) for part in line["parts"]], number=number)

    def _picture(self, picture: Element, context: Context) -> Piece:
        image = self.images.add(picture, context.where)
        if image is None:
            return self._element(note(context.where, "a picture that cannot be read"), context)
        alt = picture.attributes.get("alt") or context.caption or "Picture"
        return image | {"alt": alt}

    def _listing(self, listing: Element, context: Context) -> Piece:
        children = self._nodes(listing.children, context)
        # Code is cut into tokens, between which a long line would find no place to break.
        if re.search(r"\S{60}", listing.text):
            children = [piece for child in children for piece in (child, MAY_BREAK)]
        lines = sum(1 + len(line) // LISTING_COLUMNS for line in listing.text.split("\n"))
        is_long = lines > SHORT_LISTING or listing.find("br", "img", *BLOCKS) is not None
        return {"children": children, "is-long": is_long}

    def _list(self, element: Element, context: Context) -> Piece:
        items: list[Element] = []
        for child in element.children:
            if isinstance(child, Element) and child.name == "li":
                items.append(child)
            elif isinstance(child, Element) or child.strip():  # it continues the item before
                last = items.pop() if items else Element("li")
                items.append(replace(last, children=[*last.children, child]))
        letters = element.attributes.get("type", "")
        return {
            "children": [self._element(item, context) for item in items],
            "numbers": _numbers(element, items),
            "counting": letters if letters in ("a", "A", "i", "I") else "1",
        }

    def _table(self, table: Element, context: Context) -> Piece:
        captions = [replace(caption, role="caption") for caption in table.elements("caption")]
        slots = tables.slots(table)
        return {
            "children": [
                *(self._element(caption, context) for caption in captions),
                *(self._table_cell(slot, context) for slot in slots),
            ],
            "captions": len(captions),
            "columns": max((slot.x + slot.colspan for slot in slots), default=0),
            "rows": max((slot.y + slot.rowspan for slot in slots), default=0),
            "header-rows": tables.header_rows(table),
            "key-columns": tables.key_columns(slots),
            "has-code": table.find("code", "tt", "kbd", "pre") is not None,
            "where": context.where,
        }

    def _table_cell(self, slot: tables.Slot, context: Context) -> Piece:
        group, row = slot.holders
        cell = replace(slot.cell, style=group.style | row.style | slot.cell.style)
        piece = self._element(cell, context)
        piece["place"] = {
            "x": slot.x,
            "y": slot.y,
            "colspan": slot.colspan,
            "rowspan": slot.rowspan,
            "fill": piece.pop("fill", None),
            "side": piece.pop("side", "left"),
            "word": _longest_word(cell),
            "formula": max((formula.widest_part for formula in cell.formulas()), default=0),
        }
        return piece

    def _covered(self, text: str, context: Context, stand_in: str = "") -> str:
        for character in sorted(self.missing.intersection(text) if self.missing else ()):
            message = f"no font has {character!a}, so a stand-in takes its place"
            self._warn_once(context, "font", message)
            text = text.replace(character, stand_in or ascii(character)[1:-1])
        return text

    def _warn_once(self, context: Context, topic: str, message: str) -> None:
        if (context.where, topic) not in self.warned:
            self.warned.add((context.where, topic))
            warn(context.where, message)


def _within(element: Element, outer: Context) -> Context:
    paint = outer.paint.within(element)
    if element.name not in (*BLOCKS, "td", "th") and (fill := looks.fill(element)):
        paint = replace(paint, highlight=fill)
    captions = element.elements("figcaption") if element.name == "figure" else []
    return Context(
        where=element.where if isinstance(element, Cell) else outer.where,
        paint=paint,
        depth=outer.depth + _depth_of(element),
        indents=outer.indents + (element.name in INDENTED),
        in_listing=outer.in_listing or element.name == "pre",
        caption=captions[0].text if captions else outer.caption,
    )


def _depth_of(element: Element) -> int:
    levels = 6 if element.name in MEASURED else 1
    return levels + ("background" in element.style)


def _runs(text: str, in_listing: bool) -> Pieces:
    text = LONG_WORD.sub(lambda word: MAY_BREAK.join(re.findall(r".{1,10}", word[0])), text)
    if in_listing:
        return [text.expandtabs()]
    text = re.sub(r"[ \t\n\r]+", " ", text)
    return [None if run == " " else run for run in re.split(r"(^ | $)", text) if run]


def _with_leads(pieces: Pieces, parent: Element) -> Pieces:
    """Within a paragraph, the words before a display stay on its page."""
    if parent.name not in ("p", "li"):
        return pieces
    done: Pieces = []
    words: Pieces = []
    for piece in pieces:
        if not isinstance(piece, dict) or not (piece["kind"] == "display" or "is-block" in piece):
            words.append(piece)
            continue
        length = sum(len(word) for word in words if isinstance(word, str))
        if piece["kind"] == "display" and 0 < length <= LONGEST_LEAD:
            words = [{"kind": "p", "children": words, "is-lead": True}]
        done += [*words, piece]
        words = []
    return done + words


def _numbers(element: Element, items: list[Element]) -> list[int]:
    is_reversed = "reversed" in element.attributes
    number = _whole_number(element, "start", len(items) if is_reversed else 1)
    numbers = []
    for item in items:
        number = _whole_number(item, "value", number)
        numbers.append(number)
        number += -1 if is_reversed else 1
    return numbers


def _whole_number(element: Element, attribute: str, default: int) -> int:
    value = element.attributes.get(attribute, "").strip()
    return int(value) if re.fullmatch(r"-?\d{1,9}", value) else default


def _shown_by_input(element: Element) -> str:
    if element.attributes.get("type") in ("checkbox", "radio"):
        return "☑" if "checked" in element.attributes else "☐"
    return "" if element.attributes.get("type") == "hidden" else element.attributes.get("value", "")


def _longest_word(cell: Element) -> str:
    """Of those that cannot be broken."""
    texts = (
        text for part in (cell, *cell.walk()) for text in part.children if isinstance(text, str)
    )
    words = (word for text in texts for word in text.split() if not LONG_WORD.match(word))
    return max(words, key=len, default="").encode(errors="backslashreplace").decode()
