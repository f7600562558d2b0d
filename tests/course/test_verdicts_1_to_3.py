"""Notebooks 1 to 3: no verdict claims more than was checked, and a known mistake is named."""

import re

import numpy as np
import pytest
from scipy import stats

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


def laplace_with(log_det):
    return lambda peak, H: peak + len(H) / 2 * np.log(2 * np.pi) - log_det(H) / 2


@pytest.mark.parametrize(
    ("exercise", "function"),
    [
        ("3a", lambda t, n, rng: Series(tail(t, n, rng))),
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


@pytest.mark.parametrize(
    ("task", "part", "answer", "words"),
    [
        ("1.2", "", -1000 - sum([-1000, -1001, -1002]), "not the sum of the logs"),
        ("2.3", "samples", 3.3e11, "E[x²] as the variance"),
    ],
)
def test_a_wrong_number_is_told_what_is_wrong(task, part, answer, words):
    assert words in PROBLEMS[task].parts[part].reply(answer).text


@pytest.mark.parametrize(
    ("task", "part", "exact", "last_digit"),
    [
        ("1.1", "", 1 / (1 + np.exp(-2)), 0.001),
        ("1.2", "", -np.log(np.exp([0, -1, -2]).sum()), 0.01),
        ("2.2", "one standard error", 240 * stats.norm.sf(1), 1),
        ("2.3", "slope", -1 / 2, 0.01),
        ("2.3", "times as many", 10**2, 1),
        ("2.3", "samples", stats.uniform.var() / 1e-12, 1e9),
        ("2.4", "never occurs", 0.998**1000, 0.01),
        ("2.8", "", stats.randint(1, 7).std() / 5, 0.01),
        ("3.2", "proposals per sample", 1 / stats.norm.sf(6), 1e8),
        ("3.2", "hours", 1000 / stats.norm.sf(6) / 1e7 / 3600, 1),
        ("3.4", "p(D)", 0.004 * 0.05, 1e-5),
        ("3.8", "acceptance rate", 2 / 3, 0.01),
    ],
)
def test_a_number_is_held_to_the_precision_that_is_asked_for(task, part, exact, last_digit):
    rounded = round(exact / last_digit) * last_digit
    answers = [exact, rounded, rounded - last_digit, rounded + last_digit]
    is_right = [PROBLEMS[task].parts[part].reply(answer).status == "right" for answer in answers]
    assert is_right == [True, True, False, False]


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
    from_problem = "\n".join(SOURCES).split(f"# Problem {number}:")[1]
    problem, answer = from_problem.split("# Worked answer")[:2]
    assert re.findall(r"^- \*\*(\w)\.\*\*", problem, re.M) == list("ABCD")
    letters = re.findall(r"\(reason (\w)\)", answer)
    assert PROBLEMS[task].mark(letters if len(letters) > 1 else letters[0]).passed
    assert PROBLEMS[number].unchecked
