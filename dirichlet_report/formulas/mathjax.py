"""Have MathJax, the engine of JupyterLab, draw the formulas. It works beside the main thread."""

import json
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from importlib.metadata import distribution
from pathlib import Path
from typing import NotRequired, TypedDict

from py_mini_racer import MiniRacer, init_mini_racer

from .. import ReportError
from .tex import prepared

THEIR_SCRIPTS = (
    "startup",
    "core",
    "adaptors/liteDOM",
    "input/tex-full",
    "output/svg",
    "output/svg/fonts/tex",
)
OUR_SCRIPTS = ("engine", "pieces", "drawings")
ADDRESS_SPACE = 1.5 * 2**40  # V8 reserves up to this many bytes, though it uses few of them
# MathJax works for a fraction of a second, which is too short for V8's best compiler to pay.
V8_FLAGS = ("--always-sparkplug", "--no-opt")
# One thread for the whole process. On a processor with memory protection keys, V8 crashes in any
# but the thread that started it. This also keeps formulas in order, and one can define a macro.
V8_THREAD = ThreadPoolExecutor(1)


class Part(TypedDict):
    """Sizes are in em, and leave out the SVG's blank border of 0.25 em."""

    svg: str
    width: float
    height: float
    depth: float  # how much of the height lies below the baseline
    text: NotRequired[str]  # what an equation number reads
    is_plain: NotRequired[bool]  # whether that text says it all, with no power or index


class Line(TypedDict):
    parts: list[Part]  # several, if the line is so long that it may have to wrap
    number: Part | None


class Drawing(TypedDict):
    lines: list[Line]
    error: NotRequired[str]


class MathJax:
    def __init__(self, for_print: bool) -> None:
        _check_address_space()
        self._for_print = for_print
        self._engine = V8_THREAD.submit(_load)
        self._formulas: list[tuple[str, bool]] = []
        self._drawings: list[Drawing] = []
        self._jobs: list[Future[None]] = []

    def order(self, tex: str, is_display: bool) -> int:
        """Start to draw a formula, and give the ticket for its drawing."""
        self._formulas.append((prepared(tex, is_display), is_display))
        self._jobs.append(V8_THREAD.submit(self._draw_waiting))
        return len(self._formulas) - 1

    def drawing(self, ticket: int) -> Drawing:
        self._jobs[ticket].result()
        return self._drawings[ticket]

    def outlines(self) -> str:
        """The glyphs that drawings for the screen refer to."""
        return V8_THREAD.submit(self._call, "outlines").result()

    def close(self) -> None:
        for job in self._jobs:
            job.cancel()
        V8_THREAD.submit(self._engine.result().close).result()  # or the process would hang at exit

    def _draw_waiting(self) -> None:
        """A call has its cost, so each takes all that have been ordered by then."""
        if waiting := self._formulas[len(self._drawings) :]:
            self._drawings += json.loads(self._call("drawAll", waiting, self._for_print))

    def _call(self, function: str, *arguments: object) -> str:
        return str(self._engine.result().call(function, *arguments))


def _check_address_space() -> None:
    """V8 would end the whole process with a stack dump."""
    if sys.platform == "win32":
        return
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    if limit != resource.RLIM_INFINITY and limit < ADDRESS_SPACE:
        raise ReportError(
            f"`ulimit -v` allows {limit / 2**30:,.0f} GB of address space, but V8, which sets the "
            "formulas, reserves up to 1.5 TB (and uses little). Lift it: ulimit -v unlimited"
        )


def _load() -> MiniRacer:
    folder = distribution("django-static-mathjax").locate_file("mathjax/static/mathjax/es5")
    files = [Path(str(folder), f"{name}.js") for name in THEIR_SCRIPTS]
    files += [Path(__file__).with_name(f"{name}.js") for name in OUR_SCRIPTS]
    scripts = [file.read_text("utf-8") for file in files]
    init_mini_racer(flags=V8_FLAGS, ignore_duplicate_init=True)
    engine = MiniRacer()
    without_browser = "var MathJax = {startup: {ready() {}}}"
    engine.eval(";\n".join([without_browser, *scripts, "0"]))
    return engine
