"""Tries a student's function on all of an exercise's cases, and words the verdict."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from helpers.course.checks import running
from helpers.course.checks.diagnosis import Evidence, clearest, explain, matches, same
from helpers.course.checks.running import (
    RNG,
    Call,
    call,
    library_names,
    names_used,
    notebook_data,
    own_frames,
    quiet,
)
from helpers.course.checks.verdicts import BLANK, CORRECT, UNCHECKED, WRONG

RUN_ABOVE = "choose Run All Above Selected Cell from the Run menu"


class Case:
    """Inputs for one call, in order. `if_failed` marks extreme ones, and says what is extreme."""

    def __init__(self, *, if_failed: str = "", **inputs: Any) -> None:
        self.inputs, self.if_failed = inputs, if_failed

    def run(self, function: Callable) -> Any:
        return function(*self.inputs.values())


@dataclass
class Wrong(Exception):
    """What was seen to be wrong with one result, and what was expected."""

    nudge: str = ""
    expected: Any = None
    found: str = ""
    picture: Callable[[], None] | None = None


@dataclass(kw_only=True)
class Exercise:
    """Cases, with a small one first. `ready_made` names library calls that the task rules out."""

    cases: Sequence[Case]
    stub: str = ""
    ready_made: Sequence[str] = field(default_factory=list)

    def review(self, result: Any, case: Case, arguments: list[Any]) -> Evidence | None:
        """Raise Wrong, or return whatever can be compared exactly."""
        raise NotImplementedError

    def should_change(self, case: Case, changed: Sequence[Any]) -> bool:
        return True


class Verdict(NamedTuple):
    passed: bool
    message: str
    picture: Callable[[], None] | None = None


@dataclass
class Trial:
    case: Case
    call: Call
    evidence: Evidence | None = None
    wrong: Wrong | None = None


def mark(
    exercise: Exercise, function: Callable, seed: int = 0, others: Mapping[str, Any] | None = None
) -> Verdict:
    """If the function fails, and calls a wrong answer to one of the `others`, that comes first."""
    verdict, used = _mark(exercise, function, seed), names_used(function)
    for name, other in ({} if verdict.passed else others or {}).items():
        helper = used.get(getattr(other, "stub", ""))
        if other is not exercise and callable(helper):
            is_borrowed = library_names(helper).intersection(other.ready_made)  # so its values hold
            if not is_borrowed and not _mark(other, helper, seed).passed:
                advice = f"which does not pass its own check yet: finish Exercise {name} first."
                return Verdict(False, f"{UNCHECKED}. It calls `{other.stub}`, {advice}")
    return verdict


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
            trial = Trial(case, call(function, list(case.inputs.values()), [seed, index]))
            if obstacle := _obstacle(trial, trials, function):
                return Verdict(False, obstacle + _printed(trial))
            _review(exercise, trial)
            trials.append(trial)
        ignored = _ignored(exercise, function, [t for t in trials if not t.case.if_failed], seed)
        if any(trial.wrong for trial in trials):
            return _failure(function, trials, ignored)
        if ignored:
            return Verdict(False, _report(ignored))
        return _success(exercise, function, trials)


def _obstacle(trial: Trial, earlier: list[Trial], function: Callable) -> str | None:
    """Why the function cannot be judged yet, if it cannot."""
    error = trial.call.error
    if isinstance(error, NotImplementedError):
        return f"{BLANK}. Replace the `raise` line with your code, and run both cells."
    if type(error) is NameError:
        return _report(
            f"Python does not know the name `{error.name}`. If it comes from an earlier cell, "
            f"{RUN_ABOVE}. Otherwise, check its spelling.",
            opening=UNCHECKED,
            at=_own_line(error, function),
        )
    if not isinstance(error, TimeoutError):
        return None
    waited = f"It was still running after {running.TIME_LIMIT:g} seconds"
    paces = [t.call.seconds / _size(t.case) for t in earlier]
    if paces and min(paces) * _size(trial.case) > running.TIME_LIMIT / 4:
        so_far = "finishes" if any(t.wrong for t in earlier) else "looks right"
        return _report(
            f"It {so_far} on smaller inputs, but is too slow for this one. {waited}. "
            "Can any work move out of a loop, or be done on a whole array at once?",
            opening=UNCHECKED,
            given=_given(trial.case),
        )
    return _report(f"{waited}. Does every loop come to an end?", given=_given(trial.case))


def _size(case: Case) -> int:
    return max(value if type(value) is int else np.size(value) for value in case.inputs.values())


def _review(exercise: Exercise, trial: Trial) -> None:
    if error := trial.call.error:
        text = f"{type(error).__name__}: {error!s:.200}"
        for name, given in zip(trial.case.inputs, trial.call.arguments, strict=True):
            text = text.replace(f": {getattr(given, '__qualname__', name)}(", f": {name}(")
        trial.wrong = Wrong(f"Your function raised {text}")
    elif trial.call.result is None:
        trial.wrong = Wrong("Your function returned nothing. Is a `return` missing?")
    else:
        try:
            trial.evidence = exercise.review(trial.call.result, trial.case, trial.call.arguments)
        except Wrong as wrong:
            trial.wrong = wrong
        if trial.evidence and not trial.evidence.is_right:
            trial.wrong = Wrong(expected=trial.evidence.expected)


def _failure(function: Callable, trials: list[Trial], ignored: str) -> Verdict:
    ordinary = [trial for trial in trials if not trial.case.if_failed]
    judged = ordinary if any(trial.wrong for trial in ordinary) else trials
    evidence = [trial.evidence for trial in judged if trial.evidence]
    failed, named, symptom = [(t, t.wrong) for t in judged if t.wrong], "", ""
    if len(evidence) == len(judged):
        named, symptom = explain(evidence)
        failed = failed if named else [f for f in failed if f[0].evidence is clearest(evidence)]
    first, wrong = failed[0]

    if first.case.if_failed:
        nudge = named or ignored or f"{first.case.if_failed}\n{wrong.nudge}".strip()
    elif shadows := notebook_data(function, first.case.inputs):
        nudge = (
            f"Your function reads the notebook's `{shadows[0]}`. Should it use its own argument, "
            f"`{shadows[0].lower()}`?\n{wrong.nudge if first.call.error else ''}"
        ).strip()
    elif first.call.error or first.call.result is None:
        nudge = wrong.nudge
    else:
        nudge = named or ignored or wrong.nudge or symptom
    error = first.call.error
    message = _report(
        nudge or "The result is not what was expected.",
        at=_own_line(error, function) if error else None,
        given=_given(first.case),
        returned=None
        if error
        else ", ".join(filter(None, [shown(first.call.result), wrong.found])),
        expected=None if wrong.expected is None else shown(wrong.expected, quote=False),
        differs=_hidden_difference(first),
    )
    return Verdict(False, message + _printed(first), wrong.picture)


def _hidden_difference(trial: Trial) -> str | None:
    """The first wrong entry of a result that is too long to be shown whole."""
    seen = trial.evidence
    if seen and np.size(seen.found) > 12 and np.shape(seen.found) == np.shape(seen.expected):
        for at in np.ndindex(seen.found.shape):
            if not matches(found := seen.found[at], right := np.asarray(seen.expected)[at]):
                return f"first at {list(at)}, with {found:.7g} in place of {right:.7g}"
    return None


def _ignored(exercise: Exercise, function: Callable, trials: list[Trial], seed: int) -> str:
    """Change one input at a time, and see whether the result does."""
    # A result that is empty, 0, 1, NaN or one value repeated ignores its inputs for another reason.
    if not trials or trials[-1].call.error or _is_trivial(trials[-1].call.result):
        return ""
    names = []
    for place, (name, value) in enumerate(trials[0].case.inputs.items()):
        if not isinstance(value, int | float | np.ndarray):
            continue
        outcomes = []
        for trial in trials:
            inputs = list(trial.case.inputs.values())
            old = inputs[place]
            inputs[place] = old + 7 if type(old) is int else 0.7 * np.asarray(old)[()] + 0.01
            if exercise.should_change(trial.case, inputs):
                again = call(function, inputs, [seed, exercise.cases.index(trial.case)])
                outcomes.append(again.error is None and same(again.result, trial.call.result))
                if not outcomes[-1]:
                    break
        if outcomes and all(outcomes):
            names.append(f"`{name}`")
    if not names:
        return ""
    return (
        f"The result ignores {' and '.join(names)}: it stays the same when that changes. "
        "Is it left out, or is a fixed number or one of the notebook's variables used in its place?"
    )


def _is_trivial(result: Any) -> bool:
    with suppress(TypeError, ValueError):
        values = np.unique(np.asarray(result, dtype=float).round(9))
        return len(values) < 2 and (
            np.size(result) > 1 or set(values[np.isfinite(values)]) <= {0, 1}
        )
    return False


def _success(exercise: Exercise, function: Callable, trials: list[Trial]) -> Verdict:
    """The results are right. What is left is how they were got."""
    for trial in trials:
        for (name, given), left in zip(
            trial.case.inputs.items(), trial.call.arguments, strict=True
        ):
            if isinstance(given, np.ndarray) and not same(given, left):
                nudge = (
                    f"The result is right, but your function changes its input `{name}`, which "
                    "would corrupt the caller's data. `a -= b` alters an array, while `a = a - b` "
                    f"makes a new one. If you have used it on the lesson's data, {RUN_ABOVE}."
                )
                return Verdict(False, _report(nudge))
    used = library_names(function)
    if borrowed := used.intersection(exercise.ready_made):
        nudge = f"The result is right, but it comes from `{min(borrowed)}`. Build it yourself."
        return Verdict(False, _report(nudge))

    remarks = [trial.evidence.remark for trial in trials if trial.evidence]
    inputs = list(trials[0].case.inputs.values())
    if any(value is RNG for value in inputs):
        first, repeat, other = (call(function, inputs, seed).result for seed in (1, 1, 2))
        if same(first, other):
            nudge = "Every run gives the same numbers. Draw them from `rng`, and set no seed."
            return Verdict(False, _report(nudge))
        if not same(first, repeat) or used & {"default_rng", "seed", "RandomState"}:
            remarks.append(
                "It does not take all of its random numbers from `rng`. If it did, one seed would "
                "let you repeat a whole experiment."
            )
    remark = next((f"\n{remark}" for remark in remarks if remark), "")
    return Verdict(True, f"{CORRECT}. It passed all {len(trials)} trials.{remark}")


def _report(nudge: str, opening: str = WRONG, **details: str | None) -> str:
    lines = [f"  {name + ':':<10}{text}" for name, text in details.items() if text]
    return "\n".join([f"{opening}.", nudge, *lines])


def _given(case: Case) -> str:
    return ", ".join(f"{name}={shown(value)}" for name, value in case.inputs.items())


def _printed(trial: Trial) -> str:
    text = " | ".join(trial.call.printed.splitlines())
    cut = " ..." if len(trial.call.printed) > running.MAX_PRINTED else ""
    return f"\n  printed:  {text[: running.MAX_PRINTED]}{cut}" if text else ""


def _own_line(error: BaseException, function: Callable) -> str:
    if not (frames := own_frames(error, function)):
        return "the call itself. Keep the arguments that the stub has, in the same order."
    return f"line {frames[-1].lineno}, in {frames[-1].name}: {frames[-1].line}"


def shown(value: Any, quote: bool = True) -> str:
    if value is RNG:
        return "rng"
    if isinstance(value, str):
        return f"{value!r:.80}" if quote else value
    if isinstance(value, tuple):
        return f"({', '.join(map(shown, value[:4]))}{', ...' if len(value) > 4 else ''})"
    if callable(value):
        return f"<{value.__doc__:.60}>" if value.__doc__ else "<function>"
    try:
        array = np.asarray(value)
    except ValueError:
        return f"{value!r:.80}"
    if array.dtype.kind not in "biuf":
        return f"{value!r:.80}"
    values = np.unique(array[np.isfinite(array)] if array.size <= 12 else [])
    digits = next(
        (d for d in range(7, 17) if len({f"{v:.{d}g}" for v in values}) == len(values)), 17
    )
    formatter: Any = {"float_kind": lambda v: f"{v:.{digits}g}"}  # unequal numbers look unequal
    text = np.array2string(array, separator=", ", threshold=12, edgeitems=2, formatter=formatter)
    return " ".join(text.split()) + (f" (shape {array.shape})" if array.size > 12 else "")
