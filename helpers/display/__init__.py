"""Sentences, tables and figures. They show the results that they are given.

Importing this package in a notebook also provides the cell magic `%%say`.
"""

# ruff: noqa: F401
# mypy: implicit-reexport
from .curves import plot_curves, plot_experiment, plot_sweep
from .galleries import plot_blend, plot_factors, plot_gallery, plot_marked, plot_rankings
from .output import check, show
from .sentences import say
from .simplex import plot_beliefs, plot_draws, plot_substitution
from .slider import show_slider
from .style import set_style
from .tables import table, tabulate
from .text import (
    decimal,
    first_place,
    grey_ranges,
    listing,
    name,
    name_bins,
    number,
    ordering,
    portion,
    ranges,
    roughly,
    span,
    vector,
    weight,
    written_out,
)
