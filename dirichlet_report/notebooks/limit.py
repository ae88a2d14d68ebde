"""The limit on one cell's output, whether that is arriving from a kernel or stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

MOST_TEXT = 2_000_000
MOST_DATA = 100_000_000  # characters in all the forms of the outputs, pictures included
LEAST_TEXT = 20  # a table's cell, or even an empty display, is as much work as this many


@dataclass
class Tally:
    text: int = 0
    data: int = 0

    def add(self, output: Mapping[str, Any]) -> None:
        self.text += len(output.get("text", ""))
        if forms := output.get("data"):
            text = forms.get("text/markdown") or forms.get("text/plain", "")
            table_cells = forms.get("text/html", "").count("</td>")
            self.text += max(len(text), LEAST_TEXT) + LEAST_TEXT * table_cells
            self.data += sum(len(str(form)) for form in forms.values())

    @property
    def excess(self) -> str | None:
        """What to say, if the limit has been passed."""
        if self.text > MOST_TEXT:
            return f"its output is over the limit of {MOST_TEXT:,} characters"
        if self.data > MOST_DATA:
            return f"its output is over the limit of {MOST_DATA // 10**6} MB"
        return None
