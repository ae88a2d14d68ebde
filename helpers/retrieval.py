"""Score and rank a library of images against a query, from their counts."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Counts, Floats, Ints, as_counts, as_floats, as_library, as_non_negative
from .estimators import mle

# Scores this close, relative to their size, differ only in the order that terms were added.
TIE = 16 * np.finfo(float).eps
# Below this eta an estimate can underflow, while `small_eta_line` is exact to the last digit.
TINY_ETA = 1e-200
# Counts scored at a time: few enough to stay in the processor's cache for a whole sweep.
BLOCK = 2**15


def population(library: Counts) -> Floats:
    """rho: the MLE from the pooled counts of the whole library."""
    return mle(library.sum(axis=0))


def smooth(counts: Counts, size: Counts, rho: Floats, eta: float) -> Floats:
    """The MAP estimate under a = 1 + eta * rho, for images of `size` pixels."""
    return (counts + eta * rho) / (size[..., None] + eta)


def log_score(q: Floats, u: Floats) -> Floats:
    """The sum over bins of q_k log u_k."""
    used = q > 0  # skipping the other bins makes 0^0 = 1
    with np.errstate(divide="ignore"):  # log 0 = -inf is the right answer
        return np.sum(q[used] * np.log(u[..., used]), axis=-1)


def small_eta_line(q: Floats, counts: Counts, size: Counts, rho: Floats) -> tuple[Floats, Floats]:
    """Intercept and slope of each log score against log eta, as eta tends to 0."""
    empty = counts == 0
    return log_score(q, np.where(empty, rho, counts) / size[:, None]), (empty * q).sum(axis=-1)


def log_scores(query: ArrayLike, library: ArrayLike, eta: ArrayLike = 0) -> Floats:
    """Each library image's log score: shape (M,), or (E, M) for E values of eta."""
    query, library = as_counts(query, "the query's counts"), as_library(library)
    etas = as_non_negative(eta, "eta")
    if query.shape != library.shape[1:]:
        raise ValueError(
            f"a query of shape {query.shape} does not match a library of shape {library.shape}"
        )
    used = query > 0
    q, rho, sizes = mle(query)[used], population(library)[used], library.sum(axis=-1)
    scores = np.empty((etas.size, len(library)))
    step = max(BLOCK // len(q), 1)
    for start in range(0, len(library), step):
        images = slice(start, start + step)
        counts, size = np.asfortranarray(library[images, used]), sizes[images]
        for row, value in zip(scores, etas.flat, strict=True):
            if 0 < value < TINY_ETA:
                intercept, slope = small_eta_line(q, counts, size, rho)
                row[images] = intercept + slope * np.log(value)
            else:
                row[images] = log_score(q, smooth(counts, size, rho, value))
    return scores.reshape(*etas.shape, len(library))


def ranks(scores: ArrayLike) -> Ints:
    """1 for the highest score along the last axis; ties share a rank, as in 1, 2, 2, 4."""
    scores = as_floats(scores, "scores")
    if scores.ndim == 0 or np.isnan(scores).any():
        raise ValueError("scores must be a list of numbers, with no NaN")
    order = np.argsort(-scores, axis=-1)
    descending = np.take_along_axis(scores, order, axis=-1)
    tied = np.isclose(descending, np.roll(descending, 1, axis=-1), rtol=TIE, atol=0)
    first_of_tie = np.maximum.accumulate(np.where(tied, 0, np.arange(scores.shape[-1])), axis=-1)
    result = np.empty(scores.shape, dtype=np.int64)
    np.put_along_axis(result, order, first_of_tie + 1, axis=-1)
    return result
