"""Arithmetic and rounding that hold up for very large and very small numbers."""

from decimal import Decimal, localcontext

import numpy as np
from numpy.typing import ArrayLike

from helpers.internal.arguments import Array


def in_safe_units(values: Array, typical: int = 0) -> tuple[float, float, Array]:
    """(origin, unit, z) with values = origin + unit * z, where z can be squared and summed.

    Ordinary values stay as they are. Measuring from a `typical` one keeps a tiny spread that
    sits on a large mean.
    """
    low, high = float(values.min()), float(values.max())
    unit = high / 2 - low / 2 or high - low or 1.0
    if low < high and 1e-50 + 1e-4 * abs(high) < unit < 1e50:
        return 0.0, 1.0, values
    origin = float(values.flat[typical])
    return origin, unit, (values / 2 - origin / 2) / unit * 2


def quantiles(values: Array, weights: Array | None, shares: ArrayLike) -> Array:
    """As np.quantile, in linear time with weights too: only the bin that holds each is sorted."""
    shares = np.clip(shares, 0, 1)
    if weights is None:
        return np.quantile(values, shares)
    edges = np.unique([*values[:: 1 + len(values) // 1000], values.min(), np.inf])
    below = np.append(0, np.histogram(values, edges, weights=weights)[0].cumsum())
    found = []
    for share in shares * below[-1]:
        k = max(1, below.searchsorted(share))
        inside = (values >= edges[k - 1]) & (values < edges[k])
        rest = np.clip((share - below[k - 1]) / weights[inside].sum(), 0, 1)
        found += [np.quantile(values[inside], rest, weights=weights[inside], method="inverted_cdf")]
    return np.array(found)


def equal_but_for_rounding(logs: Array) -> bool:
    return bool(np.ptp(logs) < 1e-11 + 1e-14 * abs(logs.max()))


def touching_tolerance(log_c: float) -> float:
    """An envelope may touch its target, and rounding can then put it this far below, in logs."""
    return 1e-9 + 1e-13 * abs(log_c)


def format_pair(value: float, std_err: float, digits: int) -> str:
    if std_err < 0:
        raise ValueError(f"std_err cannot be negative, but it is {std_err}.")
    if std_err == 0:
        return f"{float(value) + 0.0}".removesuffix(".0") + " ± 0"
    with localcontext(prec=700 + digits):  # enough to hold any two floats side by side
        error = Decimal(f"{std_err:.{digits - 1}e}")
        rounded = Decimal(value).quantize(error)
        exponent = max(abs(rounded), error).adjusted()
        if -5 < exponent < 6:
            return f"{rounded:zf} ± {error:f}"
        return f"({rounded.scaleb(-exponent):zf} ± {error.scaleb(-exponent):f})e{exponent}"
