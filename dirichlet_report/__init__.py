"""Notebooks -> one report. This package knows notebooks and no statistics.

notebooks -> run -> cells as HTML -> document -+-> page               report.html
                    (formulas by MathJax)      +-> pdf (by Typst)     report.pdf
"""

import sys


class ReportError(Exception):
    """A failure to tell the user about in one line, without a traceback."""


def warn(where: object, message: str) -> None:
    print(f"warning: {where}: {message}", file=sys.stderr)
