"""Rejection sampling: exact, independent samples from under an envelope c q(x)."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers import caveats
from helpers.errorbars import Estimate, independent_mean
from helpers.internal.arguments import Array, as_number, check_result_size
from helpers.internal.beyond import NOT_LOOKED
from helpers.internal.budgets import batch_sizes, check_enough_accepted, read_budget
from helpers.internal.calling import Function, LogDensity
from helpers.internal.looking import look_above_envelope
from helpers.internal.proposals import Proposal
from helpers.internal.rounding import touching_tolerance
from helpers.results import Result


def accepts(log_p: Array, log_q: Array, log_c: float, log_u: Array) -> Any:
    """Whether each height u c q(x) is under the target p(x), for uniform numbers u."""
    return log_u < log_p - log_q - log_c


def check_envelope(x: Array, log_ratio: Array, log_c: float, name: str = "log_bound") -> None:
    """Refuse to go on if p/q is above c at any x. `name` is what the user calls log c."""
    worst = log_ratio.argmax()
    rounding = touching_tolerance(log_c)  # an envelope may touch the target exactly
    if log_ratio[worst] > log_c + rounding:
        raise ValueError(
            f"The envelope is below the target at x = {x[worst]}, so the samples would be wrong: "
            f"{name} is {log_c:.12g}, and must be at least {log_ratio[worst]:.12g}. If no "
            "bound is enough, use a proposal with heavier tails."
        )


def propose_and_test(
    log_target: Function, q: Proposal, log_c: float, n: int, rng: np.random.Generator
) -> tuple[Array, Any]:
    """Draw n points from q. Returns them, and True or False for each: whether it is accepted."""
    x = q.draw(n)
    log_p = log_target(x)
    if log_p.max() == -np.inf:  # the target is zero at all of them, so there is nothing to test
        return x, np.zeros(n, dtype=bool)
    log_q = q.logpdf(x)
    check_envelope(x, log_p - log_q, log_c)
    log_u = -rng.standard_exponential(n)  # the same as log(uniform), but quicker
    return x, accepts(log_p, log_q, log_c, log_u)


def sample_until(
    n_wanted: int, budget: int, log_target: Function, q: Proposal, log_c: float, rng: Any
) -> tuple[Array, int]:
    """Propose until n_wanted are accepted. Returns them, and how many proposals that took."""
    samples = np.empty((n_wanted, *q.point_shape), dtype=q.dtype)
    n_kept = 0
    n_spent = 0
    for n in batch_sizes(budget, at_least=n_wanted):
        x, is_accepted = propose_and_test(log_target, q, log_c, n, rng)
        accepted = x.compress(is_accepted, axis=0)  # the same as x[is_accepted], but quicker
        n_missing = n_wanted - n_kept
        if len(accepted) >= n_missing:
            samples[n_kept:] = accepted[:n_missing]
            # Counting the proposals after the last one needed would make the rate too low.
            last_needed = np.flatnonzero(is_accepted)[n_missing - 1]
            return samples, n_spent + int(last_needed) + 1
        samples[n_kept : n_kept + len(accepted)] = accepted
        n_kept += len(accepted)
        n_spent += n
    raise RuntimeError(
        f"Only {n_kept:,} of {n_spent:,} proposals were accepted (acceptance rate "
        f"{n_kept / n_spent:.2g}), short of the {n_wanted:,} samples wanted. Use a proposal "
        "closer to the target or a tighter log_bound, or raise max_proposals."
    )


def spend(budget: int, log_target: Function, q: Proposal, log_c: float, rng: Any) -> Array:
    """Make exactly `budget` proposals, and return those that are accepted."""
    batches = []
    n_kept = 0
    n_spent = 0
    for n in batch_sizes(budget, at_least=budget):  # small enough to fit in memory
        x, is_accepted = propose_and_test(log_target, q, log_c, n, rng)
        accepted = x.compress(is_accepted, axis=0)  # the same as x[is_accepted], but quicker
        batches.append(accepted)
        n_kept += len(accepted)
        n_spent += n
        n_expected = budget * n_kept / n_spent  # by the end, at this rate
        check_result_size(n_expected * q.dimension)
    return np.concatenate(batches)


def rejection_sample(
    log_target: Function,
    proposal: Any,
    log_bound: float,
    n_samples: float | None = None,
    *,
    n_proposals: float | None = None,
    max_proposals: float = 10**8,
    vectorized: bool = True,
    look_beyond: bool = True,
    rng: Any = None,
) -> RejectionResult:
    """Propose and test until there are `n_samples`, or until `n_proposals` are spent.

    Parameters
    ----------
    log_target : function
        log p, which need not be normalised. It takes n points, as (n,) or (n, d), and returns (n,).
    proposal : distribution
        q: from SciPy, or any object with ``rvs(size, random_state)`` and ``logpdf`` or ``logpmf``.
    log_bound : float
        log c, such that ``log_target(x) <= log c + proposal.logpdf(x)`` everywhere.
    n_samples, n_proposals : int
        Give one: how many to accept, or how many to propose. A whole number such as 1e6 is fine.
    max_proposals : int
        Give up, with a RuntimeError, after this many proposals.
    vectorized : bool
        False if log_target takes one point at a time, and returns a float.
    look_beyond : bool
        Whether to call log_target where no proposal went too, and refuse to go on if the envelope
        fails there. That never changes the samples.
    rng : seed or generator
        Where the random numbers come from.
    """
    log_c = as_number(log_bound, "log_bound")
    rng = np.random.default_rng(rng)
    target = LogDensity(log_target, "log_target", vectorized)
    q = Proposal(proposal, rng)
    n_wanted, budget = read_budget(n_samples, n_proposals, max_proposals, q.dimension)

    if n_wanted is None:
        samples = spend(budget, target, q, log_c, rng)
        n_spent = budget
    else:
        samples, n_spent = sample_until(n_wanted, budget, target, q, log_c, rng)

    # That is the whole method. But the envelope has been tested only where proposals landed.
    beyond = NOT_LOOKED
    if look_beyond and len(samples) >= 2:
        beyond = look_above_envelope(target, q, log_c, samples)
    return RejectionResult(
        samples=samples, vectorized=vectorized, n_proposals=n_spent, log_bound=log_c, _beyond=beyond
    )


@dataclass(frozen=True, repr=False, eq=False)
class RejectionResult(Result):
    """Accepted `samples`, shape (n,) or (n, d), and the `n_proposals` spent on them.

    `estimate` and `quantile` come from `Result`, in results.py. They use the methods `_points` and
    `_mean` below.
    """

    n_proposals: int
    log_bound: float

    @property
    def acceptance_rate(self) -> float:
        return len(self.samples) / self.n_proposals

    def estimate_log_z(self) -> Estimate:
        """The log of the target's integral, from Z = c * P(accept)."""
        n_accepted = len(self.samples)
        check_enough_accepted(n_accepted, self.n_proposals, minimum=1)
        rate = self.acceptance_rate
        log_z = self.log_bound + math.log(rate)
        # The rate's standard error is sqrt(rate (1 - rate) / n_proposals). For its log, divide
        # that by the rate, and use n_accepted = rate * n_proposals.
        std_err = math.sqrt((1 - rate) / n_accepted)

        usual = caveats.for_acceptance_rate(n_accepted, self.n_proposals - n_accepted)
        doubt = self._doubt_about_log_z(std_err)
        return Estimate(log_z, std_err, caveats.for_rejection(doubt, usual))

    def _mean(self, values: Array, values_beyond: Array) -> Estimate:
        """Average a function's `values` at the samples. `values_beyond` serve only the caveat."""
        plain = independent_mean(values)
        doubt = self._doubt_about_mean(plain.value, plain.std_err, values_beyond)
        return Estimate(plain.value, plain.std_err, caveats.for_rejection(doubt, plain.caveat))

    def _points(self) -> Array:
        """The samples, if there are enough of them to give an error bar."""
        check_enough_accepted(len(self.samples), self.n_proposals, minimum=2)
        return self.samples

    def __repr__(self) -> str:
        heading = (
            f"Rejection sampling: {len(self.samples):,} of {self.n_proposals:,} proposals "
            f"accepted ({100 * self.acceptance_rate:.3g}%)"
        )
        if len(self.samples) < 2:
            return heading
        return self._summary(heading)
