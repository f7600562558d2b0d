"""Builds each kind of node from the pieces that the grammar in parsing.py has matched."""

import re
from typing import Any

from helpers.course.maths.tree import Node, Unreadable, chain, group, name

RELATIONS = {"=": ">=", "/=": "!=", "=/=": "!="}  # s=1 under a sum says where s starts
# After a/b, these start something new, as in 1/S sum_s x_s. Anything else might be part of b.
MAY_FOLLOW_A_FRACTION = {"over", "integral", "average"}
DOTS_INDEX = "i"


def symbol(found: Any) -> Node:
    if len(found) == 1:
        return name(found[0])
    subscript = re.sub(r"[_\s()\[\]{}]", "", found[1])
    kind = "number" if subscript.isdigit() else "name"
    return Node("name", found[0], (Node(kind, subscript),))


def call(found: Any) -> Node:
    function_name, gap, arguments = found
    children, separators = tuple(arguments[::2]), tuple(arguments[1::2])
    if gap and len(children) == 1 and children[0].kind != "name":  # as in q (log q - log p)
        return chain("multiply", ["*", " "], [name(function_name), group(children[0])])
    return Node("call", function_name, children, separators)


def function(found: Any) -> Node:
    function_name, argument = found
    if isinstance(argument, Node):
        return Node("function", function_name, (argument,), ("bare",))
    arguments = _between_commas(argument)
    takes_several = function_name in ("min", "max")
    if len(arguments) > 1 and not takes_several:
        raise Unreadable(f"{function_name} takes one thing in its brackets.")
    if len(arguments) == 1 and takes_several:  # max(a_k) runs over k
        return Node("over", function_name, arguments)
    return Node("function", function_name, arguments)


def average(found: Any) -> Node:
    kind, under, arguments = found
    children = _between_commas(arguments)
    if len(children) != (2 if kind == "cov" else 1):
        raise Unreadable("E and var take one thing in their brackets, and cov takes two.")
    kind = "var" if kind == "V" else kind
    if under:
        return Node("average", kind, (*children, under[0]), ("under",))
    return Node("average", kind, children)


def _between_commas(arguments: Any) -> tuple[Node, ...]:
    for separator in arguments[1::2]:
        if separator != ",":
            raise Unreadable(f"`{separator}` has no meaning in these brackets.")
    return tuple(arguments[::2])


def fraction(found: Any) -> Node:
    return group(chain("multiply", ["*", "/"], list(found)))


def over(found: Any) -> Node:
    operator, ranges, top, body = found
    indices, limits = [], []
    for index, *rest in ranges:
        indices.append(index.text)
        if rest:
            relation, other = rest[:2]
            limits.append(Node("limit", RELATIONS.get(relation, relation), (index, other)))
        if len(rest) == 3:
            limits.append(Node("limit", "<=", (index, rest[2])))
    if top:
        if not indices:
            raise Unreadable(f"Say what the {operator} runs over, as in {operator}_k.")
        limits.append(Node("limit", "<=", (name(indices[0]), top[0])))
    return Node("over", operator, (body, *limits), tuple(dict.fromkeys(indices)))


def integral(found: Any) -> Node:
    body = found["body"][0]
    if "variable" not in found:
        if body.kind == "add":
            raise Unreadable("Show where the integral ends, with d and its variable, as in dx.")
        return Node("integral", "", (body,))
    variable = found["variable"][0]
    if variable.children:  # in an integral over x_s, that is just a name for x
        body = body.substitute(variable, name(variable.text))
    return Node("integral", variable.text, (body,))


def power(found: Any) -> Node:
    if len(found) == 1:
        return found[0]
    base, sign, exponent = found
    return Node("power", children=(base, chain("add", [sign], [exponent])))


def product(found: Any) -> Node:
    marks, factors = ["*"], [found[0]]
    for mark, (*sign, factor) in zip(found[1::2], found[2::2], strict=True):
        follows_bare_divisor = mark == " " and marks[-1] == "/" and factors[-1].kind != "group"
        if follows_bare_divisor and not _may_follow_a_fraction(factor):
            raise Unreadable(
                "Something like a/b c could mean (a/b) c or a/(b c). Please add brackets."
            )
        if sign:
            factor = group(chain("add", sign, [factor]))
        previous = factors[-1]
        if mark == "/" and previous.text == "log" and "bare" in previous.marks:
            # As on paper, log a/b is the log of the ratio.
            ratio = chain("multiply", ["*", "/"], [previous.children[0], factor])
            factors[-1] = Node("function", "log", (ratio,), ("bare", "ratio"))
        else:
            marks.append(mark)
            factors.append(factor)
    return chain("multiply", marks, factors)


def _may_follow_a_fraction(factor: Node) -> bool:
    while factor.kind in ("power", "group", "add", "multiply"):  # look at how it starts
        factor = factor.children[0]
    return factor.kind in MAY_FOLLOW_A_FRACTION


def one_sign(found: Any) -> str:
    return "-" if list(found).count("-") % 2 else "+"


def total(found: Any) -> Node:
    signs, terms = list(found[::2]), list(found[1::2])
    while Node("dots") in terms:
        signs, terms = _write_dots_as_a_sum(signs, terms)
    return chain("add", signs, terms)


def _write_dots_as_a_sum(signs: list[str], terms: list[Node]) -> tuple[list[str], list[Node]]:
    """x_1 + x_2 + ... + x_S becomes sum_i x_i, and mu + ... + mu becomes sum_i mu."""
    refusal = Unreadable("The dots leave the pattern open. Please write that with sum_.")
    at = terms.index(Node("dots"))
    if at in (0, len(terms) - 1):
        raise refusal
    last = terms[at + 1]
    subscripts = {node.children[0] for node in last.walk() if node.kind == "name" and node.children}
    if len(subscripts) > 1:
        raise refusal
    final = subscripts.pop() if subscripts else None

    def numbered(subscript: Node) -> Node:
        return last if final is None else _with_subscript(last, final, subscript)

    for first in range(at):  # the earliest term from which they run 1, 2, ... up to the dots
        expected = [numbered(Node("number", str(n))) for n in range(1, at - first + 1)]
        if terms[first:at] == expected and len(set(signs[first : at + 2])) == 1:
            limits = () if final is None else (Node("limit", "<=", (name(DOTS_INDEX), final)),)
            written = Node("over", "sum", (numbered(name(DOTS_INDEX)), *limits), (DOTS_INDEX,))
            new_terms = [*terms[:first], group(written), *terms[at + 2 :]]
            return signs[: first + 1] + signs[at + 2 :], new_terms
    raise refusal


def _with_subscript(term: Node, old: Node, new: Node) -> Node:
    for node in set(term.walk()):
        if node.kind == "name" and node.children == (old,):
            term = term.substitute(node, node.with_child(0, new))
    return term
