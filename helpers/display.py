"""Put sentences, tables, figures and source code into a notebook.

All text goes out as Markdown, which nbval compares and every exporter keeps.
"""

import inspect
import io
import os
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


def table(caption: str, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """The first column is set to the left and the others, for numbers, to the right."""
    rule = [":--", *["--:"] * (len(header) - 1)]
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (header, rule, *rows)]
    say(f"**Table.** {caption}", "\n".join(lines))


def show(figure: "Figure", caption: str, anchor: str = "") -> None:
    """In the report, a link such as [the figure](#anchor) becomes the figure's number."""
    # The PDF build asks for vector graphics; a notebook stores pixels, which any viewer can show.
    kind = "pdf" if os.environ.get("REPORT_FIGURES") == "pdf" else "png"
    mime = "application/pdf" if kind == "pdf" else "image/png"
    figure.savefig(drawing := io.BytesIO(), format=kind, dpi=PRINT_DPI)
    display(
        {mime: b64encode(drawing.getvalue()).decode()},
        metadata={mime: {"width": round(figure.get_figwidth() * SCREEN_DPI)}},
        raw=True,
    )
    target = f'<span id="{anchor}"></span>' if anchor else ""
    say(f"**Figure.** {target}{caption}")


def show_source(*functions: Callable[..., object]) -> None:
    source = "\n".join(inspect.getsource(function) for function in functions)
    say(f"```python\n{source}```")


def show_widget(widget: "Widget") -> None:
    """A saved notebook cannot keep a live widget, so it keeps a line that says what to do."""
    bundle = widget._repr_mimebundle_() | {"text/plain": "Run the notebook to use the slider."}
    display(bundle, raw=True)
