"""Run notebooks side by side, each in a new kernel."""

import asyncio
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from . import kernels
from .execute import StartError, execute
from .notebook import Notebook

KERNELS_AT_ONCE = 4
AS_IN_JUPYTERLAB = "png"  # the format of figures that are stored


@contextmanager
def running(book: list[Notebook], figure_format: str) -> Iterator[Iterator[Notebook]]:
    """Give a copy of each notebook with new outputs, in turn, while the others still run.

    The first failure in any of them is raised. Leaving the context stops every kernel.
    """
    with started(book, figure_format) as results:
        print(f"Running {', '.join(notebook.path.name for notebook in book)}", file=sys.stderr)
        yield (outcome(result, watched=results) for result in results)


@contextmanager
def started(
    book: list[Notebook], figure_format: str, timeout: int | None = None
) -> Iterator[list[Future[Notebook]]]:
    """The results to come. Leaving the context stops every kernel."""
    jobs = [_Job(notebook, kernels.choose(notebook), figure_format, timeout) for notebook in book]
    pool = ThreadPoolExecutor(KERNELS_AT_ONCE)
    try:
        for job in jobs:
            pool.submit(job.run)
        yield [job.result for job in jobs]
    finally:
        usual = signal.signal(signal.SIGINT, signal.SIG_IGN)  # a second Ctrl-C must not stop this
        pool.shutdown(wait=False, cancel_futures=True)
        for job in jobs:
            job.stop.set_result(None)
        pool.shutdown()
        signal.signal(signal.SIGINT, usual)


def outcome(result: Future[Notebook], watched: list[Future[Notebook]]) -> Notebook:
    """Wait for one result, unless one of the `watched` fails first."""
    pending = {result, *watched}
    while result in pending:
        # An endless wait ignores Ctrl-C on Windows.
        done, pending = wait(pending, timeout=0.1, return_when=FIRST_COMPLETED)
        for finished in done:
            finished.result()
    return result.result()


@dataclass(frozen=True)
class _Job:
    notebook: Notebook
    kernel_name: str
    figure_format: str
    timeout: int | None
    result: Future[Notebook] = field(default_factory=Future)
    stop: Future[None] = field(default_factory=Future)

    def run(self) -> None:
        try:
            # ZeroMQ needs this loop, which is not the default on Windows.
            with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
                try:
                    runner.run(self._run_until_stopped())
                except StartError:
                    # Another program can take a port between our choosing it and the kernel's use.
                    runner.run(self._run_until_stopped())
        except Exception as error:
            if not self.result.done():
                self.result.set_exception(error)

    async def _run_until_stopped(self) -> None:
        manager = await kernels.start(self.kernel_name, self.notebook, self.figure_format)
        work = asyncio.create_task(execute(self.notebook, manager, self.timeout))
        try:
            either: list[asyncio.Future[Any]] = [work, asyncio.wrap_future(self.stop)]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if work.done():
                self.result.set_result(work.result())  # now, as a kernel takes a while to exit
                await manager.shutdown_kernel()
        finally:
            # End the work first. It would fail at the kernel's death, with no one to hear of it.
            work.cancel()
            await asyncio.gather(work, return_exceptions=True)
            if manager.has_kernel:
                await manager.shutdown_kernel(now=True)
