"""Draw the README's picture from the bundled images: python docs/draw_rankings.py"""

from pathlib import Path

import numpy as np

from helpers import load_library, load_query, log_scores
from helpers.display import plot_rankings, set_style

DOCS = Path(__file__).parent
METHODS = {"By the MLE": 0, "With Dirichlet smoothing, η = 2000": 2000}


def draw_rankings(picture: Path) -> None:
    query = load_query(DOCS / "../data/query.png")
    library = load_library(DOCS / "../data/library")
    results = {}
    for title, eta in METHODS.items():
        scores = np.exp(log_scores(query.counts, library.counts, eta))
        results[title] = scores
    set_style()
    plot_rankings(query, library, results).savefig(picture, dpi=200)


if __name__ == "__main__":
    draw_rankings(DOCS / "rankings.png")
