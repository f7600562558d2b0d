"""The check on an invented proposal, against SciPy's quadrature and against simulation."""

import numpy as np
import pytest
from scipy import integrate, stats

from helpers.course.checks import EXERCISES
from helpers.course.checks.marking import mark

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
        (lambda t: stats.expon(t), "shape"),
        (lambda t: stats.expon(t, 0.11), "widen"),
        (lambda t: stats.halfnorm(t), "shape"),
        (lambda t: stats.foldnorm(0, t), "shape"),
        (lambda t: stats.norm(t), "waste fewer"),
        (lambda t: stats.norm(t, 0.71), "waste fewer"),
        (lambda t: stats.norm(0, 5), "narrow it"),
        (lambda t: stats.laplace(t, 0.2), "waste fewer"),
        (lambda t: stats.cauchy(), "narrow it"),
        (lambda t: stats.norm(t, 0.7), "in theory"),
        (lambda t: stats.halfnorm(t, 0.5), "in theory"),
        (lambda t: stats.gamma(1.5, t, 0.2), "shape"),
        (lambda t: stats.pareto(30, scale=t), "rivals"),
        (lambda t: stats.truncnorm(t, np.inf), "rivals"),
    ],
)
def test_a_sound_proposal_passes_with_a_true_account(proposal, nudge):
    q, (passed, message, _) = proposal(6), verdict(proposal)
    variance, _ = integrate.quad(
        lambda x: (x - MEAN) ** 2 * np.exp(2 * TARGET.logpdf(x) - q.logpdf(x)), 6, 12
    )
    assert passed
    assert nudge in message
    assert f"wastes {q.cdf(6):.1%}" in message
    assert reported_worth(message) == pytest.approx(VARIANCE / variance, rel=0.05)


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
        (lambda t: stats.expon(t, 1 / 40), "too narrow"),
        (lambda t: stats.expon(t, 1e-4), "too narrow"),
        (lambda t: stats.laplace(t, 0.01), "too narrow"),
        (lambda t: stats.halfnorm(t, 0.2), "Far to the right"),
        (lambda t: stats.norm(t, 0.15), "Far to the right"),
        (lambda t: stats.foldnorm(0, t, 0.2), "Far to the right"),
        (lambda t: stats.gumbel_l(t, 0.2), "Far to the right"),
        (lambda t: stats.gamma(2, t, 0.1), "falls to zero at 6"),
        (lambda t: stats.lognorm(1, t), "falls to zero at 6"),
        (lambda t: stats.dgamma(3, t + 0.25), "falls to zero at 6.25"),
        (lambda t: stats.norm(20), "so few draws"),
        (lambda t: stats.expon(t, 1e6), "so few draws"),
        (lambda t: stats.expon(6, 0.2), "in place of 6"),
        (lambda t: stats.poisson(t), "discrete"),
        (lambda t: stats.expon, "whole family"),
        (lambda t: stats.expon(t).rvs(5), "These are numbers"),
        (lambda t: stats.expon(t, -1), "scale positive"),
        (lambda t: stats.expon([t, t]), "array of distributions"),
        (lambda t: stats.Normal(mu=t), "lower case"),
        (lambda t: "exponential", "not one of SciPy's"),
    ],
)
def test_an_unsound_proposal_gets_its_own_reason(proposal, reason):
    passed, message, _ = verdict(proposal)
    assert not passed
    assert reason in message
