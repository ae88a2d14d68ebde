"""Draw the README's picture from the bundled images: python docs/draw_rankings.py"""

from pathlib import Path

import numpy as np

from helpers import grey_counts, load_library, log_scores, plots, read_grey
from helpers.library import rebin, tone

DOCS = Path(__file__).parent


def draw_rankings(picture: Path) -> None:
    query, library = DOCS / "../data/query.png", load_library(DOCS / "../data/library", bins=256)
    scores = np.exp(log_scores(grey_counts(read_grey(query)), rebin(library.counts, 4), [0, 2000]))
    both = {"MLE": scores[0], r"MAP, $\eta$ = 2000": scores[1]}
    plots.rankings(query, library, tone(library.counts), both).savefig(picture, dpi=200)


if __name__ == "__main__":
    draw_rankings(DOCS / "rankings.png")
