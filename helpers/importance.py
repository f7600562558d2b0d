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
from helpers.internal.beyond import NOT_LOOKED, Beyond, Stretch
from helpers.internal.calling import Function, LogDensity
from helpers.internal.proposals import Proposal, draw
from helpers.internal.rounding import equal_but_for_rounding


def importance_sample(
    log_target: Function,
    proposal: Any,
    n_samples: float,
    *,
    vectorized: bool = True,
    look_beyond: bool = True,
    rng: Any = None,
) -> ImportanceResult:
    """Draw S points x from the proposal q, and give each the weight r = p(x) / q(x).

    Parameters
    ----------
    log_target : function
        The unnormalised log density: (n,) or (n, d) points to (n,), or with
        ``vectorized=False`` one point to a float.
    proposal : distribution
        From SciPy, or any object with ``rvs(size, random_state)`` and a normalised ``logpdf``,
        or ``logpmf`` if it is discrete.
    look_beyond : bool
        Whether to call log_target and g a little past the samples too, to find mass they missed.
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
            "landed where log_target is finite. Move the proposal onto the target, or widen it. A "
            "discrete target needs a discrete proposal."
        )
    is_outer = bool(log_q[log_weights.argmax()] < np.quantile(log_q[:1000], 0.1))
    beyond, q_beyond = _look(target, q, x, log_q, log_weights) if look_beyond else (NOT_LOOKED, 0)
    return ImportanceResult(x, vectorized, log_weights, is_outer, q_beyond, _beyond=beyond)


def weighted_mean(values: Array, weights: Array) -> tuple[float, float, Array]:
    """For weights that add up to 1: the estimate, its standard error, and that error's terms."""
    mean = float(weights @ values)
    terms = weights * (values - mean)
    std_err = math.sqrt(terms @ terms)
    return mean, std_err, terms


@dataclass(frozen=True, repr=False, eq=False)
class ImportanceResult(Result):
    """Proposed `samples`, shape (n,) or (n, d), and their `log_weights`, log p - log q."""

    log_weights: Array
    heaviest_is_outermost: bool  # it lies among the tenth of the samples where q is lowest
    _q_beyond: float = 0.0  # the proposal's own mass beyond the samples

    def __setstate__(self, saved: dict[str, Any]) -> None:
        if "_is_outer" in saved:  # a pickle of format 2
            saved["heaviest_is_outermost"] = bool(saved["_is_outer"][saved["log_weights"].argmax()])
        vars(self).update(saved)

    @cached_property
    def weights(self) -> Array:
        """The weights, normalised to add up to 1."""
        return softmax(self.log_weights)

    @property
    def weight_ess(self) -> float:
        """The effective sample size: n for equal weights, 1 if one weight carries everything."""
        return float(1 / (self.weights @ self.weights))

    def estimate_log_z(self) -> Estimate:
        """The log of the target's integral, from Z = the mean of p/q."""
        S, z = len(self.weights), self.weights - 1 / len(self.weights)
        std_err = math.sqrt(z @ z * S / (S - 1))  # the relative error of Z is the error of log Z
        if equal_but_for_rounding(self.log_weights):  # wherever we sampled, q is the target
            std_err, z = 0.0, np.full(S, float(self._beyond.has_looked))
        unseen = caveats.unseen_mass(self._beyond, self._log_z, self._q_beyond, std_err)
        return Estimate(self._log_z, std_err, caveats.for_weights(z, unseen, self))

    def _mean(self, values: Array, beyond: Array) -> Estimate:
        mean, std_err, z = weighted_mean(values, self._weights)
        unseen = caveats.unseen_shift(self._beyond, self._log_z, beyond - mean, std_err)
        return Estimate(mean, std_err, caveats.for_weights(z, unseen, self))

    def _points(self) -> Array:
        return self.samples[self._counts]

    @cached_property
    def _weights(self) -> Array:
        return self.weights[self._counts]

    @cached_property
    def _counts(self) -> Any:
        return slice(None) if self.weights.all() else self.weights > 0

    @cached_property
    def _log_z(self) -> float:
        return float(self.log_weights.max()) - math.log(len(self.weights) * self.weights.max())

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
    log_f, lowest, top = q.density.or_zero, log_q.min(), log_weights.argmax()
    stretch = Stretch(x, is_rarer=lambda y: log_f(y) < lowest)
    heavy = [top, *np.flatnonzero(log_weights[:2000] > log_weights[top] - 5)]
    beyond = stretch.look(target, q.logpdf, log_weights[heavy] + log_q[heavy])
    q_beyond = np.exp(stretch.log_shares + log_f(stretch.y) - log_f(stretch.x)).sum()
    if equal_but_for_rounding(log_weights):  # exact, unless the target ends just past the samples
        more = draw(q.distribution, 2**15, rng=0)
        is_outside = ((more < x.min(axis=0)) | (more > x.max(axis=0))).reshape(len(more), -1)
        edge = more[is_outside.any(axis=1)][:90]
        at_edge = target.or_zero(edge) - log_f(edge)
        if not equal_but_for_rounding(np.append(at_edge, log_weights[0])):
            q_beyond += 1 / len(x)
    return beyond, q_beyond
