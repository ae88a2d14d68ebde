"""What to say before a report is made of the outputs that notebooks store."""

from .. import warn
from .notebook import Notebook, has_been_run, is_run


def warn_of_unrun_code(book: list[Notebook]) -> None:
    for notebook in book:
        # A cell that is there for its output alone gets a note on the page, and its own warning.
        unrun = [
            index
            for index, cell in notebook.without_tagged("hide-input").cells()
            if is_run(cell) and cell.source.strip() and not has_been_run(cell)
        ]
        if unrun:
            numbers = ", ".join(str(index + 1) for index in unrun)
            where = f"{notebook.path.name}, {'cells' if len(unrun) > 1 else 'cell'} {numbers}"
            warn(where, "this code has not been run, so the report shows no output for it")
