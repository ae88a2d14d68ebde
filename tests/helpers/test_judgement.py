"""Judging a ranking by tone."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import featured, judge_mle, judge_smoothing, load_library, load_query, tone_gap
from helpers.judgement import misplaced_pairs

from ..support import save_counts

ALIKE = np.array([True, True, False])
IMAGES = st.lists(st.tuples(st.sampled_from([0, 0.1, 0.2, 0.7]), st.booleans()), min_size=1)


@pytest.mark.parametrize(
    ("scores", "verdict"),
    [
        ([0, 0, 0], "scores every image zero"),
        ([0.5, 0.4, 0], "works"),
        ([0, 0, 0.1], "fails"),
        ([0.5, 0.4, 0.5], "fails"),
        ([0.5, 0, 0.1], "partly fails"),
        ([0.5, 0, 0], "partly fails"),
    ],
)
def test_the_verdict_on_the_mle(scores, verdict):
    assert judge_mle(np.array(scores), np.array(scores), ALIKE) == verdict


def test_vetoes_are_blamed_only_if_the_control_is_right():
    control = np.array([0.5, 0.4, 0.1])
    assert judge_mle(np.array([0, 0, 0.1]), control, ALIKE) == "fails by veto"
    assert judge_mle(np.array([0, 0.05, 0.1]), control, ALIKE) == "fails"


@pytest.mark.parametrize("is_alike", [True, False])
def test_one_tone_cannot_be_judged(is_alike):
    scores, alike = np.array([0.5, 0.1]), np.array([is_alike] * 2)
    assert judge_mle(scores, scores, alike) == "cannot be judged by tone"
    assert np.isnan(tone_gap(scores, alike))


@pytest.mark.parametrize(
    ("by_mle", "by_map", "verdict"),
    [
        ([0, 0, 0], [0, 0, 0], "cannot mend"),
        ([0.5, 0.4, 0], [0.4, 0.3, 0.1], "does not change"),
        ([0, 0, 0.1], [0.5, 0.4, 0.1], "rescues"),
        ([0, 0, 0], [0.5, 0.4, 0.1], "rescues"),
        ([0, 0, 0.1], [0.5, 0.1, 0.2], "improves"),
        ([0.5, 0, 0.1], [0.5, 0.4, 0.1], "improves"),
        ([0.5, 0.4, 0.1], [0.5, 0.1, 0.2], "worsens"),
        ([0.5, 0.4, 0.1], [0.4, 0.5, 0.1], "reorders"),
    ],
)
def test_the_verdict_on_smoothing(by_mle, by_map, verdict):
    assert judge_smoothing(np.array(by_mle), np.array(by_map), ALIKE) == verdict


@given(IMAGES)
def test_a_tie_is_a_misplaced_pair_and_leaves_no_gap(images):
    scores, alike = map(np.array, zip(*images, strict=True))
    pairs = list(product(scores[alike], scores[~alike]))
    assert misplaced_pairs(scores, alike) == sum(ours <= other for ours, other in pairs)
    if pairs:
        assert tone_gap(scores, alike) == min(ours - other for ours, other in pairs)


def test_round_off_is_no_gap():
    assert tone_gap(np.array([0.1 + 0.2, 0.9, 0.3]), ALIKE) == 0


def test_a_large_library_shows_the_images_that_the_text_rests_on(tmp_path):
    for m in range(20):
        save_counts(tmp_path / f"bright{m}.png", [1 + m, 9, 30, 60])
        save_counts(tmp_path / f"dark{m}.png", [50 + m, 30, 9, 0])
    library = load_library(tmp_path)
    query = load_query(save_counts(tmp_path / "query.png", [80, 12, 6, 2]))
    shown = [library.names[m] for m in featured(query, library, library.names.index("dark7"), 20)]
    assert len(set(shown)) == 12
    assert {"dark7", "dark0", "dark19", "bright0", "bright19"} < set(shown)
    assert shown == sorted(shown, key=lambda name: name.startswith("bright"))
