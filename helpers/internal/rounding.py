"""Arithmetic and rounding that hold up for very large and very small numbers."""

from decimal import Decimal, localcontext
from typing import NamedTuple

import numpy as np

from helpers.internal.arguments import Array


class Centred(NamedTuple):
    """Values written as mean + scale * z, with z of order 1 so that its powers cannot overflow."""

    mean: float
    scale: float
    z: Array


def centre(values: Array, weights: Array | None = None) -> Centred:
    low, high = float(values.min()), float(values.max())
    if low == high:
        return Centred(low, 0.0, np.zeros_like(values))
    scale = high / 2 - low / 2 or high - low
    # Measuring from a typical sample keeps a tiny spread that sits on a large mean.
    origin = float(values.flat[0] if weights is None else values[weights.argmax()])
    z = values / 2
    z -= origin / 2
    z /= scale
    offset = float(z.mean() if weights is None else weights @ z)
    z -= offset
    z *= 2
    return Centred(2 * (origin / 2 + scale * offset), scale, z)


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
