"""Explains wrong numbers. An explanation is given only if it fits on every case."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from helpers.internal.arguments import Array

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
        return not np.isfinite(found).any() or (found.size > 1 and np.ptp(found) == 0)


def matches(result: Any, value: Any) -> bool:
    """Equal but for rounding. In a pair `value`, None matches anything."""
    if np.shape(result) != np.shape(value) or value is None:
        return False
    if isinstance(value, tuple):
        return all(b is None or matches(a, b) for a, b in zip(result, value, strict=True))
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
    if not all(case.is_degenerate for case in cases):
        for message, variants in cases[0].mistakes.items():
            for k in range(len(variants)):
                if all(matches(case.found, case.mistakes[message][k]) for case in cases):
                    return message, ""
    return "", next(_symptoms(cases), "")


def clearest(cases: Sequence[Evidence]) -> Evidence:
    """The case to show, of which symptoms speak: a wrong one, misshapen or with NaN if any is."""
    return min(
        cases,
        key=lambda case: (
            case.is_right,
            np.shape(case.found) == np.shape(case.values[0]),
            not np.isnan(case.found).any(),
        ),
    )


def _symptoms(cases: Sequence[Evidence]) -> Iterator[str]:
    """What can be said of the results, the most telling first."""
    subject, on_show = cases[0].subject, clearest(cases)
    if (shape := np.shape(on_show.found)) != np.shape(on_show.values[0]):
        yield f"{subject} is {form(shape)}, where {form(np.shape(on_show.values[0]))} is wanted."
    part: Any = ...
    if isinstance(cases[0].values[0], tuple):
        if any(all(matches(c.found[::-1], c.values[k]) for c in cases) for k in _each(cases)):
            yield "The two results are right, but in the wrong order."
        part = int(_is_part_right([on_show], 0))
        wrong, other = ("second", "first") if part else ("first", "second")
        subject = f"The {wrong} result"
        if _is_part_right(cases, 1 - part):
            subject = f"The {other} result is right, but the {wrong}"
    found = [np.asarray(case.found)[part] for case in cases]
    truths = [[np.asarray(case.values[k], float)[part] for case in cases] for k in _each(cases)]
    for truth in truths:
        yield from (f"{subject} {relation}" for relation in _relations(found, truth, cases))
    if np.isnan(np.asarray(on_show.found)[part]).any():
        yield f"{subject} holds NaN, as from 0/0, inf/inf or the log of a negative number."
    yield from _wrong_terms(cases)
    yield from (fact for fact, holds in on_show.symptoms.items() if holds)
    yield from (f"{subject} {trend}" for trend in _trends(_joined(found), _joined(truths[0])))
    if n_right := sum(case.is_right for case in cases):
        yield f"{subject} is wrong here. On {n_right} of the trials it is right: what differs?"
    if part is not ... or subject != Evidence.subject:
        yield f"{subject} is wrong."


def _each(cases: Sequence[Evidence]) -> range:
    return range(min(len(case.values) for case in cases))


def _is_part_right(cases: Sequence[Evidence], part: int) -> bool:
    return all(any(matches(c.found[part], value[part]) for value in c.values) for c in cases)


def _joined(arrays: Sequence[Any]) -> Array:
    return np.concatenate([np.ravel(array) for array in arrays])


def _relations(
    found: Sequence[Any], truths: Sequence[Any], cases: Sequence[Evidence]
) -> Iterator[str]:
    result, truth = _joined(found), _joined(truths)
    if not np.isfinite(result).any() or np.ptp(result) == 0:
        return
    yield from (words for words, change in RELATIONS.items() if matches(result, change(truth)))
    for size in cases[0].sizes:
        n = _joined(
            [np.full(np.size(t), c.sizes[size]) for t, c in zip(truths, cases, strict=True)]
        )
        for words, factor in [(size, n), (f"the square root of {size}", n**0.5)]:
            if matches(result, truth * factor):
                yield f"is too large by a factor of {words}."
            if matches(result, truth / factor):
                yield f"is too small by a factor of {words}."
    if len(np.unique(truth)) > 2:  # a line can be drawn through any two points
        scale, shift = np.nanmedian(result / truth), np.nanmedian(result - truth)
        if matches(result, scale * truth):
            yield f"is always {scale:.4g} times the right value."
        if matches(result, truth + shift):
            direction = "high" if shift > 0 else "low"
            yield f"is always too {direction} by {abs(shift):.4g}. Which term is constant?"
        if any(matches(result, truth.round(places)) for places in range(6)):
            yield "has been rounded. Do that only when you print it."


def _wrong_terms(cases: Sequence[Evidence]) -> Iterator[str]:
    """If the results are some other mixture of the right terms, say which multiples are off."""
    names, result = list(cases[0].terms), _joined([case.found for case in cases])
    if not names or len(result) < len(names) + 3 or not np.isfinite(result).all():
        return
    columns = [_joined([case.terms[name] for case in cases]) for name in names]
    mixture = np.column_stack([*columns, np.ones(len(result))])
    best = np.linalg.lstsq(mixture, result)[0]
    if matches(mixture @ best, result):
        *multiples, constant = best.round(4)
        words = {0: "is missing", -1: "has the wrong sign"}
        slips = [
            f"{name} {words.get(k, f'is multiplied by {k:.3g}')}"
            for name, k in zip(names, multiples, strict=True)
            if k != 1
        ] + [f"a constant {constant:.4g} is added"] * bool(constant)
        if slips:
            yield f"Compared with the right sum of terms, {', and '.join(slips)}."


def _trends(result: Array, truth: Array) -> Iterator[str]:
    if np.ptp(result) == 0:
        yield f"is {result[0]:.4g} every time, whatever the function is given."
    elif (result > truth).all() or (result < truth).all():
        yield f"is too {'high' if result[0] > truth[0] else 'low'} on every trial."
    elif np.isin(truth, [0, 1]).all() and len(set(np.sign(result - truth)) - {0}) == 1:
        yield f"is True too {'often' if result.sum() > truth.sum() else 'seldom'}."


def form(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "a single number"
