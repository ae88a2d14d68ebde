"""Figures of the images. Lengths here are in inches."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ..arrays import Floats, Words
from ..images import AnyPath, thumbnail
from ..library import Library
from ..retrieval import ranks
from ..selection import Rows, by_rank
from ..text import distinct
from .style import COLOURS, WIDTH, labels

DIGIT = 0.052  # the width of one in a label


def gallery(
    query: AnyPath, q: Floats, library: Library, u: Floats, tones: Words, rows: Rows
) -> Figure:
    """Each picture above the histogram of its shares."""
    margin = 0.38
    pitch = (WIDTH - margin - 0.05) / max(len(rows) + 1, 7)
    side, height = pitch - 0.08, pitch + 1.35
    figure, canvas = _canvas(height)
    names = labels(library.names, rows, round(pitch / DIGIT))
    entries = [(library.paths[m], name, tones[m], u[m]) for m, name in names.items()]
    for place, (path, name, tone, shares) in enumerate([(query, "query", "query", q), *entries]):
        left = margin + place * pitch
        _picture(canvas, path, tone, left, 1.1, side)
        _label(canvas, name, left + side / 2, 1.15 + side, "bottom")
        axes = figure.add_axes((left / WIDTH, 0.32 / height, side / WIDTH, 0.68 / height))
        bins, is_empty = np.arange(1, len(shares) + 1), shares == 0
        axes.bar(bins[~is_empty], shares[~is_empty], color=COLOURS[tone], ec=COLOURS[tone], lw=0.8)
        size = min(6, 40 / len(bins))
        axes.plot(bins[is_empty], shares[is_empty] + 0.07, "x", color=COLOURS["empty"], ms=size)
        axes.set(xlim=(0.4, len(bins) + 0.6), ylim=(-0.04, 1), yticks=[] if place else [0, 0.5, 1])
        axes.set_xticks(bins[:: (len(bins) + 3) // 4])
        axes.set_xlabel("bin", size=8, labelpad=0)
        axes.set_ylabel("" if place else "share of pixels", size=8, labelpad=2)
        axes.tick_params(labelsize=7.5, length=2, pad=1.5)
        axes.spines.left.set_visible(not place)
    return figure


def rankings(
    query: AnyPath, library: Library, tones: Words, results: Mapping[str, Floats]
) -> Figure:
    """For each method's scores, a row of its own best and worst pictures."""
    orders = [by_rank(ranks(scores)) for scores in results.values()]
    gap = 0.2 * (None in orders[0])
    pitch = (WIDTH - 0.16 - gap) / max(len(set(orders[0]) - {None}) + 1, 7)
    side, row_height = pitch - 0.08, pitch + 0.62
    figure, canvas = _canvas(row_height * len(results))
    for row, (title, scores) in enumerate(results.items()):
        bottom, order = row_height * (len(results) - 1 - row) + 0.4, orders[row]
        rank, names = ranks(scores), labels(library.names, order, round(pitch / DIGIT))
        texts = dict(zip(names, distinct(scores[list(names)]), strict=True))
        canvas.text(0.02, bottom + side + 0.17, title, weight="bold")
        _picture(canvas, query, "query", 0.02, bottom, side)
        _label(canvas, "query", 0.02 + side / 2, bottom - 0.05, "top")
        left = pitch + 0.14
        for m in order:
            if m is None:
                canvas.text(left + 0.06, bottom + side / 2, "…", ha="center")
                left += gap
                continue
            ties, middle = np.count_nonzero(rank == rank[m]), left + side / 2
            place = f"rank {rank[m]:,}" if ties == 1 else f"rank {rank[m]:,} (tie)"
            _picture(canvas, library.paths[m], tones[m], left, bottom, side)
            _label(canvas, place, middle, bottom + side + 0.03, "bottom")
            _label(canvas, f"{texts[m]}\n{names[m]}", middle, bottom - 0.05, "top")
            left += pitch
    return figure


def _canvas(height: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(WIDTH, height))
    canvas = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(0, height), autoscale_on=False)
    canvas.axis("off")
    return figure, canvas


def _label(canvas: Axes, text: str, x: float, y: float, edge: str) -> None:
    canvas.text(x, y, text, ha="center", va=edge, size=7.5, linespacing=1.05, parse_math=False)


def _picture(canvas: Axes, path: AnyPath, tone: str, left: float, low: float, side: float) -> None:
    """Centred in a square, on the full grey scale so that dark stays dark."""
    pixels = thumbnail(path)
    height, width = side * np.array(pixels.shape) / max(pixels.shape)
    x, y = left + (side - width) / 2, low + (side - height) / 2
    extent = (x, x + width, y, y + height)
    canvas.imshow(pixels, "gray", vmin=0, vmax=255, extent=extent, interpolation="none")
    canvas.add_patch(Rectangle((x, y), width, height, fill=False, ec=COLOURS[tone], lw=1.8))
