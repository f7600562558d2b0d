"""Each rule just either side of its threshold, and that each estimate does apply its rules."""

import numpy as np
import pytest
from scipy import signal, stats

from helpers import caveats, estimate_mean, importance_sample, metropolis, rejection_sample
from helpers.internal.beyond import Beyond


def normal(x):
    return -x * x / 2


def spikes(count, size=4000):
    """Terms of which exactly `count` matter, in no order."""
    z = np.zeros(size)
    z[:count] = np.resize([1, -1], count)
    return np.random.default_rng(0).permutation(z)


def for_weights(z, weight_ess=1000):
    return caveats.for_weights(z, np.zeros(len(z), bool), weight_ess, None)


def for_chains(z=None, ess=1000, r_hat=1.0, rates=(0.4, 0.4)):
    z = np.resize([1.0, -1.0], (2, 2000)) if z is None else z.reshape(2, -1)
    run = caveats.Chains(z[None], np.array(rates), r_hat, Beyond(*np.empty((4, 0))))
    return caveats.for_chains(z, ess, None, run)


def early(offset):
    """Fifty chains of ±1 whose first 2% is shifted. There the standard error is 1 / √50."""
    z = np.resize([1.0, -1.0], (50, 100))
    z[:, :2] += offset / np.sqrt(50)
    return caveats.remembered_start(z, ess=1000)


def lagged(phi, lag):
    noise = np.random.default_rng(0).normal(size=2**14)  # its correlations are good to 0.008
    return caveats.correlated(signal.lfilter([1], [1, *[0] * (lag - 1), -phi], noise))


@pytest.mark.parametrize(
    ("rule", "passes", "fails", "words"),
    [
        (lambda n: caveats.for_independent_samples(spikes(n)), 25, 24, "Too few samples"),
        (lambda n: caveats.all_equal(spikes(n)), 1, 0, "same value"),
        (lambda phi: lagged(phi, 1), 0.065, 0.135, "1 apart"),
        (lambda phi: lagged(phi, 40), 0.065, 0.135, "40 apart"),
        (lambda n: caveats.few_outcomes(n, 1000), 25, 24, "24 proposals accepted"),
        (lambda n: caveats.few_outcomes(1000, n), 25, 24, "24 rejected"),
        (lambda n: for_weights(spikes(n)), 15, 14, "Too few samples"),
        (lambda ess: for_weights(spikes(100), ess), 25, 24.9, "carry the weight"),
        (lambda d: caveats.unseen_shift(np.array([0.25]), np.array([d]), 1), -1.99, -2.01, "mass"),
        (lambda excess: caveats.unseen_mass(excess, 0.1), 0.049, 0.051, "no sample went"),
        (lambda excess: caveats.unseen_mass(excess, 0.1), -0.149, -0.151, "no sample went"),
        (lambda rate: for_chains(rates=(0.4, rate)), 0.001, 0, "1 of 2 chains never moved"),
        (lambda r_hat: for_chains(r_hat=r_hat), 1.1, 1.101, "disagree"),
        (lambda ess: for_chains(ess=ess), 200, 199, "worth only about 199"),
        (lambda n: for_chains(spikes(n), ess=1000), 60, 59, "Too few samples"),
        (early, 2.95, 3.05, "first draws differ"),
    ],
)
def test_either_side_of_a_threshold(rule, passes, fails, words):
    assert rule(passes) is None
    assert words in rule(fails)


def test_a_weighted_mean_counts_its_terms():
    result = importance_sample(normal, stats.norm(0, 1.5), 4000, rng=0)
    middle = np.sort(result.samples)[2000:]
    assert result.estimate(lambda x: (x >= middle[0]) & (x < middle[30])).caveat is None
    assert "Too few" in result.estimate(lambda x: (x >= middle[0]) & (x < middle[8])).caveat


def test_a_chain_counts_its_terms():
    result = metropolis(normal, 0, 2000, 2.4, rng=0)
    assert result.estimate().caveat is None
    assert "Too few samples" in result.estimate(lambda x: abs(x) < 0.0005).caveat


def test_rejection_wants_enough_accepted():
    few, enough = (rejection_sample(normal, stats.norm(0, 9), 3.2, n, rng=0) for n in (24, 25))
    assert "24 proposals accepted" in few.estimate_log_z().caveat
    assert enough.estimate_log_z().caveat is None


@pytest.mark.parametrize("n_chains", [4, 40, 1000])
def test_interleaved_chains_are_not_independent_samples(n_chains):
    run = metropolis(normal, 0, 40_000 // n_chains, 1.0, n_chains=n_chains, rng=0)
    assert f"{n_chains} apart are correlated" in estimate_mean(run.samples.T.ravel()).caveat
