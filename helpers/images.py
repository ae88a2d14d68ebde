"""One image file -> grey pixels. The only module that decodes image files."""

import logging
import os
import warnings
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.ExifTags import Base as Tag
from pillow_heif import register_heif_opener
lazy import tifffile

Pixels = NDArray[np.uint8]
AnyPath = str | os.PathLike[str]

MAX_PIXELS = 250_000_000
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "PPM", "WEBP", "AVIF", "HEIF", "JPEG2000")
SUFFIXES = {
    *(".png", ".apng", ".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".gif", ".bmp", ".tif", ".tiff"),
    *(".pbm", ".pgm", ".ppm", ".pnm", ".webp", ".avif", ".heic", ".heif", ".hif", ".jp2"),
}
# Images too, so a scan must not pass over them. Pillow would mistake a raw file for its preview.
REFUSED_SUFFIXES = {
    *(".arw", ".cr2", ".cr3", ".dng", ".nef", ".orf", ".pef", ".raf", ".rw2"),
    *(".dcm", ".exr", ".ico", ".jxl", ".pcx", ".psd", ".svg", ".tga"),
}
IMAGE_SUFFIXES = SUFFIXES | REFUSED_SUFFIXES
NO_GREY_SCALE = "the values have no defined grey scale; use unsigned 8 or 16 bits, or floats in 0-1"
PNG_DEPTH_AT = 24  # the byte of a PNG file that holds its bits per sample
STRIP_HEIGHT = 256

register_heif_opener()
# Pillow's own limit would refuse a 200-megapixel phone photo.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", "(?i).*(corrupt EXIF|metadata|malformed MPO)", module="PIL")
logging.getLogger("tifffile").setLevel(logging.CRITICAL)  # a broken file gets our one line


def read_grey(path: AnyPath) -> Pixels:
    """The file's first frame, upright, as grey levels 0..255."""
    return np.array(decode(Path(path).expanduser()))


def thumbnail(path: Path, side: int) -> Pixels:
    """The picture, shrunk if need be to fit a square of this many pixels."""
    image = decode(path, at_least=(side, side))
    scale = min(side / max(image.size), 1)
    # Pillow's own thumbnail would shrink a thin strip to nothing.
    width, height = (max(round(scale * length), 1) for length in image.size)
    return np.array(image.resize((width, height), reducing_gap=2))


def is_image(path: Path) -> bool:
    """By its extension or else by its content, whether or not it can be decoded."""
    if path.suffix.lower() in IMAGE_SUFFIXES:
        return True
    if not path.is_file():
        return False
    try:
        Image.open(path, formats=FORMATS).close()
    except Image.DecompressionBombError:
        return True
    except OSError, ValueError:
        return _holds_64_bit_floats(path)
    return True


def decode(
    path: Path, upright: bool = True, at_least: tuple[int, int] | None = None
) -> Image.Image:
    """The grey image. With `at_least`, a JPEG may come smaller, down to that size."""
    try:
        if path.suffix.lower() in REFUSED_SUFFIXES:
            raise ValueError("this image format is not supported; save it as PNG or JPEG")
        with path.open("rb") as file:
            image = _open(file, path)
            image.draft("L", at_least)  # a JPEG then decodes only its luma plane
            grey = _to_grey(image)
            return _turn_upright(grey, image) if upright else grey
    except FileNotFoundError:
        raise FileNotFoundError(f"{path}: no such file (looked for {path.resolve()})") from None
    except Image.DecompressionBombError, Image.DecompressionBombWarning:
        cause = f"the image is over the limit of {MAX_PIXELS // 10**6} megapixels"
    except MemoryError:
        cause = "there is not enough memory to read the image"
    except UnidentifiedImageError:
        cause = "not an image that can be decoded" if path.stat().st_size else "the file is empty"
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        cause = " ".join(str(getattr(error, "strerror", None) or error).split())
    raise ValueError(f"{path}: {cause}")


def _open(file: BinaryIO, path: Path) -> Image.Image:
    try:
        image = Image.open(file, formats=FORMATS)
    except UnidentifiedImageError:
        if _holds_64_bit_floats(path):
            return _read_64_bit_floats(path)
        raise
    _refuse_if_vast(image.width * image.height)
    if 2 in _tiff_tags(image).get(Tag.SampleFormat, ()):  # signed integers
        raise ValueError(NO_GREY_SCALE)
    if image.format == "PNG" and image.mode == "RGB" and image.has_transparency_data:
        # Pillow cuts the pixels to 8 bits, but not the colour that stands for transparent.
        file.seek(PNG_DEPTH_AT)
        surplus = file.read(1)[0] - 8
        image.info["transparency"] = tuple(value >> surplus for value in image.info["transparency"])
    return image


def _holds_64_bit_floats(path: Path) -> bool:
    """Is it a grey TIFF of the one kind that Pillow cannot open, and tifffile must?"""
    with suppress(Exception), tifffile.TiffFile(path) as tiff:  # junk fails in many ways
        return tiff.pages.first.dtype == np.float64 and tiff.pages.first.ndim == 2
    return False


def _read_64_bit_floats(path: Path) -> Image.Image:
    with tifffile.TiffFile(path) as tiff:
        page = tiff.pages.first
        _refuse_if_vast(page.size)
        if len(page.databytecounts) != len(page.dataoffsets):  # tifffile would fill in black
            raise ValueError("the file is truncated")
        try:
            values = page.asarray()
        except Exception as error:  # each kind of compression has its own
            raise ValueError(f"its 64-bit floats cannot be decoded: {error}") from None
        if page.photometric == tifffile.PHOTOMETRIC.MINISWHITE:
            values = 1 - values
        image = Image.fromarray(values)
        image.getexif()[Tag.Orientation] = page.tags.valueof(Tag.Orientation, default=1)
    return image


def _refuse_if_vast(pixels: int) -> None:
    if pixels > MAX_PIXELS:
        raise Image.DecompressionBombError


def _tiff_tags(image: Image.Image) -> Mapping[int, Any]:
    return getattr(image, "tag_v2", {})


def _turn_upright(grey: Image.Image, original: Image.Image) -> Image.Image:
    """Pillow rewrites all the metadata as it turns, and one mistyped tag would stop it."""
    with suppress(Exception):  # no such tag, or junk, which fails in many ways; the pixels are good
        orientation = original.getexif()[Tag.Orientation]
        bare = grey.copy()
        bare.info.clear()
        bare.getexif()[Tag.Orientation] = orientation
        ImageOps.exif_transpose(bare, in_place=True)
        return bare
    return grey


def _to_grey(image: Image.Image) -> Image.Image:
    image.load()
    if image.mode[0] in "IF":
        return _scale_to_8_bits(image)
    if not image.has_transparency_data:
        return image if image.mode == "L" else image.convert("L")  # Pillow's weights are BT.601
    return _lay_on_white(image)


def _lay_on_white(image: Image.Image) -> Image.Image:
    """Strip by strip, since whole copies would take 12 more bytes a pixel."""
    grey = Image.new("L", image.size)
    for top in range(0, image.height, STRIP_HEIGHT):
        bottom = min(top + STRIP_HEIGHT, image.height)
        strip = image.crop((0, top, image.width, bottom)).convert("RGBA")
        white = Image.new("RGBA", strip.size, "white")
        grey.paste(Image.alpha_composite(white, strip), (0, top))
    return grey


def _scale_to_8_bits(image: Image.Image) -> Image.Image:
    values = np.asarray(image)
    tags = _tiff_tags(image)
    if image.mode.startswith("I;16") or (image.mode == "I" and image.format == "PPM"):
        bits = tags.get(Tag.BitsPerSample, [16])[0]
        grey = (values >> (bits - 8)).astype(np.uint8)
    elif image.mode == "F" and values.min() >= 0 and values.max() <= 1:
        grey = np.rint(values * 255).astype(np.uint8)
    else:
        raise ValueError(NO_GREY_SCALE)
    if tags.get(Tag.PhotometricInterpretation) == 0:  # a TIFF in which 0 is white
        grey = 255 - grey
    if "transparency" in image.info:
        grey[values == image.info["transparency"]] = 255
    return Image.fromarray(grey)
