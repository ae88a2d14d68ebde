"""One query against one library: what was read, how it ranks, and which images to show."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from .arrays import Bools, Floats, Ints
from .images import AnyPath, Preview, comment, grey_counts, load_library, preview, read_grey
from .retrieval import log_scores, population, ranks

STAND_IN = "Stand-in for a homework image, chosen to show the effect of an empty bin"
MOST_SHOWN = 8
# The images that figures and tables show: each one's index in the library -> its colour's index.
Shown = dict[int, int]


@dataclass(frozen=True)
class Search:
    query_path: Path
    query: Ints
    folder: Path
    paths: list[Path]
    counts: Ints
    query_was_in_library: bool
    _previews: dict[Path, Preview] = field(default_factory=dict, repr=False)

    @cached_property
    def names(self) -> list[str]:
        """The shortest form of the files' names that keeps them all distinct."""
        files = [path.relative_to(self.folder) for path in self.paths]
        for names in ([f.stem for f in files], [f.with_suffix("").as_posix() for f in files]):
            if len({*names, "query"}) > len(names):
                return names
        return [file.as_posix() for file in files]

    @cached_property
    def sizes(self) -> Ints:
        return self.counts.sum(axis=-1)

    @cached_property
    def rho(self) -> Floats:
        return population(self.counts)

    @cached_property
    def alike(self) -> Bools:
        """Which images have the query's tone, dark or bright."""
        return is_dark(self.counts) == is_dark(self.query)

    @cached_property
    def lacking(self) -> Bools:
        """The bins in which the query has pixels and the whole library has none."""
        return (self.query > 0) & (self.rho == 0)

    @cached_property
    def is_comparable(self) -> bool:
        """Whether the query shares any bin with the library."""
        return bool(self.query[~self.lacking].any())

    @cached_property
    def comparable_query(self) -> Ints:
        """The query's counts without the lacking bins, unless that would leave nothing."""
        return self.query * ~self.lacking if self.is_comparable else self.query

    def preview(self, path: Path) -> Preview:
        if path not in self._previews:
            self._previews[path] = preview(path)
        return self._previews[path]


@dataclass(frozen=True)
class Ranking:
    search: Search
    log_scores: Floats

    @cached_property
    def scores(self) -> Floats:
        return np.exp(self.log_scores)

    @cached_property
    def ranks(self) -> Ints:
        return ranks(self.log_scores)

    @cached_property
    def vetoed(self) -> Bools:
        return np.isneginf(self.log_scores)

    @cached_property
    def misplaced_pairs(self) -> int:
        """Pairs of a dark and a bright image in which the one like the query is not ahead."""
        alike = self.search.alike
        return int(np.searchsorted(np.sort(self.ranks[~alike]), self.ranks[alike], "right").sum())

    def in_order(self, shown: Shown) -> list[int]:
        return sorted(shown, key=lambda image: (self.ranks[image], image))

    @cached_property
    def shown(self) -> Shown:
        """All of a small library; the best and worst few of a large one."""
        if len(self.ranks) <= MOST_SHOWN:
            return {image: image for image in range(len(self.ranks))}
        # An image that the MLE ranking shows as well keeps the colour that it has there.
        by_mle = _extremes(ranks(log_scores(self.search.query, self.search.counts)))
        chosen = _extremes(self.ranks)
        spare = (colour for colour, image in enumerate(by_mle) if image not in chosen)
        return {image: by_mle.index(image) if image in by_mle else next(spare) for image in chosen}


def load_search(folder: AnyPath, query_path: AnyPath) -> Search:
    """Count the query and the library. The query's own file is never part of the library."""
    folder, query_path = Path(folder).expanduser(), Path(query_path).expanduser()
    query, library = grey_counts(read_grey(query_path)), load_library(folder)
    keep = [m for m, path in enumerate(library.paths) if not path.samefile(query_path)]
    if not keep:
        raise ValueError(f"{folder}: the folder holds no image but the query")
    paths = [library.paths[m] for m in keep]
    return Search(query_path, query, folder, paths, library.counts[keep], paths != library.paths)


def is_dark(counts: Ints) -> Bools:
    """Dark means that more than half of the pixels lie below grey level 128."""
    return 2 * counts[..., : counts.shape[-1] // 2].sum(axis=-1) > counts.sum(axis=-1)


def is_stand_in(path: Path) -> bool:
    return comment(path) == STAND_IN


def _extremes(rank: Ints) -> list[int]:
    order = np.argsort(rank, kind="stable").tolist()
    return [*order[: MOST_SHOWN // 2], *order[-MOST_SHOWN // 2 :]]
