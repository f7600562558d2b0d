"""Checks for notebook 5: Metropolis."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import stats

from helpers.course.checks.marking import RNG, Case, Exercise, Wrong
from helpers.course.checks.reviews import MAX_SIGMAS, Exact, Sampled, follows, numbers
from helpers.course.examples import Bioassay
from helpers.internal.arguments import Array

RECORD_REJECTIONS = "What should be recorded when a proposal is rejected?"


def flat(x: Any) -> Any:
    """0 everywhere"""
    return 0.0 * x


def normal(x: Any) -> Any:
    """-x^2 / 2"""
    return -x * x / 2


def faint_tail(x: Any) -> Any:
    """-1000 - x^2 / 2 above 1, and -inf below"""
    return np.where(x > 1, -1000 - x * x / 2, -np.inf)[()]


def review_walk(
    result: Any, log_target: Callable, start: float, n_steps: int, step_size: float, rng: Any
) -> None:
    expected = f"{n_steps} states, with shape ({n_steps},)"
    chain = numbers(result, expected)
    if chain.ndim == 1 and len(chain) < n_steps:
        nudge = f"Your chain has fewer states than steps. {RECORD_REJECTIONS}"
        raise Wrong(nudge, found=f"{len(chain)} states", expected=expected)
    if chain.shape == (n_steps + 1,):
        raise Wrong("There is one state too many: leave out the start.", expected=expected)
    numbers(result, expected, (n_steps,))
    if (chain == 0).any():
        raise Wrong(f"Some entries were never filled in. {RECORD_REJECTIONS}")
    if not np.isfinite(log_target(chain)).all():
        raise Wrong("The chain holds a state where the density is zero. Can that be accepted?")
    if abs(chain[0] - start) > MAX_SIGMAS * step_size and log_target is flat:
        raise Wrong("The first state is many steps away from the start. Where do you begin?")
    if n_steps < 100 or obeys_metropolis(chain, log_target, step_size):
        return

    summary = summarise(chain)
    if log_target is flat and follows(chain, stats.norm(start, step_size).cdf):
        nudge = "The chain never gets far from its start. Around which point do you propose?"
    elif log_target is flat and summary[0] < 1:
        nudge = (
            "On a flat target every proposal should be accepted. Do you compare log u with the "
            "difference of the logs, and the right way round?"
        )
    elif log_target is flat:
        nudge = (
            "The steps should be Gaussian, with mean 0 and standard deviation step_size. Are they?"
        )
    elif log_target is normal and summary[0] < 1 and np.abs(chain).max() > 300:
        nudge = "The chain runs off to where the density is tiny. Which way round is your ratio?"
    elif log_target is not flat and summary[0] == 1:
        nudge = f"No state is ever repeated, though some steps must fail. {RECORD_REJECTIONS}"
    elif log_target is normal and looks_stale(summary, start, step_size):
        nudge = (
            "Proposals seem to be compared with the density at some other point than the current "
            "state. When exactly should the stored log density change?"
        )
    else:
        nudge = ""
    right = summarise(simulate(log_target, start, step_size, n_steps))
    words = "moving on {:.0%} of steps, by {:.2f} on average".format
    raise Wrong(nudge, found=words(*summary[:2]), expected="a chain " + words(*right[:2]))


def obeys_metropolis(chain: Array, log_target: Callable, step_size: float) -> bool:
    """Compare each step with what Metropolis would do on average from the same state.

    The surprises are uncorrelated however slowly the chain mixes, so their sum has a known spread.
    """
    here, there = chain[:-1], chain[1:]
    jumps = step_size * stats.norm.ppf((np.arange(400) + 0.5) / 400)
    climbs = log_target(here[:, None] + jumps) - log_target(here)[:, None]
    chances = np.exp(np.minimum(climbs, 0))
    for seen, possible in [
        (there != here, np.ones_like(jumps)),
        (there - here, jumps),
        (np.abs(there - here), np.abs(jumps)),
        (log_target(there) - log_target(here), np.where(chances > 0, climbs, 0)),
    ]:
        means = (chances * possible).mean(axis=1)
        variances = (chances * possible**2).mean(axis=1) - means**2
        if abs(np.sum(seen - means)) > MAX_SIGMAS * math.sqrt(variances.sum()) + 1e-6:
            return False
    return True


def simulate(
    log_target: Callable, start: float, step_size: float, n_steps: int, refresh: str = "on moving"
) -> Array:
    """A chain whose stored log density is refreshed "on moving", "never" or "always"."""
    rng = np.random.default_rng(0)
    x, log_p, states = start, log_target(start), []
    for z, log_u in zip(rng.normal(size=n_steps), np.log(rng.random(n_steps)), strict=True):
        log_p_proposed = log_target(x + step_size * z)
        moves = log_u < log_p_proposed - log_p
        x += moves * step_size * z
        if refresh == "always" or (moves and refresh == "on moving"):
            log_p = log_p_proposed
        states.append(x)
    return np.array(states)


def summarise(chain: Array) -> Array:
    """The share of steps that moved, the mean length of a move, and the chain's spread."""
    jumps = np.abs(np.diff(chain))
    return np.array([np.mean(jumps > 0), jumps.sum() / max(1, np.sum(jumps > 0)), chain.std()])


def looks_stale(summary: Array, start: float, step_size: float) -> bool:
    return any(
        np.allclose(summary, summarise(simulate(normal, start, step_size, 20_000, refresh)), 0.12)
        for refresh in ("never", "always")
    )


def changes(chain: Array) -> Any:
    return np.diff(chain.reshape(len(chain), -1), axis=0) != 0


def n_moves(chain: Array) -> int:
    return changes(chain).any(axis=1).sum()


def run_means_error(chains: Array, ddof: int, divisor: float) -> tuple[float, float]:
    return chains.mean(), chains.mean(axis=1).std(ddof=ddof) / math.sqrt(divisor)


def review_dose(result: Any, w: Array) -> None:
    found, truth = numbers(result, "a number for each row", (len(w),)), Bioassay().log_joint(w)
    if not np.allclose(found - found[0], truth - truth[0]):
        raise Wrong(expected=truth, found="which is off by more than a constant")


EXERCISES: dict[str, Exercise] = {
    "5a": Sampled(
        review_walk,
        cases=[
            Case(log_target=normal, start=0.5, n_steps=10, step_size=3.0, rng=RNG),
            Case(log_target=flat, start=5.0, n_steps=1000, step_size=0.3, rng=RNG),
            Case(log_target=normal, start=2.5, n_steps=3000, step_size=2.0, rng=RNG),
            Case(
                log_target=faint_tail,
                start=1.5,
                n_steps=1000,
                step_size=0.8,
                rng=RNG,
                if_failed="It works on a plain Gaussian, but this density is tiny everywhere, and "
                "zero below 1. Do you subtract the logs before you exponentiate anything?",
            ),
        ],
    ),
    "5b": Exact(
        lambda chain: n_moves(chain) / (len(chain) - 1),
        lambda chain: n_moves(chain) / len(chain),
        mistakes={
            "This is the share of steps that were rejected. What does it mean when a state "
            "equals the one before?": [
                lambda chain: 1 - n_moves(chain) / (len(chain) - 1),
                lambda chain: (len(chain) - 1 - n_moves(chain)) / len(chain),
            ],
            "For vectors you count coordinates, and not steps. How many steps is it when two "
            "coordinates change at once, or only one does?": [
                lambda chain: changes(chain).mean(),
                lambda chain: changes(chain).sum() / chain.size,
                lambda chain: changes(chain).sum() / (len(chain) - 1),
                lambda chain: changes(chain).sum() / len(chain),
                lambda chain: changes(chain).all(axis=1).mean(),
            ],
        },
        cases=[
            Case(chain=np.array([6.5, 6.5, 6.2, 6.2, 6.2, 6.2, 6.4, 6.4])),
            Case(chain=np.array([1.0, 2.0, 3.0, 3.0, 0.5, 4.0])),
            Case(
                chain=np.array([[0.0, 0], [1, -1], [1, 3], [1, 3], [1, 5], [2, 4]]),
                if_failed="It works for a scalar state, but here each row is one state. "
                "How do you tell whether a row differs from the one before?",
            ),
        ],
    ),
    "5c": Exact(
        lambda chains: run_means_error(chains, 1, len(chains)),
        mistakes={
            "You have pooled the draws, as if all were independent. Which K numbers really are?": [
                lambda chains, ddof=ddof, axes=axes: (
                    chains.mean(),
                    chains.std(ddof=ddof) / math.sqrt(math.prod(chains.shape[:axes])),
                )
                for ddof in (0, 1)
                for axes in (1, 2)
            ],
            "Nearly: your variance divides by K, and with so few runs that is noticeably too "
            "small. What does the unbiased estimate divide by?": [
                lambda chains: run_means_error(chains, 0, len(chains))
            ],
            "That is the error of one run's mean. How much better is the average of K?": [
                lambda chains, ddof=ddof: run_means_error(chains, ddof, 1) for ddof in (0, 1)
            ],
            "You have averaged across the chains at each step. Which axis runs along one?": [
                lambda chains: run_means_error(chains.T, 1, chains.shape[1]),
                lambda chains: run_means_error(chains.T, 1, len(chains)),
            ],
            "The mean is right, but not its standard error. Can you treat the K means as samples, "
            "as in Exercise 2a?": [lambda chains: (chains.mean(), None)],
        },
        cases=[
            Case(chains=np.array([[1.0, 1, 2, 2], [4, 4, 4, 3], [2, 3, 3, 3]])),
            Case(chains=np.random.default_rng(0).normal(size=(5, 40)).cumsum(axis=1)),
        ],
    ),
    "5d": Sampled(
        review_dose,
        cases=[
            Case(w=np.array([[0.0, 1], [1, 5], [-1, 2]])),
            Case(w=np.array([[0.0, 1], [2, 30], [-9, -1], [1, -2]])),
        ],
    ),
}
