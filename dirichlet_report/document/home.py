"""Keep the account's name out of a report: where the home folder starts a path, it becomes ~."""

from pathlib import Path

from ..notebooks.paths import shortened
from .tree import Element, Formula


def abbreviate(fragment: Element) -> None:
    home = Path.home()
    fragment.replace_text(lambda text: [shortened(text, home, "~")], skip=lambda _: False)
    for element in fragment.walk():
        if isinstance(element, Formula):  # to TeX, a bare ~ is a space
            element.tex = shortened(element.tex, home, r"{\textasciitilde}")
        for name in element.attributes.keys() & {"alt", "title"}:
            element.attributes[name] = shortened(element.attributes[name], home, "~")
