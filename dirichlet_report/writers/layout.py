"""Elements -> the nodes that report.typ lays out.

A node is text, None for a space that vanishes at the edge of a paragraph, or a dict with a `kind`
and `children`.
"""

from dataclasses import dataclass, field, replace
from typing import Any

from .. import warn
from ..document.tree import HEADINGS, Cell, Element, Formula, Node, note
from ..formulas.mathjax import Line, Part
from . import lists, looks, tables, words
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
SHORT_LISTING = 16  # lines; one that is no longer stays on one page
LONGEST_ADDRESS = 8000  # bytes; Typst refuses more


@dataclass(frozen=True)
class Context:
    where: str = "the title"
    paint: looks.Paint = field(default_factory=looks.Paint)
    depth: int = 0
    indents: int = 0
    in_listing: bool = False
    keeps_white_space: bool = False
    # Typst draws lines on text alone, and shifts only text. A formula must see to its own.
    lines: tuple[str, ...] = ()
    shift: str | None = None
    in_table: bool = False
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
                text = self._covered(node, context)
                is_narrow = context.in_table or context.indents > 0
                pieces += words.runs(text, context.keeps_white_space, is_narrow)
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
        piece |= self._content(element, context)
        if lists.runs_on(element):
            piece["children"].append({"kind": "gap", "children": []})
        elif element.name in BLOCKS:
            piece["is-block"] = True
        if element in self.leads and not piece.get("is-long"):
            piece["is-lead"] = True
        if context.paint.on_lost_background:
            self._warn_once(context, "background", "only a background of one colour is printed")
        if looks.is_bar(element):
            self._warn_once(context, "bar", "a bar that CSS draws is not printed to its length")
        is_marked = context.paint.colour or context.lines or context.shift
        if element.style or element.anchor or is_marked:
            piece |= looks.keys(element, outer.paint, context.paint)
        return piece

    def _content(self, element: Element, context: Context) -> Piece:
        match element:
            case Formula():
                return self._formula(element, context)
            case Element("img"):
                return self._picture(element, context)
            case Element("table"):
                return self._table(element, context)
            case Element("ul" | "ol"):
                return self._list(element, context)
            case Element("pre"):
                return self._listing(element, context)
            case Element("input"):
                return {"children": self._nodes([_shown_by_input(element)], context)}
            case Element(role="contents"):
                return {}  # Typst makes its own, with pages
        children = self._nodes(element.children, context)
        address = element.attributes.get("href", "")
        if element.name == "a" and 0 < len(address.encode()) <= LONGEST_ADDRESS:
            return {"children": children, "href": address}
        if element.name == "code" and context.in_listing:  # whose type is small already
            return {"children": children, "kind": "span"}
        if element.name in ("p", "li"):
            return {"children": _with_leads(children)}
        return {"children": children}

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
            "own-lines": context.lines,
            "own-shift": context.shift,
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
        if words.LONG_CODE.search(listing.text):
            children = [piece for child in children for piece in (child, words.MAY_BREAK)]
        is_only_text = listing.find("br", "img", *BLOCKS) is None
        is_long = words.printed_lines(listing.text) > SHORT_LISTING
        may_be_tall = is_long or context.in_table or not is_only_text
        return {"children": children, "is-long": may_be_tall}

    def _list(self, element: Element, context: Context) -> Piece:
        items = lists.items(element)
        children = [self._element(item, context) for item in items]
        if not any(lists.has_marker(item, element) for item in items):
            return {"children": children, "kind": "unmarked-list"}
        return {
            "children": children,
            "numbers": lists.numbers(element),
            "counting": lists.counting(element),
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
            "side": piece.pop("side", "start"),
            "level": tables.level(slot),
            "has-table": cell.find("table") is not None,
            "word": words.longest_unbroken(cell),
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
    elif element.name == "mark":
        paint = replace(paint, highlight=looks.YELLOW)
    captions = element.elements("figcaption") if element.name == "figure" else []
    return Context(
        where=element.where if isinstance(element, Cell) else outer.where,
        paint=paint,
        depth=outer.depth + _depth_of(element),
        indents=outer.indents + (element.name in INDENTED),
        in_listing=outer.in_listing or element.name == "pre",
        keeps_white_space=looks.keeps_white_space(element, outer.keeps_white_space),
        lines=outer.lines + looks.lines(element),
        shift=looks.shift(element) or outer.shift,
        in_table=outer.in_table or element.name == "table",
        caption=captions[0].text if captions else outer.caption,
    )


def _depth_of(element: Element) -> int:
    levels = 6 if element.name in MEASURED else 1
    return levels + ("background" in element.style)


def _with_leads(pieces: Pieces) -> Pieces:
    """Within a paragraph, the words before a display stay on its page."""
    done: Pieces = []
    lead: Pieces = []
    for piece in pieces:
        if not isinstance(piece, dict) or not (piece["kind"] == "display" or "is-block" in piece):
            lead.append(piece)
            continue
        length = sum(len(run) for run in lead if isinstance(run, str))
        if piece["kind"] == "display" and 0 < length <= LONGEST_LEAD:
            lead = [{"kind": "p", "children": lead, "is-lead": True}]
        done += [*lead, piece]
        lead = []
    return done + lead


def _shown_by_input(element: Element) -> str:
    if element.attributes.get("type") in ("checkbox", "radio"):
        return "☑" if "checked" in element.attributes else "☐"
    return "" if element.attributes.get("type") == "hidden" else element.attributes.get("value", "")
