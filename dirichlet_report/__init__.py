"""Notebooks -> one report. This package knows notebooks and no statistics.

    notebooks/    read, settle the settings, run, number the equations
    document/     cells -> one tree of HTML elements
    formulas/     TeX -> drawings, by MathJax
    writers/      the tree -> a PDF, by Typst, or an HTML page

`export` runs these stages in order. `mathtext` says where a text's formulas are, both for
numbering and for printing.
"""

import sys


class ReportError(Exception):
    """A failure to tell the user about in one line, without a traceback."""


def warn(where: object, message: str) -> None:
    print(f"warning: {where}: {message}", file=sys.stderr)
