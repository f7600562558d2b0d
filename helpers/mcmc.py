"""Random-walk Metropolis (Metropolis et al., 1953)."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from helpers import caveats
from helpers.diagnostics import MIN_DRAWS, split_ess, split_r_hat
from helpers.errorbars import Estimate, Result
from helpers.internal.arguments import Array, as_count
from helpers.internal.beyond import NOT_LOOKED, Stretch
from helpers.internal.calling import Function, LogDensity
from helpers.internal.rounding import in_safe_units
from helpers.internal.walks import in_turn, read_starts, read_step_size

BLOCK_SIZE = 2**14  # random numbers drawn at once: a call per step would cost more than the step


def walk(log_target: Function, x: Any, log_p: float, steps: Any, log_us: Any) -> Any:
    """Advance one chain from x. Returns its states, and the last one's log density."""
    states = []
    for step, log_u in zip(steps, log_us, strict=True):
        proposed = x + step
        log_p_proposed = log_target(proposed)
        if log_u < log_p_proposed - log_p:
            x, log_p = proposed, log_p_proposed
        elif log_p_proposed != log_p_proposed:
            raise FloatingPointError("log_target returned NaN")
        states.append(x)  # whether or not it moved
    return states, log_p


def walk_together(log_target: Function, x: Array, log_p: Array, steps: Any, log_us: Any) -> Array:
    """The same for many chains at once: x has a row for each, and is updated with log_p."""
    states = np.empty_like(steps)
    for t, (step, log_u) in enumerate(zip(steps, log_us, strict=True)):
        proposed = x + step
        log_p_proposed = log_target(proposed)
        accept = (log_u < log_p_proposed - log_p).nonzero()
        x[accept], log_p[accept] = proposed[accept], log_p_proposed[accept]
        states[t] = x
    return states


def metropolis(
    log_target: Function,
    init: Any,
    n_steps: float,
    step_size: Any,
    *,
    n_chains: float | None = None,
    n_warmup: float | None = None,
    vectorized: bool = True,
    look_beyond: bool = True,
    rng: Any = None,
) -> MetropolisResult:
    """Run chains for `n_warmup` steps, and then keep the next `n_steps` states of each.

    Parameters
    ----------
    log_target : function
        The unnormalised log density: (n,) or (n, d) points to (n,), or with
        ``vectorized=False`` one point to a float, which is far faster for a few long chains.
    init : float, (d,) array, (chain, d) array or distribution
        One start for all chains, a start for each, or a distribution to draw starts from.
    step_size : float, (d,) array, fit or multivariate normal
        The steps' standard deviation. Anything with a `cov` gives the covariance 2.38² / d × cov.
    n_chains : int
        By default 8, or one for each row of a (chain, d) init.
    n_warmup : int
        By default a tenth of n_steps, and at least 100.
    look_beyond : bool
        Whether to call log_target and g a little past the samples too, to find mass they missed.
    """
    n_kept = as_count(n_steps, "n_steps", minimum=MIN_DRAWS)
    n_skipped = as_count(max(100, n_kept // 10) if n_warmup is None else n_warmup, "n_warmup", 0)
    rng, target = np.random.default_rng(rng), LogDensity(log_target, "log_target", vectorized)
    x, log_p = read_starts(target, init, n_chains, n_kept, rng)
    scaled = read_step_size(step_size, x)

    samples, n_filled = np.empty((len(x), n_kept, *x.shape[1:])), 0
    block, n_total = max(1, BLOCK_SIZE // x.size), n_skipped + n_kept
    with np.errstate(all="ignore"):
        for t in range(0, n_total, block):
            n = min(block, n_total - t)
            steps = scaled(rng.standard_normal((n, *x.shape)))
            log_us = -rng.standard_exponential((n, len(x)))  # the logs of uniform numbers
            if vectorized:
                states = walk_together(target.one_step, x, log_p, steps, log_us)
            else:
                states = in_turn(walk, target, x, log_p, steps, log_us)
            kept = states[n_skipped - t :] if t < n_skipped else states  # drop the warm-up
            samples[:, n_filled : n_filled + len(kept)] = kept.swapaxes(0, 1)
            n_filled += len(kept)
    draws = samples.reshape(-1, *x.shape[1:])
    beyond = Stretch(draws).look(target, target, log_p) if look_beyond else NOT_LOOKED
    return MetropolisResult(samples, vectorized, hasattr(step_size, "cov"), _beyond=beyond)


@dataclass(frozen=True, repr=False, eq=False)
class MetropolisResult(Result):
    """The `samples` kept after warm-up, shape (chain, draw) or (chain, draw, d)."""

    _has_shaped_steps: bool = False

    @property
    def acceptance_rate(self) -> float:
        """The share of steps between kept draws that moved."""
        return float(self._moved.mean())

    @cached_property
    def ess(self) -> float:
        """The effective sample size of the worst coordinate."""
        return min(split_ess(in_safe_units(chains)[2]) for chains in self._coordinates)

    @cached_property
    def r_hat(self) -> float:
        """The split R-hat of the worst coordinate."""
        return max(split_r_hat(in_safe_units(chains)[2]) for chains in self._coordinates)

    def _mean(self, values: Array, beyond: Array) -> Estimate:
        """Dependent draws are worth ESS independent ones: the standard error is sd / sqrt(ESS)."""
        chains = values.reshape(self.samples.shape[:2])
        mean, ess = chains.mean(), split_ess(chains)
        std_err = chains.std(ddof=1) / math.sqrt(ess)
        unseen = caveats.unseen_shift(self._beyond, 0, beyond - mean, std_err)
        return Estimate(mean, std_err, caveats.for_chains(chains - mean, ess, unseen, self))

    def _points(self) -> Array:
        return self.samples.reshape(-1, *self.samples.shape[2:])

    @property
    def _coordinates(self) -> Array:
        return np.moveaxis(np.atleast_3d(self.samples), -1, 0)

    @cached_property
    def _moved(self) -> Any:
        return np.atleast_3d(self.samples[:, 1:] != self.samples[:, :-1]).any(axis=2)

    @cached_property
    def _sticky(self) -> str | None:
        return caveats.sticky(self._coordinates, self._moved)

    def __repr__(self) -> str:
        n_chains, n_draws = self.samples.shape[:2]
        return self._summary(
            f"Metropolis: {n_chains:,} × {n_draws:,} draws, acceptance rate "
            f"{self.acceptance_rate:.3f}, ESS {self.ess:,.0f}, R-hat {self.r_hat:.3f}"
        )
