"""Whatever a notebook holds is in its PDF: in order, inside the margins and legible."""

import random
from itertools import count

import pytest

from ..support import code
from .support import html, html_table, letters, pdf, picture, stream, warned_cells

FILLER = ("a", "of", "the", "prior", "estimate", "probabilities", "0.123456")
SMALLEST_TYPE = 6.99


class Author:
    """Writes random cells. `markers` are the words of the last one, in the order of reading."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.serials = count()
        self.markers = []

    def cell(self, kind=None):
        self.markers = []
        kinds = [self.paragraphs, self.nested_list, self.table, self.listing, self.output]
        kinds += [self.html_output, self.derivation, self.long_formula, self.matrix, self.figure]
        kinds += [self.table_of_tall_things, self.nested_blocks]
        return (kind or self.random.choice(kinds))()

    def size(self, most):
        """Mostly small, and now and then near the most."""
        return round(most ** self.random.random())

    def marker(self):
        self.markers.append(f"Q{next(self.serials)}Z")
        return self.markers[-1]

    def words(self, most):
        filler = self.random.choices(FILLER, k=self.size(most) - 1)
        return " ".join([*filler, self.marker()])

    def symbol(self):
        return rf"\text{{{self.marker()}}}"

    def phrase(self, most):
        match self.random.randrange(6):
            case 0:
                return f"${self.symbol()} + x$"
            case 1:
                return f"`{self.words(most)}`"
            case 2:
                return "w" * self.size(150) + self.marker()
        return self.words(most)

    def paragraphs(self):
        return "\n\n".join(self.phrase(400) for _ in range(self.size(8)))

    def nested_list(self):
        bullet = self.random.choice(["- ", "1. "])
        indents = (" " * len(bullet) * depth for depth in range(self.size(24)))
        return "\n".join(f"{indent}{bullet}{self.phrase(30)}" for indent in indents)

    def rows(self, make_cell):
        columns = self.size(30)
        rows = [[make_cell(6) for _ in range(columns)] for _ in range(self.size(240 // columns))]
        if columns > 1:  # a wide table is read in parts, and wrapped cells share their lines
            self.markers = [set(self.markers)]
        return rows

    def table(self):
        header, *rest = self.rows(self.phrase)
        return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["-"] * len(header), *rest))

    def table_of_tall_things(self):
        vector = r"$\begin{pmatrix} 1 \\ 2 \\ 3 \\ 4 \\ 5 \end{pmatrix}$"
        thing = self.random.choice([vector, '<img src="tall.png" width="80">'])
        rows = (f"| {self.marker()} | {thing} |" for _ in range(self.random.randrange(1, 30)))
        return "\n".join(["| a | b |", "|-|-|", *rows])

    def html_output(self):
        return html(html_table(self.rows(self.words)))

    def nested_blocks(self):
        blocks = self.table_of_blocks(depth=1)
        self.markers = [set(self.markers)]
        return html(blocks)

    def table_of_blocks(self, depth):
        columns = self.size(4)
        return html_table([self.block(depth) for _ in range(columns)] for _ in range(self.size(3)))

    def block(self, depth):
        match self.random.randrange(7 if depth else 6):
            case 0:
                return f"<pre>{self.words(12)}\n{self.words(12)}</pre>"
            case 1:
                caption = f"<figcaption>{self.words(20)}</figcaption>"
                return f'<figure><img src="tall.png">{caption}</figure>'
            case 2:
                return f"$${self.sum(5)}$$"
            case 3:
                return f'<div style="background: yellow">{self.words(30)}</div>'
            case 4:
                return f"<ol><li>{self.words(20)}<li>{self.words(20)}</ol>"
            case 5:
                return rf"<p>{self.words(9)} $${self.sum(3)} \tag{{7}}$$</p>"
        return self.table_of_blocks(depth - 1)

    def lines(self):
        return "\n".join(self.words(40) for _ in range(self.size(120)))

    def listing(self):
        return code(self.lines())

    def output(self):
        return stream(self.lines())

    def sum(self, most):
        return " + ".join(self.symbol() for _ in range(self.size(most)))

    def derivation(self):
        rows = r" \\ ".join(rf"x &= \sum_k^K {self.sum(25)}" for _ in range(self.size(40)))
        return rf"\begin{{align}} {rows} \end{{align}}"

    def long_formula(self):
        dollars = self.random.choice(["$", "$$"])
        return f"{dollars}{self.sum(80)}{dollars}"

    def matrix(self):
        columns = self.size(25)
        rows = (" & ".join(self.symbol() for _ in range(columns)) for _ in range(self.size(90)))
        return r"$$\begin{pmatrix}" + r" \\ ".join(rows) + r"\end{pmatrix}$$"

    def figure(self):
        size = f'width="{self.size(2000) + 1}"'
        return f'<img src="tall.png" {size}>\n\n**Figure.** {self.words(600)}'


def is_overprinted(letter, all_letters):
    across, up = (letter.left + letter.right) / 2, (letter.bottom + letter.top) / 2
    others = (c for c in all_letters if c.page == letter.page and c is not letter)
    return any(c.left < across < c.right and c.bottom < up < c.top for c in others)


def faults(cells, report):
    """The numbers of the cells whose markers are missing, out of order or illegible."""
    found = letters(report)
    text = "".join(letter.text for letter in found)
    start = 0
    for number, markers in enumerate(cells, start=1):
        for group in markers:
            words = [group] if isinstance(group, str) else group
            places = {word: text.find(word, start) for word in words}
            shown = [c for word, place in places.items() for c in found[place : place + len(word)]]
            is_legible = all(c.is_inside_margins and c.size > SMALLEST_TYPE for c in shown)
            is_covered = any(is_overprinted(c, found) for c in shown if c.text == "Z")
            if -1 in places.values() or is_covered or not is_legible:
                yield number
            start = max(start, *places.values())


@pytest.mark.parametrize("seed", range(6))
def test_every_marker_is_printed_or_its_cell_is_named(tmp_path, capsys, seed):
    (tmp_path / "tall.png").write_bytes(picture(40, 90))
    author = Author(seed)
    cells, markers = zip(*((author.cell(), author.markers) for _ in range(14)), strict=True)
    report = pdf(tmp_path, *cells, paper=author.random.choice(["a4", "letter"]))
    warned = set(warned_cells(capsys))
    assert set(faults(markers, report)) <= warned
    assert len(warned) <= 3  # or warning of everything would pass


@pytest.mark.parametrize("seed", range(3))
def test_blocks_in_a_tables_cells_are_printed_whole(tmp_path, capsys, seed):
    (tmp_path / "tall.png").write_bytes(picture(40, 90))
    author = Author(seed)
    written = ((author.cell(author.nested_blocks), author.markers) for _ in range(6))
    cells, markers = zip(*written, strict=True)
    assert list(faults(markers, pdf(tmp_path, *cells))) == []
    assert warned_cells(capsys) == []
