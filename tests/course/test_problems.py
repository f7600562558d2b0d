import math
import re
from fractions import Fraction

import numpy as np
import pytest
from scipy import optimize, special, stats

from helpers.course import check, examples
from helpers.course.checks import DERIVATIONS, PROBLEMS
from helpers.course.checks.problems import Choice, Formula, Number, Problem, Selection
from mc_tutorial.notebooks import course_notebooks, read_notebook

PARTS = [
    pytest.param(part, id=f"{task} {name}")
    for task, problem in PROBLEMS.items()
    for name, part in problem.parts.items()
]


def is_blank_check(source):
    return bool(re.search(r"^check\(.*\.\.\.", source, re.M | re.S))


def test_every_task_has_a_check_that_is_calm_until_it_is_touched(capsys):
    checked = []
    for path in course_notebooks():
        sources = [cell.source for cell in read_notebook(path).cells]
        for task in re.split(r"^#+ (?:Problem|Explore)", "\n".join(sources), flags=re.M)[1:]:
            assert is_blank_check(task.split("# Worked answer")[0]), task
        for source in filter(is_blank_check, sources):
            assert source.startswith("# ")  # which says what form the answer takes
            exec(
                source, {"check": lambda task, answer: (checked.append(task), check(task, answer))}
            )
            verdicts = re.findall(r"^(?:Problem|Explore) .*", capsys.readouterr().out, re.M)
            assert verdicts
            assert all("not attempted yet" in verdict for verdict in verdicts)
    problems = [task for task in checked if task not in DERIVATIONS]
    assert sorted(problems) == sorted(PROBLEMS)


@pytest.mark.parametrize("part", PARTS)
def test_the_answer_is_right_and_each_likely_wrong_one_gets_its_own_reply(part):
    assert part.reply(part.value).status == "right"
    assert part.replies
    for key, reply in part.replies.items():
        if isinstance(part, Formula):
            assert {part.reply(wrong) for wrong in reply} == {("wrong", key)}
        else:
            answer = part.value ^ {key} if isinstance(part, Selection) else key
            assert part.reply(answer) == ("wrong", reply)


def best_rate(t):
    def log_c(rate):
        x = np.linspace(t, t + 10, 100_001)
        return np.max(-x * x / 2 - stats.expon(t, 1 / rate).logpdf(x))

    return optimize.minimize_scalar(log_c, bounds=(0.1, 9)).x


def test_answers_agree_with_independent_calculations():
    def passes(task, answer):
        return PROBLEMS[task].mark(answer).passed

    gap = examples.ORings().exact.log_z - examples.ORings(use_temperature=False).exact.log_z
    assert passes("1.6", [special.expit(gap), "lower"])
    assert PROBLEMS["3.3"].parts[""].value(2.0) == pytest.approx(best_rate(2.0), abs=1e-3)
    assert passes("3.5", lambda N, d: stats.norm.expect(lambda w: np.exp(-N * w * w / 2)) ** d)
    assert passes("4.4", 1 / stats.norm.sf(6) / 0.01**2)
    grid = examples.Bioassay().exact
    doses = -grid.points[:, 0] / np.where(grid.points[:, 1] == 0, 1e-9, grid.points[:, 1])
    weights = special.softmax(grid.log_values)
    points = np.quantile(doses, [0.025, 0.5, 0.975], weights=weights, method="inverted_cdf")
    assert passes("5.11", list(points))


# Typed numbers are tried on these, so that changing a number in the course changes no test.
WITH_OWN_NUMBERS = PROBLEMS | {
    "chance": Problem(Number(0.8808, 0.0005, {0.990: "Not powers of 10."}, is_probability=True)),
    "log": Problem(Number(-0.4076, 0.005, {-999.59: "That is the log of the denominator."})),
    "round": Problem(Number(0.8, 0.005, is_probability=True)),
    "rough": Problem(Number(0.44, 0.06)),
    "count": Problem(Number(1000, 5)),
}


@pytest.mark.parametrize(
    ("task", "answer", "words"),
    [
        *[
            ("chance", a, "correct")
            for a in (0.8808, " 0.881 ", "88.1%", Fraction(37, 42), "37 / 42")
        ],
        ("chance", np.array([0.8808]), "correct"),
        ("chance", 88, "Do you mean 88%?"),
        *[("chance", a, "That is close") for a in (0.9, 0.88, 0.885)],
        *[("chance", a, "too high") for a in (0.982, 1)],
        ("chance", 0.5, "too low"),
        ("chance", 0.99, "powers of 10"),
        ("chance", "0.88 1", "one number"),
        *[("1.3", [a, "max"], "correct") for a in ("minus infinity", "−inf", "-∞", "Negative inf")],
        ("1.3", ["-inf", "largets"], "Do you mean 'largest'?"),
        ("1.3", ["-inf", "largest"], "Shifting by the largest"),
        ("2.7", ["variational", "less narrow", "variational"], "Which of these"),
        ("3.5", lambda N, d: 1 / np.sqrt((N + 1) ** d), "correct"),
        ("round", 0.9, "too high"),
        ("rough", 44, "Do you mean 44%?"),
        ("5.8", ["not 4, 5, 6", "2-5"], "could not be checked"),
        ("chance", "0,881", "one number"),
        ("chance", 0.3, "too low"),
        ("log", "−0.41", "correct"),
        ("log", -999.59, "log of the denominator"),
        ("2.8", -PROBLEMS["2.8"].parts[""].value, "minus the right value"),
        ("1.3", {"returns": -math.inf, "C": "the Largest "}, "correct"),
        ("1.3", {"returns": "inf", "c": ...}, "huge numbers"),
        ("1.5", {"a": "Too  Big", "B": "about-right", "C": "small"}, "correct"),
        ("1.5", {"A": "too big", "B": ..., "C": ...}, "right so far"),
        ("1.5", {"A": "not too big"}, "Which of these"),
        ("1.5", {"A": "too small"}, "an experiment agrees"),
        ("1.5", {"D": "too big"}, 'Keep the form {"A": ...'),
        ("2.1", lambda S, sigma: math.sqrt(sigma**2 / S), "correct"),
        ("2.1", lambda s, n: 2 * s / n**0.5, "always 2 times"),
        ("2.1", lambda sigma, S: sigma / S ^ 0.5, "Write ** for a power"),
        ("2.1", "sigma / sqrt(S)", "correct"),
        ("2.5", "kl(b || a)", "correct"),
        ("2.5", "KL", "Which of these"),
        ("3.3", lambda t: (t + (t**2 + 4) ** 0.5) / 2, "correct"),
        ("3.3", lambda t: 6.162, "every time"),
        ("count", "1,000", "correct"),
        ("5.6", ["metropolis", "importance sampling"], "all 50 coordinates"),
        ("5.8", [(6, 5, 4), "2, 3, 4 and 5"], "correct"),
        ("5.9", [True, False, "NO"], "correct"),
    ],
)
def test_answers_as_students_type_them(task, answer, words):
    assert words in WITH_OWN_NUMBERS[task].mark(answer).message


def test_a_right_choice_is_given_its_reason():
    for task, problem in PROBLEMS.items():
        if any(isinstance(part, Choice | Selection) for part in problem.parts.values()):
            verdict = problem.mark({name: part.value for name, part in problem.parts.items()})
            verdict = problem.mark(problem.parts[""].value) if "" in problem.parts else verdict
            assert verdict.passed
            assert len(verdict.message.splitlines()[1]) > 40, task


def test_each_cell_shows_its_options():
    sources = [c.source for path in course_notebooks() for c in read_notebook(path).cells]
    code = [source for source in sources if is_blank_check(source)]
    for task in PROBLEMS:
        (cell,) = [source for source in code if re.search(rf'^check\(\s*"{task}"', source, re.M)]
        for part in PROBLEMS[task].parts.values():
            if isinstance(part, Choice) and isinstance(part.value, str):
                assert f'"{part.value}"' in cell, task
                assert all(f'"{option}"' in cell for option in part.replies), task


def test_a_prediction_is_not_scolded():
    for task, problem in PROBLEMS.items():
        for name, part in problem.parts.items():
            if problem.prediction and isinstance(part, Choice | Number):
                wrong = next(iter(part.replies))
                assert "not right" not in problem.mark({name: wrong} if name else wrong).message, (
                    task
                )


@pytest.mark.parametrize("junk", [None, "", [], {}, len, np.nan, "1e99999", 10**400, 1j, np.eye(2)])
def test_junk_never_passes_and_never_raises(junk):
    for problem in PROBLEMS.values():
        assert not problem.mark(junk).passed
        assert not problem.mark(dict.fromkeys(problem.parts, junk)).passed
