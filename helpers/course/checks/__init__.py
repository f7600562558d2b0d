"""Checks on students' tasks, which say what looks wrong without giving the answer."""

import re
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from helpers.course import lessons
from helpers.course.checks.marking import Exercise, mark
from helpers.course.checks.problems import Problem
from helpers.course.checks.verdicts import ID, labelled

KINDS = {"EXERCISES": Exercise, "PROBLEMS": Problem}
__path__.append(str(lessons.FOLDER / "checks"))  # `helpers.course.checks.notebook1` is released


def check(exercise: str, function: Any = ...) -> None:
    """Print a verdict on a student's function, or on their answer. A wrong one never raises."""
    name, known = str(exercise).strip().lower(), tasks()
    if name not in known:
        raise ValueError(
            f"There is no exercise {exercise!r}: choose from {', '.join(sorted(known))}. If the "
            "cell came like this, your `helpers` folder is older than the notebook. Replace it "
            "with the one in the newest course.zip, and restart the kernel."
        )
    if isinstance(task := known[name], Problem):
        print(labelled("Problem", name, task.mark(function).message))
        return
    verdict = mark(task, function, others=known)
    print(labelled("Exercise", name, verdict.message))
    if verdict.picture:
        verdict.picture()


def tasks() -> dict[str, Exercise | Problem]:
    """Every task in `notebooks/checks/`, by its id in lower case."""
    return lessons.gather("checks", _tasks_in)


def _tasks_in(module: ModuleType) -> Iterator[tuple[str, Any]]:
    for table, kind in KINDS.items():
        entries = getattr(module, table, {})
        if not isinstance(entries, dict) or not all(isinstance(e, kind) for e in entries.values()):
            raise lessons.LessonError(
                f"{module.__file__}: {table} must be a dict that gives each id's {kind.__name__}."
            )
        for key, entry in entries.items():
            if not re.fullmatch(f"(explore )?{ID}", name := str(key).strip().lower()):
                raise lessons.LessonError(
                    f"{module.__file__}: the class report could not read the id {key!r}. "
                    "Use up to 20 characters, with no space or colon."
                )
            yield name, entry


def __getattr__(table: str) -> dict[str, Any]:
    """EXERCISES and PROBLEMS, which are found only when asked for."""
    if table not in KINDS:
        raise AttributeError(f"module {__name__!r} has no attribute {table!r}")
    return {name: task for name, task in tasks().items() if isinstance(task, KINDS[table])}
