"""Formulas as MathJax accepts them -> LaTeX that means the same."""

import re
import unicodedata

from .fonts import UNIT
from .styles import hex_colour

# Braces nested up to four deep.
GROUP = r"\{(?:\\.|[^{}\\]|" * 4 + r"(?!)" + r")*\}" * 4
DEFINITION = re.compile(
    r"\\(?:(?P<command>(?:re)?newcommand\*?)|DeclareMathOperator(?P<limits>\*?)|(?P<plain>def))"
    rf"\s*(?P<name>\{{\\\w+\}}|\\[A-Za-z]+)(?P<arguments>(?:\[[^]]*\]|#\d|\s)*)(?P<body>{GROUP})"
    r"|\\let\s*\\[A-Za-z]+\s*=?\s*\\[A-Za-z]+"
)
# These open a display of their own, so LaTeX refuses them inside another.
WHOLE_DISPLAY = re.compile(
    r"\\begin\{(?P<name>align|alignat|eqnarray|equation|flalign|gather|multline)\*?\}"
    r"(?P<body>(?:(?!\\end\{(?P=name)\*?\}).)*)"
    r"\\end\{(?P=name)\*?\}(?P<tail>(?:[\s.,;]|\\tag\{[^}]*\})*)",
    re.S,
)
_SIGN_NAMES = (
    "≤leq ≥geq ≠neq ≈approx ≡equiv ∼sim ∝propto ∈in ∉notin ⊂subset ⊆subseteq ∪cup ∩cap ×times "
    "·cdot ±pm →to ←leftarrow ⇒Rightarrow ⇔Leftrightarrow ∑sum ∏prod ∫int ∂partial ∇nabla ∞infty "
    "∀forall ∃exists …ldots εvarepsilon φvarphi ϵepsilon ϕphi λlambda ΛLambda"
)
# The other Greek letters have the same names in Unicode and in TeX.
SIGNS = (
    {entry[0]: entry[1:] for entry in _SIGN_NAMES.split()}
    | {char: unicodedata.name(char).split()[-1].lower() for char in "αβγδζηθικμνξπρστυχψω"}
    | {char: unicodedata.name(char).split()[-1].title() for char in "ΓΔΘΞΠΣΥΦΨΩ"}
)
ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar"}


def with_line_breaks(display: str) -> str:
    r"""JupyterLab breaks a display at a bare \\, which LaTeX and older MathJax pass over."""
    outermost = re.sub(rf"\\begin\{{(\w+\*?)\}}.*\\end\{{\1\}}|{GROUP}", "", display, flags=re.S)
    return f"\\begin{{gather*}}{display}\n\\end{{gather*}}" if r"\\" in outermost else display


def to_latex(formula: str, display: bool) -> str:
    formula = re.sub(r"\\text(?:bf|it|rm|tt|sf)?\{[^{}$]*\}", _plain_text, formula)
    formula = _letters_and_colours(re.sub(r"(?<!\\)%.*", "", formula))
    # MathJax keeps a definition for the rest of the page; LaTeX would end it with the formula.
    definitions = "".join(map(_definition, DEFINITION.finditer(formula)))
    formula = re.sub(r"\n\s*", "\n", DEFINITION.sub("", formula)).lstrip()
    if not formula:
        return definitions
    # JupyterLab numbers only what has a \tag, so nothing else has a number to refer to.
    if r"\tag" not in formula:
        formula = re.sub(r"\\label\{[^}]*\}", "", formula)
    if re.fullmatch(r"\\begin\{aligned\}.*\\tag.*\\end\{aligned\}[\s.,;]*", formula, re.S):
        formula = formula.replace("{aligned}", "{align}")  # only this can tag its own lines
    if whole := WHOLE_DISPLAY.fullmatch(with_line_breaks(formula) if display else formula):
        name, body = whole["name"], whole["body"].rstrip("\n") + whole["tail"].strip()
        return rf"{definitions}\begin{{{name}*}}{body}\end{{{name}*}}"
    formula = re.sub(r"(\\(?:begin|end)\{(?:align|gather))\*?\}", r"\1ed}", formula)
    if display:
        return rf"{definitions}\[{formula}\]"
    return definitions + r"\(" + re.sub(r"\\tag(\{[^}]*\})", r"\\quad(\\text\1)", formula) + r"\)"


def _plain_text(text: re.Match[str]) -> str:
    r"""MathJax reads \text{p_value} or \text{95%} as plain text."""
    return re.sub(r"(?<!\\)([_%&]|#(?!\d))", r"\\\1", text[0]).replace("^", r"\^{}")


def _definition(match: re.Match[str]) -> str:
    if match["plain"] or not match["name"]:
        return f"{match[0]}\n"
    body = match["body"]
    if not match["command"]:
        body = rf"{{\operatorname{match['limits']}{body}}}"
    # Unlike \newcommand, and like MathJax, this does not mind whether the name is taken.
    return rf"\DeclareRobustCommand{match['name']}{match['arguments']}{body}"


def _letters_and_colours(formula: str) -> str:
    def colour(match: re.Match[str]) -> str:
        value = hex_colour(match[2])
        return f"{match[1]}[HTML]{{{value}}}" if value else match[0]

    def sign(match: re.Match[str]) -> str:
        if match[0] in SIGNS:
            return rf"\ensuremath{{\{SIGNS[match[0]]}}}"
        return "-" if match[0] == "−" else rf"\text{{{match[0]}}}"

    formula = re.sub(r"(\\(?:text)?color(?:box)?)\{([^}]*)\}", colour, formula)
    formula = re.sub(rf"\\math(bb|cal|scr)(?![A-Za-z])\s*({GROUP}|\w)", _alphabet, formula)
    formula = re.sub(
        f"(.)([{''.join(ACCENTS)}])", lambda m: rf"\{ACCENTS[m[2]]}{{{m[1]}}}", formula
    )
    return UNIT.sub(sign, formula)


def _alphabet(match: re.Match[str]) -> str:
    r"""These fonts have only capitals. In them \mathbb{1} would print an unrelated sign."""

    def other(letter: re.Match[str]) -> str:
        if letter[1] is None:
            return letter[0]
        if match[1] == "bb":
            name = unicodedata.name(letter[1]).replace("LATIN SMALL LETTER", "SMALL")
            return "{" + unicodedata.lookup(f"MATHEMATICAL DOUBLE-STRUCK {name}") + "}"
        return rf"{{\math{'rm' if letter[1].isdigit() else 'normal'}{{{letter[1]}}}}}"

    letters = re.sub(r"\\[A-Za-z]+|#\d|([a-z0-9])", other, match[2])
    return rf"\math{match[1]}{{{letters}}}"
