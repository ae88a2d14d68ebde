"""Figures of the simplex. Three classes make a triangle, with a corner for each."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..arrays import Floats
from .style import BLUE, GOLD, GREY, RED, SMALL_TYPE, new_figure

CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(0.75)]])
CLASS_COLOURS = ["black", "0.65", "white"]
BARS = 6


def simplex_points(steps: int = 90) -> Floats:
    """A grid of distributions over three classes, each just inside the triangle."""
    grid = np.array([(i, j, steps - i - j) for i in range(steps + 1) for j in range(steps + 1 - i)])
    inside = grid + 0.1
    return inside / inside.sum(axis=1, keepdims=True)


def plot_draws(draws: Mapping[str, Floats], classes: Sequence[str]) -> Figure:
    """For each prior, its draws as dots in the triangle, and the first few as divided bars."""
    alt = f"Draws from a Dirichlet distribution, as dots and bars, for {'; '.join(draws)}."
    figure = new_figure(3.1, alt.replace("$", ""))
    triangles, bars = figure.subplots(2, len(draws), height_ratios=[2.4, 1], squeeze=False)
    for triangle, axes, (title, points) in zip(triangles, bars, draws.items(), strict=True):
        _triangle(triangle, title, classes)
        triangle.plot(*(points @ CORNERS).T, ".", color=BLUE, ms=3.5, mew=0, alpha=0.6)
        shares = points[:BARS].T
        starts = shares.cumsum(axis=0) - shares
        for share, start, colour in zip(shares, starts, CLASS_COLOURS, strict=True):
            axes.barh(range(BARS), share, left=start, color=colour, edgecolor="black", lw=0.5)
        axes.set(xlim=(-0.15, 1.15), xticks=[0, 0.5, 1], yticks=[], xlabel="share of the bag")
        axes.spines.left.set_visible(False)
        axes.spines.bottom.set_bounds(0, 1)
    return figure


def plot_densities(
    points: Floats,
    log_densities: Mapping[str, Floats],
    paths: Sequence[Floats],
    target: Floats,
    classes: Sequence[str],
) -> Figure:
    """A panel for each density, with the MAP's path so far. `target` is the MLE."""
    alt = "Prior and posterior densities on the triangle. Their peak moves towards the MLE."
    figure = new_figure(2.55, alt)
    panels = figure.subplots(1, len(log_densities))
    x, y = (points @ CORNERS).T
    fifths = np.linspace(0.2, 1, 5)
    legend = {}
    for axes, (title, log_density), path in zip(panels, log_densities.items(), paths, strict=True):
        height = np.exp(log_density - log_density.max())
        axes.tricontourf(x, y, height, fifths, cmap="Blues", vmin=0, vmax=1.4)
        _triangle(axes, title, classes)
        [legend["MLE"]] = axes.plot(*target @ CORNERS, "X", color=RED, mec="white", mew=0.5, ms=8)
        if len(path):
            [legend["the MAP’s path"]] = axes.plot(*(path @ CORNERS).T, color="black", lw=0.8)
            [legend["MAP"]] = axes.plot(*path[-1] @ CORNERS, "o", color=GOLD, mec="black", ms=5)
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


def _triangle(axes: Axes, title: str, classes: Sequence[str]) -> None:
    axes.fill(*CORNERS.T, fill=False, linewidth=0.7)
    for (x, y), name in zip(CORNERS, classes, strict=True):
        beside = 0.07 if y > 0 else -0.08
        axes.text(x, y + beside, f"all {name}", ha="center", va="center", size="small")
    axes.set(title=title, aspect=1, xlim=(-0.15, 1.15), ylim=(-0.14, 1))
    axes.axis("off")
