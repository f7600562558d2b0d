"""The value of a typed formula at one point. A number is a formula with no symbols."""

from collections.abc import Mapping

from helpers.course.maths.evaluating import Evaluator
from helpers.course.maths.tree import Node
from helpers.course.maths.worlds import World


def value_at(formula: Node, point: Mapping[str, float]) -> float:
    """It may be infinite, or NaN."""
    return float(Evaluator(World(point)).value(formula))
