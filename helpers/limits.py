"""What a reader may type into the notebooks' examples. Anything else gets one plain message."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints

MOST_BINS = 16  # the tables have a column for each
LEAST_ETA, MOST_ETA = 1e-300, 1e12


class InputError(ValueError):
    """A notebook shows its message alone, with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def require_counts(counts: ArrayLike, classes: int, most: int = 10_000) -> Ints:
    """The counts as an array, if each class has one, and their sum is from 1 to `most`."""
    are_counts = _are_between(counts, 0, most, shape=(classes,), whole=True)
    if not (are_counts and 1 <= np.asarray(counts).sum() <= most):
        raise InputError(
            f"Give {classes} counts: whole numbers, none negative, with a sum from 1 to {most:,}."
        )
    return np.asarray(counts)


def require_prior(a: ArrayLike, classes: int, least: float = 0.01, most: int = 10_000) -> Floats:
    """The Dirichlet's parameters as an array, if each class has one within these bounds."""
    if not _are_between(a, least, most, shape=(classes,)):
        raise InputError(f"Give {classes} parameters, each from {least} to {most:,}.")
    return np.asarray(a, dtype=float)


def require_bins(bins: int) -> None:
    """Stop unless the report can show this many bins."""
    if not (isinstance(bins, int | np.integer) and 2 <= bins <= MOST_BINS):
        raise InputError(f"BINS must be a whole number from 2 to {MOST_BINS}.")


def require_eta(eta: float) -> None:
    """Stop unless scores smoothed with this eta keep enough digits to be ranked."""
    if not (eta == 0 or _are_between(eta, LEAST_ETA, MOST_ETA, shape=())):
        raise InputError(f"ETA must be 0, or a number from {LEAST_ETA:g} to {MOST_ETA:g}.")


def _are_between(
    values: ArrayLike, least: float, most: float, shape: tuple[int, ...], whole: bool = False
) -> bool:
    array = np.asarray(values)
    kind = np.integer if whole else np.number
    if array.shape != shape or not np.issubdtype(array.dtype, kind):
        return False
    return bool(np.all((array >= least) & (array <= most)))
