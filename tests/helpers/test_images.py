import os
import struct
import tracemalloc
import zlib
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageOps

from helpers import grey_counts, load_library, read_grey

from ..support import save_counts

GREY = np.tile(np.repeat(np.array([30, 100, 160, 220], np.uint8), [32, 16, 8, 8]), (48, 1))
PICTURE = Image.fromarray(GREY)


def save_png(path, width, height, depth, colour_type, rows, transparent=None):
    """For what Pillow cannot write."""

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    chunks = [b"IHDR" + struct.pack(">IIBBxxx", width, height, depth, colour_type)]
    chunks += [b"tRNS" + transparent] if transparent else []
    chunks += [b"IDAT" + zlib.compress(b"".join(b"\0" + row for row in rows)), b"IEND"]
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks)))
    return path


@pytest.mark.parametrize(
    ("mode", "suffix"),
    [
        *[(mode, "png") for mode in ("L", "LA", "P", "RGB", "RGBA")],
        *[(mode, "jpg") for mode in ("L", "RGB", "CMYK")],
        *[("RGB", suffix) for suffix in ("bmp", "tif", "ppm", "webp", "avif", "heic", "gif")],
        ("CMYK", "tif"),
        ("L", "pgm"),
    ],
)
def test_one_picture_reads_the_same_however_it_is_saved(tmp_path, mode, suffix):
    is_lossy = suffix in ("jpg", "webp", "avif", "heic")
    path = tmp_path / f"picture.{suffix}"
    PICTURE.convert(mode).save(path, **({"quality": 95} if is_lossy else {}))
    grey = read_grey(path)
    assert grey.dtype == np.uint8
    assert_allclose(grey, GREY, atol=8 if is_lossy else 0)
    assert_array_equal(load_library(tmp_path).counts, [[1536, 768, 384, 384]])


@pytest.mark.parametrize("suffix", ["png", "tif", "pgm"])
def test_16_bits_are_scaled(tmp_path, suffix):
    Image.fromarray(GREY.astype(np.uint16) * 257).save(path := tmp_path / f"deep.{suffix}")
    assert_array_equal(read_grey(path), GREY)


@pytest.mark.parametrize(
    ("pixels", "options"),
    [
        (GREY.astype(np.float32) / 255, {}),
        (GREY / 255, {}),
        (GREY / 255, {"byteorder": ">", "compression": "zlib"}),
        (1 - GREY / 255, {"photometric": "miniswhite"}),
        (1 - GREY.astype(np.float32) / 255, {"photometric": "miniswhite"}),
        (np.rot90(GREY) / 255, {"extratags": [(274, "H", 1, 6)]}),
        (np.stack([GREY / 255, 0 * GREY]), {"photometric": "minisblack"}),
        (np.stack([GREY.astype(np.uint16) * 257] * 3), {"photometric": "rgb"}),
        (GREY.astype(np.uint16) * 257, {"byteorder": ">"}),
        (~(GREY.astype(np.uint16) * 257), {"photometric": "miniswhite"}),
        (~GREY, {"photometric": "miniswhite"}),
        (np.dstack([GREY.astype(np.uint16) * 257] * 3), {}),
    ],
)
def test_tiffs_from_scientific_software(tmp_path, pixels, options):
    tifffile.imwrite(path := tmp_path / "scan.tif", pixels, **options)
    assert_array_equal(read_grey(path), GREY)


@pytest.mark.parametrize("dtype", ["u1", "u2", "u4", "i1", "i2", "i4", "f2", "f4", "f8"])
def test_every_tiff_layout_is_read_right_or_refused(tmp_path, dtype):
    white = 1 if dtype[0] == "f" else np.iinfo(dtype).max
    path, refusals = tmp_path / "scan.tif", []
    for samples, planes, order, compression, tile in product(
        (1, 2, 3, 4), ("contig", "separate"), "<>", (None, "zlib", "lzma"), (None, (16, 16))
    ):
        channels = [GREY / 255] * (1 if samples < 3 else 3) + [GREY >= 0] * (1 - samples % 2)
        pixels = np.stack(channels, -1 if planes == "contig" else 0).squeeze() * white
        tifffile.imwrite(
            path,
            (pixels if white == 1 else pixels.round()).astype(dtype),
            photometric="minisblack" if samples < 3 else "rgb",
            planarconfig=planes if samples > 1 else None,
            extrasamples=None if samples % 2 else ["unassalpha"],
            byteorder=order,
            compression=compression,
            tile=tile,
        )
        try:
            assert_array_equal(read_grey(path), GREY)
        except ValueError as error:
            refusals.append((samples, str(error)))
    assert all(message.startswith(f"{path}: ") for _, message in refusals)
    must_read = {"u1": {1, 2, 3, 4}, "u2": {1, 3, 4}, "f4": {1}, "f8": {1}}.get(dtype, set())
    assert not must_read & {samples for samples, _ in refusals}


def test_one_bit_is_black_and_white(tmp_path):
    Image.fromarray(GREY > 128).save(path := tmp_path / "fax.png")
    assert_array_equal(read_grey(path), 255 * (GREY > 128))


def test_colour_takes_the_bt601_weights(tmp_path):
    colours = np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8)
    Image.fromarray(colours).save(path := tmp_path / "colour.png")
    assert_allclose(read_grey(path), colours @ [0.299, 0.587, 0.114], atol=0.51)


def test_transparency_lies_on_white(tmp_path):
    alpha = np.array([[[0, 0], [0, 128], [0, 255]]], np.uint8)
    Image.fromarray(alpha).save(path := tmp_path / "alpha.png")
    assert_array_equal(read_grey(path), [[255, 127, 0]])


@pytest.mark.parametrize(
    ("depth", "colour_type", "row", "transparent"),
    [
        (2, 0, bytes([0b0110_0000]), b"\0\1"),
        (4, 0, b"\x5a", b"\0\5"),
        (8, 0, b"\x55\xaa", b"\0\x55"),
        (16, 0, b"\x55\x01\xaa\xaa", b"\x55\x01"),
        (8, 2, b"\x55" * 3 + b"\xaa" * 3, b"\0\x55" * 3),
        (16, 2, b"\x55\x01" * 3 + b"\xaa\xaa" * 3, b"\x55\x01" * 3),
        (16, 2, b"\0\xaa" * 3 + b"\xaa\xaa" * 3, b"\0\xaa" * 3),
    ],
)
def test_a_transparent_colour_is_white(tmp_path, depth, colour_type, row, transparent):
    path = save_png(tmp_path / "keyed.png", 2, 1, depth, colour_type, [row], transparent)
    assert_array_equal(read_grey(path), [[255, 170]])


@pytest.mark.parametrize("suffix", ["gif", "tif", "png"])
def test_the_first_frame_counts(tmp_path, suffix):
    path = tmp_path / f"film.{suffix}"
    PICTURE.save(path, save_all=True, append_images=[Image.new("L", PICTURE.size)])
    assert_array_equal(read_grey(path), GREY)


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "heic", "avif"])
def test_exif_rotation_is_honoured(tmp_path, suffix):
    exif = Image.Exif()
    exif[274] = 6
    Image.fromarray(np.rot90(GREY)).save(path := tmp_path / f"phone.{suffix}", exif=exif.tobytes())
    assert_allclose(read_grey(path), GREY, atol=15)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_agrees_with_pillow(tmp_path, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    Image.fromarray(np.uint8([[1, 2, 3], [4, 5, 6]])).save(path := tmp_path / "a.png", exif=exif)
    assert_array_equal(read_grey(path), ImageOps.exif_transpose(Image.open(path)))


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp"])
def test_flawed_metadata_does_not_spoil_good_pixels(tmp_path, suffix):
    turned = struct.pack(">HHIHxx", 274, 3, 1, 6)
    unit_as_text = struct.pack(">HHI4s", 296, 2, 3, b"in")
    mistyped = b"Exif\0\0MM\0*\0\0\0\x08\0\2" + turned + unit_as_text + bytes(4)
    for exif, pixels in ((mistyped, np.rot90(GREY)), (b"Exif\0\0junk", GREY)):
        Image.fromarray(pixels).save(path := tmp_path / f"phone.{suffix}", exif=exif)
        assert_allclose(read_grey(path), GREY, atol=15)


@pytest.mark.parametrize(
    ("size", "shape"), [((64, 48), (48, 64)), ((800, 400), (50, 100)), ((4003, 1), (1, 100))]
)
def test_a_picture_is_shrunk_to_fit_but_never_to_nothing(tmp_path, size, shape):
    Image.new("L", size, 70).save(tmp_path / "a.png")
    assert_array_equal(load_library(tmp_path).picture(0, side=100), np.full(shape, 70))


def test_running_out_of_memory_names_the_file(tmp_path, monkeypatch):
    PICTURE.convert("RGB").save(path := tmp_path / "vast.png")
    monkeypatch.setattr(Image.Image, "convert", lambda *_: bytes(2**62))
    with pytest.raises(ValueError, match=r"vast\.png: there is not enough memory"):
        read_grey(path)


def test_a_200_megapixel_photo_is_counted_in_full(tmp_path, recwarn):
    Image.new("L", (16320, 12240), 100).save(tmp_path / "huge.jpg")
    assert_array_equal(load_library(tmp_path).counts, [[0, 16320 * 12240, 0, 0]])
    assert not recwarn.list


def truncate(path):
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (99, 99), np.uint8)).save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("empty.png", lambda path: path.touch(), "empty"),
        ("text.jpg", lambda path: path.write_text("not a picture"), "decoded"),
        *[(f"cut.{suffix}", truncate, "") for suffix in ("png", "jpg", "gif", "bmp", "tif")],
        *[(f"cut.{suffix}", truncate, "") for suffix in ("pgm", "webp", "avif", "heic")],
        ("float.tif", lambda path: tifffile.imwrite(path, GREY.astype("f4")), "grey scale"),
        ("double.tif", lambda path: tifffile.imwrite(path, GREY.astype("f8")), "grey scale"),
        ("nan.tif", lambda path: tifffile.imwrite(path, np.full((2, 2), np.nan, "f4")), "scale"),
        ("signed.tif", lambda path: tifffile.imwrite(path, GREY.astype("i2")), "grey scale"),
        ("bytes.tif", lambda path: tifffile.imwrite(path, GREY.astype("i1")), "grey scale"),
        ("raw.NEF", lambda path: PICTURE.save(path, "TIFF"), "not supported"),
        ("large.png", lambda path: save_png(path, 16000, 16000, 8, 0, []), "250 megapixels"),
        ("vast.png", lambda path: save_png(path, 90000, 90000, 8, 0, []), "250 megapixels"),
    ],
)
def test_a_bad_image_gets_one_line_that_names_it(tmp_path, name, make, cause):
    PICTURE.save(tmp_path / "good.png")
    make(tmp_path / name)
    for attempt in (lambda: read_grey(tmp_path / name), lambda: load_library(tmp_path)):
        with pytest.raises(ValueError, match=rf"^[^\n]*{name}: [^\n]*{cause}[^\n]*$"):
            attempt()


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
@pytest.mark.parametrize("compression", [None, "zlib"])
def test_64_bit_floats_are_refused_wherever_they_are_cut(tmp_path, compression, caplog):
    values = np.random.default_rng(0).random((8, 3))
    tifffile.imwrite(path := tmp_path / "cut.tif", values, compression=compression, rowsperstrip=2)
    whole = path.read_bytes()
    for length in range(0, len(whole) - 4, 3):  # the last four are a checksum
        path.write_bytes(whole[:length])
        with pytest.raises(ValueError, match=r"cut\.tif: "):
            read_grey(path)
    assert not caplog.records


def test_missing_and_empty_places_are_named(tmp_path):
    for read in (read_grey, load_library):
        with pytest.raises(FileNotFoundError, match=r"absent: no such .*looked for"):
            read(tmp_path / "absent")
    with pytest.raises(ValueError, match="holds no images"):
        load_library(tmp_path)
    with pytest.raises(ValueError, match="not a folder"):
        load_library(save_counts(tmp_path / "one.png", [1, 1, 1, 1]))


def test_a_scan_finds_every_image_in_natural_order(tmp_path):
    images = ["café 写真.png", "IMG1.PNG", "img2.png", "img10.png", "no suffix", "sub/a.png"]
    for name in (*images, ".hidden.png", ".ipynb_checkpoints/a.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        PICTURE.save(tmp_path / name, "PNG")
    for name in ("Thumbs.db", "notes.txt", "._img2.png"):
        (tmp_path / name).write_text("BMW notes, not a bitmap")
    (tmp_path / "sub/loop").symlink_to(tmp_path)
    (tmp_path / "itself").symlink_to("itself")
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
    assert load_library(tmp_path).paths == [tmp_path / name for name in images]
    (tmp_path / "itself.png").symlink_to("itself.png")
    with pytest.raises(ValueError, match=r"itself\.png: the link leads to no file"):
        load_library(tmp_path)


def test_a_tiff_of_64_bit_floats_is_found_without_its_extension(tmp_path):
    tifffile.imwrite(tmp_path / "scan", GREY / 255)
    assert_array_equal(load_library(tmp_path).counts, [[1536, 768, 384, 384]])


def test_large_and_small_files_keep_their_order_and_no_pixels_are_kept(tmp_path):
    rng, expected = np.random.default_rng(0), []
    for m in range(60):
        pixels = rng.integers(0, 256, (500, 500) if m % 2 else (9, 9), np.uint8)
        Image.fromarray(pixels).save(tmp_path / f"{m}.bmp")
        expected.append(np.histogram(pixels, 16, (0, 256))[0])
    tracemalloc.start()
    library = load_library(tmp_path, bins=16)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_array_equal(library.counts, expected)
    assert peak < 30 * 500 * 500 / 2


def test_the_query_is_left_out_by_identity_not_by_name_or_content(tmp_path):
    query = save_counts(tmp_path / "library/query.png", [5, 1, 1, 1])
    with pytest.raises(ValueError, match="no images to rank"):
        load_library(query.parent, without=query)
    twin = save_counts(tmp_path / "library/sub/query.png", [5, 1, 1, 1])
    assert load_library(query.parent, without=twin.parent / "../query.png").paths == [twin]


def test_the_query_alone_is_left_out_on_a_drive_without_inodes(tmp_path, monkeypatch):
    query = save_counts(tmp_path / "query.png", [1, 0, 0, 0])
    save_counts(tmp_path / "other.png", [1, 0, 0, 0])

    def stat_without_inode(path, **options):
        mode, _inode, *rest = os.stat(path, **options)  # noqa: PTH116
        return os.stat_result([mode, 0, *rest])

    monkeypatch.setattr(Path, "stat", stat_without_inode)
    assert load_library(tmp_path, without=query).names == ["other"]


def test_an_image_is_dark_if_more_than_half_of_it_lies_below_128(tmp_path):
    save_counts(tmp_path / "even.png", [0, 2, 2, 0])
    save_counts(tmp_path / "more.png", [0, 3, 0, 2])
    assert list(load_library(tmp_path, bins=3).tones) == ["bright", "dark"]


def test_names_are_as_short_as_keeps_them_apart(tmp_path):
    for file, names in (
        ("a/x.png", ["x"]),
        ("b/x.png", ["a/x", "b/x"]),
        ("b/x.gif", ["a/x.png", "b/x.gif", "b/x.png"]),
    ):
        save_counts(tmp_path / file, [1, 1, 1, 1])
        assert load_library(tmp_path).names == names


@given(arrays(np.uint8, (9, 11)), st.integers(1, 256))
def test_counts_agree_with_a_pixel_by_pixel_tally(image, bins):
    expected = np.bincount(image.ravel().astype(int) * bins // 256, minlength=bins)
    assert_array_equal(grey_counts(image.T, bins), expected)
    assert_array_equal(grey_counts(image.tolist(), bins), expected)


@pytest.mark.parametrize(
    ("image", "bins"),
    [([[0.5]], 4), ([[256]], 4), ([[-1]], 4), ([], 4), (np.dstack([GREY] * 3), 4), (GREY, 0)],
)
def test_what_is_not_grey_levels_is_refused(image, bins):
    with pytest.raises(ValueError, match="must be"):
        grey_counts(image, bins)
