"""Numbers, names and lists as pieces of a sentence."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints, Words
from ..retrieval import ranks

MOST_NAMED = 4
ORDER_LENGTH = 60  # characters
MARKUP = re.compile(r"[!-+:-@\[-`{-~]")  # all ASCII punctuation but , - . /


def decimal(value: float, places: int = 3) -> str:
    """A zero and a tiny number never look alike."""
    if np.isnan(value):
        return "none"
    if value == 0:
        return "0"
    if abs(value) >= 10**-places:
        text = f"{value:.{places}f}"
    else:
        text = f"{value:.{max(places - 2, 1)}g}"
    return re.sub("^-", "−", text)


def fixed(value: float, places: int = 0) -> str:
    """Always this many decimals, however small the value."""
    return f"{value:z.{places}f}".replace("-", "−")


def distinct(scores: ArrayLike) -> list[str]:
    """Five decimals, or as many more as it takes to print unequal scores differently."""
    scores = np.asarray(scores)
    different = len(set(ranks(scores)))
    for places in range(5, 18):
        texts = [decimal(score, places) for score in scores]
        if len(set(texts)) >= different:
            break
    return texts


def number(value: float) -> str:
    """Such as 0.955, 124, 2000 or 9,216,000. A tiny one is written with a power of ten."""
    if 0 < value < 1e-4:
        return power_of_ten(value)
    if value >= 10_000:
        return f"{value:,.0f}"
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def power_of_ten(value: float) -> str:
    """In TeX, to three digits."""
    digits, exponent = f"{value:.2e}".split("e")
    factor = "" if float(digits) == 1 else rf"{float(digits):g} \times "
    return f"${factor}10^{{{int(exponent)}}}$"


def weight(w: float) -> str:
    """A number from 0 to 1, with enough digits to tell it from 1."""
    nines = int(-math.log10(1 - w)) if w < 1 else 0
    return decimal(w, places=max(3, nines + 2))


def vector(values: ArrayLike, form: Callable[[float], str] = number) -> str:
    """Such as '(2, 7, 2)'."""
    return f"({', '.join(map(form, np.ravel(values)))})"


def span(values: ArrayLike, form: Callable[[float], str] = number) -> str:
    """Such as '8 to 12', or '15' if the least and the greatest print alike."""
    numbers = np.asarray(values, dtype=float)
    least, greatest = form(numbers.min()), form(numbers.max())
    return least if least == greatest else f"{least} to {greatest}"


def ranges(values: Floats, chosen: Bools) -> str:
    """Each run of chosen values, such as '0.01 to 3 and 50 to 900'."""
    runs = groupby(range(len(values)), key=lambda place: bool(chosen[place]))
    return listing(span(values[list(places)]) for is_chosen, places in runs if is_chosen)


def change(before: float, after: float) -> str:
    """Such as 'falls from 0.295 to 0.089'."""
    if decimal(before) == decimal(after):
        return f"stays at {decimal(before)}"
    verb = "falls" if after < before else "rises"
    return f"{verb} from {decimal(before)} to {decimal(after)}"


def written_out(u: Floats, q: Floats, score: float) -> str:
    """The product of each u_k to the power q_k, with its numbers, and the result."""
    powers = []
    for base, exponent in zip(u, q, strict=True):
        text = f"({decimal(base)})" if "e" in decimal(base) else decimal(base)
        powers.append(rf"$\text{{{text}}}^\text{{{decimal(exponent)}}}$")
    factors = map(decimal, u**q)
    result = f"≈ {score:.2g}" if score else "= 0"  # rounded factors are good for two digits
    return f"{' × '.join(powers)} ≈ {' × '.join(factors)} {result}"


def plural(count: int, noun: str) -> str:
    """Such as '1 image' or '6 images'."""
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"


def portion(chosen: Bools, noun: str) -> str:
    """Such as 'all 3 dark images' or '1 of the 3 dark images'."""
    count, total = int(chosen.sum()), len(chosen)
    if count == total:
        return f"the only {noun}" if total == 1 else f"all {plural(total, noun)}"
    return f"{number(count) if count else 'none'} of the {plural(total, noun)}"


def listing(items: Iterable[object], joined_by: str = "and") -> str:
    """Such as 'a, b and c', or 'none'."""
    *others, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(others)} {joined_by} {last}" if others else last


def name_images(names: ArrayLike, most: int | None = MOST_NAMED) -> str:
    """A listing of file names, cut short if there are more than `most`."""
    everyone = np.ravel(names)
    named = [name(text) for text in everyone[:most]]
    if len(named) < len(everyone):
        named.append(f"{number(len(everyone) - len(named))} more")
    return listing(named)


def first_place(names: Words, tones: Words, rank: Ints) -> str:
    """Such as 'first place goes to disc, which is dark'."""
    is_first = rank == 1
    if is_first.sum() > 1:
        return f"{name_images(names[is_first])} tie for first place"
    return f"first place goes to {name(names[is_first][0])}, which is {tones[is_first][0]}"


def ordering(names: Words, rank: Ints) -> str:
    """Such as 'a > b = c', for as many of the best images as fit on a line."""
    order = np.argsort(rank, kind="stable")
    lengths = np.cumsum([len(f"{text} > ") for text in names[order]])
    best = order[: max(np.count_nonzero(lengths <= ORDER_LENGTH), 2)]
    text = name(names[best[0]])
    for above, image in pairwise(best):
        sign = "=" if rank[image] == rank[above] else "&gt;"
        text += f" {sign} {name(names[image])}"
    return text if len(best) == len(names) else f"{text} …"


def name_bins(chosen: Bools) -> str:
    """Such as 'bin 4 (grey levels 192–255)' or 'bins 1, 2 and 7'."""
    numbers = np.flatnonzero(chosen) + 1
    if len(numbers) != 1:
        return f"bins {listing(numbers)}"
    width = 256 / len(chosen)
    first = math.ceil(width * (numbers[0] - 1))
    last = min(math.ceil(width * numbers[0]), 256) - 1
    return f"bin {numbers[0]} (grey levels {first}–{last})"


def name(text: str) -> str:
    """A file's name in Markdown or HTML, which must stay text whatever it holds."""
    return f'<em class="name">{MARKUP.sub(_disarmed, printable(text))}</em>'


def printable(text: str) -> str:
    """One line, with accents composed and any control character or stray byte spelled out."""
    text = unicodedata.normalize("NFC", re.sub(r"\s", " ", text))
    return "".join(char if char.isprintable() else spelled_out(char) for char in text)


def spelled_out(char: str) -> str:
    return char.encode("unicode_escape").decode()


def _disarmed(match: re.Match[str]) -> str:
    reference = f"&#{ord(match[0])};"
    # MathJax reads the finished page, where only an element of its own disarms these two.
    return f"<span>{reference}</span>" if match[0] in "$\\" else reference
