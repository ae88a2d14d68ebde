"""What the command knows of this report: its three notebooks, and their parameters."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

NOTEBOOKS = ("01_derivations.ipynb", "02_mle_ranking.ipynb", "03_map_rescue.ipynb")
EXAMPLES = """examples:
  dirichlet-report --author "Your Name" --paper letter
  dirichlet-report --omit tutorial --omit note --omit check --omit beyond
  dirichlet-report --library photos --query photos/night.jpg --eta 500 -o report.html
"""


@dataclass(frozen=True)
class Parameter:
    """A name that a cell tagged `parameters` assigns, and that a flag can replace."""

    name: str
    parse: Callable[[str], object]
    metavar: str
    help: str

    @property
    def flag(self) -> str:
        return f"--{self.name.lower()}"


def number(text: str) -> float:
    """A value goes into a cell as Python, which has no way to type inf or nan."""
    if not math.isfinite(float(text)):
        raise ValueError(text)
    return int(text) if text.isdecimal() else float(text)


LIBRARY = Parameter("LIBRARY", Path, "DIR", "a folder of images to rank")
QUERY = Parameter("QUERY", Path, "FILE", "the image to rank them against")
ETA = Parameter("ETA", number, "X", "the number of virtual pixels")
BINS = Parameter("BINS", int, "K", "the number of bins of grey")
COLLECTION = Parameter("COLLECTION", Path, "DIR", "labelled images, a folder for each class")

PARAMETERS = (LIBRARY, QUERY, ETA, BINS, COLLECTION)
GIVEN_TOGETHER = (LIBRARY, QUERY)
# Editing one of these in one notebook, and not in the other, would mix two experiments.
SHARED = (LIBRARY, QUERY, BINS)


def default_notebooks() -> list[Path]:
    """The three in the checkout that we are run from, else those that came with this package."""
    package = Path(__file__).parent
    for home in (Path.cwd(), *Path.cwd().parents, package / "bundled", package.parent):
        if (home / "notebooks" / NOTEBOOKS[0]).is_file():
            break
    return [home / "notebooks" / name for name in NOTEBOOKS]
