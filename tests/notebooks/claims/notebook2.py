import numpy as np

from helpers import (
    estimate_mean,
)
from helpers.course import coverage
from tests.notebooks.claims.measures import covers, misses, sigmas


def class_score(n, size):
    rows = np.random.default_rng(n.SEED).uniform(size=(120, size))
    return coverage(map(estimate_mean, rows), 0.5)


def spike_is_silent(n):
    """Runs that meet no spike are plain Gaussian samples, from a mixture whose mean is 1."""
    rows = np.random.default_rng(n.SEED).normal(size=(200, 1000))
    return coverage(map(estimate_mean, rows), 1).n_silent_misses > 190


CLAIMS = {
    "each error is near the exact one": lambda n: np.allclose(
        n.x[:3].std(axis=1, ddof=1) / 10, 0.029, rtol=0.2
    ),
    "About as many students miss as before": lambda n: (
        18 <= np.sum(n.z > 1) <= 58 and np.sum(n.z > 2) <= 17
    ),
    "falls no faster than the line": lambda n: (
        abs(np.polyfit(np.log(n.sizes), np.log(n.running_means.std(axis=0)), 1)[0] + 0.5) < 0.1
    ),
    "misses the mean with no warning": spike_is_silent,
    "less confident, at about 0.96": lambda n: abs(n.safe["Laplace samples"].value - 0.04) < 0.006,
    "Draw 100 samples from the uniform": lambda n: len(n.SAMPLES) == 100,
    "Each of 120 students": lambda n: len(n.students) == 120,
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
