"""Sentences, tables and figures. They show the results that they are given, and compute none."""

from .curves import plot_curves, plot_experiment, plot_sweep
from .galleries import plot_blend, plot_factors, plot_gallery, plot_rankings
from .output import check, say, show
from .simplex import plot_densities, plot_draws, plot_substitution, simplex_points
from .slider import show_slider
from .style import set_style
from .tables import MOST_SHOWN, by_rank, by_tone, table, tabulate
from .text import (
    change,
    decimal,
    first_place,
    fixed,
    listing,
    name,
    name_bins,
    name_images,
    number,
    ordering,
    plural,
    portion,
    ranges,
    span,
    vector,
    weight,
    written_out,
)

__all__ = [
    "MOST_SHOWN",
    "by_rank",
    "by_tone",
    "change",
    "check",
    "decimal",
    "first_place",
    "fixed",
    "listing",
    "name",
    "name_bins",
    "name_images",
    "number",
    "ordering",
    "plot_blend",
    "plot_curves",
    "plot_densities",
    "plot_draws",
    "plot_experiment",
    "plot_factors",
    "plot_gallery",
    "plot_rankings",
    "plot_substitution",
    "plot_sweep",
    "plural",
    "portion",
    "ranges",
    "say",
    "set_style",
    "show",
    "show_slider",
    "simplex_points",
    "span",
    "table",
    "tabulate",
    "vector",
    "weight",
    "written_out",
]
