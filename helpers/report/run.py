"""Run notebooks side by side, each in a new kernel of this Python environment."""

import asyncio
import os
import signal
import subprocess
import sys
import time
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from . import ReportError
from .notebooks import Notebook

KERNELS_AT_ONCE = 4
KERNEL_OPTIONS = [
    "--InlineBackend.figure_formats=retina",
    "--InteractiveShell.display_page=True",  # what `len?` shows becomes an output
    "--HistoryManager.enabled=False",
]
# At its usual pace the garbage collector takes a tenth of a short run, mostly during imports.
COLLECT_LESS = "__import__('gc').set_threshold(50_000)"


class _Client(NotebookClient):
    def output(
        self,
        outs: list[NotebookNode],
        msg: dict[str, Any],
        *place: Any,  # noqa: ANN401
    ) -> NotebookNode | None:
        """Pass progress bars, which redraw their line, on to the terminal."""
        if msg["content"].get("name") == "stderr" and msg["content"]["text"].startswith("\r"):
            print(msg["content"]["text"], end="", file=sys.stderr, flush=True)
        return super().output(outs, msg, *place)


def run(notebooks: list[Notebook], vector_figures: bool) -> None:
    """Fill in the outputs, in memory. The first failure stops every kernel."""
    environment = os.environ | {"REPORT_FIGURES": "pdf" if vector_figures else "png"}
    environment.pop("MPLBACKEND", None)  # any backend but the kernel's own would lose figures
    # The kernels already fill the processors; more threads would only wait for each other.
    environment.setdefault("OPENBLAS_NUM_THREADS", "1")
    print(f"Running {', '.join(notebook.path.name for notebook in notebooks)}", file=sys.stderr)
    asyncio.run(_run_all(notebooks, environment))


async def _run_all(notebooks: list[Notebook], environment: dict[str, str]) -> None:
    managers: list[AsyncKernelManager] = []
    turns = asyncio.Semaphore(KERNELS_AT_ONCE)

    async def run_one(notebook: Notebook) -> None:
        async with turns:
            # With no folders to search, the only kernel is the one of this interpreter.
            specs = KernelSpecManager(kernel_dirs=[])
            managers.append(manager := AsyncKernelManager(kernel_spec_manager=specs))
            await _execute(notebook, manager, environment)
            await manager.shutdown_kernel()

    tasks = [asyncio.create_task(run_one(notebook)) for notebook in notebooks]
    try:
        await asyncio.gather(*tasks)
    finally:
        usual = signal.signal(signal.SIGINT, signal.SIG_IGN)  # a second Ctrl-C must not stop this
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        for manager in managers:
            if manager.has_kernel:
                await manager.shutdown_kernel(now=True)
        signal.signal(signal.SIGINT, usual)


async def _execute(
    notebook: Notebook, manager: AsyncKernelManager, environment: dict[str, str]
) -> None:
    started = time.monotonic()
    await manager.start_kernel(
        cwd=notebook.path.parent,
        env=environment,
        extra_arguments=KERNEL_OPTIONS,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    client = _Client(notebook.node, km=manager, record_timing=False)
    client.kc = channels = manager.client()
    channels.start_channels()
    channels.allow_stdin = False
    index = 0
    try:
        await channels.wait_for_ready(timeout=120)
        channels.execute(COLLECT_LESS, silent=True)
        for index, cell in notebook.cells():
            await client.async_execute_cell(cell, index, client.code_cells_executed + 1)
    except CellExecutionError as error:
        cause = " ".join(error.evalue.split())[:600] or "see the cell in JupyterLab"
        raise ReportError(f"{notebook.where(index)}: {error.ename}: {cause}") from None
    except (DeadKernelError, RuntimeError):
        if (task := asyncio.current_task()) and task.cancelling():
            raise asyncio.CancelledError from None  # nbclient reports Ctrl-C as a dead kernel
        raise ReportError(f"{notebook.where(index)}: the kernel died") from None
    finally:
        channels.stop_channels()
    print(f"  {notebook.path.name} took {time.monotonic() - started:.1f} s", file=sys.stderr)
