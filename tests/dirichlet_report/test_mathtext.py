"""Dollars pair as in JupyterLab, and the Markdown parser says what is code."""

import pytest

from dirichlet_report.mathtext import scan, scan_text


def formulas(source):
    return [formula.tex for formula in scan(source).formulas]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("The $F$1 score and the $L$2 norm ($u_k$).", ["F", "L", "u_k"]),
        ("With $p<$0.05, $n=$30, $x$ and $y$.", ["p<", "n=", "x", "y"]),
        (r"So $1 - uv $ and $\alpha$.", ["1 - uv ", r"\alpha"]),
        ("$10$ and $20$", ["10", "20"]),
        (r"$2\times$3", [r"2\times"]),
        ("$a$$b$", ["a", "b"]),
        (r"$\text{$k$} + \$1$", [r"\text{$k$} + \$1"]),
        (r"\\(a\\) \\[b\\] \(c\)", ["a", "b"]),
        (r"<div>\(a\) \[b\]</div>", ["a", "b"]),
        ("$a <b and c> d$ $e$", ["a <b and c> d", "e"]),
        ("$$\na\n=\n    b $$ and $c$", ["\na\n=\n    b ", "c"]),
        ("| $|x|$ | `$` |\n|-|-|\n| $|y|$ | `$` |", ["|x|", "|y|"]),
        ("- Step\n  > $$\n  > c\n  > > d $$", ["\n c\n > d "]),
        ("$$a\n> b$$", ["a\n> b"]),
        ("- item\n\n    $a$ is no code here", ["a"]),
    ],
)
def test_formulas_are_found(source, expected):
    assert formulas(source) == expected


@pytest.mark.parametrize(
    "text",
    [
        "pays $10 with a 30% chance and loses $4",
        "$1, $2 or $3",
        r"\$a and \\$b",
        "$a\n\nb$",
        "<span>$</span>a<span>$</span>",
        "`$a$` and ``$b`$``",
        "```\n$a$\n```",
        "- item\n\n  ~~~\n  $a$\n  ~~~",
        "    $a$",
        "<code>$a$</code>",
        "<pre>\n$a$\n\n$b$\n</pre>",
        "<!-- $a$\n\n$b$ -->",
        '<img alt="$a$">',
        '<span class="tex2jax_ignore">$a$ <span>b</span> $c$</span>',
        '<div class="big mathjax_ignore">\n\n$a$\n\n</div>',
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_what_is_no_formula_upsets_none(text, newline):
    assert formulas(f"$x$\n\n{text}\n\n$y$".replace("\n", newline)) == ["x", "y"]


def test_a_formula_follows_prices_and_code_in_one_paragraph():
    assert formulas("$1, $2 or $3 and `$`, so $ E > 0 $") == [" E > 0 "]


def test_kinds_and_positions():
    source = r"$a$ $$b$$ \begin{align} c \end{align} \eqref{d}"
    found = [(f.kind, source[f.start : f.end]) for f in scan(source).formulas]
    assert found == [
        ("inline", "$a$"),
        ("display", "$$b$$"),
        ("environment", r"\begin{align} c \end{align}"),
        ("reference", r"\eqref{d}"),
    ]


def test_prose_is_what_is_neither_code_nor_formula():
    source = "P `C` $F$ <!-- H --> <code>K</code> Q"
    found = scan(source)
    assert [c for c in "PCFHKQ" if found.is_prose(source.index(c))] == ["P", "Q"]


@pytest.mark.parametrize(
    ("source", "strays"),
    [
        ("$4 each, so $x$", 1),
        ("$$\n\\alpha\n\nb", 1),
        ("\\begin{align} a\n\nb \\end{align}", 1),
        ("$4 each\n\nso $x$", 0),
        ("$4 or $5, so $x$", 0),
        ("<span>$</span> and $x$", 0),
    ],
)
def test_a_dollar_left_over_beside_a_formula_is_a_stray(source, strays):
    assert len(scan(source).strays) == strays


def test_text_outside_markdown_has_no_code():
    assert [f.tex for f in scan_text(r"    `$a$` \(b\)").formulas] == ["a", "b"]
