"""What the notebooks compute with: file -> counts -> estimate -> score -> rank -> judgement.

`helpers.display` shows the results.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .collection import load_collection as load_collection
    from .empirical_bayes import fit_eta as fit_eta
    from .empirical_bayes import fit_prior as fit_prior
    from .estimators import map_estimate as map_estimate
    from .estimators import mle as mle
    from .estimators import posterior as posterior
    from .estimators import predictive as predictive
    from .evaluation import mean_average_precision as mean_average_precision
    from .evaluation import precision_by_label as precision_by_label
    from .evaluation import precision_by_query as precision_by_query
    from .images import read_grey as read_grey
    from .judgement import closest_rivals as closest_rivals
    from .judgement import crossing as crossing
    from .judgement import judge_mle as judge_mle
    from .judgement import judge_smoothing as judge_smoothing
    from .judgement import tone_gap as tone_gap
    from .library import grey_counts as grey_counts
    from .library import load_library as load_library
    from .library import load_query as load_query
    from .library import rebin as rebin
    from .retrieval import comparable as comparable
    from .retrieval import log_scores as log_scores
    from .retrieval import ranks as ranks

# A module loads when one of its names is first used. SciPy is slow to load, and the image
# functions change Pillow's settings.
_NAMES_IN = {
    "estimators": ["mle", "posterior", "map_estimate", "predictive"],
    "images": ["read_grey"],
    "library": ["grey_counts", "rebin", "load_library", "load_query"],
    "retrieval": ["log_scores", "ranks", "comparable"],
    "judgement": ["judge_mle", "judge_smoothing", "tone_gap", "closest_rivals", "crossing"],
    "empirical_bayes": ["fit_eta", "fit_prior"],
    "collection": ["load_collection"],
    "evaluation": ["mean_average_precision", "precision_by_label", "precision_by_query"],
}
_MODULE_OF = {name: module for module, names in _NAMES_IN.items() for name in names}

if not TYPE_CHECKING:
    __all__ = list(_MODULE_OF)


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_module(f".{_MODULE_OF[name]}", __name__)
    return getattr(module, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_MODULE_OF})
