"""The three notebooks, and the report that is handed in."""

import ast
import re
import shutil

import nbformat
import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from dirichlet_report.notebooks import equations, files

from ..support import NOTEBOOKS, ROOT, build, run, save_counts, shows, text_of

QUERY, DARK, BRIGHT, VETOED = [80, 12, 6, 2], [70, 20, 5, 5], [5, 10, 25, 60], [75, 15, 10, 0]


def test_the_pdf_is_fit_to_hand_in(tmp_path):
    before = [path.read_bytes() for path in NOTEBOOKS]
    result = run("--author", "Zoë O'Neill", "--author", "s1234", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert "warning" not in result.stderr
    assert [path.read_bytes() for path in NOTEBOOKS] == before

    reader, text = PdfReader(tmp_path / "report.pdf"), text_of(tmp_path / "report.pdf")
    front = reader.pages[0].extract_text()
    for expected in ("Zoë O'Neill s1234", "The MLE fails", "rescues the ranking", "stand-ins"):
        assert shows(front, expected), expected
    answers = re.findall(r"(Answer \w+\.)\s.*?\(pp\.\s(\d+)–(\d+)\)", front, re.S)
    assert len(answers) == 4
    for lead, first, last in answers:
        section = reader.pages[int(first) - 1 : int(last)]
        assert any(shows(page.extract_text(), lead) for page in section)
    for expected in (
        "0.7710.912 × 0.0710.047 × 0.1580.031 × 00.010 ≈ 0.788 × 0.883 × 0.944 × 0 = 0",
        "0.59026",
        "dark images score 0.608 to 0.657, and no other image more than 0.101",
        "a blank image beats an exact copy",
        "By the MLE, first place goes to foxes. With η = 20 virtual words, first place goes to com",
    ):
        assert shows(text, expected), expected
    for noise in (
        "import numpy",
        "object>",
        "slider",
        "Exercise",
        "the figure",
        "Warning",
        str(ROOT),
    ):
        assert noise not in text


def test_the_assigned_problems_alone_read_whole(tmp_path, capsys):
    text = text_of(build(tmp_path, *NOTEBOOKS, omit=["tutorial", "note", "check", "beyond"]))
    omitted = "note|check|beyond|storkey|predictive|entropy|coin|heads|marbles?|the figure"
    assert not re.findall(rf"(?i)\b({omitted})\b", text)
    for expected in ("rescues the ranking", "gives the Beta density", "we recommend", "plateau"):
        assert shows(text, expected), expected
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("tag", ["tutorial", "note", "check", "beyond"])
def test_any_one_part_can_be_omitted(tmp_path, capsys, tag):
    assert "the figure" not in text_of(build(tmp_path, *NOTEBOOKS, name="r.html", omit=[tag]))
    assert capsys.readouterr().err == ""


def test_every_name_that_a_notebook_imports_is_used():
    """Ruff cannot tell, since it does not read `%%say` cells."""
    for path in NOTEBOOKS:
        sources = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
        [imports] = [source for source in sources if "import numpy" in source]
        others = " ".join(sources).replace(imports, imports.rpartition("\n\n")[2])
        for statement in ast.parse(imports).body:
            for alias in getattr(statement, "names", []):
                assert re.search(rf"\b{alias.asname or alias.name}[(.),]", others), alias.name


def test_the_stored_equation_numbers_are_current():
    book = equations.number([files.read(path) for path in NOTEBOOKS])
    assert [n.node for n in book] == [nbformat.read(path, 4) for path in NOTEBOOKS], "make refresh"


def test_every_figure_has_alt_text_and_every_caption_is_cited(tmp_path):
    page = BeautifulSoup(build(tmp_path, *NOTEBOOKS, name="r.html").read_bytes(), "html.parser")
    alts = [figure.img["alt"] for figure in page("figure")]
    assert len(set(alts)) == len(alts) > 10
    assert min(map(len, alts)) > 40
    cited = {" ".join(link.text.split()) for link in page("a")}
    captions = {caption.strong.text.rstrip(".") for caption in page(["figcaption", "caption"])}
    assert captions <= cited


def test_without_code_no_sentence_names_any(tmp_path):
    page = build(tmp_path, *NOTEBOOKS, name="r.html", no_input=True)
    assert not BeautifulSoup(page.read_bytes(), "html.parser").select("p code, li code")
    assert shows(text_of(page), "(2, 7, 2)")


def test_a_visible_cell_lays_nothing_out_and_fits_the_page():
    for path in NOTEBOOKS:
        for cell in nbformat.read(path, 4).cells:
            if cell.cell_type == "code" and "hide-input" not in cell.metadata.get("tags", []):
                assert "execute_result" not in [output.output_type for output in cell.outputs]
                assert not re.findall(r"\b(?:try|import|say|show|tabulate)\b", cell.source)
                assert max(map(len, cell.source.splitlines())) <= 90, cell.source


def test_a_sentence_can_be_edited_without_scrolling():
    """JupyterLab does not wrap the lines of a code cell."""
    for path in NOTEBOOKS:
        for cell in nbformat.read(path, 4).cells:
            if cell.source.startswith("%%say"):
                assert max(map(len, cell.source.splitlines())) <= 90, cell.source


def test_a_hand_in_with_own_images_keeps_names_as_text_and_folders_private(tmp_path):
    names = [r"a_b & 5% $x$ #1 \(y\)", "|<b>\"q\" 'é' *t* `s`", "_ [u](v) {~^} --"]
    folder = tmp_path / "ann smith/photos"
    for name, counts in zip(names, [DARK, BRIGHT, VETOED], strict=True):
        save_counts(folder / f"{name}.png", counts)
    save_counts(tmp_path / "写 $&'.png", QUERY)
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    edited = tmp_path / "notebooks" / NOTEBOOKS[2].name
    edited.write_bytes(edited.read_bytes().replace(b"Smoothing replaces", b"I think it replaces"))
    options = "--library", folder, "--query", "写 $&'.png", "--bins", 5, "--paper", "letter"
    result = run(*options, cwd=tmp_path)
    assert f"Using the notebooks in {edited.parent}" in result.stderr
    text = text_of(tmp_path / "report.pdf")
    for expected in (*names, "LIBRARY = 'photos'", "BINS = 5", "I think it replaces"):
        assert shows(text, expected), expected
    assert not shows(text, "ann smith")
    assert not shows(text, tmp_path.name)
    assert PdfReader(tmp_path / "report.pdf").pages[0].mediabox.width == 612
