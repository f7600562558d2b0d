"""Turns the many ways of typing a symbol into one, in plain ASCII, before anything is parsed."""

import re
import unicodedata
from typing import Any

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿˢᵏᶜᵃˣᴷ"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₗₘₙᵣₛₜ"
SIGNS = {
    "·×⋅∙∗•": "*",
    "÷∕⁄": "/",
    "−": "-",
    "′’‘`´": "'",
    "∣": "|",
    "‖∥": "||",
    "√": " sqrt ",
    "Σ∑": " sum",
    "Π∏": " prod",
    "∫": " int",
    "∞": "inf",
    "≠": "!=",
    "≤": "<=",
    "≥": ">=",
    "→⟶": "->",
    "⇒⟹∴": "=>",
    "∼˜": "~",
    "∩": ",",
    "⋯": "...",
    "⟨〈": " E[",
    "⟩〉": "]",
    "$&": " ",
}
ONE_SIGN = {sign: plain for signs, plain in SIGNS.items() for sign in signs}

# Unless a string starts with r, Python turns the \f of \frac, and so on, into a control character.
SWALLOWED_BACKSLASHES = [
    ("\a", r"\\a"),
    ("\b", r"\\b"),
    ("\f", r"\\f"),
    ("\v", r"\\v"),
    ("\t(?=ilde|imes|ext|frac|heta|au|o\\b)", r"\\t"),
    ("\r(?=ight|ho)", r"\\r"),
    ("(?<=\\S )\n(?=eq? )", r"\\n"),
]


def _without_separators(found: re.Match) -> str:
    return found[1] + found[2].replace(",", "").replace(" ", "")


# Each pattern, and what replaces it, in order.
TEX = [
    (r"\\(left|right|[bB]igg?[lr]?|limits|displaystyle|q?quad)(?![a-zA-Z])|\\[,;:! \\]", " "),
    (r"\\(math[a-z]+|operatorname|text[a-z]*)\s*(?:\{([^{}]*)\}|(\w))", r" \2\3"),
    (r"\\[dt]?frac\s*(\w)\s*(\w)", r"\\frac{\1}{\2}"),
    (r"\\[dt]?frac\s*(\w)\s*\{", r"\\frac{\1}{"),
    (r"\\[dt]frac", r"\\frac"),
    (r"\\[lc]?dots", "..."),
    (r"\\(cdot|times)", "*"),
    (r"\\(\||Vert|parallel)", "||"),
    (r"\\(mid|vert)", "|"),
    (r"\\neq?(?![a-zA-Z])", "!="),
    (r"\\leq?(?![a-zA-Z])", "<="),
    (r"\\geq?(?![a-zA-Z])", ">="),
    (r"\\(to|rightarrow)(?![a-zA-Z])", "->"),
    (r"\\sim", "~"),
    (r"\\langle", " E["),
    (r"\\rangle", "]"),
    (r"\\(?=[{}])", ""),
    (r"\\(?:wide)?(hat|tilde|bar)\s*(?:\{\s*\\?(\w+)\s*\}|\\([a-z]+)|([a-zA-Z]))", r" \2\3\4\1"),
    (r"\\(?=[a-zA-Z])", " "),
]
WORDS: list[tuple[str, Any]] = [
    (r"\b(np|numpy|math)\.(?=[a-z])", ""),
    (r"\*\*", "^"),
    (r"sum\(((?:(?!sum).)*?) for ([a-z]) in range\([A-Z]\)\)", r"(sum_\2 (\1))"),  # as in Python
    (r"\b(sigmoid|logistic|expit)(?=\s*\()", "sigma"),
    (r"(?<=[({])\s*[a-z]'?\s*~(?=\s*[a-z])", ""),  # E_{x ~ q} is E_q
    (r"\b(hat|tilde|bar)(?:\((\w+)\)|[_ ]([a-zA-Z]+))", r"\2\3\1"),
    (r"(?<=[a-zA-Z])[_ -]?(hat|tilde|bar)(?![a-z])", r"\1"),
    (r"~([a-z])|([a-z])~", r"\1\2tilde"),
    (r"ptilde|p_t(?![a-z])", "pt"),
    (r"(?<=[a-z])[_ ]?prime", "'"),
    (r"(?i)\binf(inity|ty)?", "inf"),
    (r"\bSigma(?=_)", "sum"),
    (r"\b[Ii]ntegral", "int"),
    (r"\bD_?\{?\s*KL\}?", "KL"),
    (r"\bPr(?=\s*[(\[])", "P"),
    (r"\b(Var|VAR|Variance|variance)", "var"),
    (r"\b(Cov|COV)", "cov"),
    (r"\b(Sum|SUM)", "sum"),
    (r"\b(Int|INT)", "int"),
    (r"\b(Log|LOG|Ln)|(?<![a-z])ln", "log"),
    (r"\b(Sqrt|SQRT)", "sqrt"),
    (r"\b(Min|MIN)", "min"),
    (r"\b(Max|MAX)", "max"),
    (r"\bExp(?![a-z])", "exp"),
    (r"int\s*_\s*[{(]?\s*-\s*inf\s*[})]?\s*\^\s*[{(]?\s*\+?inf\s*[})]?", "int "),  # over everything
    (r"\bE_([a-z])\([a-z]\)(?=\s*[(\[{])", r"E_\1"),  # E_q(w)[...] is E_q[...]
    (r"(?<=[\d)])\s*[xX]\s*(?=10\s*\^)", "*"),  # 3 x 10^7
    (r"(?i)^\s*(minus|negative)\b", "-"),
    (r"^([-+\s]*[1-9]\d{0,2})((?:[, ]\d{3})+(?:\.\d+)?)\s*$", _without_separators),  # 1,000
    (r"^(.*\d)\s*%\s*$", r"(\1)/100"),
]
ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar"}


def restore_backslashes(text: str) -> str:
    return _replace_each(SWALLOWED_BACKSLASHES, text)


def respell(text: str) -> str:
    """
    >>> respell("σ²/√S")
    'sigma^(2)/ sqrt S'
    """
    text = re.sub(f"[{SUPERSCRIPTS}]+", r"^(\g<0>)", text)
    text = re.sub(f"[{SUBSCRIPTS}]+", r"_\g<0>", text)
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)  # so that 1½ is not 11/2
    text = re.sub(r"(?<!\d )[¼-¾⅐-⅞]", r"(\g<0>)", text)
    text = "".join(ONE_SIGN.get(character, character) for character in text)
    # This parts a letter from its accent, and gives wide, bold or raised characters as plain ones.
    text = unicodedata.normalize("NFKD", text)
    text = "".join(_respell_character(character) for character in text)
    text = _replace_each(TEX, text)
    text = _replace_each(WORDS, text)
    return " ".join(text.split())


def _respell_character(character: str) -> str:
    if character.isascii():
        return character
    if character in ONE_SIGN:
        return ONE_SIGN[character]
    if character in ACCENTS:
        return ACCENTS[character]
    category = unicodedata.category(character)
    if category == "Pd":  # any dash
        return "-"
    if category == "Cf":  # an invisible mark that came with pasted text
        return ""
    description = unicodedata.name(character, "")
    if description.startswith("GREEK SMALL LETTER"):
        return description.split()[-1].lower().replace("lamda", "lambda")
    return character


def _replace_each(rules: list[tuple[str, Any]], text: str) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text
