"""Rejection sampling: exact, independent samples from under an envelope c q(x)."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers import caveats
from helpers.errorbars import Estimate, Result
from helpers.internal.arguments import Array, as_count, as_number, check_result_size
from helpers.internal.calling import Function, LogDensity
from helpers.internal.proposals import BATCH_SIZE, Proposal
from helpers.internal.rounding import touching_tolerance


def accepts(log_p: Array, log_q: Array, log_c: float, log_u: Array) -> Any:
    """Whether each height u c q(x) is under the target p(x), for uniform numbers u."""
    return log_u < log_p - log_q - log_c


def propose_and_test(log_target: Function, q: Proposal, log_c: float, n: int, rng: Any) -> Any:
    """Draw n points x from q, and test each. The log of a uniform is minus an exponential."""
    x = q.draw(n)
    log_p = log_target(x)
    if log_p.max() == -np.inf:  # no height could be low enough
        return x, np.zeros(n, dtype=bool)
    log_q = q.logpdf(x)
    check_envelope(x, log_p - log_q, log_c)
    return x, accepts(log_p, log_q, log_c, log_u=-rng.standard_exponential(n))


def rejection_sample(
    log_target: Function,
    proposal: Any,
    log_bound: float,
    n_samples: float | None = None,
    *,
    n_proposals: float | None = None,
    max_proposals: float = 10**8,
    vectorized: bool = True,
    rng: Any = None,
) -> RejectionResult:
    """Propose and test until there are `n_samples`, or until `n_proposals` are spent.

    Parameters
    ----------
    log_target : function
        The unnormalised log density: (n,) or (n, d) points to (n,), or with
        ``vectorized=False`` one point to a float.
    proposal : distribution
        From SciPy, or any object with ``rvs(size, random_state)`` and ``logpdf`` or ``logpmf``.
    log_bound : float
        log c, such that ``log_target(x) <= log c + proposal.logpdf(x)`` everywhere.
    max_proposals : int
        Give up, with a RuntimeError, after this many proposals.
    """
    wanted, budget = _goal(n_samples, n_proposals, max_proposals)
    log_c, rng = as_number(log_bound, "log_bound"), np.random.default_rng(rng)
    target, q = LogDensity(log_target, "log_target", vectorized), Proposal(proposal, rng)
    check_result_size((wanted or 0) * q.dimension)

    kept, n_kept, n_spent = [], 0, 0
    for n in _batch_sizes(wanted or budget, budget):
        x, accept = propose_and_test(target, q, log_c, n, rng)
        kept.append(x.compress(accept, axis=0))
        n_kept, n_spent = n_kept + len(kept[-1]), n_spent + n
        if not wanted:
            check_result_size(budget * n_kept / n_spent * q.dimension)
        elif n_kept >= wanted:  # forget the proposals after the last one that was needed
            n_spent -= n - 1 - int(np.flatnonzero(accept)[wanted - n_kept - 1])
            break

    if wanted and n_kept < wanted:
        raise RuntimeError(
            f"Only {n_kept:,} of {n_spent:,} proposals were accepted (acceptance rate "
            f"{n_kept / n_spent:.2g}), short of the {wanted:,} samples wanted. Use a proposal "
            "closer to the target or a tighter log_bound, or raise max_proposals."
        )
    return RejectionResult(np.concatenate(kept)[:wanted], vectorized, n_spent, log_c)


@dataclass(frozen=True, repr=False, eq=False)
class RejectionResult(Result):
    """Accepted `samples`, shape (n,) or (n, d), and the `n_proposals` spent on them."""

    n_proposals: int
    log_bound: float

    @property
    def acceptance_rate(self) -> float:
        return len(self.samples) / self.n_proposals

    def estimate_log_z(self) -> Estimate:
        """The log of the target's integral, from Z = c * P(accept)."""
        accepted, rate = self._count(minimum=1), self.acceptance_rate
        fewer, verdict = min((accepted, "accepted"), (self.n_proposals - accepted, "rejected"))
        doubt = f"With {fewer} proposals {verdict}, this bar may be too small: make more proposals."
        caveat = doubt if fewer < caveats.MIN_TERMS else None
        return Estimate(self.log_bound + math.log(rate), math.sqrt((1 - rate) / accepted), caveat)

    def _points(self) -> Array:
        self._count(minimum=2)
        return self.samples

    def _count(self, minimum: int) -> int:
        if len(self.samples) < minimum:
            raise ValueError(
                f"{len(self.samples)} of {self.n_proposals:,} proposals were accepted, too few "
                "samples for an estimate: make more proposals, or bring them closer to the target."
            )
        return len(self.samples)

    def __repr__(self) -> str:
        heading = (
            f"Rejection sampling: {len(self.samples):,} of {self.n_proposals:,} proposals "
            f"accepted ({100 * self.acceptance_rate:.3g}%)"
        )
        return self._summary(heading) if len(self.samples) > 1 else heading


def _goal(n_samples: Any, n_proposals: Any, max_proposals: Any) -> tuple[int | None, int]:
    """How many samples are wanted, if that is fixed, and how many proposals may be spent."""
    if (n_samples is None) == (n_proposals is None):
        raise ValueError("Give exactly one of n_samples and n_proposals.")
    limit = as_count(max_proposals, "max_proposals", minimum=2)
    if n_proposals is None:
        return as_count(n_samples, "n_samples", minimum=2), limit
    budget = as_count(n_proposals, "n_proposals", minimum=2)
    if budget > limit:
        raise ValueError(
            f"n_proposals is {budget:,}, above the limit max_proposals = {limit:,}: raise that."
        )
    return None, budget


def _batch_sizes(first: int, budget: int) -> Iterator[int]:
    """Batches start small and grow, so that a small request stays cheap."""
    spent = 0
    while n := min(BATCH_SIZE, budget - spent, max(256, first, spent)):
        yield n
        spent += n


def check_envelope(x: Array, log_ratio: Array, log_c: float, name: str = "log_bound") -> None:
    worst = log_ratio.argmax()
    if log_ratio[worst] > log_c + touching_tolerance(log_c):
        raise ValueError(
            f"The envelope is below the target at x = {x[worst]}, so the samples would be wrong: "
            f"{name} is {log_c:.12g}, and must be at least {log_ratio[worst]:.12g}. If no "
            "bound is enough, use a proposal with heavier tails."
        )
