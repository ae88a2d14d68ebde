"""Let a library choose eta, by maximising its evidence under Dir(eta * rho)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize_scalar
from scipy.special import gammaln

from .arrays import Floats, as_library
from .retrieval import population

LEAST_ETA = 1e-12
MOST_ETA_PER_PIXEL = 1e6
SCAN_STEP = 0.7  # in log eta, so that each step about doubles it
ROUND_OFF_PER_PIXEL = 1e-12
STIRLING_FROM = 1e3


class Fit(NamedTuple):
    """The fitted eta, or None and the reason why there is none."""

    eta: float | None
    reason: str = ""


def fit_eta(library: ArrayLike) -> float:
    """The eta that maximises the evidence of M rows of K counts. ValueError if no eta does."""
    fit = fit_prior(library)
    if fit.eta is None:
        raise ValueError(fit.reason)
    return fit.eta


def fit_prior(library: ArrayLike) -> Fit:
    """As `fit_eta`, but a library with no best eta gives a reason in place of an error."""
    library = as_library(library)
    if np.count_nonzero(population(library)) == 1:
        return Fit(None, "all pixels lie in one bin, so the evidence is the same at every eta")
    if (np.count_nonzero(library, axis=1) == 1).all():
        return Fit(None, "each image lies in one bin, so the evidence has no maximum above eta = 0")

    # The evidence can have several peaks, so a coarse scan picks the one to climb.
    gain = _gain_over_infinite_eta(library)
    pixels = library.sum()
    log_etas = np.arange(np.log(LEAST_ETA), np.log(MOST_ETA_PER_PIXEL * pixels), SCAN_STEP)
    gains = [gain(eta) for eta in np.exp(log_etas)]
    best = int(np.argmax(gains))
    if gains[best] <= ROUND_OFF_PER_PIXEL * pixels or best in (0, len(gains) - 1):
        return Fit(
            None,
            "the evidence has no maximum at a finite eta: "
            "the library varies no more than samples from one distribution would",
        )
    peak = minimize_scalar(
        lambda log_eta: -gain(np.exp(log_eta)),
        bounds=(log_etas[best - 1], log_etas[best + 1]),
        options={"xatol": 1e-7},
    )
    return Fit(float(np.exp(peak.x)))


def _gain_over_infinite_eta(library: Floats) -> Callable[[float], float]:
    """The log evidence minus its limit, as a function of eta.

    It has a term for each count, less one for each image's size. Equal terms are worked out once.
    """
    rho = population(library)
    tallies = [np.unique(column[column > 0], return_counts=True) for column in library.T]
    counts, count_repeats = np.concatenate(tallies, axis=1)
    shares = np.repeat(rho, [len(values) for values, _ in tallies])
    sizes, size_repeats = np.unique(library.sum(axis=1), return_counts=True)

    def gain(eta: float) -> float:
        of_counts = count_repeats @ log_rising_over_power(eta * shares, counts)
        of_sizes = size_repeats @ log_rising_over_power(eta, sizes)
        return float(of_counts - of_sizes)

    return gain


def log_rising_over_power(a: Floats | float, n: Floats) -> Floats:
    """The log of Gamma(a + n) / (Gamma(a) a^n)."""
    direct = gammaln(a + n) - gammaln(a) - n * np.log(a)
    # For a large `a` the two gammas cancel and lose their digits. Stirling's series does not.
    stirling = (a + n - 0.5) * np.log1p(n / a) - n - n / (12 * a * (a + n))
    return np.where(a > STIRLING_FROM, stirling, direct)
