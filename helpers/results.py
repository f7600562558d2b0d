"""What every sampler's result can do: estimate a mean or a quantile from its samples."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from helpers import caveats
from helpers.errorbars import Estimate
from helpers.internal.arguments import Array, as_finite
from helpers.internal.beyond import NOT_LOOKED, Beyond
from helpers.internal.calling import Function, UserFunction
from helpers.internal.probing import refuse_a_summary
from helpers.internal.quantiles import quantiles
from helpers.internal.rounding import Units


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """Samples to estimate from.

    Each sampler's result says how to average them, in `_mean`. It may also say which samples
    count, in `_points`, and how much, in `_point_weights`.
    """

    samples: Array
    vectorized: bool  # whether log_target took a batch of points, as g then will by default
    _beyond: Beyond = field(default=NOT_LOOKED, kw_only=True)  # mass found where no sample went

    def estimate(self, g: Function | None = None, *, vectorized: bool | None = None) -> Estimate:
        """The mean of g(x), by default of x. g is called as log_target was, unless you say."""
        values, values_beyond = self._evaluate(g, vectorized)
        if values.ndim == 1:
            return self._safe_mean(values, values_beyond)
        columns = range(values.shape[1])
        return Estimate.stack([self._safe_mean(values[:, k], values_beyond[:, k]) for k in columns])

    def quantile(
        self, q: ArrayLike, g: Function | None = None, *, vectorized: bool | None = None
    ) -> Estimate:
        """The value that g(x) is below with probability q. For a list q, a row for each."""
        shares = as_finite(q, "q")
        if shares.ndim > 1 or shares.size == 0 or shares.min() <= 0 or shares.max() >= 1:
            raise ValueError(f"q must be between 0 and 1, as in 0.5 or [0.025, 0.975], not {q!r}.")
        values, values_beyond = self._evaluate(g, vectorized)

        def at(share: float) -> Estimate:
            if values.ndim == 1:
                return self._quantile(share, values, values_beyond)
            columns = range(values.shape[1])
            found = [self._quantile(share, values[:, k], values_beyond[:, k]) for k in columns]
            return Estimate.stack(found)

        if shares.ndim == 0:
            return at(float(shares))
        return Estimate.stack([at(share) for share in shares])

    def _points(self) -> Array:
        """The samples that g is averaged over, as (n,) or (n, d)."""
        return self.samples

    def _point_weights(self) -> Array | None:
        """A weight for each of `_points`, or None if they count equally."""
        return None

    def _mean(self, values: Array, values_beyond: Array) -> Estimate:
        """The mean of one quantity, given its values at the points and beyond them."""
        raise NotImplementedError("Each sampler's result has its own.")

    def _doubt_about_mean(self, mean: float, std_err: float, values_beyond: Array) -> str | None:
        """A doubt, if the target's mass where no sample went would move a mean. Otherwise None."""
        masses = self._masses_beyond()
        return caveats.unseen_shift(self._beyond.peak, masses, values_beyond - mean, std_err)

    def _doubt_about_log_z(self, std_err: float, allowed_for: float = 0.0) -> str | None:
        """The same for log Z, whose estimate has already `allowed_for` some mass out there."""
        return caveats.unseen_mass(self._beyond.peak, self._masses_beyond(), allowed_for, std_err)

    def _masses_beyond(self) -> Array:
        """The target's mass at each point beyond the samples, where the samples' own is 1."""
        return self._beyond.mass()

    def _evaluate(self, g: Function | None, vectorized: bool | None) -> tuple[Array, Array]:
        """g at the samples, and at the points beyond them, where NaN marks a failure."""
        points = self._points()
        points_beyond = self._beyond.points.reshape(-1, *points.shape[1:])
        if g is None:
            return points.astype(float, copy=False), points_beyond

        if vectorized is None:
            vectorized = self.vectorized
        function = UserFunction(g, "g", vectorized)
        refuse_a_summary(g, points, vectorized)
        values = function(points)
        return values, function.where_possible(points_beyond, values.shape[1:])

    def _safe_mean(self, values: Array, values_beyond: Array) -> Estimate:
        """`_mean`, in units where squaring a huge or tiny value cannot go wrong."""
        weights = self._point_weights()
        typical = 0 if weights is None else int(weights.argmax())
        units = Units.safe_for(values, typical)
        with np.errstate(over="ignore"):
            scaled = self._mean(units.scale(values), units.scale(values_beyond))
        return Estimate(units.unscale(scaled.value), units.factor * scaled.std_err, scaled.caveat)

    def _quantile(self, q: float, values: Array, values_beyond: Array) -> Estimate:
        """The share of samples below the quantile is an average, whose error bar we convert."""
        weights = self._point_weights()
        quantile = float(quantiles(values, weights, [q])[0])

        def share_below(count_of_a_tie: int) -> Estimate:
            # heaviside gives 1 for a value below the quantile and 0 for one above. NaN stays NaN.
            is_below = np.heaviside(quantile - values, count_of_a_tie)
            is_below_beyond = np.heaviside(quantile - values_beyond, count_of_a_tie)
            return self._safe_mean(is_below, is_below_beyond)

        share = share_below(count_of_a_tie=1)
        has_many_ties = np.average(values == quantile, weights=weights) > share.std_err
        if has_many_ties:
            # The share jumps at this value, as with whole numbers. Either side may be in doubt.
            strict_share = share_below(count_of_a_tie=0)
            if strict_share.std_err > share.std_err:
                share = strict_share

        low, high = quantiles(values, weights, [q - 2 * share.std_err, q + 2 * share.std_err])
        two_errors = max(quantile - low, high - quantile) if has_many_ties else (high - low) / 2
        caveat = caveats.too_far_out(q, quantile, values)
        if caveat is None:
            caveat = share.caveat
        return Estimate(quantile, float(two_errors / 2), caveat)

    def _summary(self, heading: str) -> str:
        """A heading, and below it the mean of the samples."""
        mean = self.estimate()
        if np.size(mean.value) > 1:
            return f"{heading}\nmean:\n{mean}"
        return f"{heading}\nmean: {mean}"
