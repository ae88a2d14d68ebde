"""Compare ways to rank on a labelled collection, with intervals on their differences."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import skimage.data
from numpy.typing import NDArray
from PIL import Image

from .arrays import Floats, Ints
from .estimators import mle, predictive
from .evaluation import average_precisions, likelihood_scorer, possible_queries, smoothed_scorer
from .evidence import NoMaximumError, fit_eta
from .images import AnyPath, grey_counts, load_library, rebin

# Those of scikit-image's photographs that need no download, state an open licence and are large
# enough to give the tiles.
PHOTOGRAPHS = (
    "astronaut brick camera cell chelsea clock coffee coins grass gravel "
    "hubble_deep_field immunohistochemistry retina rocket text"
)
TILES_EACH, TILE_SIDE = 40, 32
HOMEWORK_ETA = 2000
MOST_QUERIES = 1000  # keeps the time in proportion to the size of the collection
FEWEST_QUERIES = 20  # to resample; with fewer, a bootstrap is far too sure of itself
NO_INTERVAL = (-1, 1)  # holds every possible difference, so it supports no claim
RESAMPLES = 2000
MLE, HOMEWORK, FITTED = "MLE", rf"$\eta = {HOMEWORK_ETA}$", r"fitted $\eta$"
ADD_ONE, HELLINGER, CHANCE = "add-one", "Hellinger", "chance"


@dataclass(frozen=True)
class Collection:
    folder: Path | None  # None for the tiles
    level_counts: Ints
    labels: NDArray[np.str_]

    @cached_property
    def queries(self) -> Ints:
        possible = possible_queries(self.labels)
        return np.sort(np.random.default_rng(0).permutation(possible)[:MOST_QUERIES])


@dataclass(frozen=True)
class Trial:
    """The results for one number of bins."""

    bins: int
    fitted_eta: float | None
    vetoed_share: float  # of the pairs of a query and another image, under the MLE
    precisions: dict[str, Floats]  # method -> each query's average precision
    etas: Floats
    curve: Floats  # the mean average precision at each of `etas`


@dataclass(frozen=True)
class Difference:
    mean: float
    low: float
    high: float


def load_collection(folder: AnyPath | None) -> Collection:
    """A folder that holds one sub-folder for each class or, for None, tiles of photographs."""
    if folder is None:
        return _tiles()
    folder = Path(folder).expanduser()
    library = load_library(folder, bins=256)
    for path in library.paths:
        if path.parent == folder:
            raise ValueError(f"{path}: the image has no class; move it into a sub-folder")
    labels = np.array([path.relative_to(folder).parts[0] for path in library.paths])
    if len(set(labels)) in (1, len(labels)):
        raise ValueError(f"{folder}: a collection needs two classes or more, one with two images")
    return Collection(folder, library.counts, labels)


def run_trial(collection: Collection, bins: int) -> Trial:
    counts = rebin(collection.level_counts, bins).astype(float)
    classes, queries = np.unique(collection.labels, return_inverse=True)[1], collection.queries
    root = np.sqrt(mle(counts))
    try:
        fitted = fit_eta(counts)
    except NoMaximumError:
        fitted = None
    scorers = {
        MLE: smoothed_scorer(counts, 0),
        HOMEWORK: smoothed_scorer(counts, HOMEWORK_ETA),
        **({FITTED: smoothed_scorer(counts, fitted)} if fitted else {}),
        ADD_ONE: likelihood_scorer(counts, np.log(predictive(counts, 1))),
        HELLINGER: lambda asking: root[asking] @ root.T,
        CHANCE: lambda asking: np.zeros((len(asking), len(counts))),
    }
    precisions = {name: average_precisions(by, classes, queries) for name, by in scorers.items()}

    etas = 10 ** np.arange(-2, max(6, np.log10(counts.sum(axis=-1).max()) + 3), 0.5)
    curve = [average_precisions(smoothed_scorer(counts, e), classes, queries).mean() for e in etas]
    vetoes = (counts[queries] @ (counts == 0).T > 0).sum() / (len(queries) * (len(counts) - 1))
    return Trial(bins, fitted, vetoes, precisions, etas, np.array(curve))


def compare(
    collection: Collection, trials: list[Trial], pairs: list[tuple[str, str]]
) -> dict[tuple[str, str], dict[int, Difference]]:
    """For each pair of methods and number of bins: first minus second, with a 95% interval.

    Queries of one class are not independent, so the bootstrap draws classes, then their queries.
    """
    labels, rng = collection.labels[collection.queries], np.random.default_rng(0)
    _, classes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    draws = rng.multinomial(len(sizes), mle(np.ones(len(sizes))), RESAMPLES)
    weights = np.zeros((RESAMPLES, len(labels)))
    for label, size in enumerate(sizes):
        weights[:, classes == label] = rng.multinomial(draws[:, label] * size, mle(np.ones(size)))
    weights = mle(weights)

    def difference(gains: Floats) -> Difference:
        if len(gains) < FEWEST_QUERIES:
            return Difference(gains.mean(), *NO_INTERVAL)
        return Difference(gains.mean(), *np.quantile(weights @ gains, [0.025, 0.975]))

    return {
        (first, second): {
            trial.bins: difference(trial.precisions[first] - trial.precisions[second])
            for trial in trials
            if {first, second} <= trial.precisions.keys()
        }
        for first, second in pairs
    }


def _tiles() -> Collection:
    rng, names = np.random.default_rng(0), PHOTOGRAPHS.split()
    counts = []
    for name in names:
        grey = np.asarray(Image.fromarray(getattr(skimage.data, name)()).convert("L"))
        grid = np.lib.stride_tricks.sliding_window_view(grey, (TILE_SIDE, TILE_SIDE))
        tiles = grid[::TILE_SIDE, ::TILE_SIDE].reshape(-1, TILE_SIDE, TILE_SIDE)
        counts += [grey_counts(tile, 256) for tile in rng.choice(tiles, TILES_EACH, replace=False)]
    return Collection(None, np.array(counts), np.repeat(names, TILES_EACH))
