"""Pieces of sentences, tables, figures and the slider."""

import json
from itertools import combinations

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from bs4 import BeautifulSoup

from dirichlet_report.regression.likeness import look_alike
from docs.draw_rankings import draw_rankings
from helpers import display, featured, load_library, load_query, log_scores, mle
from helpers.display import output, sentences, slider, style, text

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

    for module in (output, sentences, slider):
        monkeypatch.setattr(module, "display", record)
    return outputs


def plain(markup):
    return BeautifulSoup(markup, "html.parser").text


def test_numbers_that_differ_print_differently():
    assert text.distinct(np.array([0.5, 0.25, 0.5])) == ["0.50000", "0.25000", "0.50000"]
    assert text.distinct(np.array([0.3527401, 0.3527402])) == ["0.3527401", "0.3527402"]
    assert [text.decimal(x) for x in (0, 0.0004, 1e-9, -0.25)] == ["0", "0.0004", "1e-09", "−0.250"]
    assert [text.weight(w) for w in (0.8217, 0.99975, 1)] == ["0.822", "0.99975", "1.000"]
    assert str(np.array([0, 4e-6, 0.5])) == "[0 4e-06 0.5000]"


def test_pieces_of_sentences():
    names = np.array(list("abcdefghi"))
    assert text.name_bins(np.array([False, True, False])) == "bin 2 (grey levels 86–170)"
    assert text.name_bins(np.array([True, False, True])) == "bins 1 and 3"
    assert text.ranges(np.arange(1, 7), np.array([1, 1, 0, 1, 0, 0], bool)) == "1 to 2 and 4"
    assert text.portion(np.array([True, False]), "image") == "1 of the 2 images"
    assert text.number(2.5e-7) == "2.5 × 10⁻⁷"
    assert plain(text.ordering(names[:3], np.array([0.1, 0.2, 0.1]))) == "b > a = c"
    tie = text.first_place(names, np.array([0.5] * 8 + [0.1]))
    assert plain(tie) == "a, b, c, d, e, f and 2 more tie for first place"


def test_every_column_of_a_matrix_is_shown_whatever_its_heading(shown):
    display.tabulate({"Image": ["a"], "share": [[0.1, 0.2, 0.7]], "$N_k$": [[5, 0]]})
    header, _, row = plain(shown[0]).splitlines()
    assert header == "| Image | share 1 | share 2 | share 3 | $N_{1}$ | $N_{2}$ |"
    assert row == "| a | 0.100 | 0.200 | 0.700 | 5 | **0** |"


def test_a_table_shows_the_chosen_rows_and_says_where_a_value_is_undefined(shown):
    display.tabulate({"Image": ["a", "b", "c"], "Gap": [0.5, 0.2, np.nan]}, [2, 0])
    assert plain(shown[0]).splitlines()[2:] == ["| c | undefined |", "| a | 0.50000 |"]


def test_a_table_keeps_cells_that_have_no_heading(shown):
    display.table("", ["x"], [[1, 2], [3]])
    header, _, *rows = shown[0].splitlines()
    assert [header, *rows] == ["| x |  |", "| 1 | 2 |", "| 3 |  |"]


@pytest.mark.parametrize("found", [0.52, np.nan, [0.5, 0.5]])
def test_a_check_fails_when_any_route_disagrees(found):
    with pytest.raises(AssertionError):
        display.check(formula=0.5, helper=0.5, search=found, within=0.01)


def test_the_labels_of_many_phone_photos_stay_apart_and_in_view(tmp_path):
    for m in range(30):
        name = f"WhatsApp Image 2026-10-{m:02} at 11.42.17 (1).png"
        save_counts(tmp_path / name, [m + 1, 30 - m, 3 * m, 7])
    library = load_library(tmp_path)
    query = load_query(library.paths[0])
    etas = np.geomspace(0.01, 1e6, 20)
    swept = np.exp(log_scores(query.counts, library.counts, etas))
    chosen = featured(query, library, example=0)

    sweep = display.plot_sweep(etas, swept, library, library.tones == "dark", chosen, {})
    ranking = display.plot_factors(query, library, mle(library.counts), chosen)
    titles = [axes.title for axes in ranking.axes if axes.get_title()]
    for figure, labels, number in ((sweep, sweep.axes[0].texts, 12), (ranking, titles, 13)):
        figure.draw_without_rendering()
        boxes = [label.get_window_extent() for label in labels]
        assert len({label.get_text() for label in labels}) == number
        assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
        assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))


def test_one_marked_pixel_of_a_large_photo_is_not_lost():
    pixels = np.zeros((3001, 4001), np.uint8)
    pixels[1501, 2003] = 192
    figure = display.plot_marked(pixels, np.array([False, False, False, True]))
    drawn = figure.axes[1].images[0].get_array()
    assert np.count_nonzero(drawn[..., 0] != drawn[..., 1]) == 1


def test_a_pyplot_figure_is_not_left_for_pyplot_to_show_again(shown):
    display.show(plt.figure())
    assert len(shown) == 1
    assert plt.get_fignums() == []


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
    assert "background" not in shown[0]["text/html"], "a browser does not print backgrounds"
    frames, _ = json.loads(page.input["data-film"])
    assert "emptybin 4rank 1: 0.10043booster" in plain(frames[0])


def test_the_readmes_picture_is_current(tmp_path):
    draw_rankings(tmp_path / "new.png")
    stored = ROOT / "docs/rankings.png"
    assert look_alike((tmp_path / "new.png").read_bytes(), stored.read_bytes())
