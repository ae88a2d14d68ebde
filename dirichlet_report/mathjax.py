"""Have MathJax, the engine of JupyterLab, draw the formulas. It works beside the main thread."""

import json
import re
from concurrent.futures import Future, ThreadPoolExecutor
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from bs4 import Tag
from py_mini_racer import MiniRacer

from . import ReportError
from .equations import TAG, split_rows

# "parts" and "number", each with its SVG and its sizes in em: see mathjax.js.
Drawing = dict[str, Any]
SCRIPTS = "startup core adaptors/liteDOM input/tex-full output/svg output/svg/fonts/tex"
TEXT = re.compile(r"\\text[a-z]*\{[^{}$]*\}")
BESIDE_ROWS = re.compile(
    r"\A(.*?)(\\begin\{((?:align|gather|equation|eqnarray)\*?)\})(.*?)(\\end\{\3\})(.*)", re.S
)


class MathJax:
    def __init__(self, for_print: bool) -> None:
        self.for_print = for_print
        self.worker = ThreadPoolExecutor(1)  # in order, since a formula can define a macro
        self.engine = self.worker.submit(_load)
        self.spans: list[Tag] = []
        self.jobs: list[Future[str]] = []
        self.sent = 0

    def start(self, fragment: Tag) -> None:
        self.spans += fragment.find_all("span", class_="math")
        if not self.jobs or self.jobs[-1].done():  # a call has its cost, so they go in batches
            self._send()

    def finish(self) -> list[Drawing]:
        """Each formula's data-drawing becomes its place in this list."""
        self._send()
        drawings = [drawing for job in self.jobs for drawing in json.loads(job.result())]
        for place, (span, drawing) in enumerate(zip(self.spans, drawings, strict=True)):
            span["data-drawing"] = str(place)
            if "error" in drawing and (cell := span.find_parent(class_="cell")):
                cause = f"{drawing['error']}: {' '.join(span.text.split())[:80]}"
                raise ReportError(f"{cell['data-where']}: bad formula: {cause}")
        return drawings

    def outlines(self) -> str:
        """The glyphs that drawings for the screen refer to."""
        return self._call("outlines")

    def close(self) -> None:
        self.worker.shutdown(cancel_futures=True)
        if not self.engine.cancelled():
            self.engine.result().close()  # or the process would hang at exit

    def _send(self) -> None:
        spans, self.sent = self.spans[self.sent :], len(self.spans)
        formulas = [_prepared(span.text, "display" in span["class"]) for span in spans]
        self.jobs.append(self.worker.submit(self._call, "drawAll", formulas, self.for_print))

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


def _prepared(tex: str, display: bool) -> tuple[str, bool]:
    r"""Allow what JupyterLab or LaTeX would: a bare \\, \tag in `aligned`, _ in \text."""
    tex = TEXT.sub(lambda text: re.sub(r"(?<!\\)([_%&]|#(?!\d))", r"\\\1", text[0]), tex)
    if not display:
        return TAG.sub(r"\\quad\\text{(\1)}", tex), display
    if re.fullmatch(r"\s*\\begin\{aligned\}.*\\tag.*\\end\{aligned\}[\s.,;]*", tex, re.S):
        tex = tex.replace("{aligned}", "{align*}")
    if TAG.search(tex):  # numbered rows fill the line, so what stands beside them goes inside
        tex = BESIDE_ROWS.sub(r"\2\1\4\6\5", tex)
    return f"\\displaylines{{{tex}\n}}" if split_rows(tex, depth=0)[1:] else tex, display
