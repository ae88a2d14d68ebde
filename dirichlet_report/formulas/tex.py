"""Reading and mending the TeX of one formula."""

import re

TAG = re.compile(r"\\tag\*?\s*\{([^{}]*)\}")
TEXT = re.compile(r"\\text[a-z]*\{[^{}$]*\}")
BESIDE_ROWS = re.compile(
    r"\A(.*?)(\\begin\{((?:align|gather|equation|eqnarray)\*?)\})(.*?)(\\end\{\3\})(.*)", re.S
)


def split_rows(tex: str, depth: int) -> list[str]:
    r"""Split at each \\ that lies inside this many groups and environments."""
    rows, start = [], 0
    for token in re.finditer(r"\\begin|\\end|\\.|[{}]|%.*", tex):
        depth += (token[0] in ("}", r"\end")) - (token[0] in ("{", r"\begin"))
        if token[0] == r"\\" and depth == 0:
            rows.append(tex[start : token.start()])
            start = token.end()
    return [*rows, tex[start:]]


def prepared(tex: str, display: bool) -> tuple[str, bool]:
    r"""Allow what JupyterLab or LaTeX would: a bare \\, \tag in `aligned`, _ in \text."""
    tex = TEXT.sub(lambda text: re.sub(r"(?<!\\)([_%&]|#(?!\d))", r"\\\1", text[0]), tex)
    if not display:
        return TAG.sub(r"\\quad\\text{(\1)}", tex), display
    if re.fullmatch(r"\s*\\begin\{aligned\}.*\\tag.*\\end\{aligned\}[\s.,;]*", tex, re.S):
        tex = tex.replace("{aligned}", "{align*}")
    if TAG.search(tex):  # numbered rows fill the line, so what stands beside them goes inside
        tex = BESIDE_ROWS.sub(r"\2\1\4\6\5", tex)
    return f"\\displaylines{{{tex}\n}}" if split_rows(tex, depth=0)[1:] else tex, display
