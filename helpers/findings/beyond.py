"""Where the order changes, which eta the data choose, and the labelled experiment."""

import numpy as np

from ..estimators import mle
from ..experiment import (
    ADD_ONE,
    FITTED,
    HELLINGER,
    HOMEWORK,
    HOMEWORK_ETA,
    MLE,
    TILE_SIDE,
    Collection,
    Difference,
    Trial,
)
from ..search import Ranking, Search, Shown
from ..sweep import Crossing, straight_line_crossing
from ..text import listing, name, plural, tex, tex_from_log
from .library import tones
from .ranking import order

Comparisons = dict[tuple[str, str], dict[int, Difference]]
IN_WORDS = {
    MLE: "the MLE",
    HOMEWORK: rf"$\eta = {HOMEWORK_ETA}$",
    FITTED: r"the fitted $\eta$",
    ADD_ONE: "add-one smoothing",
    HELLINGER: "Hellinger similarity",
}


def swaps(search: Search, shown: Shown, crossings: list[Crossing]) -> str:
    images = "the images" if len(shown) == len(search.paths) else "the images shown"
    if not crossings:
        return rf"The search finds no $\eta > 0$ at which two of {images} swap places."
    text = f"The search finds {plural(len(crossings), 'swap')} among {images}."
    # The last of the swaps that an empty bin causes, and those that follow it.
    vetoed = [
        c for c in crossings if _empty_share(search, c.riser) > _empty_share(search, c.faller)
    ]
    later = crossings
    if early := [c for c in vetoed if c.log_eta < 0]:
        last, later = early[-1], [c for c in crossings if c > early[-1]]
        text += " " + _explain(search, shown, last, crossings)
        if not later:
            return f"{text} The order never changes after that."
        text += " The only later swap:" if len(later) == 1 else " Of the later swaps,"
    described = [_passes(search, crossing) for crossing in later[-3:]]
    if len(later) > 3:
        return f"{text} {'the' if early else 'The'} last three are: {listing(described)}."
    return f"{text} {'' if early else 'They are: ' if len(later) > 1 else 'It is: '}{listing(described)}."


def fit(search: Search, fitted: float, by_fitted: Ranking, by_map: Ranking, eta: float) -> str:
    size = np.median(search.sizes)
    text = rf"The evidence peaks at $\eta = {tex(fitted, 3)}$."
    if fitted < size / 100:
        text += (
            " That is small beside the number of pixels: these images differ so much that the "
            "population says little about any one of them."
        )
    if (by_fitted.ranks == by_map.ranks).all():
        return rf"{text} It gives the same order as $\eta = {tex(eta, 6)}$."
    return f"{text} Its order is {order(by_fitted)}."


def collection(data: Collection) -> str:
    classes, sizes = np.unique(data.labels, return_counts=True)
    if data.folder is None:
        return (
            f"The collection is {len(data.labels)} tiles of {TILE_SIDE} × {TILE_SIDE} pixels: "
            f"{sizes[0]} drawn at random, without overlap, from each of {len(classes)} of "
            "scikit-image’s openly licensed photographs [3]. A tile’s label is its source "
            "photograph. That label measures whether a method finds more of the same scene under "
            "the same exposure. It does not measure likeness as a person sees it: two black tiles "
            "from different photographs count as a wrong match."
        )
    text = (
        f"The collection is the {len(data.labels):,} images in {name(data.folder.resolve().name)}. "
        f"Their labels are its {len(classes):,} sub-folders."
    )
    if singles := int((sizes == 1).sum()):
        text += (
            " An image that is alone in its class cannot be a query, though it is still ranked; "
            f"that applies to {plural(singles, 'image')}."
        )
    if len(data.queries) < len(data.labels) - singles:
        text += f" A random {len(data.queries):,} of the images serve as queries."
    return text


def comparison(comparisons: Comparisons, pair: tuple[str, str]) -> str:
    """A difference is claimed only where its interval excludes zero."""
    first, second = (IN_WORDS[method] for method in pair)
    differences = comparisons[pair]
    if not differences:
        return ""
    outcomes = {
        "is better": [k for k, d in differences.items() if d.low > 0],
        "is worse": [k for k, d in differences.items() if d.high < 0],
        "is not clearly different": [k for k, d in differences.items() if d.low <= 0 <= d.high],
    }
    clauses = [f"{verb} at $K =$ {listing(bins)}" for verb, bins in outcomes.items() if bins]
    return f"Against {second}, {first} {'; it '.join(clauses)}."


def advice(comparisons: Comparisons) -> str:
    def loses(first: str, second: str) -> bool:
        return any(d.high < 0 for d in comparisons[first, second].values())

    lessons = [
        r"a fixed $\eta$ can be worse than no smoothing at all" * loses(HOMEWORK, MLE),
        r"even the fitted $\eta$ can lose to the MLE" * loses(FITTED, MLE),
        "a simple similarity that has no veto to lift can win" * loses(FITTED, HELLINGER),
    ]
    return f"So on this collection {listing(filter(None, lessons))}." if any(lessons) else ""


def missing_fits(trials: list[Trial]) -> str:
    missing = [trial.bins for trial in trials if trial.fitted_eta is None]
    if not missing:
        return ""
    return (
        rf"At $K =$ {listing(missing)} the evidence has no maximum, so there is no fitted $\eta$."
    )


def interval(difference: Difference | None) -> str:
    if difference is None:
        return "no fit"
    return "${:+z.3f}\\ [{:z.3f},\\ {:z.3f}]$".format(
        difference.mean, difference.low, difference.high
    )


def _empty_share(search: Search, image: int) -> float:
    return float(mle(search.comparable_query)[search.counts[image] == 0].sum())


def _passes(search: Search, crossing: Crossing) -> str:
    riser, faller = name(search.names[crossing.riser]), name(search.names[crossing.faller])
    return rf"{riser} passes {faller} at $\eta \approx {tex_from_log(crossing.log_eta)}$"


def _explain(search: Search, shown: Shown, last: Crossing, crossings: list[Crossing]) -> str:
    like, unlike = tones(search)
    alike = search.alike[list(shown)]
    mixed = [c for c in crossings if search.alike[c.riser] != search.alike[c.faller]]
    rises = [c for c in mixed if search.alike[c.riser]]
    if mixed[-1:] == [last] and len(rises) == len(mixed) == alike.sum() * (~alike).sum():
        text = (
            f"The last {like} image overtakes the last {unlike} one when {_passes(search, last)}."
        )
    else:
        text = rf"Below $\eta = 1$, the last recovery from an empty bin is when {_passes(search, last)}."
    line = straight_line_crossing(search, last)
    if line is None or abs(line - last.log_eta) > 0.05:
        return text
    slope = _empty_share(search, last.riser) - _empty_share(search, last.faller)
    return (
        rf"{text} For this pair the slopes $e$ differ by {slope:.2g} and the intercepts $C$ by "
        rf"{-line * slope:.2f}, so the straight lines meet at $\eta = {tex_from_log(line)}$ too."
    )
