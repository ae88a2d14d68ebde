"""Pictures arrive whole, and no other file does."""

import struct

import nbformat
import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from ..support import build, code, save_notebook
from .support import encoded, html, page, pdf, picture, pixels, warned_cells


def test_every_kind_of_picture_arrives(tmp_path):
    (tmp_path / "my picture.png").write_bytes(picture(31))
    (tmp_path / "film.gif").write_bytes(picture(32, kind="GIF"))
    pasted = nbformat.v4.new_markdown_cell("![pasted](attachment:a%20b.png)")
    pasted.attachments = {"a b.png": {"image/png": encoded(picture(33))}}
    shown = {
        "image/jpeg": encoded(picture(34, kind="JPEG")),
        "text/html": "<script></script>",
    }
    cells = '<img src="my picture.png" width="50%">', "![](film.gif)", pasted, code("", shown)
    pages = PdfReader(build(tmp_path, save_notebook(tmp_path / "n.ipynb", *cells))).pages
    assert sorted(i.image.width for sheet in pages for i in sheet.images) == [31, 32, 33, 34]


def test_a_drawing_stays_a_drawing(tmp_path):
    disc = '<svg xmlns="http://www.w3.org/2000/svg"><circle r="4" fill="blue"/></svg>'
    for cell in (code("", {"image/svg+xml": disc}), disc):
        [sheet] = PdfReader(build(tmp_path, save_notebook(tmp_path / "n.ipynb", cell))).pages
        assert b"0 0 1 scn" in sheet.get_contents().get_data()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
def test_a_rotated_photo_is_upright_and_whole(tmp_path, kind):
    photo = Image.new("RGB", (400, 200), "red")
    photo.paste("blue", (0, 0, 40, 200))  # its left edge, which is to be the top
    exif = Image.Exif()
    exif[0x0112] = 6
    photo.save(tmp_path / "photo", kind, exif=exif)
    image = pixels(pdf(tmp_path, "![](photo)"))
    rows, columns = np.nonzero((image[..., 0] > 200) & (image[..., 1] < 60))
    blue_rows, _ = np.nonzero((image[..., 2] > 200) & (image[..., 1] < 20))
    assert np.ptp(rows) / np.ptp(columns) == pytest.approx(360 / 200, rel=0.03)
    assert blue_rows.max() <= rows.min()
    assert np.ptp(columns) / 2 == pytest.approx(200 / 790 * 457.5, rel=0.03)  # points in a line


def test_a_photo_with_a_mistyped_tag_is_upright_too(tmp_path, capsys):
    orientation = struct.pack("<HHII", 0x0112, 3, 1, 6)
    resolution_as_text = struct.pack("<HHI4s", 0x011A, 2, 3, b"72")
    exif = b"Exif\0\0II*\0\x08\0\0\0\x02\0" + orientation + resolution_as_text + bytes(4)
    Image.new("RGB", (400, 200), "red").save(tmp_path / "photo.jpg", exif=exif)
    image = pixels(pdf(tmp_path, "![](photo.jpg)"))
    rows, columns = np.nonzero((image[..., 0] > 200) & (image[..., 1] < 60))
    assert np.ptp(rows) / np.ptp(columns) == pytest.approx(2, rel=0.03)
    assert warned_cells(capsys) == []


def test_a_figures_alt_text_is_used(tmp_path):
    cell = code("", {"image/png": encoded(picture(9)), "text/plain": "<Figure>"})
    cell.outputs[0].metadata = {"image/png": {"alt": "A red bar", "width": 300}}
    assert page(tmp_path, cell).img["alt"] == "A red bar"
    reader = PdfReader(pdf(tmp_path, cell, "**Figure.** Other words."))
    objects = (reader.get_object(number) for number in range(1, reader.trailer["/Size"]))
    assert [o["/Alt"] for o in objects if isinstance(o, dict) and "/Alt" in o] == ["A red bar"]


def test_a_file_that_is_no_picture_is_not_embedded(tmp_path, capsys):
    (tmp_path / "secret.png").write_text("the password")
    cells = '<img src="secret.png">', html('<img src="secret.png">')
    assert page(tmp_path, *cells).img is None
    assert warned_cells(capsys) == [1, 2]


@pytest.mark.parametrize(
    "cell",
    [
        '<img src="private.png" hidden>',
        '<div style="display: none"><img src="private.png"></div>',
        '<img src="private.png" width="0">',
        '<img src="private.png" style="max-height: 1px">',
        '<canvas><img src="private.png"></canvas>',
        '<img src="private.png" style="opacity: 0">',
        html('<style>img {visibility: hidden}</style>words <img src="private.png">'),
    ],
)
def test_a_picture_that_is_not_shown_is_not_embedded(tmp_path, cell):
    (tmp_path / "private.png").write_bytes(picture(31))
    assert encoded(picture(31)) in str(page(tmp_path, '<img src="private.png">'))
    assert encoded(picture(31)) not in str(page(tmp_path, cell))
