"""Files -> grey pixels -> counts. The only module that reads image files."""

import os
import re
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import ExifTags, Image, ImageFile, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener
from tqdm import tqdm

from .arrays import Ints

Pixels = NDArray[np.uint8]
AnyPath = str | os.PathLike[str]

MAX_PIXELS = 250_000_000
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "PPM", "WEBP", "AVIF", "HEIF", "JPEG2000")
READ = re.compile(r"\.(a?png|jpe?g|jpe|jfif|mpo|gif|bmp|tiff?|p[bgpn]m|webp|avif|hei[cf]|hif|jp2)")
# Images too, so a scan must not pass over them. Pillow would mistake a raw file for its preview.
REFUSED = re.compile(r"\.(arw|cr[23]|dng|nef|orf|pef|raf|rw2|dcm|exr|ico|jxl|pcx|psd|svg|tga)")
# Small files go to a thread in batches, since handing one over costs as much as decoding it.
BATCH_BYTES, BATCH_FILES = 200_000, 50

register_heif_opener()
# Pillow's own limit would refuse a 200-megapixel phone photo.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
# Flaws in a photo's metadata do not touch its pixels, and would clutter the report.
warnings.filterwarnings("ignore", "(?i).*(corrupt EXIF|metadata|malformed MPO)", module="PIL")


@dataclass(frozen=True)
class Library:
    paths: list[Path]
    counts: Ints


@dataclass(frozen=True)
class Preview:
    """A small copy to look at, with the counts of the 256 grey levels at full size."""

    thumbnail: Pixels
    level_counts: Ints


def read_grey(path: AnyPath) -> Pixels:
    """The file's first frame, upright, as grey levels 0..255."""
    return np.array(_decode(Path(path), upright=True))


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


def load_library(folder: AnyPath, bins: int = 4) -> Library:
    """The counts of every image in a folder and its sub-folders, in natural order."""
    paths = list(_scan(Path(folder), set()))
    if not paths:
        raise ValueError(f"{folder}: the folder holds no images")

    def count(batch: list[Path]) -> Ints:
        return rebin([_decode(path, upright=False).histogram() for path in batch], bins)

    batches, counts = _batches(paths), []
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))  # decoding releases the GIL
    bar = tqdm(
        desc="Reading images", total=len(paths), delay=0.2, leave=False, disable=len(batches) == 1
    )
    try:
        for counted in pool.map(count, batches):
            counts.append(counted)
            bar.update(len(counted))
    finally:
        bar.close()
        pool.shutdown(cancel_futures=True)
    return Library(paths, np.concatenate(counts))


def preview(path: Path) -> Preview:
    image = _decode(path, upright=True)
    level_counts = np.array(image.histogram())
    image.thumbnail((256, 256))
    return Preview(np.array(image), level_counts)


def comment(path: Path) -> object:
    """The comment stored in a PNG file, if there is one."""
    with Image.open(path, formats=FORMATS) as image:
        return image.info.get("Comment")


def _scan(folder: Path, seen: set[Path]) -> Iterator[Path]:
    if not folder.exists():
        raise FileNotFoundError(f"{folder}: no such folder")
    if not folder.is_dir():
        raise ValueError(f"{folder}: this is a file, not a folder of images")
    seen.add(folder.resolve())  # links may form a loop
    for entry in sorted(os.scandir(folder), key=lambda entry: _natural_key(entry.name)):
        path = folder / entry.name
        if entry.name.startswith("."):
            continue
        if entry.is_dir():
            if path.resolve() not in seen:
                yield from _scan(path, seen)
        elif _is_image(path):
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


def _is_image(path: Path) -> bool:
    suffix = path.suffix.lower()
    if READ.fullmatch(suffix) or REFUSED.fullmatch(suffix):
        return True
    try:
        if path.is_file():
            with Image.open(path, formats=FORMATS):
                return True
    except Image.DecompressionBombError:
        return True
    except (OSError, ValueError):
        pass
    return False


def _decode(path: Path, upright: bool) -> Image.Image:
    too_large = f"the image is over the limit of {MAX_PIXELS // 10**6} megapixels"
    try:
        if REFUSED.fullmatch(path.suffix.lower()):
            raise ValueError("this image format is not supported; save it as PNG or JPEG")
        with path.open("rb") as file:
            image = Image.open(file, formats=FORMATS)
            if image.width * image.height > MAX_PIXELS:
                raise ValueError(too_large)
            _rescale_transparent_colour(image)
            image.draft("L", None)  # a JPEG then decodes only its luma plane, at full size
            if upright:
                ImageOps.exif_transpose(image, in_place=True)
            return _to_grey(image)
    except FileNotFoundError:
        raise FileNotFoundError(f"{path}: no such file") from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        cause = too_large
    except UnidentifiedImageError:
        cause = "not an image that can be decoded" if path.stat().st_size else "the file is empty"
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        cause = " ".join(str(getattr(error, "strerror", None) or error).split())
    raise ValueError(f"{path}: {cause}")


def _rescale_transparent_colour(image: ImageFile.ImageFile) -> None:
    """Pillow scales a PNG's pixels to 8 bits, but not the value that stands for transparent."""
    if image.format == "PNG" and image.tile and (colour := image.info.get("transparency")):
        match image.tile[0].args:
            case "L;2":
                image.info["transparency"] = colour * 85
            case "L;4":
                image.info["transparency"] = colour * 17
            case "RGB;16B":
                image.info["transparency"] = tuple(value >> 8 for value in colour)


def _to_grey(image: Image.Image) -> Image.Image:
    if image.mode[0] in "IF":
        return _scale_to_8_bits(image)
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    image.load()
    return image if image.mode == "L" else image.convert("L")  # Pillow's weights are BT.601


def _scale_to_8_bits(image: Image.Image) -> Image.Image:
    values, tags = np.asarray(image), getattr(image, "tag_v2", {})
    if image.mode.startswith("I;16") or (image.mode, image.format) == ("I", "PPM"):
        bits = tags.get(ExifTags.Base.BitsPerSample, [16])[0]
        grey = (values >> (bits - 8)).astype(np.uint8)
    elif image.mode == "F" and values.min() >= 0 and values.max() <= 1:
        grey = np.rint(values * 255).astype(np.uint8)
    else:
        raise ValueError(
            "the pixel values have no defined grey scale; "
            "save them as unsigned 8 or 16 bits, or as floats from 0 to 1"
        )
    if tags.get(ExifTags.Base.PhotometricInterpretation) == 0:  # a TIFF in which 0 is white
        grey = 255 - grey
    if "transparency" in image.info:
        grey[values == image.info["transparency"]] = 255
    return Image.fromarray(grey)
