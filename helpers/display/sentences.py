"""Sentences with results in them. They go out as Markdown, which nbval compares."""

import re

from IPython.core.error import UsageError
from IPython.core.getipython import get_ipython
from IPython.core.magic import needs_local_scope, no_var_expand
from IPython.display import Markdown, display

from .text import as_markdown

INLINE_VALUE = re.compile(r"`\{python\}(?P<expression>[^`]*)`")


def say(*paragraphs: str) -> None:
    """Show the paragraphs that are not empty, as Markdown."""
    if any(paragraphs):
        display(Markdown("\n\n".join(filter(None, paragraphs))))


@no_var_expand
@needs_local_scope
def say_cell(line: str, cell: str, local_ns: dict[str, object]) -> None:
    """Show the cell as Markdown, with each `{python} expression` replaced by its value.

    A cell that starts with `%%say if condition` is shown only if the condition holds.
    """

    def value_of(expression: str) -> object:
        try:
            return eval(f"({expression}\n)", local_ns)
        except Exception as error:
            error.add_note(f"in: {expression.strip()}")
            raise

    def filled_in(inline: re.Match[str]) -> str:
        return as_markdown(value_of(inline["expression"]))

    if line and not line.startswith("if "):
        raise UsageError("write %%say or %%say if CONDITION, and start the text on the next line")
    if not line or value_of(line.removeprefix("if ")):
        say(INLINE_VALUE.sub(filled_in, cell).rstrip())


if shell := get_ipython():
    shell.register_magic_function(say_cell, "cell", "say")
