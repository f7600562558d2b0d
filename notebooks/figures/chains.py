"""Figures about Markov chains, and experiments whose code would give a task's answer away."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import special

from helpers import (
    Estimate,
    ess,
    estimate_mean,
    fit_laplace,
    fit_variational,
    importance_sample,
    metropolis,
    rejection_sample,
)
from helpers.course.figures.style import REFERENCE, panels, series
from helpers.course.reports import coverage, table
from helpers.internal.arguments import Array

from .averages import error_against_dimension

DIMENSIONS = [1, 2, 5, 12, 50]
# For each number of unknowns, step sizes that run from far too short to far too long.
STEP_SIZES = {
    1: [0.3, 0.8, 1.4, 2.4, 4, 6, 12, 30],
    20: [0.1, 0.2, 0.35, 0.55, 0.8, 1.1],
}


def autocorrelations(curves: Mapping[str, Array], max_lag: int = 100) -> None:
    with panels(
        "The autocorrelation of each run against the lag.",
        height=2.8,
    ) as axes:
        for k, (label, curve) in enumerate(curves.items()):
            axes.plot(curve[: max_lag + 1], **series(k), label=label)
        axes.axhline(0, color="0.8", linewidth=0.8, zorder=0)
        axes.set(xlabel="lag k, in steps", ylabel="autocorrelation", xmargin=0)


def efficiency(scans: Mapping[str, Array]) -> None:
    """For each target, rows of (step size, acceptance rate, ESS as a share of the best)."""
    with panels(
        "Each target's efficiency, against the step size and against the acceptance rate.",
        columns=2,
        sharey=True,
    ) as (by_step, by_rate):
        for k, (label, scan) in enumerate(scans.items()):
            steps, rates, efficiencies = np.transpose(scan)
            by_step.semilogx(steps, efficiencies, **series(k, marked=True), label=label)
            by_rate.plot(rates, efficiencies, **series(k, marked=True))
        by_rate.axvline(0.234, **REFERENCE, label="rate 0.234")
        by_step.set(xlabel="step size", ylabel="efficiency", ylim=(0, None))
        by_rate.set(xlabel="acceptance rate", xlim=(0, 1))


def efficiency_on_normals(seed: int) -> None:
    """How the step size changes the ESS on a standard normal, with one unknown and with many."""
    efficiency({"1 unknown": _scan_steps(1, seed), "20 unknowns": _scan_steps(20, seed)})


def _scan_steps(n_unknowns: int, seed: int) -> Array:
    """Rows of (step size, acceptance rate, ESS as a share of the best)."""

    def log_normal(w: Array) -> Array:
        return -(w**2).sum(axis=-1) / 2

    rng = np.random.default_rng(seed)
    starts = rng.standard_normal((100, n_unknowns))  # from the target, so no warm-up is needed
    steps, rates, sizes = STEP_SIZES[n_unknowns], [], []
    for step in steps:
        run = metropolis(log_normal, starts, 3000, step, n_warmup=0, rng=rng)
        rates.append(run.acceptance_rate)
        sizes.append(ess(run.samples[:, :, 0]))  # every unknown behaves alike
    return np.column_stack([steps, rates, np.array(sizes) / max(sizes)])


def coverage_of_chain_bars(groups: Array, truth: float) -> None:
    """A table of how often two kinds of bar cover, for groups of shape (group, chain, draw)."""
    rows = [(name, coverage(bars, truth).covered) for name, bars in _chain_bars(groups).items()]
    table(["error bar from", "share that cover"], rows)


def _chain_bars(groups: Array) -> dict[str, list[Estimate]]:
    return {
        "separate runs": [estimate_mean(group.mean(axis=1)) for group in groups],
        "effective sample size": [
            Estimate(group.mean(), group.std(ddof=1) / np.sqrt(ess(group))) for group in groups
        ],
    }


def three_methods_on_the_tail(tail: Any, seed: int) -> None:
    """A table of each method's estimate of the mean, from 100,000 evaluations of the target."""
    rows = [(name, run.estimate()) for name, run in _tail_runs(tail, seed).items()]
    table(["method", f"mean beyond {tail.t:g}"], rows)


def _tail_runs(tail: Any, seed: int) -> dict[str, Any]:
    log_p, n = tail.log_target, 100_000
    exponential, log_c = tail.exponential_envelope()
    return {
        "rejection": rejection_sample(log_p, exponential, log_c, n_proposals=n, rng=seed),
        "importance": importance_sample(log_p, tail.reflected_normal(), n, rng=seed),
        "Metropolis": metropolis(
            log_p, tail.t + 0.5, 4800, 0.5, n_chains=20, n_warmup=200, rng=seed
        ),
    }


def errors_on_narrowed_normals(seed: int) -> None:
    """The typical errors of importance sampling and Metropolis, as unknowns are added."""
    error_against_dimension(DIMENSIONS, _narrowed_errors(seed))


def _narrowed_errors(seed: int) -> dict[str, list[float]]:
    """Root-mean-square errors in the mean, over 10 runs of 10,000 evaluations each."""

    def log_narrowed(w: Array) -> Array:
        return -11 / 2 * (w**2).sum(axis=-1)  # its sd is 0.3, and its mean is 0

    rng = np.random.default_rng(seed)
    weighted, walked = [], []
    for d in DIMENSIONS:
        w = rng.standard_normal((10, 10_000, d))
        weights = special.softmax(log_narrowed(w) + (w**2).sum(axis=-1) / 2, axis=1)
        weighted_means = (weights[:, :, None] * w).sum(axis=1)
        walks = metropolis(log_narrowed, w[:, 0], 8000, 0.72 / d**0.5, n_warmup=2000, rng=rng)
        weighted.append(np.sqrt(np.mean(weighted_means**2)))
        walked.append(np.sqrt(np.mean(walks.samples.mean(axis=1) ** 2)))
    return {"importance sampling": weighted, "Metropolis": walked}


def six_methods(model: Any, laplace: Any, walk: Any, seed: int) -> None:
    """A table of each method's answers for the O-rings. `walk` is a Metropolis run."""
    rows = [(name, *row) for name, row in _six_answers(model, laplace, walk, seed).items()]
    table(["method", "P(no damage at 31 °F)", "log p(D)"], rows)


def _six_answers(model: Any, laplace: Any, walk: Any, seed: int) -> dict[str, tuple[Any, Any]]:
    """Each method's (prediction, log p(D))."""
    n, log_joint, p_safe = 88_000, model.log_joint, model.p_safe_at_31
    variational = fit_variational(log_joint, init=[0, 0], rng=seed)
    log_c = model.log_likelihood(fit_laplace(model.log_likelihood, [0, 0]).mean) + 1e-6
    rejected = rejection_sample(log_joint, model.prior, log_c, n_proposals=n, rng=seed)
    weighted = importance_sample(log_joint, laplace.student_t(), n, rng=seed)
    return {
        "plug-in": (p_safe(laplace.mean), None),
        "Laplace": (estimate_mean(p_safe(laplace.rvs(n, seed))), laplace.log_z),
        "variational": (estimate_mean(p_safe(variational.rvs(n, seed))), variational.elbo),
        "rejection": (rejected.estimate(p_safe), rejected.estimate_log_z()),
        "importance": (weighted.estimate(p_safe), weighted.estimate_log_z()),
        "Metropolis": (walk.estimate(p_safe), None),
        "exact": (model.exact.expectation(p_safe), model.exact.log_z),
    }
