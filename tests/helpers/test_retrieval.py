from decimal import Decimal, localcontext

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import rankdata

from data.cut_images import CROPS, cut_images
from helpers import comparable, grey_counts, load_library, log_scores, ranks, read_grey

from ..support import COUNTS, LIBRARIES, ROOT

# Counts, MLE score, and MAP score at eta = 2000.
EXPECTED = {
    "booster": ([912, 646, 1343, 6315], 0.10043, 0.14706),
    "city": ([88, 845, 2649, 5634], 0.01231, 0.08138),
    "disc": ([7101, 658, 1457, 0], 0, 0.59026),
    "grain": ([6464, 2471, 281, 0], 0, 0.55618),
    "nuclei": ([4, 435, 3221, 5556], 0.00072, 0.07282),
    "rocket": ([6482, 2504, 230, 0], 0, 0.55624),
}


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


def test_the_bundled_images_give_the_known_counts_and_scores():
    bundled, query = (
        load_library(ROOT / "data/library"),
        grey_counts(read_grey(ROOT / "data/query.png")),
    )
    counts, *scores = zip(*EXPECTED.values(), strict=True)
    assert bundled.names == list(EXPECTED)
    assert_array_equal(query, [8401, 436, 289, 90])
    assert_array_equal(bundled.counts, counts)
    assert_allclose(np.exp(log_scores(query, counts, [0, 2000])), scores, atol=5e-6)


def test_the_bundled_images_are_what_the_script_cuts(tmp_path):
    cut_images(tmp_path)
    for name in CROPS:
        assert_array_equal(read_grey(tmp_path / name), read_grey(ROOT / "data" / name))


@given(COUNTS, LIBRARIES, st.floats(-280, 12))
@example([1, 1, 1, 1], [[10**8, 10**8, 10**8, 0], [10**8, 0, 0, 1]], -280)
@example([1, 0, 0, 1], [[1, 0, 0, 0], [5, 5, 0, 0]], 12)
def test_scores_are_right_at_any_eta(query, library, exponent):
    exact = np.array(exact_log_scores(query, library, exponent * np.log(10)), dtype=float)
    assert_allclose(log_scores(query, library, 10**exponent), exact, rtol=1e-12, atol=1e-15)


@given(COUNTS, LIBRARIES)
@example([0, 0, 0, 1], [[10**8, 10**8, 5 * 10**7, 0], [10**8, 0, 0, 1]])
def test_the_least_eta_still_lifts_every_veto(query, library):
    """In the largest images an empty bin's estimate is then a subnormal float, with few digits."""
    exact = np.array(exact_log_scores(query, library, -300 * np.log(10)), dtype=float)
    assert_allclose(log_scores(query, library, 1e-300), exact, rtol=1e-8, atol=1e-15)


def test_a_zero_counts_only_in_a_bin_that_the_query_uses():
    assert_allclose(log_scores([3, 0], [[5, 0], [0, 5], [1, 1]]), [0, -np.inf, np.log(0.5)])


def test_several_etas_give_a_row_each():
    library = np.random.default_rng(0).integers(1, 50, size=(20, 4))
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
        (([1, 2], [[1, 2]], 1, [1]), "rho"),
        (([0, 0], [[1, 2]]), "all zero"),
        (([1, 2], [[1, 2], [0, 0]]), "all zero"),
    ],
)
def test_bad_input_is_refused(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        log_scores(*arguments)


@given(st.lists(st.sampled_from([-np.inf, -2.5, -1e-13, 0, 1e-300, 7]), min_size=1, max_size=9))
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


def test_an_image_ties_with_its_enlargement_where_log_scores_are_near_zero():
    image = np.array([19, 0, 0, 9981])
    assert_array_equal(ranks(log_scores(image, [image, 4 * image], 2000)), [1, 1])


def test_tiny_plain_scores_do_not_tie():
    assert_array_equal(ranks([1e-20, 1e-30, 0]), [1, 2, 3])


def test_a_given_rho_replaces_the_librarys_own():
    expected = np.log([1 / 6, 5 / 6]) @ [0.25, 0.75]
    assert log_scores([1, 3], [[0, 4]], eta=2, rho=[0.5, 0.5]) == pytest.approx([expected])


def test_a_bin_that_the_whole_library_lacks_is_left_out_unless_nothing_would_remain():
    library = np.array([[5, 0, 0], [0, 2, 0]])
    assert_array_equal(comparable(np.array([3, 1, 7]), library), [3, 1, 0])
    assert_array_equal(comparable(np.array([0, 0, 7]), library), [0, 0, 7])
