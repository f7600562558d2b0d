import math

import numpy as np
import pytest
from arviz_stats.base import array_stats as arviz
from scipy import stats

from helpers import ess, estimate_mean, metropolis, r_hat
from helpers.course.examples import Tail, two_modes
from helpers.mcmc import BLOCK_SIZE
from tests.tolerances import agrees

TAIL = Tail(6)
both_paths = pytest.mark.parametrize("vectorized", [True, False])


def normal(x):
    return -x * x / 2


@pytest.mark.parametrize(
    ("log_target", "start", "step", "rate"),
    [
        (normal, stats.norm(), 2.38, 2 / math.pi * math.atan(2 / 2.38)),
        (TAIL.log_target, stats.truncnorm(6, np.inf), 1.0, 0.1237),
        (TAIL.log_target, stats.truncnorm(6, np.inf), 0.5, 0.2336),
    ],
)
def test_acceptance_rates(log_target, start, step, rate):
    result = metropolis(log_target, start, 1000, step, n_chains=300, rng=0)
    by_chain = estimate_mean((np.diff(result.samples) != 0).mean(axis=1))
    assert result.acceptance_rate == pytest.approx(by_chain.value)
    assert agrees(by_chain, rate)


def test_a_million_plain_steps():
    result = metropolis(TAIL.log_target_at, 6.5, 1e6, 1.0, n_chains=1, vectorized=False, rng=0)
    assert result.samples.shape == (1, 10**6)
    assert agrees(result.estimate(), TAIL.mean)
    assert result.estimate().caveat is None
    assert result.estimate().std_err == pytest.approx(arviz.mcse(result.samples))


def test_a_vector_target_with_a_step_per_coordinate():
    target = stats.multivariate_normal([1, -200], [[1, 50], [50, 1e4]])
    result = metropolis(target.logpdf, target, 2000, [1.5, 150], n_chains=16, rng=0)
    assert result.samples.shape == (16, 2000, 2)
    assert agrees(result.estimate(), target.mean)
    assert agrees(result.estimate(lambda w: (w[:, 0] - 1) * (w[:, 1] + 200)), 50)
    assert result.ess == min(ess(result.samples[..., k]) for k in (0, 1))
    assert result.r_hat == max(r_hat(result.samples[..., k]) for k in (0, 1))


@both_paths
@pytest.mark.parametrize("n_warmup", [1, 2048, 5000])
def test_warm_up_is_the_start_of_the_same_walk(vectorized, n_warmup):
    options = {"vectorized": vectorized, "rng": 0}
    whole = metropolis(normal, 0, 6000, 1, n_warmup=0, **options).samples
    late = metropolis(normal, 0, 6000 - n_warmup, 1, n_warmup=n_warmup, **options).samples
    assert (late == whole[:, n_warmup:]).all()


@pytest.mark.parametrize(("n_steps", "n_warmup"), [(50, 100), (3000, 300)])
def test_default_warm_up(n_steps, n_warmup):
    explicit = metropolis(normal, 0, n_steps, 1, n_warmup=n_warmup, rng=0)
    assert (metropolis(normal, 0, n_steps, 1, rng=0).samples == explicit.samples).all()


@both_paths
@pytest.mark.parametrize(
    ("init", "options", "shape"),
    [
        (1, {}, (8, 20)),
        (1, {"n_chains": 1}, (1, 20)),
        ([1], {}, (8, 20, 1)),
        (np.array([[1.0], [2.0], [3.0]]), {}, (3, 20, 1)),
        (stats.norm(), {"n_chains": 1}, (1, 20)),
    ],
)
def test_kinds_of_start(vectorized, init, options, shape):
    before = repr(init)
    samples = metropolis(normal, init, 20, 1, vectorized=vectorized, rng=0, **options).samples
    assert samples.shape == shape
    assert (samples % 1 != 0).all()  # an integer start must not make integer states
    assert repr(init) == before


@pytest.mark.parametrize(
    ("init", "step", "options", "cause"),
    [
        (5.0, 1, {}, "density is zero at the start x = 5"),
        ([[7], [5]], 1, {}, "density is zero"),
        (np.nan, 1, {}, "NaN"),
        (7, 0, {}, "positive"),
        (7, -1, {}, "positive"),
        (7, [1, 2], {}, "one for each"),
        ([[7], [8]], 1, {"n_chains": 3}, "2 starts"),
        ([7, 8], 1, {"n_chains": 2}, "give a column"),
        (7, 1, {"n_warmup": -1}, "n_warmup"),
        (7, 1, {"n_chains": 1e10}, "limit is 1 GB"),
    ],
)
def test_bad_arguments(init, step, options, cause):
    with pytest.raises(ValueError, match=cause):
        metropolis(TAIL.log_target, init, 100, step, **options)


@both_paths
@pytest.mark.parametrize(("bad", "name"), [(np.nan, "NaN"), (np.inf, r"\+inf")])
def test_a_bad_value_met_on_the_way_names_its_point(vectorized, bad, name):
    with pytest.raises(ValueError, match=rf"{name} at x = [2-9]\.\d"):
        metropolis(
            lambda x: np.where(x > 2, bad, normal(x)), 0, 500, 1, vectorized=vectorized, rng=0
        )


def test_a_branch_that_returns_nothing():
    with pytest.raises(ValueError, match="real numbers, not .None"):
        metropolis(lambda x: normal(x) if x > 0 else None, 1, 500, 1, vectorized=False, rng=0)


def test_one_value_for_a_whole_batch_met_on_the_way():
    with pytest.raises(ValueError, match="vectorized=False"):
        metropolis(lambda x: -np.inf if np.any(x < 0) else normal(x), 1, 500, 1, rng=0)


def test_chains_that_never_move():
    result = metropolis(TAIL.log_target, 6.1, 500, 1e9, n_chains=4, rng=0)
    assert result.acceptance_rate == 0
    assert result.ess <= 4
    assert "never moved" in result.estimate().caveat
    assert "never moved" in repr(result)


def test_chains_in_different_modes_cast_doubt_on_every_g():
    result = metropolis(two_modes, [[-6], [6]], 3000, 2.0, rng=0)
    assert "disagree" in result.estimate(np.abs).caveat


def test_many_short_chains_remember_their_start():
    result = metropolis(TAIL.log_target, 6.5, 1000, 0.5, n_chains=1000, n_warmup=0, rng=0)
    assert "raise n_warmup" in result.estimate().caveat


def test_both_loops_give_the_same_draws_across_blocks():
    n_steps = 3 * BLOCK_SIZE // 8
    together, in_turn = (metropolis(normal, 0, n_steps, 1, vectorized=v, rng=0) for v in (1, 0))
    assert (together.samples == in_turn.samples).all()
    assert np.abs(np.diff(metropolis(normal, 0, n_steps, 0.01, rng=0).samples)).max() < 0.07


@pytest.mark.parametrize("cov", [[[1, 1], [1, 1]], [[0.1, 0.3], [0.3, 0.9]], [[1, 0], [0, 0]]])
def test_a_singular_covariance_is_no_step_size(cov):
    shape = stats.multivariate_normal(cov=cov, allow_singular=True)
    with pytest.raises(ValueError, match="singular covariance"):
        metropolis(lambda w: normal(w).sum(axis=1), [0, 0], 100, shape)
