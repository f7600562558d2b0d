"""Tries a student's function on all of an exercise's cases, and reaches a verdict."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from helpers.course.checks.diagnosis import same
from helpers.course.checks.exercises import Case, Exercise, Trial, Verdict, Wrong, ordinary
from helpers.course.checks.ignored import ignored_inputs
from helpers.course.checks.inspecting import library_names, names_used
from helpers.course.checks.running import RNG, call, quiet
from helpers.course.checks.showing import shown
from helpers.course.checks.verdicts import CORRECT, UNCHECKED
from helpers.course.checks.wording import RUN_ABOVE, failure, obstacle_in, printed, report

__all__ = ["RNG", "Case", "Exercise", "Wrong", "mark"]

SEEDING_NAMES = {"default_rng", "seed", "RandomState"}  # signs of a generator other than `rng`


def mark(
    exercise: Exercise, function: Callable, seed: int = 0, others: Mapping[str, Any] | None = None
) -> Verdict:
    """If the function fails, and calls a wrong answer to one of the `others`, that comes first."""
    verdict = _mark(exercise, function, seed)
    if verdict.passed or others is None:
        return verdict
    used = names_used(function)
    for name, other in others.items():
        if other is exercise or not isinstance(other, Exercise):
            continue
        helper = used.get(other.stub)
        if callable(helper) and _gives_wrong_results(other, helper, seed):
            advice = f"which does not pass its own check yet: finish Exercise {name} first."
            return Verdict(False, f"{UNCHECKED}. It calls `{other.stub}`, {advice}")
    return verdict


def _gives_wrong_results(exercise: Exercise, function: Callable, seed: int) -> bool:
    is_borrowed = library_names(function).intersection(exercise.ready_made)
    if is_borrowed:  # it would fail its check, but a library's results can be trusted
        return False
    return not _mark(exercise, function, seed).passed


def _mark(exercise: Exercise, function: Callable, seed: int) -> Verdict:
    if not callable(function):
        return Verdict(
            False,
            f"{UNCHECKED}. It needs the function itself, and was given {shown(function)}."
            "\nIf you stored a result under the function's name, the name now holds that result: "
            "rerun the `def` cell. Otherwise, leave out the brackets after the name.",
        )
    trials: list[Trial] = []
    with quiet():
        for index, case in enumerate(exercise.cases):
            outcome = call(function, list(case.inputs.values()), seed=[seed, index])
            trial = Trial(case, outcome)
            obstacle = obstacle_in(trial, trials, function)
            if obstacle:
                return Verdict(False, obstacle + printed(trial))
            _review(exercise, trial)
            trials.append(trial)
        ignored = ignored_inputs(exercise, function, ordinary(trials), seed)
        if any(trial.wrong for trial in trials):
            return failure(function, trials, ignored)
        if ignored:
            return Verdict(False, report(ignored))
        return _success(exercise, function, trials)


def _review(exercise: Exercise, trial: Trial) -> None:
    """Fill in the trial's `evidence`, and its `wrong` if the result is not right."""
    if trial.call.error:
        trial.wrong = Wrong(f"Your function raised {_error_text(trial)}")
    elif trial.call.result is None:
        trial.wrong = Wrong("Your function returned nothing. Is a `return` missing?")
    else:
        try:
            trial.evidence = exercise.review(trial.call.result, trial.case, trial.call.arguments)
        except Wrong as wrong:
            trial.wrong = wrong
        if trial.evidence and not trial.evidence.is_right:
            trial.wrong = Wrong(expected=trial.evidence.expected)


def _error_text(trial: Trial) -> str:
    """The error, in which a function that we passed in has the name that the student knows."""
    error = trial.call.error
    text = f"{type(error).__name__}: {error!s:.200}"
    for name, argument in zip(trial.case.inputs, trial.call.arguments, strict=True):
        our_name = getattr(argument, "__qualname__", name)
        text = text.replace(f": {our_name}(", f": {name}(")
    return text


def _success(exercise: Exercise, function: Callable, trials: list[Trial]) -> Verdict:
    """The results are right. What is left is how they were got."""
    changed = _changed_input(trials)
    if changed:
        nudge = (
            f"The result is right, but your function changes its input `{changed}`, which "
            "would corrupt the caller's data. `a -= b` alters an array, while `a = a - b` "
            f"makes a new one. If you have used it on the lesson's data, {RUN_ABOVE}."
        )
        return Verdict(False, report(nudge))

    used = library_names(function)
    borrowed = used.intersection(exercise.ready_made)
    if borrowed:
        nudge = f"The result is right, but it comes from `{min(borrowed)}`. Build it yourself."
        return Verdict(False, report(nudge))

    remarks = []
    for trial in trials:
        if trial.evidence and trial.evidence.remark:
            remarks.append(trial.evidence.remark)

    inputs = list(trials[0].case.inputs.values())
    if any(value is RNG for value in inputs):
        first = call(function, inputs, seed=1).result
        with_same_seed = call(function, inputs, seed=1).result
        with_other_seed = call(function, inputs, seed=2).result
        if same(first, with_other_seed):
            nudge = "Every run gives the same numbers. Draw them from `rng`, and set no seed."
            return Verdict(False, report(nudge))
        if not same(first, with_same_seed) or used.intersection(SEEDING_NAMES):
            remarks.append(
                "It does not take all of its random numbers from `rng`. If it did, one seed would "
                "let you repeat a whole experiment."
            )

    message = f"{CORRECT}. It passed all {len(trials)} trials."
    if remarks:
        message += f"\n{remarks[0]}"
    return Verdict(True, message)


def _changed_input(trials: list[Trial]) -> str | None:
    """The name of the first array that the function altered, if it altered any."""
    for trial in trials:
        for name, after in zip(trial.case.inputs, trial.call.arguments, strict=True):
            before = trial.case.inputs[name]
            if isinstance(before, np.ndarray) and not same(before, after):
                return name
    return None
