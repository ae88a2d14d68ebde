"""Shorten a full path in a text, since it holds the name of someone's account."""

import re
from functools import cache
from pathlib import PurePath


def shortened(text: str, path: PurePath, short: str) -> str:
    """`short` stands for `path` wherever that is a whole path, or the start of one."""
    if not path.name:  # the root of a disk starts every path
        return text
    return _pattern(path).sub(lambda match: match["lead"] + short, text)


@cache
def _pattern(path: PurePath) -> re.Pattern[str]:
    separator = r"[/\\]" if path.drive else "/"
    as_typed = separator.join(map(re.escape, path.as_posix().split("/")))
    as_in_repr = re.escape(repr(str(path))[1:-1])
    return re.compile(
        rf"""
        (?P<lead>
            (?<! [\w.~/\\)}}\]*-] )      # not inside another path
            (?: -[A-Za-z]+ | \*+ )?      # but it may follow -I, or Markdown's stars
          | :///?                        # or an address's scheme, as in sqlite:///
        )
        (?: {as_typed} | {as_in_repr} )
        (?! [\w-] | \.\w )               # not the start of a longer name
        """,
        re.VERBOSE | (re.IGNORECASE if path.drive else 0),
    )
