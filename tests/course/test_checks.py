import ast
import linecache
import re

import numpy as np
import pytest
from scipy import special, stats

from helpers.course import check
from helpers.course.checks import EXERCISES
from helpers.course.checks.marking import mark
from helpers.course.checks.reviews import Sampled
from mc_tutorial.notebooks import course_notebooks, read_notebook
from tests.benchmarks import attempts_1_to_3, attempts_4_and_5, blind_exercises
from tests.course.solutions import CORRECT, MISTAKES, walk

ATTEMPTS = attempts_1_to_3.ATTEMPTS + attempts_4_and_5.ATTEMPTS + blind_exercises.ATTEMPTS
RANDOM = [k for k, entry in EXERCISES.items() if isinstance(entry, Sampled)]
every_exercise = pytest.mark.parametrize("exercise", EXERCISES)


@pytest.fixture(scope="module")
def in_notebooks():
    """Each exercise's (stub, worked answer), as they stand in the notebooks."""
    found = {}
    for path in course_notebooks():
        code = "\n".join(c.source for c in read_notebook(path).cells if c.cell_type == "code")
        definitions = [
            node
            for node in ast.parse(code).body
            if isinstance(node, ast.FunctionDef)
            or re.match(r"[A-Z_]+ = np.array", ast.unparse(node))
        ]
        names = {"np": np, "special": special, "stats": stats}
        exec(compile(ast.Module(definitions, []), path.name, "exec"), names)
        for exercise, name in re.findall(r'^check\("(\w+)", (\w+)\)', code, re.MULTILINE):
            found[exercise] = names[name], names[f"worked_{name}"]
    return found


def test_every_exercise_is_in_a_notebook(in_notebooks):
    assert sorted(in_notebooks) == sorted(EXERCISES)
    for exercise, (stub, _) in in_notebooks.items():
        assert EXERCISES[exercise].stub in ("", stub.__name__)


@every_exercise
def test_the_stub_is_not_attempted_and_right_answers_pass(exercise, in_notebooks, capsys):
    stub, worked = in_notebooks[exercise]
    for function in (stub, worked, CORRECT.get(exercise, worked)):
        check(exercise, function)
    verdicts = re.findall(r"^Exercise [^.]*", capsys.readouterr().out, re.MULTILINE)
    assert verdicts == [
        f"Exercise {exercise}: {v}" for v in ("not attempted yet", "correct", "correct")
    ]


@pytest.mark.parametrize("exercise", RANDOM)
def test_right_random_answers_pass_whatever_the_seed(exercise, in_notebooks):
    assert all(mark(EXERCISES[exercise], in_notebooks[exercise][1], s).passed for s in range(25))


@pytest.mark.parametrize(("exercise", "words", "function"), MISTAKES)
def test_each_mistake_gets_its_own_message(exercise, words, function):
    others = {other for name, other, _ in MISTAKES if name == exercise} - {words}
    for seed in range(3):
        verdict = mark(EXERCISES[exercise], function, seed)
        nudge = verdict.message.splitlines()[1]
        assert not verdict.passed
        assert words in nudge
        assert not any(other in nudge for other in others)


@every_exercise
@pytest.mark.parametrize("junk", [None, 0.5, np.nan, (0.5, 0.1), [], "1.0", {}, [[1], [1, 2]], len])
def test_junk_never_passes_and_never_raises(exercise, junk):
    verdict = mark(EXERCISES[exercise], lambda *_: junk)
    assert not verdict.passed
    assert "given:" in verdict.message


@every_exercise
def test_a_remembered_answer_or_an_extra_axis_never_passes(exercise, in_notebooks):
    answers, worked = [], in_notebooks[exercise][1]

    def constant(*arguments):
        answers.append(worked(*arguments))
        return answers[0]

    assert not mark(EXERCISES[exercise], constant).passed
    assert not mark(EXERCISES[exercise], lambda *a: [worked(*a)]).passed


@pytest.mark.parametrize(
    "sampler",
    [
        lambda f, x, n, step, rng: walk(f, x, n, step**2, rng),
        lambda f, x, n, step, rng: walk(lambda y: 2 * f(y), x, n, step, rng),
        lambda f, x, n, step, rng: walk(f, 1.1, n, step, rng),
        lambda f, x, n, step, rng: np.full(n, x),
        lambda f, x, n, step, rng: rng.normal(size=n),
    ],
)
def test_other_wrong_samplers_fail(sampler):
    assert not mark(EXERCISES["5a"], sampler).passed


def test_an_unknown_mistake_shows_input_result_and_expectation():
    assert mark(EXERCISES["1a"], lambda a: a.prod()).message.splitlines()[2:] == [
        "  given:    a=[1, 3, 2.5]",
        "  returned: 7.5",
        f"  expected: {np.log(np.exp([1, 3, 2.5]).sum()):.7g}",
    ]


def test_a_crash_points_at_the_students_line_and_not_the_librarys(monkeypatch):
    source = "def attempt(a):\n    b = a + 1\n    return np.linalg.inv(b)\n"
    monkeypatch.setitem(linecache.cache, "<cell>", (0, None, source.splitlines(True), "<cell>"))
    names = {"np": np}
    exec(compile(source, "<cell>", "exec"), names)
    message = mark(EXERCISES["1a"], names["attempt"]).message
    assert "LinAlgError" in message
    assert "line 3, in attempt: return np.linalg.inv(b)" in message


def test_misuse():
    assert "function itself" in mark(EXERCISES["1a"], 3.0).message
    assert "Keep the arguments" in mark(EXERCISES["1a"], lambda: 0).message
    with pytest.raises(ValueError, match="no exercise '9z'"):
        check("9z", len)


def test_right_attempts_that_were_written_blind_pass():
    right = [(exercise, function) for exercise, mistake, function in ATTEMPTS if not mistake]
    assert [k for k, function in right if not mark(EXERCISES[k], function).passed] == []
