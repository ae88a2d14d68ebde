"""A refresh stores outputs and equation numbers, and never changes the report."""

import os
from contextlib import closing
from pathlib import Path

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_markdown_cell, new_notebook

from dirichlet_report import ReportError, coursework
from dirichlet_report.notebooks import equations, front_matter
from dirichlet_report.notebooks.notebook import Notebook
from dirichlet_report.notebooks.refresh import refresh

from ..support import build, code, raw, run, save_notebook, text_of

# Each defines the label that stands in for @.
EQUATIONS = [
    "$$x \\label{@}$$",
    "$$\n\\label{@}\nx\n$$",
    "$$x = 1 \\label{@} % was \\label{old}\n+ 2 % \\tag{9}\n$$",
    "$$x \\tag{0} \\label{@}$$",
    "$$x \\tag{*} \\label{@}$$",
    "$$x \\tag{A} \\label{@}$$",
    "\\\\[ x \\label{@} \\\\]",
    "\\begin{equation}\\label{@}\n\\begin{aligned} a \\\\ b \\end{aligned}\n\\end{equation}",
    "\\begin{align} a \\\\ b \\label{@} \\\\ c \\nonumber \\\\ \\end{align}",
    "\\begin{align*}\na \\\\\n\\label{@}\nb % why\n\\end{align*}",
    "$$\\begin{gather} a \\\\ b \\end{gather} \\label{@}$$",
    "\\begin{align}\na \\label{@} \\label{@too}\n\\\\ b\n\\end{align}",
]
REFERENCES = [
    "\\eqref{@}",
    "$\\eqref{@}$",
    "\\ref{@}",
    "$a \\overset{\\eqref{@}}{=} b$",
    "$$a \\text{ by \\ref{@}} \\tag{0}$$",
    "wow!\\eqref{@}",
    "[see \\eqref{@}](https://example.org)",
    "<div>\\eqref{@}</div>",
    "| a |\n|--|\n| \\eqref{@} |",
    "`\\eqref{@}` <code>$$x \\label{@}$$</code>",
    "    $$x \\label{@}$$",
    "costs $5 or $6, by \\eqref{@}",
]
LABELS = ["e", "Q&A", "eq:a_b", "two words", "é(1)", 'a"<b>']
SETTINGS = [("", "\n"), ("> ", "\n> "), ("- ", "\n  "), ("1. > ", "\n   > ")]


@st.composite
def books(draw):
    """Two notebooks' cells, in which each label is defined once and then used anywhere."""
    labels = draw(st.lists(st.sampled_from(LABELS), min_size=1, unique=True))
    texts = [draw(st.sampled_from(EQUATIONS)).replace("@", label) for label in labels]
    for form in draw(st.lists(st.sampled_from(REFERENCES), min_size=1, max_size=6)):
        texts.append(form.replace("@", draw(st.sampled_from(labels))))
    cells = []
    for text in draw(st.permutations(texts)):
        opening, line_break = draw(st.sampled_from(SETTINGS))
        cells.append(opening + text.replace("\n", line_break))
    cut = draw(st.integers(0, len(cells)))
    return [notebook("a", cells[:cut]), notebook("b", cells[cut:])]


def notebook(name, sources):
    cells = [new_markdown_cell(source) for source in ["Text", *sources]]
    node = new_notebook(cells=cells, metadata={equations.FIRST: 1})
    return Notebook(Path(f"{name}.ipynb").resolve(), node)


def with_new_equation(book):
    return [book[0].with_sources({0: r"$$new \tag{0}$$"}), *book[1:]]


def sources(book):
    return [cell.source for notebook in book for _, cell in notebook.cells()]


def printed(book):
    return sources(equations.number(book))


@given(books())
def test_the_report_is_the_same_before_and_after_also_with_a_new_equation(book):
    refreshed = equations.to_store(book)
    assert sources(equations.to_store(refreshed)) == sources(refreshed)
    assert printed(refreshed) == printed(book)
    later, never_refreshed = map(with_new_equation, (refreshed, book))
    assert printed(later) == printed(never_refreshed)


def test_a_refresh_in_the_right_order_undoes_one_in_the_wrong_order():
    right = equations.to_store([notebook(name, [r"$$x \tag{0}$$"]) for name in "ab"])
    wrong = equations.to_store(right[::-1])
    assert sources(wrong) == sources(right) == ["Text", r"$$x \tag{1}$$", "Text", r"$$x \tag{2}$$"]
    assert equations.to_store(wrong[::-1]) == right


def test_neither_their_order_nor_another_notebook_shifts_the_numbers_of_the_report():
    names = [Path(name).stem for name in coursework.NOTEBOOKS]
    right = equations.to_store([notebook(name, [r"$$x \tag{0}$$"]) for name in names])
    other = notebook("mine", [r"$$y \label{mine}$$"]).with_metadata({})
    assert equations.to_store([other, *right[::-1]]) == [other, *right[::-1]]


def is_trusted(path):
    notary = NotebookNotary()
    with closing(notary.store):
        return notary.check_signature(nbformat.read(path, 4))


def test_every_form_prints_the_same_after_a_real_refresh(tmp_path):
    typed = [form.replace("@", f"Q&A{n}") for n, form in enumerate(EQUATIONS)]
    typed += [
        "> " + form.replace("@", f"q{n}").replace("\n", "\n> ") for n, form in enumerate(EQUATIONS)
    ]
    typed += [form.replace("@", "Q&A8") for form in REFERENCES]
    cells = [
        raw("---\nauthor: Ann\n---"),
        *typed,
        code("display({'text/html': 'x'}, raw=True)", {"text/html": "x"}),
    ]
    path = save_notebook(tmp_path / "n.ipynb", *cells, metadata={equations.FIRST: 1})
    path.chmod(0o600)
    before = text_of(build(tmp_path, path))
    assert not is_trusted(path)

    assert run("--refresh", path, cwd=tmp_path).returncode == 0
    assert text_of(build(tmp_path, path)) == before
    assert "label" not in before.replace(r"\label{Q&A8}", "")
    stored = nbformat.read(path, 4).cells
    assert stored[0].metadata.raw_mimetype == front_matter.MIME_TYPE
    assert r"\tag{1}" in stored[1].source
    assert is_trusted(path)
    assert path.stat().st_mode & 0o777 == 0o600


def test_output_that_was_not_run_here_is_kept_and_not_vouched_for(tmp_path):
    skipped = code("slow()", {"text/html": "<b>earlier</b>"}, tags=["skip-execution"])
    path = save_notebook(tmp_path / "n.ipynb", skipped, code("1 + 1"))
    result = run("--refresh", path, cwd=tmp_path)
    kept, new = nbformat.read(path, 4).cells
    assert kept == skipped
    assert new.outputs[0].data == {"text/plain": "2"}
    assert not is_trusted(path)
    assert "it stays untrusted" in result.stderr


def test_printed_text_is_stored_whole_however_it_arrived(tmp_path):
    path = save_notebook(tmp_path / "n.ipynb", code("for n in 'abc': print(n, flush=True)"))
    run("--refresh", path, cwd=tmp_path)
    assert [output.text for output in nbformat.read(path, 4).cells[0].outputs] == ["a\nb\nc\n"]


def test_no_notebook_is_stored_if_one_is_read_only(tmp_path, monkeypatch):
    paths = [save_notebook(tmp_path / name, code("1")) for name in ("a.ipynb", "b.ipynb")]
    before = paths[0].read_bytes()
    monkeypatch.setattr(os, "access", lambda path, _: Path(path).name != "b.ipynb")
    with pytest.raises(ReportError, match=r"b\.ipynb: cannot write there"):
        refresh(paths)
    assert paths[0].read_bytes() == before


def test_refresh_keeps_an_edit_that_is_saved_while_it_runs(tmp_path):
    saves = "p.write_text(p.read_text().replace('dra' 'ft', 'final'))"
    edit = f"import pathlib; p = pathlib.Path('mine.ipynb'); {saves}"
    path = save_notebook(tmp_path / "mine.ipynb", "draft", code(edit))
    result = run("--refresh", path, cwd=tmp_path)
    assert (result.returncode, nbformat.read(path, 4).cells[0].source) == (1, "final")
    assert "Your edit is kept" in result.stderr
