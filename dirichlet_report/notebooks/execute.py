"""Run one notebook's cells in a kernel that has been started."""

import copy
import time
from contextlib import suppress
from queue import Empty
from typing import Any

import zmq
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from .. import ReportError
from .kernels import SILENT
from .limit import Tally
from .notebook import Notebook, is_run, may_raise

STARTUP_SECONDS, OUTPUT_SECONDS = 120, 600


class StartError(ReportError):
    """The kernel never answered, so no cell has run."""


class CellError(ReportError):
    """`notebook` holds the outputs of the cells before the one at `index`, which failed."""

    def __init__(self, notebook: Notebook, index: int, cause: str) -> None:
        super().__init__(f"{notebook.where(index)}: {cause}")
        self.notebook = notebook
        self.index = index


async def execute(notebook: Notebook, manager: AsyncKernelManager, timeout: int | None) -> Notebook:
    """A copy with new outputs. `timeout` is in seconds, for each cell."""
    notebook = copy.deepcopy(notebook)  # nbclient writes into the cells
    cells = [(index, cell) for index, cell in notebook.cells() if is_run(cell)]
    client = _LimitedClient(
        notebook.node,
        km=manager,
        timeout=timeout,
        iopub_timeout=OUTPUT_SECONDS,
        raise_on_iopub_timeout=True,
        record_timing=False,
        log=SILENT,
    )
    client.kc = channels = manager.client()
    channels.context.setsockopt(zmq.RCVHWM, 0)  # or output that we are slow to read is dropped
    # The heartbeat's thread misses a stop that comes at once, and the manager watches the process.
    channels.start_channels(stdin=False, hb=False)
    try:
        if not await _has_started(channels):
            cause = f"its kernel, {manager.kernel_name}, did not start"
            raise StartError(f"{notebook.path.name}: {cause}")
        for index, cell in cells:
            cell.update(outputs=[], execution_count=None)
            if failure := await client.attempt(cell, index):
                raise CellError(notebook, index, failure)
    finally:
        channels.stop_channels()
    return notebook


async def _has_started(channels: AsyncKernelClient) -> bool:
    """Once one message has come, none is missed. `wait_for_ready` would then idle for 0.2 s."""
    deadline = time.monotonic() + STARTUP_SECONDS
    while await channels.is_alive() and time.monotonic() < deadline:
        channels.kernel_info()
        with suppress(Empty):
            await channels.get_iopub_msg(timeout=0.2)
            return True
    return False


class _LimitedClient(NotebookClient):
    """Stops a cell whose output passes a limit, since the cell may never end."""

    tally: Tally

    async def attempt(self, cell: NotebookNode, index: int) -> str | None:
        """Run the cell. If it fails, say why."""
        self.tally = Tally()
        self.allow_errors = may_raise(cell)
        try:
            await self.async_execute_cell(cell, index, self.code_cells_executed + 1)
        except CellExecutionError as error:
            message = " ".join(error.evalue.split())[:600] or "see the cell in JupyterLab"
            return f"{error.ename}: {message}"
        except CellTimeoutError:
            return "it did not finish in time"
        except DeadKernelError:  # also nbclient's word for having been stopped
            return self.tally.excess or "the kernel died"
        return self.tally.excess

    def output(self, outs: list[NotebookNode], msg: dict[str, Any], *place: Any) -> Any:  # noqa: ANN401
        self.tally.add(msg["content"])
        if self.tally.excess and self.task_poll_for_reply:
            self.task_poll_for_reply.cancel()
        return super().output(outs, msg, *place)

    def clear_output(self, outs: list[NotebookNode], msg: dict[str, Any], cell_index: int) -> None:
        if not self.tally.excess:
            self.tally = Tally()
        super().clear_output(outs, msg, cell_index)
