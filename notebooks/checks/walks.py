"""Judges a student's Metropolis chain, step by step."""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import stats

from helpers.course import figures
from helpers.course.checks.diagnosis import Evidence, form
from helpers.course.checks.marking import Wrong
from helpers.course.checks.reviews import numbers
from helpers.internal.arguments import Array

from .draws import MAX_SIGMAS, Spy, follows

RECORD = "What should be recorded when a proposal is rejected?"

# The chance of accepting under each mistake, from the log densities of the proposal, the current
# state, the start and the previous proposal.
RULES: dict[str, Any] = {
    "Your ratio is upside down: steps downhill are always taken. Which density goes on top?": (
        lambda new, old, *_: np.exp(old - new)
    ),
    "Your test is reversed: you move just when you should stay. Should u be below the ratio, or "
    "above it?": lambda new, old, *_: 1 - np.exp(new - old),
    "u itself is compared with a difference of logs. Are both sides of your test logs?": (
        lambda new, old, *_: new - old
    ),
    "You divide one log density by the other. What does a ratio become in log space?": (
        lambda new, old, *_: new / old
    ),
    "Only steps uphill are accepted. When should a step downhill be?": (
        lambda new, old, *_: 1.0 * (new > old)
    ),
    "The current state's density plays no part in your test. What is the ratio?": (
        lambda new, *_: np.exp(new)
    ),
    "Every proposal is compared with the density at the start. When should the stored log "
    "density change?": lambda new, old, start, previous: np.exp(new - start),
    "Each proposal is compared with the one before, even if that was rejected. When exactly "
    "should the stored log density change?": lambda new, old, start, last: np.exp(new - last),
}


def review_walk(
    result: Any, target: Spy, start: float, n_steps: int, step_size: float, rng: Any
) -> Evidence:
    expected = f"{n_steps} states, with shape ({n_steps},)"
    chain = numbers(result, expected)
    if chain.shape == (n_steps + 1,) and chain[0] == start:
        raise Wrong("There is one state too many: leave out the start.", expected)
    if chain.ndim == 1 and len(chain) < 0.9 * n_steps and np.diff(chain).all():
        raise Wrong(f"Your chain has fewer states than steps, and no repeats. {RECORD}", expected)
    if chain.shape != (n_steps,):
        raise Wrong(f"This is {form(chain.shape)}. Record one state for each step.", expected)
    if (chain % 1 == 0).all() and np.ptp(chain) > 0:
        raise Wrong("Every state is a whole number. Is your array made for integers?", expected)
    if (chain == 0).sum() > 1 and len(np.unique(chain)) > np.count_nonzero(chain) > 0:
        raise Wrong(f"Some entries are zero, as if they were never filled in. {RECORD}", expected)
    if not target.seen:
        raise Wrong(
            "Your function never calls its argument `log_target`. Does it use one particular "
            "density in its place? It must work for any target.",
            "a chain for the target that it is given",
        )

    log_p = target.function
    begins_well = abs(chain[0] - start) < MAX_SIGMAS * step_size
    if begins_well and np.isfinite(log_p(chain)).all() and _obeys(chain, log_p, step_size):
        is_early = chain[0] == start and np.diff(chain).all()
        remark = "It records the start, though, where the task asks for the state after each step."
        return Evidence(0, [0], remark=remark * bool(is_early))
    nudge = (
        _from_proposals(chain, target, start, step_size) if begins_well and np.ptp(chain) else ""
    )
    n_moves = np.count_nonzero(np.diff(chain, prepend=start))  # a share could round to 0%
    raise Wrong(
        nudge or _from_states(chain, log_p, begins_well),
        "a chain that obeys the acceptance rule",
        f"moving on {n_moves:,} of its {n_steps:,} steps",
        lambda: _picture(chain, log_p),
    )


def _obeys(chain: Array, log_p: Callable, step_size: float) -> bool:
    """Compare each step with what Metropolis would do on average from the same state.

    The surprises are uncorrelated however slowly the chain mixes, so their sum has a known spread.
    """
    here, there = chain[:-1], chain[1:]
    jumps = step_size * stats.norm.ppf((np.arange(400) + 0.5) / 400)
    climbs = log_p(here[:, None] + jumps) - log_p(here)[:, None]
    chances = np.exp(np.minimum(climbs, 0))
    for seen, possible in [
        (there != here, np.ones_like(jumps)),
        (there - here, jumps),
        (np.abs(there - here), np.abs(jumps)),
        (log_p(there) - log_p(here), np.where(chances > 0, climbs, 0)),
    ]:
        means = (chances * possible).mean(axis=1)
        variances = (chances * possible**2).mean(axis=1) - means**2
        if abs(np.sum(seen - means)) > MAX_SIGMAS * math.sqrt(variances.sum()) + 1e-6:
            return False
    return True


def _from_proposals(chain: Array, target: Spy, start: float, step_size: float) -> str:
    """The target saw every proposal, so each verdict can be compared with each mistaken rule."""
    log_p, before = target.function, np.r_[start, chain[:-1]]
    proposed = np.array([x for x in dict.fromkeys(target.seen) if x != start])
    if len(proposed) == len(chain) - 1 and chain[0] == start:  # the start counted as a state
        chain, before = chain[1:], chain[:-1]
    if len(proposed) > 1.05 * len(chain):
        return (
            "Your function makes more proposals than it takes steps. Proposing again after a "
            f"failure changes the distribution that is sampled. {RECORD}"
        )
    if len(proposed) != len(chain) or not ((chain == proposed) | (chain == before)).all():
        return ""
    accepted = chain == proposed
    is_uphill = log_p(proposed) > log_p(before)
    if accepted.all() and is_uphill.any():
        return "Every proposal is recorded as the next state. When should the old one be kept?"

    if nudge := _about_steps(proposed - before, before - start, step_size):
        return nudge
    logs = log_p(proposed), log_p(before), log_p(start), log_p(np.r_[start, proposed[:-1]])
    fits = [nudge for nudge, rule in RULES.items() if _predicts(rule(*logs), accepted)]
    if len(fits) == 1 and accepted.any():
        return fits[0]
    right = np.exp(logs[0] - logs[1])
    if _predicts(right, accepted) or not is_uphill.any():
        return ""
    return (
        f"Your test accepts {accepted[is_uphill].mean():.0%} "
        f"of steps uphill, where it should accept all, and {accepted[~is_uphill].mean():.0%} of "
        f"steps downhill, where it should accept {right[~is_uphill].mean():.0%}."
    )


def _about_steps(steps: Array, offsets: Array, step_size: float) -> str:
    """`offsets` say how far from the start each step began, which should make no difference."""
    z, noise = steps / step_size, MAX_SIGMAS / math.sqrt(len(steps))
    if abs(z.mean()) < noise and abs(z.var() - 1) < noise * 2**0.5 and follows(z, stats.norm.cdf):
        return ""
    if (
        offsets.std() > 0
        and abs(np.polyfit(offsets, steps, 1)[0] + 1) < 0.25 < offsets.std() / steps.std()
    ):
        return "Your proposals ignore the current state. Around which point should they be?"
    return (
        f"Your proposed steps have mean {steps.mean():.2f} and standard deviation "
        f"{steps.std():.2f}. They should be Gaussian, with mean 0 and standard deviation "
        f"step_size, which is {step_size:g}."
    )


def _predicts(chances: Array, accepted: Any) -> bool:
    """Whether the verdicts fit these chances: the certain ones exactly, and the rest in bands."""
    chances = np.nan_to_num(chances).clip(0, 1)
    if accepted[chances == 0].any() or not accepted[chances == 1].all():
        return False
    for low, high in itertools.pairwise(np.linspace(0, 1, 5)):
        band = (chances > low) & (chances <= high)
        spread = math.sqrt(np.sum(chances[band] * (1 - chances[band])))
        if abs(np.sum(accepted[band] - chances[band])) > 4 * spread + 1:
            return False
    return True


def _from_states(chain: Array, log_p: Callable, begins_well: bool) -> str:
    if np.ptp(chain) == 0:
        return "Every state is the same. Print a few steps: is any accepted, and then recorded?"
    if not begins_well:
        return "The first state is many steps away from `start`. Where do you begin?"
    if not np.isfinite(log_p(chain)).all():
        return "The chain holds a state where the density is zero. Can that be accepted?"
    if np.diff(chain).all() and np.ptp(log_p(chain)) > 0:
        return f"No state is ever repeated, though some steps must fail. {RECORD}"
    return "The states do not follow each other as Metropolis's would. Compare the pictures."


def _picture(chain: Array, log_p: Callable) -> None:
    if np.isfinite(chain).all():
        figures.traces({"The start of your chain": chain[:300]})
        grid = np.linspace(-10, 10, 2001)
        if np.ptp(log_p(grid)) > 0 and np.ptp(chain) > 0:
            log_z = np.logaddexp.reduce(log_p(grid)) + math.log(grid[1] - grid[0])
            figures.samples_and_density(chain, lambda x: np.exp(log_p(x) - log_z))
