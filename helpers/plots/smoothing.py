"""Figures with eta on the horizontal axis."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from ..arrays import Counts, Floats
from ..search import Search, Shown
from ..sweep import Sweep
from .style import GUIDE, legend_below, line_style, mark_eta, new_figure, short


def scores_and_ranks(search: Search, shown: Shown, sweep: Sweep, eta: float) -> Figure:
    figure = new_figure(2.35)
    left, right = figure.subplots(1, 2)
    for axes, values in ((left, sweep.scores), (right, sweep.ranks)):
        _lines(axes, shown, sweep.etas, values)
        _eta_axis(axes, search, sweep.etas, eta)
    left.set(ylabel="score", ylim=(0, None))
    label = "rank" if len(shown) == len(search.paths) else "rank among those shown"
    right.set(ylabel=label, yticks=range(1, len(shown) + 1), ylim=(len(shown) + 0.4, 0.6))
    legend_below(figure, left, _names(search, shown))
    return figure


def estimates(search: Search, shown: Shown, sweep: Sweep, eta: float) -> Figure:
    figure = new_figure(2.15)
    panels = figure.subplots(1, len(search.rho))
    for k, axes in enumerate(panels):
        _lines(axes, shown, sweep.etas, sweep.estimates[..., k])
        axes.axhline(search.rho[k], color="black", linewidth=0.7, linestyle="--", zorder=0)
        _eta_axis(axes, search, sweep.etas, eta)
        axes.set_title(f"bin {k + 1}", y=1.1)
        if search.rho[k] and not search.counts[list(shown), k].all():
            axes.set_yscale("log")
            axes.minorticks_off()
        else:
            axes.set_ylim(0, 1)
    panels[0].set_ylabel("estimate of $u_k$")
    legend_below(figure, panels[0], _names(search, shown))
    return figure


def crossings(
    search: Search, shown: Shown, log_etas: Floats, curves: Floats, roots: list[tuple[float, float]]
) -> Figure:
    """Log scores far to the left of any ordinary plot, with a ring on each root."""
    figure = new_figure(2.15)
    axes = figure.subplots()
    _lines(axes, shown, log_etas / np.log(10), curves)
    for log_eta, height in roots:
        axes.plot(log_eta / np.log(10), height, "o", color="black", mfc="none", ms=6, mew=0.7)
    axes.set(xlabel=r"$\log_{10} \eta$", ylabel="log score minus its limit")
    legend_below(figure, axes, _names(search, shown))
    return figure


def evidence(etas: Floats, log_evidence: Floats, fitted: float | None, eta: float) -> Figure:
    figure = new_figure(1.65)
    axes = figure.subplots()
    axes.semilogx(etas, log_evidence - log_evidence.max(), color="black")
    axes.set_yscale("symlog", linthresh=1)
    axes.set(xlabel=r"$\eta$", ylabel="log evidence\nminus its largest value", xlim=etas[[0, -1]])
    axes.set_ylim(min(-1.5 * np.ptp(log_evidence), -1), 0.4)
    axes.minorticks_off()
    if fitted:
        mark_eta(axes, fitted, f"fitted: {fitted:.3g}", "left" if fitted < eta else "right", "--")
    mark_eta(axes, eta, f"{eta:g}", "right" if (fitted or 0) < eta else "left")
    return figure


def _lines(axes: Axes, shown: Shown, x: Floats, columns: Counts) -> None:
    for colour, values in zip(shown.values(), columns.T, strict=True):
        axes.plot(x, values, **line_style(colour))


def _names(search: Search, shown: Shown) -> list[str]:
    return [short(search.names[m]) for m in shown]


def _eta_axis(axes: Axes, search: Search, etas: Floats, eta: float) -> None:
    axes.set(xscale="log", xlabel=r"$\eta$", xlim=etas[[0, -1]])
    axes.xaxis.set_major_locator(LogLocator(numticks=4))
    axes.minorticks_off()
    size = float(np.median(search.sizes))
    if np.ptp(search.sizes):
        axes.axvspan(search.sizes.min(), search.sizes.max(), color=GUIDE, alpha=0.12, lw=0)
    mark_eta(axes, size, "$N$", "right" if eta <= size else "left", "--")
    mark_eta(axes, eta, f"{eta:g}", "left" if eta <= size else "right")
