"""The dirichlet-report command."""

import argparse
import gc
import math
import os
import signal
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from . import ReportError, toolchain

EXAMPLES = """examples:
  dirichlet-report --author "Your Name"
  dirichlet-report --library photos --query photos/night.jpg --eta 500 -o report.html
"""


def main(argv: list[str] | None = None) -> int:
    options = _parse(argv)
    # Being terminated must clean up as Ctrl-C does, whichever handler is in force by then.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        _build(options)
    except (ReportError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        print("Interrupted. No report was written.", file=sys.stderr)
        return 130
    return 0


def _parse(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="dirichlet-report",
        description="Run the notebooks and merge them into one report. They are never changed.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("notebooks", nargs="*", type=Path, metavar="NOTEBOOK", help="default: the report's three")
    add("-o", "--output", type=Path, metavar="FILE", help=".pdf or .html (default: report.pdf)")
    add("--author", default="", metavar="NAME", help="the name under the title")
    add("--library", type=_absolute, metavar="DIR", help="a folder of images to rank")
    add("--query", type=_absolute, metavar="FILE", help="the image to rank them against")
    add("--eta", type=_eta, metavar="X", help="the number of virtual pixels (default: 2000)")
    add("--collection", type=_absolute, metavar="DIR", help="labelled images, a folder per class")
    add("--no-execute", action="store_true", help="use the outputs stored in the notebooks")
    add("--version", action="store_true", help="show the version and exit")
    options = parser.parse_intermixed_args(argv)
    if options.version:
        from importlib.metadata import version

        print(parser.prog, version(parser.prog))
        parser.exit()
    given = {name: vars(options)[name] for name in ("library", "query", "eta", "collection")}
    options.parameters = {name.upper(): value for name, value in given.items() if value is not None}
    if (options.library is None) != (options.query is None):
        parser.error("--library and --query go together")
    if options.no_execute and options.parameters:
        parser.error("--no-execute uses stored results, so it cannot take other images or eta")
    if options.output and options.output.suffix.lower() not in (".pdf", ".html"):
        parser.error(f"{options.output}: the output must end in .pdf or .html")
    return options


def _absolute(text: str) -> str:
    """Kernels run in their notebook's folder, so they need an absolute path."""
    return str(Path(text).expanduser().absolute())


def _eta(text: str) -> float:
    try:
        eta = float(text)
    except ValueError:
        eta = math.nan
    if not (eta == 0 or 1e-300 <= eta <= 1e12):
        raise argparse.ArgumentTypeError(f"{text!r} is neither 0 nor a number from 1e-300 to 1e12")
    return int(eta) if eta.is_integer() else eta


def _choose_output(output: Path | None) -> Path:
    wants_pdf = output is None or output.suffix.lower() == ".pdf"
    if wants_pdf and (missing := toolchain.missing()):
        advice = toolchain.advice(missing)
        if output:
            raise ReportError(advice)
        print(f"Writing HTML instead. {advice}", file=sys.stderr)
        output = Path("report.html")
    output = output or Path("report.pdf")
    if output.is_dir() or not os.access(output.parent, os.W_OK):
        raise ReportError(f"{output}: cannot write there; is its folder missing or read-only?")
    return output


def _build(options: argparse.Namespace) -> None:
    output = _choose_output(options.output)
    is_pdf = output.suffix.lower() == ".pdf"
    for path in filter(None, (options.library, options.query, options.collection)):
        if not Path(path).exists():
            raise ReportError(f"{path}: no such file or folder")

    gc.set_threshold(50_000)  # see run.COLLECT_LESS
    # jsonschema would spend most of a second on this optional grammar, which notebooks never use.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # These imports are slow, so they wait until the arguments are known to be good.
    from . import notebooks

    book = [notebooks.read(path) for path in options.notebooks or notebooks.bundled()]
    notebooks.set_parameters(book, options.parameters)
    notebooks.require_same_images(book)
    if not options.no_execute:
        from .run import run

        run(book, vector_figures=is_pdf)

    from . import document, page, xelatex

    print("Typesetting" if is_pdf else "Merging", file=sys.stderr)
    merged = document.merge(book, options.author, for_print=is_pdf)
    write_whole(output, xelatex.typeset(merged) if is_pdf else page.render(merged))
    print(f"Wrote {output}")


def write_whole(path: Path, content: bytes) -> None:
    """Replace the file in one step, so that no failure can leave half of it."""
    path = path.resolve()
    with TemporaryDirectory(dir=path.parent, prefix=".report-") as folder:
        (draft := Path(folder, path.name)).write_bytes(content)
        draft.replace(path)
