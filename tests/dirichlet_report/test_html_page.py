"""The HTML page: one file, safe to open, whose text can be copied and searched."""

import re

import pytest
from bs4 import BeautifulSoup

from ..support import build, code, save_notebook, shows
from .support import html, page, warned_cells


def test_the_html_page_leaves_a_script_as_it_is(tmp_path):
    script = "<script>$('a'); $('b') < 1</script>"
    path = save_notebook(tmp_path / "n.ipynb", code("", {"text/html": script}))
    assert script in build(tmp_path, path, name="report.html").read_text(encoding="utf-8")


def test_the_html_page_draws_its_formulas_and_loads_nothing(tmp_path):
    remote = code("", {"text/html": '<script src="https://example.org/a.js"></script>'})
    path = save_notebook(tmp_path / "n.ipynb", "$x$ ![](https://example.org/a.png)", remote)
    page = BeautifulSoup(build(tmp_path, path, name="r.html").read_bytes(), "html.parser")
    assert page.find(id=page.select_one(".report-formula use")["xlink:href"][1:]).name == "path"
    assert not page.find(src=True)


def test_a_formula_has_its_tex_for_copying_and_hides_no_text(tmp_path):
    report = page(tmp_path, 'So $u_k < "1"$ and $$v$$ hold.')
    formulas = report.select(".report-formula")
    assert [formula["data-tex"] for formula in formulas] == ['$u_k < "1"$', "$$v$$"]
    assert [formula["aria-label"] for formula in formulas] == ['$u_k < "1"$', "$$v$$"]
    assert report.select_one(".report-cell p").text.replace("\u2060", "") == "So  and  hold."


def test_an_equation_number_is_text_unless_that_would_change_it(tmp_path):
    source = r"\begin{align} a \\ b \nonumber \\ c \tag{$x^2$} \end{align}"
    rows = page(tmp_path, source).select(".report-number")
    assert [row.text for row in rows] == ["(1)", "", ""]
    assert [len(row.select("use")) for row in rows] == [0, 0, 4]


def test_the_contents_lead_to_the_headings(tmp_path):
    report = page(tmp_path, "# One $x$", "## [Two](https://example.org)", "### Deep", "# One $x$")
    targets = [report.find(id=link["href"][1:]) for link in report.nav("a")]
    assert [link.text.split()[0] for link in report.nav("a")] == ["One", "Two", "One"]
    assert [formula["data-tex"] for formula in report.nav.select(".report-formula")] == ["$x$"] * 2
    assert [id(target) for target in targets] == [id(heading) for heading in report(["h1", "h2"])]


def test_tables_and_displays_scroll_within_a_shadow(tmp_path):
    report = page(tmp_path, "| a |\n|-|\n| 1 |", "$$x$$")
    assert [box.find().name for box in report.select(".report-scroll")] == ["table", "span"]
    assert re.search(r"\.report-scroll \{[^}]*overflow: auto[^}]*local", report.style.text)
    assert re.search(r"\.report-scroll \{[^}]*animation-timeline: scroll", report.style.text)


@pytest.mark.parametrize(
    "source",
    [
        "<script>evil()</script>",
        '<b onclick="evil()">b</b>',
        "[link](javascript:evil())",
        '<a href=" JaVa&#x0A;script:evil()">link</a>',
        '<a href="data:text/html,evil">link</a>',
        '<meta http-equiv="refresh" content="0; url=evil">',
        '<iframe srcdoc="evil"></iframe>',
        '<svg onload="evil()"><script>evil()</script></svg>',
        '<form action="evil"><button formaction="evil">b</button></form>',
        "<style>evil {}</style>",
    ],
)
def test_markdown_runs_nothing(tmp_path, source):
    report = page(tmp_path, source, code("", {"text/markdown": source}))
    assert "evil" not in str(report)


def test_a_formula_links_to_no_script(tmp_path):
    report = page(tmp_path, r"$\href{javascript:evil()}{a} \href{https://example.org}{b}$")
    assert [link["href"] for link in report(href=True)] == ["https://example.org"]


def test_an_output_keeps_its_handlers_and_ids(tmp_path):
    slider = '<input id="eta" oninput="draw(&quot;a&quot; &lt; 1)" type="range"/>'
    assert str(page(tmp_path, html(slider, "A slider")).input) == str(
        BeautifulSoup(slider, "html.parser")
    )


def test_a_chart_that_needs_the_web_leaves_a_note(tmp_path, capsys):
    chart = html(
        '<div id="v"></div><script>load("https://example.org/a.js")</script>', "Chart(...)"
    )
    assert shows(page(tmp_path, chart).main.text, "from the web] Chart(...)")
    assert warned_cells(capsys) == [1]
