"""Judge a ranking by tone, and pick the images that show the judgement.

Scores here are plain, not logs, and `alike` marks the images that have the query's tone.
"""

from typing import Literal

import numpy as np

from .arrays import Bools, Floats, Ints
from .retrieval import comparable, log_scores, ranks, round_off
lazy from .library import Library, Query

MOST_SHOWN = 12

# Each completes "The MLE ...".
type MLEVerdict = Literal[
    "scores every image zero",
    "cannot be judged by tone",
    "works",
    "fails by veto",
    "fails",
    "partly fails",
]
# Each completes "Smoothing ... the ranking".
type SmoothingVerdict = Literal[
    "cannot mend", "does not change", "reorders", "worsens", "rescues", "improves"
]


def judge_mle(scores: Floats, control: Floats, alike: Bools) -> MLEVerdict:
    """It works if the images of the query's tone all come first, and fails if another is top.

    It fails by veto if they all score zero, yet all come first by their `control` scores.
    """
    if not scores.any():
        return "scores every image zero"
    if _has_one_tone(alike):
        return "cannot be judged by tone"
    if misplaced_pairs(scores, alike) == 0:
        return "works"
    if not scores[alike].any() and misplaced_pairs(control, alike) == 0:
        return "fails by veto"
    is_first = ranks(scores) == 1
    return "partly fails" if alike[is_first].all() else "fails"


def judge_smoothing(by_mle: Floats, by_map: Floats, alike: Bools) -> SmoothingVerdict:
    """It rescues a ranking if it puts it wholly right, with an image on top that was vetoed."""
    if not by_map.any():
        return "cannot mend"
    if (ranks(by_mle) == ranks(by_map)).all():
        return "does not change"
    before = misplaced_pairs(by_mle, alike)
    after = misplaced_pairs(by_map, alike)
    if after == before:
        return "reorders"
    if after > before:
        return "worsens"
    leader_was_vetoed = by_mle[by_map.argmax()] == 0
    return "rescues" if after == 0 and leader_was_vetoed else "improves"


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
    return np.where(is_tie, 0, gap)[()]


def gap_edges(scores: Floats, alike: Bools) -> tuple[Floats, Floats]:
    """The two scores that `tone_gap` subtracts."""
    if _has_one_tone(alike):
        undefined = np.full(scores.shape[:-1], np.nan)
        return undefined, undefined
    return scores[..., alike].min(axis=-1), scores[..., ~alike].max(axis=-1)


def featured(query: Query, library: Library, example: int, eta: float = 1) -> Ints:
    """The images to show, with those of the query's tone first. A small library is shown whole.

    A large one is ranked by the MLE and with `eta`. We take the `example`, each ranking's best and
    worst image of either tone, which set its gap, and then each ranking's next best.
    """
    alike = library.tones == query.tone
    rankings = log_scores(comparable(query.counts, library.counts), library.counts, [0, eta])
    orders = np.argsort(-rankings, kind="stable")
    wanted = [example]
    for order in orders:
        for of_one_tone in (order[alike[order]], order[~alike[order]]):
            wanted += [*of_one_tone[:1], *of_one_tone[-1:]]
    for at_one_place in orders.T[:MOST_SHOWN]:  # each ranking's first, then its second, and so on
        wanted.extend(at_one_place)
    without_repeats = list(dict.fromkeys(wanted))
    chosen = np.sort(without_repeats[:MOST_SHOWN])
    return np.concatenate([chosen[alike[chosen]], chosen[~alike[chosen]]])


def _has_one_tone(alike: Bools) -> bool:
    return bool(alike.all() or not alike.any())
