"""Explains wrong numbers. An explanation is given only if it fits on every case."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from helpers.internal.arguments import Array

SPARE_RESULTS = 3  # with few more results than terms, some mixture of the terms would fit by chance
MAX_PLACES = 5  # the most decimal places at which rounding is looked for

# Each slip, in words, and what it does to the right value.
RELATIONS: dict[str, Callable[[Any], Any]] = {
    "is minus the right value. Check your signs.": np.negative,
    "is the exponential of the right value. Should it be a log?": np.exp,
    "is the log of the right value. Should it be exponentiated?": np.log,
    "is the square of the right value. Is a square root missing?": np.square,
    "is the square root of the right value.": np.sqrt,
    "is one over the right value. Is a ratio upside down?": lambda truth: 1 / truth,
    "is one minus the right value, so it counts the opposite event.": lambda truth: 1 - truth,
    "is 100 times the right value. Give a share, and not a percentage.": lambda truth: 100 * truth,
}


@dataclass
class Evidence:
    """What one case found, the right `values`, and what each mistake would have given.

    A mistake has a list of variants, in the same order for every case. `symptoms` are facts
    about `found`, each with whether it holds. `terms` name parts that add up to the right value.
    """

    found: Any
    values: Sequence[Any]
    mistakes: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    symptoms: Mapping[str, Any] = field(default_factory=dict)
    sizes: Mapping[str, float] = field(default_factory=dict)
    terms: Mapping[str, Any] = field(default_factory=dict)
    subject: str = "The result"
    remark: str = ""
    shown: Any = None

    @property
    def is_right(self) -> bool:
        return any(matches(self.found, value) for value in self.values)

    @property
    def expected(self) -> Any:
        return self.values[0] if self.shown is None else self.shown

    @property
    def is_degenerate(self) -> bool:
        """Many different mistakes give NaN, or all False, so those identify none of them."""
        found = np.asarray(self.found)
        if not np.isfinite(found).any():
            return True
        return found.size > 1 and np.ptp(found) == 0


def matches(result: Any, value: Any) -> bool:
    """Equal but for rounding. In a pair `value`, None matches anything."""
    if np.shape(result) != np.shape(value) or value is None:
        return False
    if isinstance(value, tuple):
        for found, wanted in zip(result, value, strict=True):
            if wanted is not None and not matches(found, wanted):
                return False
        return True
    return bool(np.allclose(result, value, rtol=1e-6, atol=1e-9, equal_nan=True))


def same(first: Any, second: Any) -> bool:
    """Exactly equal, whatever the two are."""
    try:
        np.testing.assert_equal(first, second)
    except (AssertionError, TypeError, ValueError):
        return False
    return True


def explain(cases: Sequence[Evidence]) -> tuple[str, str]:
    """A mistake that every case fits, and failing that the most exact symptom. Either may be ""."""
    mistake = _common_mistake(cases)
    if mistake:
        return mistake, ""
    return "", next(_symptoms(cases), "")


def _common_mistake(cases: Sequence[Evidence]) -> str:
    """The message of the first mistake that has a variant which gives every case's result."""
    if all(case.is_degenerate for case in cases):
        return ""
    for message, variants in cases[0].mistakes.items():
        for k in range(len(variants)):
            if all(matches(case.found, case.mistakes[message][k]) for case in cases):
                return message
    return ""


def clearest(cases: Sequence[Evidence]) -> Evidence:
    """The case to show, of which symptoms speak: a wrong one, misshapen or with NaN if any is."""

    def how_good(case: Evidence) -> tuple[bool, bool, bool]:
        has_right_shape = np.shape(case.found) == np.shape(case.values[0])
        has_nan = np.isnan(case.found).any()
        return case.is_right, has_right_shape, not has_nan

    return min(cases, key=how_good)


def _symptoms(cases: Sequence[Evidence]) -> Iterator[str]:
    """What can be said of the results, the most telling first.

    Only the first is used, so each step may assume that those above it found nothing.
    """
    subject = cases[0].subject
    on_show = clearest(cases)
    shape, right_shape = np.shape(on_show.found), np.shape(on_show.values[0])
    if shape != right_shape:
        yield f"{subject} is {form(shape)}, where {form(right_shape)} is wanted."

    part = None  # of a pair of results, the one to speak of
    if isinstance(cases[0].values[0], tuple):
        if _is_pair_swapped(cases):
            yield "The two results are right, but in the wrong order."
        part = 1 if _is_part_right([on_show], 0) else 0
        subject = _subject_in_pair(cases, part)

    found = [_part_of(case.found, part) for case in cases]
    for solution in range(_n_solutions(cases)):
        for relation in _relations(found, _truths(cases, solution, part), cases):
            yield f"{subject} {relation}"
    if np.isnan(_part_of(on_show.found, part)).any():
        yield f"{subject} holds NaN, as from 0/0, inf/inf or the log of a negative number."
    yield from _wrong_terms(cases)
    for fact, holds in on_show.symptoms.items():
        if holds:
            yield fact
    for trend in _trends(_joined(found), _joined(_truths(cases, 0, part))):
        yield f"{subject} {trend}"
    n_right = sum(case.is_right for case in cases)
    if n_right:
        yield f"{subject} is wrong here. On {n_right} of the trials it is right: what differs?"
    if subject != Evidence.subject:  # it at least says which thing is wrong
        yield f"{subject} is wrong."


def _n_solutions(cases: Sequence[Evidence]) -> int:
    """How many right values every case has."""
    return min(len(case.values) for case in cases)


def _truths(cases: Sequence[Evidence], solution: int, part: int | None) -> list[Any]:
    """Each case's right value, according to one of the solutions."""
    values = [np.asarray(case.values[solution], dtype=float) for case in cases]
    return [_part_of(value, part) for value in values]


def _part_of(result: Any, part: int | None) -> Any:
    """One of a pair of results, or the whole result if `part` is None."""
    if part is None:
        return np.asarray(result)
    return np.asarray(result)[part]


def _is_pair_swapped(cases: Sequence[Evidence]) -> bool:
    for solution in range(_n_solutions(cases)):
        if all(matches(case.found[::-1], case.values[solution]) for case in cases):
            return True
    return False


def _is_part_right(cases: Sequence[Evidence], part: int) -> bool:
    for case in cases:
        if not any(matches(case.found[part], value[part]) for value in case.values):
            return False
    return True


def _subject_in_pair(cases: Sequence[Evidence], wrong_part: int) -> str:
    """How to begin a sentence about the wrong one of two results."""
    names = ["first", "second"]
    other_part = 1 - wrong_part
    if _is_part_right(cases, other_part):
        return f"The {names[other_part]} result is right, but the {names[wrong_part]}"
    return f"The {names[wrong_part]} result"


def _joined(arrays: Sequence[Any]) -> Array:
    """All the entries of all the arrays, in one row."""
    return np.concatenate([np.ravel(array) for array in arrays])


def _relations(
    found: Sequence[Any], truths: Sequence[Any], cases: Sequence[Evidence]
) -> Iterator[str]:
    """Each simple rule that turns the right values into the results, on every case at once."""
    result, truth = _joined(found), _joined(truths)
    if not np.isfinite(result).any() or np.ptp(result) == 0:
        return
    for words, change in RELATIONS.items():
        if matches(result, change(truth)):
            yield words

    entries_per_case = [np.size(values) for values in truths]
    for name in cases[0].sizes:
        size_per_case = [case.sizes[name] for case in cases]
        size = np.repeat(size_per_case, entries_per_case)
        for words, factor in [(name, size), (f"the square root of {name}", size**0.5)]:
            if matches(result, truth * factor):
                yield f"is too large by a factor of {words}."
            if matches(result, truth / factor):
                yield f"is too small by a factor of {words}."

    if len(np.unique(truth)) <= 2:  # a line can be drawn through any two points
        return
    scale = np.nanmedian(result / truth)
    if matches(result, scale * truth):
        yield f"is always {scale:.4g} times the right value."
    shift = np.nanmedian(result - truth)
    if matches(result, truth + shift):
        direction = "high" if shift > 0 else "low"
        yield f"is always too {direction} by {abs(shift):.4g}. Which term is constant?"
    if any(matches(result, truth.round(places)) for places in range(MAX_PLACES + 1)):
        yield "has been rounded. Do that only when you print it."


def _wrong_terms(cases: Sequence[Evidence]) -> Iterator[str]:
    """If the results are some other mixture of the right terms, say which multiples are off."""
    names = list(cases[0].terms)
    result = _joined([case.found for case in cases])
    if not names or len(result) < len(names) + SPARE_RESULTS or not np.isfinite(result).all():
        return

    # Find by least squares the multiple of each term, and the constant, that fit the results best.
    columns = []
    for name in names:
        columns.append(_joined([case.terms[name] for case in cases]))
    columns.append(np.ones(len(result)))
    terms = np.column_stack(columns)
    best = np.linalg.lstsq(terms, result)[0]
    if not matches(terms @ best, result):
        return

    multiples = best[:-1].round(4)
    constant = best[-1].round(4)
    slips = []
    for name, multiple in zip(names, multiples, strict=True):
        if multiple == 0:
            slips.append(f"{name} is missing")
        elif multiple == -1:
            slips.append(f"{name} has the wrong sign")
        elif multiple != 1:
            slips.append(f"{name} is multiplied by {multiple:.3g}")
    if constant != 0:
        slips.append(f"a constant {constant:.4g} is added")
    if slips:
        yield f"Compared with the right sum of terms, {', and '.join(slips)}."


def _trends(result: Array, truth: Array) -> Iterator[str]:
    """Whether the results never change, or always err on the same side."""
    if np.ptp(result) == 0:
        yield f"is {result[0]:.4g} every time, whatever the function is given."
    elif (result > truth).all():
        yield "is too high on every trial."
    elif (result < truth).all():
        yield "is too low on every trial."
    elif np.isin(truth, [0, 1]).all():  # the answers are True or False
        directions = set(np.sign(result - truth)) - {0}
        if len(directions) == 1:
            how = "often" if result.sum() > truth.sum() else "seldom"
            yield f"is True too {how}."


def form(shape: tuple[int, ...]) -> str:
    """A shape, in words."""
    return f"an array of shape {shape}" if shape else "a single number"
