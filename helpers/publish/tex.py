"""Rewrites TeX that MathJax accepts into TeX that pandoc converts faithfully."""

import re

from helpers.publish.warnings import warn

_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*\}"  # nested up to four deep
_DEFINITION = re.compile(
    rf"\\(?:(?:re)?newcommand|DeclareMathOperator)\*?\s*(?:\{{\s*(\\\w+)\s*\}}|(\\\w+))"
    rf"(?:\[[^\]]*\])*\s*{_BRACED}"
)
_TEXT = rf"\\(?:text(?!color|style)[a-z]*|mbox)\s*{_BRACED}"
_TOKEN = re.compile(rf"{_TEXT}|%[^\n]*|\\[A-Za-z]+|\\.|.", re.DOTALL)
_COLOUR = r"\\(?:(?:text)?color|colorbox)\s*(?:\[\w+\])?\{[^{}]*\}"
_REWRITES = [
    (r"\\def\s*(\\[A-Za-z]+)\s*(?=\{)", r"\\newcommand{\1}"),
    (r"\\tag\*?\s*\{([^{}]*)\}", r"\\qquad\\text{(\1)}"),  # pandoc would silently drop it
    (rf"\\(?:label|require|vphantom)\s*{_BRACED}|{_COLOUR}", " "),
    (rf"\\fbox\s*({_BRACED})", r"\\boxed{\\text\1}"),
    (r"\\begin\{vmatrix\}", r"\\left|\\begin{matrix}"),  # its bars would be doubled in print
    (r"\\end\{vmatrix\}", r"\\end{matrix}\\right|"),
    (r"\\([Bb]igg?)m\b", r"\\\1"),
]
_SYNONYMS = {
    r"\cr": r"\\",
    r"\newline": r"\\",
    r"\cfrac": r"\dfrac",
    r"\hbox": r"\mbox",
    r"\&": r"\text{\&}",  # which typst would take for a column
    **dict.fromkeys([r"\nonumber", r"\notag", r"\smash", r"\!"], " "),
    **dict.fromkeys([r"\tiny", r"\small", r"\large", r"\Large", r"\LARGE", r"\huge"], " "),
}
_FONTS = {rf"\{font}": rf"\math{font}" for font in ("rm", "bf", "cal", "it", "sf", "tt")}
# Typst would leave no gap between the columns of these, or between pairs of aligned columns.
_PAIRS = re.compile(r"\\begin\{(align[a-z*]*)\}.*?\\end\{\1\}", re.DOTALL)
_SECOND_TAB = r"(?<!\\)&(?:(?!\\\\|\\begin)[^&])*(?<!\\)&"
_COLUMNS = re.compile(r"\\begin\{(cases|array|matrix|smallmatrix)\}.*?\\end\{\1\}", re.DOTALL)


def _modernised(formula: str) -> str:
    r"""Drops comments, and gives braces to \rm and \over, which act on the rest of their group."""
    parts: list[str] = []
    groups = [(0, "")]  # where each open group starts, and the braces that it is owed
    has_lines = False
    for token in _TOKEN.findall(formula):
        if token.startswith("%"):
            if parts and parts[-1].isdigit():
                warn("a % in maths hides the rest of its line. For per cent, write \\%.")
            continue
        start, owed = groups[-1]
        if token in _FONTS:
            token, groups[-1] = (
                _FONTS[token] + "{",
                (start, owed + "}"),
            )
        token = _SYNONYMS.get(token, token)
        if token == r"\over":
            parts.insert(start, r"\frac{")
            token, groups[-1] = owed + "}{", (start, "}")
        elif token in ("{", r"\begin", r"\left"):
            groups.append((len(parts) + 1, ""))
        elif token in ("}", r"\end", r"\right") and len(groups) > 1:
            token = groups.pop()[1] + token
        elif token in ("&", r"\\"):
            has_lines |= token != "&" and len(groups) == 1
            token, groups[-1] = owed + token, (len(parts) + 1, "")
        parts.append(token)
    formula = "".join(parts) + groups[0][1]
    return rf"\begin{{gathered}}{formula}\end{{gathered}}" if has_lines else formula


class TexRewriter:
    """Takes a notebook's formulas in order, since a macro holds from its definition onwards."""

    def __init__(self) -> None:
        self.macros: dict[str, str] = {}

    def rewrite(self, formula: str) -> str:
        formula = _modernised(formula)
        if re.search(_COLOUR, formula):
            warn("a formula is printed without its colours.")
        if re.search(r"\\hline|\\begin\{array\}\s*\{[^{}]*\|", formula):
            warn("an array is printed without its rules.")
        formula = _COLUMNS.sub(lambda rows: re.sub(r"(?<!\\)&", r"&\\quad ", rows[0]), formula)
        formula = _PAIRS.sub(lambda rows: re.sub(_SECOND_TAB, r"\g<0>\\quad ", rows[0]), formula)
        for pattern, replacement in _REWRITES:
            formula = re.sub(pattern, replacement, formula)
        self.macros |= {found[1] or found[2]: found[0] for found in _DEFINITION.finditer(formula)}
        formula = _DEFINITION.sub("", formula).strip()
        # Left off where they are not needed, macros cannot clutter a formula's description.
        uses_macro = any(name in formula for name in self.macros)
        return "".join(self.macros.values()) + formula if uses_macro else formula
