"""Each rule just either side of its threshold, and that each estimate does apply its rules."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import signal, stats

from helpers import caveats, estimate_mean, importance_sample, metropolis, rejection_sample
from helpers.internal.beyond import NOT_LOOKED
from helpers.internal.facts import WeightFacts, describe_chains
from tests.tolerances import share_margin


def normal(x):
    return -x * x / 2


def spikes(count, size=4000):
    """Terms of which exactly `count` matter, in no order."""
    z = np.zeros(size)
    z[:count] = np.resize([1, -1], count)
    return np.random.default_rng(0).permutation(z)


def for_weights(z, weight_ess=1000, tail_index=0.0, has_looked=True):
    weights = np.r_[np.ones(len(z) - 30), np.full(30, np.exp(tail_index))]
    return caveats.for_weights(z, None, WeightFacts(weights, weight_ess, False, False, has_looked))


def for_chains(z=None, ess=1000, r_hat=1.0, moved=None, n_draws=4000, **changed):
    """The draws are independent, so their tail ESS is their number, to within about a tenth."""
    z = np.resize([1.0, -1.0], (2, 2000)) if z is None else z.reshape(2, -1)
    draws = np.random.default_rng(0).normal(size=(1, 4, n_draws // 4))
    moved = np.ones((4, n_draws // 4 - 1), bool) if moved is None else moved
    facts = describe_chains(draws, moved, r_hat, False, NOT_LOOKED)
    return caveats.for_chains(z, ess, None, replace(facts, has_looked=True, **changed))


def stay(length):
    """3,970 or so stays of one step and one longer: the limit is 4 × 1.008 × log 3,970 = 33.4."""
    moved = np.ones((4, 999), bool)
    moved[0, 1:length] = False
    return for_chains(moved=moved)


def unseen_shift(deviation):
    return caveats.unseen_shift(np.array(7), np.array([0.25]), np.array([deviation]), 1)


def unseen_mass(mass, expected):
    return caveats.unseen_mass(np.array(7), np.array([mass]), expected, 0.1)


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
        (lambda n: caveats.few_terms(spikes(n)), 25, 0, "same value"),
        (lambda phi: lagged(phi, 1), 0.065, 0.135, "1 apart"),
        (lambda phi: lagged(phi, 40), 0.065, 0.135, "40 apart"),
        (lambda n: for_weights(spikes(n)), 15, 14, "Too few samples"),
        (lambda n: for_weights(spikes(n), has_looked=False), 25, 24, "Too few samples"),
        (lambda k: for_weights(spikes(49), tail_index=k), 0.39, 0.41, "spike"),
        (lambda n: for_weights(spikes(n), tail_index=1), 51, 49, "spike"),
        (stay, 33, 34, "stuck at one point for 34 steps"),
        (lambda n: for_chains(n_draws=n), 600, 260, "tails"),
        (lambda ess: for_weights(spikes(100), ess), 25, 24.9, "carry the weight"),
        (unseen_shift, -1.99, -2.01, "x = 7"),
        (lambda mass: unseen_mass(mass, 0), 0.049, 0.051, "x = 7"),
        (lambda mass: unseen_mass(0, mass), 0.149, 0.151, "falls below"),
        (lambda n: for_chains(n_still=n), 0, 1, "1 of 4 chains never moved"),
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
    tight = rejection_sample(stats.norm.logpdf, stats.norm(), 0.001, 1000, rng=0)
    assert "proposals rejected" in tight.estimate_log_z().caveat


@pytest.mark.parametrize("n_chains", [4, 40, 1000])
def test_interleaved_chains_are_not_independent_samples(n_chains):
    run = metropolis(normal, 0, 40_000 // n_chains, 1.0, n_chains=n_chains, rng=0)
    assert f"{n_chains} apart are correlated" in estimate_mean(run.samples.T.ravel()).caveat


def test_weak_but_lasting_correlation():
    rng = np.random.default_rng(0)
    for _ in range(10):
        chain = metropolis(normal, 0, 2000, 0.3, rng=rng).samples.ravel()
        assert "correlated" in estimate_mean(chain + 4 * rng.normal(size=len(chain))).caveat


def test_independent_values_seldom_seem_to_drift():
    rows = np.random.default_rng(0).exponential(size=(3000, 1000))
    share = np.mean([caveats.drifting(row - row.mean()) is not None for row in rows])
    assert share <= 0.002 + share_margin(0.002, len(rows))
