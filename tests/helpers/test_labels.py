"""File names in figures."""

from pathlib import Path

import matplotlib as mpl
import pytest
from fontTools.ttLib import TTFont
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import font_manager

from helpers.display import style
from helpers.display.style import labels, new_figure, write_name

NARROW = 0.55  # inches: a column of the fullest gallery
CHINESE = "写真东京夜景"


@pytest.fixture
def install_chinese_font(tmp_path, monkeypatch):
    """On a machine that has only matplotlib's fonts. Each character of the new one is a wide W."""
    bundled = Path(mpl.get_data_path())
    known = [font for font in style.fontManager.ttflist if Path(font.fname).is_relative_to(bundled)]
    monkeypatch.setattr(style.fontManager, "ttflist", known)
    monkeypatch.setattr(style, "findSystemFonts", lambda: font_manager.findSystemFonts([tmp_path]))

    def restart():
        style._family_with.cache_clear()
        style._installed_families.cache_clear()

    def install():
        font = TTFont(bundled / "fonts/ttf/DejaVuSans.ttf")
        for record in font["name"].names:
            record.string = record.toUnicode().replace("DejaVu", "Newcomer")
        for table in font["cmap"].tables:
            if table.isUnicode():
                table.cmap |= {ord(char): "W" for char in CHINESE}
        font.save(tmp_path / "newcomer.ttf")
        (tmp_path / "broken.ttf").write_text("not a font")
        restart()

    restart()
    yield install
    restart()


def drawn_width(label):
    figure = new_figure(1, alt="")
    figure.set_dpi(600)  # so that whole pixels hardly widen the letters
    write_name(text := figure.text(0, 0, label))
    return text.get_window_extent().width / figure.dpi


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("disc", ["disc"]),
        ("Summer holiday", ["Summer", "holiday"]),
        ("Summer_holiday", ["Summer_", "holiday"]),
        ("IMG_20270105_102231", ["IMG_", "20270105_", "102231"]),
        ("WhatsApp Image 2027-01-05 at 10.22.31 (9)", ["WhatsApp", "…", "at 10.22.31", "(9)"]),
    ],
)
def test_a_name_breaks_between_words_and_keeps_both_ends(name, lines):
    assert labels([name], NARROW) == ["\n".join(lines)]


def test_long_names_that_differ_only_in_the_middle_keep_that_part():
    names = [f"Screenshot from my phone 2026-10-0{day} at 11.42.17 (copy)" for day in (3, 4)]
    first, second = labels(names, NARROW)
    assert first.startswith("Screenshot\n…\n2026-10-03\n")
    assert second.startswith("Screenshot\n…\n2026-10-04\n")


@given(st.lists(st.text("iW0Ж$_-", min_size=1, max_size=20), min_size=1, max_size=3, unique=True))
def test_labels_fit_and_stay_distinct(middles):
    result = labels([f"Summer holiday {middle} by the lake (1)" for middle in middles], NARROW)
    assert len(set(result)) == len(middles)
    assert max(map(drawn_width, result)) < NARROW + 0.02


def test_a_name_is_spelled_out_until_a_font_that_has_it_is_installed(install_chinese_font):
    assert labels(["写"], inches=2) == [r"\u5199"]
    install_chinese_font()
    assert labels(["写"], inches=2) == ["写"]
    write_name(text := new_figure(1, alt="").text(0, 0, "写"))
    assert text.get_fontfamily()[-1] == "Newcomer Sans"


def test_wide_characters_fit_and_leave_other_words_whole(install_chinese_font):
    install_chinese_font()
    [label] = labels([f"Summer {CHINESE}"], NARROW)
    assert label.startswith("Summer")
    assert "".join(label.split()) == f"Summer{CHINESE}"
    assert drawn_width(label) < NARROW + 0.02
