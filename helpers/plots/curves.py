"""Figures of functions."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.tri import Triangulation, UniformTriRefiner

from ..arrays import Floats, Words
from ..selection import Rows
from .style import COLOURS, MARKERS, WIDTH, labels

CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(0.75)]])
DASHES = ("-", "--", ":")


def simplex(powers: Mapping[str, Floats], estimates: Mapping[str, Floats]) -> Figure:
    """Contours of u_1^p_1 u_2^p_2 u_3^p_3, in a panel for each set of powers."""
    mesh = UniformTriRefiner(Triangulation(*CORNERS.T)).refine_triangulation(subdiv=6)
    u_3 = mesh.y / CORNERS[2, 1]
    u = np.stack([1 - mesh.x - u_3 / 2, mesh.x - u_3 / 2, u_3], axis=-1).clip(0.004, 1)
    figure = Figure(figsize=(WIDTH, 1.65))
    panels = figure.subplots(1, len(powers), gridspec_kw={"left": 0, "right": 0.86, "bottom": 0})
    for axes, (title, power) in zip(panels, powers.items(), strict=True):
        height = np.prod(u**power, axis=-1)
        levels = np.linspace(0, 1, 6)
        axes.tricontourf(mesh, height / height.max(), levels, cmap="Greys", vmin=0.1, vmax=2)
        axes.fill(*CORNERS.T, fill=False, linewidth=0.7)
        for k, (x, y) in enumerate(CORNERS):
            axes.text(x, y + (0.06 if y else -0.08), f"$u_{k + 1} = 1$", ha="center", va="center")
        for (label, point), marker, fill in zip(estimates.items(), MARKERS, "wwk", strict=False):
            axes.plot(*point @ CORNERS, marker, label=label, mfc=fill, mec="k", mew=0.7, ms=3.5)
        axes.set(title=title, aspect=1, xlim=(-0.15, 1.15), ylim=(-0.15, 0.95))
        axes.axis("off")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="center right", handletextpad=0)
    return figure


def sweep(
    etas: Floats,
    scores: Floats,
    names: Sequence[str],
    tones: Words,
    rows: Rows,
    guides: Mapping[str, float],
) -> Figure:
    """Each image's score against eta, with a named vertical line at each guide."""
    figure = Figure(figsize=(WIDTH, 2 if len(rows) < 9 else 2.6))
    axes = figure.add_axes((0.075, 0.21, 0.65, 0.7), xscale="log", xlim=etas[[0, -1]])
    shown = labels(names, rows, 26)
    for place, m in enumerate(shown):
        look, every = MARKERS[place] + DASHES[place % 3], (0.025 * place, 0.16)
        axes.plot(etas, scores[:, m], look, color=COLOURS[tones[m]], ms=4, markevery=every)
    legend = axes.legend(axes.lines, shown.values(), loc="center left", bbox_to_anchor=(1, 0.5))
    for text in legend.get_texts():
        text.set(parse_math=False, size=8)
    for label, eta in guides.items():
        if etas[0] <= eta <= etas[-1]:
            side = "left" if eta == max(guides.values()) else "right"
            axes.axvline(eta, color="grey", linewidth=0.7, linestyle=":")
            axes.text(eta, 1.02, f" {label} ", transform=axes.get_xaxis_transform(), ha=side)
    axes.set(xlabel="η, the number of virtual pixels", ylabel="score", ylim=(0, None))
    axes.minorticks_off()
    return figure
