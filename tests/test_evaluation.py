from fractions import Fraction
from itertools import permutations
from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import minimize_scalar
from scipy.stats import dirichlet_multinomial, ttest_1samp

from helpers import fit_eta, mean_average_precision, mle
from helpers.evaluation import average_precisions
from helpers.experiment import choose_queries, gain, load_collection
from helpers.library import rebin
from helpers.retrieval import log_score, population, smooth

from .support import save_counts

SMALL_COUNTS = st.lists(st.integers(0, 3), min_size=3, max_size=3).filter(any)


def brute_force(library, labels, eta):
    """Exact likelihoods, and every order that agrees with them."""
    pooled = np.sum(library, axis=0).tolist()
    models = [
        [
            (n + Fraction(eta) * total / sum(pooled)) / (sum(image) + Fraction(eta))
            for n, total in zip(image, pooled, strict=True)
        ]
        for image in library
    ]
    averages = []
    for m, query in enumerate(library):
        if labels.count(labels[m]) > 1:
            scores = [prod(map(pow, u, query)) for u in models]
            others = [other for other in range(len(library)) if other != m]
            best_first = sorted((scores[other] for other in others), reverse=True)
            orders = [p for p in permutations(others) if [scores[i] for i in p] == best_first]
            hits = np.array(labels)[orders] == labels[m]
            precisions = hits.cumsum(axis=1) / np.arange(1, len(library))
            averages.append(precisions[hits].mean())
    return np.mean(averages)


@given(
    st.lists(st.tuples(SMALL_COUNTS, st.sampled_from("abc")), min_size=4, max_size=6),
    st.sampled_from([0, 1, 20]),
)
def test_mean_average_precision_matches_brute_force(images, eta):
    library, labels = map(list, zip(*images, strict=True))
    expected = brute_force(library, labels, eta)
    assert mean_average_precision(library, labels, eta) == pytest.approx(expected)


@pytest.mark.parametrize("eta", [0, 1e-300, 5])
def test_mean_average_precision_ignores_the_order_of_the_files(eta):
    rng = np.random.default_rng(0)
    library = rng.multinomial(12, rng.dirichlet(np.full(16, 0.2), size=1500))
    labels, order = library.argmax(axis=1) % 2, rng.permutation(1500)
    expected = mean_average_precision(library, labels, eta)
    assert mean_average_precision(library[order], labels[order], eta) == pytest.approx(
        expected, 1e-9
    )


@pytest.mark.parametrize(
    ("labels", "eta", "cause"),
    [("ab", 1, "no class has two"), ("aab", 1, "do not match"), ("aa", -1, "negative")],
)
def test_bad_input_is_refused(labels, eta, cause):
    with pytest.raises(ValueError, match=cause):
        mean_average_precision([[1, 2], [3, 4]], list(labels), eta)


@pytest.mark.parametrize("known", [0.05, 3, 400, 1e5])
def test_fit_recovers_eta_and_agrees_with_scipy(known):
    rng = np.random.default_rng(0)
    sizes = rng.integers(10**5, 10**6, size=2000)
    library = rng.multinomial(sizes, rng.dirichlet(known * np.array([0.5, 0.3, 0.2]), size=2000))
    rho = library.sum(axis=0) / library.sum()

    def by_scipy(log_eta):
        return dirichlet_multinomial.logpmf(library, np.exp(log_eta) * rho, sizes).sum()

    peak = minimize_scalar(lambda log_eta: -by_scipy(log_eta), bounds=(-6, 14))
    with_an_unused_bin = np.c_[library, np.zeros(2000)]
    assert fit_eta(with_an_unused_bin) == pytest.approx(np.exp(peak.x), rel=1e-3)
    assert fit_eta(library) == pytest.approx(known, rel=0.15)


@pytest.mark.parametrize(
    "library",
    [
        [[5, 3, 2]],
        [[10**8, 7, 10**7]],
        [[500, 300, 200]] * 9,
        [[5, 3, 2], [50, 30, 20]],
        [[501, 499], [499, 501]],
        [[9, 0], [0, 9]],
        [[9, 0], [4, 0]],
    ],
)
def test_no_fit_is_invented_where_the_evidence_has_no_maximum(library):
    with pytest.raises(ValueError, match="evidence"):
        fit_eta(library)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_conclusions_on_the_tiles_do_not_depend_on_the_draw(seed):
    levels, labels = load_collection(None, seed)
    assert list(np.unique(labels, return_counts=True)[1]) == [40] * 15
    for bins, is_clear in ((4, False), (256, True)):
        counts = rebin(levels, bins)
        fitted = smooth(counts, counts.sum(axis=1), population(counts), fit_eta(counts))
        with_eta, without = (
            average_precisions(log_score, mle(counts), u, labels, choose_queries(labels))
            for u in (fitted, mle(counts))
        )
        assert gain(with_eta - without, labels, comparisons=8).is_clear == is_clear


def test_a_collection_takes_its_labels_from_its_folders(tmp_path):
    for name in ("a/1", "a/deep/2", "alone/3"):
        save_counts(tmp_path / f"{name}.png", [8, 1, 0, 0])
    _, labels = load_collection(tmp_path)
    assert (list(labels), list(choose_queries(labels))) == (["a", "a", "alone"], [0, 1])
    save_counts(tmp_path / "stray.png", [1, 1, 1, 1])
    with pytest.raises(ValueError, match=r"stray\.png: the image has no class"):
        load_collection(tmp_path)


def test_the_margin_is_that_of_a_t_test_on_the_labels():
    differences = np.random.default_rng(0).normal(size=(12, 20))
    low, high = ttest_1samp(differences.mean(axis=1), 0).confidence_interval(1 - 0.05 / 8)
    labels = np.repeat(np.arange(12), 20)
    assert_allclose(gain(differences.ravel(), labels, 8), [(high + low) / 2, (high - low) / 2])
    assert not gain(np.ones(19), np.arange(19), 1).is_clear
