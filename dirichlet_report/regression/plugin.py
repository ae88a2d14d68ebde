"""A pytest plugin: nbval collects and compares the cells, which run just as in a refresh.

nbval's own way of running them misses `clear_output`, updated displays and `len?`, ignores a
final semicolon, and goes on after an error.
"""

import difflib
from collections.abc import Generator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

import pytest
from nbformat import NotebookNode
from nbval.plugin import IPyNbCell, IPyNbFile, coalesce_streams, nocolors

from .. import ReportError, coursework
from ..notebooks import files, kernels, run
from ..notebooks.execute import CellError
from ..notebooks.notebook import Notebook, has_been_run, is_run
from .likeness import look_alike
from .outputs import comparable

Collectors = Sequence[pytest.Collector]
ADVICE = "If the change is meant, store the new outputs with `make refresh`."
DIFF_LINES, DIFF_WIDTH = 24, 400
RESULTS = pytest.StashKey[dict[Path, Future[Notebook]]]()


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, Collectors, Collectors]:
    collectors = yield
    if not any(isinstance(collector, IPyNbFile) for collector in collectors):
        return collectors
    return [CheckedNotebook.from_parent(parent, path=file_path)]


def _is_scratch(path: Path) -> bool:
    """Is it beside the report's notebooks, where a plain refresh does not touch it?"""
    report = [notebook.resolve() for notebook in coursework.default_notebooks()]
    return path.resolve().is_relative_to(report[0].parent) and path.resolve() not in report


class CheckedNotebook(IPyNbFile):  # type: ignore[misc]
    notebook: Notebook
    has_failed = False

    def collect(self) -> list[CheckedCell]:
        if _is_scratch(self.path) and not self.session.isinitpath(self.path):
            pytest.skip(f"{self.path.name} is no part of the report; name it to have it checked")
        try:
            notebook = files.read(self.path)
            kernels.choose(notebook)
        except ReportError as error:
            raise self.CollectError(str(error)) from None
        # nbval counts only code cells, from 0. We name a cell as the command does.
        indices = [index for index, _ in notebook.cells("code")]
        found = dict(zip(indices, super().collect(), strict=True))
        self.notebook = notebook.without(index for index in found if found[index].options["skip"])
        return [
            CheckedCell.from_parent(
                self,
                name=f"cell {index + 1}",
                cell_num=index,
                cell=cell,
                options=found[index].options,
            )
            for index, cell in self.notebook.cells()
            if is_run(cell) and cell.source.strip()
        ]

    def setup(self) -> None:
        """The first notebook starts them all, so that they run side by side."""
        self.setup_sanitize_files()
        if RESULTS not in self.session.stash:
            self.session.stash[RESULTS] = _start_all(self.session)

    def results(self, index: int) -> list[NotebookNode]:
        """The new outputs of a cell."""
        result = self.session.stash[RESULTS][self.path]
        try:
            notebook = run.outcome(result, watched=[])
        except ReportError as error:
            if isinstance(error, CellError) and index < error.index:
                return error.notebook.node.cells[index].outputs
            if self.has_failed:
                pytest.skip("the notebook stopped at an earlier cell")
            self.has_failed = True
            raise
        return notebook.node.cells[index].outputs


def _start_all(session: pytest.Session) -> dict[Path, Future[Notebook]]:
    cells = [item for item in session.items if isinstance(item, CheckedCell)]
    book = {cell.path: cell.parent.notebook for cell in cells}
    timeout = round(session.config.option.nbval_cell_timeout)
    stack = ExitStack()
    session.config.add_cleanup(stack.close)
    results = stack.enter_context(run.started([*book.values()], run.AS_IN_JUPYTERLAB, timeout))
    return dict(zip(book, results, strict=True))


class CheckedCell(IPyNbCell):  # type: ignore[misc]
    def runtest(self) -> None:
        outputs = self.parent.results(self.cell_num)
        if not self.options["check"]:
            return
        if not has_been_run(self.cell):
            raise self._failure("it has no stored output to compare. Run `make refresh`.")
        self.colors = nocolors  # nbval would colour even a log file
        new, new_pictures = comparable(outputs)
        stored, stored_pictures = comparable(self.cell.outputs)
        if not self.compare_outputs(coalesce_streams(new), coalesce_streams(stored)):
            details = "\n".join(self.comparison_traceback)
            raise self._failure(f"its output has changed. {ADVICE}\n{details}")
        is_same_number = len(new_pictures) == len(stored_pictures)
        likenesses = map(look_alike, new_pictures, stored_pictures, strict=True)
        if not (is_same_number and all(likenesses)):
            raise self._failure(f"a figure has changed. {ADVICE}")

    def format_output_compare(self, key: str, left: object, right: object) -> None:
        """nbval's own account does not say which side is the stored one."""
        stored, new = str(left).splitlines(), str(right).splitlines()
        lines = difflib.unified_diff(stored, new, "stored", "now", n=0, lineterm="")
        self.comparison_traceback += [line[:DIFF_WIDTH] for line in islice(lines, DIFF_LINES)]

    def _failure(self, cause: str) -> ReportError:
        return ReportError(f"{self.parent.notebook.where(self.cell_num)}: {cause}")

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException]) -> object:
        if isinstance(excinfo.value, ReportError):
            return str(excinfo.value)
        return pytest.Item.repr_failure(self, excinfo)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.parent.notebook.where(self.cell_num)
