"""The check on an invented proposal, against SciPy's quadrature and against simulation."""

import ast

import numpy as np
import pytest
from scipy import integrate, stats

from helpers import importance_sample
from helpers.course import coverage, examples
from helpers.course.checks import EXERCISES
from helpers.course.checks.marking import mark
from mc_tutorial.notebooks import read_notebook
from tests.notebooks.running import NOTEBOOKS

TARGET = stats.truncnorm(6, np.inf)
MEAN, VARIANCE = TARGET.stats()


def verdict(function):
    return mark(EXERCISES["4e"], function)


def reported_worth(message):
    return float(message.split("is worth ")[1].split()[0])


@pytest.mark.parametrize(
    ("proposal", "nudge"),
    [
        (lambda t: stats.expon(t, 1 / t), "rivals"),
        (lambda t: stats.expon(t, 0.25), "rivals"),
        (lambda t: stats.expon(t), "narrow it"),
        (lambda t: stats.expon(t, 0.12), "widen"),
        (lambda t: stats.halfnorm(t), "narrow it"),
        (lambda t: stats.foldnorm(0, t), "narrow it"),
        (lambda t: stats.norm(t), "waste fewer"),
        (lambda t: stats.norm(t, 0.71), "waste fewer"),
        (lambda t: stats.norm(0, 5), "waste fewer"),
        (lambda t: stats.laplace(t, 0.2), "waste fewer"),
        (lambda t: stats.norm(t + 2), "move it towards 6"),
        (lambda t: stats.Normal(mu=t, sigma=1), "waste fewer"),
        (lambda t: stats.norm(t, 0.7), "variance is infinite"),
        (lambda t: stats.halfnorm(t, 0.5), "variance is infinite"),
        (lambda t: stats.gamma(1.5, t, 0.2), "move it"),
        (lambda t: stats.pareto(30, scale=t), "rivals"),
        (lambda t: stats.truncnorm(t, np.inf), "rivals"),
        (lambda t: stats.truncate(stats.Normal(mu=t), lb=t), "narrow it"),
    ],
)
def test_a_sound_proposal_passes_with_a_true_account(proposal, nudge):
    q, (passed, message, *_) = proposal(6), verdict(proposal)
    variance, _ = integrate.quad(
        lambda x: (x - MEAN) ** 2 * np.exp(2 * TARGET.logpdf(x) - q.logpdf(x)), 6, 12
    )
    assert passed
    assert nudge in message
    assert f"wastes {q.cdf(6):.1%}" in message
    assert reported_worth(message) == pytest.approx(VARIANCE / variance, rel=0.1)


def test_the_worth_of_a_draw_is_what_repeated_runs_show():
    q = stats.halfnorm(6)
    x = q.rvs((2000, 500), np.random.default_rng(0))
    means = np.average(x, axis=1, weights=np.exp(-x * x / 2) / q.pdf(x))
    worth = reported_worth(verdict(stats.halfnorm).message)
    assert worth == pytest.approx(VARIANCE / 500 / means.var(), rel=0.15)


@pytest.mark.parametrize(
    ("proposal", "reason"),
    [
        (lambda t: stats.norm(), "only 1 draw in 1e+09"),
        (lambda t: stats.norm(0, 0.01), "practically no draw"),
        (lambda t: stats.uniform(), "every weight would be zero"),
        (lambda t: stats.uniform(t, 1), "above 7, where the target has 0.13%"),
        (lambda t: stats.uniform(t, 100), "you could not know"),
        (lambda t: stats.expon(t + 0.1), "between 6 and 6.1"),
        (lambda t: stats.expon(t, 1 / 40), "widen it"),
        (lambda t: stats.expon(t, 1e-4), "widen it"),
        (lambda t: stats.laplace(t, 0.01), "widen it"),
        (lambda t: stats.halfnorm(t, 0.2), "far to the right"),
        (lambda t: stats.norm(t, 0.15), "far to the right"),
        (lambda t: stats.foldnorm(0, t, 0.2), "far to the right"),
        (lambda t: stats.gumbel_l(t, 0.2), "far to the right"),
        (lambda t: stats.gamma(3, t, 0.1), "falls to zero at 6"),
        (lambda t: stats.lognorm(1, t), "falls to zero at 6"),
        (lambda t: stats.dgamma(3, t + 0.25), "falls to zero at 6.25"),
        (lambda t: stats.norm(20), "move it towards 6"),
        (lambda t: stats.norm(t + 4), "move it towards 6"),
        (lambda t: stats.norm(t + 2, 0.5), "move it towards 6"),
        (lambda t: stats.cauchy(), "most runs come with a warning"),
        (lambda t: stats.gamma(0.01, t, 100), "rounded to the boundary"),
        (lambda t: stats.expon(t, 1e6), "narrow it"),
        (lambda t: stats.expon(6, 0.2), "in place of 6"),
        (lambda t: stats.poisson(t), "discrete"),
        (lambda t: stats.expon, "whole family"),
        (lambda t: stats.expon(t).rvs(5), "These are numbers"),
        (lambda t: stats.expon(t, -1), "scale positive"),
        (lambda t: stats.expon([t, t]), "array of distributions"),
        (lambda t: stats.Normal, "whole family"),
        (lambda t: "exponential", "not one of SciPy's"),
    ],
)
def test_an_unsound_proposal_gets_its_own_reason(proposal, reason):
    passed, message, *_ = verdict(proposal)
    assert not passed
    assert reason in " ".join(message.split())


UNBOUNDED = [stats.norm, stats.laplace, stats.logistic, stats.cauchy, stats.gumbel_r]
ONE_SIDED = [stats.expon, stats.halfnorm, stats.halfcauchy, stats.halflogistic, stats.rayleigh]


def random_proposal(rng):
    """A function of t, with a random family, centre and width, that covers the tail."""
    families = UNBOUNDED + ONE_SIDED
    family = families[rng.integers(len(families))]
    width = 10 ** rng.uniform(-1.5, 1)
    shift = rng.uniform(-1, 4) if family in UNBOUNDED else rng.choice([0, -0.2])
    return lambda t: family(t + shift, width)


def real_runs(q, n_runs, rng):
    """The shares of `importance_sample`'s runs that cover the mean, and that have a caveat."""
    estimates = []
    for _ in range(n_runs):
        try:
            run = importance_sample(examples.Tail(6).log_target, q, 10_000, rng=rng)
        except ValueError:  # no draw had any weight
            continue
        estimates.append(run.estimate())
    if len(estimates) < 2:
        return 0.0, 1.0
    score = coverage(estimates, MEAN)
    return (len(estimates) - score.n_misses) / n_runs, score.n_caveats / len(estimates)


def test_the_verdict_agrees_with_real_runs():
    n_runs, rng, verdicts = 40, np.random.default_rng(0), set()
    coverage_slack = 3 * np.sqrt(0.9 * 0.1 / n_runs)
    caveat_slack = 2.5 * np.sqrt(0.25 / n_runs + 0.25 / 15)  # the check's own runs are noisy too
    for proposal in [random_proposal(rng) for _ in range(8)]:
        covered, doubted = real_runs(proposal(6), n_runs, rng)
        passed = verdict(proposal).passed
        verdicts.add(passed)
        if passed:
            assert covered > 0.9 - coverage_slack
            assert doubted < 0.5 + caveat_slack
        else:
            assert covered < 0.9 or doubted > 0.5 - caveat_slack
    assert verdicts == {True, False}


def test_the_lesson_leaves_the_students_proposal_and_draws_alone():
    cells = [cell for cell in read_notebook(NOTEBOOKS[4]).cells if cell.cell_type == "code"]
    assigned = set()
    for cell in cells:
        for statement in ast.parse(cell.source).body:
            if not isinstance(statement, ast.FunctionDef):
                names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
                assigned |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    assert "TAIL" in assigned
    assert not assigned & {"q", "x"}
