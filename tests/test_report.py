"""The three notebooks, and the report that is handed in."""

import re
import shutil

import nbformat
import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from pypdf import PdfReader

from dirichlet_report.notebooks import equations, files

from .support import NOTEBOOKS, ROOT, build, run, save_counts, shows, text_of

QUERY, DARK, BRIGHT, VETOED = [80, 12, 6, 2], [70, 20, 5, 5], [5, 10, 25, 60], [75, 15, 10, 0]


def execute(cells, **edits):
    """Run the code here, which is far quicker than a kernel, with some assignments replaced."""
    InteractiveShell.instance()
    source = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    for name, value in edits.items():
        source = re.sub(rf"(?m)^{name} = .*", lambda _, line=f"{name} = {value!r}": line, source)
    with capture_output() as shown, np.printoptions(), np.errstate():
        exec(source, {})
    return shown.stdout + "\n".join(out.data.get("text/markdown", "") for out in shown.outputs)


def cells_of(number):
    return nbformat.read(NOTEBOOKS[number - 1], 4).cells


@pytest.fixture(autouse=True)
def draw_once(monkeypatch):
    monkeypatch.setenv("REPORT_FIGURES", "pdf")


def test_the_pdf_is_fit_to_hand_in(tmp_path):
    before = [path.read_bytes() for path in NOTEBOOKS]
    result = run("--author", "Zoë O'Neill", "--author", "s1234", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert "warning" not in result.stderr
    assert [path.read_bytes() for path in NOTEBOOKS] == before

    reader, text = PdfReader(tmp_path / "report.pdf"), text_of(tmp_path / "report.pdf")
    front = reader.pages[0].extract_text()
    for expected in ("Zoë O'Neill s1234", "The MLE fails", "rescues the ranking", "0.59026"):
        assert shows(front, expected), expected
    answers = re.findall(r"(Answer \w+\.)\s.*?\(pp?\.\s(?:\d+–)?(\d+)\)", front, re.S)
    assert len(answers) == 4
    assert all(shows(reader.pages[int(page) - 1].extract_text(), lead) for lead, page in answers)
    for expected in ("0.7710.912 × 0.0710.047 × 0.1580.031 × 00.010 = 0", "1517", "Zhai"):
        assert shows(text, expected), expected
    for noise in ("import numpy", "object>", "slider", "the figure", "Warning", str(ROOT)):
        assert noise not in text


def test_the_assigned_problems_alone_read_whole(tmp_path, capsys):
    text = text_of(build(tmp_path, *NOTEBOOKS, omit=["note", "check", "beyond"]))
    assert not re.findall(r"(?i)\b(note|check|beyond|storkey|predictive|the figure)\b", text)
    assert shows(text, "rescues the ranking")
    assert capsys.readouterr().err == ""


def test_the_stored_equation_numbers_are_current():
    book = equations.number([files.read(path) for path in NOTEBOOKS])
    assert [n.node for n in book] == [nbformat.read(path, 4) for path in NOTEBOOKS], "make refresh"


def test_a_class_may_be_empty_and_a_weak_prior_has_no_map():
    assert "counts [4 2 0] give the MLE" in execute(cells_of(1), samples=[0, 1, 0, 0, 0, 1])
    assert "counts [2 1 0] give no MAP" in execute(cells_of(1), a=[0.5] * 3)


def test_nothing_depends_on_a_section_about_the_note():
    cells = cells_of(1)
    starts = [i for i, cell in enumerate(cells) if cell.source.startswith("## The note’s section")]
    assert starts
    for start in starts:
        end = next(i for i in range(start + 1, len(cells)) if cells[i].source.startswith("## "))
        book = [files.read(path) for path in NOTEBOOKS]
        del book[0].node.cells[start:end]
        equations.number(book)
        assert "give the MAP" in execute(book[0].node.cells)


@pytest.mark.parametrize(
    ("images", "edits", "says"),
    [
        ([DARK], {"BINS": 2}, "no maximum at a finite eta"),
        ([VETOED, [10, 20, 70, 0]], {"ETA": 1e-300}, "are over the other bins"),
        ([[0, 9, 0, 0]], {"query": [0, 0, 0, 9], "ETA": 0}, "no ranking is possible"),
        ([[m, 30 - m, 3, m % 3] for m in range(30)], {"BINS": 16, "ETA": 1e12}, "All are ranked"),
    ],
)
def test_problem_3_runs_on_awkward_images(tmp_path, images, edits, says):
    for m, counts in enumerate(images):
        save_counts(tmp_path / f"library/{m}.png", counts)
    for name in ("a/1", "a/2", "b/3"):
        save_counts(tmp_path / f"labelled/{name}.png", DARK)
    query = save_counts(tmp_path / "library/query.png", edits.pop("query", QUERY))
    places = {"LIBRARY": str(query.parent), "QUERY": str(query)}
    edits |= places | {"COLLECTION": str(tmp_path / "labelled")}
    text = execute(cells_of(2), **edits) + execute(cells_of(3), **edits)
    assert says in text
    assert not re.findall(r"\bnan\b|stand-in", text)


def test_a_hand_in_with_own_images_keeps_names_as_text_and_folders_private(tmp_path):
    names = [r"a_b & 5% $x$ #1 \(y\)", "|<b>\"q\" 'é' *t* `s`", "_ [u](v) {~^} --"]
    folder = tmp_path / "ann smith/photos"
    for name, counts in zip(names, [DARK, BRIGHT, VETOED], strict=True):
        save_counts(folder / f"{name}.png", counts)
    save_counts(tmp_path / "写 $&'.png", QUERY)
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    edited = tmp_path / "notebooks" / NOTEBOOKS[2].name
    edited.write_bytes(edited.read_bytes().replace(b"Smoothing trades", b"I think it trades"))
    options = "--library", folder, "--query", "写 $&'.png", "--bins", 5, "--paper", "letter"
    result = run(*options, cwd=tmp_path)
    assert f"Using the notebooks in {edited.parent}" in result.stderr
    text = text_of(tmp_path / "report.pdf")
    for expected in (*names, "LIBRARY = 'photos'", "BINS = 5", "I think it trades"):
        assert shows(text, expected), expected
    assert not shows(text, "ann smith")
    assert not shows(text, tmp_path.name)
    assert PdfReader(tmp_path / "report.pdf").pages[0].mediabox.width == 612
