"""Checks on students' tasks, which say what looks wrong without giving the answer."""

from typing import Any

from helpers.course.checks import notebook1, notebook2, notebook3, notebook4, notebook5
from helpers.course.checks.marking import Exercise, mark
from helpers.course.checks.problems import Problem

NOTEBOOKS = notebook1, notebook2, notebook3, notebook4, notebook5
EXERCISES: dict[str, Exercise] = {k: v for n in NOTEBOOKS for k, v in n.EXERCISES.items()}
PROBLEMS: dict[str, Problem] = {k: v for n in NOTEBOOKS for k, v in n.PROBLEMS.items()}


def check(exercise: str, function: Any = ...) -> None:
    """Print a verdict on a student's function, or on their answer. A wrong one never raises."""
    task = str(exercise).strip().lower()
    if task in PROBLEMS:
        label = f"Problem {task}" if task[0].isdigit() else task.capitalize()
        print(f"{label}: {PROBLEMS[task].mark(function).message}")
    elif task in EXERCISES:
        stubs = {entry.stub: other for other, entry in EXERCISES.items()}
        verdict = mark(EXERCISES[task], function, stubs=stubs)
        print(f"Exercise {task}: {verdict.message}")
        if verdict.picture:
            verdict.picture()
    else:
        known = ", ".join(sorted([*EXERCISES, *PROBLEMS]))
        raise ValueError(f"There is no exercise {exercise!r}: choose from {known}.")
