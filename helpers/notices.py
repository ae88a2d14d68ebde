"""What a reader must be told about these particular images, as Markdown."""

from collections.abc import Sequence

import numpy as np

from .arrays import Bools, Floats, Ints, Words
from .images import AnyPath, comment
from .library import Library
from .selection import MOST_SHOWN
from .text import listing, name, plural

STAND_IN = "Stand-in for a homework image, chosen to show the effect of an empty bin"


def images(query: AnyPath, query_tone: str, library: Library, tones: Words) -> str:
    total, dark = len(tones), list(tones).count("dark")
    sentences = [
        f"The query is {query_tone}. The library holds {plural(total, 'image')} of "
        f"{_span(library.counts.sum(axis=-1))} pixels: {dark:,} dark and {total - dark:,} bright."
    ]
    if any(stand_ins := _stand_ins(query, library)):
        sentences.append(
            f"{'These' if all(stand_ins) else 'Some of these'} are stand-ins for the homework’s "
            "images, which we do not have: unretouched crops of scikit-image’s photographs, chosen "
            "to show the effect. Each is named after the photograph that it was cut from."
        )
    if total > MOST_SHOWN:
        sentences.append(
            "All are ranked, but tables and figures show a few of each tone, or each method’s "
            "best and worst; dots mark a gap in the ranks."
        )
    return " ".join(sentences)


def chosen(query: AnyPath, library: Library) -> str:
    return " The images were chosen to show this." if all(_stand_ins(query, library)) else ""


def weights(names: Sequence[str], sizes: Ints, w: Floats, eta: float) -> str:
    def text(weight: float) -> str:  # with enough digits to tell it from 1
        return f"{weight:.{max(3, 2 - int(np.log10(1 - weight or 1)))}g}"

    start = rf"With $\eta$ = {eta:g} and {_span(sizes)} pixels, "
    if not (eta and np.ptp(sizes)):
        start += f"each image keeps a weight of $w$ = {text(w[0])}."
    elif len(names) > MOST_SHOWN:
        start += f"the weight $w$ runs from {text(w.min())} to {text(w.max())}."
    else:
        each = (f"{text(x)} for {name(label)}" for label, x in zip(names, w, strict=True))
        start += f"the weight $w$ is {listing(each)}."
    if eta and w.min() > 0.99:
        start += " **That prior is negligible,** except in bins that are nearly empty."
    return start


def lacking_bins(query: Ints, rho: Floats) -> str:
    lacking = (query > 0) & (rho == 0)
    if not lacking.any():
        return ""
    why = (
        f"**Smoothing leaves every score at zero.** The query has pixels in {bins(lacking)}, "
        "where the whole library has none."
    )
    if not query[~lacking].any():
        return f"{why} It has no pixels elsewhere, so no ranking is possible."
    return (
        f"{why} Such a bin cannot tell the images apart, so all scores in Problem 3b, the MLE’s "
        f"included, are over the other bins, which hold {query[~lacking].sum():,} of the query’s "
        f"{query.sum():,} pixels."
    )


def bins(chosen: Bools) -> str:
    """Such as 'bin 4 (grey levels 192–255)' or 'bins 1, 2 and 7'."""
    numbers = np.flatnonzero(chosen) + 1
    if len(numbers) > 1:
        return f"bins {listing(numbers)}"
    first, following = np.ceil(256 * np.array([numbers[0] - 1, numbers[0]]) / len(chosen))
    return f"bin {numbers[0]} (grey levels {first:.0f}–{following - 1:.0f})"


def _stand_ins(query: AnyPath, library: Library) -> list[bool]:
    return [comment(path) == STAND_IN for path in (query, *library.paths[:MOST_SHOWN])]


def _span(sizes: Ints) -> str:
    return f"{sizes.min():,} to {sizes.max():,}" if np.ptp(sizes) else f"{sizes[0]:,}"
