"""Which images a table or figure has room for."""

from itertools import groupby

import numpy as np

from .arrays import Ints, Words

MOST_SHOWN = 8
Rows = list[int | None]  # images by their place in the library; None stands for some left out


def by_tone(tones: Words) -> Rows:
    """The dark images, then the bright ones. Of a large library, the first few of each."""
    dark, bright = (np.flatnonzero(np.equal(tones, tone)).tolist() for tone in ("dark", "bright"))
    dark = dark[: max(MOST_SHOWN // 2, MOST_SHOWN - len(bright))]
    return [*dark, *bright[: MOST_SHOWN - len(dark)]]


def by_rank(rank: Ints, *other_ranks: Ints) -> Rows:
    """Best first. Of a large library: the best and worst few, and the best by any other ranks."""
    order, few = np.argsort(rank, kind="stable").tolist(), MOST_SHOWN // 2
    kept = {*order[:few], *order[-few:]}
    kept.update(*(np.argsort(other, kind="stable")[:few].tolist() for other in other_ranks))
    return [row for row, _ in groupby(image if image in kept else None for image in order)]
