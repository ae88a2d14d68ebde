"""Have MathJax, the engine of JupyterLab, draw the formulas. It works beside the main thread."""

import json
from concurrent.futures import Future, ThreadPoolExecutor
from importlib.metadata import distribution
from pathlib import Path
from typing import TYPE_CHECKING, Any

from py_mini_racer import MiniRacer, init_mini_racer

from .. import ReportError
from .tex import prepared

if TYPE_CHECKING:  # this module loads early, so that V8 starts while the others do
    from bs4 import Tag

# "parts" and "number", each with its SVG and its sizes in em: see mathjax.js.
Drawing = dict[str, Any]
SCRIPTS = "startup core adaptors/liteDOM input/tex-full output/svg output/svg/fonts/tex"
# One thread for the whole process. On a processor with memory protection keys, V8 crashes in any
# but the thread that started it. This also keeps formulas in order, and one can define a macro.
V8_THREAD = ThreadPoolExecutor(1)


class MathJax:
    def __init__(self, for_print: bool) -> None:
        self.for_print = for_print
        self.engine = V8_THREAD.submit(_load)
        self.spans: list[Tag] = []
        self.jobs: list[Future[str]] = []
        self.sent = 0

    def start(self, fragment: "Tag") -> None:
        """Each formula's data-drawing becomes its place in the list that `finish` gives."""
        for span in fragment.find_all("span", class_="math"):
            span["data-drawing"] = str(len(self.spans))
            self.spans.append(span)
        if not self.jobs or self.jobs[-1].done():  # a call has its cost, so they go in batches
            self._send()

    def finish(self) -> list[Drawing]:
        self._send()
        drawings = [drawing for job in self.jobs for drawing in json.loads(job.result())]
        for span, drawing in zip(self.spans, drawings, strict=True):
            if "error" in drawing and (cell := span.find_parent("div", {"data-where": True})):
                cause = f"{drawing['error']}: {' '.join(span.text.split())[:80]}"
                raise ReportError(f"{cell['data-where']}: bad formula: {cause}")
        return drawings

    def outlines(self) -> str:
        """The glyphs that drawings for the screen refer to."""
        return V8_THREAD.submit(self._call, "outlines").result()

    def close(self) -> None:
        for job in self.jobs:
            job.cancel()
        V8_THREAD.submit(self.engine.result().close).result()  # or the process would hang at exit

    def _send(self) -> None:
        spans, self.sent = self.spans[self.sent :], len(self.spans)
        formulas = [prepared(span.text, "display" in span["class"]) for span in spans]
        self.jobs.append(V8_THREAD.submit(self._call, "drawAll", formulas, self.for_print))

    def _call(self, function: str, *arguments: object) -> str:
        return str(self.engine.result().call(function, *arguments))


def _load() -> MiniRacer:
    folder = distribution("django-static-mathjax").locate_file("mathjax/static/mathjax/es5")
    files = [Path(str(folder), f"{name}.js") for name in SCRIPTS.split()]
    scripts = [file.read_text("utf-8") for file in (*files, Path(__file__).with_suffix(".js"))]
    init_mini_racer(flags=(), ignore_duplicate_init=True)  # lets V8 compile in the background
    engine = MiniRacer()
    engine.eval(";\n".join(["var MathJax = {startup: {ready() {}}}", *scripts, "0"]))
    return engine
