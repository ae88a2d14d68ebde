"""Run a notebook in this process, which is far quicker than a kernel."""

import re
from types import SimpleNamespace

import matplotlib as mpl
import nbformat
import numpy as np
from bs4 import BeautifulSoup
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from ..support import NOTEBOOKS


def is_collapsed(cell):
    return cell.metadata.get("jupyter", {}).get("source_hidden", False)


def code_cells(number, **edits):
    """With the first assignment to each of these names replaced."""
    cells = [c for c in nbformat.read(NOTEBOOKS[number - 1], 4).cells if c.cell_type == "code"]
    for name, value in edits.items():
        assignment = re.compile(rf"(?m)^{name} = .*")
        cell = next(cell for cell in cells if assignment.search(cell.source))
        line = f"{name} = {value!r}".replace("\\", r"\\")
        cell.source = assignment.sub(line, cell.source, count=1)
    return cells


def run_cells(cells, forget_collapsed=False):
    """The names that the cells define, and as `text` what they say.

    With `forget_collapsed`, every cell runs as if the collapsed ones before it had been deleted.
    """
    shell = InteractiveShell.instance()
    names = {"get_ipython": lambda: shell}
    with capture_output() as shown, np.printoptions(), np.errstate(), mpl.rc_context():
        for cell in cells:
            scope = dict(names) if forget_collapsed and is_collapsed(cell) else names
            try:
                exec(shell.transform_cell(cell.source), _as_user_namespace(shell, scope))
            except Exception as error:
                error.add_note(cell.source)
                raise
    markdown = " ".join(output.data.get("text/markdown", "") for output in shown.outputs)
    in_one_line = re.sub(r"\n(?:> )?", " ", markdown)
    text = BeautifulSoup(in_one_line, "html.parser").text.replace("**", "")
    return SimpleNamespace(names, text=text)


def run_notebook(number, **edits):
    return run_cells(code_cells(number, **edits))


def _as_user_namespace(shell, scope):
    shell.user_ns = scope  # where a cell magic looks for names
    return scope
