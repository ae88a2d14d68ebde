"""A labelled collection, and whether one method clearly beats another on it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import skimage.data
from PIL import Image
from scipy.special import stdtrit

from .arrays import Floats, Ints, Words
from .evaluation import possible_queries
from .images import AnyPath
from .library import grey_counts, load_library

# Those of scikit-image's photographs that need no download, state an open licence and are large
# enough to give the tiles.
PHOTOGRAPHS = (
    "astronaut brick camera cell chelsea clock coffee coins grass gravel "
    "hubble_deep_field immunohistochemistry retina rocket text"
)
TILES_EACH, TILE_SIDE = 40, 32
MOST_QUERIES = 1000  # keeps the time in proportion to the size of the collection
FEWEST_QUERIES = 20
SMALLEST_GAIN = 0.01  # less is no practical difference, however sure we are of it


class Gain(NamedTuple):
    mean: float
    margin: float

    @property
    def is_clear(self) -> bool:
        return abs(self.mean) > max(self.margin, SMALLEST_GAIN)

    def __str__(self) -> str:
        if np.isnan(self.mean):
            return "none"
        text = f"{self.mean:+z.3f} ± {self.margin:.3f}".replace("-", "−").replace("inf", "∞")
        return f"**{text}**" if self.is_clear else text


def load_collection(folder: AnyPath | None, seed: int = 0) -> tuple[Ints, Words]:
    """Counts of the 256 grey levels, and labels: from sub-folders or, for None, of tiles."""
    if folder is None:
        return _tiles(np.random.default_rng(seed))
    folder = Path(folder).expanduser()
    library = load_library(folder, bins=256)
    for path in library.paths:
        if path.parent == folder:
            raise ValueError(f"{path}: the image has no class; move it into a sub-folder")
    labels = np.array([path.relative_to(folder).parts[0] for path in library.paths])
    if len(set(labels)) in (1, len(labels)):
        raise ValueError(f"{folder}: a collection needs two classes or more, one with two images")
    return library.counts, labels


def choose_queries(labels: Words) -> Ints:
    return np.sort(np.random.default_rng(0).permutation(possible_queries(labels))[:MOST_QUERIES])


def gain(differences: Floats, labels: Words, comparisons: int) -> Gain:
    """The mean of the queries' differences, with a 95% margin that allows for other comparisons.

    Queries with one label are not independent, so each label counts as one observation.
    """
    mean, classes = differences.mean(), np.unique(labels, return_inverse=True)[1]
    residuals = np.bincount(classes, differences - mean)
    if (n := len(residuals)) < 2 or len(differences) < FEWEST_QUERIES:
        return Gain(mean, np.inf)
    error = np.sqrt(n / (n - 1) * (residuals**2).sum()) / len(differences)
    return Gain(mean, error * stdtrit(n - 1, 1 - 0.025 / comparisons))


def _tiles(rng: np.random.Generator) -> tuple[Ints, Words]:
    counts = []
    for name in PHOTOGRAPHS.split():
        grey = np.asarray(Image.fromarray(getattr(skimage.data, name)()).convert("L"))
        grid = np.lib.stride_tricks.sliding_window_view(grey, (TILE_SIDE, TILE_SIDE))
        tiles = grid[::TILE_SIDE, ::TILE_SIDE].reshape(-1, TILE_SIDE, TILE_SIDE)
        counts += [grey_counts(tile, 256) for tile in rng.choice(tiles, TILES_EACH, replace=False)]
    return np.array(counts), np.repeat(PHOTOGRAPHS.split(), TILES_EACH)
