"""Arithmetic and rounding that hold up for very large and very small numbers."""

from __future__ import annotations

import math
from dataclasses import dataclass
from decimal import Decimal, localcontext

import numpy as np

from helpers.internal.arguments import Array

# Values can be squared and summed as they are if their spread is between these two,
SMALLEST_SAFE_SPREAD = 1e-50
LARGEST_SAFE_SPREAD = 1e50
# and is at least this share of their size.
SMALLEST_SAFE_SHARE = 1e-4

DIGITS_FOR_ANY_TWO_FLOATS = 700  # enough to write the largest and the smallest to one precision
PLAIN_EXPONENTS = range(-4, 6)  # other sizes are written with a power of ten


@dataclass(frozen=True)
class Units:
    """A way to measure values: value = origin + factor * scaled value.

    The halving in these methods keeps a difference of two huge floats from overflowing.
    """

    origin: float = 0.0
    factor: float = 1.0

    @staticmethod
    def safe_for(values: Array, typical: int = 0) -> Units:
        """Units in which these values can be squared and summed. Ordinary ones stay as they are.

        Measuring from the value at index `typical` keeps a tiny spread that sits on a large mean.
        """
        low, high = float(values.min()), float(values.max())
        origin = float(values.flat[typical])
        if low == high:
            return Units(origin)
        spread = high / 2 - low / 2
        if spread == 0:  # halving has rounded the smallest floats together
            spread = high - low
        if SMALLEST_SAFE_SPREAD + SMALLEST_SAFE_SHARE * abs(high) < spread < LARGEST_SAFE_SPREAD:
            return Units()
        return Units(origin, spread)

    def scale(self, values: Array) -> Array:
        if self == Units():
            return values
        return (values / 2 - self.origin / 2) / self.factor * 2

    def unscale(self, scaled: float) -> float:
        return float(2 * (self.origin / 2 + self.factor * (scaled / 2)))


def in_safe_units(values: Array) -> Array:
    """For a result that does not depend on the units, such as a correlation."""
    return Units.safe_for(values).scale(values)


def equal_but_for_rounding(logs: Array) -> bool:
    return bool(np.ptp(logs) < 1e-11 + 1e-14 * abs(logs.max()))


def touching_tolerance(log_c: float) -> float:
    """An envelope may touch its target, and rounding can then put it this far below, in logs."""
    return 1e-9 + 1e-13 * abs(log_c)


def format_pair(value: float, std_err: float, digits: int) -> str:
    """The error to `digits` significant figures, and the value to the same place."""
    if std_err < 0:
        raise ValueError(f"std_err cannot be negative, but it is {std_err}.")
    if not (math.isfinite(value) and math.isfinite(std_err)):
        return f"{value:g} ± {std_err:.{digits}g}"
    if std_err == 0:
        exact = f"{value:z}".removesuffix(".0")  # z writes -0 as 0
        return f"{exact} ± 0"

    with localcontext(prec=DIGITS_FOR_ANY_TWO_FLOATS + digits):
        error = Decimal(f"{std_err:.{digits - 1}e}")
        rounded = Decimal(value).quantize(error)
        exponent = max(abs(rounded), error).adjusted()
        if exponent in PLAIN_EXPONENTS:
            return f"{rounded:zf} ± {error:f}"
        return f"({rounded.scaleb(-exponent):zf} ± {error.scaleb(-exponent):f})e{exponent}"
