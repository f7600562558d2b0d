"""The two kinds of exercise: one whose result is exact, and one whose result is random."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from helpers.course.checks.diagnosis import Evidence, form, matches
from helpers.course.checks.exercises import Case, Exercise, Wrong
from helpers.internal.arguments import Array, as_floats

# Ways to misread one input, whose name goes in place of {0}.
MISREADINGS: dict[str, Callable[[Any], Any]] = {
    "-{0} in place of `{0}`. Check its sign.": np.negative,
    "exp({0}) in place of `{0}`. Which of your numbers are logs, and which are not?": np.exp,
    "log({0}) in place of `{0}`. Which of your numbers are logs already?": np.log,
    "the square of `{0}` in its place.": np.square,
}


class Exact(Exercise):
    """An exercise with no randomness, whose result must agree with any one of the `solutions`.

    `mistakes` maps each nudge to the wrong functions that earn it. List only those that teach
    something: a wrong sign, scale or order is recognised anyway. `symptoms` maps a fact about a
    wrong result to a test of (result, *inputs). `terms` gives the named parts of a result that is
    a sum. `remark` greets any solution but the first.
    """

    def __init__(
        self,
        *solutions: Callable,
        mistakes: Mapping[str, Sequence[Callable]] | None = None,
        symptoms: Mapping[str, Any] | None = None,
        terms: Callable[..., Mapping[str, Any]] = lambda *inputs: {},
        remark: str = "",
        **exercise: Any,
    ) -> None:
        super().__init__(**exercise)
        self.solutions = solutions
        self.symptoms = {} if symptoms is None else symptoms
        self.terms = terms
        self.remark = remark
        self.mistakes = {} if mistakes is None else dict(mistakes)
        input_names = list(self.cases[0].inputs)
        self.mistakes.update(_misreadings(solutions[0], input_names))

    def review(self, result: Any, case: Case, arguments: list[Any]) -> Evidence:
        inputs = case.inputs.values()
        values = [case.run(solution) for solution in self.solutions]
        right_shape = np.shape(values[0])
        found = numbers(result, form(right_shape))

        mistakes = {}
        for nudge, wrong_functions in self.mistakes.items():
            mistakes[nudge] = [_tried(function, inputs) for function in wrong_functions]
        symptoms = {}
        if found.shape == right_shape:  # the tests may rely on that
            for fact, test in self.symptoms.items():
                symptoms[fact] = test(found, *inputs)
        sizes = {}
        for name, value in case.inputs.items():
            if np.ndim(value) > 0:
                sizes[f"len({name})"] = len(value)

        terms = case.run(self.terms)
        remark = "" if matches(found, values[0]) else self.remark
        return Evidence(found, values, mistakes, symptoms, sizes, terms, remark=remark)

    def should_change(self, case: Case, changed: Sequence[Any]) -> bool:
        after = _tried(self.solutions[0], changed)
        if after is None:
            return False
        before = case.run(self.solutions[0])
        return not matches(after, before)


def _misreadings(solution: Callable, names: list[str]) -> dict[str, list[Callable]]:
    """The mistakes that any exercise invites: one input misread, or two inputs swapped."""
    opening = "The result is what you would get with"
    mistakes = {}
    for i, name in enumerate(names):
        for words, change in MISREADINGS.items():
            nudge = f"{opening} {words.format(name)}"
            mistakes[nudge] = [_with_input_changed(solution, i, change)]
    for i, j in itertools.combinations(range(len(names)), 2):
        nudge = f"{opening} `{names[i]}` and `{names[j]}` swapped."
        mistakes[nudge] = [_with_inputs_swapped(solution, i, j)]
    return mistakes


def _with_input_changed(solution: Callable, i: int, change: Callable) -> Callable:
    def mistaken(*inputs: Any) -> Any:
        changed = list(inputs)
        changed[i] = change(inputs[i])
        return solution(*changed)

    return mistaken


def _with_inputs_swapped(solution: Callable, i: int, j: int) -> Callable:
    def mistaken(*inputs: Any) -> Any:
        swapped = list(inputs)
        swapped[i], swapped[j] = inputs[j], inputs[i]
        return solution(*swapped)

    return mistaken


def _tried(function: Callable, inputs: Iterable[Any]) -> Any:
    """What the function returns, or None if it raises an error."""
    try:
        return function(*inputs)
    except Exception:  # it makes no sense on these inputs
        return None


class Sampled(Exercise):
    """An exercise with a random result. `review(result, *arguments)` raises Wrong at what it sees
    to be wrong, and may return Evidence about any part that is exact."""

    def __init__(self, review: Callable[..., Evidence | None], **exercise: Any) -> None:
        super().__init__(**exercise)
        self.judge = review

    def review(self, result: Any, case: Case, arguments: list[Any]) -> Evidence | None:
        return self.judge(result, *arguments)


def numbers(result: Any, expected: str, shape: tuple[int, ...] | None = None) -> Array:
    """The result as an array of floats, which must have this shape if one is given."""
    try:
        array = as_floats(result, "result")
    except ValueError:
        raise Wrong(_not_numbers(result), expected) from None
    if shape is not None and array.shape != shape:
        raise Wrong(f"It gave {form(array.shape)}, where {form(shape)} is wanted.", expected)
    return array


def _not_numbers(result: Any) -> str:
    """The nudge for a result that cannot be read as an array."""
    if isinstance(result, tuple | list):
        what = "parts of different shapes or kinds"
    else:
        what = f"an object of type {type(result).__name__}"
    nudge = f"It returned {what}. The task asks for plain numbers."
    if hasattr(result, "std_err"):
        nudge += " Yours are inside it, as `.value` and `.std_err`."
    return nudge


def pair(result: Any, expected: str) -> tuple[Any, Any]:
    """The two parts of a result, which must be a tuple, list or array of length 2."""
    has_length = isinstance(result, tuple | list) or np.ndim(result) > 0
    if not has_length or len(result) != 2:
        raise Wrong("Two things should come back, separated by a comma.", expected)
    return result[0], result[1]
