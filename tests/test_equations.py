"""Equations number themselves, and references follow."""

import re

import pytest
from pypdf import PdfReader

from dirichlet_report import ReportError
from dirichlet_report.notebooks import equations, files

from .support import build, save_notebook, shows, text_of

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
