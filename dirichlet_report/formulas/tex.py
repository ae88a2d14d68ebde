"""Reading and mending the TeX of one formula."""

import re

TAG = re.compile(r"\\tag\*?\s*\{([^{}]*)\}")
TEXT = re.compile(r"\\text[a-z]*\{[^{}$]*\}")
SPECIAL_IN_TEXT = re.compile(r"(?<!\\)(?:[_%&]|#(?!\d))")  # but #1 is a macro's argument
TOKEN = re.compile(r"\\begin|\\end|\\.|[{}]|%.*")
ALIGNED_WITH_TAG = re.compile(
    r"""
    \s* \\begin\{aligned\} .* \\tag .* \\end\{aligned\}
    [\s.,;]*  # the sentence's punctuation
    """,
    re.VERBOSE | re.DOTALL,
)


def split_rows(tex: str, depth: int) -> list[str]:
    r"""Split at each \\ that lies inside this many groups and environments."""
    rows = []
    start = 0
    level = 0
    for token in TOKEN.finditer(tex):
        if token[0] in ("{", r"\begin"):
            level += 1
        elif token[0] in ("}", r"\end"):
            level -= 1
        elif token[0] == r"\\" and level == depth:
            rows.append(tex[start : token.start()])
            start = token.end()
    return [*rows, tex[start:]]


def prepared(tex: str, is_display: bool) -> str:
    r"""Allow what other notebook viewers do: _ in \text, and \tag inline or in `aligned`."""
    tex = TEXT.sub(lambda text: SPECIAL_IN_TEXT.sub(r"\\\g<0>", text[0]), tex)
    if not is_display:
        return TAG.sub(r"\\quad\\text{(\1)}", tex)
    if ALIGNED_WITH_TAG.fullmatch(tex):
        return tex.replace("{aligned}", "{align*}")
    return tex
