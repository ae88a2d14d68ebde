"""The document -> JSON -> a PDF. Typst walks the JSON, so no text is ever read as code."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import typst

from .. import ReportError, warn
from ..document.markup import whole_characters
from ..document.tree import Element
from ..notebooks.settings import Settings
from . import fonts
from .images import Images
from .layout import Layout

TEMPLATES = Path(__file__).with_name("templates")


def typeset(document: Element, chosen: Settings) -> bytes:
    available, missing = fonts.for_document(document)
    with TemporaryDirectory() as name:
        folder = Path(name)
        for template in TEMPLATES.glob("*.typ"):
            shutil.copyfile(template, folder / template.name)
        layout = Layout(Images(folder, available), missing)
        report = {
            "title": chosen.title,
            "authors": chosen.authors,
            "paper": chosen.paper,
            "devanagari": fonts.for_devanagari(available),
            "body": layout.of(document),
            "drawings": layout.drawings,
        }
        text = whole_characters(json.dumps(report, ensure_ascii=False))
        (folder / "report.json").write_text(text, encoding="utf-8")
        compiler = typst.Compiler(folder / "report.typ", font_paths=available)
        try:
            pdf = compiler.compile()
            too_small = json.loads(compiler.query("<too-small>", field="value"))
        except typst.TypstError as error:
            raise ReportError(f"the pages could not be set: {error.message}") from None
    for where, what, size in dict.fromkeys(map(tuple, too_small)):
        warn(where, f"{what} fits on the page only in type of {size:.1f} pt")
    assert isinstance(pdf, bytes)
    return pdf
