"""Notebooks 1 to 3: no verdict claims more than was checked, and a known mistake is named."""

import re

import numpy as np
import pytest

from helpers.course import check
from helpers.course.checks import DERIVATIONS, EXERCISES, PROBLEMS
from helpers.course.checks.marking import mark
from mc_tutorial.notebooks import course_notebooks, read_notebook
from tests.course.solutions import walk

TASKS = {k: task for k, task in (EXERCISES | PROBLEMS).items() if re.match("(explore )?[123]", k)}
SOURCES = [cell.source for path in course_notebooks()[:3] for cell in read_notebook(path).cells]


class Series:
    """Like pandas', it converts to an array, and a comparison of two has no truth value."""

    def __init__(self, values):
        self.values = values

    def __array__(self, dtype=None, copy=None):
        return np.asarray(self.values, dtype)

    def __eq__(self, other):
        return Series(self.values == np.asarray(other))

    def __bool__(self):
        raise ValueError("The truth value of a Series is ambiguous.")


def tail(t, n_proposals, rng):
    proposals = rng.standard_normal(n_proposals)
    return proposals[proposals > t]


def envelope_as_series(t, rate, n, rng):
    return Series(t + rng.exponential(1 / rate, n)), rate**2 / 2 - rate * t - np.log(rate)


def accept_under_a_valid_envelope(log_p, log_q, log_c, u):
    assert np.all(log_p <= log_c + log_q)
    return np.log(u) + log_c + log_q < log_p


def laplace_with(log_det):
    return lambda peak, H: peak + len(H) / 2 * np.log(2 * np.pi) - log_det(H) / 2


@pytest.mark.parametrize(
    ("exercise", "function"),
    [
        ("3a", lambda t, n, rng: Series(tail(t, n, rng))),
        ("3b", accept_under_a_valid_envelope),
        ("3c", envelope_as_series),
        ("5a", lambda f, x, n, step, rng: Series(walk(f, x, n, step, rng))),
        ("1c", laplace_with(lambda H: np.log(np.linalg.eigvalsh(H)).sum())),
    ],
)
def test_a_right_function_passes_with_no_remark(exercise, function):
    message = mark(EXERCISES[exercise], function).message
    assert re.fullmatch(r"correct\. It passed all \d+ trials\.", message)


@pytest.mark.parametrize(
    ("exercise", "function", "words"),
    [
        ("1c", laplace_with(lambda H: np.log(np.linalg.det(H))), "determinant overflows"),
        ("3a", lambda t, n, rng: tail(t, n - 1, rng), "exactly that many"),
        ("3a", lambda t, n, rng: tail(t, n + 1, rng), "exactly that many"),
        ("3b", lambda p, q, c, u: u + c + q < p, "log of u"),
        ("3b", lambda p, q, c, u: u < p - q - c, "log of u"),
    ],
)
def test_a_wrong_function_is_told_what_is_wrong(exercise, function, words):
    verdict = mark(EXERCISES[exercise], function)
    assert not verdict.passed
    assert words in verdict.message


def test_every_task_has_a_next_move_of_its_own():
    moves = [task.next_move for task in TASKS.values()]
    assert all(moves)
    assert len(set(moves)) == len(moves)


def test_every_derivation_has_a_cell():
    called = set(re.findall(r'^check\("(.+?)"', "\n".join(SOURCES), re.M))
    assert {name for name in DERIVATIONS if name[0] in "123"} <= called


def test_the_example_passes_and_breaks_where_the_lesson_says(capsys):
    (source,) = [source for source in SOURCES if source.startswith('check("example"')]
    exec(source, {"check": check})
    assert "Example: correct" in capsys.readouterr().out
    exec(source.replace("- K m", "- m", 1), {"check": check})
    assert "Line 2 does not follow" in capsys.readouterr().out


@pytest.mark.parametrize("task", [name for name in TASKS if name.endswith("-why")])
def test_a_reason_agrees_with_its_worked_answer(task):
    number = task.removesuffix("-why")
    before, _, after = "\n".join(SOURCES).partition(f'"{task}"')
    problem = before.rpartition("\n#### ")[2]
    answer = after.split("# Worked answer")[1]
    assert re.findall(r"^- \*\*(\w)\.\*\*", problem, re.M) == list("ABCD")
    letters = re.findall(r"\(reason (\w)\)", answer)
    assert PROBLEMS[task].mark(letters if len(letters) > 1 else letters[0]).passed
    assert PROBLEMS[number].unchecked
