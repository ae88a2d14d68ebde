"""An output takes its richest form that can be set, else its next, else a note."""

import re

import nbformat
import pytest
from pypdf import PdfReader

from dirichlet_report import ReportError

from ..support import build, code, save_notebook, shows, text_of
from .support import html, pdf, stream, warned_cells


def test_a_vast_line_fits_and_too_much_output_is_refused(tmp_path):
    path = save_notebook(tmp_path / "n.ipynb", stream("7" * 270_000))
    assert len(PdfReader(build(tmp_path, path)).pages) > 30
    with pytest.raises(ReportError, match="cell 1: its output is over the limit"):
        build(tmp_path, save_notebook(path, stream("line\n" * 10**6)))


def test_what_cannot_be_printed_leaves_a_note_and_one_warning(tmp_path, capsys):
    failed = code("1 / 0")
    failed.outputs = [nbformat.v4.new_output("error", ename="E", evalue="", traceback=["line 1"])]
    widget = {"application/vnd.jupyter.widget-view+json": {}, "text/plain": "IntSlider()"}
    cases = [
        ("unassigned \u0378", r"unassigned \u0378"),
        (stream("printed \u0378\u0379"), r"printed \u0378\u0379"),
        ("![](https://example.org/a.png)", "[Not shown: a picture on the web, “a.png”]"),
        ("<iframe></iframe>", "[Not shown: <iframe>]"),
        (
            code("", {"text/html": "<video></video>", "text/plain": "<Video>"}),
            "[Not shown: <video>]",
        ),
        ("```mermaid\ngraph TD\n```", "Mermaid diagram] graph TD"),
        (code("1", {"image/svg+xml": "<svg"}), "1 [Not shown: a picture that cannot be read]"),
        (code("2", {"image/png": "AAAA"}), "2 [Not shown: a picture that cannot be read]"),
        (code("3", {"application/javascript": "1", "text/plain": "<object>"}), "3 [Not shown"),
        (code("4", widget), "4 [Not shown: output that needs a live notebook]"),
        (nbformat.v4.new_code_cell("1", metadata={"tags": ["hide-input"]}), "has not been run]"),
        (failed, "1 / 0 line 1"),
        (
            html("<style>#v {top: 0}</style><div id=v></div><script>1</script>", "Chart(...)"),
            "script draws] Chart(...)",
        ),
        (html("<img id=frame><input type=range>Loop<script>1</script>"), "script draws] Loop"),
        (html("Loading <div id=plot></div><script>draw('plot')</script>"), "script draws] Loading"),
        (
            html("<div style='width: 9px; height: 9px; background: red'></div>"),
            "only a browser can draw]",
        ),
        (html("<img src=absent.png>"), "[Not shown: the picture absent.png]"),
        (html("<math><mi>z</mi></math>"), "this MathML] z"),
        (html("<td>costs $a # b$"), "costs $a # b$ [Not shown: this formula"),
        (
            code("", {"text/latex": r"\begin{tabular}{r} 7 \end{tabular}"}),
            r"] \begin{tabular}{r} 7",
        ),
    ]
    text = text_of(build(tmp_path, save_notebook(tmp_path / "n.ipynb", *(c for c, _ in cases))))
    assert [expected for _, expected in cases if not shows(text, expected)] == []
    warned = re.findall(r"warning: n\.ipynb, cell (\d+)", capsys.readouterr().err)
    assert sorted(map(int, warned)) == list(range(1, len(cases) + 1))


def results(tmp_path, *values):
    return text_of(
        pdf(tmp_path, *(code("", {"text/plain": value}) for value in values), "end", date="start")
    )


def test_a_result_that_is_only_artists_is_left_out(tmp_path):
    artists = [
        "[<matplotlib.lines.Line2D at 0x7f01>,\n <matplotlib.lines.Line2D at 0x7f02>]",
        "Text(0.5, 1.0, 'A title')",
        "array([[<Axes: title={'center': 'a > b'}>, <Axes: >]], dtype=object)",
        "<BarContainer object of 3 artists>",
    ]
    assert results(tmp_path, *artists) == "n start end"


def test_any_other_result_is_printed_with_its_addresses(tmp_path):
    values = [
        "(<__main__.Model at 0x7f01>, 0.93, <__main__.Model at 0x7f02>)",
        "<function f at 0x7f03>",
        "(array([4., 6.]), <BarContainer object of 2 artists>)",
        "[]",
    ]
    assert shows(results(tmp_path, *values), " ".join(values))


def test_only_pythons_own_warnings_leave_the_report(tmp_path, capsys):
    stderr = (
        "accuracy 0.91\n"
        "/lib/a.py:7: ConvergenceWarning: careful\n\nand more\n  fit(x)\n"
        "Warning: 3 rows dropped\n"
        "<string>:1: UserWarning: careful\n"
        "final 0.95\n  indented"
    )
    text = text_of(pdf(tmp_path, stream(stderr, "stderr")))
    assert text.endswith("print() accuracy 0.91 Warning: 3 rows dropped final 0.95 indented")
    assert capsys.readouterr().err.count("careful") == 2


def test_an_expected_error_is_one_line_and_no_warning(tmp_path, capsys):
    cell = code("", tags=["raises-exception"])
    cell.outputs = [nbformat.v4.new_output("error", ename="E", evalue="why", traceback=["long"])]
    assert text_of(pdf(tmp_path, cell)).endswith("E: why")
    assert warned_cells(capsys) == []


@pytest.mark.parametrize(
    "forms",
    [
        {"text/html": "<input type=checkbox hidden>folded", "text/plain": "next form"},
        {"text/latex": r"\begin{table} x \end{table}", "application/json": "next form"},
        {"text/html": "<video></video>", "text/markdown": "next form"},
        {"image/png": "AAAA", "application/json": "next form"},
    ],
)
def test_the_next_form_needs_no_note(tmp_path, capsys, forms):
    assert re.fullmatch('n now "?next form"?', text_of(pdf(tmp_path, code("", forms), date="now")))
    assert warned_cells(capsys) == []


def test_a_style_sheet_alone_shows_nothing(tmp_path, capsys):
    assert text_of(pdf(tmp_path, html("<style>p {color: red}</style>"), date="now")) == "n now"
    assert warned_cells(capsys) == []


@pytest.mark.parametrize("name", ["r.pdf", "r.html"])
@pytest.mark.parametrize("kind", ["text/plain", "text/html", "text/markdown"])
def test_half_a_character_is_shown_as_a_browser_shows_it(tmp_path, name, kind):
    path = save_notebook(tmp_path / "n.ipynb", code("", {kind: "cut HALF short"}))
    path.write_text(path.read_text().replace("HALF", r"\ud83d"))
    assert shows(text_of(build(tmp_path, path, name=name)), "cut \N{REPLACEMENT CHARACTER} short")
