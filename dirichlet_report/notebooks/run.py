"""Run notebooks side by side, each in a new kernel of this Python environment."""

import asyncio
import copy
import os
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from subprocess import DEVNULL
from threading import Event
from typing import Any

import zmq
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from .. import ReportError
from .files import MOST_TEXT, TOO_MUCH_TEXT
from .notebook import Notebook

KERNELS_AT_ONCE = 4
KERNEL_OPTIONS = [
    "--InteractiveShell.display_page=True",  # what `len?` shows becomes an output
    "--HistoryManager.enabled=False",
]


class _Client(NotebookClient):
    printed = 0  # characters, by the current cell

    def output(self, outs: list[NotebookNode], msg: dict[str, Any], *place: Any) -> Any:  # noqa: ANN401
        self.printed = len(msg["content"].get("text", "")) + (self.printed if outs else 0)
        if self.printed > MOST_TEXT and self.task_poll_for_reply:
            self.task_poll_for_reply.cancel()
        return super().output(outs, msg, *place)


@contextmanager
def running(book: list[Notebook], figure_format: str) -> Iterator[Iterator[Notebook]]:
    """Give a copy of each notebook with its outputs, in turn, while the others still run.

    The first failure stops every kernel, and so does leaving the context.
    """
    print(f"Running {', '.join(notebook.path.name for notebook in book)}", file=sys.stderr)
    book = [copy.deepcopy(notebook).without_tagged("interactive") for notebook in book]
    stop: Future[None] = Future()
    ran = [Event() for _ in book]  # set before its kernel exits, which takes a while

    def run_one(notebook: Notebook, has_run: Event) -> None:
        # ZeroMQ needs this loop, which is not the default on Windows.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(_run_until(stop, notebook, figure_format, has_run))

    def in_turn(jobs: list[Future[None]]) -> Iterator[Notebook]:
        for notebook, has_run in zip(book, ran, strict=True):
            while not has_run.wait(timeout=0.1):  # an endless wait ignores Ctrl-C on Windows
                for job in filter(Future.done, jobs):
                    job.result()
            yield notebook

    pool = ThreadPoolExecutor(KERNELS_AT_ONCE)
    try:
        yield in_turn([pool.submit(run_one, *pair) for pair in zip(book, ran, strict=True)])
    finally:
        usual = signal.signal(signal.SIGINT, signal.SIG_IGN)  # a second Ctrl-C must not stop this
        stop.set_result(None)
        pool.shutdown(cancel_futures=True)
        signal.signal(signal.SIGINT, usual)


async def _run_until(
    stop: Future[None], notebook: Notebook, figure_format: str, has_run: Event
) -> None:
    environment = os.environ | {"REPORT_FIGURES": figure_format}
    environment.pop("MPLBACKEND", None)  # any backend but the kernel's own would lose figures
    # The kernels already fill the processors; more threads would only wait for each other.
    environment.setdefault("OPENBLAS_NUM_THREADS", "1")
    options = [*KERNEL_OPTIONS, f"--InlineBackend.figure_formats={figure_format}"]
    # With no folders to search, the only kernel is the one of this interpreter.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    await manager.start_kernel(
        cwd=notebook.path.parent,
        env=environment,
        extra_arguments=options,
        stdout=DEVNULL,
        stderr=DEVNULL,
    )
    try:
        work = asyncio.create_task(_execute(notebook, manager))
        await asyncio.wait([work, asyncio.wrap_future(stop)], return_when=asyncio.FIRST_COMPLETED)
        if work.done():
            work.result()
            has_run.set()
            await manager.shutdown_kernel()
    finally:
        if manager.has_kernel:
            await manager.shutdown_kernel(now=True)


async def _execute(notebook: Notebook, manager: AsyncKernelManager) -> None:
    client = _Client(notebook.node, km=manager, record_timing=False)
    client.iopub_timeout, client.raise_on_iopub_timeout = 600, True
    client.kc = channels = manager.client()
    channels.context.setsockopt(zmq.RCVHWM, 0)  # or output that we are slow to read is dropped
    channels.start_channels()
    channels.allow_stdin = False
    index = 0
    try:
        await channels.wait_for_ready(timeout=120)
        for index, cell in notebook.cells():
            await client.async_execute_cell(cell, index, client.code_cells_executed + 1)
    except CellExecutionError as error:
        cause = " ".join(error.evalue.split())[:600] or "see the cell in JupyterLab"
        raise ReportError(f"{notebook.where(index)}: {error.ename}: {cause}") from None
    except CellTimeoutError:
        raise ReportError(f"{notebook.where(index)}: not all of its output arrived") from None
    except (DeadKernelError, RuntimeError):
        if (task := asyncio.current_task()) and task.cancelling():
            return  # nbclient reports being stopped as a dead kernel
        cause = TOO_MUCH_TEXT if client.printed > MOST_TEXT else "the kernel died"
        raise ReportError(f"{notebook.where(index)}: {cause}") from None
    finally:
        channels.stop_channels()
