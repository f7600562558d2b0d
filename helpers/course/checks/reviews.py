"""Ways to decide whether a result is right, whether it is exact or random."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from helpers.course.checks.marking import Case, Wrong
from helpers.internal.arguments import Array, as_floats

# A right answer trips one statistical test about this often, and a check makes under 20 of them.
FALSE_ALARM = 1e-7
MAX_SIGMAS = 6


def numbers(result: Any, expected: str, shape: tuple[int, ...] | None = None) -> Array:
    """The result as an array of floats, which must have this shape if one is given."""
    try:
        array = as_floats(result, "result")
    except ValueError:
        raise Wrong("It did not return the numbers asked for.", expected=expected) from None
    if shape is not None and array.shape != shape:
        raise Wrong("The result has the wrong shape.", found=_form(array.shape), expected=expected)
    return array


def pair(result: Any, expected: str) -> tuple[Any, Any]:
    if not isinstance(result, tuple | list | np.ndarray) or np.isscalar(result):
        raise Wrong("Two things should come back.", expected=expected)
    try:
        first, second = result
    except (TypeError, ValueError):
        raise Wrong("Two things should come back.", expected=expected) from None
    return first, second


def matches(result: Any, value: Any) -> bool:
    if np.shape(result) != np.shape(value):
        return False
    if isinstance(value, tuple):
        return all(b is None or matches(a, b) for a, b in zip(result, value, strict=True))
    return result is not None and np.allclose(result, value, rtol=1e-6, atol=1e-9)


def nudge_for(result: Any, mistakes: Mapping[str, Any], otherwise: str) -> str:
    """The first nudge whose wrong value the result matches."""
    return next((nudge for nudge, value in mistakes.items() if matches(result, value)), otherwise)


class Sampled:
    """An exercise with a random result, which `review(result, *arguments)` judges."""

    def __init__(self, review: Callable[..., None], *, cases: Sequence[Case]) -> None:
        self.judge, self.cases = review, cases

    def review(self, result: Any, case: Case, arguments: list[Any]) -> None:
        self.judge(result, *arguments)


class Exact:
    """An exercise with no randomness, whose result must agree with any one of the `solutions`.

    `mistakes` maps each nudge to the wrong functions that earn it. In a pair that one of them
    returns, None matches anything.
    """

    def __init__(
        self,
        *solutions: Callable,
        cases: Sequence[Case],
        mistakes: Mapping[str, Sequence[Callable]],
    ) -> None:
        self.solutions, self.cases, self.mistakes = solutions, cases, mistakes

    def review(self, result: Any, case: Case, arguments: list[Any]) -> None:
        answer = case.run(self.solutions[0])
        form = _form(np.shape(answer))
        found = numbers(result, form)
        if self._is_right(found, case):
            return
        passed = self.cases[: self.cases.index(case)]
        for nudge, wrong_functions in self.mistakes.items():
            for wrong in wrong_functions:
                # A mistake that would have failed an earlier case cannot be this one.
                if matches(found, case.run(wrong)) and all(
                    self._is_right(earlier.run(wrong), earlier) for earlier in passed
                ):
                    raise Wrong(nudge, expected=answer)
        numbers(result, form, np.shape(answer))
        if not case.if_failed and np.allclose(found, answer, rtol=0.005, atol=0):
            raise Wrong("Very close. Have you rounded? Do that only to print.", expected=answer)
        raise Wrong(expected=answer)

    def _is_right(self, result: Any, case: Case) -> bool:
        return any(matches(result, case.run(solution)) for solution in self.solutions)


def follows(samples: Array, cdf: Callable[[Array], Array]) -> bool:
    """Whether independent samples could come from this distribution (the DKW inequality)."""
    n = len(samples)
    if n == 0:
        return True
    gap = np.abs(cdf(np.sort(samples)) - (np.arange(n) + 0.5) / n).max()
    return bool(gap <= math.sqrt(math.log(2 / FALSE_ALARM) / (2 * n)))


def _form(shape: tuple[int, ...]) -> str:
    return f"{math.prod(shape)} numbers, with shape {shape}" if shape else "a single number"
