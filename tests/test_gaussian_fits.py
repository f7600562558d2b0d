import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from helpers import fit_laplace, fit_variational, importance_sample, metropolis
from helpers.course.examples import Tail
from tests.tolerances import agrees

pytestmark = pytest.mark.filterwarnings("error")


def variational(*arguments, **options):
    return fit_variational(*arguments, rng=0, **options)


both_fits = pytest.mark.parametrize("fit", [fit_laplace, variational])


@both_fits
@settings(max_examples=15)
@given(d=st.integers(1, 10), seed=st.integers(0, 999), log_z=st.floats(-1000, 1000))
def test_any_gaussian_is_recovered(fit, d, seed, log_z):
    rng = np.random.default_rng(seed)
    scales = 10 ** rng.uniform(-4, 4, d)
    factor = rng.normal(size=(d, d + 1))
    unit = stats.multivariate_normal(5 * rng.normal(size=d), factor @ factor.T)
    found = fit(lambda w: unit.logpdf(w / scales) - np.log(scales).sum() + log_z, np.zeros(d))
    assert found.mean / scales == pytest.approx(unit.mean, abs=1e-4)
    assert found.cov / np.outer(scales, scales) == pytest.approx(unit.cov, abs=1e-4)
    assert (found.log_z if fit is fit_laplace else found.elbo.value) == pytest.approx(
        log_z, abs=1e-5
    )


@both_fits
@pytest.mark.parametrize(("mean", "sd", "shift"), [(1e-3, 1e-9, 0), (1e9, 1e7, 0), (1e6, 1, -1e8)])
def test_awkward_scales(fit, mean, sd, shift):
    found = fit(lambda x: shift - ((x - mean) / sd) ** 2 / 2, 0)
    assert (found.mean.shape, found.cov.shape) == ((1,), (1, 1))
    assert found.mean[0] == pytest.approx(mean, abs=1e-3 * sd)
    assert found.cov[0, 0] / sd**2 == pytest.approx(1, rel=1e-3)


@pytest.fixture(params=["standardised", "raw"])
def regression(request):
    """Logistic regression on seven correlated covariates of very different sizes."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(300, 7)) + rng.normal(size=(300, 1))
    y = rng.random(300) < special.expit(x @ np.linspace(-1, 1.5, 7) - 1)
    if request.param == "raw":
        x = x * [3, 30, 12, 10, 7, 0.3, 10] + [3, 120, 70, 29, 33, 0.5, 31]
    x = np.column_stack([np.ones(300), x])

    def log_joint(w):
        return special.log_expit((w @ x.T) * (2 * y - 1)).sum(axis=-1) - (w * w).sum(axis=-1) / 200

    mode = np.zeros(8)
    for _ in range(30):
        p = special.expit(x @ mode)
        hessian = x.T @ (x * (p * (1 - p))[:, None]) + np.eye(8) / 100
        mode += np.linalg.solve(hessian, x.T @ (y - p) - mode / 100)
    return log_joint, mode, np.linalg.inv(hessian)


@pytest.mark.parametrize("vectorized", [True, False])
def test_laplace_agrees_with_analytic_newton(regression, vectorized):
    log_joint, mode, cov = regression
    fit = fit_laplace(log_joint, np.zeros(8), vectorized=vectorized)
    assert fit.mean == pytest.approx(mode, rel=1e-6)
    assert fit.cov == pytest.approx(cov, rel=1e-4)
    log_z = log_joint(mode) + np.linalg.slogdet(2 * np.pi * cov)[1] / 2
    assert fit.log_z == pytest.approx(log_z, abs=1e-5)


def test_the_bound_beats_laplaces_and_stays_below_log_z(regression):
    log_joint, mode, cov = regression
    fit, laplace = variational(log_joint, np.zeros(8)), stats.multivariate_normal(mode, cov)
    laplace_bound = importance_sample(log_joint, laplace, 10_000, rng=1).log_weights.mean()
    log_z = importance_sample(
        log_joint, stats.multivariate_t(fit.mean, fit.cov, df=8), 20_000, rng=1
    )
    assert laplace_bound < fit.elbo.value < log_z.estimate_log_z().value


@pytest.mark.parametrize(
    ("log_target", "sd", "bound"),
    [
        (lambda x: -np.abs(x), math.sqrt(math.pi / 2), math.log(math.pi) - 0.5),
        (lambda x: -(x**4), 12**-0.25, math.log(2 * math.pi * math.e / 12**0.5) / 2 - 0.25),
    ],
)
def test_a_kink_or_a_flat_top_has_a_variational_fit_but_no_laplace_fit(log_target, sd, bound):
    fit = variational(log_target, 1.0)
    assert [fit.mean[0], math.sqrt(fit.cov[0, 0])] == pytest.approx([0, sd], abs=5e-3)
    assert agrees(fit.elbo, bound)
    with pytest.raises(RuntimeError, match="not a smooth peak"):
        fit_laplace(log_target, 1.0)


@pytest.mark.parametrize("start", [1e-3, 1e3])
@pytest.mark.parametrize("log", [np.log, math.log])
def test_trial_steps_back_off_from_outside_the_support(start, log):
    fit = fit_laplace(lambda x: 2 * log(x) - x, start, vectorized=log is np.log)
    assert [fit.mean[0], fit.cov[0, 0]] == pytest.approx([2, 2], rel=1e-5)


def test_laplace_started_on_a_minimum():
    with pytest.raises(RuntimeError, match="minimum"):
        fit_laplace(lambda w: -((w * w - 1) ** 2), 0)
    fit = fit_laplace(lambda w: -((w * w - 1) ** 2), 0.01)
    assert [fit.mean[0], fit.cov[0, 0]] == pytest.approx([1, 1 / 8])


def test_a_boundary():
    with pytest.raises(RuntimeError, match="boundary"):
        fit_laplace(Tail(6).log_target, 6.5)
    with pytest.raises(ValueError, match="infinite.*transform the variable"):
        variational(Tail(6).log_target, 6.5)


@both_fits
@pytest.mark.parametrize(
    ("log_target", "init"),
    [
        (lambda x: x, 0),
        (lambda x: 0 * x, 0),
        (np.square, 1),
        (special.log_expit, 0),
        (lambda w: -(w.sum(axis=1) ** 2), [1, 0]),
    ],
)
def test_no_mode(fit, log_target, init):
    with pytest.raises(RuntimeError, match="did not converge"):
        fit(log_target, init)


@both_fits
@pytest.mark.parametrize(
    ("init", "cause"), [(5, "zero at the start"), ([[7]], "shape"), ([], "shape")]
)
def test_bad_starts(fit, init, cause):
    with pytest.raises(ValueError, match=cause):
        fit(Tail(6).log_target, init)


@both_fits
@pytest.mark.parametrize(("init", "shape"), [(0, (5,)), ([0], (5, 1)), ([0, 0], (5, 2))])
def test_a_fit_is_a_distribution(fit, init, shape):
    found = fit(lambda w: -np.cosh(np.cumsum(w.reshape(len(w), -1), axis=1) - 1).sum(axis=1), init)
    draws = found.rvs(5, random_state=0)
    assert draws.shape == shape
    expected = stats.multivariate_normal(found.mean, found.cov).logpdf(draws)
    assert found.logpdf(draws) == pytest.approx(expected)
    assert found.logpdf(draws[0]) == pytest.approx(expected[0])


@pytest.mark.parametrize("df", [1, 4, 30])
def test_student_t_agrees_with_scipy(df):
    fit = fit_laplace(stats.multivariate_normal([1, -2], [[2, 1], [1, 3]]).logpdf, [0, 0])
    draws, peer = fit.student_t(df).rvs(5000, 0), stats.multivariate_t(fit.mean, fit.cov, df=df)
    assert fit.student_t(df).logpdf(draws) == pytest.approx(peer.logpdf(draws))
    first = stats.t(df, fit.mean[0], fit.cov[0, 0] ** 0.5)
    assert stats.kstest(draws[:, 0], first.cdf).pvalue > 1e-4
    with pytest.raises(ValueError, match="df must be positive"):
        fit.student_t(0)


@pytest.mark.parametrize("scales", [1.0, np.array([1e-7, 1, 1e7])])
def test_a_fit_gives_a_proposal_and_steps_at_any_scale(scales):
    def log_target(w):
        return -((w / scales) ** 2).reshape(len(w), -1).sum(axis=1) / 2

    fit, d = fit_laplace(log_target, scales), np.size(scales)
    log_z = importance_sample(log_target, fit.student_t(), 4000, rng=0).estimate_log_z()
    assert agrees(log_z, d * math.log(2 * math.pi) / 2)
    by_fit = metropolis(log_target, scales, 200, fit, rng=0).samples
    by_hand = metropolis(log_target, scales, 200, 2.38 / d**0.5 * scales, rng=0).samples
    assert by_fit / scales == pytest.approx(by_hand / scales, abs=1e-4)


def test_a_fit_as_step_size_copes_with_correlation(regression):
    log_joint, mode, _ = regression
    fit = fit_laplace(log_joint, mode)
    run = metropolis(log_joint, fit, 2500, fit, rng=0)
    assert run.ess > 0.02 * 8 * 2500  # the best for a Gaussian is about 0.3 / d a draw
    with pytest.raises(ValueError, match="or a fit"):
        metropolis(log_joint, mode, 100, fit.cov)
