"""What the notebooks say stays true when a student changes the images or the examples."""

import re

import matplotlib as mpl
import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from helpers.display import set_style

from ..support import NOTEBOOKS, ROOT, save_counts

QUERY = [80, 12, 6, 2]
DARK = [70, 20, 5, 5]
BRIGHT = [5, 10, 25, 60]
VETOED = [75, 15, 10, 0]


@pytest.fixture(autouse=True)
def no_drawing(monkeypatch):
    """Figures are built but not drawn, which takes most of the time."""
    monkeypatch.setattr("helpers.display.output._encoded", lambda figure, kind: "")


def sentences_of(number, **edits):
    """Run a notebook here, which is far quicker than a kernel, with some assignments replaced."""
    InteractiveShell.instance()
    cells = nbformat.read(NOTEBOOKS[number - 1], 4).cells
    source = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    for name, value in edits.items():
        line = f"{name} = {value!r}".replace("\\", r"\\").replace("array(", "np.array(")
        source = re.sub(rf"(?m)^{name} = .*", line, source, count=1)
    with capture_output() as shown, np.printoptions(), np.errstate(), mpl.rc_context():
        exec(source, {})
    markdown = " ".join(output.data.get("text/markdown", "") for output in shown.outputs)
    return BeautifulSoup(markdown, "html.parser").text.replace("**", "")


def problem_3(folder, query, images, **edits):
    for m, counts in enumerate(images):
        save_counts(folder / f"library/{m}.png", counts)
    for name in ("a/1", "a/2", "b/3"):
        save_counts(folder / f"labelled/{name}.png", DARK)
    edits["QUERY"] = str(save_counts(folder / "library/query.png", query))
    edits["LIBRARY"] = str(folder / "library")
    edits["COLLECTION"] = str(folder / "labelled")
    return sentences_of(2, **edits) + sentences_of(3, **edits)


@pytest.mark.parametrize(
    "edits",
    [
        {"samples": [0, 1, 0, 0, 0, 1]},
        {"a": np.array([0.5, 0.5, 0.5])},
        {"heads, tails": (300, 0)},
    ],
)
def test_every_check_holds_for_other_examples(edits):
    assert sentences_of(1, **edits).count("They agree") == 7


def test_a_map_that_does_not_exist_is_refused_with_the_reason():
    with pytest.raises(ValueError, match="no MAP: the posterior is unbounded"):
        sentences_of(1, samples=[0, 1, 0], a=np.array([1, 1, 0.5]))


@pytest.mark.parametrize(
    ("query", "images", "edits", "says"),
    [
        (QUERY, [DARK], {"BINS": 2}, ["only one tone", "no maximum at a finite eta"]),
        (QUERY, [DARK, BRIGHT], {}, ["does not fail on these images", "does not change the order"]),
        (QUERY, [DARK, DARK, BRIGHT], {}, ["0 and 1 tie for first place"]),
        (QUERY, [DARK, VETOED, BRIGHT], {"ETA": 1}, ["misplaces", "improves the ranking"]),
        (QUERY, [VETOED, BRIGHT], {"ETA": 0}, ["The MLE fails.", "does not change the order"]),
        (
            QUERY[::-1],
            [VETOED[::-1], BRIGHT[::-1]],
            {"ETA": 10},
            ["The query is bright, and first place goes to 1, which is dark", "rescues"],
        ),
        (
            QUERY,
            [[6, 2, 1, 1], [45, 4, 26, 25], [1, 1, 1, 4000]],
            {"ETA": 50},
            ["makes the ranking worse", "$w$ = 0.167 to 0.988", "| $w$ |"],
        ),
        (QUERY, [DARK, BRIGHT], {"ETA": 0.01}, ["$w$ = 0.9999", "prior is negligible"]),
        (
            [6680, 46, 28, 3246],
            [
                [102, 7174, 2609, 115],
                [79, 4871, 5050, 0],
                [0, 1213, 7730, 1057],
                [50, 9137, 0, 813],
            ],
            {},
            ["0.28% of its pixels in bin 3", "In 1 of the 2 dark images, that bin is empty"],
        ),
        (
            [6535, 2180, 356, 929],
            [[7070, 47, 0, 2883], [1165, 0, 0, 8835]],
            {},
            ["every image scores zero", "Answer 3b. The query has pixels in bin 3", "pixels out"],
        ),
        (QUERY, [VETOED, [10, 20, 70, 0]], {"ETA": 1e-300}, ["leave those pixels out"]),
        ([0, 0, 0, 9], [[0, 9, 0, 0]], {}, ["cannot help: every score stays zero"]),
        (
            QUERY,
            [[m, 30 - m, 3, m % 3] for m in range(30)],
            {"BINS": 16, "ETA": 1e12},
            ["We rank them all", "| … |"],
        ),
    ],
)
def test_the_answers_follow_the_images(tmp_path, query, images, edits, says):
    text = problem_3(tmp_path, query, images, **edits)
    for expected in says:
        assert expected in text
    assert not re.findall(r"\bnan\b|\binf\b|stand-in|scikit-image", text)


def test_the_stand_ins_are_not_said_to_show_what_they_do_not(monkeypatch):
    monkeypatch.chdir(ROOT / "notebooks")
    text = sentences_of(2, BINS=2)
    assert "The MLE does not fail on these images" in text
    assert "Our images are stand-ins" in text
    assert "fails with four bins" in text


def test_a_query_of_ones_own_leaves_only_some_stand_ins(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT / "notebooks")
    text = sentences_of(2, QUERY=str(save_counts(tmp_path / "mine.png", QUERY)))
    assert "Some of our images are stand-ins" in text


def test_no_figure_of_the_report_loses_a_label(monkeypatch):
    monkeypatch.chdir(ROOT / "notebooks")
    figures = []
    monkeypatch.setattr("helpers.display.show", lambda figure, *_, **__: figures.append(figure))
    for number in (1, 2, 3):
        sentences_of(number)
    assert len(figures) > 10
    with mpl.rc_context(), np.printoptions():
        set_style()
        for figure in figures:
            figure.draw_without_rendering()
            room = figure.bbox_inches.padded(0.01)
            corners = figure.get_tightbbox().corners()
            assert all(room.contains(*corner) for corner in corners), figure.get_label()
