"""Printed text with a terminal's colour codes -> a block in JupyterLab's colours."""

from . import markup
from .tree import Element

COLOURS = {
    "black": ("#3e424d", "#282c36"),
    "red": ("#e75c58", "#b22b31"),
    "green": ("#00a250", "#007427"),
    "yellow": ("#ddb62b", "#b27d12"),
    "blue": ("#208ffb", "#0065ca"),
    "magenta": ("#d160c4", "#a03196"),
    "cyan": ("#60c6c8", "#258f8f"),
    "white": ("#c5c1b4", "#a1a6b2"),
}


def coloured_block(text: str) -> Element:
    from nbconvert.filters import ansi2html  # slow to import, and seldom needed

    fragment = markup.parse(f"<pre>{ansi2html(text)}</pre><style>{_style_sheet()}</style>")
    block = fragment.elements("pre")[0]
    for span in block.walk("span"):  # the page has no style sheet for nbconvert's classes
        css = "; ".join(f"{name}: {value}" for name, value in span.style.items())
        span.attributes = {"style": css}
    return block


def _style_sheet() -> str:
    rules = [
        ".ansi-bold {font-weight: bold}",
        ".ansi-underline {text-decoration: underline}",
        ".ansi-default-inverse-fg {color: white}",
        ".ansi-default-inverse-bg {background: black}",
    ]
    for name, (plain, intense) in COLOURS.items():
        for shade, colour in ((name, plain), (f"{name}-intense", intense)):
            rules.append(f".ansi-{shade}-fg {{color: {colour}}}")
            rules.append(f".ansi-{shade}-bg {{background: {colour}}}")
    return "\n".join(rules)
