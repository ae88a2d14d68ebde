"""What the notebooks say stays true when a student changes the images."""

import re

import matplotlib as mpl
import numpy as np
import pytest

from helpers.display import set_style

from ..support import save_counts
from .running import run_notebook

QUERY = [80, 12, 6, 2]
DARK = [70, 20, 5, 5]
BRIGHT = [5, 10, 25, 60]
VETOED = [75, 15, 10, 0]


def problem_3(folder, query, images, BINS=4, ETA=2000):
    for m, counts in enumerate(images):
        save_counts(folder / f"library/{m}.png", counts)
    for name in ("a/1", "a/2", "b/3"):
        save_counts(folder / f"labelled/{name}.png", DARK)
    query_file = save_counts(folder / "library/query.png", query)
    shared = {"QUERY": str(query_file), "LIBRARY": str(folder / "library"), "BINS": BINS}
    part_b = run_notebook(3, **shared, ETA=ETA, COLLECTION=str(folder / "labelled"))
    return f"{run_notebook(2, **shared).text} {part_b.text}"


@pytest.mark.parametrize(
    ("query", "images", "edits", "says"),
    [
        (QUERY, [DARK], {"BINS": 2}, ["cannot be judged by tone", "no maximum at a finite eta"]),
        (QUERY, [DARK, BRIGHT], {}, ["the MLE works", "does not change the ranking"]),
        (QUERY, [DARK, DARK, BRIGHT], {}, ["0 and 1 tie for first place"]),
        (QUERY, [DARK, VETOED, BRIGHT], {"ETA": 1}, ["partly fails", "improves the ranking"]),
        (QUERY, [VETOED, BRIGHT], {"ETA": 0}, ["The MLE fails.", "does not change the ranking"]),
        (
            QUERY[::-1],
            [VETOED[::-1], BRIGHT[::-1]],
            {"ETA": 10},
            [
                "a dark image comes first, and all the bright ones score zero",
                "fill the empty bin 1",
            ],
        ),
        (
            QUERY,
            [[6, 2, 1, 1], [45, 4, 26, 25], [1, 1, 1, 4000]],
            {"ETA": 50},
            ["worsens the ranking", "$w$ = 0.167 to 0.988", "here about 0.1."],
        ),
        (
            QUERY,
            [[90, 10, 0, 0], [80, 15, 5, 0], BRIGHT],
            {},
            ["Without the query’s 8 pixels in bins 3 and 4, all the dark images come first"],
        ),
        (
            [50, 2, 8, 40],
            [[1, 99, 0, 0], [49, 0, 1, 50], [45, 1, 4, 50]],
            {},
            ["On these images the MLE fails.", "That happens to 2 of the 3 library images"],
        ),
        (
            QUERY,
            [VETOED, [0, 10, 30, 60]],
            {},
            ["every image scores zero", "These zeros lie in bins 1 and 4", "rescues"],
        ),
        (
            [6535, 2180, 356, 929],
            [[7070, 47, 0, 2883], [1165, 0, 0, 8835]],
            {},
            ["every image scores zero", "The query has pixels in bin 3", "pixels out"],
        ),
        (QUERY, [VETOED, [10, 20, 70, 0]], {"ETA": 1e-300}, ["leaves those pixels out"]),
        ([0, 0, 0, 9], [[0, 9, 0, 0]], {}, ["cannot mend the ranking"]),
        (
            QUERY,
            [[m, 30 - m, 3, m % 3] for m in range(30)],
            {"BINS": 16, "ETA": 1e12},
            ["We rank all 30 images, but figures and tables show only 12"],
        ),
    ],
)
def test_the_answers_follow_the_images(tmp_path, query, images, edits, says):
    text = problem_3(tmp_path, query, images, **edits)
    for expected in says:
        assert expected in text
    assert (text.count("Answer 3a."), text.count("Answer 3b.")) == (1, 1)
    assert not re.findall(r"\bnan\b|\binf\b|stand-in|scikit-image", text)


def test_ten_photos_are_all_shown(tmp_path, monkeypatch):
    figures = []
    monkeypatch.setattr("helpers.display.show", lambda figure, **_: figures.append(figure))
    text = problem_3(tmp_path, QUERY, [VETOED] * 5 + [BRIGHT] * 5)
    assert all(text.count(f"| {m} | ") >= 2 for m in range(10))
    pictures = [sum(len(axes.images) for axes in figure.axes) for figure in figures]
    assert pictures.count(11) == 3  # the gallery, and each ranking


def test_the_stand_ins_are_not_said_to_show_what_they_do_not():
    text = run_notebook(2, BINS=2).text
    assert "the MLE works" in text
    assert "Our images are stand-ins" in text
    assert "fails with four bins" in text


def test_a_query_of_ones_own_leaves_only_some_stand_ins(tmp_path):
    text = run_notebook(2, QUERY=str(save_counts(tmp_path / "mine.png", QUERY))).text
    assert "Some of our images are stand-ins" in text


def test_no_figure_of_the_report_loses_a_label(monkeypatch):
    figures = []
    monkeypatch.setattr("helpers.display.show", lambda figure, **_: figures.append(figure))
    for number in (1, 2, 3):
        run_notebook(number)
    assert len(figures) > 10
    with mpl.rc_context(), np.printoptions():
        set_style()
        for figure in figures:
            figure.draw_without_rendering()
            room = figure.bbox_inches.padded(0.01)
            corners = figure.get_tightbbox().corners()
            assert all(room.contains(*corner) for corner in corners), figure.get_label()
