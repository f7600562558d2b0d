import math
import re
import tracemalloc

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
