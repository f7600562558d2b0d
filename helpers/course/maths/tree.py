"""A formula as a tree, and the names that it may use."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace


class Unreadable(ValueError):
    """Typed maths that has no certain meaning. The message is for the student."""


@dataclass(frozen=True)
class Node:
    """One part of a formula. What its fields hold depends on its kind.

    kind         text              children                  marks
    number       its digits
    name         the name          any subscript
    call         p, in p(w|D)      the arguments             what separates them
    function     log, min, ...     the arguments             "bare", if it had no brackets
    group                          what the brackets hold
    add                            the terms                 "+" or "-" before each
    multiply                       the factors               "*", "/" or " " before each
    power                          the base and the exponent
    over         sum, prod, ...    the body, and any limits  the indices
    limit        <=, !=, ...       its two sides
    integral     the variable      the body
    average      E, var or cov     the arguments             "under", if the last is a density
    dots
    """

    kind: str
    text: str = ""
    children: tuple[Node, ...] = ()
    marks: tuple[str, ...] = ()

    def with_child(self, position: int, child: Node) -> Node:
        children = list(self.children)
        children[position] = child
        return replace(self, children=tuple(children))

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

    def substitute(self, old: Node, new: Node) -> Node:
        if self == old:
            return new
        return replace(self, children=tuple(child.substitute(old, new) for child in self.children))

    def without(self, kind: str) -> Node:
        """The formula with a 0 in place of every part of this kind."""
        if self.kind == kind:
            return Node("number", "0")
        return replace(self, children=tuple(child.without(kind) for child in self.children))

    def free_names(self, among: frozenset[str]) -> set[str]:
        """Which of these indices or variables it uses, and does not sum or integrate over."""
        if self.kind == "name" and not self.children:
            return {self.text} & among
        found = set()
        for child in self.children:
            found |= child.free_names(among)
        if self.kind == "over":
            return found - set(self.marks)
        if self.kind == "integral":
            return found - {self.text}
        return found


def name(text: str) -> Node:
    return Node("name", text)


def group(inner: Node) -> Node:
    return Node("group", children=(inner,))


def chain(kind: str, marks: list[str], children: list[Node]) -> Node:
    """Terms to add or factors to multiply. One alone, unless it is negated, is just itself."""
    if len(children) == 1 and marks[0] != "-":
        return children[0]
    return Node(kind, children=tuple(children), marks=tuple(marks))


@dataclass(frozen=True)
class Vocabulary:
    """The names in one task. With none, a formula is a number."""

    on_offer: tuple[str, ...] = ()  # as a student is told them
    plain: frozenset[str] = frozenset()
    subscripted: frozenset[str] = frozenset()  # a, in a_k
    called: frozenset[str] = frozenset()  # p, in p(x)
    variables: frozenset[str] = frozenset()  # what can be integrated over
    indices: frozenset[str] = frozenset()  # what can be summed over

    @property
    def names(self) -> frozenset[str]:
        return self.plain | self.subscripted | self.called | self.variables | self.indices

    def reminder(self) -> str:
        if not self.on_offer:
            return ""
        return f"You can use {', '.join(self.on_offer)}."
