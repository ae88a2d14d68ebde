"""The document: a tree of HTML's elements, and the few that the report adds."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .. import warn
from ..formulas.mathjax import Drawing, Part

type Node = Element | str
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


@dataclass(eq=False)
class Element:
    name: str
    children: list[Node] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)
    style: dict[str, str] = field(default_factory=dict)  # its CSS, from any source
    role: str = ""  # what it is to the report. Unlike a class, no notebook can set this
    anchor: str = ""  # what links call it, once the notebooks are merged
    markup: str = ""  # the HTML of one that is not taken apart, such as a script

    @property
    def text(self) -> str:
        return "".join(child if isinstance(child, str) else child.text for child in self.children)

    def elements(self, *names: str) -> list[Element]:
        """Its children with one of these names, or else all that are elements."""
        found = [child for child in self.children if isinstance(child, Element)]
        return [child for child in found if child.name in names] if names else found

    def walk(self, *names: str) -> Iterator[Element]:
        """Likewise its descendants, in the order of the text."""
        for child in self.children:
            if isinstance(child, Element):
                if not names or child.name in names:
                    yield child
                yield from child.walk(*names)

    def find(self, *names: str) -> Element | None:
        return next(self.walk(*names), None)

    def formulas(self) -> list[Formula]:
        return [element for element in self.walk() if isinstance(element, Formula)]

    def replace_elements(self, change: Callable[[Element], Sequence[Node] | None]) -> None:
        """`change` gives what takes a descendant's place, or None to keep it and look inside."""
        children: list[Node] = []
        for child in self.children:
            if isinstance(child, str):
                children.append(child)
            elif (replacement := change(child)) is not None:
                children += replacement
            else:
                child.replace_elements(change)
                children.append(child)
        self.children = children

    def replace_text(
        self, change: Callable[[str], Sequence[Node]], skip: Callable[[Element], bool]
    ) -> None:
        children: list[Node] = []
        for child in self.children:
            if isinstance(child, str):
                children += change(child)
                continue
            if not skip(child):
                child.replace_text(change, skip)
            children.append(child)
        self.children = children


@dataclass(eq=False, kw_only=True)
class Formula(Element):
    """Its text is the formula as one would type it."""

    tex: str
    is_display: bool
    ticket: int = -1  # MathJax's, while it draws
    drawing: Drawing = field(default_factory=lambda: Drawing(lines=[]))

    @property
    def text(self) -> str:
        dollars = "$$" if self.is_display else "$"
        return dollars + self.tex + dollars

    @property
    def parts(self) -> list[Part]:
        return [part for line in self.drawing["lines"] for part in line["parts"]]

    @property
    def widest_part(self) -> float:
        return max((part["width"] for part in self.parts), default=0)


@dataclass(eq=False, kw_only=True)
class Cell(Element):
    where: str
    notebook: Path
    tags: Collection[str] = ()
    is_markdown: bool = False


def formula(tex: str, is_display: bool) -> Formula:
    return Formula("span", tex=tex, is_display=is_display)


def note(where: str, what: str) -> Element:
    """What stands in for something that cannot be shown. It always comes with a warning."""
    warn(where, f"{what} cannot be shown, so a note stands in its place")
    return Element("span", [f"[Not shown: {what}]"], role="note")
