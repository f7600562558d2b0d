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
from helpers.internal.facts import WeightFacts, describe_weights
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

    # That is the whole method. The rest gathers evidence on whether to trust its error bars.
    check_some_weight(log_weights)
    beyond, q_mass_beyond = NOT_LOOKED, 0.0  # points where no sample went, and q's mass out there
    if look_beyond:
        beyond, q_mass_beyond = look_beyond_weights(target, q, x, log_q, log_weights)
    return ImportanceResult(
        samples=x,
        vectorized=vectorized,
        log_weights=log_weights,
        heaviest_is_outermost=heaviest_is_outermost(log_q, log_weights),
        _beyond=beyond,
        _q_beyond=q_mass_beyond,
    )


def weighted_mean(values: Array, weights: Array) -> tuple[float, float, Array]:
    """The mean of values under weights that add up to 1, its standard error, and `terms`.

    Each sample adds one term to the mean's error: its weight, times how far its value is from the
    mean. The terms are nearly independent, so the sum of their squares estimates the variance.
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
    # These two serve only the caveats. If the sample with the largest weight lies far out in q's
    # tails, those tails are probably too light.
    heaviest_is_outermost: bool
    _q_beyond: float = 0.0  # the chance that a proposal would land beyond all these samples

    @cached_property
    def weights(self) -> Array:
        """The weights, normalised to add up to 1: exp(log_weights), divided by its sum."""
        return softmax(self.log_weights)

    @property
    def weight_ess(self) -> float:
        """The effective sample size: n for equal weights, 1 if one weight carries everything."""
        return float(1 / (self.weights @ self.weights))

    def estimate_log_z(self) -> Estimate:
        """The log of the target's integral, from Z = the mean of p/q."""
        S = len(self.weights)
        relative_weights = S * self.weights  # each p/q, divided by their mean, which is Z
        # A small error in log Z is the relative error in Z: that of the mean of these.
        std_err = float(relative_weights.std(ddof=1)) / math.sqrt(S)

        # Equal weights mean that q has the target's shape, at least wherever we sampled.
        weights_are_equal = equal_but_for_rounding(self.log_weights)
        if weights_are_equal:
            std_err = 0.0

        # A sentence, or None: has the target more mass beyond the samples than q has there?
        doubt = self._doubt_about_log_z(std_err, allowed_for=self._q_beyond)
        if weights_are_equal:
            caveat = caveats.for_equal_weights(doubt, self._facts)
        else:
            deviations = relative_weights - 1  # from their mean
            caveat = caveats.for_weights(deviations, doubt, self._facts)
        return Estimate(self._log_z, std_err, caveat)

    @cached_property
    def _log_z(self) -> float:
        """log(mean(p/q)), without another pass of exp over every sample.

        A normalised weight is (p/q) / (S Z), so any one sample gives Z = (p/q) / (S weight).
        We use the largest weight, since the others may have rounded to zero.
        """
        S = len(self.weights)
        largest = self.log_weights.argmax()
        return float(self.log_weights[largest]) - math.log(S * self.weights[largest])

    def _points(self) -> Array:
        """The samples that have any weight. The function to average may fail at the others."""
        if self.weights.min() > 0:
            return self.samples
        return self.samples[self.weights > 0]

    def _point_weights(self) -> Array:
        if self.weights.min() > 0:
            return self.weights
        return self.weights[self.weights > 0]

    def _mean(self, values: Array, values_beyond: Array) -> Estimate:
        """Average a function's `values` at the samples. `values_beyond` serve only the caveat."""
        mean, std_err, terms = weighted_mean(values, self._point_weights())
        doubt = self._doubt_about_mean(mean, std_err, values_beyond)
        return Estimate(mean, std_err, caveats.for_weights(terms, doubt, self._facts))

    def _masses_beyond(self) -> Array:
        """For `Result`: the mass found where no sample went, as a share of Z."""
        return self._beyond.mass(self._log_z)

    @cached_property
    def _facts(self) -> WeightFacts:
        """What the caveat rules need to know about this run."""
        return describe_weights(
            self.samples, self.weights, self.weight_ess, self.heaviest_is_outermost, self._beyond
        )

    def __repr__(self) -> str:
        S = len(self.samples)
        return self._summary(
            f"Importance sampling: {S:,} samples, "
            f"effective sample size {self.weight_ess:,.0f} ({self.weight_ess / S:.1%})"
        )

    def __setstate__(self, saved: dict[str, Any]) -> None:
        """Python calls this to load a saved result. It brings an older one up to date."""
        if "_is_outer" in saved:
            heaviest = saved["log_weights"].argmax()
            saved["heaviest_is_outermost"] = bool(saved["_is_outer"][heaviest])
        vars(self).update(saved)
