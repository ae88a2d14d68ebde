"""Grey pixels, and whole folders of images -> counts."""

import math
import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from .arrays import Bools, Ints, Words
from .images import AnyPath, Pixels, decode, is_image, thumbnail

GREY_LEVELS = 256
# The PNG comment by which the bundled images are known, wherever they lie.
STAND_IN = "Stand-in for a homework image, chosen to show the effect of an empty bin"
# Small files go to a thread in batches, since handing one over costs as much as decoding it.
BATCH_BYTES = 200_000
BATCH_FILES = 50
MOST_THREADS = 4


@dataclass(frozen=True)
class Query:
    """The image to match: its K counts, and its tone, "dark" or "bright"."""

    path: Path
    counts: Ints
    tone: str
    is_stand_in: bool

    def picture(self, side: int) -> Pixels:
        return thumbnail(self.path, side)


@dataclass(frozen=True)
class Library:
    """M images. `counts` has shape (M, K), and each of `tones` is "dark" or "bright"."""

    paths: list[Path]
    counts: Ints
    tones: Words
    stand_ins: Bools

    @cached_property
    def names(self) -> list[str]:
        """The shortest form of the files' names that keeps them all distinct."""
        folder = os.path.commonpath([path.parent for path in self.paths])
        files = [path.relative_to(folder) for path in self.paths]
        stems = [file.stem for file in files]
        with_folders = [file.with_suffix("").as_posix() for file in files]
        for names in (stems, with_folders):
            if len(set(names)) == len(names) and "query" not in names:
                return names
        return [file.as_posix() for file in files]

    def picture(self, image: int, side: int) -> Pixels:
        return thumbnail(self.paths[image], side)


def grey_counts(image: ArrayLike, bins: int = 4) -> Ints:
    """The number of pixels in each of `bins` equal parts of 0..255."""
    pixels = np.atleast_2d(image)
    if pixels.ndim != 2 or pixels.size == 0:
        raise ValueError(f"a grey image must be 2-D and not empty, not of shape {pixels.shape}")
    if pixels.dtype.kind not in "iu" or pixels.min() < 0 or pixels.max() >= GREY_LEVELS:
        raise ValueError("grey levels must be integers from 0 to 255, as read_grey gives them")
    grey = Image.fromarray(pixels.astype(np.uint8, copy=False))
    return rebin(grey.histogram(), bins)


def rebin(levels: ArrayLike, bins: int) -> Ints:
    """Merge counts of the 256 grey levels, on the last axis, into `bins` equal bins."""
    if not isinstance(bins, int | np.integer) or not 1 <= bins <= GREY_LEVELS:
        raise ValueError(f"bins must be a whole number from 1 to 256, not {bins!r}")
    first_levels = bin_edges(int(bins))[:-1]
    return np.add.reduceat(np.asarray(levels, dtype=np.int64), first_levels, axis=-1)


def bin_edges(bins: int) -> list[int]:
    """The first grey level of each bin, and then 256."""
    return [math.ceil(GREY_LEVELS * k / bins) for k in range(bins + 1)]


def load_query(path: AnyPath, bins: int = 4) -> Query:
    """The counts of one image file."""
    file = Path(path).expanduser()
    [counts], [tone], [is_stand_in] = _measure([file], bins)
    return Query(file, counts, str(tone), bool(is_stand_in))


def load_library(folder: AnyPath, bins: int = 4, without: AnyPath | None = None) -> Library:
    """The counts of every image in a folder and its sub-folders, in natural order.

    The file `without` is left out, but a copy of it is not.
    """
    paths = list(_scan(Path(folder).expanduser(), seen=set()))
    if without is not None:
        paths = _all_but(Path(without).expanduser(), paths)
    if not paths:
        raise ValueError(f"{folder}: the folder holds no images to rank")
    threads = min(os.cpu_count() or 1, MOST_THREADS)
    with ThreadPoolExecutor(threads) as pool:  # decoding releases the GIL
        measured = pool.map(partial(_measure, bins=bins), _batches(paths))
        counts, tones, stand_ins = zip(*measured, strict=True)
    return Library(paths, np.concatenate(counts), np.concatenate(tones), np.concatenate(stand_ins))


def _measure(paths: list[Path], bins: int) -> tuple[Ints, Words, Bools]:
    """Each file's counts, its tone, and whether it is a stand-in."""
    histograms = []
    stand_ins = []
    for path in paths:
        grey = decode(path, upright=False)
        histograms.append(grey.histogram())
        stand_ins.append(grey.info.get("Comment") == STAND_IN)
        del grey  # or two large photos would be held at once
    levels = np.array(histograms, dtype=np.int64)
    lower_half, upper_half = rebin(levels, 2).T
    tones = np.where(lower_half > upper_half, "dark", "bright")
    return rebin(levels, bins), tones, np.array(stand_ins)


def _all_but(unwanted: Path, paths: list[Path]) -> list[Path]:
    identity = unwanted.stat()
    if identity.st_ino == 0:  # some drives give every file this number
        return [path for path in paths if path.resolve() != unwanted.resolve()]
    return [path for path in paths if not os.path.samestat(path.stat(), identity)]


def _scan(folder: Path, seen: set[Path]) -> Iterator[Path]:
    if not folder.exists():
        raise FileNotFoundError(f"{folder}: no such folder (looked for {folder.absolute()})")
    if not folder.is_dir():
        raise ValueError(f"{folder}: this is a file, not a folder of images")
    seen.add(folder.resolve())  # links may form a loop
    for entry in sorted(os.scandir(folder), key=lambda entry: _natural_key(entry.name)):
        path = folder / entry.name
        if entry.name.startswith("."):
            continue
        if entry.is_symlink() and not path.exists():
            if is_image(path):
                raise ValueError(f"{path}: the link leads to no file")
        elif entry.is_dir():
            if path.resolve() not in seen:
                yield from _scan(path, seen)
        elif is_image(path):
            yield path


def _batches(paths: list[Path]) -> Iterator[list[Path]]:
    batch: list[Path] = []
    size = 0
    for path in paths:
        batch.append(path)
        size += path.stat().st_size
        if size >= BATCH_BYTES or len(batch) == BATCH_FILES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _natural_key(name: str) -> tuple[list[int | str], str]:
    """Sorts img2 before img10."""
    stem, _ = os.path.splitext(name)  # noqa: PTH122  # a Path is slow to make
    parts = re.split(r"(\d+)", stem.casefold())
    return [int(part) if part.isdecimal() else part for part in parts], name
