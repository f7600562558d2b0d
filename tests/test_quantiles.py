import numpy as np
import pytest
from scipy import stats

from helpers import importance_sample, metropolis, rejection_sample
from helpers.rejection import RejectionResult
from tests.tolerances import agrees

SHARES = [0.025, 0.5, 0.975]
PAIR = stats.multivariate_normal([0, 0], 4)


def normals(w):
    return -(w * w).sum(axis=1) / 2


@pytest.fixture(
    scope="module",
    params=[
        lambda: rejection_sample(normals, PAIR, 3.3, 10_000, rng=0),
        lambda: importance_sample(normals, PAIR, 10_000, rng=0),
        lambda: metropolis(normals, [0, 0], 2500, 1.7, n_chains=32, rng=0),
    ],
    ids=["rejection", "importance", "Metropolis"],
)
def result(request):
    return request.param()


def test_quantiles_of_g(result):
    found = result.quantile(SHARES, lambda w: (w * w).sum(axis=1))
    assert agrees(found, stats.chi2(2).ppf(SHARES))
    assert found.caveat is None


def test_shapes_are_as_numpy_has_them(result):
    assert type(result.quantile(0.5, lambda w: w[:, 0]).value) is float
    assert result.quantile(0.5).value.shape == (2,)
    table = result.quantile(SHARES)
    assert agrees(table, stats.norm.ppf(SHARES)[:, None])
    assert [line.count("±") for line in str(table).splitlines()] == [2, 2, 2]


def test_a_quantile_with_too_few_samples_past_it(result):
    assert result.quantile([0.5, 1e-7], lambda w: w[:, 0]).caveat.startswith("For entry 1,")


@pytest.mark.parametrize("q", [0, 1, 95, -0.1, np.nan, [], [[0.5]], "median"])
def test_bad_shares(result, q):
    with pytest.raises(ValueError, match="q must be"):
        result.quantile(q)


def test_the_standard_error_is_the_textbook_one():
    n = 200_000
    median = rejection_sample(stats.norm.logpdf, stats.norm(), 0, n, rng=0).quantile(0.5)
    # It is measured from a gap that holds 2√n samples, whose relative error is 1 / √(2√n).
    assert median.std_err == pytest.approx(np.sqrt(np.pi / 2 / n), rel=4 / np.sqrt(2 * n**0.5))


@pytest.mark.parametrize(("counts", "q"), [((505, 490, 5), 0.51), ((5, 490, 505), 0.49)])
def test_a_quantile_near_either_side_of_a_jump_reaches_the_other_candidate(counts, q):
    """The share on the near side has the error 0.016, and that on the far side only 0.002."""
    values = np.random.default_rng(0).permutation(np.repeat([0.0, 1, 2], counts))
    found = RejectionResult(values, True, n_proposals=1000, log_bound=0).quantile(q)
    assert (found.value, found.std_err) == (1, 0.5)
