"""Tables, labels and the slider."""

import json
import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from conftest import look_alike
from docs.draw_rankings import draw_rankings
from helpers import display, load_library, log_scores, ranks, slider
from helpers.plots.style import labels
from helpers.selection import by_rank, by_tone
from helpers.text import decimal, distinct

from .support import ROOT


def test_a_large_library_shows_each_methods_own_best_and_marks_the_gaps():
    rank = ranks(-np.arange(100))
    assert by_rank(rank[:8]) == list(range(8))
    assert by_rank(rank) == [0, 1, 2, 3, None, 96, 97, 98, 99]
    assert by_rank(rank, np.roll(rank, 50))[3:10] == [3, None, 50, 51, 52, 53, None]


def test_images_are_grouped_by_tone():
    assert by_tone(["bright", "dark", "bright"]) == [1, 0, 2]
    assert by_tone(["bright"] * 20 + ["dark"]) == [20, *range(7)]


def test_numbers_that_differ_print_differently():
    assert distinct([0.5, 0.25, 0.5]) == ["0.50000", "0.25000", "0.50000"]
    assert distinct([0.3527401, 0.3527402]) == ["0.3527401", "0.3527402"]
    assert [decimal(x) for x in (0, 0.0004, 1e-9)] == ["0", "0.0004", "1e-09"]


def test_a_wide_table_continues_with_its_names(monkeypatch):
    monkeypatch.setattr(display, "display", (shown := []).append)
    counts = np.arange(10**7, 10**7 + 32).reshape(2, 16)
    display.tabulate({"Image": ["a", "b"], "$N_k$": counts}, [0, None, 1])
    assert len(shown) > 1
    assert all(">a<" in part.data and "| … |" in part.data for part in shown)
    found = re.findall(r"\d{8}", "".join(part.data for part in shown))
    assert sorted(map(int, found)) == counts.ravel().tolist()


def test_a_check_fails_when_its_routes_disagree():
    for found in (0.52, np.nan):
        with pytest.raises(AssertionError):
            display.check(formula=0.5, search=found, within=0.01)


def test_long_names_that_differ_only_in_the_middle_stay_apart_in_figures():
    names = [f"Screenshot 2026-10-0{day} at 11.42.17 (copy) final.png" for day in (3, 4)]
    first, second = labels(names, [0, 1], 12).values()
    assert first != second
    assert max(map(len, first.splitlines())) <= 12


def test_the_slider_opens_exactly_at_eta_and_needs_no_kernel(monkeypatch):
    shown = {}
    monkeypatch.setattr(slider, "display", lambda forms, raw: shown.update(forms))
    library = load_library(ROOT / "data/library")
    scores = {e: np.exp(log_scores([8401, 436, 289, 90], library.counts, e)) for e in (0, 2000)}
    slider.show_slider(library, scores, 2000)
    page = BeautifulSoup(shown["text/html"], "html.parser")
    assert page.text.startswith("η = 2000rank 1: 0.59026cell")
    assert all(picture["src"].startswith("data:") for picture in page("img"))
    frames, _ = json.loads(page.input["data-film"])
    assert BeautifulSoup(frames[0], "html.parser").text.startswith("η = 0rank 1: 0.10043astronaut")


def test_the_readmes_picture_is_current(tmp_path):
    draw_rankings(tmp_path / "new.png")
    assert look_alike(Image.open(tmp_path / "new.png"), Image.open(ROOT / "docs/rankings.png"))
