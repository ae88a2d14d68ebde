"""Labelled images to test a method on: a folder of them, or tiles of photographs."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import skimage.data
from PIL import Image

from .arrays import Floats, Ints, Words
from .estimators import mle
from .evaluation import mean_average_precision, mean_precision_by, possible_queries
from .images import AnyPath, Pixels
from .library import GREY_LEVELS, load_library, rebin

# Those of scikit-image's photographs that need no download, state an open licence and are large
# enough to give the tiles.
PHOTOGRAPHS = (
    *("astronaut", "brick", "camera", "cell", "chelsea", "clock", "coffee", "coins", "grass"),
    *("gravel", "hubble_deep_field", "immunohistochemistry", "retina", "rocket", "text"),
)
TILES_EACH = 40
TILE_SIDE = 32
MOST_QUERIES = 1000  # keeps the time in proportion to the size of the collection


@dataclass(frozen=True)
class Collection:
    """M images' counts of the 256 grey levels, their M labels, and which images are queries."""

    levels: Ints
    labels: Words
    queries: Ints

    @property
    def sizes(self) -> Ints:
        """Each image's number of pixels."""
        return self.levels.sum(axis=1)

    def counts(self, bins: int) -> Ints:
        """A row of counts for each image."""
        return rebin(self.levels, bins)

    def quality(self, bins: int, eta: float | None) -> float:
        """The mean average precision after smoothing. It is NaN for a fit that found no eta."""
        if eta is None:
            return math.nan
        return mean_average_precision(self.counts(bins), self.labels, eta, self.queries)

    def quality_by_hellinger(self, bins: int) -> float:
        """The mean average precision when the score is the sum of sqrt(q_k u_k), unsmoothed."""
        roots = np.sqrt(mle(self.counts(bins)))
        return mean_precision_by(_dot_products, roots, roots, self.labels, self.queries)


def load_collection(folder: AnyPath | None, seed: int = 0) -> Collection:
    """The images in a folder, or for None a random draw of tiles.

    A folder's labels are the names of its sub-folders, and a tile's is that of its photograph.
    """
    if folder is None:
        return _draw([_cut_into_tiles(name) for name in PHOTOGRAPHS], seed)
    return _from_folder(Path(folder).expanduser(), seed)


def _dot_products(first: Floats, second: Floats) -> Floats:
    return first @ second.T


def _from_folder(folder: Path, seed: int) -> Collection:
    library = load_library(folder, bins=GREY_LEVELS)
    for path in library.paths:
        if path.parent == folder:
            raise ValueError(f"{path}: the image has no class; move it into a sub-folder")
    labels = np.array([path.relative_to(folder).parts[0] for path in library.paths])
    if len(set(labels)) in (1, len(labels)):
        raise ValueError(f"{folder}: a collection needs two classes or more, one with two images")
    shuffled = np.random.default_rng(seed).permutation(possible_queries(labels))
    return Collection(library.counts, labels, np.sort(shuffled[:MOST_QUERIES]))


def _cut_into_tiles(name: str) -> Pixels:
    photograph = getattr(skimage.data, name)()
    grey = np.asarray(Image.fromarray(photograph).convert("L"))
    windows = np.lib.stride_tricks.sliding_window_view(grey, (TILE_SIDE, TILE_SIDE))
    return windows[::TILE_SIDE, ::TILE_SIDE].reshape(-1, TILE_SIDE * TILE_SIDE)


def _draw(tiles_of_each: list[Pixels], seed: int) -> Collection:
    rng = np.random.default_rng(seed)
    drawn = np.vstack([rng.choice(tiles, TILES_EACH, replace=False) for tiles in tiles_of_each])
    levels = np.array([np.bincount(tile, minlength=GREY_LEVELS) for tile in drawn])
    labels = np.repeat(PHOTOGRAPHS, TILES_EACH)
    return Collection(levels, labels, queries=np.arange(len(labels)))
