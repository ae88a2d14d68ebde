"""Let a library choose eta, by maximising its evidence under Dir(eta * rho)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize_scalar
from scipy.special import gammaln

from .arrays import Floats, as_library
from .retrieval import population


def fit_eta(library: ArrayLike) -> float:
    """The eta that maximises the evidence. Raises ValueError if no eta does."""
    library = as_library(library)
    if np.count_nonzero(population(library)) == 1:
        raise ValueError("all pixels lie in one bin, so the evidence is the same at every eta")
    if (np.count_nonzero(library, axis=-1) == 1).all():
        raise ValueError(
            "each image lies in a single bin, so the evidence has no maximum above eta = 0"
        )
    gain = _gain_over_infinite_eta(library)
    # The evidence can have several peaks, so a coarse scan picks the one to climb.
    log_etas = np.arange(np.log(1e-12), np.log(1e6 * library.sum()), 0.7)
    gains = [gain(eta) for eta in np.exp(log_etas)]
    best = int(np.argmax(gains))
    round_off = 1e-12 * library.sum()
    if gains[best] <= round_off or best in (0, len(gains) - 1):
        raise ValueError(
            "the evidence has no maximum at a finite eta: "
            "the library varies no more than samples from one distribution would"
        )
    peak = minimize_scalar(
        lambda log_eta: -gain(np.exp(log_eta)),
        bounds=log_etas[[best - 1, best + 1]],
        options={"xatol": 1e-7},
    )
    return float(np.exp(peak.x))


def _gain_over_infinite_eta(library: Floats) -> Callable[[float], float]:
    """Log evidence minus its limit, as a function of eta. Equal counts share one evaluation."""
    rho, sizes = population(library), library.sum(axis=-1)
    tallies = [np.unique(column[column > 0], return_counts=True) for column in (*library.T, sizes)]
    counts, repeats = np.concatenate(tallies, axis=-1)
    lengths = [len(values) for values, _ in tallies]
    shares = np.repeat([*rho, 1], lengths)
    repeats[-lengths[-1] :] *= -1  # the sizes stand in the denominator
    return lambda eta: float((repeats * _log_rising_over_power(eta * shares, counts)).sum())


def _log_rising_over_power(a: Floats, n: Floats) -> Floats:
    """log of Gamma(a + n) / (Gamma(a) a^n); by Stirling's series where the gammas would cancel."""
    stirling = (a + n - 0.5) * np.log1p(n / a) - n - n / (12 * a * (a + n))
    return np.where(a > 1e3, stirling, gammaln(a + n) - gammaln(a) - n * np.log(a))
