"""What JupyterLab shows reaches the report, or leaves a note that says what is missing."""

import io
import re
import subprocess
import sys
from base64 import b64encode
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbconvert import get_exporter
from PIL import Image
from pypdf import PdfReader

from dirichlet_report import ReportError
from helpers.display import name

from .support import build, code, save_notebook, shows, text_of

AWKWARD = r"""a_b & 5% $x$ #1 \(y\) \input{z} |<i>| "q" 'r' -- `s` *t* [u](v) ~^ é"""


def picture(width, kind="PNG"):
    Image.new("RGB", (width, 20), "red").save(file := io.BytesIO(), kind)
    return file.getvalue()


def html_table(rows):
    cells = ("".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


def stream(text, name="stdout"):
    cell = code("print()")
    cell.outputs = [nbformat.v4.new_output("stream", name=name, text=text)]
    return cell


# Each cell, and what the PDF must show of it.
SURVIVORS = [
    ("# Heading η ρ ✓ and $x^2$", "Heading η ρ ✓ and x2"),
    (code("η = 'ρ ✓'  # in code", {"text/plain": "out η ✓"}), "η = 'ρ ✓' # in code out η ✓"),
    (code("", {"text/html": "<b>only html</b>", "text/plain": "<HTML object>"}), "only html"),
    (code("", {"text/markdown": "**said** $y$", "text/plain": "<Markdown object>"}), "said y"),
    (code("", {"text/latex": r"$\displaystyle t + 7$", "text/plain": "<Math object>"}), "t + 7"),
    (code("", {"application/json": {"key": 12}, "text/plain": "<JSON object>"}), '"key": 12'),
    ("spaced $ w + 1 $ formula", "spaced w + 1 formula"),
    ("tight list:\n- first\n- second", "tight list: • first • second"),
    ("$$\\begin{align} a &= 1 \\\\ b &= 2 \\end{align}$$ aligned", "a = 1 b = 2 (1) (2) aligned"),
    ("\\begin{equation} c = 3 \\end{equation} bare", "c = 3 (3) bare"),
    (r"$\newcommand{\mine}[1]{#1 + 8}\DeclareMathOperator{\tr}{trace}$ defined", "defined"),
    (r"used later: $\mine{q} \lt \tr A$", "used later: q + 8 < trace A"),
    (
        r"$η + \text{é $k$}$, \\(m + 1\\), costs \$5 or \$6, `$z$`",
        "η + é k, m + 1, costs $5 or $6, $z$",
    ),
    ("> quoted $$d\n> = 4$$", "quoted d = 4"),
    ("| left | right |\n|--|--|\n| $|x|$ | one<br>two |", "left right |x| one two"),
    ("- [x] done ~~struck $v$~~ <u>under</u> <mark>marked</mark>", "☑ done struck v under marked"),
    (
        "<details><summary>folded</summary>inside</details> <center>mid</center>",
        "folded inside mid",
    ),
    ("<div><b>never closed", "never closed"),
    ("```python\nfenced = '$a$ % b'\n```", "fenced = '$a$ % b'"),
    (
        "[away](absent.ipynb) and [web](https://example.org/é?a=1&b=%20#c)",
        "away (absent.ipynb) and web",
    ),
    (r"$\mathbb{1}[\mathbb R^n] \mathcal{l}$ indicator", "1[Rn]l indicator"),
    (r"$$e = 5 \label{five}\tag{77}$$ see \eqref{five}", "see (77)"),
    (r"$$\begin{align} f \tag{78} \\ g \end{align}.$$ untagged", "f g. (78) (4) untagged"),
    (r"$\color{darkgreen} 12 ≤ 13 \tag{79}$ $\let\tiny\min$ $\tiny 4$", "12 ≤ 13 (79) min 4"),
    (
        "1. item\n\n   | in | list |\n   |-|-|\n   | short\n\n> a|b\n> -|-\n> `c\\|d`|e",
        "item in list short a b c|d e",
    ),
    ("".join(f"{'  ' * n}- level{n}\n" for n in range(6)), "level5"),
    ("<pre>l1<br>l2</pre><span style='display: none'>secret</span>", "l1 l2"),
    ("<table>stray<tr><td style='background-color:#ff0'>lit</table>", "stray lit"),
    (stream("abcdefgh\rXY\n123\b\b4"), "XYcdefgh 14"),
    (code("x=[" + ",".join(map(str, range(70))) + "]"), "68,69]"),
    (r"$\text{p_value, # & 95% CI}$ as text", "p_value, # & 95% CI as text"),
    (r"$$\begin{aligned} h \tag{80} \\ i \end{aligned}$$ tagged", "h i (80) tagged"),
    ("| formula |\n|-|\n| $$15 + 16$$ |", "formula 15 + 16"),
    (r"$$1 \label{untagged}$$ is $\eqref{untagged}$", "1 (5) is (5)"),
    ("$$" + "x + " * 60 + "1$$", "x + " * 60 + "1"),
    (
        "pays $10 with a 30% chance and loses $4, so $ E > 0 $",
        "$10 with a 30% chance and loses $4, so E > 0",
    ),
    (r"$2 + x $ and $\times$3 and $P = \$18$", "2 + x and ×3 and P = $18"),
    (code("", {"text/html": html_table([["$10 (20% off $12)"]])}), "$10 (20% off $12)"),
    (
        code("", {"text/html": "<div></div><script>draw()</script>", "text/plain": "Model()"}),
        "Model()",
    ),
    (
        code("", {"text/html": "<b>shown</b><button hidden>secret</button><script>1</script>"}),
        "shown",
    ),
    ('<p style="display:none">$\\def\\unseen{42}$</p>\n\n$\\unseen$ by macro', "42 by macro"),
    ("<ol type=a><li>lettered</ol>", "a. lettered"),
    ("```csv\n1,2\n```", "1,2"),
    (code("secret", {"text/plain": "result alone"}, tags=["remove-input"]), "result alone"),
    (code("code_alone", {"text/plain": "secret"}, tags=["remove-output"]), "code_alone"),
    ("<math><mi>z</mi></math> in MathML <table></table>", "z in MathML"),
    ("#### deep\n\n###### deeper", "deep deeper"),
    (nbformat.v4.new_raw_cell("raw \\text"), "raw \\text"),
    (stream("10%\r\x1b[31m100%\x1b[0m\tdone\n"), "print() 100% done"),
    (stream("w" * 300 + "END"), "w" * 300 + "END"),
    (code("", {"text/html": html_table([[f"c{n}.12345" for n in range(25)]])}), "c24.12345"),
    (code("", {"text/html": html_table([f"row{n}", n] for n in range(99))}), "row98 98"),
    (code("", {"text/html": html_table([["many words " * 40 + "last", "x"]])}), "words last"),
    ("<table><tr><th rowspan=2>tall<th colspan=2>wide<tr><td>p<td>q</table>", "wide tall p q"),
    (f"| file |\n|--|\n| {name(AWKWARD)} |", AWKWARD),
    (name("ab\U00013000"), "ab"),
    (
        code("secret = 1", {"text/plain": "hidden cell's result"}, tags=["hide-input"]),
        "cell's result",
    ),
]


@pytest.fixture(scope="module")
def survivors(tmp_path_factory):
    folder = tmp_path_factory.mktemp("survivors")
    cells = [cell for cell, _ in SURVIVORS] + [
        code("secret", tags=[tag]) for tag in ("interactive", "remove-cell", "html-only")
    ]
    return build(folder, save_notebook(folder / "edited.ipynb", *cells), authors=[AWKWARD])


def test_nothing_is_lost(survivors):
    text = text_of(survivors)
    assert not "\n".join(expected for _, expected in SURVIVORS if not shows(text, expected))
    assert "object>" not in text
    assert "secret" not in text


def test_the_author_stays_text(survivors):
    assert shows(text_of(survivors).split("Contents")[0], AWKWARD)


def test_nothing_runs_off_the_page(survivors):
    for sheet in PdfReader(survivors).pages:
        starts = []
        sheet.extract_text(
            visitor_text=lambda _, cm, tm, *__, to=starts: to.append(tm[4] * cm[0] + cm[4])
        )
        assert max(starts) < sheet.mediabox.width - 68


def test_a_display_breaks_its_lines_and_a_long_table_repeats_its_header(tmp_path):
    tall = "| label |\n|-|\n" + "| 0 |\n" * 70
    report = build(tmp_path, save_notebook(tmp_path / "n.ipynb", r"$$11 \\ 22$$", tall))
    assert re.search(r"1\s?1\s*\n\s*2\s?2", PdfReader(report).pages[0].extract_text())
    assert text_of(report).count("label") == 2


def test_a_header_cell_spans_no_further_than_the_header(tmp_path):
    table = "<table><thead><tr><th rowspan=5>top<tbody><tr><td>under</table>"
    assert shows(text_of(build(tmp_path, save_notebook(tmp_path / "n.ipynb", table))), "top under")


def test_a_vast_line_fits_and_too_much_output_is_refused(tmp_path):
    path = save_notebook(tmp_path / "n.ipynb", stream("7" * 270_000))
    assert len(PdfReader(build(tmp_path, path)).pages) > 30
    with pytest.raises(ReportError, match="cell 1: its output is over the limit"):
        build(tmp_path, save_notebook(path, stream("line\n" * 10**6)))


def test_page_breaks(tmp_path):
    raw, css = (
        nbformat.v4.new_raw_cell("\\clearpage\n"),
        '<div style="page-break-after: always"></div>',
    )
    path = save_notebook(tmp_path / "n.ipynb", "A\n\n\\newpage", "B", raw, "C", css, "D")
    pages = [sheet.extract_text().split()[-2:] for sheet in PdfReader(build(tmp_path, path)).pages]
    assert pages == [["A", "1"], ["B", "2"], ["C", "3"], ["D", "4"]]


def test_a_highlighted_cell_keeps_its_colour(tmp_path):
    styled = "<style>#top {background-color: red}</style><table><tr><td id=top>1</table>"
    report = build(tmp_path, save_notebook(tmp_path / "n.ipynb", code("", {"text/html": styled})))
    assert b"1 0 0 scn" in PdfReader(report).pages[0].get_contents().get_data()


def test_the_html_page_leaves_a_script_as_it_is(tmp_path):
    script = "<script>$('a'); $('b') < 1</script>"
    path = save_notebook(tmp_path / "n.ipynb", code("", {"text/html": script}))
    assert script in build(tmp_path, path, name="report.html").read_text(encoding="utf-8")


def test_the_html_page_draws_its_formulas_and_loads_nothing(tmp_path):
    remote = code("", {"text/html": '<script src="https://example.org/a.js"></script>'})
    path = save_notebook(tmp_path / "n.ipynb", "$x$ ![](https://example.org/a.png)", remote)
    page = BeautifulSoup(build(tmp_path, path, name="r.html").read_bytes(), "html.parser")
    assert page.find(id=page.select_one(".math use")["xlink:href"][1:]).name == "path"
    assert not page.find(src=True)


def test_letters_in_formulas_are_text_in_the_right_alphabet(tmp_path):
    path = save_notebook(tmp_path / "n.ipynb", r"$\boldsymbol{\theta} \mathcal{L} N \mathbf{N}$")
    assert shows(PdfReader(build(tmp_path, path)).pages[0].extract_text(), "𝜽ℒ𝑁𝐍")


def test_captions_are_numbered_across_cells_and_a_link_lands_on_the_picture(tmp_path):
    anchor, drawn = (
        {"text/markdown": '<span id="f"></span>'},
        {"image/png": b64encode(picture(9)).decode()},
    )
    cells = [
        "See [the figure](#f) and [the table](#t).",
        '**Table.** <span id="t"></span>Counts.',
        code("tabulate()", {"text/markdown": "| a |\n|-|\n| 1 |"}),
        code("show()", anchor, drawn),
        "**Figure.** Red.",
    ]
    path = save_notebook(tmp_path / "n.ipynb", *cells)
    page = BeautifulSoup(build(tmp_path, path, name="r.html").read_bytes(), "html.parser")
    targets = [(link.text, page.find(id=link["href"][1:]).name) for link in page("a")]
    assert targets == [("Figure\xa01", "figure"), ("Table\xa01", "table")]
    assert b"Figure 1. Red." in b"".join(
        str(o).encode() for o in all_objects(build(tmp_path, path))
    )


def all_objects(report):
    reader = PdfReader(report)
    return (reader.get_object(number) for number in range(1, reader.trailer["/Size"]))


def test_no_path_on_this_machine_is_printed(tmp_path, capsys):
    paths = (
        f"{sys.prefix}/lib/a.py {tmp_path}/b.csv /Users/ann lee/c.png C:\\Users\\ann\\d /home/ann"
    )
    warned = stream(f"{sys.prefix}/x.py:1: UserWarning: careful", "stderr")
    path = save_notebook(
        tmp_path / "n.ipynb", stream(f"{paths} 3/4 /opt/conda/e.py https://a.org/home/b.py"), warned
    )
    text = text_of(build(tmp_path, path))
    assert shows(text, "print() a.py b.csv c.png d ~ 3/4 e.py https://a.org/home/b.py print()")
    assert "careful" not in text
    assert "careful" in capsys.readouterr().err


def test_no_input_hides_all_code(tmp_path):
    path = save_notebook(tmp_path / "n.ipynb", code("secret", {"text/plain": "result"}))
    assert text_of(build(tmp_path, path, no_input=True)).endswith("result")
    assert "secret" not in text_of(tmp_path / "report.pdf")


@pytest.mark.parametrize(
    "text",
    [r'print("A:\n", A)', r"T:\alpha\to\beta", r"x, ~\mathrm{d}x", 'f"{top}/src/a.py" + "/b.py"'],
)
def test_what_only_looks_like_a_path_stays(tmp_path, text):
    assert shows(text_of(build(tmp_path, save_notebook(tmp_path / "n.ipynb", code(text)))), text)


def test_a_path_in_a_listing_is_shortened_before_it_is_coloured(tmp_path):
    source = r'open("C:\\Users\\ann\\a.csv")'
    path = save_notebook(tmp_path / "n.ipynb", code(source), f"```python\n{source}\n```")
    assert shows(text_of(build(tmp_path, path)), 'open("a.csv") open("a.csv")')


def test_files_of_any_python_installation_keep_their_last_name(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "base_prefix", str(base := Path("/opt/My Python").absolute()))
    path = save_notebook(tmp_path / "n.ipynb", stream(rf"{base}/a.so D:\lib\b.py ~\lib\c.py"))
    assert shows(text_of(build(tmp_path, path)), "print() a.so b.py c.py")


def test_nbconvert_has_both_formats(tmp_path):
    (tmp_path / "near.png").write_bytes(picture(31))
    path = save_notebook(tmp_path / "mine.ipynb", "words ![](near.png)")
    for exporter, suffix in (("report", ".pdf"), ("report_html", ".html")):
        content, resources = get_exporter(exporter)().from_filename(str(path))
        assert resources["output_extension"] == suffix
        path.with_suffix(suffix).write_bytes(content)
        assert re.fullmatch("mine ?.*words", text_of(path.with_suffix(suffix)))


def test_threads_of_a_server_export_in_turn(tmp_path):
    # In a new process: on a processor with protection keys, a thread older than V8 crashes in it.
    server = """if True:
        from concurrent.futures import ThreadPoolExecutor
        from dirichlet_report.exporters import HTMLExporter
        threads = [ThreadPoolExecutor(1) for _ in range(3)]
        for thread in threads:
            thread.submit(int).result()
        for thread in threads:
            print(thread.submit(HTMLExporter().from_filename, "n.ipynb").result()[0].count(b"<use"))
    """
    save_notebook(tmp_path / "n.ipynb", "$x^2$")
    printed = subprocess.check_output([sys.executable, "-c", server], cwd=tmp_path, text=True)
    assert printed.split() == ["2", "2", "2"]


def test_every_kind_of_picture_arrives(tmp_path):
    (tmp_path / "my picture.png").write_bytes(picture(31))
    (tmp_path / "film.gif").write_bytes(picture(32, "GIF"))
    pasted = nbformat.v4.new_markdown_cell("![pasted](attachment:a%20b.png)")
    pasted.attachments = {"a b.png": {"image/png": b64encode(picture(33)).decode()}}
    shown = {
        "image/jpeg": b64encode(picture(34, "JPEG")).decode(),
        "text/html": "<script></script>",
    }
    cells = '<img src="my picture.png" width="50%">', "![](film.gif)", pasted, code("", shown)
    pages = PdfReader(build(tmp_path, save_notebook(tmp_path / "n.ipynb", *cells))).pages
    assert sorted(i.image.width for sheet in pages for i in sheet.images) == [31, 32, 33, 34]


def test_links_between_notebooks_lead_to_the_right_page(tmp_path):
    links = "[there](second.ipynb#Same-name) [here](#Same-name)"
    first = save_notebook(tmp_path / "first.ipynb", "### Same name", links, "filler\n\n" * 50)
    second = save_notebook(tmp_path / "second.ipynb", "### Same name")
    reader = PdfReader(build(tmp_path, first, second))
    targets = [link["/Dest"][0].get_object() for link in reader.pages[0].annotations]
    assert [reader.get_page_number(target) for target in targets] == [1, 0]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (r"$\nosuchthing$", r"Undefined control sequence.*\\nosuchthing"),
        (r"$\frac{1}{2$", "bad formula"),
        (r"$\input{/etc/hostname}$", "Undefined control sequence"),
        (r"$\eqref{nowhere}$", "label nowhere"),
        ("![](absent.png)", "absent.png is missing"),
        ("![](attachment:absent.png)", "absent.png is missing"),
    ],
)
def test_a_mistake_stops_the_build(tmp_path, cell, cause):
    path = save_notebook(tmp_path / "mine.ipynb", "fine", cell, "fine too")
    with pytest.raises(ReportError, match=rf"^mine\.ipynb, cell 2: .*{cause}"):
        build(tmp_path, path)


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
    ]
    text = text_of(build(tmp_path, save_notebook(tmp_path / "n.ipynb", *(c for c, _ in cases))))
    assert [expected for _, expected in cases if not shows(text, expected)] == []
    warned = re.findall(r"warning: n\.ipynb, cell (\d+)", capsys.readouterr().err)
    assert sorted(map(int, warned)) == list(range(1, len(cases) + 1))


def test_a_drawing_stays_a_drawing(tmp_path):
    disc = '<svg xmlns="http://www.w3.org/2000/svg"><circle r="4" fill="blue"/></svg>'
    for cell in (code("", {"image/svg+xml": disc}), disc):
        [sheet] = PdfReader(build(tmp_path, save_notebook(tmp_path / "n.ipynb", cell))).pages
        assert b"0 0 1 scn" in sheet.get_contents().get_data()


def test_captions_numbers_and_tags_of_the_first_format_keep_their_meaning(tmp_path):
    drawn = {"image/png": b64encode(picture(9)).decode()}
    caption = {"text/markdown": '**Figure.** <span id="f"></span>Red.'}
    tabled = {"text/markdown": '**Table.** <span id="t"></span>Counts.\n\n| a |\n|-|\n| 1 |'}
    source = nbformat.v4.new_markdown_cell("[1] A source.", metadata={"tags": ["references"]})
    cells = [
        source,
        r"$$x \tag{22}$$ By (22), [the figure](#f) and [the table](#t).",
        code("hidden", drawn, caption, tabled, tags=["hide-input", "readme-picture"]),
        code("hidden", {"text/markdown": "Found.\n\nMore."}, tags=["hide-input", "summary"]),
    ]
    paths = save_notebook(tmp_path / "a.ipynb", *cells), save_notebook(tmp_path / "b.ipynb", source)
    assert shows(
        text_of(build(tmp_path, *paths)),
        "Summary Found. (p. 1) x (22) By (22), Figure 1 and Table 1. Figure 1. Red. "
        "Table 1. Counts. a 1 Found. More. References [1] A source.",
    )
