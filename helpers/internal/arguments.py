"""Checks on the numbers that a user passes in."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]

BYTES_PER_NUMBER = 8
MAX_RESULT_BYTES = 10**9


def as_floats(values: Any, name: str) -> Array:
    """Convert to float64, refusing what NumPy would quietly turn into something else."""
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries: fill or remove them first.")
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} must be a rectangular array of real numbers.") from error
    is_numeric = array.dtype.kind in "biuf"  # boolean, integer, unsigned or float
    if is_numeric or all(isinstance(item, Real) for item in array.flat):
        return array.astype(float, copy=False)
    raise ValueError(f"{name} must be real numbers, not {values!r:.60}.")


def as_finite(values: Any, name: str) -> Array:
    """Convert to float64, refusing NaN and infinity."""
    array = as_floats(values, name)
    is_finite = np.isfinite(array)
    if is_finite.all():
        return array
    index = np.argwhere(~is_finite)[0]
    found = "NaN" if np.isnan(array[tuple(index)]) else "inf"
    if array.ndim > 0:
        found += f" at index {index.tolist()}"
    raise ValueError(f"{name} must be finite, but there is {found}.")


def as_number(value: Any, name: str) -> float:
    array = as_finite(value, name)
    if array.size != 1:
        raise ValueError(f"{name} must be one number, not an array of shape {array.shape}.")
    return array.item()


def as_count(value: Any, name: str, minimum: int) -> int:
    """Accept a whole number, even one written 1e6."""
    is_whole = isinstance(value, Real) and not isinstance(value, bool) and value % 1 == 0
    if not is_whole or value < minimum:
        raise ValueError(f"{name} must be a whole number, at least {minimum}, not {value!r}.")
    return int(value)


def check_result_size(n_numbers: float) -> None:
    n_bytes = BYTES_PER_NUMBER * n_numbers
    if n_bytes > MAX_RESULT_BYTES:
        raise ValueError(
            f"The result would take {n_bytes / 1e9:.3g} GB, and the limit is "
            f"{MAX_RESULT_BYTES / 1e9:g} GB: ask for fewer samples."
        )
