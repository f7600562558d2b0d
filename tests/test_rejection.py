import math
import re
import tracemalloc

import numpy as np
import pytest
from scipy import stats

from helpers import rejection_sample
from helpers.course.examples import Tail
from tests.tolerances import agrees, share_margin

NEAR, FAR = Tail(1), Tail(6)


@pytest.mark.parametrize(
    ("tail", "envelope", "rate"),
    [(NEAR, NEAR.normal_envelope(), 0.158655), (FAR, FAR.exponential_envelope(), 0.98753)],
)
def test_samples_the_tail_exactly(tail, envelope, rate):
    result = rejection_sample(tail.log_target, *envelope, 50_000, rng=0)
    assert result.samples.shape == (50_000,)
    assert stats.kstest(result.samples, stats.truncnorm(tail.t, math.inf).cdf).pvalue > 1e-4
    assert result.acceptance_rate == pytest.approx(rate, abs=share_margin(rate, result.n_proposals))
    assert agrees(result.estimate(), tail.mean)
    assert agrees(result.estimate_log_z(), tail.log_z)


def test_a_fixed_budget_is_spent_exactly():
    result = rejection_sample(NEAR.log_target, *NEAR.normal_envelope(), n_proposals=1e6, rng=0)
    assert result.n_proposals == 10**6
    assert result.estimate().std_err == pytest.approx(math.sqrt(0.199098 / 158_655), rel=0.02)


def test_unneeded_proposals_are_not_counted():
    result = rejection_sample(stats.norm.logpdf, stats.norm(), 0, 30, rng=0)
    assert (result.n_proposals, result.acceptance_rate) == (30, 1)
    assert "0 proposals rejected" in result.estimate_log_z().caveat


def test_a_hopeless_proposal_stops_in_bounded_memory():
    tracemalloc.start()
    with pytest.raises(RuntimeError, match=r"0 of 5,000,000 .*acceptance rate 0"):
        rejection_sample(FAR.log_target, *FAR.normal_envelope(), 10, max_proposals=5e6, rng=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6  # keeping the proposals would take 40 MB


def test_an_empty_result_prints_but_gives_no_estimate():
    result = rejection_sample(FAR.log_target, *FAR.normal_envelope(), n_proposals=1000, rng=0)
    assert "0 of 1,000" in repr(result)
    for estimator in (result.estimate, result.estimate_log_z):
        with pytest.raises(ValueError, match="too few samples"):
            estimator()


@pytest.mark.parametrize("shortfall", [1, 1e-6])
def test_a_low_bound_is_refused_with_the_bound_needed(shortfall):
    proposal, log_c = NEAR.normal_envelope()
    with pytest.raises(ValueError, match="below the target at x = ") as error:
        rejection_sample(NEAR.log_target, proposal, log_c - shortfall, 100, rng=0)
    assert float(re.search(r"at least (\S+)\. ", str(error.value))[1]) == pytest.approx(log_c)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "exactly one"),
        ({"n_samples": 10, "n_proposals": 10}, "exactly one"),
        ({"n_samples": 1.2e8}, "n_samples is 120,000,000, above the limit"),
        ({"n_proposals": 1e9}, "max_proposals"),
        ({"n_proposals": 1e10, "max_proposals": 1e10}, "limit is 1 GB"),
    ],
)
def test_bad_budgets(options, cause):
    with pytest.raises(ValueError, match=cause):
        rejection_sample(NEAR.log_target, *NEAR.normal_envelope(), **options)


class Holed:
    """Uniform on 0.2 < |x| < 5."""

    def rvs(self, size, random_state):
        return random_state.uniform(0.2, 5, size) * random_state.choice([-1, 1], size)

    def logpdf(self, x):
        return np.where((abs(x) >= 0.2) & (abs(x) <= 5), -math.log(9.6), -np.inf)


def normal(x):
    return -x * x / 2


SHARES = np.log([0.1, 0.2, 0.3, 0.4])
UNCOVERED = {
    "a clipped tail": (stats.gamma(3).logpdf, stats.uniform(0, 8), math.log(2.24)),
    "a late start": (FAR.log_target, stats.expon(7, 1 / 6), -26),
    "a start that is only just late": (FAR.log_target, stats.expon(6.01, 1 / 6), -19),
    "one of two tails": (lambda x: normal(x) + np.log(abs(x) > 4), stats.expon(4, 1 / 4), -9),
    "a second mode": (lambda x: np.logaddexp(normal(x), normal(x - 12)), stats.norm(0, 1.2), 1.2),
    "a hole": (normal, Holed(), math.log(9.6)),
    "a short box": (lambda w: normal(w).sum(axis=1), stats.uniform([-5, -2], [10, 8]), 4.4),
    "whole numbers": (stats.poisson(4).logpmf, stats.randint(1, 20), math.log(4)),
    "part of a table": (lambda k: SHARES[k], stats.randint(1, 4), math.log(1.6)),
}


@pytest.mark.parametrize("name", UNCOVERED)
def test_a_proposal_that_misses_part_of_the_target_is_refused(name):
    for seed in range(5):
        with pytest.raises(ValueError, match="where no proposal went"):
            rejection_sample(*UNCOVERED[name], 2000, rng=seed)
    assert len(rejection_sample(*UNCOVERED[name], 2000, look_beyond=False, rng=0).samples) == 2000


def test_a_trace_of_uncovered_mass_gets_a_caveat_only_when_it_matters():
    def squares(n):  # the box leaves out 0.03% of the normal, and 0.5% of E[x²]
        run = rejection_sample(normal, stats.uniform(-3.6, 7.2), math.log(7.2), n, rng=0)
        return run.estimate(np.square)

    assert squares(1000).caveat is None
    assert "use a proposal that reaches there" in squares(300_000).caveat
