"""A slider over log eta. It redraws HTML, which is far quicker than drawing a figure."""

import io
from base64 import b64encode
from functools import cache
from html import escape
from pathlib import Path

import numpy as np
from ipywidgets import HTML, FloatSlider, VBox
from PIL import Image

from .display import show_widget
from .estimators import mle
from .plots.style import COLOURS, labels, short
from .retrieval import log_scores, smooth
from .search import Ranking, Search, Shown
from .text import decimal

LOWEST_EXPONENT = -4


def show_slider(search: Search, shown: Shown, eta: float) -> None:
    show_widget(slider(search, shown, eta))


def slider(search: Search, shown: Shown, eta: float) -> VBox:
    """The left end stands for eta = 0, the MLE."""

    names = {m: short(label, 12) for m, label in labels(search, shown).items()}

    @cache
    def picture(path: Path) -> str:
        thumbnail = Image.fromarray(search.preview(path).thumbnail)
        thumbnail.thumbnail((96, 96))
        thumbnail.save(png := io.BytesIO(), "PNG")
        return b64encode(png.getvalue()).decode()

    def card(path: Path, title: str, score: str, estimate: list[float], colour: str) -> str:
        bars = "".join(
            f'<div style="background:linear-gradient(90deg,{colour}99 {u:.1%},#8882 0);'
            f'margin-top:2px">{decimal(u)}</div>'
            for u in estimate
        )
        return (
            f'<div style="width:104px;font-size:12px;line-height:1.5;white-space:nowrap">'
            f'<img src="data:image/png;base64,{picture(path)}" '
            f'style="width:104px;height:104px;object-fit:contain"><br>'
            f"<b>{escape(title)}</b><br>{score}{bars}</div>"
        )

    def redraw(_change: object = None) -> None:
        eta = 10**exponent.value if exponent.value > LOWEST_EXPONENT else 0
        ranking = Ranking(search, log_scores(search.comparable_query, search.counts, eta))
        cards = [card(search.query_path, "query", "&nbsp;", mle(search.query).tolist(), "#888888")]
        for m in ranking.in_order(shown):
            u = smooth(search.counts[m], search.sizes[m], search.rho, eta).tolist()
            title = f"{ranking.ranks[m]}. {names[m]}"
            score = f"score {decimal(ranking.scores[m])}"
            cards.append(card(search.paths[m], title, score, u, COLOURS[shown[m]]))
        view.value = (
            f"<b>η = {eta:.4g}</b>. The bars are the estimates, darkest bin first."
            f'<div style="display:flex;flex-wrap:wrap;gap:8px">{"".join(cards)}</div>'
        )

    exponent = FloatSlider(
        np.log10(eta) if eta else LOWEST_EXPONENT,
        min=LOWEST_EXPONENT,
        max=12,
        step=0.05,
        description="log₁₀ η",
        layout={"width": "95%"},
    )
    view = HTML()
    exponent.observe(redraw, "value")
    redraw()
    return VBox([exponent, view])
