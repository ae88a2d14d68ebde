"""Numbers, names and lists as pieces of a sentence."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import groupby, pairwise
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Words
from ..retrieval import in_rank_order, ranks
lazy from ..library import bin_edges

MOST_NAMED = 6
MARKUP = re.compile(r"""[!"#$&'*+:;<=>@\[\\\]^_`{|}~]""")
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Markup(str):
    """A string that is Markdown already. Any other stays text when it is put into a sentence."""

    def _repr_markdown_(self) -> str:
        return self


def as_markdown(value: object) -> str:
    """How a sentence shows a value: a number rounded, an array in brackets, and text as text."""
    if hasattr(value, "_repr_markdown_"):
        return value._repr_markdown_()
    match value:
        case np.ndarray():
            return as_markdown(value.tolist())
        case list() | tuple():
            return _in_brackets([as_markdown(item) for item in value])
        case bool():
            return str(value)
        case Integral():
            return number(int(value))
        case Real():
            real = float(value)
            return decimal(real) if abs(real) < 1 else number(real)
    return MARKUP.sub(_disarmed, printable(str(value)))


def decimal(value: float, places: int = 3) -> str:
    """A zero and a tiny number never look alike."""
    if np.isnan(value):
        return "undefined"
    if value == 0:
        return "0"
    if abs(value) >= 10**-places:
        return fixed(value, places)
    return re.sub("^-", "−", f"{value:.{max(places - 2, 1)}g}")


def fixed(value: float, places: int = 0) -> str:
    """Always this many decimals, however small the value."""
    return f"{value:z.{places}f}".replace("-", "−")


def distinct(values: Floats) -> list[str]:
    """Five decimals, or as many more as it takes to print unequal values differently."""
    different = len(set(ranks(values[~np.isnan(values)])))
    for places in range(5, 18):
        texts = [decimal(value, places) for value in values]
        if len(set(texts) - {decimal(math.nan)}) >= different:
            break
    return texts


def number(value: float) -> str:
    """Such as 0.955, 124, 2000 or 9,216,000. A tiny one is written with a power of ten."""
    if np.isnan(value):
        return decimal(value)
    if value < 0:
        return f"−{number(-value)}"
    if 0 < value < 1e-4:
        return _power_of_ten(value)
    if value >= 10_000:
        return f"{value:,.0f}"
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def _power_of_ten(value: float) -> str:
    """Such as 2.5 × 10⁻⁷. It needs no dollars, so it may stand inside a formula or outside."""
    digits, exponent = f"{value:.2e}".split("e")
    factor = "" if float(digits) == 1 else f"{float(digits):g} × "
    return f"{factor}10{str(int(exponent)).translate(SUPERSCRIPTS)}"


def roughly(value: float) -> str:
    """To one digit, such as 90."""
    return number(float(f"{value:.1g}"))


def weight(w: float) -> str:
    """A number from 0 to 1, with enough digits to tell it from 1."""
    nines = int(-math.log10(1 - w)) if w < 1 else 0
    return decimal(w, places=max(3, nines + 2))


def vector(values: ArrayLike, form: Callable[[float], str] = number) -> str:
    """Such as '(2, 7, 2)'."""
    return _in_brackets([form(value) for value in np.ravel(values)])


def span(values: ArrayLike, form: Callable[[float], str] = number) -> str:
    """Such as '8 to 12', or '15' if the least and the greatest print alike."""
    numbers = np.asarray(values, dtype=float)
    least, greatest = form(numbers.min()), form(numbers.max())
    return least if least == greatest else f"{least} to {greatest}"


def ranges(values: Floats, chosen: Bools) -> str:
    """Each run of chosen values, roughly, such as '0.01 to 3 and 50 to 900'."""
    runs = groupby(range(len(values)), key=lambda place: bool(chosen[place]))
    return listing(span(values[list(places)], roughly) for is_chosen, places in runs if is_chosen)


def written_out(u: Floats, q: Floats) -> Markup:
    """In TeX, the product of each u_k to the power q_k: with its numbers, and then worked out."""
    powers = []
    for base, exponent in zip(u, q, strict=True):
        text = f"({decimal(base)})" if "e" in decimal(base) else decimal(base)
        powers.append(rf"\text{{{text}}}^\text{{{decimal(exponent)}}}")
    factors = [rf"\text{{{decimal(factor)}}}" for factor in u**q]
    score = np.prod(u**q)
    result = rf"\approx \text{{{decimal(score)}}}" if score else "= 0"
    times = r" \times "
    return Markup(rf"{times.join(powers)} \approx {times.join(factors)} {result}")


def portion(chosen: Bools, noun: str) -> str:
    """Such as 'all 3 dark images' or '1 of the 3 dark images'."""
    count, total = int(chosen.sum()), len(chosen)
    if total == 1:
        return f"the only {noun}" if count else f"no {noun}"
    if count == total:
        return f"all {number(total)} {noun}s"
    return f"{number(count) if count else 'none'} of the {number(total)} {noun}s"


def listing(items: Iterable[object]) -> str:
    """Such as 'a, b and c', or 'none'."""
    *others, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(others)} and {last}" if others else last


def name(names: str | Words) -> Markup:
    """A name in italics, or a listing of the first few of several. Each stays text."""
    everyone = np.ravel(names)
    named = [f'<em class="name">{as_markdown(text)}</em>' for text in everyone[:MOST_NAMED]]
    if len(everyone) > MOST_NAMED:
        named.append(f"{number(len(everyone) - MOST_NAMED)} more")
    return Markup(listing(named))


def first_place(names: Words, scores: Floats) -> Markup:
    """Such as 'first place goes to disc', or 'disc and grain tie for first place'."""
    firsts = names[ranks(scores) == 1]
    if len(firsts) > 1:
        return Markup(f"{name(firsts)} tie for first place")
    return Markup(f"first place goes to {name(firsts)}")


def ordering(names: Words, scores: Floats) -> Markup:
    """Such as 'a > b = c', for the best few images."""
    rank = ranks(scores)
    best = in_rank_order(scores)[:MOST_NAMED]
    pieces: list[str] = [name(names[best[0]])]
    for above, image in pairwise(best):
        sign = "=" if rank[image] == rank[above] else "&gt;"
        pieces += [sign, name(names[image])]
    if len(best) < len(names):
        pieces.append("…")
    return Markup(" ".join(pieces))


def grey_ranges(bins: int) -> list[str]:
    """The grey levels of each bin, such as '0–63'."""
    return [f"{start}–{following - 1}" for start, following in pairwise(bin_edges(bins))]


def name_bins(chosen: Bools) -> str:
    """Such as 'bin 4 (grey levels 192–255)' or 'bins 1, 2 and 7'."""
    places = np.flatnonzero(chosen)
    if len(places) != 1:
        return f"bins {listing(places + 1)}"
    [place] = places
    return f"bin {place + 1} (grey levels {grey_ranges(len(chosen))[place]})"


def printable(text: str) -> str:
    """One line, with accents composed and any control character or stray byte spelled out."""
    text = unicodedata.normalize("NFC", re.sub(r"\s", " ", text))
    return "".join(char if char.isprintable() else spelled_out(char) for char in text)


def spelled_out(char: str) -> str:
    return char.encode("unicode_escape").decode()


def _in_brackets(texts: list[str]) -> str:
    has_commas = any("," in text for text in texts)  # as 12,000 has
    separator = "; " if has_commas else ", "
    return f"({separator.join(texts)})"


def _disarmed(match: re.Match[str]) -> str:
    reference = f"&#{ord(match[0])};"
    # MathJax reads the finished page, where only an element of its own disarms these two.
    return f"<span>{reference}</span>" if match[0] in "$\\" else reference
