"""Rewrites TeX that MathJax accepts into TeX that pandoc converts faithfully."""

import re
from dataclasses import dataclass

from mc_tutorial.warnings import warn

_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*\}"  # nested up to four deep
_DEFINITION = re.compile(
    rf"\\(?:(?:re)?newcommand|DeclareMathOperator)\*?\s*(?:\{{\s*(\\\w+)\s*\}}|(\\\w+))"
    rf"(?:\[[^\]]*\])*\s*{_BRACED}"
)
_TEXT = rf"\\(?:text(?!color|style)[a-z]*|mbox)\s*{_BRACED}"
_TOKEN = re.compile(rf"{_TEXT}|%[^\n]*|\\begin\{{[^{{}}]*\}}|\\[A-Za-z]+|\\.|.", re.DOTALL)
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
    r"\dbinom": r"\binom",
    r"\tbinom": r"\binom",
    r"\hbox": r"\mbox",
    r"\&": r"\text{\&}",  # which typst would take for a column
    **dict.fromkeys([r"\nonumber", r"\notag", r"\smash", r"\!"], " "),
    **dict.fromkeys([r"\tiny", r"\small", r"\large", r"\Large", r"\LARGE", r"\huge"], " "),
}
_FONTS = {rf"\{font}": rf"\math{font}" for font in ("rm", "bf", "cal", "it", "sf", "tt")}
# Typst would leave no gap between the columns of these, or between pairs of aligned columns.
_COLUMNS = re.compile(r"\\begin\{(cases|array|matrix|smallmatrix)")


@dataclass
class _Group:
    opening: str
    start: int  # of its current cell
    owed: str = ""  # closing braces
    n_tabs: int = 0  # in its current row


def _modernised(formula: str) -> str:
    r"""Drops comments, and gives braces to \rm and \over, which act on the rest of their group."""
    parts: list[str] = []
    groups, has_lines = [_Group("", 0)], False
    for token in _TOKEN.findall(formula):
        token, group = _SYNONYMS.get(token, token), groups[-1]
        if token.startswith("%"):
            if parts and parts[-1].isdigit():
                warn("a % in maths hides the rest of its line. For per cent, write \\%.")
        elif token in _FONTS:
            parts.append(_FONTS[token] + "{")
            group.owed += "}"
        elif token == r"\over":
            parts[group.start :] = [r"\frac{", *parts[group.start :], group.owed, "}{"]
            group.owed = "}"
        elif token in ("{", r"\left") or token.startswith(r"\begin"):
            parts.append(token)
            groups.append(_Group(token, len(parts)))
        elif token in ("}", r"\end", r"\right") and group.opening:
            parts.append(groups.pop().owed + token)
        elif token == "&":
            ends_pair = "align" in group.opening and group.n_tabs % 2
            gap = r"\quad " if ends_pair or _COLUMNS.match(group.opening) else ""
            parts.append(group.owed + token + gap)
            groups[-1] = _Group(group.opening, len(parts), n_tabs=group.n_tabs + 1)
        elif token == r"\\":
            has_lines |= not group.opening
            parts.append(group.owed + token)
            groups[-1] = _Group(group.opening, len(parts))
        else:
            parts.append(token)
    formula = "".join(parts) + groups[0].owed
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
        for pattern, replacement in _REWRITES:
            formula = re.sub(pattern, replacement, formula)
        self.macros |= {found[1] or found[2]: found[0] for found in _DEFINITION.finditer(formula)}
        formula = _DEFINITION.sub("", formula).strip()
        # Left off where they are not needed, macros cannot clutter a formula's description.
        uses_macro = any(name in formula for name in self.macros)
        return "".join(self.macros.values()) + formula if uses_macro else formula
