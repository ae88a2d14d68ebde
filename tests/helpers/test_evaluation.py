from fractions import Fraction
from itertools import permutations
from math import fsum, log1p, prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import minimize_scalar
from scipy.stats import dirichlet_multinomial

from helpers import fit_eta, load_collection, mean_average_precision
from helpers.collection import Collection
from helpers.empirical_bayes import log_rising_over_power

from ..support import save_counts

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
            scores = [prod(map(pow, u, query, strict=True)) for u in models]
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


@pytest.mark.parametrize("a", [0.01, 999, 1001, 1e7, 1e15])
def test_the_evidence_keeps_its_digits_at_any_eta(a):
    term_by_term = fsum(log1p(i / a) for i in range(500))
    found = log_rising_over_power(np.array([a]), np.array([500.0]))
    assert found == pytest.approx(term_by_term, abs=1e-9)


@pytest.mark.parametrize(
    ("queries", "cause"), [([0, 2], "image 2 cannot be"), ([], "at least one")]
)
def test_a_query_needs_a_classmate(queries, cause):
    with pytest.raises(ValueError, match=cause):
        mean_average_precision([[1, 2], [3, 4], [5, 6]], list("aab"), 1, queries)


def test_hellingers_quality_is_that_of_the_nearest_images_first():
    rng = np.random.default_rng(0)
    levels, labels = rng.integers(0, 99, size=(30, 256)), rng.choice(list("abc"), size=30)
    roots = np.sqrt(levels / levels.sum(axis=1, keepdims=True))
    averages = []
    for m, root in enumerate(roots):
        nearest_first = np.argsort(np.linalg.norm(roots - root, axis=1))[1:]
        places = np.flatnonzero(labels[nearest_first] == labels[m]) + 1
        averages.append(np.mean(np.arange(1, len(places) + 1) / places))
    collection = Collection(levels, labels, queries=np.arange(30))
    assert collection.quality_by_hellinger(256) == pytest.approx(np.mean(averages))


@pytest.mark.parametrize("seed", range(5))
def test_the_conclusions_on_the_tiles_do_not_depend_on_the_draw(seed):
    tiles = load_collection(None, seed)
    assert list(np.unique(tiles.labels, return_counts=True)[1]) == [40] * 15
    bin_numbers = (4, 16, 64, 256)
    by_mle, recommended, as_in_3b = np.array(
        [[tiles.quality(bins, eta) for bins in bin_numbers] for eta in (0, 10.24, 222)]
    )
    fitted = [tiles.quality(bins, fit_eta(tiles.counts(bins))) for bins in bin_numbers]
    hellinger = [tiles.quality_by_hellinger(bins) for bins in bin_numbers]
    assert (np.diff(by_mle) < 0).all()
    assert recommended.max() > by_mle.max() + 0.04
    assert_allclose(recommended, fitted, atol=0.015)
    assert list(as_in_3b < by_mle) == [True, False, False, False]
    assert max(hellinger) >= recommended.max()


def test_a_large_collection_has_a_seeded_sample_of_queries(tmp_path):
    picture = save_counts(tmp_path / "0/0.png", [1, 0, 0, 0]).read_bytes()
    (tmp_path / "1").mkdir()
    for m in range(1100):
        (tmp_path / f"{m % 2}/{m}.png").write_bytes(picture)
    first, again = load_collection(tmp_path), load_collection(tmp_path)
    assert (len(first.labels), len(set(first.queries))) == (1100, 1000)
    assert list(first.queries) == list(again.queries)
    assert first.queries[-1] > 1000


def test_a_collection_takes_its_labels_from_its_folders(tmp_path):
    for name in ("a/1", "a/deep/2", "alone/3"):
        save_counts(tmp_path / f"{name}.png", [8, 1, 0, 0])
    collection = load_collection(tmp_path)
    assert list(collection.labels) == ["a", "a", "alone"]
    assert list(collection.queries) == [0, 1]
    save_counts(tmp_path / "stray.png", [1, 1, 1, 1])
    with pytest.raises(ValueError, match=r"stray\.png: the image has no class"):
        load_collection(tmp_path)
