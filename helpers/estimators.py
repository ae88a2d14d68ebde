"""Estimates of a categorical distribution. Classes lie on the last axis."""

from numpy.typing import ArrayLike

from .arrays import Floats, as_counts, as_counts_and_prior
from .limits import InputError


def mle(counts: ArrayLike) -> Floats:
    """The maximum likelihood estimate, N_k / N."""
    counts = as_counts(counts)
    return counts / counts.sum(axis=-1, keepdims=True)


def posterior(counts: ArrayLike, a: ArrayLike) -> Floats:
    """The parameters of the Dirichlet posterior, N_k + a_k."""
    counts, a = as_counts_and_prior(counts, a)
    return counts + a


def map_estimate(counts: ArrayLike, a: ArrayLike) -> Floats:
    """The mode of the posterior, (N_k + a_k - 1) / (N + A - K)."""
    counts, a = as_counts_and_prior(counts, a)
    exponents = counts + (a - 1)
    if (exponents < 0).any():
        raise InputError(
            "no MAP: the posterior is unbounded. Each count plus its parameter must be 1 or more."
        )
    if not exponents.any(axis=-1).all():
        raise InputError("no unique MAP: every N_k + a_k is 1, so the posterior is flat")
    return exponents / exponents.sum(axis=-1, keepdims=True)


def predictive(counts: ArrayLike, a: ArrayLike) -> Floats:
    """The probabilities of the next sample, (N_k + a_k) / (N + A)."""
    b = posterior(counts, a)
    return b / b.sum(axis=-1, keepdims=True)
