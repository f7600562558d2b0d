"""Finds the inputs that a student's function ignores, by changing one at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.course.checks.diagnosis import same
from helpers.course.checks.exercises import Exercise, Trial
from helpers.course.checks.running import call


def ignored_inputs(exercise: Exercise, function: Callable, trials: list[Trial], seed: int) -> str:
    """A nudge that names the inputs which have no effect on the result, or "" if there are none."""
    if not trials:
        return ""
    last = trials[-1].call
    if last.error or _is_trivial(last.result):  # it ignores its inputs for another reason
        return ""
    names = []
    for place, (name, value) in enumerate(trials[0].case.inputs.items()):
        is_numeric = isinstance(value, int | float | np.ndarray)
        if is_numeric and _ignores(exercise, function, trials, place, seed):
            names.append(f"`{name}`")
    if not names:
        return ""
    return (
        f"The result ignores {' and '.join(names)}: it stays the same when that changes. "
        "Is it left out, or is a fixed number or one of the notebook's variables used in its place?"
    )


def _ignores(
    exercise: Exercise, function: Callable, trials: list[Trial], place: int, seed: int
) -> bool:
    """Change the input at `place` in each trial. Does the result stay put where it should move?"""
    was_tested = False
    for trial in trials:
        inputs = list(trial.case.inputs.values())
        inputs[place] = _altered(inputs[place])
        if not exercise.should_change(trial.case, inputs):
            continue
        index = exercise.cases.index(trial.case)
        again = call(function, inputs, seed=[seed, index])  # the same random numbers as before
        if again.error is not None or not same(again.result, trial.call.result):
            return False
        was_tested = True
    return was_tested


def _altered(value: Any) -> Any:
    """Another value of the same kind: a count stays whole, and a probability stays below 1."""
    if type(value) is int:
        return value + 7
    return 0.7 * np.asarray(value) + 0.01


def _is_trivial(result: Any) -> bool:
    """Whether a result is empty, one value repeated, or a single 0, 1, NaN or infinity."""
    try:
        distinct = np.unique(np.asarray(result, dtype=float).round(9))
    except (TypeError, ValueError):
        return False
    if len(distinct) > 1:
        return False
    if np.size(result) != 1:
        return True
    value = distinct[0]
    return value in (0, 1) or not np.isfinite(value)
