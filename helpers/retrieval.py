"""Score and rank a library of images against a query, from their counts."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Counts, Floats, Ints, as_counts, as_floats, as_library, as_non_negative
from .estimators import mle

TIE = 16 * np.finfo(float).eps
LOWEST = -1e300  # stands for log 0 where 0 log 0 must be 0, or where scores are subtracted
TINY_ETA = 1e-200
# Estimates made at a time: few enough to stay in the processor's cache.
BLOCK = 2**17


def population(library: Counts) -> Floats:
    """rho: the MLE from the pooled counts of the whole library."""
    return mle(library.sum(axis=0))


def comparable(query: Ints, rho: Floats) -> Ints:
    """The query's counts in the bins that the library has, unless that would leave nothing."""
    return query * (rho > 0) if query @ rho else query


def smooth(counts: Counts, size: Counts, rho: Floats, eta: float | Floats) -> Floats:
    """The MAP estimate under a = 1 + eta * rho, for images of `size` pixels."""
    return (counts + eta * rho) / (size[..., None] + eta)


def log_score(q: ArrayLike, u: ArrayLike) -> Floats:
    """The sum of q_k log u_k for each row of u. Several rows of q give a row of scores each."""
    with np.errstate(divide="ignore"):  # log 0 = -inf is the right answer
        return weighted_sum(as_non_negative(q, "q"), np.log(as_floats(u, "u")))


def weighted_sum(q: Floats, log_u: Floats) -> Floats:
    by_bin = log_u.mT if log_u.ndim > 1 else log_u
    with np.errstate(invalid="ignore"):  # some BLAS builds cry wolf at -inf
        if q.all() or log_u.min() > LOWEST:
            return q @ by_bin
    scores = q @ np.maximum(by_bin, LOWEST)
    return np.where(scores < -1e100, -np.inf, scores)


def round_off(scores: Floats) -> Floats:
    """How far below a score another may lie and still tie with it.

    A log score near 0 is the log of numbers near 1, and has their absolute error.
    """
    return TIE * (np.abs(scores) + (scores <= 0))


def split_eta(eta: ArrayLike) -> tuple[Floats, Floats]:
    """An eta at which no estimate underflows, and the log of the factor that is left over.

    So tiny an eta changes only the empty bins, and those in proportion.
    """
    eta = as_non_negative(eta, "eta")
    tiny = (eta > 0) & (eta < TINY_ETA)
    return np.where(tiny, TINY_ETA, eta), np.log(np.where(tiny, eta, TINY_ETA) / TINY_ETA)


def log_scores(query: ArrayLike, library: ArrayLike, eta: ArrayLike = 0) -> Floats:
    """Each library image's log score: shape (M,), or (E, M) for E values of eta."""
    query, library = as_counts(query, "the query's counts"), as_library(library)
    etas, log_rest = split_eta(eta)
    if query.shape != library.shape[1:]:
        raise ValueError(
            f"a query of shape {query.shape} does not match a library of shape {library.shape}"
        )
    used = query > 0
    q, rho, sizes = mle(query)[used], population(library)[used], library.sum(axis=-1)
    scores = np.empty((etas.size, len(library)))
    for images in _blocks(len(library), len(q)):
        counts = np.asfortranarray(library[images, used])
        for rows in _blocks(etas.size, counts.size):
            u = smooth(counts, sizes[images], rho, etas.reshape(-1, 1, 1)[rows])
            scores[rows, images] = log_score(q, u)
    if log_rest.any():
        scores += np.outer(log_rest, ((library[:, used] == 0) * q).sum(axis=-1))
    return scores.reshape(*etas.shape, len(library))


def ranks(scores: ArrayLike) -> Ints:
    """1 for the highest score along the last axis; ties share a rank, as in 1, 2, 2, 4."""
    scores = as_floats(scores, "scores")
    if scores.ndim == 0 or np.isnan(scores).any():
        raise ValueError("scores must be a list of numbers, with no NaN")
    order = np.argsort(-scores, axis=-1)
    descending = np.take_along_axis(scores, order, axis=-1).clip(LOWEST, -LOWEST)
    above = np.roll(descending, 1, axis=-1)
    tied = above - descending <= round_off(above)
    first_of_tie = np.maximum.accumulate(np.where(tied, 0, np.arange(scores.shape[-1])), axis=-1)
    result = np.empty(scores.shape, dtype=np.int64)
    np.put_along_axis(result, order, first_of_tie + 1, axis=-1)
    return result


def _blocks(length: int, size_of_each: int) -> list[slice]:
    step = max(BLOCK // size_of_each, 1)
    return [slice(start, start + step) for start in range(0, length, step)]
