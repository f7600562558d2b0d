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
from helpers.internal.beyond import Beyond, look_beyond
from helpers.internal.calling import Function, LogDensity
from helpers.internal.rounding import centre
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
    step_size : float, (d,) array or fit
        The steps' standard deviation. A fit gives steps of covariance 2.38² / d × fit.cov.
    n_chains : int
        By default 8, or one for each row of a (chain, d) init.
    n_warmup : int
        By default a tenth of n_steps, and at least 100.
    """
    n_kept = as_count(n_steps, "n_steps", minimum=MIN_DRAWS)
    n_skipped = as_count(max(100, n_kept // 10) if n_warmup is None else n_warmup, "n_warmup", 0)
    rng, target = np.random.default_rng(rng), LogDensity(log_target, "log_target", vectorized)
    x, log_p = read_starts(target, init, n_chains, n_kept, rng)
    scaled = read_step_size(step_size, x)

    samples = np.empty((len(x), n_kept, *x.shape[1:]))
    block = max(1, BLOCK_SIZE // x.size)
    with np.errstate(all="ignore"):
        for t in range(-n_skipped, n_kept, block):  # the warm-up runs at negative times
            n = min(block, n_kept - t)
            steps = scaled(rng.standard_normal((n, *x.shape)))
            log_us = -rng.standard_exponential((n, len(x)))  # the logs of uniform numbers
            if vectorized:
                states = walk_together(target.one_step, x, log_p, steps, log_us)
            else:
                states = in_turn(walk, target, x, log_p, steps, log_us)
            samples[:, max(t, 0) : max(t + n, 0)] = states[max(-t, 0) :].swapaxes(0, 1)
    beyond = look_beyond(target, samples.reshape(-1, *x.shape[1:]), target)
    return MetropolisResult(samples, vectorized, beyond)


@dataclass(frozen=True, repr=False, eq=False)
class MetropolisResult(Result):
    """The `samples` kept after warm-up, shape (chain, draw) or (chain, draw, d)."""

    samples: Array
    vectorized: bool
    _beyond: Beyond

    @property
    def acceptance_rate(self) -> float:
        """The share of steps between kept draws that moved."""
        return float(self._rates.mean())

    @cached_property
    def ess(self) -> float:
        """The effective sample size of the worst coordinate."""
        return min(split_ess(centre(chains).z) for chains in self._coordinates)

    @cached_property
    def r_hat(self) -> float:
        """The split R-hat of the worst coordinate."""
        return max(split_r_hat(centre(chains).z) for chains in self._coordinates)

    def _mean(self, values: Array, beyond: Array) -> Estimate:
        """Dependent draws are worth ESS independent ones: the standard error is sd / sqrt(ESS)."""
        run = caveats.Chains(self._coordinates, self._rates, self.r_hat, self._beyond)
        mean, scale, z = centre(values.reshape(self.samples.shape[:2]))
        ess = split_ess(z)
        std_err = scale * float(z.std(ddof=1)) / math.sqrt(ess)
        unseen = caveats.unseen_shift(self._beyond.mass(self._beyond.log_p), beyond - mean, std_err)
        return Estimate(mean, std_err, caveats.for_chains(z, ess, unseen, run))

    def _points(self) -> tuple[Array, Array]:
        return self.samples.reshape(-1, *self.samples.shape[2:]), self._beyond.points

    @property
    def _coordinates(self) -> Array:
        return np.moveaxis(np.atleast_3d(self.samples), -1, 0)

    @cached_property
    def _rates(self) -> Array:
        return np.atleast_3d(self.samples[:, 1:] != self.samples[:, :-1]).any(axis=2).mean(axis=1)

    def __repr__(self) -> str:
        n_chains, n_draws = self.samples.shape[:2]
        return self._summary(
            f"Metropolis: {n_chains:,} × {n_draws:,} draws, acceptance rate "
            f"{self.acceptance_rate:.3f}, ESS {self.ess:,.0f}, R-hat {self.r_hat:.3f}"
        )
