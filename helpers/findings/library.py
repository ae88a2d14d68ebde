"""What the images are."""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..search import Search, Shown, is_dark, is_stand_in
from ..text import listing, name, plural, tex, vector


def tone(counts: Ints) -> str:
    return "dark" if is_dark(counts) else "bright"


def tones(search: Search) -> tuple[str, str]:
    """The query's tone, then the other one."""
    return ("dark", "bright") if is_dark(search.query) else ("bright", "dark")


def names(search: Search, chosen: Bools) -> str:
    return listing(name(search.names[m]) for m in np.flatnonzero(chosen))


def bins(chosen: Bools) -> str:
    """Such as 'bin 4 (grey levels 192–255)'."""
    width = 256 // len(chosen)
    return listing(
        f"bin {k + 1} (grey levels {k * width}–{(k + 1) * width - 1})"
        for k in np.flatnonzero(chosen)
    )


def description(search: Search) -> str:
    total, dark = len(search.paths), int(is_dark(search.counts).sum())
    smallest, largest = search.sizes.min(), search.sizes.max()
    size = f"{smallest:,}" if smallest == largest else f"{smallest:,} to {largest:,}"
    return (
        f"The library holds {plural(total, 'image')} of {size} pixels: "
        f"{dark:,} dark and {total - dark:,} bright. "
        f"The query, {name(search.query_path.name)}, has {search.query.sum():,} pixels "
        f"and is {tones(search)[0]}."
    )


def omissions(search: Search, shown: Shown) -> str:
    sentences = []
    if search.query_was_in_library:
        sentences.append(
            "The query’s file lies inside the library folder, so it is left out of the library "
            r"and of the population distribution $\rho$."
        )
    if len(shown) < len(search.paths):
        half = len(shown) // 2
        sentences.append(f"Figures and tables show the {half} best and the {half} worst images.")
    return " ".join(sentences)


def task(search: Search, shown: Shown) -> str:
    chosen = ", chosen to show the effect," if all(_stand_ins(search, shown)) else ""
    return (
        f"We scored {plural(len(search.paths), 'image')}{chosen} by how well the estimate of "
        "each one’s grey levels explains the pixels of a query image."
    )


def provenance(search: Search, shown: Shown) -> str:
    files = _stand_ins(search, shown)
    stand_ins = sum(files)
    if not stand_ins:
        return ""
    if stand_ins < len(files):
        return (
            f"Stand-ins for the homework’s images make up {stand_ins} of the {len(files)} pictures "
            "here. They are crops of scikit-image’s photographs, chosen to show the effect."
        )
    return (
        "The homework’s own images were not available, so these are stand-ins: unretouched crops "
        "of openly licensed photographs that ship with scikit-image [3]. "
        "They were chosen to show the effect, and say nothing about how often it occurs."
    )


def prior(search: Search, a: Floats, weights: Floats, eta: float) -> str:
    text = (
        rf"With $\boldsymbol{{\rho}}$ pooled from {plural(len(search.paths), 'image')} and "
        rf"$\eta = {tex(eta, 6)}$, the prior is $\mathbf{{a}} = {vector(a)}$."
    )
    low, high = tex(weights.min(), 3), tex(weights.max(), 3)
    if low == high:
        return f"{text} Every image keeps a weight of $w = {low}$ on its own pixels."
    return (
        f"{text} The images differ in size, so the weight $w$ differs too, from ${low}$ to "
        f"${high}$: the smaller the image, the more it is smoothed."
    )


def lacking_bins(search: Search) -> str:
    if not search.lacking.any():
        return ""
    why = (
        f"**Every smoothed score is zero too.** The query has pixels in {bins(search.lacking)}, "
        r"where the whole library has none. There $N_k = 0$ and $\rho_k = 0$, so every estimate "
        r"stays zero for any $\eta$."
    )
    if not search.is_comparable:
        return f"{why} The query has no pixels elsewhere, so no ranking is possible."
    return (
        f"{why} A bin that is empty in every image cannot tell them apart, so from here on all "
        "scores and ranks, the MLE’s included, are over the other bins, which hold "
        f"{search.comparable_query.sum():,} of the query’s {search.query.sum():,} pixels."
    )


def _stand_ins(search: Search, shown: Shown) -> list[bool]:
    return [is_stand_in(path) for path in (search.query_path, *(search.paths[m] for m in shown))]
