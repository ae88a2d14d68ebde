"""Pieces of sentences, tables, figures and the slider."""

import json
from itertools import combinations

import matplotlib as mpl
import numpy as np
import pytest
from bs4 import BeautifulSoup
from matplotlib.text import Text

from dirichlet_report.regression.likeness import look_alike
from docs.draw_rankings import draw_rankings
from helpers import display, load_library, load_query, log_scores, mle, ranks
from helpers.display import output, slider, style, text

from ..support import ROOT, save_counts


@pytest.fixture(autouse=True)
def report_style():
    with mpl.rc_context(), np.printoptions():
        display.set_style()
        yield


@pytest.fixture
def shown(monkeypatch):
    """What would reach the notebook: Markdown as text, and anything else as its forms."""
    outputs = []

    def record(thing, **_options):
        outputs.append(getattr(thing, "data", thing))

    monkeypatch.setattr(output, "display", record)
    monkeypatch.setattr(slider, "display", record)
    return outputs


def plain(markup):
    return BeautifulSoup(markup, "html.parser").text


def test_a_large_library_shows_each_methods_own_best_and_marks_the_gaps():
    rank = ranks(-np.arange(100))
    assert display.by_rank(rank[:8]) == list(range(8))
    assert display.by_rank(rank) == [0, 1, 2, 3, None, 96, 97, 98, 99]
    assert display.by_rank(rank, np.roll(rank, 50))[3:10] == [3, None, 50, 51, 52, 53, None]


def test_images_are_grouped_by_tone():
    assert display.by_tone(["bright", "dark", "bright"]) == [1, 0, 2]
    assert display.by_tone(["bright"] * 20 + ["dark"]) == [20, *range(7)]


def test_numbers_that_differ_print_differently():
    assert text.distinct([0.5, 0.25, 0.5]) == ["0.50000", "0.25000", "0.50000"]
    assert text.distinct([0.3527401, 0.3527402]) == ["0.3527401", "0.3527402"]
    assert [text.decimal(x) for x in (0, 0.0004, 1e-9, -0.25)] == ["0", "0.0004", "1e-09", "−0.250"]
    assert [text.weight(w) for w in (0.8217, 0.99975, 1)] == ["0.822", "0.99975", "1.000"]
    assert str(np.array([0, 4e-6, 0.5])) == "[0 4e-06 0.5000]"


def test_pieces_of_sentences():
    names, tones = np.array(list("abcdefg")), np.array(["dark"] * 7)
    assert text.name_bins(np.array([False, True, False])) == "bin 2 (grey levels 86–170)"
    assert text.name_bins(np.array([True, False, True])) == "bins 1 and 3"
    assert text.ranges(np.arange(1, 7), np.array([1, 1, 0, 1, 0, 0], bool)) == "1 to 2 and 4"
    assert text.portion(np.array([True, False]), "image") == "1 of the 2 images"
    assert text.change(0.1, 0.3) == "rises from 0.100 to 0.300"
    assert text.number(2.5e-7) == r"$2.5 \times 10^{-7}$"
    assert plain(text.ordering(names[:3], np.array([2, 1, 2]))) == "b > a = c"
    tie = text.first_place(names, tones, np.array([1] * 6 + [7]))
    assert plain(tie) == "a, b, c, d and 2 more tie for first place"


def test_every_column_of_a_matrix_is_shown_whatever_its_heading(shown):
    display.tabulate({"Image": ["a"], "share": [[0.1, 0.2, 0.7]], "$N_k$": [[5, 0]]})
    header, _, row = plain(shown[0]).splitlines()
    assert header == "| Image | share 1 | share 2 | share 3 | $N_{1}$ | $N_{2}$ |"
    assert row == "| a | 0.100 | 0.200 | 0.700 | 5 | **0** |"


def test_a_table_marks_the_rows_that_it_leaves_out(shown):
    display.tabulate({"Image": ["a", "b", "c"], "Rank": [3, 2, 1]}, [2, None, 0])
    assert plain(shown[0]).splitlines()[2:] == ["| c | 1 |", "| … | … |", "| a | 3 |"]


@pytest.mark.parametrize("found", [0.52, np.nan, [0.5, 0.5]])
def test_a_check_fails_when_any_route_disagrees(found):
    with pytest.raises(AssertionError):
        display.check(formula=0.5, helper=0.5, search=found, within=0.01)


def test_long_names_that_differ_only_in_the_middle_stay_apart_in_figures():
    names = [f"Screenshot from my phone 2026-10-0{day} at 11.42.17 (copy).png" for day in (3, 4)]
    first, second = style.labels(names, inches=0.5)
    assert first != second
    assert len(first.splitlines()) == style.MOST_LINES


def test_a_name_is_drawn_in_any_font_that_has_it_and_otherwise_spelled_out(monkeypatch):
    monkeypatch.setattr(style, "FONTS", ["cmr10"])  # which has no Cyrillic
    style._family_with.cache_clear()
    assert style.labels(["Ж", "\U000e0100"], inches=2) == ["Ж", r"\U000e0100"]
    style.write_name(label := Text(text="Ж"))
    assert len(label.get_fontfamily()) == 2
    style._family_with.cache_clear()


def test_the_labels_of_many_phone_photos_stay_apart_and_in_view(tmp_path):
    for m in range(30):
        name = f"WhatsApp Image 2026-10-{m:02} at 11.42.17 (1).png"
        save_counts(tmp_path / name, [m + 1, 30 - m, 3 * m, 7])
    library = load_library(tmp_path)
    query = load_query(library.paths[0])
    etas = np.geomspace(0.01, 1e6, 20)
    swept = np.exp(log_scores(query.counts, library.counts, etas))
    rank = ranks(swept[0])
    rows = display.by_rank(rank)

    sweep = display.plot_sweep(etas, swept, swept[0], library, library.tones == "dark", rows, {})
    ranking = display.plot_rankings(query, library, {"MLE": (swept[0], rank)})
    titles = [axes.title for axes in ranking.axes if axes.get_title()]
    for figure, labels, number in ((sweep, sweep.legends[0].texts, 8), (ranking, titles, 9)):
        figure.draw_without_rendering()
        boxes = [label.get_window_extent() for label in labels]
        assert len({label.get_text() for label in labels}) == number
        assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
        assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))


def test_a_figure_carries_its_alt_text(shown):
    display.show(style.new_figure(1, alt="Nothing at all"), "A caption.")
    assert shown[0]["text/plain"] == "Nothing at all"
    assert shown[1] == "**Figure.** A caption."


def test_the_slider_opens_exactly_at_eta_and_needs_no_kernel(shown):
    library = load_library(ROOT / "data/library")
    scores = np.exp(log_scores([8401, 436, 289, 90], library.counts, [0, 2000]))
    own, rho, blend = mle([[3, 1, 1, 0], [0, 0, 0, 5], [3, 1, 1, 5]])
    display.show_slider(library, [0, 2000], 2000, scores, 2, own, rho, np.array([own, blend]))
    page = BeautifulSoup(shown[0]["text/html"], "html.parser")
    assert "0.500bin 4rank 1: 0.59026disc" in page.text
    assert all(picture["src"].startswith("data:") for picture in page("img"))
    assert page.input["data-lm-suppress-shortcuts"] == "true"
    frames, _ = json.loads(page.input["data-film"])
    assert "emptybin 4rank 1: 0.10043booster" in plain(frames[0])


def test_the_readmes_picture_is_current(tmp_path):
    draw_rankings(tmp_path / "new.png")
    stored = ROOT / "docs/rankings.png"
    assert look_alike((tmp_path / "new.png").read_bytes(), stored.read_bytes())
