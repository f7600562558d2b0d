"""Estimates with error bars, and the simplest of them: the mean of independent samples."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers import caveats
from helpers.internal.arguments import Array, as_count, as_finite, as_floats
from helpers.internal.no_arithmetic import NoArithmetic
from helpers.internal.rounding import Units, format_pair

# A format that asks only for a width or an alignment, such as "" or ">12", and not for digits.
ALIGNMENT_ONLY = re.compile(
    r"(.?[<>^])?"  # perhaps left, right or centre, after a character to fill with
    r"([1-9][0-9]*)?"  # perhaps a width
    r"s?"  # perhaps s, for a string
)


def independent_mean(values: Array) -> Estimate:
    """The mean of S independent values has the standard error sd / sqrt(S)."""
    S = len(values)
    mean = values.mean()
    std_err = float(values.std(ddof=1)) / math.sqrt(S)
    return Estimate(mean, std_err, caveats.for_independent_samples(values - mean))


def estimate_mean(samples: ArrayLike) -> Estimate:
    """The mean of independent samples, with its standard error.

    `samples` has shape (n,), or (n, k) with a column for each of k quantities.

    >>> estimate_mean(range(100))
    49.5 ± 2.9
    """
    values = as_finite(samples, "samples")
    if values.ndim > 2:
        raise ValueError(f"samples must have shape (n,) or (n, k), not {values.shape}.")
    if values.size == 0:
        raise ValueError("There are no samples: an error bar needs at least two.")
    if values.ndim == 0 or len(values) == 1:
        raise ValueError("There is only one sample: an error bar needs at least two.")

    if values.ndim == 1:
        return _mean_of_one_quantity(values)
    return Estimate.stack([_mean_of_one_quantity(column) for column in values.T])


def _mean_of_one_quantity(values: Array) -> Estimate:
    """`independent_mean`, in units where squaring a huge or tiny value cannot go wrong."""
    units = Units.safe_for(values)
    scaled = independent_mean(units.scale(values))
    return Estimate(units.unscale(scaled.value), units.factor * scaled.std_err, scaled.caveat)


def errorbar_str(value: Any, std_err: ArrayLike | None = None, *, digits: int = 2) -> str:
    """Write a value and its error. Given one argument, write an estimate or the mean of samples.

    The error is rounded to `digits` significant figures, and the value to the same place.

    >>> errorbar_str(0.52871, 0.02843)
    '0.529 ± 0.028'
    """
    if std_err is not None:
        estimate = Estimate(as_finite(value, "value"), as_finite(std_err, "std_err"))
    elif isinstance(value, Estimate):
        estimate = value
    else:
        estimate = estimate_mean(value)
    return estimate.to_str(digits)


@dataclass(frozen=True, repr=False)
class Estimate(NoArithmetic):
    """A `value` and its `std_err`: floats for one quantity, or arrays for several.

    `caveat` is None, or says why the error bar may not deserve trust, and what to try.

    With several quantities, `entry_caveats` is an array that holds each one's own caveat, and
    `caveat` quotes the first of them. `estimate[k]` is entry k alone.

    Arithmetic would lose the error bar, so `NoArithmetic` refuses it. Calculate with `value`.
    """

    value: Any
    std_err: Any
    caveat: str | None = None
    entry_caveats: Any = field(default=None, compare=False)

    @staticmethod
    def stack(estimates: Sequence[Estimate]) -> Estimate:
        """Join estimates of one shape into a single estimate, as np.stack joins arrays."""
        values = np.array([estimate.value for estimate in estimates], dtype=float)
        std_errs = np.array([estimate.std_err for estimate in estimates], dtype=float)
        entry_caveats = np.stack([estimate._caveat_of_each_entry() for estimate in estimates])
        return Estimate(values, std_errs, caveats.for_all_entries(entry_caveats), entry_caveats)

    def __getitem__(self, index: Any) -> Estimate:
        if np.ndim(self.value) == 0:
            raise TypeError(
                "This estimate is of one number, so it has no entries: use .value and .std_err."
            )
        value = np.asarray(self.value, dtype=float)[index]
        std_err = np.asarray(self.std_err, dtype=float)[index]
        chosen_caveats = self._caveat_of_each_entry()[index]
        is_one_entry = np.ndim(value) == 0
        if is_one_entry:
            return Estimate(float(value), float(std_err), chosen_caveats)
        return Estimate(value, std_err, caveats.for_all_entries(chosen_caveats), chosen_caveats)

    def _caveat_of_each_entry(self) -> Any:
        """An array with the shape of `value`, in which each item is a caveat or None."""
        shape = np.shape(self.value)
        if self.entry_caveats is not None:
            # Use them only if they still fit: an estimate can be copied with one field changed.
            has_same_shape = self.entry_caveats.shape == shape
            if has_same_shape and caveats.for_all_entries(self.entry_caveats) == self.caveat:
                return self.entry_caveats
        return np.full(shape, self.caveat, dtype=object)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Estimate)
            and np.array_equal(self.value, other.value)
            and np.array_equal(self.std_err, other.std_err)
            and self.caveat == other.caveat
        )

    def to_str(self, digits: int = 2) -> str:
        """The estimate as text, with `digits` significant figures in its error."""
        digits = as_count(digits, "digits", minimum=1)

        def write_pair(value: float, std_err: float) -> str:
            return format_pair(value, std_err, digits)

        return self._text(write_pair)

    def __repr__(self) -> str:
        return self.to_str()

    def __format__(self, spec: str) -> str:
        """Python calls this for f"{estimate:.3f}", with spec = ".3f". It sets both numbers."""
        if ALIGNMENT_ONLY.fullmatch(spec):
            return format(self.to_str(), spec)

        def write_pair(value: float, std_err: float) -> str:
            return f"{value:{spec}} ± {std_err:{spec}}"

        return self._text(write_pair)

    def _text(self, write_pair: Callable[[float, float], str]) -> str:
        """A line for each entry of a vector, or for each row of a table, and then any caveat."""
        values = as_floats(self.value, "value")
        std_errs = as_floats(self.std_err, "std_err")
        if values.shape != std_errs.shape:
            raise ValueError(f"value has shape {values.shape}, but std_err has {std_errs.shape}.")

        values, std_errs = np.atleast_1d(values, std_errs)
        lines = []
        for row in range(len(values)):
            pairs = zip(values[row].flat, std_errs[row].flat, strict=True)
            lines.append(",  ".join(write_pair(value, std_err) for value, std_err in pairs))
        if self.caveat:
            lines.append(f"  Caveat: {self.caveat}")
        return "\n".join(lines)

    def __setstate__(self, saved: dict[str, Any]) -> None:
        """Python calls this to load a saved estimate. It brings an older one up to date."""
        if "_caveats" in saved:
            saved["entry_caveats"] = saved.pop("_caveats")
        vars(self).update(saved)
