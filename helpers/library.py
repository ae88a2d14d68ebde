"""Grey pixels, and whole folders of images -> counts."""

import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from .arrays import Ints, Words
from .images import AnyPath, decode, is_image

# Small files go to a thread in batches, since handing one over costs as much as decoding it.
BATCH_BYTES, BATCH_FILES = 200_000, 50


@dataclass(frozen=True)
class Library:
    paths: list[Path]
    counts: Ints

    @property
    def names(self) -> list[str]:
        """The shortest form of the files' names that keeps them all distinct."""
        folder = os.path.commonpath([path.parent for path in self.paths])
        files = [path.relative_to(folder) for path in self.paths]
        for names in ([f.stem for f in files], [f.with_suffix("").as_posix() for f in files]):
            if len({*names, "query"}) > len(names):
                return names
        return [file.as_posix() for file in files]


def grey_counts(image: ArrayLike, bins: int = 4) -> Ints:
    """The number of pixels in each of `bins` equal parts of 0..255."""
    pixels = np.atleast_2d(image)
    if pixels.ndim != 2 or pixels.size == 0:
        raise ValueError(f"a grey image must be 2-D and not empty, not of shape {pixels.shape}")
    if pixels.dtype.kind not in "iu" or pixels.min() < 0 or pixels.max() > 255:
        raise ValueError("grey levels must be integers from 0 to 255, as read_grey gives them")
    return rebin(Image.fromarray(pixels.astype(np.uint8, copy=False)).histogram(), bins)


def rebin(level_counts: ArrayLike, bins: int) -> Ints:
    """Merge counts of the 256 grey levels, on the last axis, into equal bins."""
    if not isinstance(bins, int | np.integer) or not 1 <= bins <= 256:
        raise ValueError(f"bins must be a whole number from 1 to 256, not {bins!r}")
    first_levels = [-(-256 * k // int(bins)) for k in range(bins)]
    return np.add.reduceat(np.asarray(level_counts, dtype=np.int64), first_levels, axis=-1)


def tone(level_counts: ArrayLike) -> Words:
    """Dark if more than half of the pixels lie below grey level 128, else bright."""
    halves = rebin(level_counts, 2)
    return np.where(halves[..., 0] > halves[..., 1], "dark", "bright")[()]


def load_library(folder: AnyPath, bins: int = 4, without: AnyPath | None = None) -> Library:
    """The counts of every image in a folder and its sub-folders, in natural order."""
    paths = list(_scan(Path(folder).expanduser(), set()))
    if without is not None:
        unwanted = Path(without).expanduser().stat()
        paths = [path for path in paths if not os.path.samestat(path.stat(), unwanted)]
    if not paths:
        raise ValueError(f"{folder}: the folder holds no images to rank")

    def count(batch: list[Path]) -> Ints:
        return rebin([decode(path, upright=False).histogram() for path in batch], bins)

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:  # decoding releases the GIL
        return Library(paths, np.concatenate(list(pool.map(count, _batches(paths)))))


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


def _batches(paths: list[Path]) -> list[list[Path]]:
    batches: list[list[Path]] = []
    load = BATCH_BYTES
    for path in paths:
        if load >= BATCH_BYTES:
            batches.append([])
            load = 0
        batches[-1].append(path)
        load += max(path.stat().st_size, BATCH_BYTES // BATCH_FILES)
    return batches


def _natural_key(name: str) -> tuple[list[int | str], str]:
    parts = re.split(r"(\d+)", os.path.splitext(name)[0].casefold())  # noqa: PTH122
    return [int(part) if part.isdecimal() else part for part in parts], name
