"""Formulas as MathJax accepts them -> LaTeX that means the same."""

import re

# Braces nested up to four deep.
_GROUP = r"\{(?:\\.|[^{}\\]|" * 4 + r"(?!)" + r")*\}" * 4
DEFINITION = re.compile(
    rf"\\(?:(?P<command>(?:re)?newcommand\*?)|DeclareMathOperator(?P<limits>\*?)|(?P<plain>def))"
    rf"\s*(?P<name>\{{\\\w+\}}|\\[A-Za-z]+)(?P<arguments>(?:\[[^]]*\]|#\d|\s)*)(?P<body>{_GROUP})"
)
# These open a display of their own, so LaTeX refuses them inside another.
OWN_DISPLAY = "align|alignat|eqnarray|equation|flalign|gather|multline"
WHOLE_DISPLAY = re.compile(
    rf"\\begin\{{(?P<name>{OWN_DISPLAY})(?P<star>\*?)\}}(?P<body>(?:(?!\\end\{{(?P=name)\*?\}}).)*)"
    r"\\end\{(?P=name)(?P=star)\}",
    re.S,
)


def to_latex(formula: str, display: bool) -> str:
    # MathJax keeps a definition for the rest of the page; LaTeX would end it with the formula.
    definitions = "".join(map(_definition, DEFINITION.finditer(formula)))
    formula = re.sub(r"(?<!\\)%.*", "", DEFINITION.sub("", formula))
    formula = re.sub(r"\n\s*", "\n", formula.strip() + " " * formula.endswith("\\ "))
    formula = re.sub(r"[^\x00-\x7f]+", r"\\text{\g<0>}", formula)
    if not formula:
        return definitions
    if whole := WHOLE_DISPLAY.fullmatch(formula):
        # JupyterLab numbers only what has a \tag, and automatic numbers would clash with those.
        name = whole["name"] + (whole["star"] if r"\label" in formula else "*")
        return rf"{definitions}\begin{{{name}}}{whole['body']}\end{{{name}}}"
    formula = re.sub(r"(\\(?:begin|end)\{(?:align|gather))\*?\}", r"\1ed}", formula)
    return definitions + (rf"\[{formula}\]" if display else rf"\({formula}\)")


def _definition(match: re.Match[str]) -> str:
    if match["plain"]:
        return match[0]
    body = match["body"]
    if not match["command"]:
        body = rf"{{\operatorname{match['limits']}{body}}}"
    # Unlike \newcommand, and like MathJax, this does not mind whether the name is taken.
    return rf"\DeclareRobustCommand{match['name']}{match['arguments']}{body}"
