"""Figures of the images, their scores and their order."""

from itertools import groupby
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ..arrays import Floats
from ..images import rebin
from ..search import Ranking, Search, Shown
from ..text import decimal
from .style import COLOURS, GUIDE, WIDTH, labels, new_figure, short, wrapped


def gallery(search: Search, shown: Shown) -> Figure:
    """Each picture beside its histogram. The query has a row to itself if there is room."""
    first = 3 if 3 <= len(shown) <= 6 else 1
    names = labels(search, shown)
    entries = {0: (search.query_path, "query", "#000000")} | {
        first + i: (search.paths[m], short(names[m]), COLOURS[colour])
        for i, (m, colour) in enumerate(shown.items())
    }
    rows = max(entries) // 3 + 1
    height, row_height = 1.25 * rows + 0.15, 1.25
    figure = Figure(figsize=(WIDTH, height))
    tallest = max(search.preview(path).level_counts.max() for path, _, _ in entries.values())
    for slot, (path, title, colour) in entries.items():
        left, bottom = slot % 3 / 3, 1 - (row_height * (slot // 3 + 1) - 0.2) / height
        picture = figure.add_axes((left + 0.003, bottom, 0.7 / WIDTH, 0.84 / height))
        _draw_picture(picture, search, path, colour, 0)
        picture.set(xlim=(-0.5, 0.5), ylim=(-0.5, 0.5), aspect=1)
        figure.text(left + 0.003, bottom + 0.88 / height, title, parse_math=False)
        picture.axis("off")
        axes = figure.add_axes((left + 1.11 / WIDTH, bottom, 0.92 / WIDTH, 0.84 / height))
        level_counts = search.preview(path).level_counts
        axes.stairs(level_counts, fill=True, color=colour, baseline=0.4)
        axes.vlines([64, 128, 192], 0.4, 2 * tallest, GUIDE, ":", linewidth=0.7)
        for k in np.flatnonzero(rebin(level_counts, 4) == 0).tolist():
            axes.axvspan(64 * k, 64 * (k + 1), color="0.88", lw=0, zorder=0)
            place = axes.get_xaxis_transform()
            axes.text(
                64 * k + 32,
                0.5,
                "empty",
                transform=place,
                rotation=90,
                size=7.5,
                ha="center",
                va="center",
            )
        decades = 10 ** np.arange(0, np.log10(2 * tallest), np.log10(tallest) // 3 + 1)
        axes.set(yscale="log", xlim=(0, 256), ylim=(0.4, 2 * tallest), xticks=[0, 64, 128, 192])
        axes.set_yticks(decades)
        axes.minorticks_off()
        axes.tick_params(labelsize=7, pad=1)
        axes.set_ylabel("pixels", size=7.5, labelpad=1.5)
        if slot + 3 not in entries:
            axes.set_xlabel("grey level", size=8, labelpad=1)
    return figure


def strips(rankings: dict[str, Ranking], shown: Shown) -> Figure:
    """One row of pictures for each ranking, best first, with a bracket over each tie."""
    pitch, slots = 1.12, max(len(shown), 6) + 1.15
    unit = WIDTH / (pitch * slots)  # inches in the side of a picture
    above, below = 0.42 / unit, 0.44 / unit
    figure = Figure(figsize=(WIDTH, len(rankings) * unit * (1 + above + below)))
    figure.subplots_adjust(0, 0, 1, 1, hspace=0)
    panels = figure.subplots(len(rankings), squeeze=False)[:, 0]
    for axes, (title, ranking) in zip(panels, rankings.items(), strict=True):
        search, order = ranking.search, ranking.in_order(shown)
        names = labels(search, shown)
        places = {m: pitch * (i + 1.15) for i, m in enumerate(order)}
        axes.text(-0.5, 0.5 + 0.27 / unit, title, weight="bold")
        _draw_picture(axes, search, search.query_path, "#000000", 0)
        axes.text(0, -0.56, "query", ha="center", va="top", size=8)
        for m, x in places.items():
            _draw_picture(axes, search, search.paths[m], COLOURS[shown[m]], x)
            axes.text(x, -0.56, decimal(ranking.scores[m]), ha="center", va="top", size=8)
            axes.text(x, -0.56 - 0.13 / unit, va="top", **wrapped(names[m], 1.06 * unit))
        for rank, group in groupby(order, key=ranking.ranks.item):
            xs, ties = [places[m] for m in group], np.count_nonzero(ranking.ranks == rank)
            label = f"rank {rank}" if ties == 1 else f"tie at {rank}"
            if len(xs) > 1:
                label = f"{ties:,} tied at rank {rank}"
                axes.plot(
                    np.repeat([xs[0] - 0.5, xs[-1] + 0.5], 2), [0.54, 0.58, 0.58, 0.54], "k", lw=0.7
                )
            axes.text(np.mean(xs), 0.62, label, ha="center", size=8)
        if len(order) < len(search.paths) and shown == ranking.shown:  # images are left out here
            axes.axvline(np.median([*places.values()]), 0.1, 0.8, color=GUIDE, ls=":")
        axes.set(xlim=(-pitch / 2, pitch * (slots - 0.5)), ylim=(-0.5 - below, 0.5 + above))
        axes.axis("off")
    return figure


def terms(ranking: Ranking, log_terms: Floats) -> Figure:
    """Bars of q_k log u_k. A term of minus infinity runs off the bottom, hatched."""
    order = ranking.in_order(ranking.shown)
    names = labels(ranking.search, order)
    finite = log_terms[order][np.isfinite(log_terms[order])]
    floor = 1.3 * finite.min(initial=-0.1)
    figure = new_figure(2.05)
    panels = figure.subplots(1, len(order), sharey=True, squeeze=False)[0]
    for axes, m in zip(panels, order, strict=True):
        colour = COLOURS[ranking.shown[m]]
        for k, term in enumerate(log_terms[m], start=1):
            if np.isfinite(term):
                axes.bar(k, term, color=colour)
                value = f"{term:.2f} " if term < -0.005 else "0 " if term == 0 else "≈0 "
                axes.text(
                    k, term, value.replace("-", "−"), size=7, rotation=90, ha="center", va="top"
                )
            else:
                axes.bar(k, 2 * floor, fill=False, hatch="////", edgecolor=colour)
                box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
                axes.text(k, 0.85 * floor, "−∞", ha="center", rotation=90, size=8, bbox=box)
        axes.set(xticks=range(1, log_terms.shape[-1] + 1), xlabel="bin $k$", ylim=(floor, 0))
        label = wrapped(names[m], (WIDTH - 0.6) / len(order) - 0.05)
        axes.text(0.5, 1.03, transform=axes.transAxes, va="bottom", in_layout=False, **label)
        axes.set_title("\n", size=7)  # room for the label, which must not widen its panel
    panels[0].set_ylabel(r"$q_k \log u_k$")
    return figure


def _draw_picture(axes: Axes, search: Search, path: Path, colour: str, x: float) -> None:
    """Centred on (x, 0) in a unit square, on the full grey scale so that dark stays dark."""
    pixels = search.preview(path).thumbnail
    height, width = np.array(pixels.shape) / max(pixels.shape)
    extent = (x - width / 2, x + width / 2, -height / 2, height / 2)
    axes.imshow(pixels, "gray", vmin=0, vmax=255, extent=extent, interpolation="none")
    corner = (extent[0], extent[2])
    axes.add_patch(Rectangle(corner, width, height, fill=False, ec=colour, lw=1.5, clip_on=False))
