"""Ways to make outputs, and to look at a PDF as a reader does."""

import ctypes
import io
import math
import re
import unicodedata
from base64 import b64encode
from typing import NamedTuple

import nbformat
import numpy as np
import pypdfium2
from bs4 import BeautifulSoup
from PIL import Image

from ..support import build, code, save_notebook

# In points, with room for a glyph that leans out. The page number stands below.
SIDE_MARGIN, TOP_MARGIN, BOTTOM_MARGIN = 67.5, 59, 65


class Letter(NamedTuple):
    text: str
    page: int
    size: float
    left: float
    bottom: float
    right: float
    top: float
    is_inside_margins: bool


def pdf(folder, *cells, **options):
    return build(folder, save_notebook(folder / "n.ipynb", *cells), **options)


def page(folder, *cells, **options):
    report = pdf(folder, *cells, name="report.html", **options)
    return BeautifulSoup(report.read_text(encoding="utf-8"), "html.parser")


def picture(width, height=20, kind="PNG"):
    file = io.BytesIO()
    Image.new("RGB", (width, height), "red").save(file, kind)
    return file.getvalue()


def encoded(content):
    return b64encode(content).decode()


def html(markup, plain="<IPython.core.display.HTML object>"):
    return code("", {"text/html": markup, "text/plain": plain})


def html_table(rows):
    cells = ("".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


def stream(text, name="stdout"):
    cell = code("print()")
    cell.outputs = [nbformat.v4.new_output("stream", name=name, text=text)]
    return cell


def warned_cells(capsys):
    return [int(n) for n in re.findall(r"warning: n\.ipynb, cell (\d+)", capsys.readouterr().err)]


def letters(report):
    """The letters and digits, in the order in which they were drawn, without page numbers."""
    found = []
    for number, sheet in enumerate(pypdfium2.PdfDocument(report.read_bytes()), start=1):
        text = sheet.get_textpage()
        on_sheet = [_letter(text, index, number, sheet) for index in range(text.count_chars())]
        on_sheet = [letter for letter in on_sheet if letter.text.isalnum()]
        found += on_sheet[: -len(str(number))]
    return found


def find(all_letters, word):
    """The letters of this word, where it first stands."""
    start = "".join(letter.text for letter in all_letters).index(word)
    return all_letters[start : start + len(word)]


def pixels(report, number=1, scale=2):
    sheet = pypdfium2.PdfDocument(report.read_bytes())[number - 1]
    return np.asarray(sheet.render(scale=scale).to_pil().convert("RGB")).astype(int)


def pixels_behind(report, word):
    """Those in the box of the word's letters."""
    found = find(letters(report), word)
    image = pixels(report, found[0].page, scale=4)[::-1]
    bottom, top = min(c.bottom for c in found), max(c.top for c in found)
    rows = slice(round(4 * bottom), round(4 * top))
    columns = slice(round(4 * found[0].left), round(4 * found[-1].right))
    return {tuple(map(int, pixel)) for pixel in image[rows, columns].reshape(-1, 3)}


def _letter(text, index, number, sheet):
    code_point = pypdfium2.raw.FPDFText_GetUnicode(text, index)
    matrix = pypdfium2.raw.FS_MATRIX()
    pypdfium2.raw.FPDFText_GetMatrix(text, index, ctypes.byref(matrix))
    size = pypdfium2.raw.FPDFText_GetFontSize(text, index) * math.hypot(matrix.a, matrix.b)
    left, bottom, right, top = text.get_charbox(index)
    width, height = sheet.get_size()
    is_across = left > SIDE_MARGIN and right < width - SIDE_MARGIN
    is_inside = is_across and bottom > BOTTOM_MARGIN and top < height - TOP_MARGIN
    character = unicodedata.normalize("NFKC", chr(code_point))[0]
    return Letter(character, number, size, left, bottom, right, top, is_inside)
