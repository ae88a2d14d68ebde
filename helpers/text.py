"""Numbers, names and lists as Markdown."""

import math
import re
import unicodedata
from collections.abc import Iterable


def printable(text: str) -> str:
    """One line, with accents composed and any control character or stray byte spelled out."""
    text = unicodedata.normalize("NFC", re.sub(r"\s", " ", text))
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def name(text: str) -> str:
    """A file's name, which must stay text whatever it holds."""
    escaped = re.sub(r"[!-+:-@\[-`{-~]", lambda match: f"&#{ord(match[0])};", printable(text))
    # MathJax reads the finished page, where only an element of its own disarms a $ or a backslash.
    escaped = re.sub("&#(36|92);", r"<span>\g<0></span>", escaped)
    return f'<em class="name">{escaped}</em>'


def decimal(value: float) -> str:
    """Five decimals, except that a zero and a tiny number must not look alike."""
    if value == 0:
        return "0"
    return f"{value:.5f}" if value >= 0.000005 else f"{value:.0e}"


def estimate(value: float) -> str:
    return decimal(value) if value else "**0**"


def tex(value: float, digits: int = 4) -> str:
    """A number for use inside a formula, with a power of ten if it is very large or small."""
    if value == 0 or 1e-3 <= abs(value) < 1e6:
        return f"{value:.0f}" if abs(value) >= 1000 else f"{value:.{digits}g}"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    factor = "" if float(mantissa) == 1 else rf"{float(mantissa):g} \times "
    return f"{factor}10^{{{int(exponent)}}}"


def tex_from_log(log_value: float) -> str:
    exponent = log_value / math.log(10)
    return (
        tex(math.exp(log_value))
        if -3 < exponent < 6
        else f"10^{{{exponent:.{1 if abs(exponent) < 1000 else 0}f}}}"
    )


def vector(values: Iterable[float]) -> str:
    return "(" + r",\ ".join(map(tex, values)) + ")"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: Iterable[object], most: int = 4) -> str:
    """Such as 'a, b and c', or 'a, b, c and 96 others'."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[: most - 1], plural(len(words) - most + 1, "other")]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def equals(symbol: str, values: Iterable[object]) -> str:
    """Such as '$K = 4$, 16 and 64'."""
    return listing(value if i else f"${symbol} = {value}$" for i, value in enumerate(values))
