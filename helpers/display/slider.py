"""A slider over eta. Its frames are plain HTML, so it needs no kernel and survives a save."""

import io
import json
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING

from IPython.display import display
from PIL import Image

from ..arrays import Floats
from ..retrieval import ranks
from .style import COLOURS, GREY, RED
from .tables import by_rank, images_in
from .text import decimal, distinct, name

if TYPE_CHECKING:
    from ..library import Library

PICTURE_PIXELS = 96
CHART_PIXELS = 110
# A frame holds @3@ where the picture of image 3 belongs, so that each picture is stored once.
REDRAW = r"""const [frames, pictures] = JSON.parse(this.dataset.film);
const frame = frames[this.value].replace(/@(\d+)@/g, (_, image) => pictures[image]);
this.nextElementSibling.innerHTML = frame;"""


def show_slider(
    library: Library,
    etas: Sequence[float],
    start: float,
    scores: Floats,
    example: int,
    own: Floats,
    rho: Floats,
    blends: Floats,
) -> None:
    """For each eta, a row of `scores`, and a row of `blends` of image `example`'s `own` and `rho`.

    It opens at `start`, which is all that a viewer without scripts shows.
    """
    colour = COLOURS[library.tones[example]]
    before = _chart(f"the MLE of {name(library.names[example])}", own, colour)
    population = _chart("the population ρ", rho, GREY)
    frames = []
    for eta, row, blend in zip(etas, scores, blends, strict=True):
        charts = _side_by_side([before, population, _chart("their blend", blend, colour)])
        frames.append(f"<b>η = {eta:,.12g}</b>{charts}{_ranking(library, row)}")
    shown = {image for row in scores for image in images_in(by_rank(ranks(row)))}
    pictures = {image: _address(library, image) for image in sorted(shown)}
    first = list(etas).index(start)
    still = frames[first]
    for image, picture in pictures.items():
        still = still.replace(f"@{image}@", picture)
    # Without data-lm-suppress-shortcuts, JupyterLab takes the arrow keys for itself.
    slider = (
        f'<input type="range" aria-label="η" max="{len(frames) - 1}" value="{first}" '
        f'style="width:95%" autocomplete="off" data-lm-suppress-shortcuts="true" '
        f'oninput="{REDRAW}" data-film="{escape(json.dumps([frames, pictures]))}">'
    )
    forms = {"text/html": f"{slider}<div>{still}</div>", "text/plain": "A slider over eta."}
    display(forms, raw=True)


def _chart(title: str, shares: Floats, colour: str) -> str:
    bars = []
    for k, share in enumerate(shares, start=1):
        height = max(round(CHART_PIXELS * share), 1) if share else 0
        label = decimal(share) if share else f'<b style="color:{RED}">empty</b>'
        bar = f'<div style="height:{height}px;background:{colour}"></div>'
        bars.append(f'<div style="width:42px">{label}{bar}bin {k}</div>')
    layout = f"display:flex;align-items:end;gap:4px;height:{CHART_PIXELS + 44}px;font-size:12px"
    chart = f'<div style="{layout}">{"".join(bars)}</div>'
    return f'<div style="text-align:center;margin-right:20px;overflow-x:auto">{title}{chart}</div>'


def _ranking(library: Library, scores: Floats) -> str:
    rank = ranks(scores)
    rows = by_rank(rank)
    shown = images_in(rows)
    score_of = dict(zip(shown, distinct(scores[shown]), strict=True))
    cards = []
    for image in rows:
        if image is None:
            cards.append("<div>…</div>")
            continue
        frame = f"border:3px solid {COLOURS[library.tones[image]]}"
        cards.append(
            '<div style="width:102px;font-size:12px;overflow-wrap:anywhere">'
            f'<img src="@{image}@" alt="" style="{frame}"><br>'
            f"<b>rank {rank[image]}</b>: {score_of[image]}<br>{name(library.names[image])}</div>"
        )
    return _side_by_side(cards)


def _side_by_side(parts: Sequence[str]) -> str:
    return f'<div style="display:flex;flex-wrap:wrap;gap:6px;margin-top:8px">{"".join(parts)}</div>'


def _address(library: Library, image: int) -> str:
    png = io.BytesIO()
    Image.fromarray(library.picture(image, PICTURE_PIXELS)).save(png, "PNG")
    return f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
