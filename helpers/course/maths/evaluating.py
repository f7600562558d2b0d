"""Works out a formula's exact value in a world.

Every index and variable has an array axis of its own, as do the outcomes. So one evaluation gives
the value for all of them at once, and a sum, an integral or an expectation adds along an axis.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

import numpy as np

from helpers.course.maths.tree import Node, Unreadable, name
from helpers.course.maths.worlds import SLOT, World, parse_once, pattern

CONSTANTS = {"e": np.e, "pi": np.pi, "inf": np.inf}
FUNCTIONS: dict[str, Callable] = {
    "exp": np.exp,
    "log": np.log,
    "log10": np.log10,
    "log2": np.log2,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "tanh": np.tanh,
}
# How each big operator combines its terms, and the term that changes nothing.
COMBINE: dict[str, tuple[Any, float]] = {
    "sum": (np.add, 0.0),
    "prod": (np.multiply, 1.0),
    "max": (np.maximum, -np.inf),
    "min": (np.minimum, np.inf),
}
COMPARE: dict[str, Callable] = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "!=": np.not_equal,
}

# Axes are counted from the right: the outcomes, then the free names, then what is summed over.
OUTCOMES = 1
MAX_FREE = 4
MAX_BOUND = 6
MAX_SIZE = 25_000
TOO_MANY = "That has too many indices or variables at once. Please make it simpler."


@dataclass(frozen=True)
class Scope:
    """The indices and variables that are being summed over, each as its positions, from 0."""

    bound: dict[str, Any] = field(default_factory=dict)
    depth: int = 0
    variable: str = ""  # the innermost one, which is what a bare q or g is a function of

    def binding(self, new_name: str, count: int) -> tuple["Scope", int]:
        """The scope inside a sum over one more name, and that name's axis."""
        if self.depth == MAX_BOUND:
            raise Unreadable(TOO_MANY)
        axis = OUTCOMES + MAX_FREE + self.depth + 1
        bound = self.bound | {new_name: _along(np.arange(count), axis)}
        return replace(self, bound=bound, depth=self.depth + 1), axis


class Evaluator:
    """Evaluates formulas in one world. A free name keeps its axis, so results can be compared."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.vocabulary = world.vocabulary
        self.free: dict[str, Any] = {}

    def value(self, node: Node) -> Any:
        with np.errstate(all="ignore"):
            return self._value(node, Scope(variable=self.world.variable))

    def _value(self, node: Node, scope: Scope) -> Any:
        match node.kind:
            case "number":
                return np.float64(node.text)
            case "group":
                return self._value(node.children[0], scope)
            case "name" | "call":
                return self._symbol(node, scope)
            case "over":
                return self._over(node, scope)
            case "integral":
                return self._integral(node, scope)
            case "average":
                return self._average(node, scope)
            case "dots":
                raise Unreadable("Dots can only stand for the middle of a sum.")

        values = [self._value(child, scope) for child in node.children]
        if np.prod(np.broadcast_shapes(*[np.shape(value) for value in values])) > MAX_SIZE:
            raise Unreadable(TOO_MANY)
        match node.kind:
            case "add":
                signed = zip(node.marks, values, strict=True)
                return sum(-value if sign == "-" else value for sign, value in signed)
            case "multiply":
                return self._product(node.marks, values)
            case "power":
                return np.power(values[0], values[1])
        if node.text in COMBINE:
            return reduce(COMBINE[node.text][0], values)
        return FUNCTIONS[node.text](values[0])

    def _product(self, marks: tuple[str, ...], values: list[Any]) -> Any:
        product: Any = 1.0
        has_zero: Any = False
        for mark, value in zip(marks, values, strict=True):
            if mark == "/":
                product = product / value
            else:
                product = product * value
                has_zero = has_zero | (value == 0)
        if self.world.variable:  # where a density is zero, an integrand is too
            return np.where(has_zero, 0.0, product)
        return product

    def _symbol(self, node: Node, scope: Scope) -> Any:
        entries = self.world.entries
        shape, slots = pattern(node, self.vocabulary)
        if shape not in entries and node.kind == "name" and not node.children:
            if node.text in CONSTANTS:
                return np.float64(CONSTANTS[node.text])
            if node.text in scope.bound and node.text in self.vocabulary.indices:
                return scope.bound[node.text] + 1.0
            shape, slots = f"{node.text}({SLOT})", [name(scope.variable)]  # q means q(x)
        if shape not in entries:
            return self._own_function(node, scope)

        own_slots, value = entries[shape]
        positions = [self._positions(slot, scope) for slot in slots]
        if isinstance(value, str):
            bound = {slot.text: at for slot, at in zip(own_slots, positions, strict=True)}
            if scope.variable in scope.bound:
                bound.setdefault(self.world.variable, scope.bound[scope.variable])
            inner = Scope(bound, scope.depth, self.world.variable)
            return self._value(parse_once(value, self.vocabulary), inner)
        if value.ndim > len(positions):
            positions.append(np.arange(len(self.world.chances)))
        return value[tuple(positions)]

    def _own_function(self, node: Node, scope: Scope) -> Any:
        _, function = self.world.entries.get(f"{node.text}()", (None, None))
        if node.kind == "call" and function and len(node.children) == 1:
            return function(self._value(node.children[0], scope))
        raise Unreadable(f"`{node.text}` has no meaning in that form. {self.vocabulary.reminder()}")

    def _positions(self, slot: Node, scope: Scope) -> Any:
        """Where a subscript or a variable points along a symbol's array."""
        if slot.text in scope.bound:
            return scope.bound[slot.text]
        if slot.text in self.vocabulary.variables:
            return self._free(slot.text, len(self.world.widths))
        if slot.text in self.vocabulary.indices:
            return self._free(slot.text, self.world.size)
        number = self._value(slot, scope)  # as in x_1 or x_S
        self._check_in_range(number)
        return np.asarray(number).astype(int) - 1

    def _check_in_range(self, number: Any, slack: int = 0) -> None:
        is_inside = (number >= 1) & (number <= self.world.size + slack) & (number % 1 == 0)
        if not np.all(is_inside):
            raise Unreadable(
                "Subscripts count from 1 to the number of terms, which may be as small as 2."
            )

    def _free(self, free_name: str, count: int) -> Any:
        if free_name not in self.free:
            if len(self.free) == MAX_FREE:
                raise Unreadable(TOO_MANY)
            axis = OUTCOMES + len(self.free) + 1
            self.free[free_name] = _along(np.arange(count), axis)
        return self.free[free_name]

    def _over(self, node: Node, scope: Scope) -> Any:
        body, *limits = node.children
        is_counted: Any = True
        axes = []
        for index in self._indices_of(node, scope):
            scope, axis = scope.binding(index, self.world.size)
            axes.append(axis)
            is_counted = is_counted & (scope.bound[index] >= 0)  # so that a constant is repeated
        for limit in limits:
            is_counted = is_counted & self._holds(limit, scope)
        combine, nothing = COMBINE[node.text]
        terms = np.where(is_counted, self._value(body, scope), nothing)
        return combine.reduce(terms, axis=tuple(-axis for axis in axes), keepdims=True)

    def _indices_of(self, node: Node, scope: Scope) -> list[str]:
        """What a sum runs over. A subscript such as r != s names two, unless one is spoken for."""
        if not self.world.size:
            raise Unreadable(f"There is nothing to take a {node.text} over here.")
        indices = self.vocabulary.indices
        if not node.marks:
            unsummed = node.children[0].free_names(indices) - scope.bound.keys()
            if len(unsummed) > 1:
                raise Unreadable(f"Say which index the {node.text} runs over, as in {node.text}_j.")
            return list(unsummed) or [SLOT]
        partners = set()
        for limit in node.children[1:]:
            partners |= limit.children[1].free_names(indices)
        partners -= {*node.marks, *scope.bound, *self.world.free_indices}
        if partners and node.marks[0] in scope.bound:
            return sorted(partners)
        return [*node.marks, *sorted(partners)]

    def _holds(self, limit: Node, scope: Scope) -> Any:
        sides = []
        for side in limit.children:
            if side.kind == "name" and side.text in self.vocabulary.indices:
                sides.append(self._positions(side, scope) + 1)
            else:
                sides.append(self._value(side, scope))
                self._check_in_range(sides[-1], slack=1 if limit.text == ">=" else 0)
        return COMPARE[limit.text](sides[0], sides[1])

    def _integral(self, node: Node, scope: Scope) -> Any:
        if not self.world.variable:
            raise Unreadable("There is nothing to integrate over here.")
        body = node.children[0]
        scope, axis = self._over_cells(node.text or self._variable_of([body]), scope)
        return _add_up(_along(self.world.widths, axis) * self._value(body, scope), [axis])

    def _over_cells(self, variable: str, scope: Scope) -> tuple[Scope, int]:
        scope, axis = scope.binding(variable, len(self.world.widths))
        return replace(scope, variable=variable), axis

    def _variable_of(self, nodes: list[Node]) -> str:
        """The variable that an expectation, or an integral with no dx, must be over."""
        found = set()
        for node in nodes:
            found |= node.without("average").free_names(self.vocabulary.variables)
        if len(found) > 1:
            raise Unreadable("That could be over either variable. Write an integral, with its dx.")
        return found.pop() if found else self.world.variable

    def _average(self, node: Node, scope: Scope) -> Any:
        arguments = list(node.children)
        density = arguments.pop() if "under" in node.marks else None
        if density is None and self.world.density:
            density = parse_once(self.world.density, self.vocabulary)

        weights, axes = np.asarray(self.world.chances), [OUTCOMES]
        if self.world.variable:
            if density is None:
                raise Unreadable("Say which density that is under, as in E_q[...].")
            variable = self._variable_of(arguments)
            scope, axis = self._over_cells(variable, scope)
            density = density.substitute(name(self.world.variable), name(variable))
            weights = weights * _along(self.world.widths, axis) * self._value(density, scope)
            axes.append(axis)
        elif len(weights) == 1:
            raise Unreadable(f"Nothing is random here, so {node.text} has no meaning.")

        def mean(values: Any) -> Any:
            return _add_up(np.where(weights == 0, 0.0, weights * values), axes)

        values = [self._value(argument, scope) for argument in arguments]
        if node.text == "E":
            return mean(values[0])
        first, last = values[0], values[-1]  # a variance is a covariance with itself
        return mean((first - mean(first)) * (last - mean(last)))


def _along(values: Any, axis: int) -> Any:
    """Values laid along one axis, counting from the right."""
    return np.reshape(values, (-1,) + (1,) * (axis - 1))


def _add_up(values: Any, axes: list[int]) -> Any:
    return values.sum(axis=tuple(-axis for axis in axes), keepdims=True)
