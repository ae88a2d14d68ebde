"""Judging a ranking by tone."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import closest_rivals, crossing, judge_mle, judge_smoothing, tone_gap
from helpers.judgement import misplaced_pairs

ALIKE = np.array([True, True, False])
IMAGES = st.lists(st.tuples(st.sampled_from([0, 0.1, 0.2, 0.7]), st.booleans()), min_size=1)


@pytest.mark.parametrize(
    ("scores", "verdict"),
    [
        ([0, 0, 0], "all zero"),
        ([0.5, 0.4, 0], "works"),
        ([0, 0, 0.1], "fails"),
        ([0.5, 0.4, 0.5], "fails"),
        ([0.5, 0, 0.1], "partly fails"),
        ([0.5, 0, 0], "partly fails"),
    ],
)
def test_the_verdict_on_the_mle(scores, verdict):
    assert judge_mle(np.array(scores), ALIKE) == verdict


@pytest.mark.parametrize("is_alike", [True, False])
def test_one_tone_cannot_be_judged(is_alike):
    scores, alike = np.array([0.5, 0.1]), np.array([is_alike] * 2)
    assert judge_mle(scores, alike) == "one tone"
    assert np.isnan(tone_gap(scores, alike))


@pytest.mark.parametrize(
    ("by_mle", "by_map", "verdict"),
    [
        ([0, 0, 0], [0, 0, 0], "all zero"),
        ([0.5, 0.4, 0], [0.4, 0.3, 0.1], "no change"),
        ([0, 0, 0.1], [0.5, 0.4, 0.1], "rescues"),
        ([0, 0, 0], [0.5, 0.4, 0.1], "rescues"),
        ([0, 0, 0.1], [0.5, 0.1, 0.2], "better"),
        ([0.5, 0, 0.1], [0.5, 0.4, 0.1], "better"),
        ([0.5, 0.4, 0.1], [0.5, 0.1, 0.2], "worse"),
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


def test_the_closest_rivals_are_not_tied():
    assert closest_rivals(np.array([0.5, 0.9, 0.51, 0.9])) == (2, 0)
    assert closest_rivals(np.array([0.5, 0.5])) is None
    assert closest_rivals(np.array([0.5])) is None


def test_a_crossing_is_found_between_the_points_of_a_sweep():
    etas = np.geomspace(0.01, 1e6, 500)
    rising, level = etas / (etas + 1234), np.full(500, 0.5)
    assert crossing(etas, rising, level) == pytest.approx(1234, rel=1e-4)
    assert crossing(etas, rising, rising + 0.1) is None
    assert crossing(etas, rising, rising * (1 + 3e-16 * np.sin(etas))) is None
