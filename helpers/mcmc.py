"""Random-walk Metropolis (Metropolis et al., 1953)."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from helpers import caveats
from helpers.diagnostics import split_ess, split_r_hat
from helpers.errorbars import Estimate
from helpers.internal.arguments import Array, as_count
from helpers.internal.beyond import NOT_LOOKED
from helpers.internal.calling import Function, LogDensity
from helpers.internal.chain_arrays import MIN_DRAWS
from helpers.internal.facts import ChainFacts, describe_chains
from helpers.internal.looking import look_beyond_chains
from helpers.internal.rounding import in_safe_units
from helpers.internal.walks import read_starts, read_step_size, read_warmup, walk_in_turn
from helpers.results import Result

BLOCK_SIZE = 2**14  # random numbers drawn at once: a call per step would cost more than the step


def walk(log_target: Function, x: Any, log_p: float, steps: Any, log_us: Any) -> tuple[list, float]:
    """Advance one chain from x, where the log density is log_p.

    The random numbers are drawn beforehand: for each move a step, and the log of a uniform u.
    Returns the state after each move, and the last one's log density.
    """
    states = []
    for step, log_u in zip(steps, log_us, strict=True):
        proposed = x + step
        log_p_proposed = log_target(proposed)
        if log_u < log_p_proposed - log_p:  # the same as u < p(proposed) / p(x)
            x, log_p = proposed, log_p_proposed
        elif log_p_proposed != log_p_proposed:  # a quick test for NaN, which differs from itself
            raise FloatingPointError("log_target returned NaN")
        states.append(x)  # whether or not it moved
    return states, log_p


def walk_together(
    log_target: Function, x: Array, log_p: Array, steps: Array, log_us: Array
) -> tuple[Array, Array]:
    """The same for many chains at once. x and log_p have a row for each chain.

    steps[t], log_us[t] and the returned states[t] are for move t, and have those rows too.
    The log_target that `metropolis` passes in refuses NaN by itself.
    """
    x, log_p = x.copy(), log_p.copy()
    states = np.empty_like(steps)
    for t in range(len(steps)):
        proposed = x + steps[t]
        log_p_proposed = log_target(proposed)
        accept = log_us[t] < log_p_proposed - log_p
        movers = accept.nonzero()  # which chains accepted: quicker to index by than True and False
        x[movers] = proposed[movers]
        log_p[movers] = log_p_proposed[movers]
        states[t] = x
    return states, log_p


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
        log p, which need not be normalised. It takes n points, as (n,) or (n, d), and returns (n,).
    init : float, (d,) array, (chain, d) array or distribution
        One start for all chains, a start for each, or a distribution to draw starts from.
    n_steps : int
        How many states of each chain to keep. A whole number written as 1e6 is fine.
    step_size : float, (d,) array or Gaussian
        The steps' standard deviation, or one for each coordinate. Or give a Gaussian with about
        the target's shape, such as `fit_laplace` finds: steps then have its covariance, times
        2.38² / d, which is the most efficient multiple.
    n_chains : int
        By default 8, or one for each row of a (chain, d) init.
    n_warmup : int
        By default a tenth of n_steps, and at least 100.
    vectorized : bool
        False if log_target takes one point at a time. For a few long chains that is far faster,
        since NumPy is slow on tiny arrays.
    look_beyond : bool
        Whether to call log_target past the samples too, to find mass that they missed. That can
        give an estimate a caveat, and never changes its value or its error bar.
    rng : seed or generator
        Where the random numbers come from.
    """
    n_kept = as_count(n_steps, "n_steps", minimum=MIN_DRAWS)
    n_skipped = read_warmup(n_warmup, n_kept)
    rng = np.random.default_rng(rng)
    target = LogDensity(log_target, "log_target", vectorized)
    x, log_p = read_starts(target, init, n_chains, n_kept, rng)  # each has a row for each chain
    make_steps = read_step_size(step_size, x)  # a function: standard normal numbers in, steps out

    point_shape = x.shape[1:]  # () for a number, (d,) for a vector
    samples = np.empty((len(x), n_kept, *point_shape))
    moves_per_block = max(1, BLOCK_SIZE // x.size)
    # Moves are numbered so that those of the warm-up are negative, and the kept ones count from 0.
    for start in range(-n_skipped, n_kept, moves_per_block):
        end = min(start + moves_per_block, n_kept)
        steps = make_steps(rng.standard_normal((end - start, *x.shape)))
        log_us = -rng.standard_exponential((end - start, len(x)))  # as log(uniform), but quicker
        with np.errstate(all="ignore"):  # a density may well take log(0), to get -inf
            if vectorized:
                states, log_p = walk_together(target.at_batch, x, log_p, steps, log_us)
            else:  # call `walk` for each chain in turn
                states, log_p = walk_in_turn(walk, target, x, log_p, steps, log_us)
        x = states[-1].copy()

        if end > 0:
            first_kept = max(start, 0)
            kept = states[first_kept - start :]
            samples[:, first_kept:end] = kept.swapaxes(0, 1)  # (move, chain) becomes (chain, move)

    # That is the whole method. The rest gathers evidence on whether to trust its error bars.
    beyond = look_beyond_chains(target, samples, log_p) if look_beyond else NOT_LOOKED
    return MetropolisResult(
        samples=samples,
        vectorized=vectorized,
        _has_shaped_steps=hasattr(step_size, "cov"),  # only a Gaussian has a covariance
        _beyond=beyond,
    )


@dataclass(frozen=True, repr=False, eq=False)
class MetropolisResult(Result):
    """The `samples` kept after warm-up, shape (chain, draw) or (chain, draw, d).

    `estimate` and `quantile` come from `Result`, in results.py. They use the methods `_points` and
    `_mean` below.
    """

    _has_shaped_steps: bool = False  # whether step_size was a Gaussian, so advice can allow for it

    @property
    def acceptance_rate(self) -> float:
        """The share of steps between kept draws that moved."""
        return float(self._moved.mean())

    @cached_property
    def ess(self) -> float:
        """How many independent samples the draws are worth, for the worst coordinate."""
        return min(split_ess(in_safe_units(chains)) for chains in self._coordinates)

    @cached_property
    def r_hat(self) -> float:
        """The spread of all the draws over that within half a chain, for the worst coordinate.

        It is near 1 if the halves of all the chains agree. Above 1.1, they have not settled.
        """
        return max(split_r_hat(in_safe_units(chains)) for chains in self._coordinates)

    def _points(self) -> Array:
        """All the draws, one chain after another."""
        point_shape = self.samples.shape[2:]
        return self.samples.reshape(-1, *point_shape)

    def _mean(self, values: Array, values_beyond: Array) -> Estimate:
        """Dependent draws are worth ESS independent ones: the standard error is sd / sqrt(ESS).

        `values` are a function's at the draws. `values_beyond` serve only the caveat.
        """
        n_chains, n_draws = self.samples.shape[:2]
        chains = values.reshape(n_chains, n_draws)
        mean = chains.mean()
        ess = split_ess(chains)
        std_err = float(chains.std(ddof=1)) / math.sqrt(ess)

        facts = self._facts  # worked out before `chains - mean` is, to save memory
        doubt = self._doubt_about_mean(mean, std_err, values_beyond)
        return Estimate(mean, std_err, caveats.for_chains(chains - mean, ess, doubt, facts))

    @property
    def _coordinates(self) -> Array:
        """The samples as (d, chain, draw), where d is 1 if the variable is a number."""
        if self.samples.ndim == 2:
            return self.samples[np.newaxis]
        return self.samples.transpose(2, 0, 1)

    @cached_property
    def _moved(self) -> Any:
        """True wherever a draw differs from the one before; shape (chain, draw - 1)."""
        differs = self._coordinates[:, :, 1:] != self._coordinates[:, :, :-1]
        return differs.any(axis=0)

    @cached_property
    def _facts(self) -> ChainFacts:
        """What the caveat rules need to know about this run."""
        return describe_chains(
            self._coordinates, self._moved, self.r_hat, self._has_shaped_steps, self._beyond
        )

    def __repr__(self) -> str:
        n_chains, n_draws = self.samples.shape[:2]
        return self._summary(
            f"Metropolis: {n_chains:,} × {n_draws:,} draws, acceptance rate "
            f"{self.acceptance_rate:.3f}, ESS {self.ess:,.0f}, R-hat {self.r_hat:.3f}"
        )
