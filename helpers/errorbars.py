"""Estimates with error bars: from independent samples, and from any sampler's result."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers import caveats
from helpers.internal.arguments import Array, as_count, as_finite
from helpers.internal.calling import Function, UserFunction, refuse_a_summary
from helpers.internal.rounding import centre, format_pair


def independent_mean(values: Array) -> Estimate:
    """The mean of S independent values has the standard error sd / sqrt(S)."""
    S, (mean, scale, z) = len(values), centre(values)  # values = mean + scale * z
    sd = scale * float(np.sqrt(z @ z / (S - 1)))
    return Estimate(mean, sd / S**0.5, caveats.for_independent_samples(z))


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
    return _stack([independent_mean(column) for column in _columns(values)], values.shape[1:])


@dataclass(frozen=True, repr=False)
class Estimate:
    """A `value` and its `std_err`: floats, or arrays for several quantities.

    `caveat` is None, or says why the error bar may not deserve trust, and what to try.
    """

    value: Any
    std_err: Any
    caveat: str | None = None

    def to_str(self, digits: int = 2) -> str:
        digits = as_count(digits, "digits", minimum=1)
        return self._text(lambda value, std_err: format_pair(value, std_err, digits))

    def __repr__(self) -> str:
        return self.to_str()

    def __format__(self, spec: str) -> str:
        if "." not in spec and not spec.endswith(tuple("eEfFgG%")):  # at most an alignment
            return format(str(self), spec)
        return self._text(lambda value, std_err: f"{value:{spec}} ± {std_err:{spec}}")

    def __eq__(self, other: object) -> bool:
        fields = vars(self).values(), getattr(other, "__dict__", {}).values()
        return isinstance(other, Estimate) and all(map(np.array_equal, *fields))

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


class Result:
    """What all three samplers return. Each says how to average its own samples, in `_mean`."""

    samples: Array
    vectorized: bool

    def estimate(self, g: Function | None = None, *, vectorized: bool | None = None) -> Estimate:
        """The mean of g(x), by default of x. g is called as log_target was, unless you say."""
        values, beyond = self._values(g, vectorized)
        return _stack(list(map(self._mean, _columns(values), _columns(beyond))), values.shape[1:])

    def quantile(
        self, q: ArrayLike, g: Function | None = None, *, vectorized: bool | None = None
    ) -> Estimate:
        """The value that g(x) is below with probability q. For a list q, a row for each."""
        shares = as_finite(q, "q")
        if shares.ndim > 1 or not (shares.size and shares.min() > 0 and shares.max() < 1):
            raise ValueError(f"q must be between 0 and 1, as in 0.5 or [0.025, 0.975], not {q!r}.")
        values, beyond = self._values(g, vectorized)
        columns = list(zip(_columns(values), _columns(beyond), strict=True))
        found = [self._quantile(share, *column) for share in shares.flat for column in columns]
        return _stack(found, shares.shape + values.shape[1:])

    def _quantile(self, q: float, values: Array, beyond: Array) -> Estimate:
        """The share of samples below the quantile is an average, whose error bar we convert."""
        value = float(self._points_below(values, q))
        below = self._mean((values <= value).astype(float), np.heaviside(value - beyond, 1))
        low, high = self._points_below(values, (q + np.array([-2, 2]) * below.std_err).clip(0, 1))
        return Estimate(value, float(high - low) / 4, below.caveat)

    def _points_below(self, values: Array, q: Any) -> Any:
        return np.quantile(values, q)

    def _values(self, g: Function | None, vectorized: bool | None) -> tuple[Array, Array]:
        """g at the samples, and at the points beyond them, where NaN marks a failure."""
        points, beyond = self._points()
        if g is None:
            return points, beyond
        function = UserFunction(g, "g", self.vectorized if vectorized is None else vectorized)
        refuse_a_summary(g, points, function.vectorized)
        values = function(points)
        return values, function.where_possible(beyond, values.shape[1:])

    def _points(self) -> tuple[Array, Array]:
        raise NotImplementedError

    def _mean(self, values: Array, beyond: Array) -> Estimate:
        raise NotImplementedError

    def _summary(self, heading: str) -> str:
        mean = self.estimate()
        return heading + ("\nmean:\n" if np.size(mean.value) > 1 else "\nmean: ") + str(mean)


def _columns(values: Array) -> Iterator[Array]:
    return iter(np.atleast_2d(values.T))


def _stack(estimates: list[Estimate], shape: tuple[int, ...]) -> Estimate:
    """One estimate of several quantities, which names the first doubtful entry."""
    if not shape:
        return estimates[0]
    doubts = [(k, e.caveat) for k, e in zip(np.ndindex(shape), estimates, strict=True) if e.caveat]
    caveat = estimates[0].caveat
    if doubts and len(estimates) > 1:
        index, reason = doubts[0]
        others = f" (and {len(doubts) - 1} more)" if len(doubts) > 1 else ""
        caveat = f"For entry {', '.join(map(str, index))}{others}, {reason[0].lower()}{reason[1:]}"
    values, errors = np.transpose([(e.value, e.std_err) for e in estimates])
    return Estimate(values.reshape(shape), errors.reshape(shape), caveat)
