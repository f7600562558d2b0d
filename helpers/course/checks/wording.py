"""Words the verdict on a function that gave a wrong result, or could not be judged."""

from collections.abc import Callable

import numpy as np

from helpers.course.checks import running
from helpers.course.checks.diagnosis import Evidence, clearest, explain, matches
from helpers.course.checks.exercises import Case, Trial, Verdict, Wrong, ordinary
from helpers.course.checks.inspecting import notebook_data, own_frames
from helpers.course.checks.showing import MAX_ENTRIES, shown
from helpers.course.checks.verdicts import BLANK, UNCHECKED, WRONG

RUN_ABOVE = "choose Run All Above Selected Cell from the Run menu"
SLOW_SHARE = 0.25  # a call that was expected to take this share of the time limit is merely slow


def obstacle_in(trial: Trial, earlier: list[Trial], function: Callable) -> str | None:
    """Why the function cannot be judged yet, if it cannot."""
    error = trial.call.error
    if isinstance(error, NotImplementedError):
        return f"{BLANK}. Replace the `raise` line with your code, and run both cells."
    if type(error) is NameError:
        return report(
            f"Python does not know the name `{error.name}`. If it comes from an earlier cell, "
            f"{RUN_ABOVE}. Otherwise, check its spelling.",
            opening=UNCHECKED,
            at=_own_line(error, function),
        )
    if isinstance(error, TimeoutError):
        return _out_of_time(trial, earlier)
    return None


def _out_of_time(trial: Trial, earlier: list[Trial]) -> str:
    """Tell slow code from an endless loop, by how long the earlier trials took."""
    waited = f"It was still running after {running.TIME_LIMIT:g} seconds"
    seconds_per_entry = [other.call.seconds / _size(other.case) for other in earlier]
    expected_seconds = min(seconds_per_entry, default=0) * _size(trial.case)
    if expected_seconds > SLOW_SHARE * running.TIME_LIMIT:
        so_far = "finishes" if any(other.wrong for other in earlier) else "looks right"
        return report(
            f"It {so_far} on smaller inputs, but is too slow for this one. {waited}. "
            "Can any work move out of a loop, or be done on a whole array at once?",
            opening=UNCHECKED,
            given=_given(trial.case),
        )
    return report(f"{waited}. Does every loop come to an end?", given=_given(trial.case))


def _size(case: Case) -> int:
    """The largest count, or number of entries in an array, among a case's inputs."""
    sizes = [value if type(value) is int else np.size(value) for value in case.inputs.values()]
    return max(sizes)


def failure(function: Callable, trials: list[Trial], ignored: str) -> Verdict:
    """The verdict when some results are wrong. It shows one trial, with one nudge."""
    judged = ordinary(trials)
    if not any(trial.wrong for trial in judged):  # only extreme inputs fail
        judged = trials
    failed = [trial for trial in judged if trial.wrong]
    evidence = [trial.evidence for trial in judged if trial.evidence]

    mistake, symptom = "", ""
    if len(evidence) == len(judged):
        mistake, symptom = explain(evidence)
        if not mistake:  # show the trial of which the symptom speaks
            failed = [trial for trial in failed if trial.evidence is clearest(evidence)]
    trial = failed[0]
    wrong = trial.wrong
    assert wrong is not None

    cause = mistake if mistake else ignored
    nudge = _nudge(function, trial, cause, wrong.nudge, symptom)
    message = report(nudge, **_details(function, trial, wrong))
    return Verdict(False, message + printed(trial), wrong.picture)


def _nudge(function: Callable, trial: Trial, cause: str, seen: str, symptom: str) -> str:
    """The most helpful thing to say of a failed trial.

    `cause` explains all the trials, `seen` is what the review saw in this one, and `symptom`
    describes the wrong numbers. Any of them may be "".
    """
    if trial.case.if_failed:
        if cause:
            return cause
        return f"{trial.case.if_failed}\n{seen}".strip()

    variables = notebook_data(function, trial.case.inputs)
    if variables:
        question = (
            f"Your function reads the notebook's `{variables[0]}`. Should it use its own argument, "
            f"`{variables[0].lower()}`?"
        )
        if trial.call.error:
            return f"{question}\n{seen}".strip()
        return question

    if trial.call.error or trial.call.result is None:
        return seen
    for nudge in (cause, seen, symptom):
        if nudge:
            return nudge
    return "The result is not what was expected."


def _details(function: Callable, trial: Trial, wrong: Wrong) -> dict[str, str]:
    """The labelled lines that follow the nudge, in order."""
    details = {}
    if trial.call.error:
        details["at"] = _own_line(trial.call.error, function)
    details["given"] = _given(trial.case)
    if not trial.call.error:
        details["returned"] = shown(trial.call.result)
        if wrong.found:
            details["returned"] += f", {wrong.found}"
    if isinstance(wrong.expected, str):  # a description, which needs no quotes
        details["expected"] = wrong.expected
    elif wrong.expected is not None:
        details["expected"] = shown(wrong.expected)
    if trial.evidence:
        details["differs"] = _hidden_difference(trial.evidence)
    return details


def _hidden_difference(evidence: Evidence) -> str:
    """The first wrong entry of a result that is too long to be shown whole, if there is one."""
    found, expected = evidence.found, evidence.expected
    if np.size(found) <= MAX_ENTRIES or np.shape(found) != np.shape(expected):
        return ""
    expected = np.asarray(expected)
    for at in np.ndindex(found.shape):
        if not matches(found[at], expected[at]):
            return f"first at {list(at)}, with {found[at]:.7g} in place of {expected[at]:.7g}"
    return ""


def report(nudge: str, opening: str = WRONG, **details: str) -> str:
    """The opening, the nudge, and a labelled line for each detail that has any text."""
    lines = [f"{opening}.", nudge]
    for name, text in details.items():
        if text:
            label = f"{name}:"
            lines.append(f"  {label:<10}{text}")
    return "\n".join(lines)


def _given(case: Case) -> str:
    return ", ".join(f"{name}={shown(value)}" for name, value in case.inputs.items())


def printed(trial: Trial) -> str:
    """A last line with what the function printed, or "" if it printed nothing."""
    text = " | ".join(trial.call.printed.splitlines())
    if not text:
        return ""
    text = text[: running.MAX_PRINTED]
    if len(trial.call.printed) > running.MAX_PRINTED:
        text += " ..."
    return f"\n  printed:  {text}"


def _own_line(error: BaseException, function: Callable) -> str:
    """Where in the student's code the error arose."""
    frames = own_frames(error, function)
    if not frames:
        return "the call itself. Keep the arguments that the stub has, in the same order."
    last = frames[-1]
    return f"line {last.lineno}, in {last.name}: {last.line}"
