"""Measure the quality of rankings on a labelled collection."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Bools, Floats, Ints, as_library, as_non_negative
from .retrieval import LOWEST, log_smoothed, population, round_off

# Takes some queries' shares and every image's estimates; gives a row of scores for each query.
Similarity = Callable[[Floats, Floats], Floats]

SCORES_AT_A_TIME = 2**19
VETOED = -1e100  # no sum of real logarithms is this low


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
    library = as_library(library)
    if np.ndim(eta):
        raise ValueError("eta must be a single number")
    sizes = library.sum(axis=1, keepdims=True)
    log_u = log_smoothed(library, sizes, population(library, rho), as_non_negative(eta, "eta"))
    return mean_precision_by(_log_scores, library / sizes, log_u, labels, queries)


def mean_precision_by(
    similarity: Similarity, q: Floats, u: Floats, labels: ArrayLike, queries: ArrayLike | None
) -> float:
    """The same for any score. Row m of `q` is image m as a query, and row m of `u` as a result."""
    if np.shape(labels) != (len(u),):
        raise ValueError(f"labels of shape {np.shape(labels)} do not match {len(u)} images")
    queries = _checked_queries(labels, queries)
    _, classes = np.unique(labels, return_inverse=True)
    step = max(SCORES_AT_A_TIME // len(classes), 1)
    precisions = []
    for label in np.unique(classes[queries]):
        with_label = queries[classes[queries] == label]
        for start in range(0, len(with_label), step):
            block = with_label[start : start + step]
            scores = similarity(q[block], u)
            precisions.append(_expected_precisions(scores, block, is_relevant=classes == label))
    return float(np.concatenate(precisions).mean())


def possible_queries(labels: ArrayLike) -> Ints:
    """The images that share their label with another."""
    _, classes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if not (sizes > 1).any():
        raise ValueError("no class has two images, so no image can be a query")
    return np.flatnonzero(sizes[classes] > 1)


def _log_scores(q: Floats, log_u: Floats) -> Floats:
    """The sum of q_k log u_k for many queries at once: a row for each row of q."""
    scores = q @ np.maximum(log_u, LOWEST).T
    return np.where(scores < VETOED, -np.inf, scores)


def _checked_queries(labels: ArrayLike, queries: ArrayLike | None) -> Ints:
    possible = possible_queries(labels)
    if queries is None:
        return possible
    if np.size(queries) == 0:
        raise ValueError("there must be at least one query")
    chosen = np.arange(np.size(labels))[np.ravel(queries)]
    alone = np.setdiff1d(chosen, possible)
    if alone.size:
        raise ValueError(f"image {alone[0]} cannot be a query: no other image has its label")
    return chosen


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
