"""A learner changes an example or does an exercise, and a student deletes or retypes a cell."""

import nbformat
import pytest

from helpers.limits import InputError

from ..support import NOTEBOOKS, build, run, shows, text_of
from .running import code_cells, is_collapsed, run_cells, run_notebook

HALVES = [0.5, 0.5, 0.5]


def with_coin(heads, tails):
    return {"heads, tails": (heads, tails)}


@pytest.mark.parametrize(
    ("edits", "says"),
    [
        (with_coin(700, 500), "the best is $u$ = 0.583"),
        (with_coin(0, 10_000) | {"a1, a2": (1, 10_000)}, "the best is $u$ = 0."),
        ({"a": HALVES}, "the MAP estimate is (0.556, 0.333, 0.111)"),
        ({"counts": [10, 6, 4]}, "give the MLE (0.500, 0.300, 0.200)"),
        ({"a": [50, 100, 50]}, "the MAP estimate is (0.256, 0.498, 0.246)"),
        ({"counts": [0, 0, 5]}, "give the MLE (0, 0, 1)"),
        ({"few": [0, 0, 10], "prior": [10, 1, 1]}, "Listing: 1."),
        ({"few": [1, 0, 0], "prior": [1, 1.01, 1.01]}, "Listing: 1."),
    ],
)
def test_the_text_follows_an_example(edits, says):
    text = run_notebook(1, **edits).text
    assert says in text
    assert text.count("They agree") == 7


@pytest.mark.parametrize(
    ("edits", "says"),
    [
        (with_coin(0, 0), "2 counts: .* a sum from 1 to 10,000"),
        (with_coin(-1, 2.5), "whole numbers, none negative"),
        ({"a1, a2": (0.5, 0.5)}, "2 parameters, each from 1 to"),
        ({"parameters": [0, 1, 1]}, "3 parameters"),
        ({"counts": [3, 2, 1, 4]}, "3 counts"),
        ({"a": [2, 7, 2, 2]}, "3 parameters"),
        ({"counts": [3, 2, 0], "a": HALVES}, "plus its parameter must be 1 or more"),
        ({"few": [10, 6, 4]}, "a sum from 1 to 10"),
        ({"prior": [50, 100, 50]}, "each from 1 to 10"),
    ],
)
def test_what_is_not_allowed_gets_one_plain_message_at_the_changed_cell(edits, says):
    with pytest.raises(InputError, match=says) as caught:
        run_notebook(1, **edits)
    [source] = caught.value.__notes__
    assert f"{list(edits)[-1]} = " in source
    assert caught.value._render_traceback_() == [str(caught.value)]


@pytest.mark.parametrize("edits", [{"BINS": 17}, {"BINS": 4.0}, {"ETA": -1}, {"ETA": 1e13}])
def test_a_setting_out_of_bounds_is_named(edits):
    with pytest.raises(InputError, match=f"{next(iter(edits))} must be"):
        run_notebook(3, **edits)


def test_the_answers_to_the_exercises_of_notebook_1():
    longer = run_notebook(1, **with_coin(70, 30), counts=[3, 2, 0])
    assert (longer.coin_mle, longer.coin_map) == pytest.approx((0.7, 0.682))
    assert (longer.u_mle[2], longer.u_map[2]) == pytest.approx((0, 1 / 13))
    flat = run_notebook(1, a=[1, 1, 1])
    assert (flat.u_map[2], flat.next_marble[2]) == pytest.approx((1 / 6, 2 / 9))
    assert flat.coin_map == pytest.approx(0.6)


def test_the_answers_to_the_exercises_of_notebook_2():
    two = run_notebook(2, BINS=2)
    assert two.verdict == "works"
    assert two.counts.all()
    sixteen = run_notebook(2, BINS=16)
    assert list(sixteen.names[sixteen.scores > 0]) == ["booster"]
    assert list(sixteen.names[sixteen.vetoes[:, 0] & ~sixteen.alike]) == ["city", "nuclei"]
    rocket = run_notebook(2, QUERY="../data/library/rocket.png")
    assert list(rocket.factors[rocket.alike, 3]) == [1, 1]
    assert rocket.scores.all()


def test_the_answers_to_the_exercises_of_notebook_3():
    weak = run_notebook(3, ETA=1, search="comet tail")
    assert weak.verdict == "rescues"
    assert round(weak.new_factor, 1) == 0.9
    assert weak.text.count("first place goes to comets") == 2
    strong = run_notebook(3, ETA=1_000_000, TEXT_ETA=0.2)
    assert strong.by_map == pytest.approx(0.35, abs=0.01)
    assert 0 < strong.map_gap < 0.01
    assert strong.text.count("first place goes to foxes") == 2


@pytest.mark.parametrize("number", [1, 2, 3])
def test_no_cell_needs_a_collapsed_one(number):
    cells = code_cells(number)
    assert run_cells(cells, forget_collapsed=True).text == run_cells(cells).text


def test_the_report_builds_with_every_collapsed_cell_deleted_or_retyped(tmp_path):
    for path in NOTEBOOKS:
        notebook = nbformat.read(path, 4)
        for cell in filter(is_collapsed, list(notebook.cells)):
            place = notebook.cells.index(cell)
            if cell.source.startswith("%%say") and cell.outputs:
                words = cell.outputs[0].data["text/markdown"]
                notebook.cells[place] = nbformat.v4.new_markdown_cell(words, metadata=cell.metadata)
            else:
                del notebook.cells[place]
        nbformat.write(notebook, tmp_path / path.name)
    text = text_of(build(tmp_path, *sorted(tmp_path.glob("*.ipynb"))))
    assert text.count("rescues the ranking") == 2


def test_an_answer_in_ones_own_words_reaches_page_1(tmp_path):
    notebook = nbformat.read(NOTEBOOKS[2], 4)
    for cell in notebook.cells:
        if "Answer 3b." in cell.source:
            cell.source = (
                "%%say\n> **Answer 3b.** By \\eqref{smoothing}, $\\eta \\times \\rho_k$ "
                "lifts $u_k^{q_k}$ to `{python} new_factor`."
            )
    for path in NOTEBOOKS:
        (tmp_path / path.name).write_bytes(path.read_bytes())
    nbformat.write(notebook, tmp_path / NOTEBOOKS[2].name)
    paths = [path.name for path in NOTEBOOKS]
    images = "--library", NOTEBOOKS[0].parent / "../data/library"
    query = "--query", NOTEBOOKS[0].parent / "../data/query.png"
    result = run(*paths, *images, *query, "--omit", "note", cwd=tmp_path)
    assert "warning" not in result.stderr
    text = text_of(tmp_path / "report.pdf")
    summary = text[: text.index("Problem 1:")]
    assert shows(summary, "Answer 3b. By (16), η × ρk lifts")
    assert shows(summary, "to 0.972")
