"""Figures with eta on the horizontal axis."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from ..arrays import Counts, Floats
from ..search import Search, Shown
from ..sweep import Crossing, Sweep
from .style import GUIDE, labels, legend_below, line_style, mark_eta, new_figure, short

Curves = Callable[[Iterable[int], Floats], Floats]
RING: dict[str, Any] = {"marker": "o", "color": "black", "mfc": "none", "ms": 5, "mew": 0.6}


def scores_and_ranks(
    search: Search, shown: Shown, sweep: Sweep, at_zero: Sweep, eta: float
) -> Figure:
    figure = new_figure(2.35)
    zero_left, left, zero_right, right = figure.subplots(1, 4, width_ratios=[1, 7, 1, 7])
    for beside, axes, start, values in (
        (zero_left, left, at_zero.scores, sweep.scores),
        (zero_right, right, at_zero.ranks, sweep.ranks),
    ):
        _lines(axes, shown, sweep.etas, values)
        _eta_axis(axes, search, sweep.etas, eta)
        axes.sharey(beside)
        axes.tick_params(left=False, labelleft=False)
        axes.spines.left.set_visible(False)
        # Ties would hide each other, so the marks are spread sideways.
        for x, colour, y in zip(
            np.linspace(-1, 1, len(shown)), shown.values(), *start, strict=True
        ):
            beside.plot(x, y, clip_on=False, **line_style(colour) | {"markevery": 1})
        beside.set(xlim=(-1.5, 1.5), xticks=[0], xlabel="MLE")
    zero_left.set(
        ylabel="score", ylim=(0, 1.08 * max(*sweep.scores.flat, *at_zero.scores.flat) or 1)
    )
    label = "rank" if len(shown) == len(search.paths) else "rank among those shown"
    zero_right.set(ylabel=label, yticks=range(1, len(shown) + 1), ylim=(len(shown) + 0.4, 0.6))
    legend_below(figure, left, _names(search, shown))
    return figure


def estimates(search: Search, shown: Shown, sweep: Sweep, eta: float) -> Figure:
    figure = new_figure(2.35)
    panels = figure.subplots(1, len(search.rho))
    for k, axes in enumerate(panels):
        _lines(axes, shown, sweep.etas, sweep.estimates[..., k])
        axes.axhline(search.rho[k], color="black", linewidth=0.7, linestyle="--", zorder=0)
        _eta_axis(axes, search, sweep.etas, eta)
        axes.set_title(f"bin {k + 1}", y=1.1)
        if search.rho[k] and not search.counts[list(shown), k].all():
            axes.set_yscale("log")
            axes.minorticks_off()
    panels[0].set_ylabel("estimate of $u_k$")
    legend_below(figure, panels[0], _names(search, shown))
    return figure


def crossings(search: Search, shown: Shown, swaps: list[Crossing], curves: Curves) -> Figure:
    """Log scores far to the left of any ordinary plot, and a close look at the last swap."""
    figure = new_figure(2.25)
    wide, close = figure.subplots(1, 2, width_ratios=[2, 1])
    last = swaps[-1]
    left, right = swaps[0].log_eta, max(last.log_eta, np.log(search.sizes.max())) + 5
    log_etas = np.linspace(left - 0.05 * (right - left) - 2, right, 1000)
    _lines(wide, shown, log_etas / np.log(10), curves(shown, log_etas))
    for swap in swaps:
        height = curves([swap.riser], np.array(swap.log_eta))
        wide.plot(swap.log_eta / np.log(10), height, **RING)
    wide.set(xlabel=r"$\log_{10} \eta$", ylabel="log score minus its limit")

    log_etas = last.log_eta + np.linspace(-5, 5, 200)
    lead = np.subtract(*curves([last.riser, last.faller], log_etas).T)
    close.plot(log_etas / np.log(10), lead, color="black")
    close.plot(last.log_eta / np.log(10), 0, **RING)
    close.axhline(0, color=GUIDE, linewidth=0.7)
    close.set(xlabel=r"$\log_{10} \eta$", ylabel="lead in log score")
    pair = (short(labels(search, shown)[m], 14) for m in (last.riser, last.faller))
    close.set_title(" over ".join(pair), parse_math=False)
    legend_below(figure, wide, _names(search, shown))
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
    return [short(label) for label in labels(search, shown).values()]


def _eta_axis(axes: Axes, search: Search, etas: Floats, eta: float) -> None:
    axes.set(xscale="log", xlabel=r"$\eta$", xlim=etas[[0, -1]])
    axes.xaxis.set_major_locator(LogLocator(numticks=4))
    axes.minorticks_off()
    size = float(np.median(search.sizes))
    if np.ptp(search.sizes):
        axes.axvspan(
            int(search.sizes.min()), int(search.sizes.max()), color=GUIDE, alpha=0.12, lw=0
        )
    mark_eta(axes, size, "$N$", "right" if eta <= size else "left", "--")
    mark_eta(axes, eta, f"{eta:g}", "left" if eta <= size else "right")
