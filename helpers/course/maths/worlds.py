"""A small example in which every symbol of a derivation has an exact value."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from helpers.course.maths.parsing import parse
from helpers.course.maths.spelling import respell
from helpers.course.maths.tree import Node, Vocabulary

INDICES = frozenset(letter + prime for letter in "ijklmnrst" for prime in ("", "'"))
SPARE_VARIABLE = "y"
SLOT = "_"


@dataclass(frozen=True)
class World:
    """`symbols` maps each symbol, as it is typed, to its value.

    A value is a number, or an array with an axis for each index and variable in the symbol:
    "a_k" has one, and "q(x'|x)" has two. One axis more makes it random, with an entry for each
    outcome. It can also be a formula in the other symbols, or a function of numbers.
    """

    symbols: Mapping[str, Any]
    size: int = 0  # every index runs from 1 to this
    free_indices: Sequence[str] = ()  # those that the claim holds for each of, as k in P(M_k|D)
    variable: str = ""  # what can be integrated over, such as "x". x' and y then can be too.
    widths: Sequence[float] | Any = ()  # of the cells in which that variable lies
    chances: Sequence[float] | Any = (1.0,)  # of the outcomes
    density: str = ""  # what a plain E[...] averages the variable under

    @cached_property
    def vocabulary(self) -> Vocabulary:
        # A symbol that is only another spelling of one before it need not be advertised.
        on_offer = []
        for symbol, value in self.symbols.items():
            if not (isinstance(value, str) and value in on_offer):
                on_offer.append(symbol)
        return _vocabulary(tuple(self.symbols), tuple(on_offer), self.variable, self.size > 0)

    @cached_property
    def entries(self) -> dict[str, tuple[list[Node], Any]]:
        """For each symbol's pattern: its own indices and variables, and its value."""
        entries = {}
        for symbol, value in self.symbols.items():
            shape, slots = pattern(parse_once(symbol, self.vocabulary), self.vocabulary)
            if callable(value):
                shape = shape.partition("(")[0] + "()"
            elif not isinstance(value, str):
                value = np.asarray(value, dtype=float)
                if value.ndim - len(slots) not in (0, 1):
                    raise ValueError(f"{symbol!r} needs an array with {len(slots)} axes.")
            entries[shape] = (slots, value)
        return entries


@lru_cache(maxsize=2048)
def parse_once(text: str, vocabulary: Vocabulary) -> Node:
    """For a derivation's own formulas, which are met again in every world."""
    return parse(text, vocabulary)


def pattern(node: Node, vocabulary: Vocabulary) -> tuple[str, list[Node]]:
    """A symbol with a blank for each index and variable, and what stood in the blanks.

    So q(x'|x) and q(x|x') have one pattern, and look their values up in one array.
    """
    if node.kind == "name" and node.children:
        return f"{node.text}[{SLOT}]", [node.children[0]]
    if node.kind == "name" and node.text in vocabulary.variables:
        return SLOT, [node]
    if node.kind == "name":
        return node.text, []
    if node.kind != "call":
        return "?", []
    shape, slots = "", []
    for separator, argument in zip(("", *node.marks), node.children, strict=True):
        inner_shape, inner_slots = pattern(argument, vocabulary)
        shape += separator + inner_shape
        slots += inner_slots
    function_name = "p" if node.text == "P" else node.text  # a probability has either spelling
    return f"{function_name}({shape})", slots


@lru_cache(maxsize=256)
def _vocabulary(
    symbols: tuple[str, ...], on_offer: tuple[str, ...], variable: str, has_indices: bool
) -> Vocabulary:
    plain, subscripted, called = set(), set(), set()
    for symbol in symbols:
        for word, subscript, bracket in re.findall(r"([A-Za-z]+)(_\w)?([(\[])?", respell(symbol)):
            if subscript:
                subscripted.add(word)
            elif bracket:
                called.add(word)
            else:
                plain.add(word)
    variables = {variable, f"{variable}'", SPARE_VARIABLE} if variable else set()
    taken = plain | called | variables
    indices = {index for index in INDICES if index[0] not in taken} if has_indices else set()
    return Vocabulary(
        on_offer,
        frozenset(plain - variables),
        frozenset(subscripted),
        frozenset(called),
        frozenset(variables),
        frozenset(indices),
    )
