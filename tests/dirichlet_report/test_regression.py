"""The check passes after a refresh, and names each cell whose output has since changed."""

import io
import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from matplotlib.figure import Figure
from PIL import Image

from dirichlet_report import coursework
from dirichlet_report.regression.likeness import look_alike

from ..support import ROOT, code, run, save_notebook

SETUP = """
import base64, io, json, os, html, subprocess, time, uuid, warnings
import matplotlib.pyplot as plt, numpy as np
from IPython.display import HTML, SVG, Image, Markdown, clear_output
from matplotlib.figure import Figure
N = int(os.environ.get("N", 1))

def drawn(kind, n=N):
    figure = Figure(figsize=(2, 1))
    figure.add_subplot().plot([0, n, 2])
    figure.savefig(file := io.BytesIO(), format=kind, metadata={"Title": str(uuid.uuid4())})
    return file.getvalue()

def address(n=N):
    return "data:image/png;base64," + base64.b64encode(drawn("png", n)).decode()
"""
STEADY = [
    "x = 0.1 + 0.2; print(x)",
    "plt.plot([1, 2], label='a')\nplt.legend()",
    "plt.plot([2, 1]);  # quiet",
    "warnings.warn(str(np.random.random()))",
    "print(object()); np.random.default_rng(0)",
    "print(np.random.random()); clear_output(); print('done')",
    "handle = display(np.random.random(), display_id=True)",
    "handle.update('done')",
    "len?",
    "print({f'label {n}' for n in range(20)})",
    "subprocess.run(['echo', 'from a child']); time.sleep(0.5)",
    "# NBVAL_RAISES_EXCEPTION\n1 / 0",
    code("1 / 0", tags=["nbval-raises-exception"]),
    "",
    "HTML(f'<p id=\"{(name := uuid.uuid4())}\"></p><style>#{name} {{}}</style>')",
    # The same pixels in other bytes, as another machine's compressor would leave them.
    "HTML(f'<input data-film=\"{html.escape(json.dumps([address(1)]))}\">')",
    code("input()", tags=["interactive"]),
    code("1 / 0", tags=["skip-execution"]),
    code("1 / 0", tags=["raises-exception"]),
    code("np.random.random()", tags=["nbval-ignore-output"]),
]
CHANGING = [
    "print(N)",
    "print(hex(0xABCDEF00 + N))",
    "plt.plot([0, N, 2]);",
    "SVG(drawn('svg'))",
    "HTML(drawn('svg').decode())",
    "display({'application/pdf': base64.b64encode(drawn('pdf')).decode()}, raw=True)",
    "HTML(f'<img src=\"{address()}\">')",
    "Markdown(f'![]({address()})')",
    "HTML(f'<input data-film=\"{html.escape(json.dumps([address(1), address()]))}\">')",
]


def check(folder, *arguments, **variables):
    """What the check prints, and the numbers of the cells that it fails."""
    shutil.copy(ROOT / "conftest.py", folder)
    command = [sys.executable, "-m", "pytest", "-q", "--nbval", *arguments]
    env = os.environ | variables
    said = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True).stdout
    return said, [int(number) for number in re.findall(r"FAILED \S+::cell (\d+)", said)]


def test_the_check_passes_after_a_refresh_and_names_the_cells_that_changed(tmp_path):
    cells = [code(cell) if isinstance(cell, str) else cell for cell in (SETUP, *STEADY, *CHANGING)]
    path = save_notebook(tmp_path / "mine.ipynb", "Markdown counts as a cell.", *cells)
    assert run("--refresh", path, cwd=tmp_path).returncode == 0
    assert '"from a child\\n"' in path.read_text()
    said, _ = check(tmp_path)
    assert re.search(r"^\d+ passed in", said, re.MULTILINE), said

    notebook = nbformat.read(path, 4)
    notebook.cells[2].update(outputs=[], execution_count=None)
    nbformat.write(notebook, path)
    said, failed = check(tmp_path, N="3")
    last = len(notebook.cells)
    assert failed == [3, *range(last - len(CHANGING) + 1, last + 1)]
    assert "mine.ipynb, cell 3: it has no stored output" in said
    assert "--- stored\n+++ now\n@@ -1 +1 @@\n-1\n+3\n" in said
    assert f"mine.ipynb, cell {last}: a figure has changed" in said


def test_a_notebook_stops_at_its_first_error_and_scratch_is_left_alone(tmp_path):
    (folder := tmp_path / "notebooks").mkdir()
    cells = "Text", code("a = 1"), code("b = open('absent.png')"), code("b"), code("b")
    report = save_notebook(folder / coursework.NOTEBOOKS[0], *cells)
    save_notebook(folder / "Untitled.ipynb", nbformat.v4.new_code_cell("1 + 1"))
    said, failed = check(tmp_path, "notebooks")
    assert failed == [3]
    assert "1 failed, 1 passed, 3 skipped" in said
    assert len(said.splitlines()) < 12
    error = run(report, cwd=tmp_path).stderr.splitlines()[-1]
    assert error.removeprefix("error: ") in said
    assert check(tmp_path, "notebooks/Untitled.ipynb")[1] == [1]


def test_outside_the_checkout_figures_are_compared_only_if_the_plugin_is_named(tmp_path):
    path = save_notebook(tmp_path / "n.ipynb", code(SETUP), code("_ = plt.plot([0, N, 2])"))
    run("--refresh", path, cwd=tmp_path)
    said, _ = check(tmp_path, "--noconftest", "--nbval-current-env", N="3")
    assert "2 passed" in said
    _, failed = check(tmp_path, "--noconftest", "-p", "dirichlet_report.regression.plugin", N="3")
    assert failed == [2]


def saved(picture, kind="PNG", **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def plot(text="accuracy 0.96", band=(0.4, 0.5), kind="png"):
    figure = Figure(figsize=(4, 3))
    axes = figure.add_subplot(xlim=(0, 1))
    axes.text(0.1, 0.5, text, fontsize=6, color="grey")
    axes.axvspan(*band, color="0.96")
    figure.savefig(file := io.BytesIO(), format=kind)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_a_changed_digit_or_pale_band_is_a_changed_figure(kind):
    assert look_alike(plot(kind=kind), plot(kind=kind))
    assert not look_alike(plot(kind=kind), plot(text="accuracy 0.98", kind=kind))
    assert not look_alike(plot(kind=kind), plot(band=(0.4, 0.7), kind=kind))


def test_round_off_in_the_pixels_is_no_change():
    darker = Image.open(io.BytesIO(plot())).convert("RGB").point(lambda level: max(level - 4, 0))
    assert look_alike(plot(), saved(darker))


def test_a_change_shows_in_transparency_in_a_later_frame_and_in_a_drawing_s_text():
    clear, black = (Image.new("RGBA", (8, 8), (0, 0, 0, alpha)) for alpha in (0, 255))
    assert not look_alike(saved(clear), saved(black))
    red, green, blue = (Image.new("RGB", (8, 8), name) for name in ("red", "green", "blue"))
    films = [saved(red, "GIF", save_all=True, append_images=[last]) for last in (green, blue)]
    assert not look_alike(*films)
    svg = b"""<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20" id="%s">
        <text y="15" font-family="Unknown">%s</text></svg>"""
    assert look_alike(svg % (b"a", b"0.3"), svg % (b"b", b"0.3"))
    assert not look_alike(svg % (b"a", b"0.3"), svg % (b"a", b"0.8"))
    assert not look_alike(b"<broken", b"broken")
