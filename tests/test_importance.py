import math
import tracemalloc

import numpy as np
import pytest
from scipy import integrate, stats

from helpers import importance_sample
from helpers.course.examples import Tail
from tests.tolerances import agrees

TAIL = Tail(6)


def test_the_tail_from_the_half_normal_matches_quadrature():
    q, n = stats.halfnorm(6), 10**6
    result = importance_sample(TAIL.log_target, q, n, rng=0)

    def squared_weight_times(f):
        return integrate.quad(lambda x: TAIL.pdf(x) ** 2 / q.pdf(x) * f(x), 6, 12)[0]

    assert agrees(result.estimate(), TAIL.mean)
    assert agrees(result.estimate_log_z(), TAIL.log_z)
    # Each of these is an average of a million bounded terms, good to about 0.2%.
    variance, inflation = (
        squared_weight_times(lambda x: (x - TAIL.mean) ** 2),
        squared_weight_times(np.sign),
    )
    assert result.estimate().std_err == pytest.approx(math.sqrt(variance / n), rel=0.01)
    assert result.weight_ess == pytest.approx(n / inflation, rel=0.01)
    assert result.estimate_log_z().std_err == pytest.approx(
        math.sqrt((inflation - 1) / n), rel=0.01
    )
    assert result.weights.sum() == pytest.approx(1)


def test_a_proposal_that_misses():
    with pytest.raises(ValueError, match="proposal misses the target"):
        importance_sample(TAIL.log_target, stats.norm(), 1000, rng=0)


@pytest.mark.parametrize("shift", [0, -1000, 1e6])
def test_a_proposal_equal_to_the_target(shift):
    result = importance_sample(lambda x: shift - x * x / 2, stats.norm(), 1000, rng=0)
    log_z = result.estimate_log_z()
    assert result.weight_ess == pytest.approx(1000)
    assert log_z.value == pytest.approx(shift + math.log(2 * math.pi) / 2, rel=1e-14)
    assert (log_z.std_err, log_z.caveat, result.estimate().caveat) == (0, None, None)


@pytest.mark.parametrize("sharpness", [1e3, 1e7, 1e12])
def test_one_weight_that_carries_everything(sharpness):
    result = importance_sample(lambda x: -sharpness * (x - 5) ** 2, stats.norm(), 1000, rng=0)
    assert result.weight_ess == pytest.approx(1)
    assert "carry the weight" in result.estimate().caveat
    assert "carry the weight" in result.estimate_log_z().caveat


def test_a_big_likelihood_is_evaluated_in_pieces():
    data = np.random.default_rng(0).normal(size=5000)
    tracemalloc.start()
    importance_sample(lambda m: -((m[:, None] - data) ** 2).sum(1) / 2, stats.norm(), 40_000, rng=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3e8  # all at once, one array would take 1.6 GB


@pytest.mark.filterwarnings("error")
def test_a_continuous_proposal_stays_continuous_where_every_float_is_whole():
    result = importance_sample(lambda x: -((x / 1e20) ** 2), stats.Normal(sigma=1e20), 1000, rng=0)
    assert agrees(result.estimate_log_z(), math.log(1e20 * math.pi**0.5))


@pytest.mark.filterwarnings("error")
def test_the_look_beyond_huge_whole_numbers_does_not_overflow():
    result = importance_sample(stats.binom(10, 0.3).logpmf, stats.zipf(1.05), 2000, rng=0)
    assert agrees(result.estimate(), 3 / (1 - 0.7**10))


def test_a_discrete_run_is_not_advised_to_use_a_continuous_proposal():
    result = importance_sample(stats.binom(10, 0.3).logpmf, stats.randint(0, 5), 2000, rng=0)
    assert "discrete proposal that reaches further" in result.estimate().caveat


@pytest.mark.parametrize("vectorized", [True, False])
def test_a_table_is_looked_up_from_a_grid(vectorized):
    table, grid = np.log(np.arange(1, 13).reshape(3, 4)), stats.randint(0, np.array([3, 4]))
    result = importance_sample(lambda k: table[*k.T], grid, 2000, vectorized=vectorized, rng=0)
    assert agrees(result.estimate_log_z(), math.log(78))


def test_the_error_of_log_z_is_the_relative_error_of_the_mean_weight():
    result = importance_sample(TAIL.log_target, stats.halfnorm(6), 5, rng=0)
    ratios = np.exp(result.log_weights)
    assert result.estimate_log_z().std_err == pytest.approx(stats.sem(ratios) / ratios.mean())
