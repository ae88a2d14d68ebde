"""The report keeps nbconvert's contract."""

import subprocess
import sys

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbconvert import get_exporter
from traitlets.config import Config

from dirichlet_report import ReportError

from ..support import code, save_notebook, text_of
from .support import picture


def test_threads_of_a_server_export_in_turn(tmp_path):
    # In a new process: on a processor with protection keys, a thread older than V8 crashes in it.
    server = """if True:
        from concurrent.futures import ThreadPoolExecutor
        from dirichlet_report.exporters import HTMLExporter
        threads = [ThreadPoolExecutor(1) for _ in range(3)]
        for thread in threads:
            thread.submit(int).result()
        for thread in threads:
            print(thread.submit(HTMLExporter().from_filename, "n.ipynb").result()[0].count("<use"))
    """
    save_notebook(tmp_path / "n.ipynb", "$x^2$")
    printed = subprocess.check_output([sys.executable, "-c", server], cwd=tmp_path, text=True)
    assert printed.split() == ["2", "2", "2"]


@pytest.fixture
def notebook(tmp_path):
    (tmp_path / "near.png").write_bytes(picture(31))
    cells = [
        "prose ![](near.png)",
        nbformat.v4.new_raw_cell("raw"),
        code("source", {"text/plain": "result"}, tags=["marked"]),
    ]
    return save_notebook(tmp_path / "n.ipynb", *cells)


def nbconvert(notebook, *arguments):
    start = [sys.executable, "-m", "nbconvert", notebook.name]
    return subprocess.check_output([*start, *arguments], cwd=notebook.parent, encoding="utf-8")


@pytest.mark.parametrize(
    ("section", "option", "value", "expected"),
    [
        ("TagRemovePreprocessor", "remove_cell_tags", {"marked"}, "prose raw"),
        ("TagRemovePreprocessor", "remove_input_tags", {"marked"}, "prose raw result"),
        ("TagRemovePreprocessor", "remove_all_outputs_tags", {"marked"}, "prose raw source"),
        ("RegexRemovePreprocessor", "patterns", ["prose"], "raw source result"),
        ("TemplateExporter", "exclude_output", True, "prose raw source"),
        ("TemplateExporter", "exclude_markdown", True, "raw source result"),
        ("TemplateExporter", "exclude_code_cell", True, "prose raw"),
        ("TemplateExporter", "exclude_raw", True, "prose source result"),
    ],
)
def test_what_nbconvert_is_told_to_remove_is_removed(notebook, section, option, value, expected):
    exporter = get_exporter("report_html")(config=Config({section: {option: value}}))
    content, _ = exporter.from_filename(str(notebook))
    cells = BeautifulSoup(content, "html.parser").select(".report-cell")
    assert " ".join(cell.get_text(" ") for cell in cells).split() == expected.split()


def test_a_cell_keeps_its_number_when_others_are_removed(tmp_path):
    path = save_notebook(tmp_path / "n.ipynb", "gone", r"$\nosuchthing$")
    exporter = get_exporter("report")(
        config=Config({"RegexRemovePreprocessor": {"patterns": ["gone"]}})
    )
    with pytest.raises(ReportError, match="cell 2"):
        exporter.from_filename(str(path))


def test_the_output_is_named_as_asked_and_no_input_hides_code(notebook):
    nbconvert(notebook, "--to", "report", "--no-input", "--output", "x.pdf")
    assert text_of(notebook.with_name("x.pdf")).endswith("prose raw result")


def test_the_page_can_go_to_stdout(notebook):
    assert nbconvert(notebook, "--to", "report_html", "--stdout").startswith("<!DOCTYPE html>")
