"""Which kernel a notebook runs in, and how that is started."""

import logging
import os
from subprocess import DEVNULL

import zmq
from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpecManager, NoSuchKernel
from jupyter_client.manager import AsyncKernelManager

from .. import ReportError, warn
from .notebook import Notebook

IPYKERNEL_OPTIONS = [
    "--InteractiveShell.display_page=True",  # what `len?` shows becomes an output
    "--HistoryManager.enabled=False",
]
# jupyter_client logs a traceback for each failure that it also raises.
SILENT = logging.Logger(__name__, level=logging.CRITICAL)


def choose(notebook: Notebook) -> str:
    """The kernel that the notebook names. `python3` is always that of this environment."""
    name = notebook.node.metadata.get("kernelspec", {}).get("name", "")
    if name == NATIVE_KERNEL_NAME or _is_installed(name):
        return name
    if not _is_python(notebook):
        cause = f"its kernel, {name}, is not installed" if name else "it names no kernel"
        advice = "Use --no-execute to export its stored outputs."
        raise ReportError(f"{notebook.path.name}: {cause}. {advice}")
    if name:
        warn(notebook.path.name, f"its kernel, {name}, is not installed, so it runs in this Python")
    return NATIVE_KERNEL_NAME


async def start(name: str, notebook: Notebook, figure_format: str) -> AsyncKernelManager:
    # With no folders to search, the only kernel is the one of this interpreter.
    specs = KernelSpecManager(kernel_dirs=[]) if name == NATIVE_KERNEL_NAME else KernelSpecManager()
    manager = AsyncKernelManager(
        kernel_name=name,
        kernel_spec_manager=specs,
        transport_encryption="auto" if zmq.has("curve") else "disabled",
        log=SILENT,
    )
    options = []
    if any("ipykernel" in word for word in specs.get_kernel_spec(name).argv):
        options = [*IPYKERNEL_OPTIONS, f"--InlineBackend.figure_formats={figure_format}"]
    try:
        await manager.start_kernel(
            cwd=notebook.path.parent,
            env=_environment(figure_format),
            extra_arguments=options,
            stdout=DEVNULL,
            stderr=DEVNULL,
        )
    except OSError as error:
        await manager.cleanup_resources()
        cause = f"its kernel, {name}, did not start: {error}"
        raise ReportError(f"{notebook.path.name}: {cause}") from None
    return manager


def _is_installed(name: str) -> bool:
    try:
        KernelSpecManager(log=SILENT).get_kernel_spec(name)
    except NoSuchKernel:
        return False
    return True


def _is_python(notebook: Notebook) -> bool:
    kernel = notebook.node.metadata.get("kernelspec", {})
    language = kernel.get("language") or notebook.node.metadata.get("language_info", {}).get("name")
    return "python" in str(language or kernel.get("name") or "python").lower()


def _environment(figure_format: str) -> dict[str, str]:
    environment = os.environ | {"REPORT_FIGURES": figure_format}
    environment.pop("MPLBACKEND", None)  # any backend but the kernel's own would lose figures
    environment.pop("PYTEST_CURRENT_TEST", None)  # ipykernel would drop a subprocess's output
    environment.setdefault("PYTHONHASHSEED", "0")  # so that a set prints alike in every run
    # The kernels already fill the processors; more threads would only wait for each other.
    environment.setdefault("OPENBLAS_NUM_THREADS", "1")
    return environment
