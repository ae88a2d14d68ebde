"""Figures of the simplex. Three classes make a triangle, with a corner for each."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..arrays import Floats
from .style import BLUE, GOLD, GREY, RED, SMALL_TYPE, new_figure
from .text import vector

CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(0.75)]])
CLASS_COLOURS = {"black": "black", "grey": "0.65", "white": "white"}
DOTS = 400
BARS = 6


def plot_draws(priors: Mapping[str, ArrayLike]) -> Figure:
    """For each prior, bags drawn from it: as dots in the triangle, and the first few as bars."""
    alt = f"Draws from a Dirichlet distribution, as dots and bars, for {'; '.join(priors)}."
    figure = new_figure(3.1, alt.replace("$", ""))
    triangles, bars = figure.subplots(2, len(priors), height_ratios=[2.4, 1], squeeze=False)
    for triangle, axes, (title, a) in zip(triangles, bars, priors.items(), strict=True):
        bags = _bags_from(a)
        _triangle(triangle, title, bags)
        shares = bags[:BARS].T
        starts = shares.cumsum(axis=0) - shares
        for share, start, colour in zip(shares, starts, CLASS_COLOURS.values(), strict=True):
            axes.barh(range(BARS), share, left=start, color=colour, edgecolor="black", lw=0.5)
        axes.set(xlim=(-0.15, 1.15), xticks=[0, 0.5, 1], yticks=[], xlabel="share of the bag")
        axes.spines.left.set_visible(False)
        axes.spines.bottom.set_bounds(0, 1)
    return figure


def plot_beliefs(a: Floats, seen: Sequence[Floats], modes: Sequence[Floats], mle: Floats) -> Figure:
    """Bags drawn from the prior, and from the posterior after each of these counts."""
    alt = "Draws from the prior and from two posteriors, as dots in the triangle."
    figure = new_figure(2.55, alt)
    before, *after = figure.subplots(1, 1 + len(seen))
    _triangle(before, f"prior {vector(a)}", _bags_from(a))
    legend = {}
    for axes, counts, mode in zip(after, seen, modes, strict=True):
        _triangle(axes, f"after {vector(counts)}", _bags_from(a + counts))
        [legend["MAP"]] = axes.plot(*mode @ CORNERS, "o", mfc="none", mec=GOLD, mew=2, ms=10)
        [legend["MLE"]] = axes.plot(*mle @ CORNERS, "x", color=RED, mew=1.5, ms=8)
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=len(legend))
    return figure


def plot_substitution() -> Figure:
    """The quarter plane of (t_1, t_2), cut by lines of equal total s and of equal share u_1."""
    alt = "Lines of equal total s cross rays of equal share. Patches grow in proportion to s."
    figure = new_figure(2.5, alt, width=3.2)
    axes = figure.subplots()
    totals = np.arange(0.5, 3.6, 0.5)
    for s in totals:
        axes.plot([s, 0], [0, s], color=GREY, lw=0.5)
    for u in np.linspace(0.2, 0.8, 4):
        axes.plot([0, totals[-1] * u], [0, totals[-1] * (1 - u)], color=GREY, lw=0.5)
    for start in (1, 3):
        corner_totals = start + np.array([0, 0.5, 0.5, 0])
        corner_shares = np.array([0.4, 0.4, 0.6, 0.6])
        axes.fill(corner_totals * corner_shares, corner_totals * (1 - corner_shares), color=GOLD)
    axes.plot([1, 0], [0, 1], color=BLUE, lw=2, label="the simplex, $s = 1$")
    axes.legend(loc="upper right", fontsize=SMALL_TYPE, handlelength=1)
    axes.set(xlabel="$t_1$", ylabel="$t_2$", xlim=(0, 3.6), ylim=(0, 3.6), aspect=1)
    axes.set(xticks=range(4), yticks=range(4))
    return figure


def _bags_from(a: ArrayLike) -> Floats:
    return np.random.default_rng(seed=0).dirichlet(np.asarray(a, dtype=float), size=DOTS)


def _triangle(axes: Axes, title: str, bags: Floats) -> None:
    axes.plot(*(bags @ CORNERS).T, ".", color=BLUE, ms=3.5, mew=0, alpha=0.5)
    axes.fill(*CORNERS.T, fill=False, linewidth=0.7)
    for (x, y), name in zip(CORNERS, CLASS_COLOURS, strict=True):
        beside = 0.07 if y > 0 else -0.08
        axes.text(x, y + beside, f"all {name}", ha="center", va="center", size="small")
    axes.set(title=title, aspect=1, xlim=(-0.15, 1.15), ylim=(-0.14, 1))
    axes.axis("off")
