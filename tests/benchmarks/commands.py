"""Whole commands, each in a new process."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from subprocess import DEVNULL

import psutil

from ..support import NOTEBOOKS, ROOT, text_of
from .measure import race, save_photos, seconds

BIN = Path(sys.executable).parent
REPORT = BIN / "dirichlet-report"
LINK_TO_ANCHOR = re.compile(r"\[([^][\n]+)\]\(#[^)\n]+\)")


def call(*command, cwd):
    env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(command, cwd=cwd, env=env, check=True, capture_output=True)


def report(folder):
    for name in ("notebooks", "data"):
        shutil.copytree(ROOT / name, folder / name)
    copies = [folder / "notebooks" / path.name for path in NOTEBOOKS]
    for copy in copies:  # Quarto stops at a link to one of JupyterLab's anchors
        copy.write_text(LINK_TO_ANCHOR.sub(r"\1", copy.read_text()))

    def same_numbers(*_):
        ours, theirs = (
            set(re.findall(r"0\.\d{5}", " ".join(map(text_of, reports))))
            for reports in ([folder / "report.pdf"], [copy.with_suffix(".pdf") for copy in copies])
        )
        assert theirs
        assert theirs <= ours  # Quarto prints figures as pixels, so it lacks the numbers in them

    def nbconvert(*options):
        call(BIN / "jupyter", "nbconvert", *options, "--to=pdf", *copies, cwd=folder)

    def quarto():
        for copy in copies:
            call("quarto", "render", copy, "--to", "typst", cwd=folder)

    for options, peer, needs, job in (
        ([], "nbconvert", ["pandoc", "xelatex"], partial(nbconvert, "--execute")),
        (["--no-execute"], "nbconvert", ["pandoc", "xelatex"], nbconvert),
        (["--no-execute"], "Quarto", ["quarto"], quarto),
    ):
        work = f"`{' '.join([REPORT.name, *options])}`"
        if all(map(shutil.which, needs)):
            race(work, partial(call, REPORT, *options, cwd=folder), {peer: job}, same_numbers)
        else:
            print(f"| {work} | | {peer} | skipped: needs {' and '.join(needs)} | |")


def long_notebook(folder):
    notebook = json.loads(NOTEBOOKS[2].read_bytes())
    for times in (1, 10):
        (folder / "n.ipynb").write_text(json.dumps(notebook | {"cells": notebook["cells"] * times}))
        watch(f"`--no-execute`, notebook 03 × {times}", [REPORT, "--no-execute", "n.ipynb"], folder)


def first_pdf(folder):
    for installer, uv in (("pip", ""), ("uv", shutil.which("uv"))):
        work = f"`make report` in a fresh clone, with {installer}"
        if uv is None:
            print(f"| {work} | skipped: needs uv | | | |")
            continue
        call("git", "clone", ROOT, installer, cwd=folder)
        watch(work, ["make", "report", f"UV={uv}"], folder / installer)


def upkeep(folder):
    """In a clone that borrows this environment, since a refresh writes to the notebooks."""
    call("git", "clone", ROOT, ".", cwd=folder)
    already_set_up = "--assume-old=.venv/has-report", "--assume-old=.venv/has-lab"
    for target in ("refresh", "check"):
        make = partial(call, "make", target, f"BIN={BIN}", *already_set_up, cwd=folder)
        race(f"`make {target}`", make)


def watch(work, command, folder):
    """One run, with the peak memory of the command and its children together."""
    started, peak = time.perf_counter(), 0
    with (folder / "messages").open("w") as messages:
        process = psutil.Popen(command, cwd=folder, stdout=DEVNULL, stderr=messages)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.05)
    assert process.returncode == 0, (folder / "messages").read_text()
    taken = f"{seconds(time.perf_counter() - started)}, {peak / 1e6:.0f} MB"
    print(f"| {work} | {taken} | | | |", flush=True)


def start(folder):
    race("`dirichlet-report --help`", partial(call, REPORT, "--help", cwd=folder))
    for statement in ("import helpers", "from helpers import mle", "from helpers import *"):
        race(f"`{statement}`", partial(call, sys.executable, "-c", statement, cwd=folder))


def large_libraries(folder):
    for number in (1000, 10_000):
        query = save_photos(folder / str(number), number + 1, (64, 64), "jpg")[0]
        command = [REPORT, "--library", query.parent, "--query", query]
        watch(f"`dirichlet-report`, {number:,} images", command, folder)
        assert f"{number} library images" in text_of(folder / "report.pdf").replace(",", "")
