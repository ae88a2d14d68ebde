"""Figures of one quantity against another."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from ..arrays import Bools, Floats
from ..judgement import gap_edges
from .style import BLUE, COLOURS, GOLD, GREY, RED, SMALL_TYPE, labels, new_figure, write_name
from .tables import Rows, images_in
from .text import number, power_of_ten

if TYPE_CHECKING:
    from ..library import Library

MARKERS = "os^DPXv*"
DASHES = ["-", "--", ":", "-."]
LEGEND_WIDTH = 1.3  # inches


def plot_curves(
    x: Floats,
    curves: Mapping[str, Floats],
    marks: Mapping[str, float],
    x_label: str,
    y_label: str,
    log_x: bool = False,
) -> Figure:
    """Named curves, with a labelled vertical line at each mark."""
    alt = f"A plot of {y_label} against {x_label}. It shows: {'; '.join([*curves, *marks])}."
    figure = new_figure(2.1, alt.replace("$", ""), width=5)
    axes = figure.subplots()
    for (title, y), colour, dashes in zip(curves.items(), cycle([BLUE, GOLD, RED]), cycle(DASHES)):
        axes.plot(x, y, dashes, color=colour, label=title)
    axes.set(xlabel=x_label, ylabel=y_label, xlim=(x[0], x[-1]))
    axes.set_ylim(bottom=0)
    if log_x:
        _eta_axis(axes, x, ticks=10, multiples=(1, 2, 5))
    _mark(axes, marks)
    if len(curves) > 1:
        axes.legend(fontsize="small")
    return figure


def plot_sweep(
    etas: Floats,
    scores: Floats,
    unsmoothed: Floats,
    library: Library,
    alike: Bools,
    rows: Rows,
    marks: Mapping[str, float],
) -> Figure:
    """Each image's score against eta. `scores` has a row for each; `unsmoothed` is for 0."""
    shown = images_in(rows)
    names = labels([library.names[image] for image in shown], LEGEND_WIDTH)
    legend_lines = sum(name.count("\n") + 1 for name in names)
    height = max(2.7, 0.16 * legend_lines + 0.4)
    figure = new_figure(height, "Each library image's score against eta, on a log scale of eta.")
    at_zero, axes = figure.subplots(1, 2, sharey=True, width_ratios=[1, 9])
    for place, image in enumerate(shown):
        colour = COLOURS[library.tones[image]]
        marker = MARKERS[place]
        at_zero.plot(place, unsmoothed[image], marker, color=colour, clip_on=False)
        look = marker + DASHES[place % len(DASHES)]
        staggered = (0.02 * place, 0.16)  # so that no marker hides another
        axes.plot(etas, scores[:, image], look, color=colour, markevery=staggered)
    legend = figure.legend(axes.lines, names, loc="outside right center", fontsize=SMALL_TYPE)
    for text in legend.get_texts():
        write_name(text)
    last_alike, first_unlike = gap_edges(scores, alike)
    is_apart = last_alike > first_unlike
    axes.fill_between(etas, first_unlike, last_alike, where=is_apart, color="0.9", lw=0)
    _eta_axis(axes, etas, ticks=10)
    at_zero.set(xlim=(-1, len(shown)), xlabel="MLE", ylabel="score")
    at_zero.set_xticks([(len(shown) - 1) / 2], ["0"])  # the markers stand side by side around it
    axes.spines.left.set_visible(False)
    axes.tick_params(left=False)
    _mark(axes, marks)
    return figure


def plot_experiment(
    etas: Floats,
    curves: Mapping[int, Sequence[float]],
    by_mle: Mapping[int, float],
    fitted_etas: Mapping[int, float],
    by_fitted: Mapping[int, float],
) -> Figure:
    """A panel of mean average precision against eta for each number of bins."""
    alt = "Mean average precision against eta for each K, with the MLE and the fitted eta marked."
    figure = new_figure(2.6, alt)
    panels = figure.subplots(1, len(curves), sharey=True)
    legend = {}
    for axes, (bins, curve) in zip(panels, curves.items(), strict=True):
        [legend["Dirichlet smoothing"]] = axes.plot(etas, curve, color=BLUE)
        legend["MLE"] = axes.axhline(by_mle[bins], color=RED, linestyle="--")
        if bins in fitted_etas:
            point = fitted_etas[bins], by_fitted[bins]
            [legend["fitted η"]] = axes.plot(*point, "o", color=GOLD, mec="black", ms=6)
        _eta_axis(axes, etas, ticks=4)
        axes.set_title(f"$K$ = {bins}")
    panels[0].set_ylabel("mean average precision")
    panels[0].set_ylim(0, 1.05 * panels[0].get_ylim()[1])
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=len(legend))
    return figure


def _eta_axis(axes: Axes, etas: Floats, ticks: int, multiples: Sequence[int] = (1,)) -> None:
    axes.set(xscale="log", xlabel="η", xlim=(etas[0], etas[-1]))
    axes.xaxis.set_major_locator(LogLocator(subs=multiples, numticks=ticks))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(FuncFormatter(_eta_tick))


def _eta_tick(eta: float, _place: int) -> str:
    return number(eta) if eta < 10_000 else power_of_ten(eta)


def _mark(axes: Axes, marks: Mapping[str, float]) -> None:
    """Two labels face away from each other, so that they cannot collide."""
    left, right = axes.get_xlim()
    in_view = sorted((x, label) for label, x in marks.items() if left <= x <= right)
    sides = ["center"] if len(in_view) == 1 else ["right", "left"]
    for (x, label), side in zip(in_view, cycle(sides)):
        axes.axvline(x, color=GREY, linewidth=0.6)
        axes.text(x, 1.02, f" {label} ", transform=axes.get_xaxis_transform(), ha=side)
