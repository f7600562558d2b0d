"""Decides whether two formulas are equal, by evaluating both in several small random worlds."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from helpers.course.maths.evaluating import Evaluator
from helpers.course.maths.tree import Node
from helpers.course.maths.worlds import World

TOLERANCE = 1e-9


class Comparer:
    """Remembers each formula's values, since it is compared with several others."""

    def __init__(self, worlds: Sequence[World]) -> None:
        self.evaluators = [Evaluator(world) for world in worlds]
        self.known: dict[Node, list[Any]] = {}

    def values(self, formula: Node) -> list[Any]:
        """Its value in each world."""
        if formula not in self.known:
            self.known[formula] = [evaluator.value(formula) for evaluator in self.evaluators]
        return self.known[formula]

    def equal(self, first: Node, second: Node) -> bool:
        """Two formulas that both have no value, such as 1/0 and 2/0, are not equal."""
        for a, b in zip(self.values(first), self.values(second), strict=True):
            if not _is_close(a, b).all():
                return False
        return True

    def differ(self, first: Node, second: Node) -> bool:
        """The opposite of `equal`, except that it ignores places where neither has a value."""
        for a, b in zip(self.values(first), self.values(second), strict=True):
            has_a_value = np.isfinite(a) | np.isfinite(b)
            if (has_a_value & ~_is_close(a, b)).any():
                return True
        return False

    def has_a_value(self, formula: Node) -> bool:
        return all(np.isfinite(value).all() for value in self.values(formula))


def _is_close(a: Any, b: Any) -> Any:
    with np.errstate(all="ignore"):
        return np.abs(a - b) <= TOLERANCE * np.maximum(np.minimum(np.abs(a), np.abs(b)), 1e-3)
