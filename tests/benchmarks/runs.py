"""The experiments that were in view when the caveat rules were tuned."""

from dataclasses import replace

import numpy as np
from scipy import special, stats

from helpers import (
    fit_laplace,
    fit_variational,
    importance_sample,
    metropolis,
    rejection_sample,
)
from helpers.course.examples import OneObservation, ORings, Tail, two_modes
from tests.benchmarks.run import Run

TAIL, O_RINGS, ONE = Tail(6), ORings(), OneObservation()
LOG_ROOT_2PI = np.log(2 * np.pi) / 2


def with_log_z(name, sample, truth, log_z, g=None):
    return [Run(name, sample, truth, g), Run(f"{name}: log Z", sample, None, log_z=log_z)]


def rejection(name, tail, proposal, log_bound, **size):
    def sample(rng):
        return rejection_sample(tail.log_target, proposal, log_bound, rng=rng, **size)

    return with_log_z(f"Rejection, {name}", sample, tail.mean, tail.log_z)


def importance(name, log_target, proposal, truth, log_z, g=None, n_samples=4000):
    def sample(rng):
        return importance_sample(log_target, proposal, n_samples, rng=rng)

    return with_log_z(f"Importance, {name}", sample, truth, log_z, g)


def tail_from(name, proposal, n_samples=4000):
    return importance(
        f"x > 6 from {name}", TAIL.log_target, proposal, TAIL.mean, TAIL.log_z, None, n_samples
    )


def tail_from_rate(rate):
    return tail_from(f"rate {rate:g}", stats.expon(6, 1 / rate))


def normal_from(mean, sd):
    name = f"E[x²] of N(0, 1) from N({mean:g}, {sd:g}²)"
    return importance(name, lambda x: -x * x / 2, stats.norm(mean, sd), 1, LOG_ROOT_2PI, np.square)


def o_rings_from(name, proposal):
    exact = O_RINGS.exact
    return importance(
        f"O-ring slope from {name}",
        O_RINGS.log_joint,
        proposal,
        exact.mean[1],
        exact.log_z,
        lambda w: w[:, 1],
    )


def one_observation_from_its_fit(n_samples):
    name = f"one observation from the variational fit, S = {n_samples:,}"
    fit, exact = fit_variational(ONE.log_joint, 0.0, rng=0), ONE.exact
    return importance(name, ONE.log_joint, fit, exact.mean, exact.log_z, n_samples=n_samples)


def tail_chains(n_chains, n_steps, step=0.5, n_warmup=None, repeats=1000):
    def sample(rng):
        many = n_chains > 16
        options = {"n_chains": n_chains, "n_warmup": n_warmup, "vectorized": many, "rng": rng}
        log_target = TAIL.log_target if many else TAIL.log_target_at
        return metropolis(log_target, 6.5, n_steps, step, **options)

    name = f"Metropolis, x > 6, {n_chains:,} × {n_steps:,}, step {step:g}"
    return Run(name + (", no warm-up" if n_warmup == 0 else ""), sample, TAIL.mean, repeats=repeats)


def correlated_chains(rng):
    def log_target(w):
        return -(w[:, 0] ** 2 - 1.6 * w[:, 0] * w[:, 1] + w[:, 1] ** 2) / (2 * 0.36)

    return metropolis(log_target, [0, 0], 1000, 1.0, n_chains=16, rng=rng)


def scattered_chains(rng):
    return metropolis(lambda x: two_modes(x, 4), stats.norm(0, 5), 2000, 1.0, rng=rng)


def student(df):
    return lambda x: -(df + 1) / 2 * np.log1p(x * x / df)


def banana(w):
    return -(w[:, 0] ** 2 + (w[:, 1] - w[:, 0] ** 2 + 1) ** 2) / 2


def lognormal(x):
    return np.where(x > 0, -(np.log(x) ** 2) / 4.5 - np.log(x), -np.inf)


def weighted(name, log_target, proposal, truth, g=None):
    return importance(name, log_target, proposal, truth, None, g)[0]


def weighted_log_z(name, log_target, proposal, log_z, n_samples=4000):
    return importance(name, log_target, proposal, None, log_z, n_samples=n_samples)[1]


def walked(name, log_target, start, step, truth, g=None, n_steps=5000):
    def sample(rng):
        return metropolis(log_target, start, n_steps, step, rng=rng)

    return Run(f"Metropolis, {name}, 8 × {n_steps:,}, step {step:g}", sample, truth, g, repeats=400)


def quantile(run, q, distribution):
    return replace(run, name=f"{run.name}: {q:.1%} point", truth=distribution.ppf(q), g=None, q=q)


BEYOND_6 = stats.truncnorm(6, np.inf)
FAR_CAUCHY = "P(abs(x) > 10) of a Cauchy"


def spiked(rng):
    return rng.normal(size=1000) + 1000 * (rng.random(1000) < 0.001)


RUNS = {
    "Healthy": [
        Run("100 uniforms", lambda rng: rng.random(100), 0.5),
        Run("100 Gaussians", lambda rng: rng.normal(size=100), 0),
        Run("1,000 exponentials", lambda rng: rng.exponential(size=1000), 1),
        *rejection("x > 1", Tail(1), *Tail(1).normal_envelope(), n_proposals=10_000),
        *rejection("x > 6", TAIL, *TAIL.exponential_envelope(), n_samples=4000),
        *tail_from("the half-normal", stats.halfnorm(6)),
        *tail_from_rate(3),
        *tail_from_rate(6.16),
        *o_rings_from("the prior", O_RINGS.prior),
        tail_chains(4, 5000),
        tail_chains(1, 10_000),
        tail_chains(32, 500),
        Run(
            "Metropolis, 2-D Gaussian, correlation 0.8, 16 × 1,000",
            correlated_chains,
            0,
            lambda w: w[:, 0],
        ),
        *(
            quantile(run, q, BEYOND_6)
            for run in (
                rejection("x > 6", TAIL, *TAIL.exponential_envelope(), n_samples=4000)[0],
                tail_from("the half-normal, S = 20,000", stats.halfnorm(6), 20_000)[0],
                tail_chains(4, 10_000),
            )
            for q in (0.025, 0.5, 0.975)
        ),
    ],
    "Fine": [
        weighted_log_z(
            "a 10-D normal from sd 0.9",
            lambda w: -(w * w).sum(axis=1) / 2,
            stats.multivariate_normal(np.zeros(10), 0.81),
            10 * LOG_ROOT_2PI,
        ),
        normal_from(1, 1)[1],
    ],
    "Unhealthy": [
        Run("5 Gaussians", lambda rng: rng.normal(size=5), 0),
        Run("1,000 trials with p = 0.002", lambda rng: rng.random(1000) < 0.002, 0.002),
        Run("1,000 lognormals, σ = 2", lambda rng: rng.lognormal(0, 2, 1000), np.exp(2)),
        Run("1,000 Paretos, index 1.5", lambda rng: 1 + rng.pareto(1.5, 1000), 3),
        *(run for rate in (8, 12, 20, 40) for run in tail_from_rate(rate)),
        *(run for q in [(0, 0.8), (0, 0.6), (3, 1)] for run in normal_from(*q)),
        normal_from(1, 1)[0],
        weighted("E[x²] of t₃ from N(0, 5²)", student(3), stats.norm(0, 5), 3, np.square),
        weighted_log_z("a Cauchy from N(0, 5²)", student(1), stats.norm(0, 5), np.log(np.pi)),
        weighted(
            "E[x²] of N(0, 1) from Uniform(−1, 1)",
            lambda x: -x * x / 2,
            stats.uniform(-1, 2),
            1,
            np.square,
        ),
        weighted(
            "E[y] of a banana from N(0, 2² I)",
            banana,
            stats.multivariate_normal([0, 0], 4),
            0,
            lambda w: w[:, 1],
        ),
        weighted_log_z(
            "a normal cut off above 3, from 500 normals",
            lambda x: np.where(x < 3, -x * x / 2, -np.inf),
            stats.norm(),
            LOG_ROOT_2PI + special.log_ndtr(3),
            n_samples=500,
        ),
        *one_observation_from_its_fit(4000),
        *one_observation_from_its_fit(1000),
        *o_rings_from("the Laplace fit", fit_laplace(O_RINGS.log_joint, [0, 0])),
        quantile(tail_from_rate(20)[0], 0.975, BEYOND_6),
        quantile(tail_chains(4, 500), 0.975, BEYOND_6),
        walked("E[x²] of t₃", student(3), 0, 3, 3, np.square),
        walked("mean of a lognormal, σ = 1.5", lognormal, 1, 2, np.exp(1.125)),
        walked(FAR_CAUCHY, student(1), 0, 4, 2 * stats.cauchy.sf(10), lambda x: abs(x) > 10),
        quantile(walked("a Cauchy", student(1), 0, 4, None), 0.975, stats.cauchy),
        walked("modes at ±6, all started at 6", two_modes, 6, 1, 0, n_steps=2000),
        tail_chains(4, 500),
        tail_chains(4, 5000, step=0.01),
        tail_chains(4, 5000, step=30),
        tail_chains(200, 100, n_warmup=0),
        tail_chains(1000, 1000, n_warmup=0, repeats=100),
        Run("Metropolis, modes at ±4, 8 × 2,000, scattered", scattered_chains, 0, repeats=400),
    ],
    "Hard": [
        walked(
            "E[log x] of Gamma(0.3)",
            lambda x: np.where(x > 0, -0.7 * np.log(x) - x, -np.inf),
            0.3,
            0.5,
            special.digamma(0.3),
            np.log,
        ),
        Run("100,000 Paretos, index 1.5", lambda rng: 1 + rng.pareto(1.5, 10**5), 3),
        Run("1,000 Gaussians, plus a spike of 1,000 with p = 0.001", spiked, 1),
    ],
}
