"""Turn what callers pass into checked arrays, so that the formulas can assume good input."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Words = NDArray[np.str_]
Counts = Ints | Floats


def as_floats(values: ArrayLike, name: str) -> Floats:
    try:
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be numbers, in rows of equal length") from error


def as_non_negative(values: ArrayLike, name: str) -> Floats:
    array = as_floats(values, name)
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite, not NaN or infinite")
    if (array < 0).any():
        raise ValueError(f"{name} must not be negative")
    return array


def as_counts(values: ArrayLike, name: str = "counts", may_be_zero: bool = False) -> Floats:
    counts = as_non_negative(values, name)
    if counts.ndim == 0 or counts.size == 0:
        raise ValueError(f"{name} must hold one number for each class, and not be empty")
    if not (may_be_zero or counts.any(axis=-1).all()):
        raise ValueError(f"{name} must not be all zero: there are no samples to estimate from")
    return counts


def as_counts_and_prior(values: ArrayLike, prior: ArrayLike) -> tuple[Floats, Floats]:
    """A single number stands for the same a_k in every class."""
    counts = as_counts(values, may_be_zero=True)
    a = as_floats(prior, "a")
    if not (np.isfinite(a) & (a > 0)).all():
        raise ValueError("every Dirichlet parameter a_k must be positive and finite")
    mismatch = ValueError(f"counts of shape {counts.shape} do not match a of shape {a.shape}")
    if a.ndim > 0 and a.shape[-1] != counts.shape[-1]:
        raise mismatch
    try:
        np.broadcast_shapes(counts.shape, a.shape)
    except ValueError:
        raise mismatch from None
    return counts, a


def as_library(values: ArrayLike) -> Floats:
    library = as_counts(values, "the library's counts")
    if library.ndim != 2:
        raise ValueError(f"the library must have shape (images, bins), not {library.shape}")
    return library
