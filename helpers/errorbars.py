"""Estimates with error bars: from independent samples, and from any sampler's result."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from helpers import caveats
from helpers.internal.arguments import Array, as_count, as_finite
from helpers.internal.beyond import NOT_LOOKED, Beyond
from helpers.internal.calling import Function, UserFunction, refuse_a_summary
from helpers.internal.rounding import format_pair, in_safe_units, quantiles

_parts = attrgetter("value", "std_err", "caveat")


def independent_mean(values: Array) -> Estimate:
    """The mean of S independent values has the standard error sd / sqrt(S)."""
    S = len(values)
    mean = values.mean()
    std_err = values.std(ddof=1) / math.sqrt(S)
    return Estimate(mean, std_err, caveats.for_independent_samples(values - mean))


def estimate_mean(samples: ArrayLike) -> Estimate:
    """The mean of independent samples, shape (n,) or (n, k), with its standard error.

    >>> estimate_mean(range(100))
    49.5 ± 2.9
    """
    values = as_finite(samples, "samples")
    if values.ndim > 2:
        raise ValueError(f"samples must have shape (n,) or (n, k), not {values.shape}.")
    if values.size == 0 or len(np.atleast_1d(values)) < 2:
        found = "is only one sample" if values.size else "are no samples"
        raise ValueError(f"There {found}: an error bar needs at least two.")
    return Result(values, vectorized=True).estimate()


@dataclass(frozen=True, repr=False)
class Estimate:
    """A `value` and its `std_err`: floats, or arrays for several quantities.

    `caveat` is None, or says why the error bar may not deserve trust, and what to try.
    Of several quantities, `estimate[k]` is one, with its own caveat.
    """

    value: Any
    std_err: Any
    caveat: str | None = None

    def to_str(self, digits: int = 2) -> str:
        digits = as_count(digits, "digits", minimum=1)
        return self._text(lambda value, std_err: format_pair(value, std_err, digits))

    __repr__ = to_str
    __iter__ = None  # or indexing would make matplotlib take an estimate for a list of labels

    def __format__(self, spec: str) -> str:
        if re.fullmatch(r"(.?[<>^])?(?!0)\d*s?", spec):  # at most an alignment
            return format(str(self), spec)
        return self._text(lambda value, std_err: f"{value:{spec}} ± {std_err:{spec}}")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Estimate) and all(map(np.array_equal, _parts(self), _parts(other)))

    def __getitem__(self, index: Any) -> Estimate:
        each = getattr(self, "_caveats", np.full(np.shape(self.value), self.caveat, object))
        return _gather(self.value[index], self.std_err[index], each[index])

    def _text(self, write: Callable[[float, float], str]) -> str:
        values, errors = as_finite(self.value, "value"), as_finite(self.std_err, "std_err")
        if values.shape != errors.shape:
            raise ValueError(f"value has shape {values.shape}, but std_err has {errors.shape}.")
        rows = zip(np.atleast_1d(values), np.atleast_1d(errors), strict=True)
        text = "\n".join(",  ".join(map(write, *map(np.ravel, row))) for row in rows)
        return f"{text}\n  Caveat: {self.caveat}" if self.caveat else text


def errorbar_str(value: Any, std_err: ArrayLike | None = None, *, digits: int = 2) -> str:
    """Format a value and its error, or the mean of independent samples with any caveat.

    The error is rounded to `digits` significant figures, and the value to the same place.

    >>> errorbar_str(0.52871, 0.02843)
    '0.529 ± 0.028'
    """
    if std_err is None:
        return (value if isinstance(value, Estimate) else estimate_mean(value)).to_str(digits)
    return Estimate(value, std_err).to_str(digits)


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """Samples to estimate from. Unless they are independent, `_mean` says how to average them."""

    samples: Array
    vectorized: bool
    _beyond: Beyond = field(default=NOT_LOOKED, kw_only=True)
    _weights: ClassVar[Any] = None

    def estimate(self, g: Function | None = None, *, vectorized: bool | None = None) -> Estimate:
        """The mean of g(x), by default of x. g is called as log_target was, unless you say."""
        values, beyond = self._values(g, vectorized)
        return _stack(map(self._safe_mean, *np.atleast_2d(values.T, beyond.T)), values.shape[1:])

    def quantile(
        self, q: ArrayLike, g: Function | None = None, *, vectorized: bool | None = None
    ) -> Estimate:
        """The value that g(x) is below with probability q. For a list q, a row for each."""
        shares = as_finite(q, "q")
        if shares.ndim > 1 or not (shares.size and shares.min() > 0 and shares.max() < 1):
            raise ValueError(f"q must be between 0 and 1, as in 0.5 or [0.025, 0.975], not {q!r}.")
        values, beyond = self._values(g, vectorized)
        columns = list(zip(*np.atleast_2d(values.T, beyond.T), strict=True))
        found = [self._quantile(share, *column) for share in shares.flat for column in columns]
        return _stack(found, shares.shape + values.shape[1:])

    def _quantile(self, q: float, values: Array, beyond: Array) -> Estimate:
        """The share of samples below the quantile is an average, whose error bar we convert."""
        value = float(quantiles(values, self._weights, [q])[0])
        below = self._safe_mean(*(np.heaviside(value - x, 1) for x in (values, beyond)))
        if is_tied := np.average(values == value, weights=self._weights) > below.std_err:
            # The share jumps at this value, as with whole numbers. Either side may be in doubt.
            under = self._safe_mean(*(np.heaviside(value - x, 0) for x in (values, beyond)))
            below = max(below, under, key=lambda share: share.std_err)
        low, high = quantiles(values, self._weights, q + np.array([-2, 2]) * below.std_err)
        half_width = max(value - low, high - value) if is_tied else (high - low) / 2
        caveat = caveats.too_far_out(q, value, values) or below.caveat
        return Estimate(value, half_width / 2, caveat)

    def _safe_mean(self, values: Array, beyond: Array) -> Estimate:
        """`_mean`, with extreme values rescaled on the way in and restored on the way out."""
        typical = 0 if self._weights is None else int(self._weights.argmax())
        origin, unit, z = in_safe_units(values, typical)
        with np.errstate(over="ignore"):
            found = self._mean(z, (beyond - origin) / unit)
        value = 2 * (origin / 2 + unit * (found.value / 2))
        return Estimate(value, unit * found.std_err, found.caveat)

    def _values(self, g: Function | None, vectorized: bool | None) -> tuple[Array, Array]:
        """g at the samples, and at the points beyond them, where NaN marks a failure."""
        points = self._points()
        beyond = self._beyond.points.reshape(-1, *points.shape[1:])
        if g is None:
            return points.astype(float, copy=False), beyond
        function = UserFunction(g, "g", self.vectorized if vectorized is None else vectorized)
        refuse_a_summary(g, points, function.vectorized)
        values = function(points)
        return values, function.where_possible(beyond, values.shape[1:])

    def _points(self) -> Array:
        return self.samples

    def _mean(self, values: Array, beyond: Array) -> Estimate:
        return independent_mean(values)

    def _summary(self, heading: str) -> str:
        mean = self.estimate()
        return heading + ("\nmean:\n" if np.size(mean.value) > 1 else "\nmean: ") + str(mean)


def _stack(estimates: Iterable[Estimate], shape: tuple[int, ...]) -> Estimate:
    return _gather(*np.array(list(map(_parts, estimates)), object).T.reshape(3, *shape))


def _gather(values: Any, errors: Any, each: Any) -> Estimate:
    """One estimate from its entries. `each` holds their caveats, and the first is quoted."""
    if not np.ndim(values):
        return Estimate(float(values), float(errors), each)
    doubts, caveat = np.argwhere(each), next(each.flat, None)
    if len(doubts) and each.size > 1:
        reason, others = each[*doubts[0]], f" (and {len(doubts) - 1} more)" * (len(doubts) > 1)
        where = ", ".join(map(str, doubts[0]))
        caveat = f"For entry {where}{others}, {reason[0].lower()}{reason[1:]}"
    estimate = Estimate(np.array(values, float), np.array(errors, float), caveat)
    object.__setattr__(estimate, "_caveats", each)  # not a field, which replace() would copy
    return estimate
