import numpy as np
import pytest
from arviz_stats.base import array_stats as arviz
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from helpers import autocorrelation, ess, metropolis, r_hat


def ar1(phi, shape, seed=0):
    return signal.lfilter([1], [1, -phi], np.random.default_rng(seed).normal(size=shape))


@given(st.floats(-0.5, 0.99), st.integers(2, 6), st.integers(50, 600), st.floats(0, 2))
def test_agrees_with_arviz(phi, n_chains, n_draws, offset):
    chains = ar1(phi, (n_chains, n_draws)) + offset * np.arange(n_chains)[:, None]
    assert ess(chains) == pytest.approx(arviz.ess(chains, method="mean"), rel=1e-6)
    assert r_hat(chains) == pytest.approx(arviz.rhat(chains, method="split"), rel=1e-9)


def test_long_ar1_chain():
    n = 400_000
    chain = ar1(0.9, n)
    # Sokal: tau has relative variance 2 (2M + 1) / n, for a window M of about 5 tau.
    assert ess(chain) == pytest.approx(n / 19, rel=4 * np.sqrt(2 * 191 / n))
    # Bartlett: the variance at any lag is at most (1 + phi^2) / (1 - phi^2) / n.
    expected = 0.9 ** np.arange(30)
    assert autocorrelation(chain)[:30] == pytest.approx(expected, abs=4 * np.sqrt(9.6 / n))


def test_autocorrelation_matches_its_definition():
    chain = ar1(0.5, 101)
    direct = np.correlate(chain - chain.mean(), chain - chain.mean(), "full")[100:]
    assert autocorrelation(chain) == pytest.approx(direct / direct[0])


def test_one_drifting_chain_has_an_r_hat():
    assert r_hat(np.arange(1, 101)) == pytest.approx(2.619609310789773, rel=1e-14)


@pytest.mark.parametrize("chains", [np.full((1, 999), 0.1), np.tile([[0.1], [0.7], [5]], 999)])
def test_chains_that_never_move(chains):
    assert ess(chains) == len(chains)
    assert r_hat(chains) == np.inf
    assert (autocorrelation(chains) == 1).all()


@given(st.integers(-200, 200), st.floats(-1e4, 1e4))
def test_units_do_not_matter(exponent, shift):
    chains = ar1(0.8, (2, 200))
    rescaled = (chains + shift) * 10.0**exponent
    assert (ess(rescaled), r_hat(rescaled)) == pytest.approx((ess(chains), r_hat(chains)))


@pytest.mark.parametrize("diagnostic", [autocorrelation, ess, r_hat])
@pytest.mark.parametrize(
    "chains", [[], [1, 2, 3], ar1(0.5, (4, 500)).T, np.ones((2, 9, 2)), [1, 2, np.nan, 4, 5]]
)
def test_bad_chains(diagnostic, chains):
    with pytest.raises(ValueError, match="chains must"):
        diagnostic(chains)


def walk(n_chains, n_steps, d):
    return metropolis(lambda w: -(w * w).sum(1) / 2, [0] * d, n_steps, 1, n_chains=n_chains, rng=0)


@pytest.mark.parametrize("shape", [(40, 1000), (1000, 30), (4, 300), (100, 100)])
def test_which_way_time_runs_is_read_from_the_draws(shape):
    run = walk(*shape, d=1)
    assert ess(run.samples[..., 0]) == run.ess
    with pytest.raises(ValueError, match=r"pass chains\.T"):
        ess(run.samples[..., 0].T)


def test_one_chain_of_vectors():
    with pytest.raises(ValueError, match="pass one coordinate"):
        ess(walk(1, 1000, d=5).samples[0])
