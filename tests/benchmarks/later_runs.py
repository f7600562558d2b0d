"""Runs written after the latest caveat rules were tuned, by a model that had not seen the rules."""

import numpy as np
from scipy import signal, special, stats

from helpers import fit_laplace, importance_sample, metropolis, rejection_sample
from tests.benchmarks.run import Run

ROUNDING = 1e-12  # keeps a touching envelope valid in floating point
LOG_2PI = np.log(2 * np.pi)
GOALS = np.array([0.24, 0.33, 0.23, 0.12, 0.05, 0.03])
RATE_SHAPES = np.array([4, 9, 6])
TIMES = np.linspace(0, 5, 12)
DESIGN = np.column_stack([np.ones(12), TIMES])
HEIGHTS = np.array([20.4, 20.6, 23.1, 22.7, 25.3, 25.0, 27.9, 28.1, 30.6, 30.7, 33.2, 33.5])
LINE = np.linalg.lstsq(DESIGN, HEIGHTS, rcond=None)[0]
SCATTER = stats.norm.ppf((np.arange(8) + 0.5) / 8)
LENGTHS = np.concatenate([11 + SCATTER, 18 + SCATTER, 27 + SCATTER])
WAITS = np.concatenate([54 + 4 * SCATTER, 79 + 5 * SCATTER, 81 + 5 * SCATTER])
LOADINGS = np.array([1.6, 1.2, -0.9, 1.4])
SCORES_COV = np.eye(4) + np.outer(LOADINGS, LOADINGS)
INPUTS = np.linspace(-3, 3, 20)
NOISE = 0.1 * np.sin(7.0 * np.arange(20) ** 2)
ONE_UNIT = np.array([1.2, -0.6, 1.8])  # slope, bias and output weight
TWO_UNITS = np.array([2.0, 2.4, 1.5, 1.5, -1.8, -1.0])


def rejected(name, log_target, proposal, log_bound, truth=None, g=None, n=2000, log_z=None):
    def sample(rng):
        return rejection_sample(log_target, proposal, log_bound + ROUNDING, n, rng=rng)

    return Run(f"Rejection, {name}, S = {n:,}", sample, truth, g, log_z, repeats=500)


def weighted(name, log_target, proposal, truth=None, g=None, n=4000, log_z=None):
    def sample(rng):
        return importance_sample(log_target, proposal, n, rng=rng)

    return Run(f"Importance, {name}, S = {n:,}", sample, truth, g, log_z, repeats=500)


def walked(name, log_target, start, step, truth, g=None, n=1000, chains=8):
    def sample(rng):
        return metropolis(log_target, start, n, step, n_chains=chains, rng=rng)

    return Run(f"Metropolis, {name}, {chains} × {n:,}", sample, truth, g, repeats=200)


def averaged(name, draw, truth, n):
    return Run(f"Mean, {name}, S = {n:,}", lambda rng: draw(rng, n), truth, repeats=500)


def column(k):
    return lambda w: w[:, k]


def log_mode_mass(log_target, fit):  # one mode's integral, on a grid of ±10 standard deviations
    d = len(fit.mean)
    z = np.stack(np.meshgrid(*[np.linspace(-10, 10, 29)] * d), axis=-1).reshape(-1, d)
    root = np.linalg.cholesky(fit.cov)
    log_cell = np.log(np.diag(root) * 20 / 28).sum()
    return special.logsumexp(log_target(fit.mean + z @ root.T)) + log_cell


def bell(x):
    return -x * x / 2


def half_bell(x):
    return np.where(x > 0, -x * x / 2, -np.inf)


def coin(p):  # 4 heads and 9 tails, with a flat prior
    return np.where((p > 0) & (p < 1), special.xlogy(4, p) + special.xlog1py(9, -p), -np.inf)


def astroid(w):  # its area is 3π / 8
    return np.where((abs(w) ** (2 / 3)).sum(axis=1) < 1, 0.0, -np.inf)


def loaded_cube(w):  # density x + y + z on the unit cube
    return np.where(((w > 0) & (w < 1)).all(axis=1), np.log(abs(w.sum(axis=1))), -np.inf)


def goals(k):
    return np.log(GOALS[k])


def poisson(rate, least=0):
    def log_mass(k):
        return np.where(k >= least, k * np.log(rate) - special.gammaln(abs(k) + 1), -np.inf)

    return log_mass


def gumbel(x):  # location 30 and scale 4
    return -(x - 30) / 4 - np.exp(-(x - 30) / 4)


def logistics(w):  # independent standard logistics
    return (-w - 2 * np.logaddexp(0, -w)).sum(axis=1)


def log_rates(w):  # the logs of three Gamma variables of rate 2
    return (RATE_SHAPES * w - 2 * np.exp(w)).sum(axis=1)


def equicorrelated(w):  # covariance I + 0.5 × 11ᵀ
    return -((w * w).sum(axis=1) - w.sum(axis=1) ** 2 / (2 + w.shape[1])) / 2


def quartic(x):
    return -(x**4) / 4


def regression(w):  # flat priors, and noise of standard deviation 0.6
    return -((HEIGHTS - w @ DESIGN.T) ** 2).sum(axis=1) / 0.72


def gamma_3(x):
    return np.where(x > 0, special.xlogy(2, abs(x)) - x, -np.inf)


def two_islands(w):  # discs of radius 1 and 0.3
    inside = (np.hypot(w[:, 0], w[:, 1]) < 1) | (np.hypot(w[:, 0] - 2, w[:, 1] - 0.5) < 0.3)
    return np.where(inside, 0.0, -np.inf)


def contaminated(x):  # 0.97 N(0, 1) + 0.03 N(16, 1)
    return np.logaddexp(np.log(0.97) + bell(x), np.log(0.03) + bell(x - 16))


def amplitude(x):  # the power x² is measured as 9 ± 0.4, and x has a N(0, 3²) prior
    return bell((x * x - 9) / 0.4) + bell(x / 3)


def three_means(w):  # equal weights, unit variances and N(20, 10²) priors
    kernels = bell(LENGTHS[:, None] - w.T[:, None])
    return np.logaddexp.reduce(kernels).sum(axis=0) + bell((w - 20) / 10).sum(axis=1)


def geyser(w):  # two means, two log standard deviations and the first's log odds
    first = w[:, 4:] - w[:, 2:3] + bell((WAITS - w[:, :1]) * np.exp(-w[:, 2:3]))
    second = -w[:, 3:4] + bell((WAITS - w[:, 1:2]) * np.exp(-w[:, 3:4]))
    log_prior = (bell((w[:, :2] - 70) / 20) + bell((w[:, 2:4] - 1.5) / 0.5)).sum(axis=1)
    log_likelihood = np.logaddexp(first, second).sum(axis=1) - 24 * np.logaddexp(0, w[:, 4])
    return log_likelihood + log_prior + bell(w[:, 4])


def one_factor(w):  # 80 observations of covariance I + wwᵀ, and N(0, 2²) priors
    size = (w * w).sum(axis=1)
    return -40 * (np.log1p(size) - ((w @ SCORES_COV) * w).sum(axis=1) / (1 + size)) - size / 8


def network(weights):  # tanh units fitted to noisy outputs of `weights`, with N(0, 2²) priors
    def predict(w):
        units = w.reshape(len(w), -1, 3, 1)
        return (units[:, :, 2] * np.tanh(units[:, :, 0] * INPUTS + units[:, :, 1])).sum(axis=1)

    outputs = predict(weights[None])[0] + NOISE
    return lambda w: bell((outputs - predict(w)) / 0.1).sum(axis=1) + bell(w / 2).sum(axis=1)


def far_modes(x):
    return np.logaddexp(bell(x), bell(x - 200))


def drifting(rng, n):  # white noise, plus a stationary AR(1) of coefficient 0.997 and sd 0.17
    shocks = rng.normal(size=n)
    shocks[1:] *= np.sqrt(1 - 0.997**2)
    return 5 + rng.normal(size=n) + 0.17 * signal.lfilter([1], [1, -0.997], shocks)


def batches(rng, n):  # each batch of 200 shares a small offset
    return rng.exponential(size=n) + np.repeat(rng.normal(0, 0.15, n // 200), 200)


def streaks(rng, n):  # a success rate that switches between 0.24 and 0.36 about every 500 trials
    state = (rng.integers(2) + np.cumsum(rng.random(n) < 0.002)) % 2
    return (rng.random(n) < 0.24 + 0.12 * state).astype(float)


def long_memory(rng, n):  # fractionally integrated noise with d = 0.1, cut off after n lags
    lags = np.arange(1, n + 1)
    response = np.concatenate([[1], np.cumprod((lags - 0.9) / lags)])
    return signal.fftconvolve(rng.normal(size=2 * n), response, mode="valid")


def two_exponentials(rng, n):
    return rng.exponential(size=n) * rng.exponential(size=n)


AMPLITUDE_GRID = np.linspace(-5, 5, 2001)
AMPLITUDE_LOG_Z = special.logsumexp(amplitude(AMPLITUDE_GRID)) + np.log(0.005)
MEANS_FIT = fit_laplace(three_means, [11, 18, 27])
MEANS_LOG_Z = log_mode_mass(three_means, MEANS_FIT) + np.log(6)
UNIT, UNITS = network(ONE_UNIT), network(TWO_UNITS)
UNIT_FIT = fit_laplace(UNIT, ONE_UNIT)
UNIT_LOG_Z = log_mode_mass(UNIT, UNIT_FIT) + np.log(2)
COUNTS = np.arange(1, 60)
LITTERS = stats.geom(0.35)
LITTERS_BOUND = (poisson(2.5, 1)(COUNTS) - LITTERS.logpmf(COUNTS)).max()
CALLS = stats.geom(0.3)
CALLS_BOUND = (poisson(3)(COUNTS) - CALLS.logpmf(COUNTS)).max()

# fmt: off
RUNS = {
    "Later healthy": [
        rejected("a coin's bias from a uniform", coin, stats.uniform(), coin(4 / 13) + 0.05, 1 / 3),
        rejected("a half normal under a touching exponential: log Z", half_bell, stats.expon(), 0.5,
                 log_z=np.log(np.pi / 2) / 2),
        rejected("E[x²] of a normal from a Cauchy", bell, stats.cauchy(), np.log(4), 1, np.square,
                 n=5000),
        rejected("area of an astroid from its square: log Z", astroid,
                 stats.uniform([-1, -1], [2, 2]), np.log(4), log_z=np.log(3 * np.pi / 8)),
        rejected("centre of mass of a loaded cube", loaded_cube,
                 stats.uniform([0, 0, 0], [1, 1, 1]), np.log(3), 5 / 9, column(2)),
        rejected("goals from a table", goals, stats.randint(0, 6), np.log(6 * GOALS.max()),
                 GOALS @ np.arange(6), n=1000),
        rejected("a zero-truncated Poisson from a geometric", poisson(2.5, 1), LITTERS,
                 LITTERS_BOUND, 2.5 / -np.expm1(-2.5)),
        averaged("the higher of two dice", lambda rng, n: rng.integers(1, 7, (n, 2)).max(axis=1),
                 161 / 36, 300),
        averaged("∫ sin x over (0, π)", lambda rng, n: np.pi * np.sin(rng.uniform(0, np.pi, n)),
                 2, 1500),
        averaged("payoff of a call option", lambda rng, n: np.maximum(rng.normal(size=n) - 0.5, 0),
                 stats.norm.pdf(0.5) - 0.5 * stats.norm.sf(0.5), 10_000),
        averaged("a product of two exponentials", two_exponentials, 1, 50_000),
        weighted("a Gumbel flood level from a t₄", gumbel, stats.t(4, 31, 5),
                 30 + 4 * np.euler_gamma),
        weighted("four logistics from a t₅: log Z", logistics,
                 stats.multivariate_t(np.zeros(4), 3 * np.eye(4), df=5), log_z=0),
        weighted("three log rates from the t₄ fit: log Z", log_rates,
                 fit_laplace(log_rates, np.ones(3)).student_t(4),
                 log_z=(special.gammaln(RATE_SHAPES) - RATE_SHAPES * np.log(2)).sum()),
        weighted("E[x₁x₂] of six exchangeable normals from a t₆", equicorrelated,
                 stats.multivariate_t(np.zeros(6), np.eye(6) + 0.4, df=6), 0.5,
                 lambda w: w[:, 0] * w[:, 1], n=8000),
        walked("the mean in a quartic well", quartic, 0, 2.0, 0),
        walked("slope of a growth line, steps from the Laplace fit", regression, LINE,
               fit_laplace(regression, [20, 2]), LINE[1], column(1)),
        walked("one of three exchangeable normals about 4", lambda w: equicorrelated(w - 4),
               np.full(3, 4.0), 1.5, 4, column(0), n=1500),
    ],
    "Later risky": [
        rejected("Gamma(3) from a uniform that stops at 8", gamma_3, stats.uniform(0, 8),
                 np.log(32) - 2, 3),
        rejected("N(2, 1) from an exponential", lambda x: bell(x - 2), stats.expon(0, 2),
                 np.log(2) + 1.125, 2, n=4000),
        rejected("Poisson(3) from a geometric that starts at 1", poisson(3), CALLS, CALLS_BOUND, 3),
        rejected("two islands from a box round one: log Z", two_islands,
                 stats.uniform([-1.2, -1.2], [2.4, 2.4]), 2 * np.log(2.4),
                 log_z=np.log(1.09 * np.pi)),
        # The envelope fails only beyond x = 9.7, where a proposal lands with probability 5e-11.
        rejected("3% of outliers at 16, from N(0, 1.5²)", contaminated, stats.norm(0, 1.5),
                 np.log(1.5) + LOG_2PI / 2, 0.48),
        weighted("an amplitude of either sign, from one's t₄ fit: log Z", amplitude,
                 fit_laplace(amplitude, 3.0).student_t(4), log_z=AMPLITUDE_LOG_Z),
        weighted("three mixture means, from one labelling's t₄ fit: log Z", three_means,
                 MEANS_FIT.student_t(4), log_z=MEANS_LOG_Z),
        weighted("one tanh unit, from one sign's t₄ fit: log Z", UNIT, UNIT_FIT.student_t(4),
                 log_z=UNIT_LOG_Z),
        # Each of the next three truths follows from the model's symmetry.
        walked("a component's weight in a five-parameter mixture", geyser, [54, 80, 1.4, 1.5, -0.6],
               [1.4, 1.2, 0.22, 0.17, 0.4], 0.5, lambda w: special.expit(w[:, 4]), n=600),
        walked("one of four factor loadings", one_factor, LOADINGS, 0.16, 0, column(0)),
        walked("an output weight of two tanh units, steps from the Laplace fit", UNITS, TWO_UNITS,
               fit_laplace(UNITS, TWO_UNITS), 0, column(2), n=600),
        averaged("a sensor with a slow drift", drifting, 5, 10_000),
        averaged("lifetimes in batches of 200", batches, 1, 4000),
        averaged("successes in long streaks", streaks, 0.3, 20_000),
        averaged("noise with long memory", long_memory, 0, 3000),
        walked("a far second mode with no symmetry, unit normals at 0 and 200", far_modes, 0, 2.4,
               100),
    ],
}
# fmt: on
