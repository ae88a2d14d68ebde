"""A slider over eta. Its frames are plain HTML, so it needs no kernel and survives a save."""

import io
import json
from base64 import b64encode
from collections.abc import Mapping
from html import escape

from IPython.display import display
from PIL import Image

from .arrays import Floats
from .images import thumbnail
from .library import Library
from .retrieval import ranks
from .selection import by_rank
from .text import distinct, name

REDRAW = r"""const [frames, pictures] = JSON.parse(this.dataset.film);
this.nextElementSibling.innerHTML = frames[this.value].replace(/@(\d+)@/g, (_, m) => pictures[m])"""


def show_slider(library: Library, scores: Mapping[float, Floats], eta: float) -> None:
    """One frame for each eta in `scores`. It opens at `eta`, which is all that a viewer without
    scripts shows."""
    names, frames, pictures = library.names, list[str](), dict[int, str]()
    for at, row in scores.items():
        rank = ranks(row)
        rows = by_rank(rank)
        texts, cards = iter(distinct([row[m] for m in rows if m is not None])), ""
        for m in rows:
            if m is None:
                cards += "<div>…</div>"
                continue
            if m not in pictures:
                Image.fromarray(thumbnail(library.paths[m], 96)).save(png := io.BytesIO(), "PNG")
                pictures[m] = f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
            cards += (
                '<div style="width:112px;margin:3px;font-size:12px;word-break:break-all">'
                f'<img src="@{m}@" alt=""><br><b>rank {rank[m]}</b>: {next(texts)}<br>'
                f"{name(names[m])}</div>"
            )
        frames.append(f'<b>η = {at:g}</b><div style="display:flex;flex-wrap:wrap">{cards}</div>')
    still = frames[start := list(scores).index(eta)]
    for m, picture in pictures.items():
        still = still.replace(f"@{m}@", picture)
    page = (
        f'<input type="range" aria-label="η" max="{len(frames) - 1}" value="{start}" '
        f'style="width:95%" autocomplete="off" oninput="{REDRAW}" '
        f'data-film="{escape(json.dumps([frames, pictures]))}"><div>{still}</div>'
    )
    display({"text/html": page, "text/plain": "The slider needs a browser."}, raw=True)
