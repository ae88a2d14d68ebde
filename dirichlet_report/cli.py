"""The dirichlet-report command."""

import argparse
import math
import os
import signal
import sys
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path

from . import ReportError

EXAMPLES = """examples:
  dirichlet-report --author "Your Name" --omit note --omit check --omit beyond
  dirichlet-report --library photos --query photos/night.jpg --eta 500 -o report.html
"""
PATHS, NUMBERS = ("library", "query", "collection"), ("eta", "bins")


def main(argv: list[str] | None = None) -> int:
    options = _parse(argv)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as after Ctrl-C
    # jsonschema would spend a second on this optional grammar, which notebooks never use.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        if options.refresh:
            from .notebooks.refresh import refresh

            refresh(options.notebooks)
        else:
            _build(options)
    except (ReportError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        print("Interrupted. Nothing was written.", file=sys.stderr)
        return 130
    return 0


def _parse(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="dirichlet-report",
        description="Run the notebooks and merge them into one report.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("notebooks", nargs="*", type=Path, metavar="NOTEBOOK", help="default: the report's three")
    add("-o", "--output", type=Path, default="report.pdf", metavar="FILE", help=".pdf or .html")
    add("--author", action="append", metavar="NAME", help="a line under the title; repeatable")
    add("--paper", choices=["a4", "letter"], default="a4", help="default: a4")
    add("--omit", action="append", default=[], metavar="TAG", help="hide these cells; repeatable")
    add("--no-input", action="store_true", help="hide all code")
    add("--library", metavar="DIR", help="a folder of images to rank")
    add("--query", metavar="FILE", help="the image to rank them against")
    add("--eta", type=_eta, metavar="X", help="the number of virtual pixels")
    add("--bins", type=int, metavar="K", help="the number of bins of grey")
    add("--collection", metavar="DIR", help="labelled images, a folder for each class")
    add("--no-execute", action="store_true", help="use the outputs stored in the notebooks")
    add("--refresh", action="store_true", help="store new outputs in the notebooks; no report")
    add("--version", action="store_true", help="show the version and exit")
    options = parser.parse_intermixed_args(argv)
    if options.version:
        from importlib.metadata import version

        print(parser.prog, version(parser.prog))
        parser.exit()
    given = {name: vars(options)[name] for name in (*PATHS, *NUMBERS)}
    options.parameters = {name.upper(): value for name, value in given.items() if value is not None}
    if (options.library is None) != (options.query is None):
        parser.error("--library and --query go together")
    if (options.no_execute or options.refresh) and options.parameters:
        parser.error("stored results follow the parameters cells, not other images, eta or bins")
    if options.output.suffix.lower() not in (".pdf", ".html"):
        parser.error(f"{options.output}: the output must end in .pdf or .html")
    return options


def _eta(text: str) -> float:
    try:
        eta = float(text)
    except ValueError:
        eta = math.nan
    if not (eta == 0 or 1e-300 <= eta <= 1e12):
        raise argparse.ArgumentTypeError(f"{text!r} is neither 0 nor a number from 1e-300 to 1e12")
    return int(eta) if eta.is_integer() else eta


def _build(options: argparse.Namespace) -> None:
    # The imports are slow, so MathJax and then the kernels are started ahead of the rest.
    from .formulas.mathjax import MathJax

    output, is_pdf = options.output, options.output.suffix.lower() == ".pdf"
    if output.is_dir() or not os.access(output.parent, os.W_OK):
        raise ReportError(f"{output}: cannot write there; is its folder missing or read-only?")
    with ExitStack() as started:
        mathjax = started.enter_context(closing(MathJax(is_pdf)))
        from .notebooks import files, parameters

        book = [files.read(path) for path in options.notebooks or files.default_paths()]
        parameters.apply(book, options.parameters)
        finished: Iterable[files.Notebook] = book
        if not options.no_execute:
            from .notebooks.run import running

            finished = started.enter_context(running(book, "pdf" if is_pdf else "retina"))
        from .document.merge import Options, export

        style = Options(is_pdf, options.author, options.paper, options.omit, options.no_input)
        report = export(book, finished, style, mathjax)
    files.write_whole(output, report)
    print(f"Wrote {output}")
