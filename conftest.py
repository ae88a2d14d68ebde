"""Adjust nbval: pass what only looks changed, and fail on a changed figure or a cleared cell."""

import io
import os
import re
from base64 import b64decode
from functools import partial

import numpy as np
import pytest
from IPython.core.displayhook import DisplayHook
from nbval.plugin import IPyNbCell
from PIL import Image

PICTURES = ("image/png", "image/jpeg")
# Two pictures match if no square of this side differs by more than this many levels on average.
# Another processor shifts edges by a fraction of a pixel; a new digit or colour does far more.
SQUARE, LEVELS = 4, 32
# Addresses, and compressed pictures inside HTML.
UNSTABLE = re.compile(r"0x[0-9a-fA-F]{6,}|base64,[\w+/=]+")

os.environ.pop("MPLBACKEND", None)  # any backend but the kernel's own would lose figures


def pytest_collection_modifyitems(items):
    for item in items:
        if isinstance(item, IPyNbCell):
            item.parent.sanitize_patterns[UNSTABLE] = ""
            item.parent.skip_compare += ("application/pdf", "image/svg+xml")
            item.compare_outputs = partial(compare, item, item.compare_outputs)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    yield
    if isinstance(item, IPyNbCell) and item.cell.execution_count is None:
        is_never_stored = "interactive" in item.cell.metadata.get("tags", [])
        if item.cell.source.strip() and not is_never_stored:
            item.raise_cell_error("There is no stored output to compare. Run `make refresh`.")


def compare(item, compare_text, new, stored):
    # nbval runs a cell outside IPython's history, where a final semicolon silences nothing.
    if DisplayHook.semicolon_at_end_of_expression(item.cell.source):
        new = [output for output in new if output.output_type != "execute_result"]
    new, stored = ([out for out in outs if out.get("name") != "stderr"] for outs in (new, stored))
    if not compare_text(new, stored):
        return False
    before, after = pictures(stored), pictures(new)
    item.comparison_traceback = ["A figure has changed."]
    return len(before) == len(after) and all(map(look_alike, before, after))


def pictures(outputs):
    forms = (output.get("data", {}) for output in outputs)
    found = (data[kind] for data in forms for kind in PICTURES if kind in data)
    return [Image.open(io.BytesIO(b64decode(picture))) for picture in found]


def look_alike(first, second):
    a, b = (np.asarray(picture.convert("RGB").reduce(SQUARE), int) for picture in (first, second))
    return a.shape == b.shape and np.abs(a - b).max() <= LEVELS
