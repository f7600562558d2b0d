"""Looking beyond the samples: what it finds, what it costs, and that it can do no harm."""

import math
import pickle
import sys

import numpy as np
import pytest
from scipy import stats

from helpers import estimate_mean, fit_laplace, importance_sample, metropolis
from helpers.course.examples import two_modes
from helpers.internal.calling import LogDensity
from helpers.internal.looking import find_mass
from helpers.internal.stretching import stretch
from tests.tolerances import agrees

pytestmark = pytest.mark.filterwarnings("error")
both = pytest.mark.parametrize(
    "run",
    [
        lambda f, **options: importance_sample(f, stats.uniform(-5, 10), 8000, rng=0, **options),
        lambda f, **options: metropolis(f, 0, 1000, 2.4, rng=0, **options),
    ],
    ids=["importance", "Metropolis"],
)


def normal(x):
    return -x * x / 2


def test_the_mass_found_is_the_mass_out_there():
    target = LogDensity(stats.norm.logpdf, "log_target", True)
    found = []
    for seed in range(100):
        draws = np.random.default_rng(seed).uniform(-2, 2, 4000)
        beyond = find_mass(target, stretch(draws), stats.uniform(-2, 4).logpdf, typical=-1.4)
        found.append(beyond.mass().sum())
    # The range with its margin is ±2.2, and the shortest of the three stretches stops at ±4.
    assert agrees(estimate_mean(found), 2 * stats.norm.sf(2.2) - 2 * stats.norm.sf(4) / 3)


@pytest.mark.parametrize(("distance", "is_found"), [(6, True), (10, False), (100, False)])
def test_a_second_mode(distance, is_found):
    run = metropolis(lambda x: two_modes(x - distance, distance), 0, 2000, 1, rng=0)
    assert ("has mass near x =" in str(run.estimate().caveat)) == is_found


@pytest.mark.parametrize("proposal", [stats.norm(), stats.uniform(), stats.expon()])
def test_equal_weights_are_exact_only_if_they_stay_equal(proposal):
    def cut_off(x):
        return np.where(x < proposal.ppf(0.999), proposal.logpdf(x), -np.inf)

    runs = [importance_sample(cut_off, proposal, 500, rng=k).estimate_log_z() for k in range(20)]
    assert any(log_z.std_err == 0 for log_z in runs)
    assert all(log_z.caveat for log_z in runs)
    exact = importance_sample(proposal.logpdf, proposal, 500, rng=0).estimate_log_z()
    assert (exact.std_err, exact.caveat) == (0, None)


def raises(x):
    raise KeyError(x)


@pytest.mark.parametrize(
    "run",
    [
        lambda f, **options: importance_sample(f, stats.uniform(-5, 10), 8000, rng=0, **options),
        lambda f, **options: metropolis(f, 0, 3000, 0.4, rng=0, **options),  # short of ±6
    ],
)
@pytest.mark.parametrize(
    "trouble", [raises, sys.exit, lambda x: x * math.nan, lambda x: x * math.inf]
)
@pytest.mark.parametrize("vectorized", [True, False])
def test_functions_may_fail_out_there(run, trouble, vectorized):
    def fragile(f):
        return lambda x: trouble(x) if np.any(np.abs(x) > 6) else f(x)

    found = run(fragile(normal), vectorized=vectorized).estimate(fragile(np.square))
    assert found == run(normal).estimate(np.square)


@both
def test_it_takes_a_modest_share_of_the_evaluations(run):
    sizes = []
    run(lambda x: sizes.append(len(x)) or normal(x))
    assert sum(sizes) < 1.3 * 8000  # a tenth of which is Metropolis's warm-up


@both
def test_results_pickle_although_the_target_does_not(run):
    result = run(lambda x: -np.log1p(x * x))
    assert result.estimate(np.abs).caveat
    assert pickle.loads(pickle.dumps(result)).estimate(np.abs) == result.estimate(np.abs)


def spy(function, seen):
    return lambda x: seen.extend(np.atleast_1d(x)) or function(x)


@pytest.mark.parametrize("n_steps", [100, 5000])
def test_calls_stay_near_the_mass(n_steps):
    asked, averaged = [], []
    run = metropolis(spy(lambda u: 3 * u - np.exp(u), asked), 1, n_steps, 0.3, rng=0)
    run.estimate(spy(np.exp, averaged))
    # By u = 3.7 the log density has fallen by 29. The last live shell reaches up to 1.15 times
    # as far from the median, 1, and a dead one 1.15 times as far again.
    assert run.samples.max() < max(averaged) < 3.7 < max(asked) < 1 + 2.7 * 1.15**2


def test_no_shell_is_skipped_in_many_dimensions():
    asked = []
    metropolis(spy(lambda w: normal(w).sum(axis=1), asked), np.zeros(20), 200, 0.5, rng=0)
    assert np.abs(asked).max() < 1.15 * np.sqrt(2 * (25 + 20 + 10))  # the floor, and some slack


def test_without_the_look_functions_see_only_the_runs_points():
    asked, averaged = [], []
    result = importance_sample(spy(normal, asked), stats.norm(), 500, look_beyond=False, rng=0)
    result.estimate(spy(np.square, averaged))
    assert set(asked) == set(averaged) == set(result.samples)
    assert "same value" in result.estimate_log_z().caveat
    averaged.clear()
    run = metropolis(normal, 0, 500, 2.4, look_beyond=False, rng=0)
    run.estimate(spy(np.square, averaged))
    assert set(averaged) == set(run.samples.flat)
    assert (run.samples == metropolis(normal, 0, 500, 2.4, rng=0).samples).all()


def two_copies(mode, image):
    return lambda w: np.logaddexp(*(normal((w - m) / 0.05).sum(axis=1) for m in (mode, image)))


@pytest.mark.parametrize(
    ("mode", "image"),
    [
        ([-2, 2], [2, -2]),
        ([1, 3, 5], [1, -3, 5]),
        ([1, 3, 5], [3, 1, 5]),
        ([1, 4, 2, 7], [4, 1, 7, 2]),
        ([1, 4, 2, 7, 3], [2, 7, 1, 4, -3]),
    ],
)
def test_a_mirror_image_gets_a_caveat(mode, image):
    target = two_copies(mode, image)
    fit = fit_laplace(target, mode)
    weighted = importance_sample(target, fit.student_t(), 4000, rng=0)
    assert weighted.estimate_log_z().caveat
    assert "mirror image" in metropolis(target, mode, 2000, fit, rng=0).estimate().caveat
    unasked = metropolis(target, mode, 2000, fit, look_beyond=False, rng=0)
    assert "mirror" not in str(unasked.estimate().caveat)


def test_the_advice_for_a_mirror_image_cures_it():
    def two_tails(x):
        return np.where(abs(x) > 4, normal(x), -np.inf)

    one_side = importance_sample(two_tails, stats.norm(4, 1), 4000, rng=0).estimate_log_z()
    assert "mirror image" in one_side.caveat
    both_sides = importance_sample(two_tails, stats.norm(0, 4), 4000, rng=0).estimate_log_z()
    assert both_sides.caveat is None
    assert agrees(both_sides, math.log(2 * stats.norm.sf(4) * math.sqrt(2 * math.pi)))


@pytest.mark.parametrize("centre", [[0, 0, 0], [3, 3, 3], [0, 9, -4]])
def test_one_mode_is_its_own_image_or_has_none(centre):
    def target(w):
        return normal(w - centre).sum(axis=1)

    wide = stats.multivariate_t(centre, df=4)
    assert importance_sample(target, wide, 4000, rng=0).estimate().caveat is None
    assert metropolis(target, centre, 2000, 1.4, rng=0).estimate().caveat is None
