"""A slider over eta. Its frames are plain HTML, so it needs no kernel and survives a save."""

import io
import json
from base64 import b64encode
from collections.abc import Sequence
from html import escape

from IPython.display import display
from PIL import Image

from ..arrays import Floats
from ..judgement import MOST_SHOWN
from ..retrieval import in_rank_order, ranks
from .style import COLOURS, GREY, RED
from .text import decimal, distinct, name
lazy from ..library import Library

PICTURE_PIXELS = 96
CHART_PIXELS = 110
# A frame holds @3@ where the picture of image 3 belongs, so that each picture is stored once.
REDRAW = r"""const [frames, pictures] = JSON.parse(this.dataset.film);
const frame = frames[this.value].replace(/@(\d+)@/g, (_, image) => pictures[image]);
this.nextElementSibling.innerHTML = frame;"""
# JupyterLab would take the arrow keys for itself. It still gets all others, such as Ctrl+S.
KEEP_ARROWS = "if (event.key.startsWith('Arrow')) event.stopPropagation()"


def show_slider(
    library: Library,
    etas: Floats,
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
    shown = {image for row in scores for image in _best(row)}
    pictures = {image: _address(library, image) for image in sorted(shown)}
    first = list(etas).index(start)
    still = frames[first]
    for image, picture in pictures.items():
        still = still.replace(f"@{image}@", picture)
    slider = (
        f'<input type="range" aria-label="η" max="{len(frames) - 1}" value="{first}" '
        f'style="width:95%" autocomplete="off" onkeydown="{KEEP_ARROWS}" '
        f'oninput="{REDRAW}" data-film="{escape(json.dumps([frames, pictures]))}">'
    )
    forms = {"text/html": f"{slider}<div>{still}</div>", "text/plain": "A slider over eta."}
    display(forms, raw=True)


def _chart(title: str, shares: Floats, colour: str) -> str:
    bars = []
    for k, share in enumerate(shares, start=1):
        height = max(round(CHART_PIXELS * share), 1) if share else 0
        label = decimal(share) if share else f'<b style="color:{RED}">empty</b>'
        bar = f'<div style="border-top:{height}px solid {colour}"></div>'  # printers skip fills
        bars.append(f'<div style="width:42px">{label}{bar}bin {k}</div>')
    layout = f"display:flex;align-items:end;gap:4px;height:{CHART_PIXELS + 44}px;font-size:12px"
    chart = f'<div style="{layout}">{"".join(bars)}</div>'
    return f'<div style="text-align:center;margin-right:20px;overflow-x:auto">{title}{chart}</div>'


def _ranking(library: Library, scores: Floats) -> str:
    rank = ranks(scores)
    best = _best(scores)
    cards = []
    for image, score in zip(best, distinct(scores[best]), strict=True):
        frame = f"border:3px solid {COLOURS[library.tones[image]]}"
        cards.append(
            '<div style="width:102px;font-size:12px;overflow-wrap:anywhere">'
            f'<img src="@{image}@" alt="" style="{frame}"><br>'
            f"<b>rank {rank[image]}</b>: {score}<br>{name(library.names[image])}</div>"
        )
    return _side_by_side(cards)


def _best(scores: Floats) -> list[int]:
    return in_rank_order(scores)[:MOST_SHOWN].tolist()


def _side_by_side(parts: Sequence[str]) -> str:
    return f'<div style="display:flex;flex-wrap:wrap;gap:6px;margin-top:8px">{"".join(parts)}</div>'


def _address(library: Library, image: int) -> str:
    png = io.BytesIO()
    Image.fromarray(library.picture(image, PICTURE_PIXELS)).save(png, "PNG")
    return f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
