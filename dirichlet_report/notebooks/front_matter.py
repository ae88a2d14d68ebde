"""The YAML between two lines of dashes at the top of a notebook, as Quarto and MyST have it."""

import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import yaml
from nbformat import NotebookNode

from .. import ReportError, warn
from .notebook import Notebook, with_plain_newlines

# nbconvert prints a raw cell in every format, unless the cell names a format of its own.
MIME_TYPE = "application/yaml"
PAPERS = ("a4", "letter")
TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
NOTHING = ("", "~", "null")
PLAIN_SPACES = str.maketrans("\t\N{NO-BREAK SPACE}", "  ")  # YAML takes neither for a space
QUOTE_IT = "Put quotes around a value that holds punctuation."
PRINTED = ("title", "author", "authors", "date")

FENCED = re.compile(
    r"""
    \A [\s\ufeff]* --- [ \t]* \n                      # the opening line
    (?P<yaml> .*? )
    (?: ^ [ \t]* (?: -{3,} | \.{3} ) [ \t]* $ | \Z )  # the closing line, unless it is forgotten
    (?P<rest> .* )
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
KEY_LINE = re.compile(
    r"^[ \t]*(?:title|authors?|date|paper|omit|toc|no[-_]input):", re.MULTILINE | re.IGNORECASE
)
# Two spaces before a # show that a comment is meant. After one, it may be part of the value.
CLOSE_COMMENT = re.compile(r" #.*?(?=  +#| *$)", re.MULTILINE)
NUMBER = re.compile(r" # ?\d")
# In double quotes YAML would read \beta as a backspace and "eta", so it sees a stand-in.
STAND_IN = "\ue000"
BACKSLASH = re.compile(
    r"""
      (?P<escape> \\ (?: ["\\\n] | x[0-9A-Fa-f]{2} | [uU][0-9A-Fa-f]{4} ) )  # these are not TeX
    | \\
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class FrontMatter:
    index: int  # of its cell
    yaml: str
    rest: str  # what the cell holds below it


def find(notebook: Notebook) -> FrontMatter | None:
    """It opens the first cell that is not empty, or else a raw cell that is marked as YAML."""
    filled = [(index, cell) for index, cell in notebook.cells() if cell.source.strip()]
    declared = [(index, cell) for index, cell in filled if _is_marked(cell)]
    for index, cell in filled[:1] + declared:
        fenced = FENCED.match(with_plain_newlines(cell.source))
        if not fenced:
            continue
        # In Markdown, the same dashes may be rules around a paragraph.
        is_myst = cell.cell_type == "markdown" and KEY_LINE.match(fenced["yaml"])
        if cell.cell_type == "raw" or is_myst:
            rest = fenced["rest"].lstrip("\n")
            text = fenced["yaml"].translate(PLAIN_SPACES)
            return FrontMatter(index, textwrap.dedent(text), rest)
    return None


def marked(notebook: Notebook) -> Notebook:
    """A copy whose front matter, if that fills a raw cell, is not printed by nbconvert either."""
    found = find(notebook)
    if found is None or found.rest.strip():
        return notebook
    cell = notebook.node.cells[found.index]
    if cell.cell_type != "raw":
        return notebook
    metadata = {**cell.metadata, "raw_mimetype": MIME_TYPE}
    return notebook.with_fields({found.index: {"metadata": NotebookNode(metadata)}})


def _is_marked(cell: NotebookNode) -> bool:
    return cell.cell_type == "raw" and cell.metadata.get("raw_mimetype") == MIME_TYPE


def take(notebook: Notebook) -> tuple[dict[str, object], Notebook]:
    """The settings that the front matter gives, and the notebook without it."""
    values: dict[str, object] = {}
    if found := find(notebook):
        values = _read(found.yaml, notebook.where(found.index))
        notebook = notebook.with_sources({found.index: found.rest})
        if not found.rest.strip():
            notebook = notebook.without([found.index])
    for index, cell in notebook.cells("raw"):
        if KEY_LINE.search(cell.source):
            advice = "Settings belong in the first cell, between two lines of ---"
            warn(notebook.where(index), f"this is printed as text. {advice}")
    return values, notebook


def _read(text: str, where: str) -> dict[str, object]:
    values: dict[str, object] = {}
    unused: list[str] = []
    for key_node, node in _entries(text, where):
        key = str(key_node.value).lower().replace("_", "-")
        if key not in KEYS:
            unused.append(str(key_node.value))
            continue
        if key in PRINTED:
            unused += [f"{key}'s {part}" for part in _unprinted(node)]
        if _is_empty(node):
            continue
        setting, convert = KEYS[key]
        if setting in values:
            raise ReportError(f"{where}: the front matter sets {key} twice")
        try:
            values[setting] = convert(node)
        except ValueError as error:
            raise ReportError(f"{where}: in the front matter, {key} {error}") from None
    if unused:
        names = ", ".join(dict.fromkeys(unused))
        warn(where, f"unused in the front matter: {names}. The settings are {', '.join(KEYS)}")
    return values


def _unprinted(node: yaml.Node) -> Iterator[str]:
    for item in _items(node) or [node]:
        if isinstance(item, yaml.MappingNode):
            yield from (str(field.value) for field, _ in item.value if field.value != "name")
        elif (comment := _comment_after(item)) and not _has_number_sign(item):
            yield f"comment “{comment.strip()}”"


def _entries(text: str, where: str) -> list[tuple[yaml.Node, yaml.Node]]:
    """YAML's nodes keep each value as typed, where its objects would make 0123456 a number."""
    try:
        root = yaml.compose(BACKSLASH.sub(_disarmed, text), yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        place = f" in line {mark.line + 2}" if mark else ""  # the dashes are line 1
        cause = f"the front matter is not YAML{place}: {error.problem}"
        raise ReportError(f"{where}: {cause}. {QUOTE_IT}") from None
    except (yaml.YAMLError, RecursionError) as error:
        cause = str(error).splitlines()[0]
        raise ReportError(f"{where}: the front matter is not YAML: {cause}") from None
    if root is None:
        return []
    if not isinstance(root, yaml.MappingNode):
        raise ReportError(f"{where}: the front matter needs lines such as 'title: My report'")
    return root.value


def _disarmed(match: re.Match[str]) -> str:
    return match["escape"] or STAND_IN


def _is_empty(node: yaml.Node) -> bool:
    if isinstance(node, yaml.ScalarNode) and node.style is None:
        return node.value in NOTHING
    return not node.value


def _items(node: yaml.Node) -> list[yaml.Node]:
    items = node.value if isinstance(node, yaml.SequenceNode) else [node]
    return [item for item in items if not _is_empty(item)]


def _text(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise ValueError(f"must be text. {QUOTE_IT}")
    return node.value.strip().replace("\n", " ").replace(STAND_IN, "\\")


def _line(node: yaml.Node) -> str:
    """YAML would read "Homework #2" as "Homework" and a comment."""
    return _text(node) + (_comment_after(node) if _has_number_sign(node) else "")


def _comment_after(node: yaml.Node) -> str:
    comment = CLOSE_COMMENT.match(node.end_mark.buffer, node.end_mark.pointer)
    return comment[0].replace(STAND_IN, "\\") if comment else ""


def _has_number_sign(node: yaml.Node) -> bool:
    is_unquoted = isinstance(node, yaml.ScalarNode) and node.style is None
    return is_unquoted and not _is_empty(node) and bool(NUMBER.match(_comment_after(node)))


def _authors(node: yaml.Node) -> tuple[str, ...]:
    return tuple(_name(item) for item in _items(node))


def _name(node: yaml.Node) -> str:
    """Quarto and MyST also describe a person by a mapping, and a name by its parts."""
    if not isinstance(node, yaml.MappingNode):
        return _line(node)
    fields = {_text(key): value for key, value in node.value}
    parts = fields.get("name", node)
    if not isinstance(parts, yaml.MappingNode):
        return _line(parts)
    if "name" not in fields:
        raise ValueError(f"must be a name or a list of names. {QUOTE_IT}")
    return " ".join(_text(part) for _, part in parts.value)


def _tags(node: yaml.Node) -> tuple[str, ...]:
    """A tag holds no comma, so the list's brackets may be left off."""
    tags = [tag.strip() for item in _items(node) for tag in _text(item).split(",")]
    return tuple(tag for tag in tags if tag)


def _paper(node: yaml.Node) -> str:
    paper = _text(node)
    if paper.lower() not in PAPERS:
        raise ValueError(f"must be {' or '.join(PAPERS)}, not {paper!r}")
    return paper.lower()


def _truth(node: yaml.Node) -> bool:
    word = _text(node)
    if word.lower() not in TRUTH:
        raise ValueError(f"must be true or false, not {word!r}")
    return TRUTH[word.lower()]


# Each key, the field of `Settings` that it fills, and how its value is read.
KEYS: dict[str, tuple[str, Callable[[yaml.Node], object]]] = {
    "title": ("title", _line),
    "author": ("authors", _authors),
    "authors": ("authors", _authors),
    "date": ("date", _line),
    "paper": ("paper", _paper),
    "omit": ("omit", _tags),
    "toc": ("toc", _truth),
    "no-input": ("no_input", _truth),
}
