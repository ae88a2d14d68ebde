"""Refreshing the notebooks, and what the nbval run then notices."""

import io
import re
import shutil
import subprocess
import sys
from base64 import b64encode

import nbformat
from PIL import Image

from conftest import look_alike, pictures

from .support import NOTEBOOKS, ROOT, build, code, run, save_notebook, text_of

ORDINARY = [
    "x = 0.1 + 0.2; print(x)",
    "import numpy as np\nnp.arange(3)",
    "import matplotlib.pyplot as plt\nplt.plot([1, 2], label='a')\nplt.legend()",
    "plt.plot([2, 1]);  # quiet",
    "import warnings; warnings.warn(str(np.random.random()))",
    "",
]


def test_nbval_passes_ordinary_cells_and_names_those_that_changed(tmp_path):
    path = save_notebook(tmp_path / "mine.ipynb", *map(code, [*ORDINARY, *ORDINARY[:4]]))
    path.chmod(0o600)
    assert run("--refresh", path, cwd=tmp_path).returncode == 0
    assert path.stat().st_mode & 0o777 == 0o600
    assert not re.findall("0x|Warning", text_of(build(tmp_path, path)))

    number, cleared, figure, _ = (notebook := nbformat.read(path, 4)).cells[6:]
    number.outputs[0].text = "0.3\n"
    cleared.update(outputs=[], execution_count=None)
    Image.new("RGB", pictures(figure.outputs)[0].size, "red").save(red := io.BytesIO(), "PNG")
    figure.outputs[-1].data["image/png"] = b64encode(red.getvalue()).decode()
    nbformat.write(notebook, path)
    shutil.copy(ROOT / "conftest.py", tmp_path)
    check = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env"]
    said = subprocess.run(check, cwd=tmp_path, capture_output=True, text=True).stdout
    assert re.findall(r"FAILED mine\.ipynb::Cell (\d+)", said) == ["6", "7", "8"]
    assert "A figure has changed" in said


def test_the_tolerance_passes_a_slight_shift_but_not_a_small_mark():
    [picture] = pictures(
        o for c in nbformat.read(NOTEBOOKS[1], 4).cells for o in c.get("outputs", [])
    )
    shifted = picture.rotate(0, Image.Resampling.BILINEAR, translate=(0.2, 0.2))
    marked = picture.copy()
    marked.paste("black", (2, 2, 4, 14))
    assert (look_alike(picture, shifted), look_alike(picture, marked)) == (True, False)


def test_refresh_keeps_an_edit_that_is_saved_while_it_runs(tmp_path):
    saves = "p.write_text(p.read_text().replace('dra' 'ft', 'final'))"
    edit = f"import pathlib; p = pathlib.Path('mine.ipynb'); {saves}"
    path = save_notebook(tmp_path / "mine.ipynb", "draft", code(edit))
    result = run("--refresh", path, cwd=tmp_path)
    assert (result.returncode, nbformat.read(path, 4).cells[0].source) == (1, "final")
    assert "Your edit is kept" in result.stderr
