"""The two kinds of exercise: one whose result is exact, and one whose result is random."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from helpers.course.checks.diagnosis import Evidence, form, matches
from helpers.course.checks.marking import Case, Exercise, Wrong
from helpers.internal.arguments import Array, as_floats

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
        self.solutions, self.symptoms, self.remark = solutions, symptoms or {}, remark
        self.terms = terms
        self.mistakes = {**(mistakes or {})}
        for words, function in _misreadings(solutions[0], list(self.cases[0].inputs)):
            self.mistakes[f"The result is what you would get with {words}"] = [function]

    def review(self, result: Any, case: Case, arguments: list[Any]) -> Evidence:
        values = [case.run(solution) for solution in self.solutions]
        found = numbers(result, form(np.shape(values[0])))
        fits, inputs = found.shape == np.shape(values[0]), case.inputs.values()
        return Evidence(
            found,
            values,
            {nudge: [_tried(f, inputs) for f in wrong] for nudge, wrong in self.mistakes.items()},
            {fact: fits and test(found, *inputs) for fact, test in self.symptoms.items()},
            {f"len({k})": len(v) for k, v in case.inputs.items() if np.ndim(v)},
            case.run(self.terms),
            remark="" if matches(found, values[0]) else self.remark,
        )

    def should_change(self, case: Case, changed: Sequence[Any]) -> bool:
        after = _tried(self.solutions[0], changed)
        return after is not None and not matches(after, case.run(self.solutions[0]))


def _misreadings(solution: Callable, names: list[str]) -> Iterator[tuple[str, Callable]]:
    """The solution with two inputs swapped, or with one of them changed."""

    def swapped(i: int, j: int) -> Callable:
        return lambda *a: solution(*a[:i], a[j], *a[i + 1 : j], a[i], *a[j + 1 :])

    def changed(i: int, change: Callable) -> Callable:
        return lambda *a: solution(*a[:i], change(a[i]), *a[i + 1 :])

    for (i, name), (words, change) in itertools.product(enumerate(names), MISREADINGS.items()):
        yield words.format(name), changed(i, change)
    for i, j in itertools.combinations(range(len(names)), 2):
        yield f"`{names[i]}` and `{names[j]}` swapped.", swapped(i, j)


def _tried(function: Callable, inputs: Iterable[Any]) -> Any:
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
        is_mixed, kind = isinstance(result, tuple | list), type(result).__name__
        what = "parts of different shapes or kinds" if is_mixed else f"an object of type {kind}"
        tip = " Yours are inside it, as `.value` and `.std_err`." * hasattr(result, "std_err")
        raise Wrong(
            f"It returned {what}. The task asks for plain numbers.{tip}", expected
        ) from None
    if shape is not None and array.shape != shape:
        raise Wrong(f"It gave {form(array.shape)}, where {form(shape)} is wanted.", expected)
    return array


def pair(result: Any, expected: str) -> tuple[Any, Any]:
    if not (isinstance(result, tuple | list) or np.shape(result)[:1] == (2,)) or len(result) != 2:
        raise Wrong("Two things should come back, separated by a comma.", expected)
    return result[0], result[1]
