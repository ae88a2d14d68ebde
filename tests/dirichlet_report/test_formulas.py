"""Formulas mean what they do in JupyterLab, and lose no symbol."""

import re
import subprocess
import sys
from contextlib import closing
from itertools import pairwise

import numpy as np
import pytest
from pypdf import PdfReader

from dirichlet_report.formulas.mathjax import MathJax

from ..support import build, command, save_notebook, shows, text_of
from .support import find, letters, pdf, pixels


def test_letters_in_formulas_are_text_in_the_right_alphabet(tmp_path):
    path = save_notebook(tmp_path / "n.ipynb", r"$\boldsymbol{\theta} \mathcal{L} N \mathbf{N}$")
    assert shows(PdfReader(build(tmp_path, path)).pages[0].extract_text(), "𝜽ℒ𝑁𝐍")


@pytest.fixture(scope="module")
def draw():
    with closing(MathJax(for_print=False)) as mathjax:
        yield lambda tex, is_display=True: mathjax.drawing(mathjax.order(tex, is_display))


@pytest.mark.parametrize(
    ("tex", "same"),
    [
        (r"a \coloneq b", r"a \coloneqq b"),
        (r"a \Coloneq b", r"a \Coloneqq b"),
        (r"a \eqcolon b", r"a \eqqcolon b"),
        (r"\text{1, \ldots, K}", r"\text{1, …, K}"),
        (r"x +\allowbreak y", "x + y"),
        (r"\bm\theta", r"\boldsymbol\theta"),
        (r"a \newline b", r"a \\ b"),
        (r"\begin{displaymath} a \end{displaymath}", "a"),
    ],
)
def test_commands_of_mathjax_4_are_bridged(draw, tex, same):
    assert draw(same)["lines"]
    assert draw(tex) == draw(same)


def test_every_bridge_draws_something(draw):
    math = "colondash dashcolon approxcolon simcolon vcentercolon iddots oiint oiiint ointop AA"
    with_argument = "xlongrightarrow xlongleftarrow xLongrightarrow xLongleftarrow"
    in_text = "dots vdots AA textdegree underline phantom hphantom vphantom smash llap rlap"
    formulas = [rf"\{name}{{a}}" for name in f"{math} {with_argument}".split()]
    formulas += [rf"\text{{\{name}{{a}}}}" for name in in_text.split()]
    assert [tex for tex in formulas if not draw(tex)["lines"]] == []


def test_footnotesize_is_smaller(draw):
    def width(tex):
        return draw(tex)["lines"][0]["parts"][0]["width"]

    assert width(r"\footnotesize z") == pytest.approx(0.8 * width("z"))


@pytest.mark.parametrize("is_display", [True, False])
def test_a_line_break_breaks(draw, is_display):
    assert len(draw(r"a \newline b \\ c", is_display)["lines"]) == 3


def test_a_redefined_macro_is_drawn_anew(tmp_path):
    cells = r"$\def\a{1}$", r"$\a$", r"$\def\a{2}$", r"$\a$"
    assert text_of(pdf(tmp_path, *cells)).endswith("1 2")


def ink(tmp_path, source):
    return (255 - pixels(pdf(tmp_path, source), scale=3)).sum()


def test_script_is_not_calligraphic(tmp_path):
    assert not np.array_equal(
        pixels(pdf(tmp_path, r"$\mathscr{L}$")), pixels(pdf(tmp_path, r"$\mathcal{L}$"))
    )
    assert "ℒ" not in PdfReader(pdf(tmp_path, r"$\mathscr{L}$")).pages[0].extract_text()


@pytest.mark.parametrize(
    ("overhanging", "plain"),
    [
        (r"$$\sum_{\mathclap{1\le i\le j\le n}} x$$", r"$$\sum_{1\le i\le j\le n} x$$"),
        (r"$$\hspace{-1cm} a + b$$", "$$a + b$$"),
        (r"$\smash{\dfrac{p}{q}}$", r"$\dfrac{p}{q}$"),
        (r"$\llap{abc} d$", r"$\text{abc} d$"),
    ],
)
def test_what_overhangs_is_not_cut_off(tmp_path, overhanging, plain):
    blank = ink(tmp_path, "")
    assert ink(tmp_path, overhanging) - blank == pytest.approx(
        ink(tmp_path, plain) - blank, rel=0.04
    )


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
def test_a_limit_on_address_space_is_explained_in_one_line(tmp_path):
    path = save_notebook(tmp_path / "n.ipynb", "$x$")
    limited = ["sh", "-c", 'ulimit -v 64000000; exec "$@"', "sh", *command(path, "--no-execute")]
    result = subprocess.run(limited, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1
    assert re.fullmatch(r"error: `ulimit -v` allows 61 GB .*\n", result.stderr)


@pytest.mark.parametrize("word", ["ЖЩЮ", "попыток", "успехов", "Précision"])
def test_a_word_in_a_formula_is_evenly_spaced(tmp_path, word):
    found = find(letters(pdf(tmp_path, rf"$\text{{{word}}}7$")), f"{word}7")
    gaps = [second.left - first.right for first, second in pairwise(found)]
    assert min(gaps) > -0.3
    assert max(gaps) < 1.5
