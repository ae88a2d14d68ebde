r"""Number equations, and make references to them links, by rewriting the Markdown.

What comes out is a form that JupyterLab shows too: an anchor, a \tag and a link. It cannot keep
\label, which JupyterLab calls multiply defined as soon as its cell is edited.
"""

import html
import os
import re
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote

from .. import ReportError, warn
from ..document.markdown import CODE, IN_MARKDOWN
from ..formulas.tex import TAG, split_rows
from .notebook import Notebook

# In a notebook with this key in its metadata, a whole number in \tag is ours to replace.
FIRST = "report_first_equation"
ANCHORED = re.compile(
    rf'(?P<anchors>(?:<span id="[^"]*"></span>\s*)*)(?:{IN_MARKDOWN.pattern})', re.S
)
ENVIRONMENT = re.compile(
    r"\\begin\{(equation|multline|(align|alignat|flalign|gather|eqnarray))(\*?)\}"
)
LABEL = re.compile(r"%?\\label\{([^{}]*)\}")
REFERENCE = re.compile(r"\\(?P<eq>eq)?ref\{(?P<label>[^{}]*)\}")
LINK = re.compile(rf"{CODE}|\[\([\w.]+\)\]\((?P<file>[^()#:\s]*)#(?P<name>[^()\s]+)\)", re.S)


def number(book: list[Notebook]) -> list[Notebook]:
    """Numbered copies. A cell that has been dropped is not in the report, so it does not count."""
    numbering = _Numbering(book)
    tagged = []
    for notebook in book:
        if FIRST in notebook.node.metadata:
            notebook = notebook.with_metadata({**notebook.node.metadata, FIRST: numbering.next})
        sources = {
            index: ANCHORED.sub(partial(numbering.display, notebook, index), cell.source)
            for index, cell in notebook.cells("markdown")
        }
        tagged.append(notebook.with_sources(sources))
    linked = []
    for notebook in tagged:
        sources = {}
        for index, cell in notebook.cells("markdown"):
            source = LINK.sub(partial(numbering.link, notebook, index), cell.source)
            sources[index] = IN_MARKDOWN.sub(partial(numbering.refer, notebook, index), source)
        linked.append(notebook.with_sources(sources))
    return linked


class _Numbering:
    def __init__(self, book: list[Notebook]) -> None:
        self.next: int = book[0].node.metadata.get(FIRST, 1) if book else 1
        self.labels: dict[Path, dict[str, str]] = {notebook.path: {} for notebook in book}
        self.used: set[str] = set()

    def display(self, notebook: Notebook, index: int, match: re.Match[str]) -> str:
        if not (tex := match["display"] or match["whole"]):
            return match[0]
        environment = ENVIRONMENT.search(tex)
        is_numbered, has_rows = (not environment[3], environment[2]) if environment else (0, 0)
        end = tex.rfind(r"\end{" + environment[1]) if environment else len(tex)
        rows = split_rows(tex[:end], depth=1) if has_rows else [tex[:end]]
        anchors, labels = match["anchors"], self.labels[notebook.path]
        unclaimed = set(re.findall(r'id="([^"]*)"', anchors)) - set(LABEL.findall(tex))
        for place, row in enumerate(rows):
            names, tag = LABEL.findall(row), TAG.search(row)
            is_wanted = (is_numbered or names) and not re.search(r"\\no(tag|number)", row)
            if tag and not (FIRST in notebook.node.metadata and tag[1].isdecimal()):
                value = tag[1]
            elif tag or (is_wanted and row.strip()):
                value, self.next = str(self.next), self.next + 1
                row = TAG.sub(rf"\\tag{{{value}}}", row) if tag else rf"{row} \tag{{{value}}}"
            else:
                continue
            if value in self.used:
                warn(notebook.where(index), f"two equations are numbered ({value})")
            for name in labels.keys() & {*unclaimed, *names}:
                warn(notebook.where(index), f"two equations have the label {name}")
            self.used.add(value)
            labels |= dict.fromkeys([*unclaimed, *names], value)
            new = (name for name in names if f'"{html.escape(name)}"' not in anchors)
            anchors += "".join(f'<span id="{html.escape(name)}"></span>' for name in new)
            # A comment remembers which row a label belongs to.
            row = re.sub(LABEL.pattern + "\n?", r"%\\label{\1}\n" if has_rows else "", row)
            rows[place], unclaimed = row, set()
        dollars = "$$" if match["display"] else ""
        return anchors + dollars + r"\\".join(rows) + tex[end:] + dollars

    def link(self, notebook: Notebook, index: int, match: re.Match[str]) -> str:
        """Such as [(5)](#name). One that leads out of the report stays as it is."""
        file = unquote(match["file"] or notebook.path.name)
        labels = self.labels.get((notebook.path.parent / file).resolve())
        if match["code"] or labels is None:
            return match[0]
        if (name := unquote(match["name"])) in labels:
            return f"[({labels[name]})]({match['file']}#{match['name']})"
        if FIRST in notebook.node.metadata:
            raise ReportError(f"{notebook.where(index)}: no equation has the label {name}")
        return match[0]

    def refer(self, notebook: Notebook, index: int, match: re.Match[str]) -> str:
        def resolve(reference: re.Match[str], as_link: bool) -> str:
            name = reference["label"]
            for path in (notebook.path, *self.labels):
                if value := self.labels[path].get(name):
                    text = f"({value})" if reference["eq"] else value
                    file = os.path.relpath(path, notebook.path.parent).replace(os.sep, "/")
                    address = f"{'' if path == notebook.path else quote(file)}#{quote(name)}"
                    return f"[{text}]({address})" if as_link else text
            raise ReportError(f"{notebook.where(index)}: no equation has the label {name}")

        if alone := REFERENCE.fullmatch(match["reference"] or (match["inline"] or "").strip()):
            return resolve(alone, as_link=True)
        return match["code"] or REFERENCE.sub(partial(resolve, as_link=False), match[0])
