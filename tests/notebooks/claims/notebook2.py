import numpy as np
from scipy import stats

from helpers import (
    estimate_mean,
)
from helpers.course import coverage
from tests.notebooks.claims.measures import covers, misses, sigmas


def class_score(n, size):
    rows = np.random.default_rng(n.SEED).uniform(size=(len(n.students), size))
    return coverage(map(estimate_mean, rows), 0.5)


def spike_is_silent(n):
    """Runs that meet no spike are plain Gaussian samples, from a mixture whose mean is 1."""
    rows = np.random.default_rng(n.SEED).normal(size=(200, 1000))
    return coverage(map(estimate_mean, rows), 1).n_silent_misses > 190


def misses_as_a_gaussian_would(z, reach):
    count = stats.binom(len(z), 2 * stats.norm.sf(reach))
    return abs(np.sum(z > reach) - count.mean()) < 5 * count.std()


def heavy_tail_converges(n):
    """The typical error falls as S^(-1/3), so 100 times the samples should at least halve it."""
    draws = 1 + np.random.default_rng(n.SEED).pareto(1.5, size=(200, 10_000))
    few, many = (np.median(abs(draws[:, :size].mean(axis=1) - 3)) for size in (100, 10_000))
    return many < few / 2


def matched_gaussian_peaks_in_the_gap(n):
    exact = n.TWO_MODES
    return exact.log_target(exact.mean) < exact.log_values.max() - np.log(100)


CLAIMS = {
    "the estimate still converges": heavy_tail_converges,
    "the matched Gaussian is wider than the variational one": lambda n: (
        n.ONE_OBS.exact.sd**2 > n.ONE_OBS_FITS["variational"].cov[0, 0]
    ),
    "takes the mode near its start and ignores the other": lambda n: (
        n.two_modes_fit.mean[0] > n.TWO_MODES.mean + 3 * n.two_modes_fit.cov[0, 0] ** 0.5
    ),
    "Ignoring one costs only $\\log 2$": lambda n: (
        abs(n.TWO_MODES.log_z - n.two_modes_fit.elbo.value - np.log(2)) < 0.01
    ),
    "on weights that the data have ruled out": matched_gaussian_peaks_in_the_gap,
    "each error is near the exact one": lambda n: np.allclose(
        n.x[:3].std(axis=1, ddof=1), stats.uniform.std(), rtol=0.2
    ),
    "About as many students miss as before": lambda n: (
        misses_as_a_gaussian_would(n.z, 1) and misses_as_a_gaussian_would(n.z, 2)
    ),
    "falls no faster than the line": lambda n: (
        abs(np.polyfit(np.log(n.sizes), np.log(n.running_means.std(axis=0)), 1)[0] + 0.5) < 0.1
    ),
    "misses the mean with no warning": spike_is_silent,
    "less confident, at about 0.96": lambda n: abs(n.safe["Laplace samples"].value - 0.04) < 0.006,
    "about one in twenty misses at any large": lambda n: covers(class_score(n, 6400), 0.954),
    "Far more than one in twenty miss": lambda n: class_score(n, 2).covered.value < 0.85,
    "almost every miss is too low": lambda n: (
        np.mean([e.value < 3 for e in misses(n.heavy, 3)]) > 0.9
    ),
    "well short of 95% in both": lambda n: (
        max(coverage(n.rare, 0.002).covered.value, coverage(n.heavy, 3).covered.value) < 0.91
    ),
    "the plug-in is 14 times too small": lambda n: round(n.safe["exact"] / n.safe["plug-in"]) == 14,
    "gives about twice the truth": lambda n: (
        1.8 < n.safe["Laplace samples"].value / n.safe["exact"] < 2.5
    ),
    "still many standard errors away": lambda n: (
        sigmas(n.safe["Laplace samples"], n.safe["exact"]) > 10
    ),
    "$-0.529$, at mean $-0.562$ and variance 0.30": lambda n: np.allclose(
        [(fit := n.ONE_OBS_FITS["variational"]).elbo.value, fit.mean[0], fit.cov[0, 0]],
        [-0.529, -0.562, 0.30],
        atol=0.006,
    ),
    "nearer the mean in both": lambda n: all(
        np.all(abs(fits["variational"].mean - exact.mean) < abs(fits["Laplace"].mean - exact.mean))
        for exact, fits in n.PROBLEMS.values()
    ),
    "the variational fit is too narrow": lambda n: (
        n.ONE_OBS_FITS["variational"].cov[0, 0] < n.ONE_OBS.exact.sd**2
    ),
    "is a lower bound, up to its sampling error": lambda n: all(
        fits["variational"].elbo.value < exact.log_z for exact, fits in n.PROBLEMS.values()
    ),
}
