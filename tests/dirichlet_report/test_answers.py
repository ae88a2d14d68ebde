"""Equations and references in a %%say cell are numbered as in a Markdown cell."""

import shutil
import subprocess
import sys

import nbformat
import pytest
from nbconvert import get_exporter
from nbformat.v4 import new_code_cell, new_markdown_cell

from dirichlet_report import ReportError
from dirichlet_report.notebooks import equations, files

from ..support import ROOT, build, code, run, save_notebook, shows, text_of

OURS = {equations.FIRST: 1}
MAGIC = r"""
import re
from IPython.display import Markdown

def say(line, body):
    if eval(line.removeprefix("if") or "True"):
        display(Markdown(re.sub(r"`\{python\}([^`]*)`", lambda found: str(eval(found[1])), body)))

get_ipython().register_magic_function(say, "cell")
"""
PERCENT = "`{python} 7 % 4`"
ANSWER = rf"""%%say if 1 < 2
> Answer: \eqref{{mle}}, [(9)](a.ipynb#mle), [(9)](#own) and {PERCENT}.
>
> $$x = {PERCENT} \label{{own}}$$"""
OTHER_ANSWER = r"""%%say if 1 > 2
Never: \eqref{mle} $$y \label{own}$$"""
WHOLE = "Answer: (2), (2), (3) and 3."


def hidden(source, *tags):
    return new_code_cell(source, metadata={"tags": ["hide-input", *tags]})


def said(source, text):
    return code(source, {"text/markdown": text}, tags=["hide-input"])


def save_book(folder):
    coin = new_markdown_cell(r"$$c \label{coin}$$", metadata={"tags": ["tutorial"]})
    first = coin, r"$$m \label{mle}$$", r"Ahead: \eqref{own}."
    second = (
        hidden(MAGIC),
        hidden(OTHER_ANSWER, "summary"),
        hidden(ANSWER, "summary"),
        hidden(r"Markdown(r'Function: \eqref{last}, [(9)](a.ipynb#mle).')"),
        r"$$z \label{last}$$",
    )
    save_notebook(folder / "a.ipynb", *first, metadata=OURS)
    save_notebook(folder / "b.ipynb", *second, metadata=OURS)


@pytest.fixture(scope="module")
def refreshed(tmp_path_factory):
    save_book(folder := tmp_path_factory.mktemp("answers"))
    result = run("--refresh", "a.ipynb", "b.ipynb", cwd=folder)
    assert result.returncode == 0, result.stderr
    assert "warning" not in result.stderr
    return folder


def test_a_run_numbers_what_was_never_refreshed(tmp_path):
    save_book(tmp_path)
    result = run("a.ipynb", "b.ipynb", cwd=tmp_path)
    assert "warning" not in result.stderr
    summary, text = text_of(tmp_path / "report.pdf").split("Ahead")
    assert shows(summary, WHOLE)
    assert shows(text, f": (3). {WHOLE} x = 3 (3) Function: (4), (2). z (4)")


def test_a_refresh_stores_the_numbers_in_the_source_and_in_the_output(refreshed):
    _, other, answer, _, _ = nbformat.read(refreshed / "b.ipynb", 4).cells
    body = (
        "> Answer: [(2)](a.ipynb#mle), [(2)](a.ipynb#mle), [(3)](#own) and @.\n>\n"
        '> <span id="own"></span>$$x = @ \\tag{3} $$'
    )
    assert answer.source == "%%say if 1 < 2\n" + body.replace("@", PERCENT)
    assert answer.outputs[0].data["text/markdown"].strip() == body.replace("@", "3")
    assert other.source == OTHER_ANSWER.replace(r"\eqref{mle}", "[(2)](a.ipynb#mle)")


@pytest.mark.parametrize("options", [[], ["--noconftest", "--nbval-current-env"]])
def test_our_check_and_stock_nbval_pass_after_one_refresh(refreshed, options):
    shutil.copy(ROOT / "conftest.py", refreshed)
    command = [sys.executable, "-m", "pytest", "-q", "--nbval", *options, "b.ipynb"]
    result = subprocess.run(command, cwd=refreshed, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
    assert "4 passed" in result.stdout


def test_stored_outputs_follow_what_is_omitted(refreshed, capsys):
    report = build(refreshed, refreshed / "a.ipynb", refreshed / "b.ipynb", omit=["tutorial"])
    text = "".join(text_of(report).split())
    assert text.count("Answer:(1),(1),(2)and3.") == 2
    assert shows(text, "x = 3 (2) Function: (3), (1). z (3)")
    assert capsys.readouterr().err == ""


def test_nbconvert_numbers_an_answer(tmp_path):
    typed = r"By \eqref{own}: $$x \label{own}$$"
    path = save_notebook(tmp_path / "n.ipynb", r"$$a \label{a}$$", said(f"%%say\n{typed}", typed))
    (tmp_path / "n.pdf").write_bytes(get_exporter("report")().from_filename(str(path))[0])
    assert shows(text_of(tmp_path / "n.pdf"), "By (2): x (2)")


def test_an_unknown_label_stops_an_answer_and_is_a_warning_in_other_output(tmp_path, capsys):
    typed = r"By \eqref{gone}."
    with pytest.raises(ReportError, match="cell 1: no equation has the label gone"):
        build(tmp_path, save_notebook(tmp_path / "n.ipynb", said(f"%%say\n{typed}", typed)))
    build(tmp_path, save_notebook(tmp_path / "n.ipynb", said("say(text)", typed)))
    assert "cell 1: no equation has the label gone" in capsys.readouterr().err


@pytest.mark.parametrize(
    "source",
    [
        "%%say if text == r'\\eqref{e}'\nText",
        "%%say\n<div>`{python} '[(9)](#e)'`</div>",
        "%%say\n$$x = `{python} r'\\tag{9} \\label{f}'`$$",
        "%%say\n$$x \\label{`{python} name`}$$",
        "%%sayso\n\\eqref{e}",
    ],
)
def test_python_is_never_altered(tmp_path, source):
    cells = r"$$x \label{e}$$", said(source, "Text")
    notebook = files.read(save_notebook(tmp_path / "n.ipynb", *cells, metadata=OURS))
    assert equations.to_store([notebook])[0].node.cells[1].source == source


def test_a_notebook_is_ready_before_a_later_one_has_run(tmp_path):
    first = save_notebook(tmp_path / "a.ipynb", r"$$x \label{e}$$ \eqref{e}")
    book = [files.read(first), files.read(save_notebook(tmp_path / "b.ipynb", "Text"))]
    results = iter(book)
    assert next(equations.number(book, results)).node.cells[0].source.endswith("[(1)](#e)")
    assert list(results) == book[1:]
