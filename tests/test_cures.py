"""A caveat's advice cures the run: each test reads the advice, and does as it says."""

import re

import numpy as np
import pytest
from scipy import special, stats

from helpers import estimate_mean, fit_laplace, importance_sample, metropolis
from helpers.course.examples import Tail, two_modes
from tests.benchmarks.more_runs import beta
from tests.benchmarks.runs import banana, lognormal, student
from tests.tolerances import agrees

TAIL = Tail(6)
MAX_ROUNDS = 3


def normal(x):
    return -x * x / 2


def cured_by_weights(log_target, proposal, g, n, rng):
    for _ in range(MAX_ROUNDS + 1):
        result = importance_sample(log_target, proposal, n, rng=rng)
        estimate = result.estimate_log_z() if g == "log Z" else result.estimate(g)
        if estimate.caveat is None:
            return estimate
        centre, sd = result.estimate().value, result.samples.std(axis=0)
        if "Student-t with df=1" in estimate.caveat:
            proposal = stats.multivariate_t(centre, np.diag(np.atleast_1d(sd**2)), df=1)
        elif "narrower" in estimate.caveat:
            proposal = stats.multivariate_normal(centre, (sd / 4) ** 2)
        else:
            assert "ten times as many" in estimate.caveat
            n *= 10
    pytest.fail(estimate.caveat)


@pytest.mark.parametrize(
    ("log_target", "proposal", "g", "n", "truth", "advice"),
    [
        (student(3), stats.norm(0, 5), np.square, 4000, 3, "heavier tails"),
        (student(1), stats.norm(0, 5), "log Z", 4000, np.log(np.pi), "heavier tails"),
        (normal, stats.uniform(-1, 2), np.square, 4000, 1, "heavier tails"),
        (normal, stats.norm(3, 1), np.square, 4000, 1, "heavier tails"),
        (lognormal, stats.expon(0, 5), None, 4000, np.exp(1.125), "heavier tails"),
        (TAIL.log_target, stats.expon(6, 1 / 40), None, 4000, TAIL.mean, "heavier tails"),
        (banana, stats.multivariate_normal([0, 0]), lambda w: w[:, 1], 4000, 0, "heavier tails"),
        (normal, stats.norm(0, 16), np.square, 100, 1, "narrower"),
        (lambda x: normal(x - 30), stats.norm(0, 16), None, 1000, 30, "centred on"),
        (lambda x: normal(x) + np.log(x > 0), stats.norm(0, 2), "log Z", 24, 0.2258, "ten times"),
    ],
)
def test_importance_sampling(log_target, proposal, g, n, truth, advice):
    first = importance_sample(log_target, proposal, n, rng=0)
    assert advice in (first.estimate_log_z() if g == "log Z" else first.estimate(g)).caveat
    assert agrees(cured_by_weights(log_target, proposal, g, n, rng=0), truth)


def cured_by_walking(log_target, g, **run):
    def of_arcsinh(u):
        return log_target(np.sinh(u)) + np.log(np.cosh(u))

    walked, to_x = log_target, np.positive
    for _ in range(MAX_ROUNDS + 1):
        estimate = metropolis(walked, rng=0, **run).estimate(lambda u, to_x=to_x: g(to_x(u)))
        if (advice := estimate.caveat) is None:
            return estimate
        if found := re.search(r"(\d+) times (larger|smaller)", advice):
            run["step_size"] *= float(found[1]) ** (1 if found[2] == "larger" else -1)
        elif found := re.search(r"as long as the gap, (.+)\.", advice):
            run["step_size"] = float(found[1])
        elif found := re.search(r"near x = (.+), where no.*start some chains", advice):
            run["step_size"] = abs(float(found[1]) - run["init"])
            run["init"] = [[run["init"]], [float(found[1])]] * 4
        elif "raise n_warmup tenfold" in advice:
            run["n_warmup"] *= 10
        elif walked is of_arcsinh:  # the advice was to weight, if that was not enough
            return cured_by_weights(log_target, stats.t(1), g, 40_000, rng=0)
        elif "too heavy" in advice and run["n_steps"] > 3000:  # the caveat has stayed
            walked, to_x = of_arcsinh, np.sinh
        else:
            assert "ten times longer" in advice
            run["n_steps"] *= 10
    pytest.fail(advice)


SCATTERED = np.linspace(-9, 9, 8)[:, None]


@pytest.mark.parametrize(
    ("log_target", "g", "truth", "run", "advice"),
    [
        (normal, np.positive, 0, {"step_size": 0.01}, "times larger"),
        (normal, np.positive, 0, {"step_size": 500}, "times smaller"),
        (normal, np.positive, 0, {"n_steps": 60}, "ten times longer"),
        (two_modes, np.positive, 0, {"init": 6, "step_size": 1}, "start some chains there"),
        (two_modes, np.positive, 0, {"init": SCATTERED, "step_size": 1}, "separate modes"),
        (student(3), np.square, 3, {}, "too heavy"),
        (student(1), lambda x: abs(x) > 10, 2 * special.stdtr(1, -10), {}, "too heavy"),
        (lognormal, np.positive, np.exp(1.125), {}, "too heavy"),
        (normal, np.positive, 0, {"init": 5, "n_chains": 500, "n_warmup": 4}, "raise n_warmup"),
    ],
)
def test_metropolis(log_target, g, truth, run, advice):
    run = {"init": 1, "n_steps": 500 if "n_chains" in run else 3000, "step_size": 2.4} | run
    assert advice in metropolis(log_target, rng=0, **run).estimate(g).caveat
    assert agrees(cured_by_walking(log_target, g, **run), truth)


def test_plain_averages():
    rng = np.random.default_rng(0)
    assert "wanted): draw ten times" in estimate_mean(rng.random(2000) < 0.005).caveat
    assert estimate_mean(rng.random(20_000) < 0.005).caveat is None
    heavy = stats.pareto(1.5)
    assert "use importance sampling" in estimate_mean(heavy.rvs(2000, rng)).caveat
    assert estimate_mean(np.log(heavy.rvs(2000, rng))).caveat is None
    assert agrees(cured_by_weights(heavy.logpdf, stats.pareto(0.5), None, 2000, rng), 3)


def test_mass_outside_the_proposal_gets_both_readings():
    def meant(m):
        return np.where((m > 0) & (m < 5), normal(m - 1), -np.inf)

    caveat = importance_sample(lambda m: normal(m - 1), stats.uniform(0, 5), 4000, rng=0).estimate()
    assert re.search(r"near x = -0\.\d.*return -inf there.*heavier tails", caveat.caveat)
    cured = importance_sample(meant, stats.uniform(0, 5), 4000, rng=0).estimate()
    assert cured.caveat is None
    assert agrees(cured, stats.truncnorm(-1, 4, loc=1).mean())


def test_a_spike_at_a_boundary():
    def log_gamma(x):
        return np.where(x > 0, -0.7 * np.log(x) - x, -np.inf)

    assert "sample the log" in metropolis(log_gamma, 0.3, 5000, 0.5, rng=0).estimate().caveat
    cured = metropolis(lambda u: log_gamma(np.exp(u)) + u, -1, 10_000, 6, rng=0).estimate(np.exp)
    assert cured.caveat is None
    assert agrees(cured, 0.3)
    assert (
        "spike" in importance_sample(beta(0.3, 2), stats.uniform(), 40_000, rng=0).estimate().caveat
    )
    cured = importance_sample(beta(0.3, 2), stats.beta(0.3, 1), 4000, rng=0).estimate()
    assert cured.caveat is None
    assert agrees(cured, 0.3 / 2.3)


def test_who_passed_a_fit_is_not_told_to_pass_one():
    assert "pass a fit" in metropolis(banana, [0, 0], 100, 1, rng=0).estimate().caveat
    fit = fit_laplace(banana, [0, 0])
    assert "pass a fit" not in metropolis(banana, [0, 0], 100, fit, rng=0).estimate().caveat
