"""Have MathJax, the engine of JupyterLab, draw the formulas. It works beside the main thread."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from bs4 import Tag
from py_mini_racer import MiniRacer

from . import ReportError
from .equations import split_rows

# "parts" and "number", each with its SVG and its sizes in em: see mathjax.js.
Drawing = dict[str, Any]
SCRIPTS = "startup core adaptors/liteDOM input/tex-full output/svg output/svg/fonts/tex"


class MathJax:
    def __init__(self, for_print: bool) -> None:
        self.for_print = for_print
        self.worker = ThreadPoolExecutor(1)  # in order, since a formula can define a macro
        self.engine = self.worker.submit(_load)
        self.pending: list[tuple[list[Tag], Any]] = []

    def start(self, block: Tag) -> None:
        spans = block.find_all("span", class_="math")
        formulas = [_for_version_3(span.get_text(), "display" in span["class"]) for span in spans]
        job = self.worker.submit(self._call, "drawAll", formulas, self.for_print)
        self.pending.append((spans, job))

    def finish(self) -> list[Drawing]:
        """Each formula's data-drawing becomes its place in this list."""
        drawings: list[Drawing] = []
        for spans, job in self.pending:
            for span, drawing in zip(spans, json.loads(job.result()), strict=True):
                if "error" in drawing and (cell := span.find_parent(class_="cell")):
                    tex = " ".join(span.get_text().split())[:80]
                    raise ReportError(f"{cell['data-where']}: bad formula: {drawing['error']}: {tex}")
                span["data-drawing"] = str(len(drawings))
                drawings.append(drawing)
        return drawings

    def outlines(self) -> str:
        """The glyphs that drawings for the screen refer to."""
        return self._call("outlines")

    def close(self) -> None:
        self.worker.shutdown(cancel_futures=True)
        if not self.engine.cancelled():
            self.engine.result().close()  # or the process would hang at exit

    def _call(self, function: str, *arguments: object) -> str:
        return str(self.engine.result().call(function, *arguments))


def _load() -> MiniRacer:
    folder = distribution("django-static-mathjax").locate_file("mathjax/static/mathjax/es5")
    files = [Path(str(folder), f"{name}.js") for name in SCRIPTS.split()]
    engine = MiniRacer()
    engine.eval("var MathJax = {startup: {ready() {}}}")
    for file in (*files, Path(__file__).with_suffix(".js")):
        engine.eval(file.read_text(encoding="utf-8") + "\n;0")
    return engine


def _for_version_3(tex: str, display: bool) -> tuple[str, bool]:
    r"""JupyterLab's MathJax 4 breaks lines at a bare \\, and allows \tag in `aligned`."""
    tex = re.sub(r"\\text[a-z]*\{[^{}$]*\}", lambda m: re.sub(r"(?<!\\)([_%&]|#(?!\d))", r"\\\1", m[0]), tex)
    if re.fullmatch(r"\s*\\begin\{aligned\}.*\\tag.*\\end\{aligned\}[\s.,;]*", tex, re.S):
        tex = tex.replace("{aligned}", "{align*}")
    if display and len(split_rows(tex, depth=0)) > 1:
        tex = f"\\displaylines{{{tex}\n}}"
    return tex, display
