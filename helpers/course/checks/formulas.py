"""Checks on an answer that is a formula, whether it is typed as text or as a lambda."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any

import numpy as np

from helpers.course.checks.diagnosis import Evidence, explain
from helpers.course.checks.lines import is_untouched
from helpers.course.checks.reading import read_number
from helpers.course.checks.replies import BLANK, RIGHT, Reply
from helpers.course.checks.running import Call, call
from helpers.course.checks.wording import RUN_ABOVE
from helpers.course.maths.numbers import value_at
from helpers.course.maths.parsing import parse
from helpers.course.maths.readings import other_readings
from helpers.course.maths.spelling import respell
from helpers.course.maths.tree import Node, Unreadable
from helpers.course.maths.worlds import World

CLOSE = 0.01  # a formula within this share of the right one everywhere has only been rounded


@dataclass
class Formula:
    """A function, compared with `value` at each of the `points`."""

    value: Callable
    points: Sequence[tuple[float, ...]]
    replies: Mapping[str, Sequence[Callable]] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return list(inspect.signature(self.value).parameters)

    def reply(self, answer: Any) -> Reply:
        if isinstance(answer, str):
            return self._reply_to_text(answer)
        if callable(answer):
            return self._reply_to_function(answer)
        return Reply("unclear", f"Give a formula in {' and '.join(self.names)}, in quotes.")

    def _reply_to_text(self, text: str) -> Reply:
        if is_untouched(text):
            return BLANK
        vocabulary = World(dict.fromkeys(self.names, 1.0)).vocabulary
        try:
            formula = parse(text, vocabulary)
            reply = self._reply_to_values(self._values_of(formula))
            if reply != RIGHT:
                for other in other_readings(formula):
                    if self._reply_to_values(self._values_of(other)) == RIGHT:
                        raise Unreadable("That has two readings. Please add brackets.")
        except Unreadable as trouble:
            return Reply("unclear", f"Your formula could not be read. {trouble}")
        return reply

    def _values_of(self, formula: Node) -> list[float]:
        return [value_at(formula, self._named(point)) for point in self.points]

    def _reply_to_function(self, function: Callable) -> Reply:
        orders = _orders_of_arguments(function, self.names)
        reply = self._reply_in_order(function, orders[0])
        if reply.status != "wrong":
            return reply
        for order in orders[1:]:
            if self._reply_in_order(function, order) == RIGHT:
                header = f"lambda {', '.join(self.names)}:"
                return Reply("unclear", f"Which argument is which? Start with `{header}`.")
        return reply

    def _reply_in_order(self, function: Callable, order: list[str]) -> Reply:
        values = []
        for point in self.points:
            named = self._named(point)
            outcome = _evaluate(function, [named[name] for name in order])
            if outcome.result is ...:
                return BLANK
            if outcome.error:
                cure = _cure(outcome.error, self.names)
                return Reply("unclear", f"{cure}Your formula raised {outcome.error!r:.120}.")
            if isinstance(outcome.result, str):  # the quotes were put after the lambda
                return self._reply_to_text(outcome.result)
            found = read_number(outcome.result)
            if found is None:
                return Reply("unclear", "Your formula must give one real number.")
            values.append(found)
        return self._reply_to_values(values)

    def _reply_to_values(self, values: list[float]) -> Reply:
        pairs = zip(values, self.points, strict=True)
        evidence = [self._evidence(found, self._named(point)) for found, point in pairs]
        if all(case.is_right for case in evidence):
            return RIGHT
        right_values = [self.value(*point) for point in self.points]
        if np.allclose(values, right_values, rtol=CLOSE, atol=0):
            return Reply("unclear", "That is close. Is a number in it rounded? Give it exactly.")
        return Reply("wrong", _what_is_wrong(evidence))

    def _named(self, point: tuple[float, ...]) -> dict[str, float]:
        return dict(zip(self.names, point, strict=True))

    def _evidence(self, found: float, named: dict[str, float]) -> Evidence:
        """What the student's formula gave at one point, beside the right and the wrong formulas."""
        point = named.values()
        mistakes = {}
        for text, wrong_formulas in self.replies.items():
            mistakes[text] = [formula(*point) for formula in wrong_formulas]
        return Evidence(found, [self.value(*point)], mistakes, sizes=named, subject="Your formula")


def _orders_of_arguments(function: Callable, names: list[str]) -> list[list[str]]:
    """The orders in which it may want our arguments, with the likeliest first.

    If it uses our names, in any spelling, there is one. Otherwise it could be any.
    """
    try:
        own_names = list(inspect.signature(function).parameters)
    except (TypeError, ValueError):  # some built-in functions do not tell
        return [names]
    if sorted(own_names) == sorted(names):
        return [own_names]
    ours = {respell(name).lower(): name for name in names}
    meant = [ours.get(respell(own).lower(), "") for own in own_names]
    if sorted(meant) == sorted(names):
        return [meant]
    return [list(order) for order in permutations(names)]


def _evaluate(formula: Callable, inputs: list[float]) -> Call:
    """Try integers and then floats: range cannot take a float, nor NumPy a huge integer."""
    outcome = call(formula, inputs)
    if isinstance(outcome.error, TypeError | OverflowError):
        with_floats = call(formula, [np.float64(value) for value in inputs])
        if not with_floats.error:
            return with_floats
    return outcome


def _cure(error: BaseException, names: list[str]) -> str:
    """Advice to put before a formula's error, if we know its likely cause."""
    if isinstance(error, NameError):
        cure = f"Use {', '.join(names)} and NumPy's functions, such as np.sqrt. "
        if error.name == "np":
            cure += f"To import NumPy, {RUN_ABOVE}. "
        return cure
    if "for ^" in str(error):  # Python's words are "unsupported operand type(s) for ^"
        return "Write ** for a power. "
    return ""


def _what_is_wrong(evidence: list[Evidence]) -> str:
    """A formula's mistake, or its symptom, or else the first point at which it is wrong."""
    mistake, symptom = explain(evidence)
    if mistake:
        return mistake
    if symptom not in ("", "Your formula is wrong."):
        return symptom
    wrong_cases = [case for case in evidence if not case.is_right]
    first = wrong_cases[0]
    at = ", ".join(f"{name} = {value:g}" for name, value in first.sizes.items())
    return f"Your formula gives {first.found:.4g} at {at}, which is not right."
