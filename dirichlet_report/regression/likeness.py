"""Do two pictures look the same, though different processors drew them?"""

import io
import json

import numpy as np
import typst
from numpy.typing import NDArray
from PIL import Image, ImageSequence

# Two pictures match if no square of this side differs by more than this many levels on average.
# Another processor shifts edges by a fraction of a pixel; a new digit or colour does far more.
SQUARE, LEVELS = 4, 32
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
        before, after = _squares(first), _squares(second)
    except OSError, typst.TypstError:
        return False
    return before.shape == after.shape and int(np.abs(before - after).max()) <= LEVELS


def _squares(file: bytes) -> NDArray[np.int16]:
    """The mean colour of each square of each frame, on white."""
    picture = Image.open(io.BytesIO(_as_pixels(file)))
    frames = []
    for frame in ImageSequence.Iterator(picture):
        white = Image.new("RGBA", frame.size, "white")
        shown = Image.alpha_composite(white, frame.convert("RGBA"))
        frames.append(np.asarray(shown.reduce(SQUARE)))
    return np.array(frames, dtype=np.int16)


def _as_pixels(file: bytes) -> bytes:
    if file.startswith(b"%PDF"):
        kind = "pdf"
    elif file.lstrip().startswith(b"<"):
        kind = "svg"
    else:
        return file
    inputs = {"file": json.dumps(list(file)), "format": kind}
    return typst.compile(DRAWING_PAGE, format="png", ppi=DRAWING_PPI, sys_inputs=inputs)
