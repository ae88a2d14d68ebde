import subprocess
import sys
from fractions import Fraction
from math import factorial, prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import xlogy

from helpers import map_estimate, mle, posterior, predictive

from ..support import COUNTS

PRIORS = st.lists(st.floats(1.01, 1e4), min_size=4, max_size=4)
RIVALS = np.random.default_rng(0).dirichlet(np.ones(4), size=200)


@given(COUNTS, PRIORS)
def test_no_other_distribution_beats_the_mle_or_the_map(counts, a):
    for best, powers in ((mle(counts), counts), (map_estimate(counts, a), np.add(counts, a) - 1)):
        near = 0.999 * best + 0.001 * RIVALS
        assert best.sum() == pytest.approx(1)
        assert xlogy(powers, best).sum() >= xlogy(powers, np.vstack([RIVALS, near])).sum(1).max()


@given(*[st.lists(st.integers(1, 9), min_size=3, max_size=3)] * 2)
def test_predictive_is_a_ratio_of_evidences(counts, a):
    def beta(b):
        return Fraction(prod(factorial(n - 1) for n in b), factorial(sum(b) - 1))

    b = np.add(counts, a)
    exact = [float(beta((b + extra).tolist()) / beta(b.tolist())) for extra in np.eye(3, dtype=int)]
    assert_allclose(predictive(counts, a), exact)


def test_posterior_is_likelihood_times_prior_for_two_classes():
    x = np.linspace(0, 1, 20_001)
    joint = stats.binom.pmf(7, 9, x) * stats.beta.pdf(x, 2.5, 4)
    density = stats.beta.pdf(x, *posterior([7, 2], [2.5, 4]))
    assert_allclose(density, joint / np.trapezoid(joint, x), atol=1e-7)


def test_leading_axes_broadcast_and_one_number_is_a_symmetric_prior():
    assert predictive(np.ones((5, 1, 3)), np.ones((2, 3))).shape == (5, 2, 3)
    assert_allclose(map_estimate([[3, 1, 0], [0, 0, 2]], 1), [[0.75, 0.25, 0], [0, 0, 1]])


@pytest.mark.parametrize("estimator", [lambda c, a: mle(c), posterior, map_estimate, predictive])
@pytest.mark.parametrize(
    ("counts", "cause"),
    [
        ([1, -1], "negative"),
        ([1, np.nan], "finite"),
        ([1, np.inf], "finite"),
        ([], "empty"),
        (3, "each class"),
        ([[1, 2], [3]], "equal length"),
        (["a", "b"], "numbers"),
    ],
)
def test_bad_counts_are_refused(estimator, counts, cause):
    with pytest.raises(ValueError, match=cause):
        estimator(counts, [2, 2])


@pytest.mark.parametrize("estimator", [posterior, map_estimate, predictive])
@pytest.mark.parametrize(
    ("a", "cause"),
    [
        ([1, 0], "positive"),
        (-1, "positive"),
        ([1, np.nan], "finite"),
        ([1, 1, 1], "shape"),
        ([1], "shape"),
        (np.ones((3, 2)), "shape"),
    ],
)
def test_bad_priors_are_refused(estimator, a, cause):
    with pytest.raises(ValueError, match=cause):
        estimator([[1, 2], [3, 4]], a)


def test_without_samples_there_is_no_mle_and_the_prior_stands():
    with pytest.raises(ValueError, match="all zero"):
        mle([[1, 2], [0, 0]])
    assert_allclose(posterior([0, 0], [2, 4]), [2, 4])
    assert_allclose(predictive([0, 0], [2, 4]), [1 / 3, 2 / 3])
    assert_allclose(map_estimate([0, 0], [2, 4]), [1 / 4, 3 / 4])


def test_a_map_that_does_not_exist_is_refused():
    with pytest.raises(ValueError, match="unbounded"):
        map_estimate([5, 0], [1, 0.5])
    with pytest.raises(ValueError, match="flat"):
        map_estimate([0.5, 0], [0.5, 1])


def test_the_public_names_load_neither_matplotlib_nor_ipython():
    script = "from helpers import *; import sys; print({'matplotlib', 'IPython'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_only_the_image_functions_change_pillow():
    names = "mean_average_precision, fit_eta, log_scores, judge_mle, display"
    script = f"from helpers import {names}; import sys; print('helpers.images' in sys.modules)"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "False\n", result.stderr
