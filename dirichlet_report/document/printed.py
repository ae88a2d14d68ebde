"""Plain text: what a cell printed, and the value that it ended in."""

import re

from . import ansi
from .tree import Element

TERMINAL_CODES = re.compile(
    r"""
      \x1b \[ [0-9;?]* [A-Za-z]           # a colour, or a move of the cursor
    | [\x00-\x07\x0b\x0c\x0e-\x1f]        # any control but backspace, tab and the ends of a line
    """,
    re.VERBOSE,
)
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
WRITES_OVER = re.compile(r"\r(?!\n)|\x08")
PYTHON_WARNING = re.compile(
    r"""
    ^ (?:
        # Python ends a warning with the line of code, if the file can be read.
        (?: \S.*\.py | <ipython-input.*> ) :\d+:\ \w*Warning:\ .* \n
        (?: (?! \S.*:\d+:\ \w*Warning:\ ) .* \n )*?  # the rest of its message
        \ \ (?! File\ " ) \S.*                       # but not a traceback within the message
      | \S.* :\d+:\ \w*Warning:\ .*
      | Matplotlib\ is\ building\ the\ font\ cache;\ this\ may\ take\ a\ moment\.
    ) $ \n?
    """,
    re.VERBOSE | re.MULTILINE,
)
ARTIST = re.compile(
    r"""
      < (?: matplotlib | mpl_toolkits ) \. [\w.]+ (?: \ object )? \ at\ 0x\w+ >
    | < \w* Axes \w* : (?: [^<>'] | '[^'\n]*' )* >
    | < (?: Bar | Errorbar | Stem ) Container\ object\ of\ \d+\ artists >
    | < Figure\ size\ [\d.x]+\ with\ 0\ Axes >
    | Text \( [-\d.e]+ ,\ [-\d.e]+ ,\ (?: '[^'\n]*' | "[^"\n]*" ) \)
    """,
    re.VERBOSE,
)
CONTAINERS = re.compile(r"(?:[\[\](),\s]|array|dtype=object)*")


def block(text: str) -> list[Element]:
    if COLOUR_CODE.search(text) and not WRITES_OVER.search(text):
        text = TERMINAL_CODES.sub(_only_if_a_colour, text).strip("\r\n")
        return [ansi.coloured_block(text)]
    text = _as_on_a_terminal(text)
    return [Element("pre", [text.rstrip().lstrip("\n")])] if text.strip() else []


def split_warnings(stderr: str) -> tuple[list[str], str]:
    """Python's own warnings, and all else."""
    return PYTHON_WARNING.findall(stderr), PYTHON_WARNING.sub("", stderr)


def is_only_artists(value: str) -> bool:
    """Is it what a last line such as plt.plot(x) leaves, and no more?"""
    rest, artists = ARTIST.subn("", value)
    return artists > 0 and bool(CONTAINERS.fullmatch(rest))


def _only_if_a_colour(code: re.Match[str]) -> str:
    return code[0] if COLOUR_CODE.fullmatch(code[0]) else ""


def _as_on_a_terminal(text: str) -> str:
    """A carriage return or a backspace lets text be written over."""
    return "\n".join(map(_final_line, TERMINAL_CODES.sub("", text).split("\n")))


def _final_line(line: str) -> str:
    shown = ""
    for written in line.split("\r"):
        first, *after_backspaces = written.split("\b")
        for piece in after_backspaces:
            first = first[:-1] + piece
        shown = first + shown[len(first) :]
    return shown
