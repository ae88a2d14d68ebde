"""Run XeLaTeX, and trace what it complains about back to a cell."""

import os
import re
import subprocess
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from . import ReportError
from .document import Document
from .latex import Writer

MARGIN_POINTS = 60  # anything wider than the text by this much nears the edge of the paper
TIMEOUT_SECONDS = 300
# Keep TeX to its own folder, and its log lines whole.
SETTINGS = {"openin_any": "p", "openout_any": "p", "max_print_line": "10000"}


def typeset(document: Document) -> bytes:
    with TemporaryDirectory(prefix="report-") as name:
        folder = Path(name)
        writer = Writer(folder)
        (folder / "body.tex").write_text(writer.write(document), encoding="utf-8")
        (folder / "report.tex").write_bytes(
            files(__package__).joinpath("template.tex").read_bytes()
        )
        # The first pass only collects the contents. A third is needed if they move the pages.
        _xelatex(folder, writer.places, "-no-pdf")
        for _ in range(2):
            contents = _contents(folder)
            _xelatex(folder, writer.places)
            if _contents(folder) == contents:
                break
        return (folder / "report.pdf").read_bytes()


def _contents(folder: Path) -> list[bytes]:
    return [file.read_bytes() for file in folder.glob("*.toc")]


def _xelatex(folder: Path, places: list[str], *options: str) -> None:
    try:
        result = subprocess.run(
            [
                "xelatex",
                "-no-shell-escape",
                "-halt-on-error",
                "-interaction=batchmode",
                *options,
                "report",
            ],
            cwd=folder,
            env=os.environ | SETTINGS,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise ReportError("XeLaTeX did not finish; is a macro defined by itself?") from None
    log_file = folder / "report.log"
    log = log_file.read_text(encoding="utf-8", errors="replace") if log_file.exists() else ""

    def fail(position: int, cause: str) -> ReportError:
        passed = re.findall(r"^PLACE (\d+)$", log[:position], re.M)
        return ReportError(f"{places[int(passed[-1])] if passed else 'XeLaTeX'}: {cause}")

    if error := re.search(
        r"^! (?:LaTeX Error: )?(.*)\n(?:(?:.*\n){0,12}?(?:l\.\d+|<\w+>) (.*))?", log, re.M
    ):
        near = f" near: {error[2].strip()}" if error[2] else ""
        raise fail(error.start(), f"bad LaTeX: {error[1].rstrip('.')}{near}")
    if result.returncode:
        raise ReportError(f"XeLaTeX failed: {' '.join(result.stderr.split())[-300:]}")
    for overflow in re.finditer(r"^Overfull \\[hv]box \((\d+)", log, re.M):
        if int(overflow[1]) > MARGIN_POINTS:
            raise fail(
                overflow.start(), "something runs off the page. Split it into shorter lines."
            )
    is_final = not options  # the first pass cannot know the labels yet
    if is_final and (lost := re.search(r"Reference `(.*)' on page \d+ undefined", log)):
        raise fail(lost.start(), rf"no formula with a \tag has the label {lost[1]}")
