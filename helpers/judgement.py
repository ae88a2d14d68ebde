"""Judge a ranking by tone. The notebooks put each judgement into words.

Scores here are plain, not logs, and `alike` marks the images that have the query's tone.
"""

from typing import Literal

import numpy as np

from .arrays import Bools, Floats
from .retrieval import ranks, round_off

MLEVerdict = Literal["all zero", "one tone", "works", "fails", "partly fails"]
SmoothingVerdict = Literal["all zero", "no change", "rescues", "better", "worse", "reorders"]


def judge_mle(scores: Floats, alike: Bools) -> MLEVerdict:
    """It works if the images of the query's tone all come first, and fails if another is top."""
    if not scores.any():
        return "all zero"
    if _has_one_tone(alike):
        return "one tone"
    if misplaced_pairs(scores, alike) == 0:
        return "works"
    is_first = ranks(scores) == 1
    return "partly fails" if alike[is_first].all() else "fails"


def judge_smoothing(by_mle: Floats, by_map: Floats, alike: Bools) -> SmoothingVerdict:
    """It rescues a ranking if it puts right, wholly, one that the MLE got wrong at the top."""
    if not by_map.any():
        return "all zero"
    if (ranks(by_mle) == ranks(by_map)).all():
        return "no change"
    before = misplaced_pairs(by_mle, alike)
    after = misplaced_pairs(by_map, alike)
    if after == before:
        return "reorders"
    if after > before:
        return "worse"
    had_failed = judge_mle(by_mle, alike) in ("fails", "all zero")
    return "rescues" if had_failed and after == 0 else "better"


def misplaced_pairs(scores: Floats, alike: Bools) -> int:
    """Pairs of an image like the query and one unlike it in which the first is not ahead."""
    rank = ranks(scores)
    unlike_ahead_or_tied = np.searchsorted(np.sort(rank[~alike]), rank[alike], side="right")
    return int(unlike_ahead_or_tied.sum())


def tone_gap(scores: Floats, alike: Bools) -> Floats:
    """Along the last axis, the lowest score of the query's tone minus the highest of the other.

    It is NaN if the library has only one tone.
    """
    last_alike, first_unlike = gap_edges(scores, alike)
    gap = last_alike - first_unlike
    is_tie = np.abs(gap) <= round_off(np.maximum(last_alike, first_unlike))
    return np.where(is_tie, 0, gap)


def gap_edges(scores: Floats, alike: Bools) -> tuple[Floats, Floats]:
    """The two scores that `tone_gap` subtracts."""
    if _has_one_tone(alike):
        undefined = np.full(scores.shape[:-1], np.nan)
        return undefined, undefined
    return scores[..., alike].min(axis=-1), scores[..., ~alike].max(axis=-1)


def closest_rivals(scores: Floats, among: int = 4) -> tuple[int, int] | None:
    """Of the best few images, the two whose scores differ least without a tie, better first."""
    best = np.argsort(-scores, kind="stable")[:among]
    leads = -np.diff(scores[best])
    leads[np.diff(ranks(scores[best])) == 0] = np.inf
    if not np.isfinite(leads).any():
        return None
    place = leads.argmin()
    return int(best[place]), int(best[place + 1])


def crossing(etas: Floats, first: Floats, second: Floats | float) -> float | None:
    """The largest eta at which two curves of scores cross, or None if they never do."""
    lead = first - second
    apart = np.abs(lead) > round_off(first)
    lead, log_etas = lead[apart], np.log(etas[apart])
    changes = np.flatnonzero(np.diff(np.sign(lead)))
    if changes.size == 0:
        return None
    left, right = changes[-1], changes[-1] + 1
    part_way = lead[left] / (lead[left] - lead[right])
    return float(np.exp(log_etas[left] + part_way * (log_etas[right] - log_etas[left])))


def _has_one_tone(alike: Bools) -> bool:
    return bool(alike.all() or not alike.any())
