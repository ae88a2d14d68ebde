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
            axes.plot(*point @ CORNERS, marker, label=label, mfc=fill, mec="k", mew=0.6, ms=3)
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
    """Each image's score against eta, with the tiny etas in a narrow panel of their own."""
    figure = Figure(figsize=(WIDTH, 2 if len(rows) < 9 else 2.6))
    tiny = figure.add_axes((0.075, 0.21, 0.19, 0.7), xlim=(etas[0], 0.01), ylabel="score")
    axes = figure.add_axes((0.285, 0.21, 0.47, 0.7), xlim=(0.01, etas[-1]), sharey=tiny)
    shown = labels(names, rows, 22)
    for panel, part in ((tiny, etas <= 0.01), (axes, etas >= 0.01)):
        for place, m in enumerate(shown):
            look, every = MARKERS[place] + DASHES[place % 3], (0.025 * place, 0.2)
            panel.plot(etas[part], scores[part, m], look, c=COLOURS[tones[m]], markevery=every)
        panel.set(xscale="log", xlabel="η", ylim=(0, 1.08 * scores[:, list(shown)].max() or 1))
        panel.minorticks_off()
    tiny.set_xticks([1e-300, 1e-200, 1e-100])
    axes.tick_params(labelleft=False)
    legend = axes.legend(axes.lines, shown.values(), loc="center left", bbox_to_anchor=(1, 0.5))
    for text in legend.get_texts():
        text.set(parse_math=False, size=8)
    for label, eta in guides.items():
        if 0.01 <= eta <= etas[-1]:
            side = "left" if eta == max(guides.values()) else "right"
            axes.axvline(eta, color="grey", linewidth=0.5)
            axes.text(eta, 1.02, f" {label} ", transform=axes.get_xaxis_transform(), ha=side)
    return figure
