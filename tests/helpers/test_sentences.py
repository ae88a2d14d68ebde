"""A `%%say` cell is typed as Markdown is, and its values stay what they are."""

import numpy as np
import pytest
from bs4 import BeautifulSoup
from IPython.core.error import UsageError
from IPython.display import Markdown
from markdown_it import MarkdownIt

from helpers.display import sentences


@pytest.fixture
def said(monkeypatch):
    def say(cell, line="", **names):
        outputs = []
        monkeypatch.setattr(sentences, "display", outputs.append)
        sentences.say_cell(line, cell, names)
        return [output.data for output in outputs]

    return say


def test_tex_and_braces_are_left_as_typed(said):
    typed = r"""> $\rho \times \beta$, $u_k^{q_k}$, {x}, $x, `x`, "a" and 'b', 5% \\ \n"""
    assert said(f"{typed}\n", x=1) == [typed]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (np.float64(-0.10043), "−0.100"),
        (np.int64(9216), "9216"),
        (-12_000_000, "−12,000,000"),
        (92.16, "92.2"),
        (0.0, "0"),
        (4e-9, "4e-09"),
        (np.nan, "undefined"),
        (np.array([0.5, 0, 2]), "(0.500, 0, 2)"),
        ([12_000, 3], "(12,000; 3)"),
        (np.True_, "True"),
        (Markdown("**bold**"), "**bold**"),
    ],
)
def test_a_value_is_written_as_a_sentence_would_have_it(said, value, text):
    assert said("So `{python} value`.", value=value) == [f"So {text}."]


def test_a_string_stays_text(said):
    value = r"*a* $b$ <i>c</i> [d](e) `{python} 1` \f"
    [markdown] = said("`{python} value`", value=value)
    page = BeautifulSoup(MarkdownIt().render(markdown), "html.parser")
    assert page.text.strip() == value
    assert {tag.name for tag in page.p()} == {"span"}


def test_a_cell_whose_condition_fails_shows_and_computes_nothing(said):
    assert said("`{python} 1 / x`", 'if x in {2, "$y"}', x=0) == []
    assert said("`{python} 1 / x`", 'if x in {2, "$y"}', x=2) == ["0.500"]


def test_a_slip_is_named(said):
    with pytest.raises(NameError, match=r"in: gapp \+ 1"):
        said("`{python} gapp + 1`")
    with pytest.raises(UsageError, match="on the next line"):
        said("more", "Some text")
