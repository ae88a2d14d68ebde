"""What the command knows of this report: its three notebooks, and their parameters."""

import math
from argparse import ArgumentTypeError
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


def _eta(text: str) -> float:
    try:
        eta = float(text)
    except ValueError:
        eta = math.nan
    if not (eta == 0 or 1e-300 <= eta <= 1e12):
        raise ArgumentTypeError(f"{text!r} is neither 0 nor a number from 1e-300 to 1e12")
    return int(eta) if eta.is_integer() else eta


LIBRARY = Parameter("LIBRARY", Path, "DIR", "a folder of images to rank")
QUERY = Parameter("QUERY", Path, "FILE", "the image to rank them against")
ETA = Parameter("ETA", _eta, "X", "the number of virtual pixels")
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
