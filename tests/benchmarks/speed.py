"""Times a million draws from x > 6 beside the alternatives, and measures how cost grows."""

import math
import time
import tracemalloc
from dataclasses import replace
from functools import partial

import emcee
import numpy as np
from scipy import integrate, special, stats

from helpers import ess, fit_laplace, importance_sample, metropolis, rejection_sample
from helpers.course.examples import Tail

MILLION = 10**6
ENVELOPE = Tail(6).exponential_envelope()


def one_point(x):
    return -x * x / 2 if x > 6 else -math.inf


def batch(x):
    return np.where(x > 6, -x * x / 2, -np.inf)


def chains(n_chains, vectorized=True):
    def run(n=MILLION):
        options = {"n_chains": n_chains, "n_warmup": 0, "vectorized": vectorized, "rng": 0}
        return metropolis(batch if vectorized else one_point, 6.5, n // n_chains, 0.5, **options)

    return run


def rejection(n=MILLION):
    return rejection_sample(batch, *ENVELOPE, n, rng=0)


def importance(n=MILLION):
    return importance_sample(batch, ENVELOPE[0], n, rng=0)


def plain_loop():
    rng, states = np.random.default_rng(0), np.empty(MILLION)
    x, log_p = 6.5, one_point(6.5)
    for t in range(MILLION):
        proposed = x + 0.5 * rng.normal()
        log_p_proposed = one_point(proposed)
        if np.log(rng.random()) < log_p_proposed - log_p:
            x, log_p = proposed, log_p_proposed
        states[t] = x


def with_emcee():
    move = emcee.moves.GaussianMove(0.25)
    sampler = emcee.EnsembleSampler(1000, 1, lambda x: batch(x[:, 0]), vectorize=True, moves=move)
    sampler.run_mcmc(np.full((1000, 1), 6.5), 1000, skip_initial_state_check=True)


def floor(n_chains):
    def run():
        rng = np.random.default_rng(0)
        for _ in range(1000):
            steps = rng.normal(6.16, 0.5, (1000 // n_chains, n_chains))
            rng.standard_exponential(steps.shape)
            for row in steps:
                batch(row)

    return run


def truncnorm():
    stats.truncnorm.rvs(6, np.inf, size=MILLION, random_state=np.random.default_rng(0))


COMPARISONS = [
    ("Metropolis, 1 chain, `vectorized=False`", chains(1, False), "a plain loop", plain_loop),
    ("Metropolis, 1,000 × 1,000", chains(1000), "emcee", with_emcee),
    ("Metropolis, 1,000 × 1,000", chains(1000), "the floor", floor(1000)),
    ("Metropolis, 8 × 125,000", chains(8), "the floor", floor(8)),
    ("Metropolis, 8 × 125,000, `vectorized=False`", chains(8, False), "a plain loop", plain_loop),
    ("Rejection, exponential envelope", rejection, "`truncnorm.rvs`", truncnorm),
]
SAMPLERS = [
    ("Metropolis, 1 chain", chains(1, False)),
    ("Metropolis, 8 chains", chains(8)),
    ("Metropolis, 1,000 chains", chains(1000)),
    ("Rejection", rejection),
    ("Importance", importance),
]


def timed(function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - start, result


def peak_bytes(function, *arguments):
    tracemalloc.start()
    function(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def regression():
    """A logistic regression on 532 rows of seven correlated covariates, of very different sizes."""
    rng = np.random.default_rng(0)
    x = (rng.normal(size=(532, 7)) + 0.6 * rng.normal(size=(532, 1))) / np.hypot(1, 0.6)
    signs = np.where(rng.random(532) < special.expit(x @ np.linspace(0, 0.6, 7) - 1), 1, -1)
    x = x * [3, 30, 12, 10, 7, 0.3, 10] + [3, 120, 70, 29, 33, 0.5, 31]
    signed = np.column_stack([np.ones(532), x]).T * signs
    return lambda w: special.log_expit(w @ signed).sum(axis=-1) - (w * w).sum(axis=-1) / 200


def effective_samples_per_second(log_joint, d=8, n_evaluations=320_000):
    """For the worst coordinate. Our time includes the fit; emcee starts in the posterior, free."""

    def ours(seed):
        fit = fit_laplace(log_joint, np.zeros(d))
        return metropolis(log_joint, fit, n_evaluations // 32, fit, n_chains=32, rng=seed).samples

    def by_emcee(move):
        def run(seed):
            sampler = emcee.EnsembleSampler(32, d, log_joint, vectorize=True, moves=move)
            sampler.random_state = np.random.RandomState(seed).get_state()
            sampler.run_mcmc(starts, 11 * n_evaluations // 320)
            return sampler.get_chain(discard=n_evaluations // 320).swapaxes(0, 1)

        return run

    starts = fit_laplace(log_joint, np.zeros(d)).rvs(32, 0)
    methods = {
        "Metropolis, a fit as `step_size`": ours,
        "emcee, default": by_emcee(None),
        "emcee, `DEMove`": by_emcee(emcee.moves.DEMove()),
    }
    for name, method in methods.items():
        runs = [timed(method, seed) for seed in range(3)]
        yield name, np.median([min(map(ess, np.moveaxis(s, -1, 0))) / t for t, s in runs])


def decay():
    """The posterior of a log rate. Each point solves an ODE, which is stiff at large rates."""
    times = np.linspace(0.5, 4, 8)

    def solve(log_rate):
        rate = math.exp(log_rate)
        solution = integrate.solve_ivp(
            lambda t, y: rate * (np.cos(t) - y), (0, 4), [0], t_eval=times
        )
        return solution.y[0]

    data = solve(0) + 0.2 * np.random.default_rng(0).normal(size=len(times))
    return lambda u: -np.sum((solve(u) - data) ** 2) / (2 * 0.2**2) - u * u / 2


def costly_likelihood():
    log_joint, options = decay(), {"vectorized": False, "rng": 0}
    samplers = {
        "Importance, 500 samples": partial(importance_sample, log_joint, stats.norm(0, 0.7), 500),
        "Metropolis, 2 × 250": partial(metropolis, log_joint, 0, 250, 0.8, n_chains=2),
    }
    print("\n| An ODE for each point | `look_beyond=False` | Default | The look's share |")
    print("|---|--:|--:|--:|")
    for name, sampler in samplers.items():
        bare, full = (timed(partial(sampler, look_beyond=b, **options))[0] for b in (False, True))
        print(f"| {name} | {1e3 * bare:,.0f} ms | {1e3 * full:,.0f} ms | {1 - bare / full:.0%} |")


def quantile_growth():
    small, large = (
        min(timed(replace(result).quantile, 0.9)[0] for _ in range(3))
        for result in map(importance, (MILLION, 10 * MILLION))
    )
    print("\n| `quantile` | 1,000,000 draws | 10,000,000 draws | Growth |\n|---|--:|--:|--:|")
    print(f"| Importance | {1e3 * small:,.0f} ms | {1e3 * large:,.0f} ms | {large / small:.1f}× |")


def main():
    print("| Correlated regression | Effective samples a second |\n|---|--:|")
    for name, rate in effective_samples_per_second(regression()):
        print(f"| {name} | {rate:,.0f} |")

    print("\n| Ours | Time | Beside | Time | Ratio |\n|---|--:|---|--:|---|")
    for name, ours, other_name, other in COMPARISONS:
        mine, theirs = np.min([(timed(ours)[0], timed(other)[0]) for _ in range(7)], axis=0)
        ratio = f"{theirs / mine:.1f}× faster" if mine < theirs else f"{mine / theirs:.2f}× slower"
        print(f"| {name} | {1e3 * mine:.0f} ms | {other_name} | {1e3 * theirs:.0f} ms | {ratio} |")

    print("\n| Sampler | Draws | Sampling | Its peak memory | Estimate | Its peak memory |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, sampler in SAMPLERS:
        for n in (MILLION, 10 * MILLION):
            sampling, result = timed(sampler, n)
            estimating = min(timed(replace(result).estimate)[0] for _ in range(3))  # nothing cached
            size = result.samples.nbytes * (2 if sampler is importance else 1)
            peaks = peak_bytes(sampler, n) / size, peak_bytes(replace(result).estimate) / size
            print(
                f"| {name} | {n:,} | {1e3 * sampling:,.0f} ms | {peaks[0]:.2f}× "
                f"| {1e3 * estimating:,.0f} ms | {peaks[1]:.2f}× |",
                flush=True,
            )

    quantile_growth()
    costly_likelihood()


if __name__ == "__main__":
    main()
