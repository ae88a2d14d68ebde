"""Measure the quality of rankings on a labelled collection."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Bools, Floats, Ints, as_library, as_non_negative
from .retrieval import LOWEST, log_score, log_smoothed, population, round_off

# Takes some queries' shares and every image's estimates; gives a row of scores for each query.
Similarity = Callable[[Floats, Floats], Floats]

SCORES_AT_A_TIME = 2**19


def mean_average_precision(
    library: ArrayLike,
    labels: ArrayLike,
    eta: float,
    queries: ArrayLike | None = None,
    rho: ArrayLike | None = None,
) -> float:
    """How well M labelled images, each a row of K counts, find the others with their label.

    Each of `queries`, by default every image with a classmate, ranks all the other images by
    `log_scores` with this `eta` and `rho`. Ties count at their expected value.
    """
    queries = possible_queries(labels) if queries is None else np.asarray(queries)
    return float(_smoothed_precisions(library, labels, eta, queries, rho).mean())


def precision_by_label(library: ArrayLike, labels: ArrayLike, eta: float, queries: Ints) -> Floats:
    """The mean average precision of each label's queries alone, in the labels' sorted order."""
    precisions = _smoothed_precisions(library, labels, eta, queries, rho=None)
    _, classes, sizes = np.unique(
        np.asarray(labels)[queries], return_inverse=True, return_counts=True
    )
    return np.bincount(classes, weights=precisions) / sizes


def precision_by_query(
    similarity: Similarity, shares: Floats, labels: ArrayLike, queries: Ints
) -> Floats:
    """Each query's average precision, when `similarity` scores one image's shares by another's."""
    return _average_precisions(similarity, shares, shares, labels, queries)


def possible_queries(labels: ArrayLike) -> Ints:
    """The images that share their label with another."""
    _, classes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if not (sizes > 1).any():
        raise ValueError("no class has two images, so no image can be a query")
    return np.flatnonzero(sizes[classes] > 1)


def _average_precisions(
    similarity: Similarity, q: Floats, u: Floats, labels: ArrayLike, queries: Ints
) -> Floats:
    """Row m of `q` describes image m as a query, and row m of `u` as a result."""
    _, classes = np.unique(labels, return_inverse=True)
    step = max(SCORES_AT_A_TIME // len(classes), 1)
    result = np.empty(len(classes))
    for label in np.unique(classes[queries]):
        with_label = queries[classes[queries] == label]
        for start in range(0, len(with_label), step):
            block = with_label[start : start + step]
            scores = similarity(q[block], u)
            result[block] = _expected_precisions(scores, block, is_relevant=classes == label)
    return result[queries]


def _smoothed_precisions(
    library: ArrayLike, labels: ArrayLike, eta: float, queries: Ints, rho: ArrayLike | None
) -> Floats:
    library = as_library(library)
    if np.shape(labels) != (len(library),):
        raise ValueError(f"labels of shape {np.shape(labels)} do not match {len(library)} images")
    if np.ndim(eta):
        raise ValueError("eta must be a single number")
    sizes = library.sum(axis=1, keepdims=True)
    log_u = log_smoothed(library, sizes, population(library, rho), as_non_negative(eta, "eta"))
    return _average_precisions(log_score, library / sizes, log_u, labels, queries)


def _expected_precisions(scores: Floats, queries: Ints, is_relevant: Bools) -> Floats:
    """Each row's average precision, as its exact mean over all orders of tied images."""
    costs = -scores  # so that the best sorts first
    costs[np.arange(len(queries)), queries] = np.inf  # the query itself sorts last, and is cut off
    relevant = np.sort(costs[:, is_relevant])[:, :-1]
    costs.sort()
    others = costs[:, :-1]

    finite = np.minimum(relevant, -LOWEST)
    slack = round_off(-finite)
    tie_edges = np.hstack([finite - slack, relevant + slack])
    ahead, tied = _ahead_and_tied(others, tie_edges)
    relevant_ahead, relevant_tied = _ahead_and_tied(relevant, tie_edges)

    # At place j of its tie, a relevant image expects `share` of the j - 1 before it to be relevant
    # too. Its precision is (relevant_ahead + 1 + share * (j - 1)) / (ahead + j), and the mean of
    # that over j is a harmonic sum.
    share = (relevant_tied - 1) / np.maximum(tied - 1, 1)
    harmonic = np.append(0, np.cumsum(1 / np.arange(1, len(is_relevant))))
    mean_inverse_rank = (harmonic[ahead + tied] - harmonic[ahead]) / tied
    precisions = share + (relevant_ahead + 1 - share * (ahead + 1)) * mean_inverse_rank
    return precisions.mean(axis=1)


def _ahead_and_tied(sorted_costs: Floats, tie_edges: Floats) -> tuple[Ints, Ints]:
    """Row by row, how many costs lie before each tie and in it. The lower edges come first."""
    rows = zip(sorted_costs, tie_edges, strict=True)
    places = np.array([costs.searchsorted(edges, "right") for costs, edges in rows])
    ties = places.shape[1] // 2
    ahead, through = places[:, :ties], places[:, ties:]
    return ahead, through - ahead
