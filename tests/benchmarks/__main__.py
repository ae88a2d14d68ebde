"""python -m tests.benchmarks [GROUP ...] prints the figures of docs/performance.md."""

import os
import platform
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from . import commands, functions

GROUPS = {
    "report": commands.report,
    "loading": functions.loading,
    "scores": functions.scores,
    "precision": functions.precision,
    "long": commands.long_notebook,
    "clone": commands.first_pdf,
    "upkeep": commands.upkeep,
    "start": commands.start,
    "large": commands.large_libraries,
}

print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()}\n")
print("| Work | Ours | Peer | Peer's time | Ratio |\n|:--|--:|:--|--:|--:|")
for group in sys.argv[1:] or GROUPS:
    with TemporaryDirectory() as folder:
        GROUPS[group](Path(folder))
