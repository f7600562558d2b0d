"""Self-normalised importance sampling: keep every proposal, and weight it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import softmax

from helpers import caveats
from helpers.errorbars import Estimate
from helpers.internal.arguments import Array, as_count, check_result_size
from helpers.internal.beyond import NOT_LOOKED
from helpers.internal.calling import Function, LogDensity
from helpers.internal.facts import WeightFacts
from helpers.internal.looking import look_beyond_weights
from helpers.internal.proposals import Proposal
from helpers.internal.rounding import equal_but_for_rounding
from helpers.internal.weighting import check_some_weight, heaviest_is_outermost
from helpers.results import Result


def importance_sample(
    log_target: Function,
    proposal: Any,
    n_samples: float,
    *,
    vectorized: bool = True,
    look_beyond: bool = True,
    rng: Any = None,
) -> ImportanceResult:
    """Draw S points x from the proposal q, and give each the weight p(x) / q(x).

    Parameters
    ----------
    log_target : function
        log p, which need not be normalised. It takes n points, as (n,) or (n, d), and returns (n,).
    proposal : distribution
        From SciPy, or any object with ``rvs(size, random_state)`` and a normalised ``logpdf``,
        or ``logpmf`` if it is discrete.
    n_samples : int
        S. A whole number written as a float, such as 1e6, is fine.
    vectorized : bool
        False if log_target takes one point at a time, and returns a float.
    look_beyond : bool
        Whether to call log_target past the samples too, to find mass that they missed. That can
        give an estimate a caveat, and never changes its value or its error bar.
    rng : seed or generator
        Where the random numbers come from.
    """
    S = as_count(n_samples, "n_samples", minimum=2)
    target = LogDensity(log_target, "log_target", vectorized)
    q = Proposal(proposal, np.random.default_rng(rng))
    numbers_per_sample = q.dimension + 2  # its coordinates, its weight and its log weight
    check_result_size(S * numbers_per_sample)

    x = q.draw(S)
    log_q = q.logpdf(x)
    log_weights = target(x) - log_q

    check_some_weight(log_weights)
    beyond, q_beyond = NOT_LOOKED, 0.0
    if look_beyond:
        beyond, q_beyond = look_beyond_weights(target, q, x, log_q, log_weights)
    return ImportanceResult(
        samples=x,
        vectorized=vectorized,
        log_weights=log_weights,
        heaviest_is_outermost=heaviest_is_outermost(log_q, log_weights),
        _beyond=beyond,
        _q_beyond=q_beyond,
    )


def weighted_mean(values: Array, weights: Array) -> tuple[float, float, Array]:
    """For weights that add up to 1: the estimate, its standard error, and that error's terms.

    The estimate's error is a sum with a term for each sample. The terms are nearly independent,
    so the sum of their squares estimates its variance.
    """
    mean = float(weights @ values)
    terms = weights * (values - mean)
    std_err = math.sqrt(terms @ terms)
    return mean, std_err, terms


@dataclass(frozen=True, repr=False, eq=False)
class ImportanceResult(Result):
    """Proposed `samples`, shape (n,) or (n, d), and their `log_weights`, log p - log q.

    `estimate` and `quantile` come from `Result`, in results.py. They use the methods `_points`,
    `_point_weights` and `_mean` below.
    """

    log_weights: Array
    heaviest_is_outermost: bool  # whether the heaviest sample lies far out in q's tails
    _q_beyond: float = 0.0  # the proposal's own mass beyond the samples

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
        # Z's standard error is sd(p/q) / sqrt(S), and log Z's is that divided by Z. Each
        # normalised weight is (p/q) / (S Z), so in terms of them the division is already done.
        S = len(self.weights)
        terms = self.weights - 1 / S
        std_err = math.sqrt(terms @ terms * S / (S - 1))

        # Equal weights mean that q has the target's shape, at least wherever we sampled.
        weights_are_equal = equal_but_for_rounding(self.log_weights)
        if weights_are_equal:
            std_err = 0.0

        masses = self._beyond.mass(self._log_z)
        unseen = caveats.unseen_mass(self._beyond.peak, masses, self._q_beyond, std_err)
        if weights_are_equal:
            caveat = caveats.for_equal_weights(unseen, self._facts())
        else:
            caveat = caveats.for_weights(terms, unseen, self._facts())
        return Estimate(self._log_z, std_err, caveat)

    @cached_property
    def _log_z(self) -> float:
        """Any sample's p/q is S Z times its normalised weight. The heaviest cannot underflow."""
        S = len(self.weights)
        return float(self.log_weights.max()) - math.log(S * self.weights.max())

    def _points(self) -> Array:
        """The samples that have any weight. g need not be defined at the others."""
        if self.weights.all():
            return self.samples
        return self.samples[self.weights > 0]

    def _point_weights(self) -> Array:
        if self.weights.all():
            return self.weights
        return self.weights[self.weights > 0]

    def _mean(self, values: Array, values_beyond: Array) -> Estimate:
        """The mean of g's `values`. Its values beyond the samples serve only for the caveat."""
        mean, std_err, terms = weighted_mean(values, self._point_weights())
        masses = self._beyond.mass(self._log_z)
        unseen = caveats.unseen_shift(self._beyond.peak, masses, values_beyond - mean, std_err)
        return Estimate(mean, std_err, caveats.for_weights(terms, unseen, self._facts()))

    def _facts(self) -> WeightFacts:
        """What the caveat rules need to know about this run."""
        return WeightFacts(
            weights=self.weights,
            weight_ess=self.weight_ess,
            heaviest_is_outermost=self.heaviest_is_outermost,
            is_discrete=np.issubdtype(self.samples.dtype, np.integer),
            has_looked=self._beyond.has_looked,
        )

    def __repr__(self) -> str:
        S = len(self.samples)
        return self._summary(
            f"Importance sampling: {S:,} samples, "
            f"effective sample size {self.weight_ess:,.0f} ({self.weight_ess / S:.1%})"
        )

    def __setstate__(self, saved: dict[str, Any]) -> None:
        """Python calls this to load a pickle. Some older ones have a flag for every sample."""
        if "_is_outer" in saved:
            heaviest = saved["log_weights"].argmax()
            saved["heaviest_is_outermost"] = bool(saved["_is_outer"][heaviest])
        vars(self).update(saved)
