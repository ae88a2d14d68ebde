"""Figures for the derivations."""

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure
from matplotlib.tri import Triangulation, UniformTriRefiner

from ..arrays import Counts, Floats
from .style import COLOURS, GUIDE, MARKERS, legend_below, line_style, new_figure

CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(0.75)]])


def simplex(
    surfaces: dict[str, Callable[[Floats], Floats]], estimates: dict[str, Floats]
) -> Figure:
    """Contours of functions of (u_1, u_2, u_3), each scaled to its own maximum."""
    mesh = UniformTriRefiner(
        Triangulation(CORNERS[:, 0], CORNERS[:, 1], [[0, 1, 2]])
    ).refine_triangulation(subdiv=6)
    u_3 = mesh.y / CORNERS[2, 1]
    u = np.stack([1 - mesh.x - u_3 / 2, mesh.x - u_3 / 2, u_3], axis=-1).clip(1e-9, 1)
    figure = new_figure(2.4)
    panels = figure.subplots(1, len(surfaces))
    for axes, (title, surface) in zip(panels, surfaces.items(), strict=True):
        height = surface(u)
        levels = np.linspace(0, 1, 6)
        axes.tricontourf(mesh, height / height.max(), levels, cmap="Greys", vmin=0.1, vmax=2)
        axes.fill(*CORNERS.T, fill=False, linewidth=0.7)
        for k, (x, y) in enumerate(CORNERS):
            axes.text(x, y + (0.05 if y else -0.07), f"$u_{k + 1} = 1$", ha="center", va="center")
        for index, (label, point) in enumerate(estimates.items()):
            style = {
                "color": COLOURS[index],
                "mec": "black",
                "mew": 0.6,
                "ms": 5,
            }
            axes.plot(*point @ CORNERS, MARKERS[index], label=label, **style)
        axes.set(title=title, aspect=1, xlim=(-0.1, 1.1), ylim=(-0.12, 0.98))
        axes.axis("off")
    legend_below(figure, panels[0])
    return figure


def convergence(sizes: Counts, estimates: dict[str, Floats], truth: Floats) -> Figure:
    figure = new_figure(1.95)
    panels = figure.subplots(1, len(truth), sharey=True)
    for k, axes in enumerate(panels):
        for index, (label, path) in enumerate(estimates.items()):
            axes.semilogx(sizes, path[:, k], label=label, **line_style(index))
        axes.axhline(truth[k], color=GUIDE, linewidth=0.7, linestyle="--", label="true value")
        axes.set(xlabel="samples $N$", title=f"class {k + 1}", ylim=(-0.04, 1.04))
        axes.minorticks_off()
    panels[0].set_ylabel("estimate of $u_k$")
    legend_below(figure, panels[0])
    return figure
