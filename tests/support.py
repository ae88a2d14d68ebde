"""Ways to make inputs and to read reports."""

import subprocess
import sys
import unicodedata
from pathlib import Path

import nbformat
import numpy as np
from bs4 import BeautifulSoup
from hypothesis import strategies as st
from PIL import Image
from pypdf import PdfReader

from dirichlet_report.export import export_stored
from dirichlet_report.notebooks import files

ROOT = Path(__file__).parent.parent
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))

COUNT = st.one_of(st.just(0), st.integers(0, 20), st.integers(0, 10**8))
COUNTS = st.lists(COUNT, min_size=4, max_size=4).filter(any)
LIBRARIES = st.lists(COUNTS, min_size=1, max_size=6)


def save_counts(path, counts):
    """A picture with these numbers of pixels in the four bins."""
    path.parent.mkdir(parents=True, exist_ok=True)
    pixels = np.repeat(np.array([30, 100, 160, 220], np.uint8), counts)
    rows = max(n for n in range(1, int(pixels.size**0.5) + 1) if pixels.size % n == 0)
    Image.fromarray(pixels.reshape(rows, -1)).save(path)
    return path


def save_notebook(path, *cells, metadata=()):
    """A string is a Markdown cell."""
    cells = [nbformat.v4.new_markdown_cell(c) if isinstance(c, str) else c for c in cells]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=dict(metadata)), path)
    return path


def code(source, *shown, tags=()):
    """A code cell that has been run, and has shown these MIME bundles."""
    outputs = [nbformat.v4.new_output("display_data", data) for data in shown]
    return nbformat.v4.new_code_cell(
        source, outputs=outputs, execution_count=1, metadata={"tags": list(tags)}
    )


def raw(source, **metadata):
    return nbformat.v4.new_raw_cell(source, metadata=metadata)


def build(folder, *paths, name="report.pdf", **options):
    """The report of the stored outputs."""
    book = [files.read(path) for path in paths]
    (folder / name).write_bytes(export_stored(book, name.endswith(".pdf"), **options))
    return folder / name


def command(*arguments):
    return [sys.executable, "-m", "dirichlet_report", *map(str, arguments)]


def run(*arguments, cwd, env=None):
    return subprocess.run(
        command(*arguments), cwd=cwd, env=env, capture_output=True, text=True, timeout=300
    )


def text_of(report):
    if report.suffix == ".pdf":
        pages = enumerate(PdfReader(report).pages, start=1)
        text = " ".join(page.extract_text().removesuffix(str(number)) for number, page in pages)
    else:
        page = BeautifulSoup(report.read_text(encoding="utf-8"), "html.parser")
        text = page.body.get_text()
    return " ".join(unicodedata.normalize("NFKC", text).split())


def shows(text, expected):
    """A PDF's text does not say reliably where its spaces are."""
    return "".join(expected.split()) in "".join(text.split())
