"""Numbers, names and lists as text."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from .retrieval import ranks


def printable(text: str) -> str:
    """One line, with accents composed and any control character or stray byte spelled out."""
    text = unicodedata.normalize("NFC", re.sub(r"\s", " ", text))
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def name(text: str) -> str:
    """A file's name in Markdown or HTML, which must stay text whatever it holds."""
    escaped = re.sub(r"[!-+:-@\[-`{-~]", lambda match: f"&#{ord(match[0])};", printable(text))
    # MathJax reads the finished page, where only an element of its own disarms a $ or a backslash.
    escaped = re.sub("&#(36|92);", r"<span>\g<0></span>", escaped)
    return f'<em class="name">{escaped}</em>'


def decimal(value: float, places: int = 3) -> str:
    """A zero and a tiny number never look alike."""
    if value == 0 or np.isnan(value):
        return "0" if value == 0 else "none"
    return f"{value:.{places}f}" if abs(value) >= 10**-places else f"{value:.{max(places - 2, 1)}g}"


def distinct(scores: ArrayLike) -> list[str]:
    """Five decimals, or as many more as it takes to print unequal scores differently."""
    scores = np.asarray(scores)
    different = len(set(ranks(scores)))
    for places in range(5, 18):
        if len(set(texts := [decimal(score, places) for score in scores])) >= different:
            break
    return texts


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: Iterable[object]) -> str:
    """Such as 'a, b and c'."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last
