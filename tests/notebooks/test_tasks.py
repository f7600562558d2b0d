"""The course's tasks: their numbers, their meanings and their keys."""

import re
import string

import pytest

from helpers.course import checks, figures
from helpers.course.checks.verdicts import EXAMPLE
from helpers.course.lessons import FOLDER
from mc_tutorial.editions.key_cells import check_calls, printed_text
from mc_tutorial.editions.sections import pieces
from mc_tutorial.keys import keys, problems_without_keys, refuse_failing_keys
from mc_tutorial.notebooks import read_notebook
from mc_tutorial.outline import course_outline
from mc_tutorial.warnings import collecting
from tests.notebooks.running import NOTEBOOKS

every_notebook = pytest.mark.parametrize("number", NOTEBOOKS)

# Saved notebooks and reports hold these ids. Whatever task has one keeps these words in its title.
MEANINGS = {
    "1.1": "two models",
    "1.2": "any number of models",
    "1.3": "make it safe",
    "1.4": "more than one weight",
    "1.5": "too big, too small",
    "1.6": "temperature",
    "1.7": "Laplace good enough",
    "1a": "log-sum-exp",
    "1b": "posterior over models",
    "1c": "Laplace's marginal likelihood",
    "2.1": "how much does an average vary",
    "2.2": "a class of",
    "2.3": "one more digit",
    "2.4": "predict the trouble",
    "2.5": "a distance",
    "2.6": "a bound",
    "2.7": "read the pictures",
    "2.8": "dice",
    "2.9": "posterior first",
    "2a": "standard error",
    "2b": "another expectation",
    "2c": "prediction",
    "2d": "lower bound",
    "3.1": "the proof",
    "3.2": "the tail beyond",
    "3.3": "design the envelope",
    "3.4": "propose from the prior",
    "3.5": "why not always",
    "3.6": "which Gaussian",
    "3.7": "invert a CDF",
    "3.8": "a box",
    "3a": "the tail by rejection",
    "3b": "acceptance test",
    "3c": "exponential envelope",
    "4.1": "where the weights come from",
    "4.2": "simpler error bar",
    "4.3": "dangerous, good or wasteful",
    "4.4": "average weight",
    "4.5": "ratio of two averages",
    "4.6": "a bigger problem",
    "4.7": "variance of the weights",
    "4a": "built by hand",
    "4b": "self-normalised",
    "4c": "effective sample size",
    "4d": "prior samples",
    "4e": "invent a proposal",
    "5.1": "detailed balance",
    "5.2": "usual error bar",
    "5.3": "read the traces",
    "5.4": "variance of a chain's average",
    "5.5": "0.234",
    "5.6": "which would you use",
    "5.7": "trust this run",
    "5.8": "final table",
    "5.9": "scattered starts",
    "5.10": "steps that multiply",
    "5.11": "fit, sample, judge",
    "5a": "write the sampler",
    "5b": "acceptance rate",
    "5c": "K runs",
    "5d": "log posterior",
    "explore 2": "sample size",
    "explore 3": "truncation point",
    "explore 4": "proposal's width",
    "explore 5": "step size",
}


def course_tasks():
    return [task for lesson in course_outline() for task in lesson.tasks]


def stem(task_id):
    """A task's further checks add to its id, as "2.1-proof" does."""
    return task_id.partition("-")[0]


@every_notebook
def test_numbers_run_in_order_with_no_gaps(number):
    titles = "\n".join(piece.title for piece in pieces(read_notebook(NOTEBOOKS[number])))
    problems = re.findall(r"^Problem ([^\s:]+)", titles, re.MULTILINE)
    exercises = re.findall(r"^Exercise ([^\s:]+)", titles, re.MULTILINE)
    assert problems and exercises
    assert problems == [f"{number}.{k + 1}" for k in range(len(problems))]
    assert exercises == [f"{number}{letter}" for letter in string.ascii_lowercase[: len(exercises)]]


@every_notebook
def test_a_numbered_task_and_its_key_use_its_own_id(number):
    heading = None
    for piece in pieces(read_notebook(NOTEBOOKS[number])):
        if piece.level and not piece.answer:
            heading = re.match(r"(?:Problem|Exercise) ([^\s:]+)", piece.title)
        elif heading and piece.cell.cell_type == "code":
            assert {stem(call.args[0].value) for call in check_calls(piece.source)} <= {heading[1]}


def test_no_id_changes_its_meaning():
    pinned = [task for task in course_tasks() if stem(task.id) in MEANINGS]
    assert pinned
    assert [task for task in pinned if MEANINGS[stem(task.id)] not in task.title] == []


def test_every_check_is_used_by_a_lesson():
    defined = {name for name in checks.tasks() if not name.startswith(EXAMPLE)}
    assert defined == {task.id for task in course_tasks()}


def test_every_figure_is_used_by_a_lesson():
    """A figure may be called by a cell, or by other code of the lessons."""
    cells = [cell for path in NOTEBOOKS.values() for cell in read_notebook(path).cells]
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    code += [path.read_text("utf-8") for path in FOLDER.glob("*/*.py")]
    called = set(re.findall(r"(?<!def )\b(\w+)\(", "\n".join(code)))
    own = [name for name in figures.__all__ if ".lessons." in getattr(figures, name).__module__]
    assert own
    assert [name for name in own if name not in called] == []


@every_notebook
def test_every_problem_has_a_literal_key_that_passes(number):
    notebook = read_notebook(NOTEBOOKS[number])
    assert [call.task for call in problems_without_keys(notebook)] == []
    with collecting() as warnings:
        refuse_failing_keys({NOTEBOOKS[number]: notebook})
    assert warnings == []


@every_notebook
def test_keys_end_their_answers_and_have_stored_verdicts(number):
    notebook = read_notebook(NOTEBOOKS[number])
    last_cells = {piece.answer: piece.number for piece in pieces(notebook)}
    assert keys(notebook)
    for key in keys(notebook):
        assert key.piece.number == last_cells[key.piece.answer], key.task
        assert f"{key.task}: correct" in printed_text(key.piece.cell).lower()
