"""A "show that" whose working is checked line by line. docs/proofs.md says how to add one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from helpers.course.maths.forms import form
from helpers.course.maths.tree import Node, Vocabulary
from helpers.course.maths.worlds import World, parse_once

__all__ = ["Derivation", "World"]

DrawWorld = Callable[[np.random.Generator], World]

N_WORLDS = 8
N_BROKEN_WORLDS = 3


@dataclass
class Derivation:
    """From `start` to `goal`. Either may be a list of ways to write it, with the usual one first.

    world: draws a small example in which every assumption holds.
    assumptions: for each one, in words, draws an example in which only that one fails. A step
        that is false there is a step that uses it.
    mistakes: for each reply, formulas with the value that the mistake leads to.
    route: one proof, as (the move in words, the line that it gives), for a student who is stuck.
    """

    start: str | Sequence[str]
    goal: str | Sequence[str]
    world: DrawWorld
    assumptions: Mapping[str, DrawWorld] = field(default_factory=dict)
    mistakes: Mapping[str, Sequence[str]] = field(default_factory=dict)
    route: Sequence[tuple[str, str]] = ()

    @cached_property
    def worlds(self) -> list[World]:
        return _draw(self.world, N_WORLDS)

    @cached_property
    def broken_worlds(self) -> dict[str, list[World]]:
        return {words: _draw(draw, N_BROKEN_WORLDS) for words, draw in self.assumptions.items()}

    @property
    def vocabulary(self) -> Vocabulary:
        return self.worlds[0].vocabulary

    @property
    def starts(self) -> list[Node]:
        return [self.read(text) for text in _as_list(self.start)]

    @property
    def goals(self) -> list[Node]:
        return [self.read(text) for text in _as_list(self.goal)]

    @property
    def plain_numbers(self) -> list[str]:
        """The symbols that stand for one number, such as S."""
        symbols = self.worlds[0].symbols
        return [symbol for symbol, value in symbols.items() if isinstance(value, int | float)]

    def read(self, text: str) -> Node:
        """One of the derivation's own formulas."""
        return parse_once(text, self.vocabulary)

    def form(self, formula: Node) -> str:
        """How a formula is written, but for its order, its brackets and its dummy names."""
        symbols = self.worlds[0].symbols
        for symbol, value in symbols.items():
            if isinstance(value, str) and value in symbols:  # only another spelling of that
                formula = formula.substitute(self.read(symbol), self.read(value))
        return form(formula, self.vocabulary.indices | {self.worlds[0].variable})

    def is_an_end(self, formula: Node) -> bool:
        """Whether it is written as the start is, or the goal."""
        return self.form(formula) in [self.form(end) for end in self.starts + self.goals]


def _draw(draw_world: DrawWorld, count: int) -> list[World]:
    """The seeds are fixed, so that the same working always gets the same verdict."""
    return [draw_world(np.random.default_rng(seed)) for seed in range(count)]


def _as_list(texts: str | Sequence[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)
