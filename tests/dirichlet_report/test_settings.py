"""Front matter: what it sets, what wins over it, and that it is never printed."""

import datetime
import os

import nbformat
import pytest
from nbconvert import get_exporter
from pypdf import PdfReader

from dirichlet_report import ReportError
from dirichlet_report.notebooks import files, front_matter, settings
from dirichlet_report.notebooks.settings import Settings

from ..support import build, code, raw, run, save_notebook, shows, text_of

TYPED = """---
title: Priors & 5% of $x$
author: [Zoë O'Neill, 0123456]
date: 2027-02-01
paper: letter
omit: [note, check]
toc: false
---"""
MEANT = Settings(
    title="Priors & 5% of $x$",
    authors=("Zoë O'Neill", "0123456"),
    date="2027-02-01",
    paper="letter",
    omit=("note", "check"),
    toc=False,
)
TAGGED = [code("left_out", tags=["note", "check"]), "kept"]


def applied(folder, *cells, metadata=(), **flags):
    """The settings, and the sources of the cells that are left."""
    book = [files.read(save_notebook(folder / "hw2.ipynb", *cells, metadata=metadata))]
    chosen, [notebook] = settings.apply(book, flags, for_print=True)
    return chosen, [cell.source for _, cell in notebook.cells()]


@pytest.mark.parametrize(
    "cell",
    [
        raw(TYPED),
        TYPED,
        raw(TYPED.replace("\n", "\r\n")),
        raw(TYPED.replace("\n", "\r")),
        raw(TYPED.replace("\n", "  \n")),
        raw(f"\ufeff\n{TYPED}\n\n"),
        raw(TYPED.replace("\n", "\n  ")),
        raw(TYPED.replace(": ", ":\t")),
        raw(TYPED.replace(": ", ":\N{NO-BREAK SPACE}")),
        raw(TYPED.removesuffix("---")),
        raw(TYPED.removesuffix("---") + "..."),
        raw(TYPED.replace("title", "Title").replace("letter", "Letter").replace("false", "No")),
        raw(TYPED.replace("[note, check]", "note, check  # for the hand-in")),
        raw(
            TYPED.replace("author: [Zoë O'Neill,", "authors:\n- name: Zoë O'Neill\n- [").replace(
                "[ 0123456]", "'0123456'"
            )
        ),
        raw(TYPED.replace("[Zoë O'Neill,", "[{name: {given: Zoë, family: O'Neill}},")),
        raw(TYPED.replace("toc:", "author:\ntoc:")),
        TYPED.replace("title", "Title"),
        TYPED.replace("title", "no-input: false\ntitle"),
        raw(TYPED.replace("$x$", "$x$  # 2 more to do").replace("letter", "letter # 8.5 in")),
    ],
)
def test_front_matter_as_people_type_it(tmp_path, capsys, cell):
    assert applied(tmp_path, cell, *TAGGED) == (MEANT, ["kept"])
    assert capsys.readouterr().err == ""


def test_flags_win_over_front_matter_and_that_over_metadata(tmp_path):
    metadata = {"report_title": "Old", "authors": [{"name": "Listed"}]}
    empty = raw("---\ntitle:\nauthor: []\ndate: ~\npaper: ''\nomit: []\n# toc: true\n---")
    today = datetime.date.today()
    unset = Settings("Old", f"{today.day} {today:%B %Y}", authors=("Listed",))
    assert applied(tmp_path, empty, metadata=metadata) == (unset, [])
    assert applied(tmp_path, raw(TYPED), *TAGGED, metadata=metadata)[0] == MEANT

    notebook = tmp_path / "hw2.ipynb"
    run(notebook, "--no-execute", "--author", "Flag", "--paper", "a4", "--omit", "", cwd=tmp_path)
    assert shows(text_of(tmp_path / "report.pdf"), f"{MEANT.title} Flag 2027-02-01 left_out kept")
    assert round(PdfReader(tmp_path / "report.pdf").pages[0].mediabox.width) == 595


def test_the_command_and_the_menu_obey_it_alike(tmp_path):
    notebook = save_notebook(tmp_path / "n.ipynb", raw(TYPED), *TAGGED)
    run(notebook, "--no-execute", "--author=", cwd=tmp_path)
    exported, _ = get_exporter("report")().from_filename(str(notebook))
    (tmp_path / "menu.pdf").write_bytes(exported)
    for report in (tmp_path / "report.pdf", tmp_path / "menu.pdf"):
        assert shows(text_of(report), f"{MEANT.title} Zoë O'Neill 0123456 2027-02-01 kept")
        assert "omit" not in text_of(report)
        assert PdfReader(report).pages[0].mediabox.width == 612


@pytest.mark.parametrize(("toc", "headings", "times"), [("true", 1, 2), ("false", 4, 1)])
def test_toc_forces_the_contents_in_or_out(tmp_path, toc, headings, times):
    cells = [f"## Part{n}" for n in range(headings)]
    notebook = save_notebook(tmp_path / "n.ipynb", raw(f"---\ntoc: {toc}\n---"), *cells)
    assert text_of(build(tmp_path, notebook)).count("Part0") == times


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("date: 1\ntitle: Homework 2: Priors", "not YAML in line 3"),
        ("author: [Ann", "not YAML in line 2"),
        ("title: \x07", "not YAML"),
        ("omit: " + "[" * 2000, "not YAML"),
        ("title:Priors", "needs lines such as"),
        ("title: [Draft]", "title must be text"),
        ("author: [Ann, ID: 12]", "author must be a name"),
        ("paper: a5", "paper must be a4 or letter, not 'a5'"),
        ("toc: maybe", "toc must be true or false"),
        ("author: Ann\nauthors: Bo", "sets authors twice"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_gets_one_line_that_names_the_cell(tmp_path, lines, cause):
    with pytest.raises(ReportError, match=rf"\Ahw2.ipynb, cell 2: .*{cause}.*\Z"):
        applied(tmp_path, "", raw(f"---\n{lines}\n---"))


@pytest.mark.parametrize(
    ("cells", "warning"),
    [
        ([raw("---\nauther: Ann\n---")], "unused in the front matter: auther. The settings"),
        ([raw("---\ntitle: The # sign\n---")], "title's comment “# sign”"),
        ([raw("---\ntitle: #1\n---")], "title's comment “#1”"),
        ([raw("title: No dashes")], "cell 1: this is printed as text"),
        (["text", raw("---\ntitle: Too late\n---")], "cell 2: this is printed as text"),
        ([raw("---\nomit: nots\n---")], "nots: no cell has this tag"),
    ],
)
def test_what_may_be_a_slip_gets_a_warning(tmp_path, capsys, cells, warning):
    applied(tmp_path, *cells)
    assert warning in capsys.readouterr().err


def test_one_warning_names_everything_unused(tmp_path, capsys):
    lines = "papersize: a5\nsubtitle: !x 1\nexecute: {echo: false}\nauthor: {name: Ann, number: 12}"
    assert applied(tmp_path, raw(f"---\n{lines}\n---"))[0].authors == ("Ann",)
    [warning] = capsys.readouterr().err.splitlines()
    assert "front matter: papersize, subtitle, execute, author's number. " in warning


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("Homework # 1", "Homework # 1"),
        ("Homework #2: priors  # a comment", "Homework #2: priors"),
        (r'"On $\beta$: \nu, \xi, \gamma \, \{"', r"On $\beta$: \nu, \xi, \gamma \, \{"),
        (r'"\"Zo\xEB\" \u03b7 $\\beta$"', r'"Zoë" η $\beta$'),
        (r"'$\beta$ \\'", r"$\beta$ \\"),
        (r"On $\beta$", r"On $\beta$"),
    ],
)
def test_a_title_and_an_author_print_as_typed(tmp_path, capsys, typed, printed):
    chosen, _ = applied(tmp_path, raw(f"---\ntitle: {typed}\nauthor:\n- {typed}\n- Bo\n---"))
    assert (chosen.title, chosen.authors) == (printed, (printed, "Bo"))
    assert capsys.readouterr().err == ""


def test_a_date_may_be_today_or_that_of_the_newest_notebook(tmp_path):
    today = datetime.date.today()
    assert applied(tmp_path, raw("---\ndate: Today\n---"))[0].date == f"{today.day} {today:%B %Y}"
    first = save_notebook(tmp_path / "a.ipynb", raw("---\ndate: last-modified\n---"))
    second = save_notebook(tmp_path / "b.ipynb", "Text")
    for day, path in enumerate([first, second], start=3):
        os.utime(path, (0, datetime.datetime(2020, 2, day, 12).timestamp()))
    assert "4 February 2020" in text_of(build(tmp_path, first, second, name="r.html"))


def test_only_the_front_matter_is_dropped_and_cells_keep_their_numbers(tmp_path):
    assert applied(tmp_path, "---\ntitle: T\n---\nBelow")[1] == ["Below"]
    assert applied(tmp_path, "---\nNote: between rules\n---")[1] == [
        "---\nNote: between rules\n---"
    ]
    moved = raw("---\ntitle: T\n---", raw_mimetype=front_matter.MIME_TYPE)
    assert applied(tmp_path, "Above", moved)[1] == ["Above"]
    with pytest.raises(ReportError, match=r"n\.ipynb, cell 3"):
        build(tmp_path, save_notebook(tmp_path / "n.ipynb", raw("---\n---"), "# T", r"\eqref{x}"))


def test_a_later_notebook_sets_nothing_and_says_so(tmp_path, capsys):
    first = save_notebook(tmp_path / "a.ipynb", "one")
    second = save_notebook(tmp_path / "b.ipynb", raw("---\ntitle: B\nauthor: Ann\n---"), "two")
    assert "Ann" not in text_of(build(tmp_path, first, second, name="r.html"))
    assert "Set authors in a.ipynb" in capsys.readouterr().err


@pytest.mark.parametrize("form", ["html", "latex", "markdown", "rst", "python", "slides"])
def test_stock_nbconvert_skips_it_once_it_is_marked(tmp_path, form):
    notebook = files.read(save_notebook(tmp_path / "n.ipynb", raw("---\nomit: zebra\n---")))
    marked = nbformat.from_dict(front_matter.marked(notebook).node)
    assert "zebra" in get_exporter(form)().from_notebook_node(notebook.node)[0]
    assert "zebra" not in get_exporter(form)().from_notebook_node(marked)[0]


@pytest.mark.parametrize(
    ("cells", "title", "left"),
    [
        (["# **Home** `work` #\nText", "## Part"], "Home work", ["Text", "## Part"]),
        (["", "Homework\r===\rText"], "Homework", ["", "Text"]),
        (["# <center>A &amp; B</center>", "```\n# code\n```"], "A & B", ["", "```\n# code\n```"]),
        (["# One", "# Two"], "hw2", None),
        (["# One", "<h1>Two</h1>"], "hw2", None),
        (["Text", "# Late"], "hw2", None),
        (["## Lower"], "hw2", None),
        (["# On $x^2$"], "hw2", None),
        (["# ![logo](a.png) Work"], "hw2", None),
    ],
)
def test_a_lone_top_heading_becomes_the_title(tmp_path, cells, title, left):
    chosen, sources = applied(tmp_path, *cells)
    assert (chosen.title, sources) == (title, left or cells)


def test_a_stated_title_leaves_the_heading_in_place(tmp_path):
    assert applied(tmp_path, "# Heading", metadata={"title": "Stated"})[1] == ["# Heading"]
