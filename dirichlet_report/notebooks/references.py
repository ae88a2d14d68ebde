r"""Make each \eqref, \ref and [(5)](#name) show the number of its equation."""

import html
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt

from ..mathtext import BLANK_LINE, Formula, scan
from .edits import Edit, edited
from .equation_tags import bare_tex

REFERENCE = re.compile(r"\\(?P<eq>eq)?ref\{(?P<label>[^{}]*)\}")
LINK = re.compile(
    r"""
    \[ \( (?P<number> [\w.]+ ) \) \]
    \( (?P<file> [^()\#:\s]* ) \# (?P<label> [^()\s]+ ) \)
    """,
    re.VERBOSE,
)
PARSER = MarkdownIt()


@dataclass(frozen=True)
class Target:
    notebook: Path
    number: str
    is_unique: bool = True  # no other notebook has its label


@dataclass(frozen=True)
class Resolver:
    """For one cell of the notebook at `path`.

    `by_link` is given a link's file, label and number, and gives None if it leads to no equation.
    """

    path: Path
    by_label: Callable[[str], Target]
    by_link: Callable[[Path, str, str], Target | None]

    def for_report(self, source: str) -> str:
        edits = [*self._links(source)]
        for formula in scan(source).formulas:
            if reference := _lone_reference(formula):
                edits += self._as_link(source, formula, reference, to_store=False)
            elif REFERENCE.search(formula.tex):
                edits += self._inside(source, formula)
        return edited(source, edits)

    def to_store(self, source: str) -> str:
        r"""Only a link [(5)](#name) can follow its equation later, so any other form stays."""
        edits = [edit for edit in self._links(source) if edit.text.isdecimal()]
        for formula in scan(source).formulas:
            reference = _lone_reference(formula)
            if reference and reference["eq"]:
                edits += self._as_link(source, formula, reference, to_store=True)
        return edited(source, edits)

    def _links(self, source: str) -> Iterator[Edit]:
        for link in LINK.finditer(source):
            if not scan(source).is_prose(link.start()):
                continue
            file = self.path.parent / (unquote(link["file"]) or self.path.name)
            if target := self.by_link(file.resolve(), unquote(link["label"]), link["number"]):
                yield Edit(*link.span("number"), _as_markdown(target.number))

    def _inside(self, source: str, formula: Formula) -> Iterator[Edit]:
        for reference in REFERENCE.finditer(bare_tex(source, formula)):
            target = self.by_label(reference["label"])
            yield Edit(*reference.span(), _shown(reference, target.number))

    def _as_link(
        self, source: str, formula: Formula, reference: re.Match[str], to_store: bool
    ) -> Iterator[Edit]:
        target = self.by_label(reference["label"])
        text = _shown(reference, _as_markdown(target.number))
        address = self._address(target, reference["label"])
        in_markdown = Edit(formula.start, formula.end, f"[{text}]({address})")
        in_html = Edit(formula.start, formula.end, f'<a href="{html.escape(address)}">{text}</a>')
        has_one_number = target.is_unique and target.number.isdecimal()
        can_follow = has_one_number and LINK.fullmatch(in_markdown.text)
        if can_follow and _read_alike(source, in_markdown, in_html):
            yield in_markdown
        elif not to_store:
            yield in_html

    def _address(self, target: Target, label: str) -> str:
        if target.notebook == self.path:
            return f"#{quote(label)}"
        try:
            file = quote(Path(os.path.relpath(target.notebook, self.path.parent)).as_posix())
        except ValueError:  # on another drive
            file = f"file:{quote(target.notebook.as_posix())}"
        return f"{file}#{quote(label)}"


def _read_alike(source: str, in_markdown: Edit, in_html: Edit) -> bool:
    """Markdown's own link fails in a block of HTML, in another link and after a "!"."""
    before = BLANK_LINE.split(source[: in_html.start])[-1].lstrip()
    after = BLANK_LINE.split(source[in_html.end :])[0]
    first, second = (PARSER.render(before + link.text + after) for link in (in_markdown, in_html))
    return first == second


def _lone_reference(formula: Formula) -> re.Match[str] | None:
    return None if formula.is_display else REFERENCE.fullmatch(formula.tex.strip())


def _shown(reference: re.Match[str], number: str) -> str:
    return f"({number})" if reference["eq"] else number


def _as_markdown(number: str) -> str:
    r"""A \tag holds text, such as * or A_1, and formulas between dollars."""
    return re.sub(r"(?P<formula>\$[^$]*\$)|[^\w. ]|_", _escaped, number)


def _escaped(match: re.Match[str]) -> str:
    return match["formula"] or f"&#{ord(match[0])};"
