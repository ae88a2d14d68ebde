"""The sentences that code writes follow the data, in every branch."""

from collections import defaultdict

import numpy as np
import pytest

from helpers import load_library, log_scores, mle, notices, verdicts
from helpers.experiment import Gain
from helpers.library import tone

from .support import ROOT, save_counts

QUERY = [80, 12, 6, 2]
DARK, BRIGHT, VETOED = [70, 20, 5, 5], [5, 10, 25, 60], [75, 15, 10, 0]
DIM, GLARE = [1, 50, 48, 1], [49, 0, 0, 51]


def tones(counts):
    counts = np.array(counts)
    return np.where(counts[..., :2].sum(-1) > counts[..., 2:].sum(-1), "dark", "bright")[()]


def on_mle(library, query=QUERY):
    vetoes = (np.array(library) == 0) & (np.array(query) > 0)
    scores = np.exp(log_scores(query, library))
    return verdicts.on_mle(scores, mle(query), vetoes, tones(library), tones(query))


def on_map(library, eta, query=QUERY):
    scores = np.exp(log_scores(query, library, [0, eta]))
    return verdicts.on_map(*scores, eta, tones(library), tones(query))


@pytest.mark.parametrize(
    ("library", "says"),
    [
        ([DARK], "nothing to rank"),
        (
            [VETOED, GLARE],
            "Every image scores zero: each is empty in one or more of bins 2, 3 and 4",
        ),
        ([DARK, VETOED], "tone cannot judge the ranking. The MLE gives a score of zero to 1 image"),
        ([DARK, BRIGHT], "does not fail here"),
        (
            [DIM, [45, 4, 4, 47]],
            "No dark image is vetoed here.** Still, the order is wrong or tied",
        ),
        ([VETOED, VETOED, BRIGHT], "All 2 dark images score zero: each is empty in bin 4"),
        ([DARK, VETOED, BRIGHT], "like the query, but others are vetoed.** 1 of 2 dark images"),
        ([DARK, DARK, BRIGHT], "2 images tie for first place"),
    ],
)
def test_the_verdict_on_the_mle(library, says):
    assert says in on_mle(library)
    assert ("**The MLE fails.**" in on_mle(library)) == says.startswith("All 2")


def test_a_bright_query_fails_and_is_rescued_too():
    library, query = [VETOED[::-1], BRIGHT[::-1]], QUERY[::-1]
    assert "The query is bright, yet a dark image ranks first" in on_mle(library, query)
    assert "bin 1 (grey levels 0–63), where the query has 2.00% of" in on_mle(library, query)
    assert "every bright image ranks above every dark one" in on_map(library, 10, query)


@pytest.mark.parametrize(
    ("library", "eta", "says"),
    [
        ([VETOED, BRIGHT], 10, "rescues the ranking"),
        ([VETOED, BRIGHT], 0, "does not change the order"),
        ([VETOED, BRIGHT], 1e-200, "does not change the order"),
        ([VETOED, [9, 9, 9, 0]], 10, "every score stays zero"),
        ([VETOED, DIM], 10, "2 images, and the best match.** Tone cannot say"),
        (
            [DARK, VETOED, BRIGHT],
            0.01,
            "0 of 2 dark–bright pairs, against 1 before. Tone cannot",
        ),
        ([[6, 2, 1, 1], [45, 4, 26, 25], [1, 1, 1, 4000]], 50, "By tone, that is worse"),
        ([VETOED, VETOED, BRIGHT], 10, "2 images tie for first place"),
    ],
)
def test_the_verdict_on_smoothing(library, eta, says):
    assert says in on_map(library, eta)


def test_nothing_is_rescued_where_the_mle_had_the_right_tone_first():
    assert "rescue" not in on_map([DARK, VETOED, BRIGHT], 10)


@pytest.mark.parametrize(
    ("works", "says"),
    [
        ([False, True, True], r"lead at every $\eta$ tried from $10^{0}$ up"),
        ([True, False, True], r"some but not every $\eta$ tried from $10^{-75}$ up"),
        ([False, False, False], r"No $\eta$ that we tried puts all the dark images first"),
    ],
)
def test_the_verdict_on_the_sweep(works, says):
    sweep = np.array([1e-75, 1, 2000]), np.array(works)
    assert says in verdicts.on_sweep(*sweep, tones([DARK, BRIGHT]), "dark")
    assert verdicts.on_sweep(*sweep, tones([BRIGHT, BRIGHT]), "dark") == ""


@pytest.mark.parametrize(
    ("few", "many", "says", "never"),
    [
        (Gain(0.01, 0.03), Gain(0.2, 0.1), "256 bins (**+0.200 ± 0.100**). So smoothing", "loses"),
        (Gain(-0.2, 0.1), Gain(-0.1, 0.01), "loses with 4 bins", "matters"),
        (Gain(2e-16, 0), Gain(2e-16, 0), "no clear difference with 4", "wins"),
        (Gain(-0.04, 0.07), Gain(0, 0.1), "no clear difference with 4 bins (−0.040", "loses"),
        (Gain(0.3, np.inf), Gain(0.3, np.inf), "too few queries", "wins"),
        (Gain(np.nan, np.nan), Gain(0, 0.1), "does not exist with 4 bins", "wins"),
    ],
)
def test_the_verdict_on_the_experiment(few, many, says, never):
    gains = defaultdict(lambda: {4: few, 256: many})
    text = verdicts.on_experiment(None, 600, gains, {"Add-one": 0.3, "Fitted": 0.4})
    assert says in text
    assert never not in text
    assert "as well" not in text


def test_the_experiment_says_whose_images_it_used():
    gains = defaultdict(lambda: {4: Gain(0, 1), 256: Gain(0, 1)})
    results = gains, {"Add-one": 0.3, "Fitted": 0.301}
    assert "600 labelled tiles of scikit-image" in verdicts.on_experiment(None, 600, *results)
    text = verdicts.on_experiment("/far/away/landuse", 9, *results)
    assert ("landuse" in text, "away" in text, "as well" in text) == (True, False, True)


@pytest.mark.parametrize(
    ("sizes", "says"),
    [
        ([9216], "$w$ = 0.822."),
        ([8 * 10**6, 12 * 10**6], "is 0.99975 for <em"),
        (range(1000, 10_000, 1000), "runs from 0.333 to 0.818"),
        ([12 * 10**6], "is negligible"),
    ],
)
def test_the_weights_are_told_apart_from_one(sizes, says):
    sizes = np.array(sizes)
    text = notices.weights(["photo"] * len(sizes), sizes, sizes / (sizes + 2000), 2000)
    assert says in text
    assert ("negligible" in text) == (sizes[0] > 10**6)


def test_a_bin_that_the_library_lacks_is_named():
    assert notices.lacking_bins(np.array(QUERY), mle(DARK)) == ""
    text = notices.lacking_bins(np.array(QUERY), mle(VETOED))
    assert "bin 4 (grey levels 192–255)" in text
    assert "98 of the query’s 100 pixels" in text
    assert "no ranking is possible" in notices.lacking_bins(np.array([0, 0, 0, 9]), mle(VETOED))
    assert notices.bins(np.array([False, True, False])) == "bin 2 (grey levels 86–170)"
    assert notices.bins(np.array([True, False, True])) == "bins 1 and 3"


def test_only_the_bundled_images_are_called_stand_ins(tmp_path):
    def describe(query, folder):
        library = load_library(folder, bins=256)
        return notices.images(query, "dark", library, tone(library.counts))

    own = [save_counts(tmp_path / f"{m}.png", [m + 1, 0, 0, 4]) for m in range(9)]
    assert "These are stand-ins" in describe(ROOT / "data/query.png", ROOT / "data/library")
    assert "chosen" in notices.chosen(ROOT / "data/query.png", load_library(ROOT / "data/library"))
    assert notices.chosen(own[0], load_library(ROOT / "data/library")) == ""
    assert "Some of these" in describe(own[0], ROOT / "data/library")
    text = describe(own[0], tmp_path)
    assert "9 images of 5 to 13 pixels: 5 dark and 4 bright. All are ranked" in text
    assert "stand-in" not in text
