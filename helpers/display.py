"""Put sentences, tables, figures and source code into a notebook.

All text goes out as Markdown, which nbval compares and every exporter keeps.
"""

import inspect
import io
import os
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from IPython.display import Markdown, display

if TYPE_CHECKING:
    from ipywidgets import Widget
    from matplotlib.figure import Figure

PRINT_DPI, SCREEN_DPI = 300, 125


def say(*paragraphs: str) -> None:
    """Show the paragraphs that are not empty."""
    if any(paragraphs):
        display(Markdown("\n\n".join(filter(None, paragraphs))))


def table(
    caption: str, header: Sequence[str], rows: Iterable[Iterable[object]], anchor: str = ""
) -> None:
    """The first column is set to the left and the others, for numbers, to the right."""
    cells = [[str(cell) for cell in row] for row in (header, *rows)]
    # JupyterLab's own PDF export shares out the page's width by the lengths of these dashes.
    printed = [[re.sub(r"<.*?>|\\\w+|[$*{}^]", "", cell) for cell in row] for row in cells]
    first, *others = ("-" * max(3, *map(len, column)) for column in zip(*printed, strict=True))
    cells.insert(1, [f":{first}", *(f"{dashes}:" for dashes in others)])
    lines = [f"| {' | '.join(row)} |" for row in cells]
    say(_caption("Table", caption, anchor), "\n".join(lines))


def show(figure: "Figure", caption: str, anchor: str = "") -> None:
    # The PDF build asks for vector graphics; a notebook stores pixels, which any viewer can show.
    kind = "pdf" if os.environ.get("REPORT_FIGURES") == "pdf" else "png"
    mime = "application/pdf" if kind == "pdf" else "image/png"
    figure.savefig(drawing := io.BytesIO(), format=kind, dpi=PRINT_DPI)
    display(
        {mime: b64encode(drawing.getvalue()).decode()},
        metadata={mime: {"width": round(figure.get_figwidth() * SCREEN_DPI)}},
        raw=True,
    )
    say(_caption("Figure", caption, anchor))


def show_source(*functions: Callable[..., object]) -> None:
    source = "\n".join(inspect.getsource(function) for function in functions)
    say(f"```python\n{source}```")


def show_widget(widget: "Widget") -> None:
    """A viewer that has no widgets gets a line that says what to do, not the widget's repr."""
    bundle = widget._repr_mimebundle_() | {"text/plain": "Run the notebook to use the slider."}
    display(bundle, raw=True)


def _caption(kind: str, text: str, anchor: str) -> str:
    """The report numbers it, and turns [the figure](#anchor) or [the table](#anchor) into that."""
    target = f'<span id="{anchor}"></span>' if anchor else ""
    return f"**{kind}.** {target}{text}"
