"""Figures of the images and their histograms."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from matplotlib.patches import Rectangle

from ..arrays import Floats, Ints
from .style import COLOURS, GREY, RED, SMALL_TYPE, WIDTH, labels, new_figure, write_name
from .tables import Rows, by_rank, images_in
from .text import decimal, distinct, listing, printable

if TYPE_CHECKING:
    from ..library import Library, Query

PICTURE_PIXELS = 256
FEWEST_COLUMNS = 7  # so that a small library's pictures are not huge
LINE = 0.14  # inches: the height of a line of small type
MOST_LABELLED_BARS = 6
ZERO: dict[str, Any] = {"color": RED, "weight": "bold"}


def plot_gallery(query: Query, q: Floats, library: Library, u: Floats, rows: Rows) -> Figure:
    """Each picture above the histogram of its shares."""
    shown = images_in(rows)
    columns = max(len(shown) + 1, FEWEST_COLUMNS)
    side = (WIDTH - 0.45) / columns
    names = labels([library.names[image] for image in shown], side - 0.1)
    alt = f"The query and {_named(library, shown)}, each above its histogram of grey levels."
    figure = new_figure(side + 1.35 + LINE * _lines(names), alt)
    frames, charts = figure.subplots(2, columns, height_ratios=[side, 0.95])
    _picture(frames[0], query.picture(PICTURE_PIXELS), "query", title="query")
    _histogram(charts[0], q, COLOURS["query"])
    charts[0].set(ylabel="share of pixels", yticks=[0, 0.5, 1])
    for place, (image, name) in enumerate(zip(shown, names, strict=True), start=1):
        tone = library.tones[image]
        _picture(frames[place], library.picture(image, PICTURE_PIXELS), tone, title=name)
        _histogram(charts[place], u[image], COLOURS[tone])
        charts[place].set_yticks([])
    for unused in (*frames[len(shown) + 1 :], *charts[len(shown) + 1 :]):
        unused.axis("off")
    return figure


def plot_factors(
    query: Query, library: Library, factors: Floats, scores: Floats, rank: Ints
) -> Figure:
    """The pictures in order of rank. Under each, its factors multiply to its score."""
    shown = images_in(by_rank(rank))
    bins = factors.shape[1]
    alt = f"The ranking, best first: {_named(library, shown)}. Each has its factors and its score."
    figure = new_figure(_row_height(library, rank) + LINE * (bins + 1), alt)
    query_frame, frames = _ranked_row(figure, query, library, rank)
    _write_under(query_frame, [f"factor of bin {k + 1}" for k in range(bins)] + ["score"])
    for image, score in zip(shown, distinct(scores[shown]), strict=True):
        first, *others = (decimal(factor, places=5) for factor in factors[image])
        _write_under(frames[image], [first, *(f"× {text}" for text in others), f"= {score}"])
    return figure


def plot_rankings(
    query: Query, library: Library, results: Mapping[str, tuple[Floats, Ints]]
) -> Figure:
    """A row of pictures for each method, from its scores and its ranks."""
    orders = {title: images_in(by_rank(rank)) for title, (_, rank) in results.items()}
    alt = " ".join(f"{title}: {_named(library, order)}." for title, order in orders.items())
    heights = [_row_height(library, rank) + 1.3 * LINE for _, rank in results.values()]
    figure = new_figure(sum(heights), f"Rankings as pictures, best first. {alt}")
    rows = figure.subfigures(len(results), height_ratios=heights, squeeze=False)[:, 0]
    for row, (title, (scores, rank)) in zip(rows, results.items(), strict=True):
        row.suptitle(title, x=0.005, ha="left", size="medium", weight="bold")
        _, frames = _ranked_row(row, query, library, rank)
        for image, frame in frames.items():
            if scores[image] == 0:
                label = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}
                frame.text(0, -0.4, "score 0", ha="center", size=SMALL_TYPE, bbox=label, **ZERO)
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


def _ranked_row(
    figure: FigureBase, query: Query, library: Library, rank: Ints
) -> tuple[Axes, dict[int, Axes]]:
    """The query's frame, and that of each image shown."""
    rows = by_rank(rank)
    name_of = _labels_in_row(library, rows)
    widths = _column_widths(rows)
    query_frame, *others = figure.subplots(1, len(widths), width_ratios=widths)
    _picture(query_frame, query.picture(PICTURE_PIXELS), "query", title="query")
    for frame in others:
        frame.axis("off")
    frames = {}
    for frame, image in zip(others, rows, strict=False):
        if image is None:
            frame.text(0.5, 0.5, "…", ha="center")
            continue
        is_tied = np.count_nonzero(rank == rank[image]) > 1
        place = f"rank {rank[image]}{' (tie)' if is_tied else ''}"
        pixels = library.picture(image, PICTURE_PIXELS)
        _picture(frame, pixels, library.tones[image], title=f"{name_of[image]}\n{place}")
        frames[image] = frame
    return query_frame, frames


def _column_widths(rows: Rows) -> list[float]:
    """In inches. The query comes first, and a gap in the ranks is narrow."""
    shares = [1, *(0.15 if row is None else 1 for row in rows)]
    shares += [1] * (FEWEST_COLUMNS - len(shares))
    return [WIDTH * share / sum(shares) for share in shares]


def _labels_in_row(library: Library, rows: Rows) -> dict[int, str]:
    shown = images_in(rows)
    names = labels([library.names[image] for image in shown], _column_widths(rows)[0] - 0.1)
    return dict(zip(shown, names, strict=True))


def _row_height(library: Library, rank: Ints) -> float:
    rows = by_rank(rank)
    names = list(_labels_in_row(library, rows).values())
    return _column_widths(rows)[0] + LINE * (_lines(names) + 1.3)


def _picture(axes: Axes, pixels: np.ndarray, tone: str, title: str) -> None:
    """Centred in a square, on the full grey scale so that dark stays dark."""
    height, width = np.array(pixels.shape) / max(pixels.shape)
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
    bins = np.arange(1, len(shares) + 1)
    is_empty = shares == 0
    axes.bar(bins[~is_empty], shares[~is_empty], color=colour, edgecolor=colour, linewidth=0.8)
    cross_size = min(6, 40 / len(bins))
    axes.plot(bins[is_empty], shares[is_empty] + 0.05, "x", color=RED, ms=cross_size, mew=1.5)
    axes.set(xlim=(0.4, len(bins) + 0.6), ylim=(-0.03, 1), xlabel="bin")
    axes.set_xticks(bins[:: (len(bins) + 3) // 4])


def _named(library: Library, images: Sequence[int]) -> str:
    return listing(f"{printable(library.names[m])} ({library.tones[m]})" for m in images)


def _lines(names: Sequence[str]) -> int:
    return max(name.count("\n") + 1 for name in names)
