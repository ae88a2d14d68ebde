"""Which stretches of a Markdown source are code, HTML or quotation. The Markdown parser decides."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from html.parser import HTMLParser

from markdown_it import MarkdownIt
from markdown_it.token import Token

# MathJax looks for no formula inside these.
VERBATIM_TAGS = {"code", "pre", "textarea", "script", "noscript", "style"}
IGNORED_CLASSES = {"tex2jax_ignore", "mathjax_ignore"}
MOST_NESTING = 100  # the parser skips what lies deeper; a level of a list counts twice

# No tables, since the bars of $|x|$ would cut them wrongly. Few paragraphs need an inline parse.
BLOCKS = MarkdownIt("commonmark", {"maxNesting": MOST_NESTING}).disable("inline")
INLINE = MarkdownIt("commonmark")


@dataclass(frozen=True)
class Outline:
    verbatim: list[range] = field(default_factory=list)
    indented: list[range] = field(default_factory=list)  # code, unless a formula runs into it
    tags: list[range] = field(default_factory=list)
    html_blocks: list[range] = field(default_factory=list)
    quotes: list[range] = field(default_factory=list)

    def without_those_from(self, formula: range) -> Outline:
        """What begins inside a formula is TeX that only looked like Markdown."""
        return replace(
            self,
            indented=[code for code in self.indented if code.start not in formula],
            tags=[tag for tag in self.tags if tag.start not in formula],
            quotes=[quote for quote in self.quotes if quote.start not in formula],
        )


def outline(source: str) -> Outline:
    found = Outline()
    inline_html: list[range] = []
    line_ends = (line_break.end() for line_break in re.finditer(r"\r\n?|\n", source))
    line_starts = [0, *line_ends, len(source)]
    blocks = {
        "fence": found.verbatim,
        "code_block": found.indented,
        "html_block": found.html_blocks,
        "blockquote_open": found.quotes,
    }
    for token in BLOCKS.parse(source):
        if token.map is None:
            continue
        lines = range(line_starts[token.map[0]], line_starts[token.map[1]])
        if token.type in blocks:
            blocks[token.type].append(lines)
        elif token.type == "inline" and re.search("[`<]", token.content):
            for kind, stretch in _code_and_tags(token, source, lines):
                stretches = found.verbatim if kind == "code_inline" else inline_html
                stretches.append(stretch)
    reader = _HTMLReader(found)
    reader.read(source, sorted(found.html_blocks + inline_html, key=lambda html: html.start))
    return found


def _code_and_tags(paragraph: Token, source: str, lines: range) -> Iterator[tuple[str, range]]:
    """The parser gives these in order but without positions, so each is looked up in turn."""
    position = lines.start
    for token in INLINE.parseInline(paragraph.content)[0].children or []:
        if token.type == "code_inline":
            ticks = f"(?<!`){token.markup}(?!`)"
            pattern = rf"(?<![^\\]\\){ticks}.+?{ticks}"
        elif token.type == "html_inline":
            pattern = r"[\s>]*".join(map(re.escape, token.content.split()))
        else:
            continue
        if match := re.compile(pattern, re.DOTALL).search(source, position, lines.stop):
            yield token.type, range(*match.span())
            position = match.end()


class _HTMLReader(HTMLParser):
    """Adds the tags, the comments and the verbatim elements to an outline."""

    def __init__(self, found: Outline) -> None:
        super().__init__()
        self.found = found
        self.line_starts = [0]
        self.verbatim_start = 0
        self.verbatim_tags: list[str] = []  # the open verbatim element, and its namesakes within

    def read(self, source: str, html: list[range]) -> None:
        only_html = ""
        for stretch in html:
            only_html = only_html.ljust(stretch.start) + source[stretch.start : stretch.stop]
        self.line_starts += [line_break.end() for line_break in re.finditer("\n", only_html)]
        self.feed(only_html)
        if self.verbatim_tags:
            self.found.verbatim.append(range(self.verbatim_start, len(source)))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        start = self._position()
        self.found.tags.append(range(start, start + len(self.get_starttag_text() or "")))
        classes = (dict(attrs).get("class") or "").split()
        if tag in self.verbatim_tags:
            self.verbatim_tags.append(tag)
        elif not self.verbatim_tags and (tag in VERBATIM_TAGS or IGNORED_CLASSES & {*classes}):
            self.verbatim_tags.append(tag)
            self.verbatim_start = start

    def handle_endtag(self, tag: str) -> None:
        if tag in self.verbatim_tags:
            self.verbatim_tags.pop()
            if not self.verbatim_tags:
                self.found.verbatim.append(range(self.verbatim_start, self._position()))

    def handle_comment(self, data: str) -> None:
        start = self._position()
        self.found.verbatim.append(range(start, start + len(f"<!--{data}-->")))

    def _position(self) -> int:
        line, column = self.getpos()
        return self.line_starts[line - 1] + column
