"""What the notebooks compute with: file -> counts -> estimate -> score -> rank -> judgement.

`helpers.display` shows the results. A module loads when one of its names is first used, since
SciPy and matplotlib are slow to load.
"""

# ruff: noqa: F401
# mypy: implicit-reexport
lazy from .collection import load_collection
lazy from .empirical_bayes import fit_eta, fit_prior
lazy from .estimators import map_estimate, mle, posterior, predictive
lazy from .evaluation import mean_average_precision
lazy from .images import read_grey
lazy from .judgement import featured, judge_mle, judge_smoothing, tone_gap
lazy from .library import grey_counts, load_library, load_query
lazy from .limits import require_bins, require_counts, require_eta, require_prior
lazy from .retrieval import comparable, in_rank_order, log_scores, ranks

# Listed before `display`, so that `from helpers import *` does not hide IPython's function.
__all__ = [name for name in dir() if not name.startswith("_")]

lazy from . import display
