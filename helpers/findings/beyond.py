"""Where the order changes, which eta the data choose, and the labelled experiment."""

import numpy as np

from ..experiment import (
    ADD_ONE,
    FEWEST_QUERIES,
    FITTED,
    HELLINGER,
    HOMEWORK,
    HOMEWORK_ETA,
    MLE,
    NO_INTERVAL,
    TILE_SIDE,
    Collection,
    Difference,
    Trial,
)
from ..search import Ranking, Search, Shown
from ..sweep import Crossing, slope_gap, straight_line_crossing
from ..text import equals, listing, name, plural, tex, tex_from_log
from .library import tones
from .ranking import order

Comparisons = dict[tuple[str, str], dict[int, Difference]]


def swaps(search: Search, shown: Shown, crossings: list[Crossing]) -> str:
    images = "the images" if len(shown) == len(search.paths) else "the images shown"
    if not crossings:
        return rf"The search finds no $\eta > 0$ at which two of {images} swap places."
    text = f"The search finds {plural(len(crossings), 'swap')} among {images}."
    recoveries = [c for c in crossings if c.log_eta < 0 and slope_gap(search, c) > 0]
    rest, noun = crossings, "swap"
    if recoveries:
        rest, noun = [c for c in crossings if c > recoveries[-1]], "later swap"
        text += " " + _explain(search, shown, recoveries[-1], crossings)
    if not rest:
        return f"{text} The order never changes after that."
    described = listing(_passes(search, crossing) for crossing in rest[-3:])
    if len(rest) == 1:
        return f"{text} In the only {noun}, {described}."
    return f"{text} In the {'last three swaps' if len(rest) > 3 else f'{noun}s'}, {described}."


def fit(search: Search, fitted: float, by_fitted: Ranking, by_map: Ranking, eta: float) -> str:
    size = np.median(search.sizes)
    text = rf"For our library, the evidence peaks at $\eta = {tex(fitted, 3)}$."
    if fitted < size / 100:
        text += (
            " That is small beside the number of pixels: these images differ so much that the "
            "population says little about any one of them."
        )
    if (by_fitted.ranks == by_map.ranks).all():
        return rf"{text} The order at that $\eta$ is the same as at $\eta = {tex(eta, 6)}$."
    return rf"{text} The order at that $\eta$ is {order(by_fitted)}."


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
        f"Their labels are its {len(classes):,} sub-folders: {listing(map(name, classes))}."
    )
    if singles := int((sizes == 1).sum()):
        text += (
            " An image that is alone with its label cannot be a query, though it is still ranked; "
            f"that applies to {plural(singles, 'image')}."
        )
    if len(data.queries) < len(data.labels) - singles:
        text += f" A random {len(data.queries):,} of the images serve as queries."
    if len(data.queries) < FEWEST_QUERIES:
        text += " There are too few queries to resample, so we claim no difference."
    return text


def verdict(data: Collection, comparisons: Comparisons) -> str:
    """The comparisons that matter most, with only the differences that their intervals support."""
    sentences = [
        f"To test smoothing more widely, we ranked {len(data.labels):,} labelled images, "
        "with $K$ bins of grey."
    ]
    for pair, opening, rival in (
        ((FITTED, MLE), r"An $\eta$ fitted to the data", "the MLE"),
        ((HOMEWORK, MLE), rf"The homework’s $\eta = {HOMEWORK_ETA}$", "the MLE"),
        ((FITTED, HELLINGER), r"The fitted $\eta$", "plain Hellinger similarity"),
    ):
        if differences := comparisons[pair]:
            sentences.append(f"{opening} {_outcome(differences, rival)}.")
    return " ".join(sentences)


def interpretation(data: Collection, trials: list[Trial], comparisons: Comparisons) -> str:
    last = trials[-1]
    size = float(np.median(data.level_counts.sum(axis=-1)))
    sentences = [
        f"At $K = {last.bins}$ the MLE vetoes {last.vetoed_share:.0%} of all pairs and reaches "
        rf"{last.precisions[MLE].mean():.3f}; $\eta = {tex(last.etas[0])}$, which does little but "
        f"lift vetoes, reaches {last.curve[0]:.3f}.",
        rf"A typical image here has {size:,.0f} pixels, so $\eta = {HOMEWORK_ETA}$ leaves it a "
        f"weight of $w = {tex(size / (size + HOMEWORK_ETA), 2)}$: "
        r"what one value of $\eta$ does depends on the size of the images.",
    ]
    if differences := comparisons[FITTED, ADD_ONE]:
        sentences.append(rf"The fitted $\eta$ {_outcome(differences, 'add-one smoothing')}.")
    return " ".join(sentences)


def choice(swaps: list[Crossing], fitted: float | None) -> str:
    """The answers about the library itself, in brief."""
    where = r"stays the same for all $\eta > 0$"
    if swaps:
        where = rf"changes for the last time at $\eta \approx {tex_from_log(swaps[-1].log_eta)}$"
    chooses = rf"chooses $\eta = {tex(fitted, 3)}$" if fitted else r"chooses no $\eta$"
    return (
        f"For our own library, the order of the images shown {where}, and the evidence {chooses}."
    )


def _outcome(differences: dict[int, Difference], rival: str) -> str:
    wins = equals("K", (k for k, difference in differences.items() if difference.low > 0))
    losses = equals("K", (k for k, difference in differences.items() if difference.high < 0))
    unclear = equals("K", (k for k, each in differences.items() if each.low <= 0 <= each.high))
    rest = f", with no clear difference at {unclear}" if unclear else ""
    if wins and losses:
        return f"beats {rival} at {wins} but loses to it at {losses}{rest}"
    if wins or losses:
        return f"{'beats' if wins else 'loses to'} {rival} at {wins or losses}{rest}"
    return f"is not clearly different from {rival}"


def missing_fits(trials: list[Trial]) -> str:
    missing = [trial.bins for trial in trials if trial.fitted_eta is None]
    if not missing:
        return ""
    return rf"At {equals('K', missing)} the evidence has no maximum, so there is no fitted $\eta$."


def interval(difference: Difference | None) -> str:
    if difference is None:
        return "no fit"
    if (difference.low, difference.high) == NO_INTERVAL:
        return f"${difference.mean:+z.3f}$ (no interval)"
    return f"${difference.mean:+z.3f}$ $[{difference.low:z.3f}, {difference.high:z.3f}]$"


def _passes(search: Search, crossing: Crossing) -> str:
    riser, faller = name(search.names[crossing.riser]), name(search.names[crossing.faller])
    return rf"{riser} passes {faller} at $\eta \approx {tex_from_log(crossing.log_eta)}$"


def _explain(search: Search, shown: Shown, last: Crossing, crossings: list[Crossing]) -> str:
    like, unlike = tones(search)
    alike = search.alike[list(shown)]
    mixed = [c for c in crossings if search.alike[c.riser] != search.alike[c.faller]]
    rises = [c for c in mixed if search.alike[c.riser]]
    if mixed[-1:] == [last] and len(rises) == len(mixed) == alike.sum() * (~alike).sum():
        text = f"The lowest {like} image overtakes the highest {unlike} one"
    else:
        text = r"Below $\eta = 1$, the last recovery from an empty bin comes"
    text += f" when {_passes(search, last)}."
    line = straight_line_crossing(search, last)
    if abs(line - last.log_eta) > 0.05:
        return text
    slope = slope_gap(search, last)
    return (
        rf"{text} For this pair the slopes $s$ differ by {slope:.2g} and the intercepts $C$ by "
        rf"{-line * slope:.2f}, so the straight lines meet at $\eta = {tex_from_log(line)}$ too."
    )
