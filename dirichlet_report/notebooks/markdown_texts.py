"""The Markdown that a notebook holds: in its Markdown cells, its answers and its outputs.

An answer is a code cell that opens with `%%say`. Its body is Markdown, which it displays with each
`{python} expression` replaced by its value, unless its first line has a condition that is false.
"""

import copy
import re
from collections.abc import Callable
from functools import partial

from nbformat import NotebookNode

from .notebook import Notebook, has_tag

Change = Callable[[int, str], str]  # is given the cell's position, and a text

MARKDOWN = "text/markdown"
ANSWER = re.compile(r"(?P<opening>\s*%%say(?!\S).*\n)(?P<body>(?s:.*))")
EXPRESSION = re.compile(r"`\{python\}[^`]*`")
STAND_IN = "\N{OBJECT REPLACEMENT CHARACTER}"


def is_prose(cell: NotebookNode) -> bool:
    """Is it a Markdown cell, or an answer that has displayed its text?"""
    if cell.cell_type != "code":
        return cell.cell_type == "markdown"
    return bool(ANSWER.match(cell.source)) and any(map(_is_markdown, cell.outputs))


def change_shown(notebook: Notebook, change: Change) -> Notebook:
    """A copy with this change to each text that a reader sees, in order."""
    fields: dict[int, dict[str, object]] = {}
    for index, cell in notebook.cells():
        if cell.cell_type == "markdown":
            fields[index] = {"source": change(index, cell.source)}
        elif cell.cell_type == "code" and not has_tag(cell, "remove-output"):
            outputs = [_changed_output(output, partial(change, index)) for output in cell.outputs]
            fields[index] = {"outputs": outputs}
    return notebook.with_fields(fields)


def change_typed(notebook: Notebook, change: Change) -> Notebook:
    """A copy with this change to each text that an author types, in order."""
    sources = {}
    for index, cell in notebook.cells():
        if cell.cell_type == "markdown":
            sources[index] = change(index, cell.source)
        elif cell.cell_type == "code" and (answer := ANSWER.match(cell.source)):
            body = _around_expressions(answer["body"], partial(change, index))
            sources[index] = answer["opening"] + body
    return notebook.with_sources(sources)


def _is_markdown(output: NotebookNode) -> bool:
    return MARKDOWN in output.get("data", {})


def _changed_output(output: NotebookNode, change: Callable[[str], str]) -> NotebookNode:
    if not _is_markdown(output):
        return output
    output = copy.deepcopy(output)
    output.data[MARKDOWN] = change(output.data[MARKDOWN])
    return output


def _around_expressions(body: str, change: Callable[[str], str]) -> str:
    """The Python is hidden from the change, which would take its % for a TeX comment."""
    expressions = EXPRESSION.findall(body)
    changed = change(EXPRESSION.sub(STAND_IN, body))
    if changed.count(STAND_IN) != len(expressions):  # one was part of a label
        return body
    return re.sub(STAND_IN, lambda _: expressions.pop(0), changed)
