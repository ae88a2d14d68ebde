"""What every piece of a cell needs once it is a tree, whether from Markdown or from an output."""

from dataclasses import dataclass
from pathlib import Path

from .. import ReportError
from ..formulas.mathjax import MathJax
from . import embedding, home, listings, markup, styles
from .tree import Element, Node, note

NOT_ON_PAPER = ("iframe", "video", "audio", "canvas", "object", "embed")


@dataclass(frozen=True)
class Place:
    """The cell that a fragment comes from, and what it is going into."""

    where: str
    folder: Path
    attachments: embedding.Attachments
    for_print: bool
    mathjax: MathJax


def finish(fragment: Element, place: Place, is_typed: bool = False) -> None:
    """A mistake in what someone typed stops the build. One in an output leaves a note."""
    home.abbreviate(fragment)
    for formula in fragment.formulas():  # even a hidden one may define macros
        formula.ticket = place.mathjax.order(formula.tex, formula.is_display)
    if place.for_print:
        fragment.replace_elements(lambda element: [] if styles.is_hidden(element) else None)
        fragment.replace_elements(markup.drawing_as_picture)
    fragment.replace_elements(lambda element: _showable(element, place, is_typed))
    listings.colour(fragment, place.where)


def is_unshowable(element: Element, for_print: bool) -> bool:
    """Paper plays nothing, and the page loads nothing."""
    if for_print:
        return element.name in NOT_ON_PAPER
    if element.name == "script":
        return not element.attributes.get("src", "data:").startswith("data:")
    if element.name not in NOT_ON_PAPER or element.name == "canvas":
        return False
    holders = [element, *element.elements("source")]
    addresses = [holder.attributes.get(key, "") for holder in holders for key in ("src", "data")]
    is_within = any(address.startswith("data:") for address in addresses)
    if "srcdoc" in element.attributes:
        return 'src="http' in element.attributes["srcdoc"]
    return not is_within


def _showable(element: Element, place: Place, is_typed: bool) -> list[Node] | None:
    if is_unshowable(element, place.for_print):
        return [note(place.where, f"<{element.name}>")]
    if styles.is_hidden(element) or _holds_only_a_fallback(element, place.for_print):
        return [element]  # no file is read for it
    if element.name != "img":
        return None
    if "src" not in element.attributes and not is_typed:
        return [] if place.for_print else None  # a script is to fill it
    if embedding.is_too_small_to_see(element):
        return []
    try:
        element.attributes["src"] = embedding.embedded(element, place.attachments, place.folder)
    except embedding.UnshowableError as error:
        if is_typed and isinstance(error, embedding.MissingError):
            raise ReportError(f"{error} is missing") from None
        stand_in = note(place.where, str(error))
        home.abbreviate(stand_in)
        return [stand_in]
    return None


def _holds_only_a_fallback(element: Element, for_print: bool) -> bool:
    return not for_print and element.name in (*NOT_ON_PAPER, "noscript", "meter", "progress")
