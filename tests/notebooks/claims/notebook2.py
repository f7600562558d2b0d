import numpy as np

from helpers import (
    estimate_mean,
)
from helpers.course import coverage
from tests.notebooks.claims.measures import covers, misses, sigmas
from tests.tolerances import share_margin


def class_score(n, size):
    rows = np.random.default_rng(n.SEED).uniform(size=(120, size))
    return coverage(map(estimate_mean, rows), 0.5)


CLAIMS = {
    "Draw 100 samples from the uniform": lambda n: len(n.SAMPLES) == 100,
    "Each of 120 students": lambda n: len(n.students) == 120,
    "the samples alone get close to it": lambda n: abs(n.std_err / 0.0289 - 1) < 0.2,
    "Those shares are close to 68% and 95%": lambda n: (
        abs(np.mean(n.distances < 1) - 0.68) < 0.015 and abs(np.mean(n.distances < 2) - 0.95) < 0.01
    ),
    "about one in twenty misses at any large": lambda n: covers(class_score(n, 6400), 0.954),
    "Far more than one in twenty miss": lambda n: class_score(n, 2).covered.value < 0.85,
    "almost every miss is too low": lambda n: (
        np.mean([e.value < 3 for e in misses(n.heavy, 3)]) > 0.9
    ),
    "The longest bars run off the figure": lambda n: any(
        e.value + 2 * e.std_err > 5 for e in n.heavy[:120]
    ),
    "well short of 95% in both": lambda n: (
        max(coverage(n.rare, 0.002).covered.value, coverage(n.heavy, 3).covered.value) < 0.91
    ),
    "almost every miss came with a caveat": lambda n: all(
        score.n_silent_misses < 0.12 * score.n_misses
        for score in (coverage(n.rare, 0.002), coverage(n.heavy, 3))
    ),
    "miss with no warning": lambda n: (
        abs(n.spiked.n_silent_misses / 1000 - 0.37) < share_margin(0.37, 1000)
    ),
    "the plug-in is 14 times too small": lambda n: round(n.safe["exact"] / n.safe["plug-in"]) == 14,
    "gives about twice too much": lambda n: (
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
