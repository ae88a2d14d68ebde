"""Equations number themselves, and references follow."""

import os
import re

import pytest
from pypdf import PdfReader

from dirichlet_report import ReportError, coursework
from dirichlet_report.notebooks import equations, files

from ..support import build, save_notebook, shows, text_of

OURS = {equations.FIRST: 1}
NAMED = '<span id="mle"></span>\n$$m \\tag{1}$$'


def numbered(*paths, without=()):
    book = equations.number([files.read(path).without_tagged(*without) for path in paths])
    return [cell.source for notebook in book for _, cell in notebook.cells()]


def test_environments_behave_as_in_latex(tmp_path):
    report = build(
        tmp_path,
        save_notebook(
            tmp_path / "n.ipynb",
            r"Later: \eqref{last}, $\eqref{first}$, \ref{fixed} and $x \text{ by \eqref{last}}$.",
            r"\begin{equation}\label{first} u \end{equation} \begin{equation*} v \end{equation*}",
            r"\begin{align} a \nonumber \\ \substack{b \\ c} \\ d \tag{D}\label{fixed}"
            r"\\ e \label{last} \\ \end{align} `\begin{equation}code\end{equation}`",
        ),
    )
    text = text_of(report)
    assert shows(text, "Later: (3), (1), D and x by (3).")
    assert re.findall(r"\((\w)\)", "".join(text.split()))[3:] == ["1", "2", "D", "3"]
    assert shows(text, r"\begin{equation}code\end{equation}")
    assert len(PdfReader(report).pages[0].annotations) == 3


def test_inserting_or_omitting_an_equation_is_one_edit(tmp_path):
    first = save_notebook(tmp_path / "a.ipynb", r"$$new \tag{1}$$", NAMED, metadata=OURS)
    second = save_notebook(
        tmp_path / "b.ipynb", r"By [(1)](a.ipynb#mle) $$z \tag{2}$$", metadata=OURS
    )
    assert numbered(first, second)[2] == r"By [(2)](a.ipynb#mle) $$z \tag{3}$$"
    first.write_text(first.read_text().replace('"metadata": {}', '"metadata": {"tags": ["x"]}', 1))
    assert numbered(first, second, without=["x"])[1] == r"By [(1)](a.ipynb#mle) $$z \tag{2}$$"


def test_what_is_stored_needs_no_label_and_is_stable(tmp_path):
    typed = r"\begin{align} a \\ b \label{b} \end{align} $$c \label{c}$$ \eqref{b} \eqref{c}"
    [once] = numbered(save_notebook(tmp_path / "n.ipynb", typed, metadata=OURS))
    assert once.endswith("[(2)](#b) [(3)](#c)")
    assert not re.search(r"(?<!%)\\label", once)
    assert numbered(save_notebook(tmp_path / "n.ipynb", once, metadata=OURS)) == [once]


def test_one_notebook_alone_keeps_its_place_in_the_report(tmp_path):
    source = r"By [(4)](a.ipynb#mle) $$z \tag{18}$$"
    path = save_notebook(tmp_path / "b.ipynb", source, metadata={equations.FIRST: 18})
    assert numbered(path) == [source]


def test_numbers_typed_in_other_notebooks_stay_and_a_repeat_gets_a_warning(tmp_path, capsys):
    sources = [r"$$a \tag{5}$$", r"$$b \tag{5}$$"]
    assert numbered(save_notebook(tmp_path / "n.ipynb", *sources)) == sources
    assert "n.ipynb, cell 2: two equations are numbered (5)" in capsys.readouterr().err


def test_an_equation_copied_with_its_label_gets_a_warning(tmp_path, capsys):
    numbered(save_notebook(tmp_path / "n.ipynb", NAMED, NAMED, metadata=OURS))
    assert "cell 2: two equations have the label mle" in capsys.readouterr().err


def test_a_link_to_a_deleted_equation_stops_the_build(tmp_path):
    with pytest.raises(ReportError, match="cell 1: no equation has the label mle"):
        numbered(save_notebook(tmp_path / "n.ipynb", "By [(1)](#mle)", metadata=OURS))


def stored(*paths):
    book = equations.to_store([files.read(path) for path in paths])
    return [cell.source for notebook in book for _, cell in notebook.cells()]


@pytest.mark.parametrize(
    "source",
    [
        "$$x = 1 % was \\label{old}\n+ 2$$",
        "$$x = 1 %\\label{old}\n+ 2$$",
        "    $$x \\label{a}$$ \\eqref{a} [(7)](#a)",
        "<code>$$x \\tag{7}$$</code> <pre>\\eqref{a}</pre> `[(7)](#a)`",
        "```\n\\begin{equation} x \\end{equation}\n```",
        "<!-- $$x \\tag{7}$$ -->",
        "# Part a\nSee [(a)](#Part-a).",
    ],
)
def test_code_and_comments_stay_as_typed(tmp_path, source):
    path = save_notebook(tmp_path / "n.ipynb", source, metadata=OURS)
    assert numbered(path) == stored(path) == [source]


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("$$x \\label{e} % why\n$$", "$$x \\tag{1}  % why\n$$"),
        ("$$\n\\label{e}\nx\n$$", "$$\nx \\tag{1}\n$$"),
        ("$$\\alpha\\label{e}b$$", "$$\\alpha b \\tag{1}$$"),
        ("$$\\text{5%} \\label{e}$$", "$$\\text{5%} \\tag{1} $$"),
        (
            "\\begin{align} \\label{e} a \\\\ b \\notag \\end{align}",
            "\\begin{align}  a \\tag{1} %\\label{e}\n \\\\ b \\notag \\end{align}",
        ),
    ],
)
def test_a_label_becomes_an_anchor_and_a_tag(tmp_path, typed, kept):
    path = save_notebook(tmp_path / "n.ipynb", typed, metadata=OURS)
    assert stored(path) == [f'<span id="e"></span>{kept}']


def test_a_reference_that_could_not_follow_its_equation_is_stored_as_typed(tmp_path):
    references = r"\ref{e} $x \overset{\eqref{e}}{=} y$ wow!\eqref{e}", r"<p>\eqref{e}</p>"
    path = save_notebook(tmp_path / "n.ipynb", r"$$x \label{e}$$", *references, metadata=OURS)
    assert stored(path)[1:] == list(references)
    assert shows(text_of(build(tmp_path, path)), "1 x = (1) y wow!(1) (1)")


def test_a_notebook_alone_finds_the_numbers_of_its_neighbours(tmp_path, capsys):
    first = coursework.NOTEBOOKS[0]
    save_notebook(tmp_path / first, r"$$new \tag{0}$$", NAMED, metadata=OURS)
    source = rf"[(0)]({first}#mle) \eqref{{mle}} [(0)]({first}#gone)"
    path = save_notebook(tmp_path / "b.ipynb", source, metadata={equations.FIRST: 3})
    assert numbered(path) == [f"[(2)]({first}#mle) [(2)]({first}#mle) [(0)]({first}#gone)"]
    assert "b.ipynb, cell 1: no equation in 01" in capsys.readouterr().err


def test_a_reference_reaches_a_notebook_on_another_drive(tmp_path, monkeypatch):
    def across_drives(*_):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    monkeypatch.setattr(os.path, "relpath", across_drives)
    first = save_notebook(tmp_path / "a.ipynb", NAMED, metadata=OURS)
    second = save_notebook(tmp_path / "b.ipynb", r"By \eqref{mle}.", metadata=OURS)
    assert stored(first, second)[1] == r"By \eqref{mle}."
    report = build(tmp_path, first, second)
    assert shows(text_of(report), "By (1).")
    assert len(PdfReader(report).pages[0].annotations) == 1


def test_a_row_that_is_moved_down_stays_in_its_quotation(tmp_path):
    typed = r"- > \begin{align} a \label{e}\\ b \end{align}"
    [kept] = stored(save_notebook(tmp_path / "n.ipynb", typed, metadata=OURS))
    assert kept.splitlines()[1].startswith(r"  >  \\ b")
