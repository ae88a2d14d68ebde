"""Cut the seven stand-in images from scikit-image's photographs: python data/cut_images.py"""

from pathlib import Path

import skimage.data
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from helpers.library import STAND_IN

SIDE = 96
# File: photograph, top, left.
CROPS = {
    "query.png": ("hubble_deep_field", 566, 756),
    "library/booster.png": ("astronaut", 132, 334),
    "library/city.png": ("camera", 134, 410),
    "library/disc.png": ("cell", 330, 294),
    "library/grain.png": ("coffee", 0, 12),
    "library/nuclei.png": ("immunohistochemistry", 204, 226),
    "library/rocket.png": ("rocket", 106, 262),
}


def cut_images(folder: Path) -> None:
    # The comment tells the report that a file is a stand-in, wherever it lies.
    info = PngInfo()
    info.add_text("Comment", STAND_IN)
    (folder / "library").mkdir(exist_ok=True)
    for name, (photograph, top, left) in CROPS.items():
        grey = Image.fromarray(getattr(skimage.data, photograph)()).convert("L")
        grey.crop((left, top, left + SIDE, top + SIDE)).save(folder / name, pnginfo=info)


if __name__ == "__main__":
    cut_images(Path(__file__).parent)
