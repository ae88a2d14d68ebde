"""Figures of one quantity against another."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from ..arrays import Bools, Floats, Ints
from ..judgement import gap_edges
from .style import BLUE, COLOURS, GOLD, GREY, RED, labels, new_figure, write_name
from .text import number
lazy from ..library import Library

DASHES = ["-", "--", ":"]
NAME_WIDTH, NAME_LINE = 1.1, 0.145  # inches


def plot_curves(
    x: Floats, curves: Mapping[str, Floats], marks: Mapping[str, float], x_label: str, y_label: str
) -> Figure:
    """Named curves, with a labelled vertical line at each mark."""
    alt = f"A plot of {y_label} against {x_label}. It shows: {'; '.join([*curves, *marks])}."
    figure = new_figure(2.1, alt.replace("$", ""), width=5)
    axes = figure.subplots()
    for (title, y), colour, dashes in zip(curves.items(), cycle([BLUE, GOLD, RED]), cycle(DASHES)):
        axes.plot(x, y, dashes, color=colour, label=title)
    axes.set(xlabel=x_label, ylabel=y_label, xlim=(x[0], x[-1]))
    axes.set_ylim(bottom=0)
    _mark(axes, marks)
    if len(curves) > 1:
        axes.legend(fontsize="small")
    return figure


def plot_sweep(
    etas: Floats,
    scores: Floats,
    library: Library,
    alike: Bools,
    shown: Ints,
    marks: Mapping[str, float],
) -> Figure:
    """The scores of the `shown` images against eta. `scores` has a row for each eta."""
    names = labels([library.names[image] for image in shown], NAME_WIDTH)
    name_heights = np.array([NAME_LINE * (name.count("\n") + 1) for name in names])
    room = max(2, name_heights.sum())  # the height of the axes, in inches
    figure = new_figure(room + 0.7, "The library images' scores against eta, on a log scale.")
    axes = figure.subplots()
    top = 1.05 * scores.max() if scores.any() else 1
    starts = scores[0, shown]
    places = _spread_out(starts, name_heights * top / room, top)
    beside_axes = axes.get_yaxis_transform()
    for image, name, start, place in zip(shown, names, starts, places, strict=True):
        axes.plot(etas, scores[:, image], color=COLOURS[library.tones[image]], clip_on=False)
        axes.plot([-0.03, 0], [place, start], transform=beside_axes, c=GREY, lw=0.5, clip_on=False)
        write_name(axes.text(-0.035, place, name, transform=beside_axes, ha="right", va="center"))
    last_alike, first_unlike = gap_edges(scores, alike)
    is_apart = last_alike > first_unlike
    axes.fill_between(etas, first_unlike, last_alike, where=is_apart, color="0.9", lw=0)
    _eta_axis(axes, etas, ticks=10)
    # The curves merge on the right, so their names take the left, and the scale moves over.
    axes.set(ylim=(0, top), ylabel="score")
    axes.yaxis.tick_right()
    axes.yaxis.set_label_position("right")
    axes.spines.left.set_visible(False)
    axes.spines.right.set_visible(True)
    _mark(axes, marks)
    return figure


def plot_experiment(
    bin_numbers: Ints, etas: Floats, curves: Sequence[Floats], by_mle: Floats
) -> Figure:
    """A panel of mean average precision against eta for each number of bins."""
    figure = new_figure(2.4, "Mean average precision against eta for each K, beside the MLE's.")
    panels = figure.subplots(1, len(bin_numbers), sharey=True, squeeze=False)[0]
    legend = {}
    for axes, bins, curve, baseline in zip(panels, bin_numbers, curves, by_mle, strict=True):
        [legend["Dirichlet smoothing"]] = axes.plot(etas, curve, color=BLUE)
        legend["MLE"] = axes.axhline(baseline, color=RED, linestyle="--")
        _eta_axis(axes, etas, ticks=4)
        axes.set_title(f"$K$ = {bins}")
    panels[0].set_ylabel("mean average precision")
    panels[0].set_ylim(0, 1.05 * panels[0].get_ylim()[1])
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=len(legend))
    return figure


def _spread_out(wanted: Floats, heights: Floats, top: float) -> Floats:
    """Middles for labels of these heights, near the `wanted` ones, apart, and below `top`."""
    places = wanted.copy()
    upwards = np.argsort(wanted, kind="stable")
    floor = 0
    for label in upwards:
        places[label] = max(places[label], floor + heights[label] / 2)
        floor = places[label] + heights[label] / 2
    ceiling = top
    for label in reversed(upwards):
        places[label] = min(places[label], ceiling - heights[label] / 2)
        ceiling = places[label] - heights[label] / 2
    return places


def _eta_axis(axes: Axes, etas: Floats, ticks: int) -> None:
    axes.set(xscale="log", xlabel="η", xlim=(etas[0], etas[-1]))
    axes.xaxis.set_major_locator(LogLocator(numticks=ticks))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(FuncFormatter(_eta_tick))


def _eta_tick(eta: float, _place: int) -> str:
    return number(eta) if eta < 10_000 else f"$10^{{{np.log10(eta):.0f}}}$"


def _mark(axes: Axes, marks: Mapping[str, float]) -> None:
    """Two labels face away from each other, so that they cannot collide."""
    left, right = axes.get_xlim()
    in_view = sorted((x, label) for label, x in marks.items() if left <= x <= right)
    sides = ["center"] if len(in_view) == 1 else ["right", "left"]
    for (x, label), side in zip(in_view, cycle(sides)):
        axes.axvline(x, color=GREY, linewidth=0.6)
        axes.text(x, 1.02, f" {label} ", transform=axes.get_xaxis_transform(), ha=side)
