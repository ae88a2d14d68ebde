"""Nothing leaves the page, and what belongs together stays together."""

import re

import pytest
from pypdf import PdfReader

from ..support import build, code, save_notebook, shows, text_of
from .support import (
    find,
    html,
    html_table,
    letters,
    pdf,
    picture,
    stream,
    warned_cells,
)


def test_a_display_breaks_its_lines_and_a_long_table_repeats_its_header(tmp_path):
    tall = "| label |\n|-|\n" + "| 0 |\n" * 70
    report = build(tmp_path, save_notebook(tmp_path / "n.ipynb", r"$$11 \\ 22$$", tall))
    assert re.search(r"1\s?1\s*\n\s*2\s?2", PdfReader(report).pages[0].extract_text())
    assert text_of(report).count("label") == 2


def test_a_header_cell_spans_no_further_than_the_header(tmp_path):
    table = "<table><thead><tr><th rowspan=5>top<tbody><tr><td>under</table>"
    assert shows(text_of(build(tmp_path, save_notebook(tmp_path / "n.ipynb", table))), "top under")


def is_legible(found):
    return all(letter.is_inside_margins and letter.size > 6.99 for letter in found)


@pytest.mark.parametrize("environment", ["align", "gather"])
def test_a_long_derivation_breaks_between_rows_and_keeps_their_numbers(tmp_path, environment):
    rows = r" \\ ".join(rf"\text{{row{n}z}} = \sum_k^K" for n in range(1, 27))
    found = letters(pdf(tmp_path, rf"\begin{{{environment}}} {rows} \end{{{environment}}}"))
    for n in range(1, 27):
        row = find(found, f"row{n}z")
        numbers = [c for c in found if c.page == row[0].page and c.left > 490]
        beside = [c.text for c in numbers if abs(c.bottom - row[0].bottom) < 1]
        assert "".join(beside) == str(n)
        assert is_legible(row)
    assert found[-1].page == 2


def test_a_long_derivation_with_one_number_breaks_too(tmp_path):
    rows = r" \\ ".join(rf"a &= \text{{row{n}z}}" for n in range(70))
    found = letters(pdf(tmp_path, rf"$$\begin{{aligned}} {rows} \end{{aligned}} \tag{{7}}$$"))
    assert is_legible(found)
    assert find(found, "row69z")[0].page == 2


def test_tables_of_tall_things_break_between_rows(tmp_path):
    (tmp_path / "tall.png").write_bytes(picture(50, 200))
    vector = r"$\begin{pmatrix} 1 \\ 0 \\ 0 \\ 1 \end{pmatrix}$"
    for thing in (vector, "![](tall.png)"):
        table = "| a | b |\n|-|-|\n" + "".join(f"| row{n}z | {thing} |\n" for n in range(15))
        found = letters(pdf(tmp_path, table))
        assert is_legible(found)
        assert (
            len({(row.page, row.bottom) for row in (find(found, f"row{n}z")[0] for n in range(15))})
            == 15
        )


def test_a_tall_figure_keeps_its_caption(tmp_path):
    tall = '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="3000"/>'
    found = letters(pdf(tmp_path, code("", {"image/svg+xml": tall}), "**Figure.** Tall."))
    assert is_legible(find(found, "Figure1Tall"))
    assert found[-1].page == 1


def test_a_wide_table_continues_below_with_its_first_column(tmp_path, capsys):
    rows = [["first", *(f"0.1234{n:02}" for n in range(20))]]
    report = pdf(tmp_path, html(html_table(rows)))
    assert re.fullmatch(r".*first( 0\.\d+)+ first( 0\.\d+)+", text_of(report))
    assert re.findall(r"0\.\d+", text_of(report)) == rows[0][1:]
    assert is_legible(letters(report))
    assert warned_cells(capsys) == []


def test_each_level_of_an_index_is_repeated(tmp_path):
    table = "<table><tr><th>outer<th>inner" + "<td>0.123456" * 20
    assert text_of(pdf(tmp_path, html(table))).count("outer inner") == 2


def test_what_must_be_tiny_gets_a_warning(tmp_path, capsys):
    wide = r"\dfrac{1}{" + "x + " * 50 + "1}"
    tall = r"\begin{pmatrix}" + r"1 \\" * 90 + r"\end{pmatrix}"
    report = pdf(tmp_path, "fine", f"$${wide}$$", f"${tall}$", f"| a |\n|-|\n| ${wide}$ |")
    assert set(warned_cells(capsys)) == {2, 3, 4}
    assert all(letter.is_inside_margins for letter in letters(report))


def anew(cell):
    """A copy with an id of its own."""
    return cell if isinstance(cell, str) else code(cell.source, *(out.data for out in cell.outputs))


@pytest.mark.parametrize(
    "cells",
    [
        ["lead\n\n$$\\text{follows}$$"],
        ["lead\n$$\\text{follows}$$"],
        ["lead", '<span id="a"></span>\n$$\\text{follows}$$'],
        ["lead", code("follows")],
        [code("lead", {"text/plain": "follows"})],
    ],
)
def test_a_lead_stays_with_what_follows(tmp_path, cells):
    """One of these fillers leaves room on its page for the lead alone."""
    book = []
    for lines in range(44, 54):
        book += ["\\newpage\n\n" + "x<br>" * lines + "x", *map(anew, cells)]
    text = [sheet.extract_text() for sheet in PdfReader(pdf(tmp_path, *book)).pages]
    assert {"x" in sheet for sheet in text if "lead" in sheet} == {True, False}
    assert all(("lead" in sheet) == shows(sheet, "follows") for sheet in text)


def test_a_long_call_in_a_listing_can_be_copied(tmp_path):
    call = "check(formula=average_precision(is_relevant))"
    text = PdfReader(pdf(tmp_path, code(call), code("x", {"text/plain": call}))).pages[0]
    assert text.extract_text().count(call) == 2


@pytest.mark.parametrize(
    ("attribute", "neighbour"),
    [('valign="top"', "cave"), ("", "cave"), ('style="vertical-align: bottom"', "void")],
)
def test_a_groups_label_stands_beside_its_first_row(tmp_path, attribute, neighbour):
    table = f"<table><tr><th rowspan=3 {attribute}>zone<td>cave<tr><td>moon<tr><td>void"
    found = letters(pdf(tmp_path, html(table)))
    assert find(found, "zone")[0].bottom == pytest.approx(find(found, neighbour)[0].bottom, abs=1)


@pytest.mark.parametrize("cell", [code, stream, "`{}`".format, str])
def test_a_line_that_must_wrap_is_copied_with_nothing_added(tmp_path, cell):
    line = "x=f(" + ",".join(f"a{n}" for n in range(90)) + ")"
    report = pdf(tmp_path, cell(line))
    assert line in PdfReader(report).pages[0].extract_text().replace("\n", "")
    assert is_legible(letters(report))


@pytest.mark.parametrize(
    "block",
    [
        "<pre>aa bb</pre>",
        "<table><tr><td>aa<td>bb</table>",
        "<figure><figcaption>aa bb</figcaption></figure>",
        '<div style="background: yellow">aa bb</div>',
        r"$$\text{aa} + \text{bb}$$",
    ],
)
def test_a_block_in_a_cell_has_its_natural_size(tmp_path, capsys, block):
    found = letters(pdf(tmp_path, html(html_table([[block, "cc"]]))))
    first, second, neighbour = (find(found, word)[0] for word in ("aa", "bb", "cc"))
    assert first.right < second.left < neighbour.left - 10
    assert first.bottom == pytest.approx(second.bottom, abs=1)
    assert first.size > 8
    assert warned_cells(capsys) == []


def test_a_short_listing_in_a_list_stays_whole(tmp_path):
    item = "- item\n\n  ```\n" + "".join(f"  row{n}z\n" for n in range(12)) + "  ```"
    found = letters(pdf(tmp_path, "x<br>" * 45, item))
    assert find(found, "row0z")[0].page == find(found, "row11z")[0].page == 2
