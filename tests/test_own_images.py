"""The report's words follow the images that it is given."""

import numpy as np
import pytest

from .support import NOTEBOOKS, run, save_counts, shows, text_of

QUERY = [80, 12, 6, 2]
DARK, BRIGHT, VETOED = [70, 20, 5, 5], [5, 10, 25, 60], [75, 15, 10, 0]
STORY = ["rescue", "ranking fails", "stand-in", "Stand-in"]


@pytest.fixture
def report(tmp_path):
    """Builds Problem 3 for a library, with a small collection to keep the experiment quick."""

    def build(images, *options, query=QUERY, at="query.png", output="report.html"):
        for name, counts in images.items():
            save_counts(tmp_path / f"library/{name}.png", counts)
        for name, counts in {"a/1": DARK, "a/2": DARK, "b/3": DARK}.items():
            save_counts(tmp_path / f"collection/{name}.png", counts)
        save_counts(tmp_path / at, query)
        places = "--library", "library", "--query", at, "--collection", "collection"
        build.result = run(*NOTEBOOKS[1:], *places, "-o", output, *options, cwd=tmp_path)
        assert build.result.returncode == 0, build.result.stderr
        text = text_of(tmp_path / output)
        assert [word for word in ("Warning", " nan", "Reading images") if word in text] == []
        return text

    return build


def check(text, says, never=STORY):
    assert [words for words in says if not shows(text, words)] == []
    assert [words for words in never if words in text] == []


def test_no_failure_and_no_change_with_names_that_mislead(report):
    says = [
        "The MLE does not fail here",
        "does not change the order",
        "The order is bright > dark",
        "bright dark 70 20 5 5",
        "none is vetoed",
        "there is no fitted",
        "not clearly different from the MLE",
        "too few queries",
        "alone with its label cannot be a query",
    ]
    check(report({"bright": DARK, "dark": BRIGHT}), says)


def test_a_bright_query_is_rescued_too(report):
    text = report({"day": VETOED[::-1], "night": BRIGHT[::-1]}, "--eta", 10, query=QUERY[::-1])
    says = ["every bright image scores exactly zero", "bin 1 (grey levels 0–63)", "rescues"]
    check(text, says, never=["stand-in"])


def test_every_mle_score_is_zero(report):
    text = report({"a": VETOED, "b": [0, 10, 30, 60]})
    check(text, ["Every score is zero", "The order is a = b", "The order is a > b"], ["stand-in"])


def test_two_images_tie(report):
    text = report({"twin1": DARK, "twin2": DARK, "z": BRIGHT})
    check(text, ["twin1 and twin2 tie exactly, and share rank 1", "twin1 = twin2 > z"])


def test_one_image(report):
    says = ["nothing to rank", "smoothing changes nothing", "no maximum at a finite"]
    check(report({"only": DARK}), says, [*STORY, "evidence peaks"])


def test_eta_is_zero(report):
    text = report({"a": VETOED, "b": BRIGHT}, "--eta", 0)
    check(text, ["ranking fails", "the MAP is the MLE and nothing changes"], ["rescue"])


def test_the_library_lacks_a_bin(report):
    says = [
        "Every smoothed score is zero too. The query has pixels in bin 4 (grey levels 192–255)",
        "over the other bins, which hold 98 of the query’s 100 pixels",
        "The order is dark > light",
    ]
    check(report({"dark": VETOED, "light": [10, 20, 70, 0]}), says)


def test_the_library_lacks_every_bin_of_the_query(report):
    text = report({"a": [9, 0, 0, 0], "b": [5, 4, 0, 0]}, query=[0, 0, 0, 9])
    check(text, ["Smoothing cannot help", "no ranking is possible"], [*STORY, "All scores tend"])


def test_sizes_differ_and_smoothing_does_harm(report):
    text = report({"small": [6, 2, 1, 1], "large": [4500, 400, 2600, 2500], "tiny": [1, 1, 1, 1],
                   "white": [10, 10, 10, 40000]}, "--eta", 50)  # fmt: skip
    says = ["4 to 40,030 pixels", "from 0.0741 to 0.999", "the median of N", "the order is worse"]
    check(text, says)


def test_the_query_lies_in_the_library(report):
    text = report({"a": DARK, "b": BRIGHT}, at="library/query.png")
    check(text, ["holds 2 images", "left out of the library", "0 0.37500 0.15000"])


@pytest.mark.parametrize("output", ["report.pdf", "report.html"])
def test_names_stay_text(report, output):
    names = [r"a_b & 5% $x$ #1 \(y\)", "|<b>\"q\" 'é' *t* `s`", "_ [u](v) {~^} --"]
    images = dict(zip([*names, "写真"], [DARK, BRIGHT, VETOED, QUERY], strict=True))
    text = report(images, "--author", names[0] + names[1], at="写 $&'.png", output=output)
    check(text, [f"{names[0]} dark 70", f"{names[1]} bright 5", names[2], names[0] + names[1]], [])
    assert shows(text, "写真") or shows(text, r"\u5199\u771f")


@pytest.mark.parametrize(("size", "output"), [(1000, "report.pdf"), (10_000, "report.html")])
def test_a_large_library_shows_its_best_and_worst(report, size, output):
    rng = np.random.default_rng(0)
    images = dict(enumerate(rng.multinomial(100, rng.dirichlet(np.ones(4), size - 1))))
    text = report(images | {"perfect": QUERY}, output=output)
    check(
        text, [f"holds {size:,} images", "the 4 best and the 4 worst", "The order is perfect >"], []
    )
    assert len(text) < 40_000
    assert size < 10_000 or "Reading images" in report.result.stderr


def test_a_broken_image_gets_one_line(tmp_path):
    query = save_counts(tmp_path / "query.png", QUERY)
    save_counts(tmp_path / "library/good.png", DARK)
    (broken := tmp_path / "library/broken.jpg").touch()
    result = run("--library", "library", "--query", query, cwd=tmp_path)
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].endswith(f"{broken}: the file is empty")
    assert "Traceback" not in result.stderr
