"""Self-normalised importance sampling: keep every proposal, and weight it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import softmax

from helpers import caveats
from helpers.errorbars import Estimate, Result
from helpers.internal.arguments import Array, as_count, check_result_size
from helpers.internal.beyond import Beyond, just_beyond, look_beyond
from helpers.internal.calling import Function, LogDensity
from helpers.internal.proposals import Proposal
from helpers.internal.rounding import centre, equal_but_for_rounding


def importance_sample(
    log_target: Function,
    proposal: Any,
    n_samples: float,
    *,
    vectorized: bool = True,
    rng: Any = None,
) -> ImportanceResult:
    """Draw S points x from the proposal q, and give each the weight r = p(x) / q(x).

    Parameters
    ----------
    log_target : function
        The unnormalised log density: (n,) or (n, d) points to (n,), or with
        ``vectorized=False`` one point to a float.
    proposal : distribution
        From SciPy, or any object with ``rvs(size, random_state)`` and a normalised ``logpdf``.
    """
    S = as_count(n_samples, "n_samples", minimum=2)
    target = LogDensity(log_target, "log_target", vectorized)
    q = Proposal(proposal, np.random.default_rng(rng))
    check_result_size(S * (q.dimension + 2))

    x = q.draw(S)
    log_q = q.logpdf(x)
    log_weights = target(x) - log_q

    if log_weights.max() == -np.inf:
        raise ValueError(
            f"Every weight is zero: the proposal misses the target, as none of its {S:,} samples "
            "landed where log_target is finite. Move the proposal onto the target, or widen it."
        )
    is_outer = log_q < np.quantile(log_q[:1000], 0.1)
    beyond, q_beyond = _look(target, q, x, log_q, log_weights)
    return ImportanceResult(x, log_weights, vectorized, is_outer, beyond, q_beyond)


def weighted_mean(values: Array, weights: Array) -> tuple[float, float, Array]:
    """The estimate sum(weights * values), its standard error, and each sample's part in that."""
    mean, scale, z = centre(values, weights)  # values = mean + scale * z
    z *= weights
    return mean, scale * float(np.linalg.norm(z)), z


@dataclass(frozen=True, repr=False, eq=False)
class ImportanceResult(Result):
    """Proposed `samples`, shape (n,) or (n, d), and their `log_weights`, log p - log q."""

    samples: Array
    log_weights: Array
    vectorized: bool
    _is_outer: Any  # marks the tenth of the samples where q is lowest
    _beyond: Beyond
    _q_beyond: float  # the proposal's own mass beyond the samples

    @cached_property
    def weights(self) -> Array:
        """The weights, normalised to add up to 1."""
        return softmax(self.log_weights)

    @property
    def weight_ess(self) -> float:
        """The effective sample size: n for equal weights, 1 if one weight carries everything."""
        return float(1 / (self.weights @ self.weights))

    @property
    def heaviest_is_outermost(self) -> bool:
        """Whether the largest weight lies out in the proposal's tails."""
        return bool(self._is_outer[self.log_weights.argmax()])

    def estimate_log_z(self) -> Estimate:
        """The log of the target's integral, from Z = the mean of p/q."""
        S, z = len(self.weights), self.weights - 1 / len(self.weights)
        std_err = math.sqrt(z @ z * S / (S - 1))  # the relative error of Z is the error of log Z
        if equal_but_for_rounding(self.log_weights):  # wherever we sampled, q is the target
            std_err, z = 0.0, np.ones(S)
        excess = float(self._p_beyond.sum()) - self._q_beyond
        unseen = caveats.unseen_mass(excess, std_err)
        caveat = caveats.for_weights(z, self._is_outer, self.weight_ess, unseen)
        return Estimate(self._log_z, std_err, caveat)

    def _mean(self, values: Array, beyond: Array) -> Estimate:
        mean, std_err, z = weighted_mean(values, self.weights[self._counts])
        unseen = caveats.unseen_shift(self._p_beyond, beyond - mean, std_err)
        caveat = caveats.for_weights(z, self._is_outer[self._counts], self.weight_ess, unseen)
        return Estimate(mean, std_err, caveat)

    def _points(self) -> tuple[Array, Array]:
        return self.samples[self._counts], self._beyond.points

    def _points_below(self, values: Array, q: Any) -> Any:
        return np.quantile(values, q, weights=self.weights[self._counts], method="inverted_cdf")

    @cached_property
    def _counts(self) -> Any:
        return slice(None) if self.weights.all() else self.weights > 0

    @cached_property
    def _log_z(self) -> float:
        return float(self.log_weights.max()) - math.log(len(self.weights) * self.weights.max())

    @cached_property
    def _p_beyond(self) -> Array:
        return self._beyond.mass(self._beyond.log_p - self._log_z)

    def __repr__(self) -> str:
        n, effective = len(self.samples), self.weight_ess
        return self._summary(
            f"Importance sampling: {n:,} samples, "
            f"effective sample size {effective:,.0f} ({effective / n:.1%})"
        )


def _look(
    target: LogDensity, q: Proposal, x: Array, log_q: Array, log_weights: Array
) -> tuple[Beyond, float]:
    """What lies beyond the samples, and the proposal's own mass there."""
    lowest = log_q.min()
    beyond = look_beyond(target, x, q.logpdf, lambda y: q.density.or_zero(y) < lowest)
    q_beyond = float(beyond.mass(q.density.or_zero(beyond.points)).sum())
    if equal_but_for_rounding(log_weights):  # exact, unless the target ends just past the samples
        edge = just_beyond(x, q.distribution)
        at_edge = target.or_zero(edge) - q.density.or_zero(edge)
        if not equal_but_for_rounding(np.append(at_edge, log_weights[0])):
            q_beyond += 1 / len(x)
    return beyond, q_beyond
