"""How the estimates, the scores and their order depend on eta."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq

from .arrays import Floats, Ints
from .estimators import mle
from .retrieval import log_score, log_scores, ranks, smooth
from .search import Search, Shown


@dataclass(frozen=True)
class Sweep:
    """Results for the shown images, with eta on the first axis and the image on the second."""

    etas: Floats
    estimates: Floats
    scores: Floats
    ranks: Ints


@dataclass(frozen=True, order=True)
class Crossing:
    """As eta grows past exp(log_eta), which may be too small for a float, `riser` moves ahead."""

    log_eta: float
    riser: int
    faller: int


def sweep(search: Search, shown: Shown, etas: Floats) -> Sweep:
    images, rho = list(shown), search.rho
    counts, sizes = search.counts[images], search.sizes[images]
    estimates = smooth(counts, sizes, rho, etas[:, None, None])
    scores = log_score(mle(search.comparable_query), estimates)
    return Sweep(etas, estimates, np.exp(scores), ranks(scores))


def tone_margins(search: Search, etas: ArrayLike) -> Floats:
    """At each eta, the lowest score of the query's tone minus the highest of the other tone."""
    scores = np.exp(log_scores(search.comparable_query, search.counts, etas))
    return scores[..., search.alike].min(axis=-1) - scores[..., ~search.alike].max(axis=-1)


def curves(search: Search, images: Iterable[int], log_etas: Floats) -> Floats:
    """Each image's log score minus the limit that all share, as a function of log eta."""
    return np.stack([np.subtract(*_parts(search, image, log_etas)) for image in images], axis=-1)


def crossings(search: Search, shown: Shown) -> list[Crossing]:
    """Where two shown images swap places. A scan brackets each root and Brent's method finds it."""
    if not search.is_comparable:
        return []

    def lead(log_eta: float, first: int, second: int) -> float:
        return float(np.subtract(*curves(search, [first, second], np.array(log_eta))))

    # Far to the left the curves are straight, with slopes that differ by at least one query pixel.
    straight = -np.geomspace(200 * search.query.sum(), 21, 40)
    scan = np.append(straight, np.arange(-20, np.log(1e8 * search.sizes.sum()), 0.02))
    parts = {image: _parts(search, image, scan) for image in shown}
    found = []
    for first, second in combinations(shown, 2):
        gap = np.subtract(*parts[first]) - np.subtract(*parts[second])
        clear = np.abs(gap) > 1e-14 * np.sum([*parts[first], *parts[second]], axis=0)
        points, ahead = scan[clear], gap[clear] > 0  # round-off must not pass for a swap
        for i in np.flatnonzero(ahead[1:] != ahead[:-1]):
            root = brentq(lead, points[i], points[i + 1], args=(first, second))
            found.append(Crossing(root, *((second, first) if ahead[i] else (first, second))))
    return sorted(found)


def slope_gap(search: Search, crossing: Crossing) -> float:
    """How much more of the query falls in the riser's empty bins than in the faller's."""
    query = search.comparable_query
    riser, faller = (search.counts[[crossing.riser, crossing.faller]] == 0) @ query
    return (riser - faller) / query.sum()


def straight_line_crossing(search: Search, crossing: Crossing) -> float:
    """The log eta at which the pair's small-eta lines meet. Their slopes must differ."""
    pair = [crossing.riser, crossing.faller]
    filled = np.where(search.counts[pair] == 0, search.rho, search.counts[pair])
    riser, faller = log_score(mle(search.comparable_query), filled) - np.log(search.sizes[pair])
    return float((faller - riser) / slope_gap(search, crossing))


def _parts(search: Search, image: int, log_eta: Floats) -> tuple[Floats, Floats]:
    """sum_k q_k log(1 + N_k / (eta rho_k)) and log(1 + N / eta), at any log eta."""
    counts = search.counts[image]
    filled = counts > 0
    q, rho = mle(search.comparable_query)[filled], search.rho[filled]
    terms = np.logaddexp(0, np.log(counts[filled] / rho) - log_eta[..., None])
    return terms @ q, np.logaddexp(0, np.log(search.sizes[image]) - log_eta)
