r"""Give the displayed formulas of a Markdown cell their numbers.

What comes out is a form that JupyterLab shows too: an anchor and a \tag. It cannot keep \label,
which JupyterLab calls multiply defined as soon as its cell is edited. Among several rows, a
comment %\label{name} remembers which row an anchor belongs to.
"""

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..formulas.tex import TAG, split_rows
from ..mathtext import Formula, scan
from .edits import Edit, edited

# Given a row's \tag, if it has one, and its labels, this says what its number is.
Assign = Callable[[str | None, list[str]], str]

ANCHOR = re.compile(r'<span id="(?P<name>[^"]*)"></span>[\s>]*')
ENVIRONMENT = re.compile(
    r"""
    \\begin \s* \{
        (?P<name>
            equation | multline
          | (?P<has_rows> align | alignat | flalign | gather | eqnarray )
        )
        (?P<star> \*? )
    \}
    """,
    re.VERBOSE,
)
LABEL = re.compile(r"\\label\s*\{(?P<name>[^{}]*)\}")
REMEMBERED_LABEL = re.compile(r"%\\label\{(?P<name>[^{}]*)\}")
NO_NUMBER = re.compile(r"\\no(?:tag|number)")
ANY_TAG = re.compile(r"\\tag(?![A-Za-z])")
COMMENT = re.compile(
    r"""
      (?P<text> \\text [a-z]* \{ [^{}$]* \} )  # here a percent sign is printed
    | \\ .
    | (?P<comment> % .* )
    """,
    re.VERBOSE,
)
MARGIN = re.compile(r"^(?:[ >]|[-+*] |\d+[.)] )*")
TOKEN = re.compile(r"\\.|\S")  # "\ " is a token too


def numbered(source: str, assign: Assign) -> str:
    edits: list[Edit] = []
    for formula in scan(source).formulas:
        if formula.is_display:
            edits += _Display(source, formula).edits(assign)
    return edited(source, edits)


def bare_tex(source: str, formula: Formula) -> str:
    """The source up to the end of this formula's TeX, with all but that TeX turned to spaces.

    Comments and the > signs of a quotation are spaces too, and every position is the source's.
    """
    start = formula.start + len(formula.opening)
    typed = source[start : formula.end - len(formula.closing)]
    lines = zip(formula.tex.split("\n"), typed.split("\n"), strict=True)
    unquoted = "\n".join(line.rjust(len(typed_line)) for line, typed_line in lines)
    return " " * start + COMMENT.sub(_without_comment, unquoted)


def _without_comment(token: re.Match[str]) -> str:
    if token["comment"]:
        return " " * len(token[0])
    return token[0].replace("%", "?") if token["text"] else token[0]


@dataclass(frozen=True)
class _Row:
    start: int
    stop: int  # where a \tag must come before
    end: int  # past `stop` in the last row, since a \label may follow the \end


class _Display:
    def __init__(self, source: str, formula: Formula) -> None:
        self.source = source
        self.start = formula.start
        self.tex = bare_tex(source, formula)
        self.anchors = _anchors_before(source, formula.start)
        self.environment = ENVIRONMENT.search(self.tex)
        self.has_rows = bool(self.environment and self.environment["has_rows"])
        self.numbers_itself = bool(self.environment and not self.environment["star"])

    def edits(self, assign: Assign) -> Iterator[Edit]:
        rows = self._rows()
        named = {name for row in rows for name in self._names(row)}
        unclaimed = [name for name in self.anchors if name not in named]
        for row in rows:
            names = self._names(row)
            if tag := TAG.search(self.tex, row.start, row.end):
                typed = self.source[tag.start(1) : tag.end(1)]
                yield Edit(*tag.span(1), assign(typed, unclaimed + names))
                yield from self._finish(row, "")
            elif self._wants_number(row):
                number = assign(None, unclaimed + names)
                yield from self._finish(row, rf" \tag{{{number}}}")
            else:
                continue
            unclaimed = []  # they name the first row that has a number

    def _rows(self) -> list[_Row]:
        start, end = self.start, len(self.tex)
        if not self.environment:
            return [_Row(start, end, end)]
        closing = self.tex.rfind(rf"\end{{{self.environment['name']}")
        stop = closing if closing > 0 else end
        rows = []
        if self.has_rows:
            for text in split_rows(self.tex[start:stop], depth=1)[:-1]:
                row_end = start + len(text)
                rows.append(_Row(start, row_end, row_end))
                start = row_end + len(r"\\")
        return [*rows, _Row(start, stop, end)]

    def _labels(self, row: _Row) -> list[re.Match[str]]:
        return [*LABEL.finditer(self.tex, row.start, row.end)]

    def _names(self, row: _Row) -> list[str]:
        """Without its anchor, a label in a comment is just a comment."""
        remembered = REMEMBERED_LABEL.findall(self.source, row.start, row.end)
        names = [name for name in remembered if name in self.anchors]
        return names + [label["name"] for label in self._labels(row)]

    def _wants_number(self, row: _Row) -> bool:
        tex = self.tex[row.start : row.end]
        is_empty = not self.tex[row.start : row.stop].strip()
        if is_empty or NO_NUMBER.search(tex) or ANY_TAG.search(tex):
            return False
        return self.numbers_itself or bool(self._names(row))

    def _finish(self, row: _Row, new_tag: str) -> Iterator[Edit]:
        """Turn the row's labels into anchors, and end the row with `new_tag`."""
        labels = self._labels(row)
        for label in labels:
            if label["name"] not in self.anchors:
                anchor = f'<span id="{_as_attribute(label["name"])}"></span>'
                yield Edit(self.start, self.start, anchor)
        tex = LABEL.sub(lambda label: " " * len(label[0]), self.tex[row.start : row.stop])
        end = row.start + max((token.end() for token in TOKEN.finditer(tex)), default=0)
        yield Edit(end, end, new_tag)
        yield from map(self._removed, labels)
        if labels and self.has_rows:
            yield Edit(end, end, self._reminder(labels, end))

    def _reminder(self, labels: list[re.Match[str]], position: int) -> str:
        """The comment for this position. What else is on the line moves down, out of its way."""
        comment = "".join(rf" %\label{{{label['name']}}}" for label in labels)
        rest_of_line = self.source[position:].partition("\n")[0]
        if not LABEL.sub("", rest_of_line).strip():
            return comment
        opening = self.source[: self.start].rpartition("\n")[2]
        margin = re.sub("[^>]", " ", MARGIN.findall(opening)[0])  # to stay in a quotation or list
        return f"{comment}\n{margin}"

    def _removed(self, label: re.Match[str]) -> Edit:
        """A blank line would end the formula, so a label on a line of its own takes the line."""
        line_start = self.tex.rfind("\n", 0, label.start())
        line_end = self.tex.find("\n", label.end())
        before = self.tex[line_start : label.start()]
        after = self.source[label.end() : line_end]
        if line_start >= 0 and line_end >= 0 and not (before + after).strip():
            return Edit(line_start, line_end, "")
        would_join_letters = self.tex[label.end() : label.end() + 1].isalpha()
        return Edit(*label.span(), " " if would_join_letters else "")


def _anchors_before(source: str, position: int) -> list[str]:
    names: list[str] = []
    for anchor in reversed([*ANCHOR.finditer(source, 0, position)]):
        if anchor.end() != position or not scan(source).is_prose(anchor.start()):
            break
        names.insert(0, html.unescape(anchor["name"]))
        position = anchor.start()
    return names


def _as_attribute(name: str) -> str:
    return re.sub(r"[^\w:. -]", lambda character: f"&#{ord(character[0])};", name)
