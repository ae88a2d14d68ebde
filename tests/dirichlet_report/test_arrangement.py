"""Captions, links, the summary and the contents."""

import nbformat
import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from ..support import build, code, save_notebook, shows, text_of
from .support import encoded, pdf, picture, pixels, warned_cells


def test_captions_are_numbered_across_cells_and_a_link_lands_on_the_picture(tmp_path):
    anchor, drawn = (
        {"text/markdown": '<span id="f"></span>'},
        {"image/png": encoded(picture(9))},
    )
    cells = [
        "See [the figure](#f) and [the table](#t).",
        '**Table.** <span id="t"></span>Counts.',
        code("tabulate()", {"text/markdown": "| a |\n|-|\n| 1 |"}),
        code("show()", anchor, drawn),
        "**Figure.** Red.",
    ]
    path = save_notebook(tmp_path / "n.ipynb", *cells)
    page = BeautifulSoup(build(tmp_path, path, name="r.html").read_bytes(), "html.parser")
    targets = [(link.text, page.find(id=link["href"][1:]).name) for link in page("a")]
    assert targets == [("Figure\xa01", "figure"), ("Table\xa01", "table")]
    assert b"Figure 1. Red." in b"".join(
        str(o).encode() for o in all_objects(build(tmp_path, path))
    )


def all_objects(report):
    reader = PdfReader(report)
    return (reader.get_object(number) for number in range(1, reader.trailer["/Size"]))


def test_links_between_notebooks_lead_to_the_right_page(tmp_path):
    links = "[there](second.ipynb#Same-name) [here](#Same-name)"
    first = save_notebook(tmp_path / "first.ipynb", "### Same name", links, "filler\n\n" * 50)
    second = save_notebook(tmp_path / "second.ipynb", "### Same name")
    reader = PdfReader(build(tmp_path, first, second))
    targets = [link["/Dest"][0].get_object() for link in reader.pages[0].annotations]
    assert [reader.get_page_number(target) for target in targets] == [1, 0]


def test_captions_numbers_and_tags_of_the_first_format_keep_their_meaning(tmp_path):
    drawn = {"image/png": encoded(picture(9))}
    caption = {"text/markdown": '**Figure.** <span id="f"></span>Red.'}
    tabled = {"text/markdown": '**Table.** <span id="t"></span>Counts.\n\n| a |\n|-|\n| 1 |'}
    source = nbformat.v4.new_markdown_cell("[1] A source.", metadata={"tags": ["references"]})
    cells = [
        source,
        r"$$x \tag{22}$$ By (22), [the figure](#f) and [the table](#t).",
        code("hidden", drawn, caption, tabled, tags=["hide-input", "readme-picture"]),
        code("hidden", {"text/markdown": "Found.\n\nMore."}, tags=["hide-input", "summary"]),
    ]
    paths = save_notebook(tmp_path / "a.ipynb", *cells), save_notebook(tmp_path / "b.ipynb", source)
    assert shows(
        text_of(build(tmp_path, *paths)),
        "Summary Found. (p. 1) x (22) By (22), Figure 1 and Table 1. Figure 1. Red. "
        "Table 1. Counts. a 1 Found. More. References [1] A source.",
    )


def tagged(source, tag):
    return nbformat.v4.new_markdown_cell(source, metadata={"tags": [tag]})


def test_an_answers_pages_are_those_of_its_whole_section(tmp_path):
    cells = [
        "# One",
        tagged("First.", "summary"),
        "\\newpage\n\nends at the foot of page 2\n\n\\newpage",
        tagged("# Two\n\nSecond.", "summary"),
        "\\newpage\n\nshares page 4 with the next",
        "# Three",
        tagged("Third.", "summary"),
        "\\newpage\n\nshares page 5 with the references",
        tagged("A source.\n\n\\newpage\n\nAnother.", "references"),
    ]
    assert shows(
        text_of(pdf(tmp_path, *cells)), "First. (pp. 1–2) Second. (pp. 3–4) Third. (pp. 4–5)"
    )


@pytest.mark.parametrize(
    ("headings", "toc", "is_there"),
    [(3, None, True), (2, None, False), (3, False, False), (2, True, True)],
)
def test_contents_come_with_three_headings_or_on_request(tmp_path, headings, toc, is_there):
    cells = [f"## Part {n}" for n in range(headings)]
    assert ("Contents" in text_of(pdf(tmp_path, *cells, toc=toc))) == is_there


def test_a_link_reaches_a_name_inside_a_heading_or_inside_itself(tmp_path):
    cells = '[there](#a) <a href="#b"><b id="b">here</b></a>', "\\newpage", '## Two <a id="a"></a>'
    reader = PdfReader(pdf(tmp_path, *cells, toc=True))
    destinations = [link.get_object()["/Dest"] for link in reader.pages[0].annotations][-2:]
    assert [reader.get_page_number(target[0].get_object()) for target in destinations] == [1, 0]


@pytest.mark.parametrize("shown", [[], [{"text/markdown": ""}]])
def test_a_silent_cell_leaves_no_trace(tmp_path, capsys, shown):
    cells = [
        tagged("The answer.", "summary"),
        code("", {"image/png": encoded(picture(9))}),
        "**Figure.** Red.",
        "**Table.** Counts.",
        "| a |\n|-|\n| 1 |",
    ]
    expected = pixels(pdf(tmp_path, *cells))
    spaced = []
    for cell in cells:
        spaced += [cell, code("%%say if False", *shown, tags=["summary", "hide-input"])]
    report = pdf(tmp_path, *spaced)
    assert shows(text_of(report), "Figure 1. Red. Table 1. Counts.")
    assert (pixels(report) == expected).all()
    assert warned_cells(capsys) == []


def test_a_sentence_that_opens_with_the_bare_word_is_no_caption(tmp_path):
    drawn = code("", {"image/png": encoded(picture(9))})
    cells = drawn, "**Figure** 2 of the handout.", "**Table** 7 too.", "| a |\n|-|\n| 1 |"
    assert shows(text_of(pdf(tmp_path, *cells)), "Figure 2 of the handout. Table 7 too.")


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        (
            ["## References\n### Books\nA\n### Papers\nB", "## References\n### Books\nA\n\nC"],
            "References Books A Papers B Books C",
        ),
        (["### Books\nA", "### Books\nA"], "References Books A"),
        (["## Literatur\nA", "## Literatur\nB"], "Literatur A B"),
    ],
)
def test_references_keep_their_own_headings(tmp_path, sources, expected):
    cells = [tagged(source, "references") for source in sources]
    assert text_of(pdf(tmp_path, *cells, "text")).endswith(f"text {expected}")
