"""The ways in which people write a density, a proposal or a g, tried on every method."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from helpers import (
    estimate_mean,
    fit_laplace,
    fit_variational,
    importance_sample,
    metropolis,
    rejection_sample,
)
from tests.tolerances import agrees

pytestmark = pytest.mark.filterwarnings("error")


def wide(d, scale=1):
    return stats.norm(0, 2 * scale) if d == 0 else stats.multivariate_normal(np.zeros(d), 4)


def start(d):
    return 0.5 if d == 0 else np.full(d, 0.5)


def by_rejection(f, d=0, n=500, shift=0, scale=1, rng=0, **options):
    log_bound = 1.7 * max(d, 1) + shift + math.log(scale)
    return rejection_sample(f, wide(d, scale), log_bound, n, rng=rng, **options)


def by_importance(f, d=0, n=500, shift=0, scale=1, rng=0, **options):
    return importance_sample(f, wide(d, scale), n, rng=rng, **options)


def by_metropolis(f, d=0, n=500, shift=0, scale=1, rng=0, **options):
    return metropolis(f, scale * start(d), n, 2.0 * scale, rng=rng, **options)


def by_laplace(f, d=0, **options):
    return fit_laplace(f, start(d), **options)


def by_variational(f, d=0, **options):
    return fit_variational(f, start(d), rng=0, **options)


SAMPLERS = [by_rejection, by_importance, by_metropolis]
every_sampler = pytest.mark.parametrize("method", SAMPLERS)
every_method = pytest.mark.parametrize("method", [*SAMPLERS, by_laplace, by_variational])


def normal(x):
    return -x * x / 2


def numbers(result):
    return (
        result.estimate().value if hasattr(result, "samples") else [*result.mean, *result.cov.flat]
    )


ONE_POINT = [
    (0, lambda x: -x * x / 2 if x > -60 else -np.inf),
    (0, lambda x: -math.pow(x, 2) / 2),
    (0, lambda x: -np.sum(x**2) / 2),
    (2, lambda w: -w @ w / 2),
    (2, lambda w: -(w[0] ** 2 + w[1] ** 2) / 2),
    (3, lambda w: -sum(w**2) / 2),
    (2, lambda w: -(np.linalg.norm(w) ** 2) / 2),
]


@every_method
@pytest.mark.parametrize(("d", "function"), ONE_POINT)
def test_one_point_function_is_refused_a_batch(method, d, function):
    with pytest.raises(ValueError, match="vectorized=False"):
        method(function, d)


@every_sampler
@pytest.mark.parametrize(("d", "function"), ONE_POINT)
def test_one_point_function_gives_the_batch_result(method, d, function):
    batch = method(lambda w: normal(w).reshape(len(w), -1).sum(axis=1), d, n=50)
    assert method(function, d, n=50, vectorized=False).samples == pytest.approx(batch.samples)


@pytest.mark.parametrize("d", [2, 3, 4, 8])
def test_as_many_points_as_coordinates_is_not_misread(d):
    def one_point(w):
        return -sum(w**2) / 2

    with pytest.raises(ValueError, match="vectorized=False"):
        by_metropolis(one_point, d, n_chains=d)
    with pytest.raises(ValueError, match="vectorized=False"):
        by_importance(one_point, d, n=d)


@every_method
@pytest.mark.parametrize(
    ("d", "function", "cause"),
    [
        (0, lambda x: normal(x) + np.sum(normal(x - 1)), "different batches"),
        (2, normal, "several numbers"),
        (0, lambda x: None, "real numbers"),
        (0, lambda x: x > 0, "True or False"),
        (0, lambda x: normal(x) + 0j, "real numbers"),
        (0, lambda x: np.ma.log(x - 1), "masked"),
        (0, stats.norm(), "must be a function"),
        (0, stats.norm().pdf, "logpdf, not pdf"),
        (0, lambda x: np.where(x > 0, np.nan, 0), r"NaN at x = \d"),
        (0, lambda x: np.where(x > 0, np.inf, 0), r"\+inf at x = \d"),
    ],
)
def test_wrong_densities_are_named(method, d, function, cause):
    with pytest.raises(ValueError, match=cause):
        method(function, d)


def test_a_sum_over_the_batch_is_caught_even_from_a_start_at_zero():
    def coupled(w):
        return normal(w - 1).sum(axis=1) - np.sum(w**2) / 12.5

    for method in (fit_laplace, fit_variational, lambda *given: metropolis(*given, 100, 1, rng=0)):
        with pytest.raises(ValueError, match="different batches"):
            method(coupled, [0, 0])


@every_sampler
def test_a_one_point_g_can_follow_a_batch_density(method):
    assert agrees(method(normal).estimate(lambda x: 1 if x > 0 else 0, vectorized=False), 0.5)


@every_sampler
def test_a_domain_error_names_its_point(method):
    with pytest.raises(ValueError, match=r"raised this at x = -\d"):
        method(lambda x: math.log(x) - x * x, vectorized=False)


@every_method
@pytest.mark.parametrize("vectorized", [True, False])
@pytest.mark.parametrize(
    ("function", "error"),
    [
        (lambda w: -np.sqr(w).sum(axis=-1), AttributeError),
        (lambda w: normal(w[..., 0]) + normal(w[..., 2]), IndexError),
        (lambda w: normal(w).sum(axes=-1), TypeError),
        (lambda w: normal(w @ np.ones(3)), ValueError),
        (lambda w: w[9, 9, 9] if np.any(w < 0) else normal(w).sum(axis=-1), IndexError),
    ],
)
def test_a_slip_raises_its_own_error_with_no_advice(method, vectorized, function, error):
    with pytest.raises(error) as raised:
        method(function, d=2, vectorized=vectorized)
    assert "vectorized" not in str(raised.value)
    assert "<lambda>" in [entry.name for entry in raised.traceback]


@every_sampler
def test_a_batch_function_is_refused_one_point(method):
    with pytest.raises(ValueError, match="pass vectorized=True"):
        method(lambda w: normal(w[:, 0]) + normal(w[:, 1]), d=2, vectorized=False)


@every_sampler
@pytest.mark.parametrize("vectorized", [True, False])
def test_a_target_cannot_change_the_point_it_is_given(method, vectorized):
    def squares_in_place(w):
        w *= w
        return -w.sum(axis=-1) / 2

    plain = method(lambda w: normal(w).sum(axis=-1), d=2, n=50).samples
    assert method(squares_in_place, d=2, n=50, vectorized=vectorized).samples == pytest.approx(
        plain
    )


@every_sampler
@pytest.mark.parametrize(
    ("d", "vectorized", "g"),
    [
        (0, True, np.median),
        (0, False, np.median),
        (0, True, np.var),
        (0, True, lambda x: np.percentile(x, [2.5, 97.5])),
        (2, True, lambda w: np.median(w, axis=0)),
    ],
)
def test_a_summary_is_not_a_g(method, d, vectorized, g):
    result = method((lambda w: normal(w).sum(axis=-1)) if d else normal, d, vectorized=vectorized)
    with pytest.raises(ValueError, match="does the averaging.*quantile"):
        result.estimate(g)


@every_sampler
@pytest.mark.parametrize("chance", [0.001, 0.02, 0.5])
def test_a_g_may_use_random_numbers(method, chance):
    result, rng = method(normal), np.random.default_rng(0)
    found = [result.estimate(lambda x: rng.random(len(x)) < chance).value for _ in range(100)]
    assert agrees(estimate_mean(found), chance)


def edits_its_argument(x):
    x *= x
    return -x / 2


BUFFER = np.empty(2**15)


@every_method
@pytest.mark.parametrize(
    "function",
    [
        edits_its_argument,
        lambda x: np.multiply(x, -x / 2, out=BUFFER[: len(x)]),
        lambda x: [normal(point) for point in x],
        lambda x: normal(x)[:, None],
        lambda x: pd.Series(normal(x)),
        lambda x: normal(x) + np.log(x > -1e30),
    ],
)
def test_unusual_but_right_densities(method, function):
    assert numbers(method(function)) == pytest.approx(numbers(method(normal)), abs=1e-9)


@every_sampler
@pytest.mark.parametrize("vectorized", [True, False])
def test_log_of_a_mask_is_quiet_and_g_is_needed_only_in_the_support(method, vectorized):
    result = method(lambda x: normal(x) + np.log(x > 0), n=2000, vectorized=vectorized)
    assert agrees(result.estimate(np.log), -(np.euler_gamma + math.log(2)) / 2)


@every_sampler
def test_g_may_return_a_row_per_sample(method):
    estimate = method(normal).estimate(lambda x: np.column_stack([x, x**2, x > 0]))
    assert estimate.value.shape == estimate.std_err.shape == (3,)
    assert agrees(estimate, [0, 1, 0.5])


@every_sampler
@pytest.mark.parametrize(
    ("g", "cause"),
    [
        (lambda x: max(x, 0), "vectorized=False"),
        (lambda x: [x, x**2], "first axis"),
        (lambda x: (x - x.mean()) ** 2, "different batches"),
        (np.log, "nan at x = -"),
    ],
)
def test_wrong_g_is_named(method, g, cause):
    with pytest.raises(ValueError, match=cause):
        method(normal).estimate(g)


@every_sampler
def test_g_cannot_change_the_samples(method):
    result = method(normal)
    before = result.samples.copy()
    result.estimate(edits_its_argument)
    assert (result.samples == before).all()


@every_sampler
@settings(max_examples=15)
@given(shift=st.floats(-1000, 1000), exponent=st.integers(-100, 100))
def test_shifting_the_log_density_and_rescaling_x_change_nothing(method, shift, exponent):
    scale = 10.0**exponent
    plain = method(normal, n=200)
    moved = method(lambda x: normal(x / scale) + shift, n=200, shift=shift, scale=scale)
    assert moved.samples / scale == pytest.approx(plain.samples)
    assert moved.estimate().std_err / scale == pytest.approx(plain.estimate().std_err)
    assert moved.estimate().caveat == plain.estimate().caveat
    if method is not by_metropolis:
        expected = plain.estimate_log_z().value + shift + math.log(scale)
        assert moved.estimate_log_z().value == pytest.approx(expected)


@every_sampler
def test_counts(method):
    assert (method(normal, n=1e2).samples == method(normal, n=100).samples).all()
    for count in (-1, 0, 1, 2.5, np.nan, np.inf, True, "100"):
        with pytest.raises(ValueError, match="whole number, at least"):
            method(normal, n=count)
    with pytest.raises(ValueError, match="limit is 1 GB"):
        method(normal, n=1e12)


@every_sampler
def test_seeds(method):
    first = method(normal, rng=1).samples
    assert (method(normal, rng=np.random.default_rng(1)).samples == first).all()
    assert (method(normal, rng=2).samples != first).any()


@every_sampler
def test_a_result_prints_as_a_short_summary(method):
    lines = repr(method(lambda w: normal(w).sum(axis=1), d=2, n=2000)).splitlines()
    assert len(lines) == 4
    assert all("±" in line for line in lines[2:])


class HandMade:
    def __init__(self, rvs=wide(0).rvs, logpdf=wide(0).logpdf):  # noqa: B008
        self.rvs, self.logpdf = rvs, logpdf


@pytest.mark.parametrize(
    "proposal",
    [
        stats.norm,
        stats.Normal(mu=0, sigma=2),
        stats.multivariate_normal([0], [[4]]),
        HandMade(rvs=lambda size, random_state: list(random_state.normal(0, 2, size))),
        HandMade(rvs=lambda size, random_state: random_state.normal(0, 2, (size, 1))),
    ],
)
def test_kinds_of_proposal(proposal):
    assert agrees(importance_sample(normal, proposal, 2000, rng=0).estimate(np.square), 1)


@pytest.mark.parametrize(
    ("proposal", "cause"),
    [
        (np.zeros(5), "logpdf"),
        (stats.dirichlet([1, 1, 1]), "singular"),
        (stats.Normal, r"the class Normal.*Normal\(\)"),
        (stats.norm(0, -1), "Could not draw"),
        (HandMade(rvs=lambda n: np.zeros(n)), r"rvs\(size, random_state\)"),
        (HandMade(rvs=lambda size, random_state: np.zeros((2, size))), "returned shape"),
        (HandMade(rvs=lambda size, random_state: wide(0).rvs(size, 1)), "repeats its draws"),
        (HandMade(logpdf=stats.expon.logpdf), "same distribution"),
        (HandMade(logpdf=lambda x: wide(0).logpdf(x).sum()), "proposal.logpdf returned shape"),
    ],
)
def test_wrong_proposals_are_named(proposal, cause):
    with pytest.raises(ValueError, match=cause):
        importance_sample(normal, proposal, 100, rng=0)


@pytest.mark.parametrize("family", [stats.multivariate_t, stats.multivariate_normal])
@pytest.mark.parametrize("shape", [[[1, 1], [1, 1]], [[1, 0], [0, 0]], [[1, 0], [0, 1e-12]]])
def test_a_singular_proposal_is_refused(family, shape):
    proposal = family([0, 0], shape, allow_singular=True)
    with pytest.raises(ValueError, match="singular|same distribution"):
        importance_sample(lambda w: normal(w).sum(axis=1), proposal, 100, rng=0)


def test_a_typo_in_a_one_point_function_is_not_hidden_by_the_batch():
    with pytest.raises(ValueError, match="one point at a time, log_target raises NameError"):
        by_importance(lambda x: normal(xx) if x > 0 else -np.inf)  # noqa: F821


def test_a_draw_that_rounds_to_the_boundary_is_named():
    spiked = stats.gamma(0.01, scale=100)
    with pytest.raises(ValueError, match="proposal rounded to the boundary"):
        importance_sample(stats.expon.logpdf, spiked, 20_000, rng=0)
    with pytest.raises(ValueError, match="rounded to the boundary"):
        rejection_sample(spiked.logpdf, spiked, 0, 20_000, rng=0)


@pytest.mark.parametrize("fit", [fit_laplace, fit_variational])
def test_too_many_dimensions_are_refused_before_any_call(fit):
    with pytest.raises(ValueError, match="1,000 coordinates, and the limit is 500"):
        fit(pytest.fail, np.zeros(1000))
