"""The code behind the report: file -> counts -> estimate -> score -> rank."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .estimators import map_estimate, mle, posterior, predictive
    from .evaluation import mean_average_precision
    from .evidence import fit_eta
    from .images import read_grey
    from .library import grey_counts, load_library
    from .retrieval import log_scores, ranks

__all__ = [
    "fit_eta",
    "grey_counts",
    "load_library",
    "log_scores",
    "map_estimate",
    "mean_average_precision",
    "mle",
    "posterior",
    "predictive",
    "ranks",
    "read_grey",
]


def __getattr__(name: str) -> object:
    # Loading on first use keeps `--help` instant, and SciPy out of programs that never fit eta.
    if name in __all__:
        for home in ("estimators", "retrieval", "images", "library", "evaluation", "evidence"):
            if found := getattr(import_module(f".{home}", __name__), name, None):
                globals()[name] = found
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
