"""Measure the quality of rankings on a labelled collection."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Bools, Floats, Ints, as_library
from .estimators import mle
from .retrieval import LOWEST, population, round_off, smooth, split_eta, weighted_sum

# Takes some queries' shares and every image's estimates; gives a row of scores for each query.
Similarity = Callable[[Floats, Floats], Floats]

SCORES_AT_A_TIME = 2**19


def mean_average_precision(library: ArrayLike, labels: ArrayLike, eta: float) -> float:
    """Each image with a classmate queries all the others; ties count at their expected value."""
    library, labels = as_library(library), np.asarray(labels)
    if labels.shape != (len(library),):
        raise ValueError(f"labels of shape {labels.shape} do not match {len(library)} images")
    if np.ndim(eta):
        raise ValueError("eta must be a single number")
    safe_eta, log_rest = split_eta(eta)
    with np.errstate(divide="ignore"):
        log_u = np.log(smooth(library, library.sum(axis=-1), population(library), safe_eta))
    log_u[library == 0] += log_rest
    queries = possible_queries(labels)
    return float(average_precisions(weighted_sum, mle(library), log_u, labels, queries).mean())


def misplaced_pairs(rank: Ints, alike: Bools) -> int:
    """Pairs of an image like the query and one unlike it in which the first is not ahead."""
    return int(np.searchsorted(np.sort(rank[~alike]), rank[alike], "right").sum())


def possible_queries(labels: ArrayLike) -> Ints:
    """The images that share their class with another."""
    _, classes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if sizes.max() < 2:
        raise ValueError("no class has two images, so no image can be a query")
    return np.flatnonzero(sizes[classes] > 1)


def average_precisions(
    similarity: Similarity, q: Floats, u: Floats, labels: ArrayLike, queries: Ints
) -> Floats:
    """Each query's average precision, as its exact mean over all orders of tied images."""
    if np.isnan(u).any():  # a method that has no estimates
        return np.full(len(queries), np.nan)
    classes = np.unique(labels, return_inverse=True)[1]
    harmonic = np.append(0, np.cumsum(1 / np.arange(1, len(classes))))
    step = max(SCORES_AT_A_TIME // len(classes), 1)
    result = np.empty(len(classes))
    for label in np.unique(classes[queries]):
        askers = queries[classes[queries] == label]
        for block in np.split(askers, range(step, len(askers), step)):
            costs = -similarity(q[block], u)
            costs[np.arange(len(block)), block] = np.inf  # a query sorts last, and is cut off
            relevant = np.sort(costs[:, classes == label])[:, :-1]
            costs.sort()
            slack = round_off(scores := np.maximum(-relevant, LOWEST))
            edges = np.hstack([-scores - slack, relevant + slack])
            ahead, tied = _ahead_and_tied(costs[:, :-1], edges)
            hits_ahead, hits_tied = _ahead_and_tied(relevant, edges)
            # At place j of its tie, a relevant image expects this share of the j - 1 before it
            # to be relevant too. The mean of its precision over j is then a harmonic sum.
            share = (hits_tied - 1) / np.maximum(tied - 1, 1)
            mean_inverse_rank = (harmonic[ahead + tied] - harmonic[ahead]) / tied
            precision = share + (hits_ahead + 1 - share * (ahead + 1)) * mean_inverse_rank
            result[block] = precision.mean(axis=-1)
    return result[queries]


def _ahead_and_tied(sorted_costs: Floats, edges: Floats) -> tuple[Ints, Ints]:
    """Row by row, how many costs lie before each tie and in it. Lower edges come first."""
    found = [row.searchsorted(keys, "right") for row, keys in zip(sorted_costs, edges, strict=True)]
    ahead, through = np.hsplit(np.array(found), 2)
    return ahead, through - ahead
