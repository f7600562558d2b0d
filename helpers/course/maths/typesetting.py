"""Writes a tree as TeX, so that a student sees how their formula was read."""

import re

from helpers.course.maths.tree import Node

GREEK = {"alpha", "beta", "gamma", "delta", "epsilon", "theta", "lambda", "mu", "nu", "pi"}
GREEK |= {"rho", "sigma", "tau", "phi", "omega"}
SPECIAL_NAMES = {"pt": r"\tilde p", "inf": r"\infty", "E": r"\mathbb{E}"}
SEPARATORS = {",": ", ", ";": "; ", "|": r" \mid ", "||": r" \,\Vert\, ", "->": r" \to "}
RELATIONS = {"<=": r" \le ", ">=": r" \ge ", "!=": r" \ne ", "<": r" \lt ", ">": r" \gt "}


def tex(node: Node) -> str:
    children = node.children
    match node.kind:
        case "number":
            return re.sub(r"[eE]\+?(.+)", r" \\times 10^{\1}", node.text)
        case "name":
            return _name(node.text) + "".join(f"_{{{tex(child)}}}" for child in children)
        case "call":
            separators = ["", *[SEPARATORS[mark] for mark in node.marks]]
            pairs = zip(separators, children, strict=True)
            return f"{_name(node.text)}({''.join(mark + tex(child) for mark, child in pairs)})"
        case "function" if node.text == "sqrt":
            return rf"\sqrt{{{_unbracketed(children[0])}}}"
        case "function":
            return rf"\operatorname{{{node.text}}}" + _brackets(_listed(children))
        case "group":
            return tex(children[0]) if _is_fraction(children[0]) else _brackets(tex(children[0]))
        case "add":
            pairs = zip(node.marks, children, strict=True)
            return " ".join(f"{sign} {tex(term)}" for sign, term in pairs).removeprefix("+ ")
        case "multiply":
            return _product(node)
        case "power":
            base = tex(children[0])
            if _is_fraction(children[0]) or children[0].kind in ("function", "average"):
                base = _brackets(base)
            return f"{{{base}}}^{{{_unbracketed(children[1])}}}"
        case "over":
            return rf"\{node.text}{_limits(node)} {tex(children[0])}"
        case "integral":
            body = _brackets(tex(children[0])) if children[0].kind == "add" else tex(children[0])
            return rf"\int {body}\, d{node.text}" if node.text else rf"\int {body}"
        case "average":
            label = _name(node.text)
            if "under" in node.marks:
                label += f"_{{{_unbracketed(children[-1])}}}"
                children = children[:-1]
            return rf"{label}\left[{_listed(children)}\right]"
    return r"\dots"


def _name(text: str) -> str:
    accented = re.fullmatch("(.+)(hat|bar|tilde)", text)
    if accented:
        return rf"\{accented[2]}{{{_name(accented[1])}}}"
    if text in SPECIAL_NAMES:
        return SPECIAL_NAMES[text]
    if text in GREEK:
        return rf"\{text}"
    if len(text.rstrip("'")) == 1:
        return text
    return rf"\mathrm{{{text}}}"


def _product(node: Node) -> str:
    """Each divisor goes under the factors before it, back to the fraction before."""
    finished: list[str] = []
    waiting: list[Node] = []
    for mark, factor in zip(node.marks, node.children, strict=True):
        if mark != "/":
            waiting.append(factor)
            continue
        if waiting:
            top = _unbracketed(waiting[0]) if len(waiting) == 1 else _side_by_side(waiting)
        else:
            top = finished.pop()
        finished.append(rf"\frac{{{top}}}{{{_unbracketed(factor)}}}")
        waiting = []
    if waiting:
        finished.append(_side_by_side(waiting))
    return r" \cdot ".join(finished) if _starts_with_digit(finished[-1]) else r"\, ".join(finished)


def _side_by_side(factors: list[Node]) -> str:
    written = tex(factors[0])
    for factor in factors[1:]:
        following = tex(factor)
        written += (r" \cdot " if _starts_with_digit(following) else r"\, ") + following
    return written


def _starts_with_digit(written: str) -> bool:
    return written.lstrip("{")[:1].isdigit()


def _limits(node: Node) -> str:
    below, above = [], ""
    for limit in node.children[1:]:
        index, other = tex(limit.children[0]), _unbracketed(limit.children[1])
        if limit.text == "<=" and not above:
            above = f"^{{{other}}}"
        elif limit.text == ">=":
            below.append(f"{index}={other}")
        else:
            below.append(index + RELATIONS[limit.text] + other)
    unlimited = [index for index in node.marks if not any(text.startswith(index) for text in below)]
    return f"_{{{', '.join(unlimited + below)}}}{above}"


def _is_fraction(node: Node) -> bool:
    if node.kind == "group":
        return _is_fraction(node.children[0])
    return node.kind == "multiply" and node.marks[-1] == "/"


def _unbracketed(node: Node) -> str:
    return _unbracketed(node.children[0]) if node.kind == "group" else tex(node)


def _listed(nodes: tuple[Node, ...]) -> str:
    return ", ".join(_unbracketed(node) for node in nodes)


def _brackets(written: str) -> str:
    return rf"\left({written}\right)"
