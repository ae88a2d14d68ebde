"""Do two pictures look the same, though different processors drew them?"""

import io
import json

import numpy as np
import typst
from numpy.typing import NDArray
from PIL import Image, ImageSequence

# Two pictures match if no pixel differs by more than this many levels. Other builds of Python and
# matplotlib were seen to differ by up to 4. A band of 4% grey differs from white by 10.
LEVELS = 6
# A drawing is compared by its pixels too, since its file holds a date and random names.
DRAWING_PAGE = b"""
#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(json(bytes(sys.inputs.file))), format: sys.inputs.format)
"""
DRAWING_PPI = 200


def look_alike(first: bytes, second: bytes) -> bool:
    """Each is a file's contents. Files that cannot be read match only if they are equal."""
    if first == second:
        return True
    try:
        before, after = _pixels(first), _pixels(second)
    except OSError, typst.TypstError:
        return False
    return before.shape == after.shape and int(np.abs(before - after).max()) <= LEVELS


def _pixels(file: bytes) -> NDArray[np.int16]:
    """Each frame, on white."""
    picture = Image.open(io.BytesIO(_as_raster(file)))
    frames = []
    for frame in ImageSequence.Iterator(picture):
        white = Image.new("RGBA", frame.size, "white")
        shown = Image.alpha_composite(white, frame.convert("RGBA"))
        frames.append(np.asarray(shown))
    return np.array(frames, dtype=np.int16)


def _as_raster(file: bytes) -> bytes:
    if file.startswith(b"%PDF"):
        kind = "pdf"
    elif file.lstrip().startswith(b"<"):
        kind = "svg"
    else:
        return file
    inputs = {"file": json.dumps(list(file)), "format": kind}
    return typst.compile(DRAWING_PAGE, format="png", ppi=DRAWING_PPI, sys_inputs=inputs)
