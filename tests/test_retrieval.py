from decimal import Decimal, localcontext
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import rankdata

from data.cut_images import CROPS, cut_images
from helpers import log_scores, ranks, read_grey
from helpers.plots.style import labels, short
from helpers.search import Ranking, Search, load_search
from helpers.sweep import crossings

from .support import COUNTS, LIBRARIES, ROOT

# Counts, MLE score, and MAP score at eta = 2000.
EXPECTED = {
    "astronaut": ([912, 646, 1343, 6315], 0.10043, 0.14706),
    "camera": ([88, 845, 2649, 5634], 0.01231, 0.08138),
    "cell": ([7101, 658, 1457, 0], 0, 0.59026),
    "coffee": ([6464, 2471, 281, 0], 0, 0.55618),
    "immunohistochemistry": ([4, 435, 3221, 5556], 0.00072, 0.07282),
    "rocket": ([6482, 2504, 230, 0], 0, 0.55624),
}


@pytest.fixture(scope="module")
def bundled():
    return load_search(ROOT / "data/library", ROOT / "data/query.png")


def search_of(query, library):
    paths = [Path(f"{m}.png") for m in range(len(library))]
    return Search(Path("query.png"), np.array(query), Path(), paths, np.array(library), False)


def exact_log_scores(query, library, log_eta):
    """The definition, to 60 digits and with no limit on the exponent."""
    with localcontext(prec=60, Emin=-(10**15), Emax=10**15):
        eta, total = Decimal(log_eta).exp(), sum(map(sum, library))
        rho = [Decimal(sum(column)) / total for column in zip(*library, strict=True)]
        return [
            sum(
                wanted * ((n + eta * share) / (sum(image) + eta)).ln()
                for wanted, n, share in zip(query, image, rho, strict=True)
                if wanted
            )
            / sum(query)
            for image in library
        ]


def test_the_bundled_images_give_the_known_counts_and_scores(bundled):
    counts, *scores = zip(*EXPECTED.values(), strict=True)
    assert bundled.names == list(EXPECTED)
    assert_array_equal(bundled.query, [8401, 436, 289, 90])
    assert_array_equal(bundled.counts, counts)
    assert_allclose(np.exp(log_scores(bundled.query, counts, [0, 2000])), scores, atol=5e-6)


def test_the_bundled_images_are_what_the_script_cuts(tmp_path):
    cut_images(tmp_path)
    for name in CROPS:
        assert_array_equal(read_grey(tmp_path / name), read_grey(ROOT / "data" / name))


@given(COUNTS, LIBRARIES, st.floats(-300, 12))
@example([1, 1, 1, 1], [[10**8, 10**8, 10**8, 0], [10**8, 0, 0, 1]], -300)
@example([1, 0, 0, 1], [[1, 0, 0, 0], [5, 5, 0, 0]], 12)
def test_scores_are_right_at_any_eta(query, library, exponent):
    exact = np.array(exact_log_scores(query, library, exponent * np.log(10)), dtype=float)
    assert_allclose(log_scores(query, library, 10**exponent), exact, rtol=1e-12, atol=1e-15)


def test_a_zero_counts_only_in_a_bin_that_the_query_uses():
    assert_allclose(log_scores([3, 0], [[5, 0], [0, 5], [1, 1]]), [0, -np.inf, np.log(0.5)])


def test_a_sweep_of_a_large_library_matches_the_plain_formula():
    library = np.random.default_rng(0).integers(1, 50, size=(20_000, 4))
    etas = np.array([0, 3, 500])[:, None, None]
    u = (library + etas * library.sum(0) / library.sum()) / (library.sum(1)[:, None] + etas)
    assert_allclose(
        log_scores([1, 0, 2, 1], library, etas.ravel()), np.log(u) @ [0.25, 0, 0.5, 0.25]
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([1, 2], [[1, 2]], -1), "negative"),
        (([1, 2], [[1, 2]], [1, np.nan]), "finite"),
        (([1, 2, 3], [[1, 2]]), "shape"),
        (([1, 2], [1, 2]), "shape"),
        (([0, 0], [[1, 2]]), "all zero"),
        (([1, 2], [[1, 2], [0, 0]]), "all zero"),
    ],
)
def test_bad_input_is_refused(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        log_scores(*arguments)


@given(st.lists(st.sampled_from([-np.inf, -2.5, -1e-300, 0, 1e-300, 7]), min_size=1, max_size=9))
def test_ranks_agree_with_scipy_along_the_last_axis(scores):
    rows = np.array([scores, scores[::-1]])
    assert_array_equal(ranks(rows), rankdata(-rows, "min", axis=-1))


def test_nan_has_no_rank():
    with pytest.raises(ValueError, match="NaN"):
        ranks([1, np.nan])


def test_scores_that_are_equal_on_paper_tie_in_floats():
    rng = np.random.default_rng(0)
    for counts in rng.integers(1, 999, size=(50, 4)):
        library = [counts, 7 * counts, *(rng.permutation(counts) for _ in range(8))]
        assert set(ranks(log_scores([5, 5, 5, 5], library))) == {1}


def test_the_bundled_crossings_and_the_limit(bundled):
    *_, rescue, last = found = crossings(bundled, dict.fromkeys(range(6), 0))
    assert len(found) == 10
    assert rescue.log_eta / np.log(10) == pytest.approx(-75.6, abs=0.05)
    assert np.exp(last.log_eta) == pytest.approx(1833, abs=0.5)
    assert (bundled.names[last.riser], bundled.names[last.faller]) == ("rocket", "coffee")
    far = log_scores(bundled.query, bundled.counts, 1e12)
    assert_allclose(np.exp(far), 0.35274, atol=5e-6)
    assert list(ranks(far)) == [4, 5, 1, 3, 6, 2]


@given(COUNTS, LIBRARIES)
@example([10**6, 0, 0, 1], [[9, 1, 0, 0], [1, 0, 0, 9]])  # crosses near eta = 1e-950000
def test_crossings_are_real_and_account_for_every_change_of_order(query, library):
    search = search_of(query, library)
    query = search.comparable_query.tolist()
    found = crossings(search, dict.fromkeys(range(len(library)), 0))
    for crossing in found:
        for side in (-1, 1):
            step = side * (0.01 + 1e-6 * abs(crossing.log_eta))
            scores = exact_log_scores(query, library, crossing.log_eta + step)
            assert side * (scores[crossing.riser] - scores[crossing.faller]) > 0
    low, high = (exact_log_scores(query, library, log_eta) for log_eta in (-500, 15))
    for pair in combinations(range(len(library)), 2) if search.is_comparable else ():
        gaps = [scores[pair[0]] - scores[pair[1]] for scores in (low, high)]
        between = [c for c in found if {c.riser, c.faller} == {*pair} and -500 < c.log_eta < 15]
        if min(map(abs, gaps)) > 1e-9:
            assert len(between) % 2 == (gaps[0] * gaps[1] < 0)


def test_a_large_library_shows_its_extremes_and_keeps_their_colours():
    search = search_of([90, 5, 4, 1], np.random.default_rng(0).integers(0, 30, size=(99, 4)))
    by_mle, by_map = (Ranking(search, log_scores(search.query, search.counts, e)) for e in (0, 50))
    assert [by_map.ranks[m] for m in by_map.shown] == [1, 2, 3, 4, 96, 97, 98, 99]
    assert sorted(by_map.shown.values()) == list(range(8))
    both = by_mle.shown.keys() & by_map.shown.keys()
    assert 0 < len(both) < 8
    assert all(by_mle.shown[m] == by_map.shown[m] for m in both)


def test_long_names_that_differ_only_in_the_middle_stay_apart_in_figures():
    paths = [Path(f"Screenshot 2026-10-0{day} at 11.42.17 (copy) final.png") for day in (3, 4)]
    search = Search(Path(), np.ones(4), Path(), paths, np.ones((2, 4)), False)
    assert len({short(label, 14) for label in labels(search, [0, 1]).values()}) == 2
