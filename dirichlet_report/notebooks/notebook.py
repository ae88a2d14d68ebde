"""A notebook as a value: each step returns a new one, and leaves its input as it was."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from nbformat import NotebookNode

NBVAL_RAISES = re.compile(r"^[ \t]*#+[ \t]*NBVAL_RAISES_EXCEPTION\s*$", re.MULTILINE)


@dataclass(frozen=True)
class Notebook:
    """Copies share the cells that they have in common, so nothing may assign into `node`."""

    path: Path
    node: NotebookNode
    dropped: frozenset[int] = frozenset()  # kept in `node`, so that the others keep their numbers

    def cells(self, cell_type: str | None = None) -> Iterator[tuple[int, NotebookNode]]:
        """The cells that have not been dropped, with their positions in the file."""
        for index, cell in enumerate(self.node.cells):
            if index not in self.dropped and cell_type in (None, cell.cell_type):
                yield index, cell

    def where(self, index: int) -> str:
        """How every message names a cell: by its place among all the cells, from 1."""
        return f"{self.path.name}, cell {index + 1}"

    def without(self, indices: Iterable[int]) -> Self:
        return replace(self, dropped=self.dropped.union(indices))

    def without_tagged(self, *tags: str) -> Self:
        return self.without(index for index, cell in self.cells() if has_tag(cell, *tags))

    def with_fields(self, changes: Mapping[int, Mapping[str, object]]) -> Self:
        """A copy in which the cell at each of these positions has these fields replaced."""
        cells = list(self.node.cells)
        for index, fields in changes.items():
            cells[index] = NotebookNode({**cells[index], **fields})
        return replace(self, node=NotebookNode(self.node, cells=cells))

    def with_sources(self, sources: Mapping[int, str]) -> Self:
        return self.with_fields({index: {"source": text} for index, text in sources.items()})

    def with_metadata(self, metadata: Mapping[str, object]) -> Self:
        return replace(self, node=NotebookNode(self.node, metadata=NotebookNode(metadata)))

    def with_outputs_of(self, other: Notebook) -> Self:
        """`other` is another copy of this notebook, which has been run."""
        results = {
            index: {"outputs": cell.outputs, "execution_count": cell.execution_count}
            for index, cell in other.cells("code")
        }
        return self.with_fields(results)


def has_tag(cell: NotebookNode, *tags: str) -> bool:
    return any(tag in cell.metadata.get("tags", ()) for tag in tags)


def is_run(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and not has_tag(cell, "interactive", "skip-execution")


def may_raise(cell: NotebookNode) -> bool:
    is_tagged = has_tag(cell, "raises-exception", "nbval-raises-exception")
    return is_tagged or bool(NBVAL_RAISES.search(cell.source))


def has_been_run(cell: NotebookNode) -> bool:
    """Some editors store outputs and no count."""
    return cell.execution_count is not None or bool(cell.outputs)


def with_plain_newlines(source: str) -> str:
    return source.replace("\r\n", "\n").replace("\r", "\n")
