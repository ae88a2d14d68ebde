"""Each problem's verdict, as Markdown. A fixed sentence could be false for someone's images."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from .arrays import Bools, Floats, Ints, Words
from .evaluation import misplaced_pairs
from .images import AnyPath
from .notices import bins
from .retrieval import ranks
from .text import decimal, name, plural

if TYPE_CHECKING:
    from .experiment import Gain

OTHER_TONE = {"dark": "bright", "bright": "dark"}
ONLY_TONE = " Tone cannot say which order is better among images of one tone."


def on_mle(scores: Floats, q: Floats, vetoes: Bools, tones: Words, like: str) -> str:
    """`like` is the query's tone."""
    rank, alike, unlike = ranks(scores), tones == like, OTHER_TONE[like]
    struck, cause = int((scores[alike] == 0).sum()), ""
    if (guilty := vetoes.sum(axis=0) > 0).any():
        cause = (
            f"each is empty in {'one or more of ' if guilty.sum() > 1 else ''}{bins(guilty)}, "
            f"where the query has {decimal(100 * q[guilty].sum(), 2)}% of its pixels"
        )
    if len(scores) == 1:
        text = "The library has one image, so there is nothing to rank."
    elif not scores.any():
        return f"**The MLE fails completely.** Every image scores zero: {cause}."
    elif alike.all() or not alike.any():
        text = (
            f"Every library image is {tones[0]}, so tone cannot judge the ranking. "
            f"The MLE gives a score of zero to {plural(int((scores == 0).sum()), 'image')}."
        )
    elif not misplaced_pairs(rank, alike):
        text = f"**The MLE does not fail here:** every {like} image ranks above every {unlike} one."
    elif not struck:
        text = f"**No {like} image is vetoed here.** Still, {_misplaced(rank, alike)}."
    else:
        which = f"All {struck:,}" if struck == alike.sum() > 1 else f"{struck:,} of {alike.sum():,}"
        text = f"**The MLE’s best match is {like}, like the query, but others are vetoed.**"
        if _fails(scores, alike):
            text = f"**The MLE fails.** The query is {like}, yet a {unlike} image ranks first."
        text += f" {which} {like} images score zero: {cause}."
    return text + _tie_at_top(rank)


def on_map(by_mle: Floats, by_map: Floats, eta: float, tones: Words, like: str) -> str:
    old, new, alike = ranks(by_mle), ranks(by_map), tones == like
    before, after = misplaced_pairs(old, alike), misplaced_pairs(new, alike)
    smoothing = rf"Smoothing with $\eta$ = {eta:.6g}"
    if not by_map.any():
        return f"**{smoothing} cannot help:** every score stays zero."
    if (old == new).all():
        text = f"**{smoothing} does not change the order.**"
    elif _fails(by_mle, alike) and not after:
        text = (
            f"**{smoothing} rescues the ranking:** no score is zero, and every {like} image "
            f"ranks above every {OTHER_TONE[like]} one."
        )
    else:
        text = f"**{smoothing} changes the rank of {plural(int((old != new).sum()), 'image')}"
        text += ".**" if (old[new == 1] == 1).all() else ", and the best match.**"
        if before != after:
            text += f" Now {_misplaced(new, alike)}, against {before:,} before."
        text += " By tone, that is worse." if after > before else ONLY_TONE
    return text + _tie_at_top(new)


def on_sweep(etas: Floats, works: Bools, tones: Words, like: str) -> str:
    """`works` marks each eta at which all images of the query's tone come first."""
    if len(set(tones)) == 1:
        return ""
    if not works.any():
        return rf" No $\eta$ that we tried puts all the {like} images first."
    least = f"10^{{{np.log10(etas[works][0]):z.3g}}}"
    which = "every" if works[works.argmax() :].all() else "some but not every"
    return rf" {like.title()} images lead at {which} $\eta$ tried from ${least}$ up."


def on_experiment(
    folder: AnyPath | None,
    size: int,
    gains: Mapping[str, Mapping[int, "Gain"]],
    means: Mapping[str, Floats],
) -> str:
    """`gains` are each method's over the MLE, with the fewest bins and with the most."""
    images = "tiles of scikit-image’s photographs"
    if folder is not None:
        images = f"images in {name(Path(folder).resolve().name)}"
    text = (
        rf"On {size:,} labelled {images}, we compare a fitted $\eta$ with the MLE by mean average "
        f"precision. It {_outcomes(gains['Fitted'])}."
    )
    few, many = gains["Fitted"].values()
    if np.isinf(gains["Add-one"][min(gains["Add-one"])].margin):
        return f"{text} There are too few queries to claim any difference."
    if many.is_clear and many.mean > max(few.mean, 0):
        text += " So smoothing matters more as bins multiply."
    if np.allclose(means["Add-one"], means["Fitted"], rtol=0, atol=0.015):
        text += " Adding one pixel to every bin does about as well as fitting."
    return f"{text}\n\nSmoothing at the weight of Problem 3b {_outcomes(gains['Same weight'])}."


def _outcomes(gains: Mapping[int, "Gain"]) -> str:
    def outcome(gain: "Gain") -> str:
        if gain.is_clear:
            return "wins" if gain.mean > 0 else "loses"
        return "does not exist" if np.isnan(gain.mean) else "shows no clear difference"

    return " and ".join(f"{outcome(gain)} with {k} bins ({gain})" for k, gain in gains.items())


def _fails(scores: Floats, alike: Bools) -> bool:
    """A veto has struck an image of the query's tone, and one of the other tone is first."""
    return bool((scores[alike] == 0).any() and (ranks(scores)[~alike] == 1).any())


def _misplaced(rank: Ints, alike: Bools) -> str:
    pairs = plural(int(alike.sum() * (~alike).sum()), "dark–bright pair")
    return f"the order is wrong or tied in {misplaced_pairs(rank, alike):,} of {pairs}"


def _tie_at_top(rank: Ints) -> str:
    if (ties := np.count_nonzero(rank == 1)) == 1:
        return ""
    return f" **{ties:,} images tie for first place,** so there is no one best match."
