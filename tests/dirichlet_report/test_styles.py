"""CSS that changes what a page says reaches the PDF."""

import nbformat
import pytest
from pypdf import PdfReader

from ..support import build, save_notebook, text_of
from .support import html, pdf, pixels_behind, warned_cells


def test_page_breaks(tmp_path):
    raw, css = (
        nbformat.v4.new_raw_cell("\\clearpage\n"),
        '<div style="page-break-after: always"></div>',
    )
    path = save_notebook(tmp_path / "n.ipynb", "A\n\n\\newpage", "B", raw, "C", css, "D")
    pages = [sheet.extract_text().split()[-2:] for sheet in PdfReader(build(tmp_path, path)).pages]
    assert pages == [["A", "1"], ["B", "2"], ["C", "3"], ["D", "4"]]


WHITE, BLACK, NAVY, YELLOW = (255, 255, 255), (0, 0, 0), (0, 0, 128), (255, 255, 0)


@pytest.mark.parametrize(
    ("cell", "colours"),
    [
        ('<div style="background-color: navy; color: white">word</div>', {NAVY, WHITE}),
        ('<div style="background: navy; color: white"><h1>word</h1></div>', {NAVY, WHITE}),
        ('<div style="background: navy; color: white">\n\n$\\text{word}$\n\n</div>', {NAVY, WHITE}),
        (
            '<span style="background: rgb(0 0 128); color: #fff">$\\text{word}$</span>',
            {NAVY, WHITE},
        ),
        ('<p style="background: navy; background-image: none">word</p>', {NAVY, BLACK}),
        ('<span style="background: yellow">word</span>', {YELLOW, BLACK}),
        (html('<table><tr><td style="background: yellow">word</table>'), {YELLOW, BLACK}),
        (html('<table><tr style="background: navy; color: white"><td>word</table>'), {NAVY, WHITE}),
        (
            html("<style>#a {background: yellow} td {background: red}</style><table><td id=a>word"),
            {YELLOW, BLACK},
        ),
        (
            '<div style="background: linear-gradient(red, blue); color: white">word</div>',
            {WHITE, BLACK},
        ),
    ],
)
def test_text_stands_out_from_its_background(tmp_path, cell, colours):
    assert colours <= pixels_behind(pdf(tmp_path, cell), "word")


def test_a_background_that_is_left_out_gets_a_warning(tmp_path, capsys):
    fills = ("red", "rgba(0, 0, 0, 0)", "linear-gradient(red 50%, transparent 50%)")
    pdf(tmp_path, *(f'<p style="background: {fill}">bar</p>' for fill in fills))
    assert warned_cells(capsys) == [3]


def test_the_strongest_rule_decides_what_is_hidden(tmp_path):
    output = html(
        "<style>.a {display: block !important} #b {display: block} .b, .c {display: none}"
        "@media print { .d {display: none} } ::nonsense( {}</style>"
        "<p class=a style='display: none'>one<p class=b id=b>two<p class=c>secret<p class=d>three"
    )
    assert text_of(pdf(tmp_path, output)).endswith("one two three")


def test_a_bar_that_loses_its_length_gets_a_warning(tmp_path, capsys):
    box = '<table><td>4<td><div style="background: navy; width: 30%">{}</div></table>'
    pdf(tmp_path, html(box.format("words")), html(box.format("&nbsp;")))
    assert warned_cells(capsys) == [2]


def test_code_is_coloured(tmp_path):
    assert (0, 128, 0) in pixels_behind(pdf(tmp_path, "```python\nlambda: x\n```"), "lambda")
