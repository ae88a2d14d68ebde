"""Find a font for every character, since TeX leaves out those that its current font lacks."""

import re
import shutil
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from fontTools.ttLib import TTFont, TTLibError

from . import ReportError

# Found without importing matplotlib, which is slow.
SHIPPED = Path(str(getattr(find_spec("matplotlib"), "origin", ""))).parent / "mpl-data/fonts/ttf"
FALLBACKS = ("STIXGeneral.ttf", "DejaVuSans.ttf", "DejaVuSansMono.ttf")
# Hebrew, Arabic and the Indic scripts are shaped a word at a time; all else a character at a time.
UNIT = re.compile(r"[\u0590-\u0eff]+|[^\x00-\x7f]")


class Fonts:
    def __init__(self, folder: Path) -> None:
        self.folder, self.copied = folder, dict[Path, str]()
        for file in SHIPPED.glob("DejaVuSansMono*.ttf"):
            shutil.copy(file, folder)

    def cover(self, text: str, spell_out: bool) -> str:
        """Refuse a character that no font has or, with `spell_out`, write its Python escape."""

        def check(match: re.Match[str]) -> str:
            if _font_for(char := match[0]):
                return char
            if spell_out:
                return ascii(char)[1:-1]
            described = f"U+{ord(char):04X} {unicodedata.name(char, '')}".strip()
            raise ReportError(
                f"no font has the character {char!r} ({described}). "
                "Replace it, install a font that has it, or write HTML."
            )

        return re.sub(r"[^\t\n\r -~]", check, text)

    def apply(self, latex: str) -> str:
        """Name, beside each character beyond ASCII, the font to use if the current one lacks it."""

        def wrap(match: re.Match[str]) -> str:
            font = _font_for(match[0][0])
            if font is None:
                return match[0]  # TeX will report it
            if font not in self.copied:
                self.copied[font] = f"fallback{len(self.copied)}{font.suffix}"
                shutil.copy(font, self.folder / self.copied[font])
            may_break = r"\hspace{0pt}" * (unicodedata.east_asian_width(match[0][0]) in "WF")
            return rf"\glyphs{{{ord(match[0][0])}}}{{{self.copied[font]}}}{{{match[0]}}}{may_break}"

        return UNIT.sub(wrap, latex)


@cache
def _font_for(char: str) -> Path | None:
    return next((font for font in _candidates() if ord(char) in _characters(font)), None)


def _candidates() -> Iterator[Path]:
    yield from (SHIPPED / name for name in FALLBACKS)
    yield from _installed()


@cache
def _installed() -> list[Path]:
    from matplotlib.font_manager import findSystemFonts

    fonts = [Path(font) for font in findSystemFonts() if "lastresort" not in font.lower()]
    return sorted(fonts, key=lambda font: ("regular" not in font.name.lower(), font))


@cache
def _characters(file: Path) -> frozenset[int]:
    try:
        with TTFont(file, fontNumber=0, lazy=True) as font:
            # XeTeX cannot draw colour emoji, nor embed variable fonts.
            usable = not {"CBDT", "sbix", "COLR", "fvar"} & set(font.keys())
            return frozenset((usable and font.getBestCmap()) or ())
    except (TTLibError, OSError):
        return frozenset()
