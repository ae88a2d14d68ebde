"""Figures of the images and their histograms."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure, FigureBase
from matplotlib.patches import Rectangle

from ..arrays import Bools, Floats, Ints
from ..retrieval import in_rank_order, ranks
from .style import COLOURS, GREY, RED, SMALL_TYPE, WIDTH, labels, new_figure, write_name
from .text import decimal, distinct, listing, printable
lazy from ..images import Pixels
lazy from ..library import Library, Query, bin_edges

PICTURE_PIXELS = 256
IN_A_ROW = 6  # library images, beside the query's column
SIDE = WIDTH / (IN_A_ROW + 1)  # inches
LINE = 0.14  # inches: the height of a line of small type
MOST_LABELLED_BARS = 6
ZERO: dict[str, Any] = {"color": RED, "weight": "bold"}


def plot_gallery(query: Query, q: Floats, library: Library, u: Floats, shown: Ints) -> Figure:
    """The query and the `shown` images, each above the histogram of its shares."""
    names = _labels(library, shown)
    rows = _rows_for(shown)
    alt = f"The query and {_named(library, shown)}, each above its histogram of grey levels."
    figure = new_figure(rows * (SIDE + 1.3 + LINE * _lines(names)), alt)
    grid = figure.subplots(2 * rows, IN_A_ROW + 1, height_ratios=[SIDE, 1] * rows)
    for axes in grid.flat:
        axes.axis("off")
    _picture(grid[0, 0], query.picture(PICTURE_PIXELS), "query", title="query")
    _histogram(grid[1, 0], q, COLOURS["query"])
    grid[1, 0].set(ylabel="share of pixels", yticks=[0, 0.5, 1])
    frames, charts = grid[0::2, 1:].flat, grid[1::2, 1:].flat
    for image, name, frame, chart in zip(shown, names, frames, charts, strict=False):
        tone = library.tones[image]
        _picture(frame, library.picture(image, PICTURE_PIXELS), tone, title=name)
        _histogram(chart, u[image], COLOURS[tone])
        chart.set_yticks([])
    return figure


def plot_factors(query: Query, library: Library, factors: Floats, shown: Ints) -> Figure:
    """The `shown` images in order of rank. Under each, its factors multiply to its score."""
    scores = factors.prod(axis=1)
    order = in_rank_order(scores, among=shown)
    bins = factors.shape[1]
    alt = f"The ranking, best first: {_named(library, order)}. Each has its factors and its score."
    row_height = _row_height(library, order) + LINE * (bins + 1)
    figure = new_figure(_rows_for(order) * row_height, alt)
    query_frame, frames = _ranked(figure, query, library, scores, order)
    _write_under(query_frame, [f"factor of bin {k + 1}" for k in range(bins)] + ["score"])
    for image, frame, score in zip(order, frames, distinct(scores[order]), strict=True):
        first, *others = (decimal(factor, places=5) for factor in factors[image])
        _write_under(frame, [first, *(f"× {text}" for text in others), f"= {score}"])
    return figure


def plot_rankings(query: Query, library: Library, results: Mapping[str, Floats]) -> Figure:
    """A row of the best images for each method, from its scores."""
    orders = {title: in_rank_order(scores)[:IN_A_ROW] for title, scores in results.items()}
    alt = " ".join(f"{title}: {_named(library, order)}." for title, order in orders.items())
    heights = [_row_height(library, order) + 1.3 * LINE for order in orders.values()]
    figure = new_figure(sum(heights), f"Rankings as pictures, best first. {alt}")
    rows = figure.subfigures(len(results), height_ratios=heights, squeeze=False)[:, 0]
    for row, (title, scores) in zip(rows, results.items(), strict=True):
        row.suptitle(title, x=0.005, ha="left", size="medium", weight="bold")
        _, frames = _ranked(row, query, library, scores, orders[title])
        for image, frame in zip(orders[title], frames, strict=True):
            if scores[image] == 0:
                label = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}
                frame.text(0, -0.4, "score 0", ha="center", size=SMALL_TYPE, bbox=label, **ZERO)
    return figure


def plot_marked(pixels: Pixels, chosen_bins: Bools) -> Figure:
    """The query, and beside it a faded copy in which the pixels of the chosen bins are red."""
    levels_in_each_bin = np.diff(bin_edges(len(chosen_bins)))
    chosen_levels = np.repeat(chosen_bins, levels_in_each_bin)
    is_marked = chosen_levels[pixels]
    # A large image is drawn in blocks. One chosen pixel marks its block, so that none is lost.
    step = math.ceil(max(pixels.shape) / PICTURE_PIXELS)
    for axis, length in enumerate(pixels.shape):
        is_marked = np.logical_or.reduceat(is_marked, np.arange(0, length, step), axis)
    small = pixels[::step, ::step]
    faded = 0.8 + 0.2 * small / 255
    marked = np.where(is_marked[..., np.newaxis], to_rgb(RED), faded[..., np.newaxis])
    figure = new_figure(1.9, "The query, and a copy in which the pixels left out are red.", 3.6)
    left, right = figure.subplots(1, 2)
    _picture(left, small, "query", title="the query")
    _picture(right, marked, "query", title="the pixels left out")
    return figure


def plot_blend(name: str, tone: str, own: Floats, rho: Floats, blend: Floats) -> Figure:
    """One image's histogram before and after smoothing, with the population between them."""
    alt = f"Histograms of {printable(name)} before and after smoothing, and of the population."
    figure = new_figure(2.1, alt)
    panels = {
        "the image’s MLE": (own, COLOURS[tone]),
        "the population ρ": (rho, GREY),
        "their blend, the MAP": (blend, COLOURS[tone]),
    }
    charts = figure.subplots(1, len(panels), sharey=True)
    for axes, (title, (shares, colour)) in zip(charts, panels.items(), strict=True):
        _histogram(axes, shares, colour)
        axes.set(title=title, ylim=(-0.03, 1.1))
        if len(shares) <= MOST_LABELLED_BARS:
            for k, share in enumerate(shares, start=1):
                above = share + (0.03 if share else 0.12)  # an empty bin has its cross
                axes.text(k, above, decimal(share), ha="center", size=SMALL_TYPE)
    charts[0].set_ylabel("share of pixels")
    return figure


def _ranked(
    figure: FigureBase, query: Query, library: Library, scores: Floats, order: Ints
) -> tuple[Axes, Sequence[Axes]]:
    """Draw the query, and these images with their ranks. Give the frames of both."""
    rank = ranks(scores)
    grid = figure.subplots(_rows_for(order), IN_A_ROW + 1, squeeze=False)
    for axes in grid.flat:
        axes.axis("off")
    _picture(grid[0, 0], query.picture(PICTURE_PIXELS), "query", title="query")
    frames = list(grid[:, 1:].flat)[: len(order)]
    for image, name, frame in zip(order, _labels(library, order), frames, strict=True):
        is_tied = np.count_nonzero(rank == rank[image]) > 1
        title = f"{name}\nrank {rank[image]}{' (tie)' if is_tied else ''}"
        _picture(frame, library.picture(image, PICTURE_PIXELS), library.tones[image], title)
    return grid[0, 0], frames


def _rows_for(images: Ints) -> int:
    return math.ceil(len(images) / IN_A_ROW)


def _row_height(library: Library, images: Ints) -> float:
    return SIDE + LINE * (_lines(_labels(library, images)) + 1.3)


def _labels(library: Library, images: Ints) -> list[str]:
    return labels([library.names[image] for image in images], SIDE - 0.15)


def _picture(axes: Axes, pixels: np.ndarray, tone: str, title: str) -> None:
    """Centred in a square, on the full grey scale so that dark stays dark."""
    height, width = np.array(pixels.shape[:2]) / max(pixels.shape[:2])
    extent = (-width / 2, width / 2, -height / 2, height / 2)
    axes.imshow(pixels, "gray", vmin=0, vmax=255, extent=extent, interpolation="none")
    corner = (-width / 2, -height / 2)
    frame = Rectangle(corner, width, height, fill=False, ec=COLOURS[tone], lw=2, clip_on=False)
    axes.add_patch(frame)
    axes.set(xlim=(-0.5, 0.5), ylim=(-0.5, 0.5), anchor="N")
    write_name(axes.set_title(title, y=1, pad=4))
    axes.axis("off")


def _write_under(axes: Axes, lines: Sequence[str]) -> None:
    """One below another and flush right, as in a sum. A zero stands out."""
    for place, line in enumerate(lines):
        look = ZERO if line.split()[-1] == "0" else {}
        below = (0, -4 - 72 * LINE * place)
        text = axes.annotate(line, (1, 0), below, "axes fraction", "offset points")
        text.set(ha="right", va="top", size=SMALL_TYPE, **look)


def _histogram(axes: Axes, shares: Floats, colour: str) -> None:
    """A bin with a few pixels gets a visible sliver, and one with none a cross."""
    axes.axis("on")
    bins = np.arange(1, len(shares) + 1)
    is_empty = shares == 0
    axes.bar(bins[~is_empty], shares[~is_empty], color=colour, edgecolor=colour, linewidth=0.8)
    cross_size = min(6, 40 / len(bins))
    axes.plot(bins[is_empty], shares[is_empty] + 0.05, "x", color=RED, ms=cross_size, mew=1.5)
    axes.set(xlim=(0.4, len(bins) + 0.6), ylim=(-0.03, 1), xlabel="bin")
    axes.set_xticks(bins[:: (len(bins) + 3) // 4])


def _named(library: Library, images: Ints) -> str:
    return listing(f"{printable(library.names[m])} ({library.tones[m]})" for m in images)


def _lines(names: Sequence[str]) -> int:
    return max(name.count("\n") + 1 for name in names)
