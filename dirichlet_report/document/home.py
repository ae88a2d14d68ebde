"""Keep the account's name out of a report: where the home folder starts a path, it becomes ~."""

import re
from functools import cache
from pathlib import Path, PurePath

from .tree import Element, Formula


def abbreviate(fragment: Element) -> None:
    pattern = _pattern(Path.home())
    if pattern is None:
        return
    fragment.replace_text(lambda text: [pattern.sub("~", text)], skip=lambda _: False)
    for element in fragment.walk():
        if isinstance(element, Formula):  # to TeX, a bare ~ is a space
            element.tex = pattern.sub(r"{\\textasciitilde}", element.tex)
        for name in element.attributes.keys() & {"alt", "title"}:
            element.attributes[name] = pattern.sub("~", element.attributes[name])


@cache
def _pattern(home: PurePath) -> re.Pattern[str] | None:
    if not home.name:  # some services are at home in /
        return None
    separator = r"(?:/|\\\\?)" if home.drive else "/"  # Python's repr doubles a backslash
    folder = separator.join(map(re.escape, home.as_posix().split("/")))
    return re.compile(
        rf"""
        (?: (?<! [\w.~/\\)}}\]*-] ) | (?<= file:// ) | (?<= file:/// ) )  # not inside a path
        {folder}
        (?! [\w-] | \.\w )  # not the start of a longer name
        """,
        re.VERBOSE | (re.IGNORECASE if home.drive else 0),
    )
