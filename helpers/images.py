"""One image file -> grey pixels. The only module that decodes image files."""

import os
import warnings
from contextlib import suppress
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFile, TiffImagePlugin, UnidentifiedImageError
from PIL.ExifTags import Base as Tag
from pillow_heif import register_heif_opener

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
# EXIF orientation -> the turn that undoes it. Pillow's own exif_transpose also rewrites the
# metadata, and so fails on any mistyped tag.
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
STRIP_HEIGHT = 256

register_heif_opener()
# Pillow's own limit would refuse a 200-megapixel phone photo.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", "(?i).*(corrupt EXIF|metadata|malformed MPO)", module="PIL")
# Pillow's own TIFF decoder misreads 16-bit planes. libtiff gives floats in native byte order.
TiffImagePlugin.READ_LIBTIFF = True
for order, photometric, bits in product((b"II", b"MM"), (0, 1), (32, 64)):
    TiffImagePlugin.OPEN_INFO[order, photometric, (3,), 1, (bits,), ()] = "F", f"F;{bits}NF"


def read_grey(path: AnyPath) -> Pixels:
    """The file's first frame, upright, as grey levels 0..255."""
    return np.array(decode(Path(path).expanduser()))


def thumbnail(path: Path, side: int) -> Pixels:
    """The picture, shrunk if need be to fit a square of this many pixels."""
    image = decode(path, at_least=(side, side))
    image.thumbnail((side, side))
    return np.array(image)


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
        return False
    return True


def decode(
    path: Path, upright: bool = True, at_least: tuple[int, int] | None = None
) -> Image.Image:
    """The grey image. With `at_least`, a JPEG may come smaller, down to that size."""
    try:
        if path.suffix.lower() in REFUSED_SUFFIXES:
            raise ValueError("this image format is not supported; save it as PNG or JPEG")
        with path.open("rb") as file:
            image = Image.open(file, formats=FORMATS)
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            _mend_or_refuse(image)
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


def _turn_upright(grey: Image.Image, original: Image.Image) -> Image.Image:
    with suppress(Exception):  # no such tag, or junk, which fails in many ways; the pixels are good
        orientation = original.getexif()[Tag.Orientation]
        return grey.transpose(TURNS[orientation])
    return grey


def _mend_or_refuse(image: ImageFile.ImageFile) -> None:
    """Deal with what Pillow would silently misread."""
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        if 2 in image.tag_v2.get(Tag.SampleFormat, ()):  # signed integers
            raise ValueError(NO_GREY_SCALE)
        if image.tag_v2.get(Tag.PlanarConfiguration) == 2 and image.mode in ("LA", "PA"):
            raise ValueError("grey and alpha in separate planes are not supported; save it as PNG")
    # A PNG's pixels are scaled to 8 bits, but not the value that stands for transparent.
    colour = image.info.get("transparency")
    if image.format == "PNG" and image.tile and colour:
        match image.tile[0].args:
            case "L;2":
                image.info["transparency"] = colour * 85
            case "L;4":
                image.info["transparency"] = colour * 17
            case "RGB;16B":
                image.info["transparency"] = tuple(value >> 8 for value in colour)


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
    tags = getattr(image, "tag_v2", {})  # only a TIFF has them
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
