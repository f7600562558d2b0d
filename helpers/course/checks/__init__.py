"""Checks on students' tasks, which say what looks wrong without giving the answer."""

import re
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from helpers.course import lessons
from helpers.course.checks.derivations import Derivation
from helpers.course.checks.exercises import Verdict
from helpers.course.checks.marking import Exercise, mark
from helpers.course.checks.misses import help_after
from helpers.course.checks.problems import Problem
from helpers.course.checks.verdicts import ID, UNCLEAR, labelled, wrapped
from helpers.course.checks.working import mark_working

# The dicts that a file in `notebooks/checks/` may define, and what each one holds.
TABLES = {"EXERCISES": Exercise, "PROBLEMS": Problem, "DERIVATIONS": Derivation}
REPORTABLE_ID = re.compile(f"(explore )?{ID}")
STRAY_COMMA = (
    f"{UNCLEAR}.\nA comma has split your answer in two. Write a decimal point as a dot, as in "
    "0.5, and put several answers in square brackets."
)

Task = Exercise | Problem | Derivation


def check(exercise: str, function: Any = ..., *stray: Any) -> None:
    """Print a verdict on a student's function, answer or working. A wrong one never raises."""
    name = tidy_id(exercise)
    known = tasks()
    if name not in known:
        raise ValueError(
            f"There is no exercise {exercise!r}: choose from {', '.join(sorted(known))}. If the "
            "cell came like this, your `helpers` folder is older than the notebook. Update it as "
            "the course's page says under 'Getting corrections', and restart the kernel."
        )
    task = known[name]
    verdict = Verdict(False, STRAY_COMMA) if stray else verdict_on(task, function, known)
    kind = "Exercise" if isinstance(task, Exercise) else "Problem"
    print(wrapped(labelled(kind, name, verdict.message)))
    more_help = help_after(name, verdict, task)
    if more_help:
        print(wrapped(more_help))
    if verdict.picture:
        verdict.picture()


def verdict_on(task: Task, answer: Any, others: dict[str, Task]) -> Verdict:
    if isinstance(task, Problem):
        return task.mark(answer)
    if isinstance(task, Derivation):
        return mark_working(task, answer)
    return mark(task, answer, others=others)


def tasks() -> dict[str, Task]:
    """Every task in `notebooks/checks/`, by its id in lower case."""
    return lessons.gather("checks", _tasks_in)


def __getattr__(table_name: str) -> dict[str, Any]:
    """Python calls this for `checks.PROBLEMS`, say: all the lessons' tasks of that kind."""
    if table_name not in TABLES:
        raise AttributeError(f"module {__name__!r} has no attribute {table_name!r}")
    kind = TABLES[table_name]
    return {name: task for name, task in tasks().items() if isinstance(task, kind)}


def _tasks_in(module: ModuleType) -> Iterator[tuple[str, Any]]:
    """The tasks that one of the lessons' files defines, with their ids."""
    for table_name, kind in TABLES.items():
        table = getattr(module, table_name, {})
        if not _is_dict_of(kind, table):
            raise lessons.LessonError(
                f"{module.__file__}: {table_name} must be a dict that gives each id's "
                f"{kind.__name__}."
            )
        for key, task in table.items():
            name = tidy_id(key)
            if not REPORTABLE_ID.fullmatch(name):
                raise lessons.LessonError(
                    f"{module.__file__}: the class report could not read the id {key!r}. "
                    "Use up to 20 characters, with no space or colon."
                )
            yield name, task


def _is_dict_of(kind: type, table: Any) -> bool:
    if not isinstance(table, dict):
        return False
    return all(isinstance(task, kind) for task in table.values())


def tidy_id(typed: Any) -> str:
    return str(typed).strip().lower()
