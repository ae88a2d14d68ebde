"""What JupyterLab shows of Markdown and code reaches the report."""

import nbformat
import pytest

from dirichlet_report import ReportError
from helpers.display import name

from ..support import build, code, save_notebook, shows, text_of
from .support import html, html_table, letters, page, pdf, stream, warned_cells

AWKWARD = r"""a_b & 5% $x$ #1 \(y\) \input{z} |<i>| "q" 'r' -- `s` *t* [u](v) ~^ é"""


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
    ("$$\\begin{align} a &= 1 \\\\ b &= 2 \\end{align}$$ aligned", "a = 1 (1) b = 2 (2) aligned"),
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
    (r"$$\begin{align} f \tag{78} \\ g \end{align}.$$ untagged", "(78) (4) untagged"),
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
    ("save to <path> and <your name> goes on", "save to and goes on"),
    (html(f'<a href="data:text/csv,{"1" * 9000}">download</a>'), "download"),
    ("0. zero\n1. one", "0. zero 1. one"),
    ("<ol reversed><li>two<li value=-1>less</ol>", "2. two −1. less"),
    ("- Step\n  > Lemma\n  > $$\n  > c = d\n  > $$", "Lemma c = d"),
    ("The $F$1 score, $p<$0.05 and $1 - uv $.", "The F1 score, p<0.05 and 1 − uv."),
    (
        html('<p class="mathjax_ignore">$$ - $$$ $ABC #stocks $XYZ</p>'),
        "$$ - $$$ $ABC #stocks $XYZ",
    ),
    ('<span class="math display source">own_class^</span>', "own_class^"),
    ("[$u$ at](https://example.org/$a$) `$b$`", "u at $b$"),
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


def test_no_input_hides_all_code(tmp_path):
    path = save_notebook(tmp_path / "n.ipynb", code("secret", {"text/plain": "result"}))
    assert text_of(build(tmp_path, path, no_input=True)).endswith("result")
    assert "secret" not in text_of(tmp_path / "report.pdf")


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


def test_nothing_runs_off_the_page(survivors):
    assert [letter for letter in letters(survivors) if not letter.is_inside_margins] == []


def test_a_dollar_left_over_beside_a_formula_gets_a_warning(tmp_path, capsys):
    pdf(tmp_path, "$4 or $5, so $x$", "$4 each, so $x$")
    assert warned_cells(capsys) == [2]


def test_the_advice_on_a_stray_dollar_works(tmp_path, capsys):
    pdf(tmp_path, "$4 each, so $x$")
    advised = capsys.readouterr().err.split()[-1]
    assert advised == r"\\$"
    assert text_of(pdf(tmp_path, f"{advised}4 each, so $x$", date="now")) == "n now $4 each, so x"
    assert warned_cells(capsys) == []


def nested_list(depth):
    return "".join(f"{'  ' * n}- level{n}\n" for n in range(depth)) + "\nafterwards"


def test_a_list_ten_deep_is_whole(tmp_path, capsys):
    assert shows(text_of(pdf(tmp_path, nested_list(12))), "level11 afterwards")
    assert warned_cells(capsys) == []


@pytest.mark.parametrize("opening", ["<div>", "<ul><li>", "<blockquote>", "<table><tr><td>", "<b>"])
def test_very_deep_html_is_printed_flat(tmp_path, capsys, opening):
    deep = opening * 1000 + "deepest $x$"
    assert shows(text_of(pdf(tmp_path, html(deep), "afterwards")), "deepest x afterwards")
    assert set(warned_cells(capsys)) == {1}
    assert "deepest" in page(tmp_path, html(deep)).text


def test_a_list_past_the_parsers_limit_is_refused(tmp_path):
    assert shows(text_of(pdf(tmp_path, nested_list(49))), "level48 afterwards")
    with pytest.raises(ReportError, match=r"cell 1: .* nested over 49 deep"):
        pdf(tmp_path, nested_list(50))
