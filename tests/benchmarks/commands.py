"""Whole commands, each in a new process."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from ..support import NOTEBOOKS, ROOT, text_of
from .measure import race, save_photos, seconds

BIN = Path(sys.executable).parent
REPORT = BIN / "dirichlet-report"


def call(*command, cwd):
    env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(command, cwd=cwd, env=env, check=True, capture_output=True)


def report(folder):
    for name in ("notebooks", "data"):
        shutil.copytree(ROOT / name, folder / name)
    copies = [folder / "notebooks" / path.name for path in NOTEBOOKS]

    def same_numbers(*_):
        ours, theirs = (
            set(re.findall(r"0\.\d{5}", " ".join(map(text_of, reports))))
            for reports in ([folder / "report.pdf"], [copy.with_suffix(".pdf") for copy in copies])
        )
        assert ours
        assert ours == theirs

    for work, ours, theirs in (
        ("`dirichlet-report`", [], ["--execute"]),
        ("`dirichlet-report --no-execute`", ["--no-execute"], []),
    ):
        peer = partial(call, BIN / "jupyter", "nbconvert", *theirs, "--to=pdf", *copies, cwd=folder)
        race(work, partial(call, REPORT, *ours, cwd=folder), {"nbconvert": peer}, same_numbers, 3)


def start(folder):
    race("`dirichlet-report --help`", partial(call, REPORT, "--help", cwd=folder))
    for statement in ("import helpers", "from helpers import mle", "from helpers import *"):
        race(f"`{statement}`", partial(call, sys.executable, "-c", statement, cwd=folder))


def large_libraries(folder):
    for number in (1000, 10_000):
        query = save_photos(folder / str(number), number + 1, (64, 64), "jpg")[0]
        command = [REPORT, "--library", query.parent, "--query", query]
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(
            command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.1)
        assert process.returncode == 0
        taken = f"{seconds(time.perf_counter() - started)}, {peak / 1e6:.0f} MB"
        assert f"holds {number:,} images" in text_of(folder / "report.pdf")
        print(f"| `dirichlet-report`, {number:,} images | {taken} | | | |", flush=True)
