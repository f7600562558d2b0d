"""Other things that a formula with too few brackets might have been meant to say.

A formula is marked by the usual conventions. But if that makes it false, and one of these readings
makes it true, the student is asked for brackets and is not told that they are wrong.
"""

from collections.abc import Iterator
from dataclasses import replace

from helpers.course.maths.tree import Node, chain, group, name


def other_readings(node: Node) -> Iterator[Node]:
    """The formula with one more pair of brackets, for each place where they may be meant."""
    if node.kind == "multiply":
        yield from _longer_factors(node)
    if node.kind == "add":
        yield from _longer_terms(node)
    if node.kind == "function" and "ratio" in node.marks:  # log a/b as (log a)/b
        top, bottom = node.children[0].children
        yield chain("multiply", ["*", "/"], [Node("function", node.text, (top,)), bottom])
    if node.kind == "over":
        yield from _shorter_sums(node)
    for position, child in enumerate(node.children):
        for other in other_readings(child):
            yield node.with_child(position, other)


def _longer_factors(node: Node) -> Iterator[Node]:
    """A divisor, a function with no brackets or a power of e takes in the factors after it."""
    marks, factors = list(node.marks), list(node.children)
    for i, factor in enumerate(factors[:-1]):
        if marks[i] == "/" and marks[i + 1] == " ":
            rest = group(chain("multiply", ["*", *marks[i + 1 :]], factors[i:]))
        elif _is_open_ended(factor) and (marks[i + 1] != "/" or factor.text != "sqrt"):
            inner = [factor.children[-1], *factors[i + 1 :]]
            rest = factor.with_child(-1, group(chain("multiply", ["*", *marks[i + 1 :]], inner)))
        else:
            continue
        yield chain("multiply", marks[: i + 1], [*factors[:i], rest])


def _longer_terms(node: Node) -> Iterator[Node]:
    """A sum, a divisor or a power of e at the end of a term takes in the terms after it."""
    signs, terms = list(node.marks), list(node.children)
    for i, term in enumerate(terms[:-1]):
        for longer in _taking_in(term, signs[i + 1 :], terms[i + 1 :]):
            yield chain("add", signs[: i + 1], [*terms[:i], longer])


def _taking_in(node: Node, signs: list[str], terms: list[Node]) -> Iterator[Node]:
    if node.kind not in ("multiply", "over") and not _is_open_ended(node):
        return
    position = 0 if node.kind == "over" else -1
    end = node.children[position]
    is_a_fraction = node.kind == "multiply" and node.marks[-1] == "/"
    if (is_a_fraction or node.kind in ("over", "power")) and end.kind != "group":
        yield node.with_child(position, group(chain("add", ["+", *signs], [end, *terms])))
    for longer in _taking_in(end, signs, terms):
        yield node.with_child(position, longer)


def _shorter_sums(node: Node) -> Iterator[Node]:
    """sum(a)^2 and sum(a)/b, read as a program would: the sum ends with its brackets."""
    body = node.children[0]
    if body.kind in ("power", "multiply") and body.children[0].kind == "group":
        yield body.with_child(
            0, group(replace(node, children=(body.children[0], *node.children[1:])))
        )


def _is_open_ended(node: Node) -> bool:
    if node.kind == "power":
        base, exponent = node.children
        return base == name("e") and exponent.kind != "group"
    return node.kind == "function" and "bare" in node.marks
