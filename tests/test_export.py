"""What JupyterLab shows reaches the PDF, or the build stops and says where and why."""

import io
from base64 import b64encode

import nbformat
import pytest
from PIL import Image
from pypdf import PdfReader

from helpers.report import ReportError, document, notebooks, page, xelatex
from helpers.text import name

from .support import code, save_notebook, shows, text_of

AWKWARD = r"""a_b & 5% $x$ #1 \(y\) \input{z} |<i>| "q" 'r' -- `s` *t* [u](v) ~^ é"""


def picture(width, kind="PNG"):
    Image.new("RGB", (width, 20), "red").save(file := io.BytesIO(), kind)
    return file.getvalue()


def build(folder, *paths, author=""):
    merged = document.merge([notebooks.read(path) for path in paths], author, for_print=True)
    (folder / "report.pdf").write_bytes(xelatex.typeset(merged))
    return folder / "report.pdf"


def html_table(rows):
    cells = ("".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


def stream(text):
    cell = code("print()")
    cell.outputs = [nbformat.v4.new_output("stream", name="stdout", text=text)]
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
    ("$$\\begin{align} a &= 1 \\\\ b &= 2 \\end{align}$$ aligned", "a = 1 b = 2 aligned"),
    ("\\begin{equation} c = 3 \\end{equation} bare", "c = 3 bare"),
    (r"$\newcommand{\mine}[1]{#1 + 8}\DeclareMathOperator{\tr}{trace}$ defined", "defined"),
    (r"used later: $\mine{q} \lt \tr A$", "used later: q + 8 < trace A"),
    (
        r"$η + \text{é $k$}$, \\(m + 1\\), costs \$5 or \$6, `$z$`",
        "η + é k, m + 1, costs $5 or $6, $z$",
    ),
    ("> quoted $$d\n> = 4$$", "quoted d = 4"),
    ("| left | right |\n|--|--|\n| $|x|$ | one<br>two |", "left right |x| one two"),
    ("- [x] done ~~struck $v$~~ <u>under</u> <mark>marked</mark>", "done struck v under marked"),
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
    (r"$$\begin{align} f \tag{78} \\ g \end{align}.$$ untagged", "f (78) g. untagged"),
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
    (r"$$\begin{aligned} h \tag{80} \\ i \end{aligned}$$ tagged", "h (80) i tagged"),
    ("| formula |\n|-|\n| $$15 + 16$$ |", "formula 15 + 16"),
    ("#### deep\n\n###### deeper", "deep deeper"),
    (nbformat.v4.new_raw_cell("raw \\text"), "raw \\text"),
    (stream("10%\r\x1b[31m100%\x1b[0m\tdone\n"), "print() 100% done"),
    (stream("w" * 300 + "END"), "w" * 300 + "END"),
    (code("", {"text/html": html_table([[f"c{n}.12345" for n in range(25)]])}), "c24.12345"),
    (code("", {"text/html": html_table([f"row{n}", n] for n in range(99))}), "row98 98"),
    (code("", {"text/html": html_table([["many words " * 40 + "last", "x"]])}), "words last"),
    ("<table><tr><th rowspan=2>tall<th colspan=2>wide<tr><td>p<td>q</table>", "tall wide p q"),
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
    cells = [cell for cell, _ in SURVIVORS] + [code("secret", tags=["interactive"])]
    return build(folder, save_notebook(folder / "edited.ipynb", *cells), author=AWKWARD)


def test_nothing_is_lost(survivors):
    text = text_of(survivors)
    assert [expected for _, expected in SURVIVORS if not shows(text, expected)] == []
    assert "object>" not in text
    assert "secret" not in text


def test_the_author_stays_text(survivors):
    assert shows(text_of(survivors).split("Contents")[0], AWKWARD)


def test_a_display_breaks_its_lines_and_a_split_table_repeats_its_labels(tmp_path):
    rows = "".join(f"<tr><td>{n}" for n in range(1, 40))
    tall = f"<table><tr><th rowspan=40>group<td>0{rows}</table>"
    wide = html_table([["label", *(f"column_number_{n}" for n in range(12))]])
    report = build(tmp_path, save_notebook(tmp_path / "n.ipynb", r"$$11 \\ 22$$", tall, wide))
    assert "11\n22" in PdfReader(report).pages[0].extract_text()
    assert (text_of(report).count("group"), text_of(report).count("label")) == (2, 2)


def test_a_highlighted_cell_keeps_its_colour(tmp_path):
    styled = "<style>#top {background-color: red}</style><table><tr><td id=top>1</table>"
    report = build(tmp_path, save_notebook(tmp_path / "n.ipynb", code("", {"text/html": styled})))
    assert b"1 0 0 rg" in PdfReader(report).pages[0].get_contents().get_data()


def test_the_html_page_leaves_a_script_as_it_is(tmp_path):
    script = "<script>$('a'); $('b') < 1</script>"
    path = save_notebook(tmp_path / "n.ipynb", code("", {"text/html": script}))
    assert script.encode() in page.render(document.merge([notebooks.read(path)], "", False))


def test_bold_greek_is_bold(tmp_path):
    report = build(tmp_path, save_notebook(tmp_path / "n.ipynb", r"$\boldsymbol{\theta}$"))
    fonts = PdfReader(report).pages[0]["/Resources"]["/Font"].values()
    assert any("Bold" in (font := f["/BaseFont"]) and "Math" in font for f in fonts)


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
    targets = [reader.named_destinations[a["/A"]["/D"]] for a in reader.pages[0].annotations]
    assert [reader.get_destination_page_number(target) for target in targets] == [1, 0]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (r"$\nosuchthing$", r"Undefined control sequence.*\\nosuchthing"),
        (r"$\frac{1}{2$", "bad LaTeX"),
        (r"$\eqref{nowhere}$", "label nowhere"),
        (r"$$1 \label{untagged}$$ $\eqref{untagged}$", "label untagged"),
        ("$$" + "x + " * 60 + "1$$", "off the page"),
        ("unassigned \u0378", r"no font has .*U\+0378"),
        (stream("unassigned \u0378"), r"no font has .*U\+0378"),
        ("![](absent.png)", "absent.png is missing"),
        ("![](attachment:absent.png)", "absent.png is missing"),
        ("![](https://example.org/a.png)", "on the web"),
        ("<iframe></iframe>", "cannot show <iframe>"),
        ("```mermaid\ngraph TD\n```", "Mermaid"),
        (code("", {"image/svg+xml": "<svg/>"}), "SVG"),
        (code("", {"application/javascript": "1", "text/plain": "<object>"}), "javascript"),
        (nbformat.v4.new_code_cell("1", metadata={"tags": ["hide-input"]}), "no stored output"),
    ],
)
def test_what_cannot_be_shown_stops_the_build(tmp_path, cell, cause):
    path = save_notebook(tmp_path / "mine.ipynb", "fine", cell, "fine too")
    with pytest.raises(ReportError, match=rf"^mine\.ipynb, cell 2: .*{cause}"):
        build(tmp_path, path)


def test_tex_has_no_shell(tmp_path):
    report = build(tmp_path, save_notebook(tmp_path / "n.ipynb", r"shell $\the\shellescape$"))
    assert shows(text_of(report), "shell 0")
