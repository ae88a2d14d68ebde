"""Score and rank a library of images against a query, from their counts."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Counts, Floats, Ints, as_counts, as_floats, as_library, as_non_negative
from .estimators import mle

TIE = 16 * np.finfo(float).eps
LOWEST = -1e300  # stands for log 0 where 0 log 0 must be 0, or where scores are subtracted


def log_scores(
    query: ArrayLike, library: ArrayLike, eta: ArrayLike = 0, rho: ArrayLike | None = None
) -> Floats:
    """Each image's log score, the sum of q_k log u_k. A score of zero is -inf.

    `query` holds K counts and `library` M rows of K. Each u is smoothed with `eta` virtual pixels,
    shared out as `rho`, which by default is the library's own population. The result has shape
    (M,), or (E, M) for E values of `eta`.
    """
    query = as_counts(query, "the query's counts")
    library = as_library(library)
    etas = as_non_negative(eta, "eta")
    if query.shape != library.shape[1:]:
        raise ValueError(
            f"a query of shape {query.shape} does not match a library of shape {library.shape}"
        )
    used = query > 0  # the other bins add nothing, even where u_k is 0
    q = query[used] / query.sum()
    counts = library[:, used]
    sizes = library.sum(axis=1, keepdims=True)
    rho = population(library, rho)[used]
    scores = []
    for eta in etas.flat:
        log_u = log_smoothed(counts, sizes, rho, eta)
        scores.append(np.sum(q * log_u, axis=1))
    return np.reshape(scores, (*etas.shape, len(library)))


def population(library: Counts, rho: ArrayLike | None = None) -> Floats:
    """`rho` if it is given, or else the MLE from the pooled counts of the whole library."""
    if rho is None:
        return library.sum(axis=0) / library.sum()
    if np.shape(rho) != library.shape[1:]:
        raise ValueError(f"rho must hold one share for each of the {library.shape[1]} bins")
    return mle(as_counts(rho, "rho"))


def log_smoothed(counts: Floats, sizes: Floats, rho: Floats, eta: Floats | float) -> Floats:
    """The log of the MAP estimate under a = 1 + eta * rho, for images of `sizes` pixels."""
    u = (counts + eta * rho) / (sizes + eta)
    with np.errstate(divide="ignore"):  # log 0 = -inf is the right answer
        return np.log(u)


def comparable(query: Ints, library: Ints) -> Ints:
    """The query's counts, less those in bins that the whole library lacks.

    Such a bin vetoes every image, smoothed or not. If nothing would be left, the query stays whole.
    """
    shared = np.where(library.any(axis=0), query, 0)
    return shared if shared.any() else query


def ranks(scores: ArrayLike) -> Ints:
    """1 for the highest score along the last axis. Ties share a rank, as in 1, 2, 2, 4."""
    scores = as_floats(scores, "scores")
    if scores.ndim == 0 or np.isnan(scores).any():
        raise ValueError("scores must be a list of numbers, with no NaN")
    order = np.argsort(-scores, axis=-1)
    descending = np.take_along_axis(scores, order, axis=-1).clip(LOWEST, -LOWEST)
    above = np.roll(descending, 1, axis=-1)
    ties_with_above = above - descending <= round_off(above)
    places = np.arange(1, scores.shape[-1] + 1)
    # A tied score takes the place of the last one that was not tied.
    shared_places = np.maximum.accumulate(np.where(ties_with_above, 1, places), axis=-1)
    result = np.empty(scores.shape, dtype=np.int64)
    np.put_along_axis(result, order, shared_places, axis=-1)
    return result


def in_rank_order(scores: Floats, among: Ints | None = None) -> Ints:
    """The images, or just those `among`, best first. Tied ones keep their order."""
    images = np.arange(len(scores)) if among is None else among
    return images[np.argsort(ranks(scores)[images], kind="stable")]


def round_off(scores: Floats) -> Floats:
    """How far from a score another may lie and still tie with it.

    A log score near 0 is the log of numbers near 1, and has their absolute error.
    """
    return TIE * (np.abs(scores) + (scores <= 0))
