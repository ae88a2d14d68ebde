"""Notebooks -> one report. This package knows notebooks and no statistics.

    notebooks -> run -> cells (as HTML) -> document -+-> page                  report.html
                                                     +-> latex -> xelatex      report.pdf

Going through HTML gives Markdown the meaning that it has in JupyterLab, not pandoc's own.
"""


class ReportError(Exception):
    """A failure to tell the user about in one line, without a traceback."""
