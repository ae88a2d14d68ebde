"""Where the formulas of a text are. Dollars pair as in JupyterLab, except that prices stay text.

`scan` reads Markdown, and `scan_text` reads what stands between two tags of an HTML output.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from .markdown_regions import Outline, outline

Kind = Literal["inline", "display", "environment", "reference"]

# A formula reaches past neither of these. The second is why <span>$</span> is a dollar.
BOUNDARY = re.compile(r"\n\s*\n|</[A-Za-z][A-Za-z0-9]*>")
BLANK_LINE = re.compile(r"\n\s*\n")
OPENING = re.compile(
    r"""
      \\\$                                            # an escaped dollar opens nothing
    | (?P<dollars> \$\$? )
    | (?P<bracket> \\\\? [(\[] )
    | \\begin \s* \{ (?P<environment> [A-Za-z]+\*? ) \}
    | (?P<reference> \\(?:eq)?ref \{ [^{}]* \} )
    """,
    re.VERBOSE,
)
PRICES = re.compile(
    r"""
    (?: \$\d [^$\\^_{}]* )+  # a dollar before a digit, and then no TeX
    \$ (?=\d)                # up to the last such dollar
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Formula:
    """`source[start:end]` is the formula as typed, with its delimiters."""

    start: int
    end: int
    kind: Kind
    opening: str  # such as "$$"; an environment and a reference have none
    closing: str
    tex: str  # what stands between the two, less the > signs of a block quote around it

    @property
    def is_display(self) -> bool:
        return self.kind in ("display", "environment")


@dataclass(frozen=True)
class Scan:
    formulas: tuple[Formula, ...]
    verbatim: tuple[range, ...]  # code, comments, and HTML that MathJax is told to ignore
    strays: tuple[int, ...]  # where a delimiter with no partner looks like a mistake

    def is_prose(self, position: int) -> bool:
        """Is this character neither verbatim nor in a formula?"""
        if any(position in stretch for stretch in self.verbatim):
            return False
        return not any(formula.start <= position < formula.end for formula in self.formulas)


@lru_cache(maxsize=1024)  # numbering and printing ask about the same cells
def scan(markdown: str) -> Scan:
    return _Scanner(markdown, outline(markdown)).scan()


def scan_text(text: str) -> Scan:
    return _Scanner(text, Outline(html_blocks=[range(len(text))])).scan()


class _Scanner:
    def __init__(self, source: str, parts: Outline) -> None:
        self.source = source
        self.parts = parts
        self.formulas: list[Formula] = []
        self.unpaired: list[re.Match[str]] = []

    def scan(self) -> Scan:
        for start, end in _between(BOUNDARY, self.source):
            position = start
            while opening := OPENING.search(self.source, position, end):
                position = self._read(opening, end)
        verbatim = (*self.parts.verbatim, *self.parts.indented)
        return Scan(tuple(self.formulas), verbatim, tuple(self._strays()))

    def _read(self, opening: re.Match[str], limit: int) -> int:
        """Take in what opens here, and say where to go on."""
        if not self._can_open(opening):
            return opening.end()
        if prices := PRICES.match(self.source, opening.start(), limit):
            return prices.end()
        formula = self._formula(opening, limit)
        if formula is None:
            self.unpaired.append(opening)
            return opening.end()
        self.formulas.append(self._unquoted(formula))
        self.parts = self.parts.without_those_from(range(formula.start, formula.end))
        return formula.end

    def _can_open(self, opening: re.Match[str]) -> bool:
        position, parts = opening.start(), self.parts
        if opening[0] == r"\$" or _within(position, parts.verbatim, parts.indented, parts.tags):
            return False
        if opening["bracket"]:  # Markdown takes one backslash for itself, except in a block of HTML
            backslashes = 1 if _within(position, parts.html_blocks) else 2
            return opening[0].count("\\") == backslashes
        return True

    def _formula(self, opening: re.Match[str], limit: int) -> Formula | None:
        start, left = opening.start(), opening[0]
        if opening["reference"]:
            return Formula(start, opening.end(), "reference", "", "", left)
        if name := opening["environment"]:
            right = rf"\end{{{name}}}"
        else:
            right = left.replace("(", ")").replace("[", "]")
        end = self._end(right, opening.end(), limit)
        if end is None:
            return None
        if name:
            return Formula(start, end, "environment", "", "", self.source[start:end])
        kind: Kind = "display" if left.endswith(("$$", "[")) else "inline"
        return Formula(start, end, kind, left, right, self.source[opening.end() : end - len(right)])

    def _end(self, closing: str, start: int, limit: int) -> int | None:
        r"""Inside braces, as in \text{$x$}, a delimiter counts only if there is no other."""
        tokens = re.compile(rf"{re.escape(closing)}|\\.|[{{}}]", re.DOTALL)
        depth = 0
        in_braces = None
        for token in tokens.finditer(self.source, start, limit):
            if token[0] == "{":
                depth += 1
            elif token[0] == "}":
                depth = max(depth - 1, 0)
            elif token[0] == closing and not _within(token.start(), self.parts.verbatim):
                if depth == 0:
                    return token.end()
                in_braces = in_braces or token.end()
        return in_braces

    def _unquoted(self, formula: Formula) -> Formula:
        depth = sum(formula.start in quote for quote in self.parts.quotes)
        tex = re.sub(rf"\n(?:[ \t]*>){{0,{depth}}}", "\n", formula.tex)
        return replace(formula, tex=tex)

    def _strays(self) -> Iterator[int]:
        """A lone dollar is a dollar, unless its paragraph has a formula that it may have upset."""
        paragraphs = [range(start, end) for start, end in _between(BLANK_LINE, self.source)]
        for opening in self.unpaired:
            paragraph = next(p for p in paragraphs if opening.start() in p)
            has_formula = any(formula.start in paragraph for formula in self.formulas)
            is_disarmed = self.source.startswith("</", opening.end())
            rest = self.source[opening.end() :]
            is_cut_display = opening[0] == "$$" and ("\\" in rest or "$$" in rest)
            is_suspect = opening["dollars"] and not is_disarmed and (has_formula or is_cut_display)
            if is_suspect or opening["environment"]:
                yield opening.start()


def _within(position: int, *lists: list[range]) -> bool:
    return any(position in stretch for stretches in lists for stretch in stretches)


def _between(separator: re.Pattern[str], text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for match in separator.finditer(text):
        yield start, match.start()
        start = match.end()
    yield start, len(text)
