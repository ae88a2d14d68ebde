"""The stored notebooks, and the PDF that is handed in."""

import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from pypdf import PdfReader

from helpers import log_scores
from helpers.search import Ranking, load_search
from helpers.slider import slider

from .support import NOTEBOOKS, ROOT, run, shows, text_of

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def stored_text(path):
    """The notebook's Markdown, whether typed or computed."""
    for cell in nbformat.read(path, 4).cells:
        if cell.cell_type == "markdown":
            yield cell.source
        for output in cell.get("outputs", []):
            yield output.get("data", {}).get("text/markdown", "")


@each_notebook
def test_every_cell_has_been_run_for_nbval_to_compare(path):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    for cell in cells:
        is_live = "interactive" in cell.metadata.get("tags", [])
        assert (cell.execution_count is None) == is_live, "run `make refresh`"
        assert all(output.output_type == "display_data" for output in cell.outputs)
    assert any(cell.outputs for cell in cells), "run `make refresh`"


def test_equations_are_numbered_in_order_and_every_reference_has_one():
    text = "\n".join(part for path in NOTEBOOKS for part in stored_text(path))
    tags = [int(tag) for tag in re.findall(r"\\tag\{(\d+)\}", text)]
    assert tags == list(range(1, text.count("$$") // 2 + 1))
    assert {int(number) for number in re.findall(r"\s\((\d+)\)", text)} <= set(tags)


def test_the_pdf_is_fit_to_hand_in(tmp_path):
    before = [path.read_bytes() for path in NOTEBOOKS]
    result = run("--author", "Zoë O'Neill", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert [path.read_bytes() for path in NOTEBOOKS] == before

    reader, text = PdfReader(tmp_path / "report.pdf"), text_of(tmp_path / "report.pdf")
    assert 15 <= len(reader.pages) <= 25
    assert reader.metadata.author == "Zoë O'Neill"
    parts = [entry for entry in reader.outline if not isinstance(entry, list)]
    titles = ["Problems 1 and 2", "Problem 3a", "Problem 3b", "Beyond the assignment", "References"]
    assert [part.title.partition(":")[0] for part in parts] == titles
    front = reader.pages[0].extract_text()
    for part in parts:
        page = reader.get_destination_page_number(part) + 1
        assert re.search(rf"{re.escape(part.title[:9])}.*\D{page}\n", front + "\n")
    for expected in ("Zoë O'Neill", "Summary", "The MLE ranking fails", "rescues the ranking"):
        assert shows(front, expected)
    for expected in (
        "query dark 8401 436 289 90",
        "cell dark 0 4 0.59026 1",
        "astronaut bright 0.10043 1 0.14706 4",
        "chosen to show the effect",
        "would sum to 60",
        "All scores tend to 0.35274",
        "1833",
        "def map_estimate",
        "Figure 11.",
        "Zhai",
    ):
        assert shows(text, expected), expected
    for noise in ("In [", "import ", "object>", "slider", "the figure", "Warning", "$", "\\"):
        assert noise not in text


@each_notebook
def test_jupyterlabs_own_export_loses_nothing(path, tmp_path):
    # JupyterLab's menu calls this same exporter.
    shutil.copy(path, tmp_path)
    command = [sys.executable, "-m", "nbconvert", "--to", "pdf"]
    subprocess.run([*command, path.name], cwd=tmp_path, check=True, capture_output=True)
    report = tmp_path / f"{path.stem}.pdf"
    text, stored = text_of(report), "\n".join(stored_text(path))
    assert "object>" not in text
    assert "\ufffd" not in text
    assert "\uffff" not in text
    assert [n for n in re.findall(r"\d\.\d{5}", stored) if not shows(text, n)] == []
    assert sum(len(page.images) for page in PdfReader(report).pages) == stored.count("**Figure.**")


def test_the_slider_redraws_the_ranking():
    search = load_search(ROOT / "data/library", ROOT / "data/query.png")
    shown = Ranking(search, log_scores(search.query, search.counts)).shown
    exponent, view = slider(search, shown, 2000).children
    assert re.search(r"1\. cell</b><br>score 0\.59026", view.value)
    exponent.value = exponent.min
    assert re.search(r"η = 0<.*1\. astronaut</b><br>score 0\.10043", view.value)
