"""Markup that changes what a text says reaches the PDF: lines, shifts, colours and macros."""

import pytest
import typst
from pypdf import PdfReader

from dirichlet_report.writers import fonts

from ..support import code, shows, text_of
from .support import find, html, letters, page, pdf, pixels, pixels_behind, stream, warned_cells


def ink(report):
    return (255 - pixels(report, scale=3)).sum()


@pytest.mark.parametrize(
    ("plain", "marked"),
    [
        ("$z = 3$", "~~$z = 3$~~"),
        ("$z = 3$", "<u>$z = 3$</u>"),
        ("$z = 3$", "<mark>$z = 3$</mark>"),
        ("$$z = 3$$", "<s>$$z = 3$$</s>"),
        ("twelve", "<del>twelve</del>"),
        ("twelve", '<span style="text-decoration: line-through">twelve</span>'),
        ("twelve", '<span style="text-decoration-line: overline">twelve</span>'),
        ("twelve", "<q>twelve</q>"),
    ],
)
def test_a_mark_on_a_formula_or_on_text_is_drawn(tmp_path, plain, marked):
    assert ink(pdf(tmp_path, marked)) > ink(pdf(tmp_path, plain)) + 5000


@pytest.mark.parametrize(
    ("markup", "direction"),
    [
        ("<sup>$8$</sup>", 1),
        ("<sub>$8$</sub>", -1),
        ("<sup>8</sup>", 1),
        ('<span style="vertical-align: super">8</span>', 1),
        ('<sup style="vertical-align: 0.4em">8</sup>', 1),
        ('<sup style="vertical-align: baseline; position: relative; top: -0.5em">8</sup>', 1),
        ('<span style="vertical-align: 0.4em">8</span>', 1),
        ('<span style="vertical-align: -4px">8</span>', -1),
        ('<span style="position: relative; top: -0.5em">8</span>', 1),
    ],
)
def test_a_superscript_is_raised_and_a_subscript_lowered(tmp_path, markup, direction):
    base, script = find(letters(pdf(tmp_path, f"m{markup}", date="now")), "m8")
    assert direction * (script.bottom - base.bottom) > 1


def test_white_space_that_css_keeps_is_kept(tmp_path):
    cell = html('<table><td style="white-space: pre-wrap">ab\ncd</table>')
    _, above, below, _ = find(letters(pdf(tmp_path, cell)), "abcd")
    assert below.top < above.bottom


def test_css_can_number_a_list_with_letters(tmp_path):
    report = pdf(tmp_path, '<ol style="list-style-type: upper-roman"><li>x<li>y</ol>')
    assert shows(text_of(report), "I. x II. y")


def test_printed_colours_are_kept_and_printed_html_stays_text(tmp_path):
    cell = stream("<b>0</b> \x1b[41mmarked\x1b[0m\x1b[K 3\n")
    report = pdf(tmp_path, cell)
    assert shows(text_of(report), "<b>0</b> marked 3")
    assert (0xE7, 0x5C, 0x58) in pixels_behind(report, "marked")
    assert "#e75c58" in page(tmp_path, cell).find("span", string="marked")["style"]


@pytest.mark.parametrize("tag", ["remove-cell", "remove-output"])
def test_a_macro_holds_although_its_cell_is_hidden(tmp_path, tag):
    definition = code("", {"text/latex": r"$\newcommand{\mine}{7777}$"}, tags=[tag])
    report = pdf(tmp_path, definition, r"$\mine$")
    assert shows(PdfReader(report).pages[0].extract_text(), "7777")


def test_a_traceback_inside_a_warning_goes_with_it(tmp_path, capsys):
    stderr = (
        "/lib/a.py:7: FitFailedWarning: \nTraceback (most recent call last):\n"
        '  File "/lib/b.py", line 3, in fit\n    fit()\nValueError: bad C\n\n  warn()\nmine\n'
    )
    assert text_of(pdf(tmp_path, stream(stderr, "stderr"))).endswith("print() mine")
    assert "bad C" in capsys.readouterr().err


@pytest.mark.parametrize(
    "cell",
    [
        code("print(42)", {"text/plain": "42"}, tags=["summary"]),
        html("<style>.solution {display: none}</style>"),
        "$$\nx = 1\n\n$$",
        "---\ntitle: Homework\nStudent ID: 0123456\n---",
    ],
)
def test_what_will_not_come_out_as_meant_gets_a_warning(tmp_path, capsys, cell):
    pdf(tmp_path, cell)
    assert set(warned_cells(capsys)) == {1}


def test_an_empty_table_needs_no_note(tmp_path, capsys):
    empty = '<table><thead><tr style="text-align: right;"><th></th></tr></thead></table>'
    assert "Not shown" not in text_of(pdf(tmp_path, html(empty)))
    assert warned_cells(capsys) == []


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<ol style="list-style: none"><li>150<li>5</ol>', "150 5"),
        ('<ul style="list-style-type: none"><li>150<li>5</ul>', "150 5"),
        ("<style>li {display: inline}</style><ol><li>150<li>5</ol>", "150 5"),
        ('<ol><li style="list-style: none">150<li>5</ol>', "150 2. 5"),
    ],
)
def test_an_item_with_no_marker_gains_none(tmp_path, markup, expected):
    assert text_of(pdf(tmp_path, html(markup), date="now")) == f"n now {expected}"


@pytest.mark.parametrize("items", ["<ol><li>10<li>11</ol>", "<dl><dt>10<dd>11</dl>"])
def test_inline_items_share_a_line_and_stay_apart(tmp_path, items):
    vector = html(f"<style>li, dt, dd {{display: inline-block}}</style>{items}")
    _, end, start, _ = find(letters(pdf(tmp_path, vector, date="now")), "1011")
    assert start.bottom == pytest.approx(end.bottom, abs=1)
    assert start.left - end.right > 5


@pytest.mark.parametrize(
    "wrapper",
    [
        '<p dir="rtl">{}</p>',
        '<p dir="auto">{}</p>',
        '<div style="direction: rtl">\n\n{}\n\n</div>',
        '<ul dir="rtl"><li>{}</ul>',
    ],
)
def test_text_can_run_from_the_right_while_its_formulas_do_not(tmp_path, wrapper):
    long_formula = r"$\text{first} + " + "x + " * 9 + r"\text{last}$"
    found = letters(pdf(tmp_path, wrapper.format(f"קודם MLE ואחר MAP בסוף {long_formula}")))
    lefts = [find(found, word)[0].left for word in ("first", "last", "MAP", "MLE")]
    assert lefts == sorted(lefts)
    assert lefts[-1] > 450


@pytest.mark.skipif(not fonts.for_devanagari(typst.Fonts()), reason="no font for Devanagari")
@pytest.mark.parametrize("source", ["शर्मा", "`शर्मा`", r"$\text{शर्मा}$"])
def test_devanagari_is_not_set_in_the_font_for_mathematics(tmp_path, capsys, source):
    used = PdfReader(pdf(tmp_path, source)).pages[0]["/Resources"]["/Font"].values()
    assert [font["/BaseFont"] for font in used if "Math" in font["/BaseFont"]] == []
    assert warned_cells(capsys) == []


def test_devanagari_with_no_font_to_join_it_gets_a_warning(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(fonts, "DEVANAGARI_FONTS", ())
    assert shows(text_of(pdf(tmp_path, "श")), r"\u0936")
    assert warned_cells(capsys) == [1]
