"""Measure the quality of rankings on a labelled collection."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints, as_library
from .estimators import mle
from .retrieval import TIE, population, smooth, split_eta

# Takes the indices of some queries; gives one row of scores for each, over the whole collection.
Scorer = Callable[[Ints], Floats]

SCORES_AT_A_TIME = 2**19
# Stands for -inf, which the arithmetic on ties cannot handle.
LOWEST = -1e300


def mean_average_precision(library: ArrayLike, labels: ArrayLike, eta: float) -> float:
    """Each image with a classmate queries all the others; ties count at their expected value."""
    library, labels = as_library(library), np.asarray(labels)
    if labels.shape != (len(library),):
        raise ValueError(f"labels of shape {labels.shape} do not match {len(library)} images")
    if np.ndim(eta):
        raise ValueError("eta must be a single number")
    return float(average_precisions(smoothed_scorer(library, eta), labels).mean())


def smoothed_scorer(library: Floats, eta: float) -> Scorer:
    safe_eta, log_rest = split_eta(eta)
    with np.errstate(divide="ignore"):
        log_u = np.log(smooth(library, library.sum(axis=-1), population(library), safe_eta))
    log_u[library == 0] += log_rest
    return likelihood_scorer(library, log_u)


def likelihood_scorer(library: Floats, log_u: Floats) -> Scorer:
    """Log scores as a matrix product, in which a finite stand-in for log 0 keeps 0 log 0 = 0."""
    q, finite_log_u = mle(library), np.maximum(log_u, LOWEST).T

    def score(queries: Ints) -> Floats:
        scores = q[queries] @ finite_log_u
        scores[scores < -1e100] = LOWEST  # one veto or several, the score is the same zero
        return scores

    return score


def possible_queries(labels: ArrayLike) -> Ints:
    """The images that share their class with another."""
    _, classes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if sizes.max() < 2:
        raise ValueError("no class has two images, so no image can be a query")
    return np.flatnonzero(sizes[classes] > 1)


def average_precisions(score: Scorer, labels: ArrayLike, queries: Ints | None = None) -> Floats:
    """Each query's average precision, as its exact mean over all orders of tied images."""
    classes = np.unique(labels, return_inverse=True)[1]
    queries = possible_queries(classes) if queries is None else queries
    harmonic = np.append(0, np.cumsum(1 / np.arange(1, len(classes))))
    step = max(SCORES_AT_A_TIME // len(classes), 1)
    result = np.empty(len(classes))
    for label in np.unique(classes[queries]):
        askers = queries[classes[queries] == label]
        for block in np.split(askers, range(step, len(askers), step)):
            costs = -score(block)
            costs[np.arange(len(block)), block] = np.inf  # a query sorts last, and is cut off
            relevant = np.sort(costs[:, classes == label])[:, :-1]
            costs.sort()
            ahead, tied = _ahead_and_tied(costs, relevant)
            hits_ahead, hits_tied = _ahead_and_tied(relevant, relevant)
            # At place j of its tie, a relevant image expects this share of the j - 1 before it
            # to be relevant too. The mean of its precision over j is then a harmonic sum.
            share = (hits_tied - 1) / np.maximum(tied - 1, 1)
            mean_inverse_rank = (harmonic[ahead + tied] - harmonic[ahead]) / tied
            precision = share + (hits_ahead + 1 - share * (ahead + 1)) * mean_inverse_rank
            result[block] = precision.mean(axis=-1)
    return result[queries]


def _ahead_and_tied(sorted_costs: Floats, costs: Floats) -> tuple[Ints, Ints]:
    """Row by row, how many of `sorted_costs` lie below each of `costs`, and how many equal it."""
    slack = TIE * np.abs(costs) + np.finfo(float).tiny
    edges = np.hstack([costs - slack, costs + slack])
    found = [row.searchsorted(keys) for row, keys in zip(sorted_costs, edges, strict=True)]
    ahead, through = np.hsplit(np.array(found), 2)
    return ahead, through - ahead
