"""The dirichlet-report command."""

import argparse
import atexit
import gc
import io
import signal
import sys
from pathlib import Path
lazy from importlib.metadata import version

from . import ReportError, coursework, quick_start  # noqa: F401  # it must come before nbformat
from .export import write_report
lazy from .notebooks.refresh import refresh


def main(argv: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a name that the console lacks
    options = _parse(argv)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as after Ctrl-C
    atexit.register(gc.freeze)  # or Python would search all its objects for garbage before it exits
    try:
        paths = options.notebooks or _default_notebooks()
        if options.refresh:
            refresh(paths)
        else:
            flags, values = _settings(options), _parameter_values(options)
            write_report(paths, options.output, flags, values, execute=not options.no_execute)
            print(f"Wrote {options.output}")
    except (ReportError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        print("Interrupted. Nothing was written.", file=sys.stderr)
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dirichlet-report",
        description="Run the notebooks and merge them into one report.\n"
        "A flag wins over the front matter in the first notebook's first cell.",
        epilog=coursework.EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("notebooks", nargs="*", type=Path, metavar="NOTEBOOK", help="default: the report's three")
    add("-o", "--output", type=Path, default="report.pdf", metavar="FILE", help=".pdf or .html")
    add("--author", action="append", metavar="NAME", help="a line under the title; repeatable")
    add("--paper", choices=["a4", "letter"], help="default: a4")
    add("--omit", action="append", metavar="TAG", help="hide these cells; repeatable")
    add("--no-input", action="store_true", default=None, help="hide all code")
    for parameter in coursework.PARAMETERS:
        add(
            parameter.flag,
            dest=parameter.name,
            type=parameter.parse,
            metavar=parameter.metavar,
            help=parameter.help,
        )
    add("--no-execute", action="store_true", help="use the outputs stored in the notebooks")
    add("--refresh", action="store_true", help="store new outputs in the notebooks; no report")
    add("--version", action="store_true", help="show the version and exit")
    return parser


def _parse(argv: list[str] | None) -> argparse.Namespace:
    parser = _parser()
    options = parser.parse_intermixed_args(argv)
    if options.version:
        print(parser.prog, version(parser.prog))
        parser.exit()
    values = _parameter_values(options)
    is_given = [parameter.name in values for parameter in coursework.GIVEN_TOGETHER]
    if any(is_given) and not all(is_given):
        flags = " and ".join(parameter.flag for parameter in coursework.GIVEN_TOGETHER)
        parser.error(f"{flags} go together")
    if values and (options.no_execute or options.refresh):
        parser.error(f"stored results follow the parameters cells; set {', '.join(values)} there")
    if options.output.suffix.lower() not in (".pdf", ".html"):
        parser.error(f"{options.output}: the output must end in .pdf or .html")
    return options


def _parameter_values(options: argparse.Namespace) -> dict[str, object]:
    names = [parameter.name for parameter in coursework.PARAMETERS]
    return {name: vars(options)[name] for name in names if vars(options)[name] is not None}


def _settings(options: argparse.Namespace) -> dict[str, object]:
    """None stands for a flag that was not given."""
    authors = [line for line in options.author or [] if line]  # make passes an empty one
    omit = options.omit and [tag for tag in options.omit if tag]  # --omit "" brings all back
    return {
        "authors": authors or None,
        "paper": options.paper,
        "omit": omit,
        "no_input": options.no_input,
    }


def _default_notebooks() -> list[Path]:
    paths = coursework.default_notebooks()
    print(f"Using the notebooks in {paths[0].parent}", file=sys.stderr)
    return paths
