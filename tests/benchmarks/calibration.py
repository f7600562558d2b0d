"""Measures how often error bars cover the truth: ours, and the usual recipes on the same draws."""

import sys
import zlib
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress

import emcee
import numpy as np
from arviz_stats.base import array_stats as arviz

from helpers.importance import ImportanceResult
from helpers.mcmc import MetropolisResult
from tests.benchmarks import fresh_runs, later_runs, more_runs, runs

TUNED = {kind: group + more_runs.RUNS.get(kind, []) for kind, group in runs.RUNS.items()}
RUNS = later_runs.RUNS | fresh_runs.RUNS | TUNED
RECIPES = ("Ours", "Naive", "ArviZ", "emcee")


def peers(run, result, estimate):
    """Each usual recipe's (standard error, whether it warns), where it applies."""
    if run.q:
        return {}
    if isinstance(result, ImportanceResult):
        pareto_k = 0
        # It divides by zero on equal weights, and raises if the heaviest are all equal.
        with np.errstate(all="ignore"), suppress(ValueError):
            pareto_k = arviz.psislw(-result.log_weights)[1]  # ArviZ negates its argument
        warns = not (pareto_k < 0.7 and result.weight_ess > 100)
        return {"Naive": (estimate.std_err, False), "ArviZ": (estimate.std_err, warns)}
    if not isinstance(result, MetropolisResult):
        return {"Naive": (estimate.std_err, False)}
    chains = result.samples
    if run.g:
        chains = 1.0 * run.g(chains.reshape(-1, *chains.shape[2:])).reshape(chains.shape[:2])
    naive = chains.std(ddof=1) / np.sqrt(chains.size)
    with np.errstate(all="ignore"):  # the peers divide by zero on a chain that never moves
        tau = emcee.autocorr.integrated_time(chains.T, tol=0)[0]
        arviz_warns = arviz.rhat(chains) > 1.01 or arviz.ess(chains) < 100 * min(len(chains), 4)
        return {
            "Naive": (naive, False),
            "ArviZ": (arviz.mcse(chains), arviz_warns),
            "emcee": (naive * np.sqrt(tau), not chains.shape[1] > 50 * tau),
        }


def measure(run, repeats, *, with_peers=False):
    """For each recipe, the shares of repeats that (cover, warn, miss silently)."""
    rng = np.random.default_rng(zlib.crc32(run.name.encode()))
    outcomes = {}
    for _ in range(repeats):
        try:
            result = run.sample(rng)
        except ValueError as error:  # a refusal counts as a warning
            if "The envelope is below the target" not in str(error):
                raise
            outcomes.setdefault("Ours", []).append((False, True, False))
            continue
        estimate = run.estimate(result)
        bars = {"Ours": (estimate.std_err, estimate.caveat is not None)}
        if with_peers:
            bars |= peers(run, result, estimate)
        for recipe, (std_err, warns) in bars.items():
            misses = run.misses(estimate.value, std_err)
            outcomes.setdefault(recipe, []).append((not misses, warns, misses and not warns))
    return {recipe: np.mean(rows, axis=0) for recipe, rows in outcomes.items()}


def table_row(kind, index):
    run = RUNS[kind][index]
    repeats = run.repeats // 2 if kind in TUNED else run.repeats  # the fresh runs are the test
    shares = measure(run, repeats, with_peers=True)
    cells = [
        " / ".join(f"{100 * share:.1f}" for share in shares[recipe]) if recipe in shares else ""
        for recipe in RECIPES
    ]
    cells[1] = cells[1].partition(" ")[0]  # the naive recipe never warns: every miss is silent
    return f"| {run.name} | {repeats:,} | {' | '.join(cells)} |", shares["Ours"]


def main():
    """Name some tables, such as "Later risky", to print only those."""
    print("Per cent of repeats: ±2 standard errors covers / warns / misses with no warning.")
    with ProcessPoolExecutor() as pool:
        for kind in sys.argv[1:] or RUNS:
            group = RUNS[kind]
            print(f"\n| {kind} run | Repeats | Ours | Naive (covers) | ArviZ | emcee |")
            print("|---|--:|--:|--:|--:|--:|")
            total = np.zeros(3)
            for row, shares in pool.map(table_row, [kind] * len(group), range(len(group))):
                print(row, flush=True)
                total += shares / len(group)
            _, warns, silent = total
            print(
                f"\nRows weighted equally, {silent / (1 - warns):.1%} of runs with no caveat miss."
            )


if __name__ == "__main__":
    main()
