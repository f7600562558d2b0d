"""The problems that textbooks set, against their exact answers."""

import tracemalloc

import numpy as np
import pytest
from scipy import stats

from helpers import Estimate, estimate_mean, importance_sample, metropolis, rejection_sample
from helpers.course.checks.diagnosis import matches
from tests.tolerances import SIGMAS, agrees, share_margin


def normal(x):
    return -x * x / 2


def normals(w):
    return normal(w).sum(axis=-1)


def weighted(log_target, proposal, log_bound, **options):
    return importance_sample(log_target, proposal, 4000, rng=0, **options)


def rejected(log_target, proposal, log_bound, **options):
    return rejection_sample(log_target, proposal, log_bound, n_proposals=4000, rng=0, **options)


def of_integers(function, seen):
    """Notes each dtype, since the samplers ignore errors raised beyond the samples."""

    def watched(k):
        seen.add(np.asarray(k).dtype.kind)
        return function(k)

    return watched


DISCRETE = {
    "binomial": (stats.binom(10, 0.3), stats.randint(0, 11)),
    "Poisson": (stats.poisson(4), stats.geom(0.25, loc=-1)),
}


@pytest.mark.parametrize("vectorized", [True, False])
@pytest.mark.parametrize("sampler", [weighted, rejected])
@pytest.mark.parametrize("name", DISCRETE)
def test_a_discrete_target_from_a_discrete_proposal(name, sampler, vectorized):
    (p, q), seen, k = DISCRETE[name], set(), np.arange(11)
    log_bound = np.max(p.logpmf(k) - q.logpmf(k))
    run = sampler(of_integers(p.logpmf, seen), q, log_bound, vectorized=vectorized)
    square = run.estimate(of_integers(lambda k: k * k, seen))
    for estimate, truth in [(run.estimate(), p.mean()), (square, p.moment(2))]:
        assert agrees(estimate, truth)
        assert estimate.caveat is None
    assert agrees(run.estimate_log_z(), 0)
    assert agrees(run.quantile(0.5, of_integers(abs, seen)), p.median())
    assert seen == {"i"}


@pytest.mark.parametrize("sampler", [weighted, rejected])
def test_whole_numbers_can_index_a_table(sampler):
    shares = np.array([0.1, 0.2, 0.3, 0.4])
    run = sampler(lambda k: np.log(shares[k]), stats.randint(0, 4), np.log(1.6))
    assert agrees(run.estimate(lambda k: np.eye(4)[k]), shares)


def torus(w):
    return np.where((np.hypot(w[:, 0], w[:, 1]) - 5) ** 2 + w[:, 2] ** 2 < 4, 0, -np.inf)


@pytest.mark.parametrize("sampler", [weighted, rejected])
def test_the_volume_of_a_torus_from_a_box(sampler):
    run = sampler(torus, stats.uniform([-7, -7, -2], [14, 14, 4]), np.log(14 * 14 * 4))
    assert run.samples.shape[1:] == (3,)
    assert agrees(run.estimate_log_z(), np.log(2 * np.pi**2 * 5 * 2**2))
    assert run.estimate_log_z().caveat is None
    assert agrees(run.estimate(lambda w: w[:, 2] ** 2), 1)


@pytest.mark.parametrize("n_chains", [2, 8])
def test_chains_can_start_from_a_box(n_chains):
    run = metropolis(normals, stats.uniform([-1, -2], [2, 4]), 2000, 1.7, n_chains=n_chains, rng=0)
    assert run.samples.shape == (n_chains, 2000, 2)
    assert agrees(run.estimate(np.square), 1)


@pytest.mark.parametrize("sampler", [weighted, rejected])
def test_a_dirichlet_proposal_is_refused_in_our_own_words(sampler):
    with pytest.raises(ValueError, match="proposal") as raised:
        sampler(lambda w: np.log(w).sum(axis=-1), stats.dirichlet([1, 1, 1]), 0)
    assert "scipy" not in raised.traceback[-1].path.parts


def test_metropolis_on_a_mass_function_says_that_its_steps_are_continuous():
    assert "continuous" in metropolis(stats.poisson(4).logpmf, 4, 200, 1, rng=0).estimate().caveat


def test_a_scipy_normal_shapes_the_steps_as_a_fit_does():
    cov = np.array([[1, 9], [9, 100]])
    shape = stats.multivariate_normal([50, 50], cov)  # its mean plays no part
    run = metropolis(lambda w: np.zeros(len(w)), [0, 0], 1000, shape, rng=0)
    steps = np.diff(run.samples, axis=1).reshape(-1, 2)
    products = (steps[:, :, None] * steps[:, None, :]).reshape(-1, 4)
    assert agrees(estimate_mean(products), 2.38**2 / 2 * cov.ravel())


def test_an_entry_of_a_vector_estimate_has_its_own_caveat():
    columns = np.column_stack([np.random.default_rng(0).random(400), np.eye(400)[0]])
    both = estimate_mean(columns)
    assert both.caveat
    assert both[0].caveat is None
    assert both[1].caveat == both[-1].caveat == estimate_mean(columns[:, 1]).caveat
    assert (both[1].value, both[1].std_err) == (both.value[1], both.std_err[1])
    assert type(both[1].value) is float
    with pytest.raises(IndexError):
        both[2]


def test_one_of_several_quantiles_is_that_quantile():
    run = weighted(normal, stats.t(4), None)
    assert run.quantile([0.1, 0.9])[0] == run.quantile(0.1)


def test_a_full_stop_can_be_the_fill_of_a_format():
    estimate = Estimate(0.52871, 0.02843)
    assert f"{estimate:.>20}" == ".......0.529 ± 0.028"
    assert f"{estimate:.2f}" == "0.53 ± 0.03"


RUNS = {
    "rejection": lambda rng: rejection_sample(normal, stats.norm(0, 2), 1.7, 1000, rng=rng),
    "importance": lambda rng: importance_sample(normal, stats.t(4), 2000, rng=rng),
    "Metropolis": lambda rng: metropolis(normal, 0, 500, 2.4, n_chains=16, rng=rng),
}


@pytest.mark.parametrize("name", RUNS)
def test_quantiles_of_whole_numbers_cover(name):
    """84.13% of a normal is below 1, so a run can hardly tell whether this quantile is 1 or 2."""
    rng, n = np.random.default_rng(0), 80
    found = [RUNS[name](rng).quantile(0.84, np.ceil) for _ in range(n)]
    silent = [abs(e.value - 1) > 2 * e.std_err and not e.caveat for e in found]
    assert np.mean(silent) <= 0.05 + share_margin(0.05, n)


@pytest.mark.parametrize("q", [1e-15, 1 - 1e-15])
@pytest.mark.parametrize("name", RUNS)
def test_a_quantile_beyond_the_samples_says_so(name, q):
    assert "beyond the samples" in RUNS[name](0).quantile(q).caveat


@pytest.mark.parametrize("own_noise", [0, 1])
@pytest.mark.parametrize("name", RUNS)
def test_one_random_number_for_a_whole_batch_is_refused(name, own_noise):
    rng = np.random.default_rng(1)
    with pytest.raises(ValueError, match="size="):
        RUNS[name](0).estimate(lambda x: x + rng.normal() + own_noise * rng.normal(size=x.shape))


@pytest.mark.parametrize("name", RUNS)
def test_a_random_number_for_each_point_is_accepted(name):
    rng, run = np.random.default_rng(1), RUNS[name](0)
    assert agrees(run.estimate(lambda x: x + rng.normal(size=x.shape)), 0)
    assert agrees(run.estimate(lambda x: x + rng.normal(), vectorized=False), 0)


@pytest.mark.parametrize("n", [10_000, 100_000])
def test_a_second_half_that_is_correlated_with_the_first_gets_a_caveat(n):
    x = np.random.default_rng(0).normal(size=n // 2)
    assert estimate_mean(np.cos(np.append(x, -x) + 0.3)).caveat


def test_metropolis_in_a_thousand_dimensions_needs_little_more_than_its_samples():
    tracemalloc.start()
    try:
        run = metropolis(normals, np.zeros(1000), 250, 0.07, rng=0)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak <= 3 * run.samples.nbytes


def test_the_error_of_log_z_by_rejection_is_binomial():
    """Nine proposals in ten are accepted, where a Poisson error would be three times too large."""
    rate, n = 0.9, 10_000
    box = stats.uniform()
    run = rejection_sample(box.logpdf, box, -np.log(rate), n_proposals=n, rng=0)
    exact = np.sqrt((1 - rate) / (rate * n))
    relative_error = 1 / (2 * np.sqrt(n * rate * (1 - rate)))  # of the error bar itself
    assert run.estimate_log_z().std_err == pytest.approx(exact, rel=SIGMAS * relative_error)


@pytest.mark.parametrize(("truth", "rounding", "slip"), [(1e3, 5e-4, 2e-3), (0, 5e-10, 2e-9)])
def test_a_check_forgives_rounding_and_no_more(truth, rounding, slip):
    assert matches(truth + rounding, truth)
    assert not matches(truth + slip, truth)


@pytest.mark.parametrize("sampler", [weighted, rejected])
@pytest.mark.parametrize("first", [0, 1, -2])
def test_a_table_is_not_read_backwards_from_its_start(sampler, first):
    shares = np.array([0.1, 0.2, 0.3, 0.4])
    run = sampler(lambda k: np.log(shares[k - first]), stats.randint(first, first + 4), np.log(1.6))
    assert run.estimate().caveat is None
    assert run.estimate_log_z().caveat is None


def test_entries_of_a_table_that_are_never_proposed_get_a_caveat():
    run = weighted(lambda k: np.log([0.1, 0.2, 0.3, 0.4])[k], stats.randint(1, 4), None)
    assert "near x = 0" in run.estimate().caveat


@pytest.mark.parametrize("sampler", [weighted, rejected])
def test_whole_numbers_that_overflow_are_refused(sampler):
    target, rng = stats.binom(10, 0.6), np.random.default_rng(0)
    run = sampler(target.logpmf, stats.randint(0, 11), np.log(3))
    for g in (lambda k: k**30, lambda k: np.log1p(abs(10**k * 10**k))):
        with pytest.raises(ValueError, match="overflow"):
            run.estimate(g)
    assert agrees(run.estimate(lambda k: k**30.0), target.expect(lambda k: k**30.0))
    assert agrees(run.estimate(lambda k: k + (rng.random(len(k)) < 0.5)), 6.5)
