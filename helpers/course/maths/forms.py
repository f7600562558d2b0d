"""Says whether two formulas are written in the same way, but for order, brackets and dummy names.

Equal values cannot show that a proof has arrived, since every true line has the goal's value.
"""

from helpers.course.maths.tree import Node, name

ONE = "1.0"
ZERO = "0.0"
DUMMY = "_"


def form(node: Node, dummies: frozenset[str]) -> str:
    """Text that is the same for a b and b*a, or for e^-(a - b) and exp(b - a).

    `dummies` are the names that make no difference, such as the indices.
    """
    terms = []
    for is_negative, term in _terms(node, is_negative=False):
        written = _product_form(term, dummies)
        if written != ZERO:
            terms.append(("-" if is_negative else "+") + written)
    return "".join(sorted(terms)).removeprefix("+")


def _terms(node: Node, is_negative: bool) -> list[tuple[bool, Node]]:
    if node.kind == "group":
        return _terms(node.children[0], is_negative)
    if node.kind != "add":
        return [(is_negative, node)]
    terms = []
    for sign, child in zip(node.marks, node.children, strict=True):
        terms += _terms(child, is_negative != (sign == "-"))
    return terms


def _product_form(node: Node, dummies: frozenset[str]) -> str:
    factors = []
    for divides, factor in _factors(node, divides=False):
        written = _factor_form(factor, dummies)
        if written != ONE:
            factors.append(("/" if divides else "*") + written)
    return "".join(sorted(factors)).removeprefix("*") or ONE


def _factors(node: Node, divides: bool) -> list[tuple[bool, Node]]:
    if node.kind == "group":
        return _factors(node.children[0], divides)
    if node.kind == "power" and form(node.children[1], frozenset()) == f"-{ONE}":
        return _factors(node.children[0], not divides)
    if node.kind != "multiply":
        return [(divides, node)]
    if divides and "/" in node.marks:  # turning a fraction upside down is a step in itself
        return [(divides, node)]
    factors = []
    for mark, child in zip(node.marks, node.children, strict=True):
        factors += _factors(child, divides != (mark == "/"))
    return factors


def _factor_form(node: Node, dummies: frozenset[str]) -> str:
    if node.kind == "number":
        return str(float(node.text))
    if node.kind == "name" and node.text in dummies and not node.children:
        return DUMMY
    if node.kind == "add":
        return f"({form(node, dummies)})"
    if node.kind == "function" and node.text == "exp":
        node = Node("power", children=(name("e"), node.children[0]))
    if node.kind == "over":  # whose limits the values have already vouched for
        return f"{node.text}({form(node.children[0], dummies)})"
    if node.kind == "integral":
        return f"int({form(node.children[0], dummies | {node.text})})"

    parts = [form(child, dummies) for child in node.children]
    if node.kind == "function":
        parts.sort()
    label = "p" if node.text == "P" else node.text
    if parts == [] or (node.kind == "call" and parts == [DUMMY]):  # q(x) is the same as a bare q
        return label
    return f"{label}({','.join(parts)})"
