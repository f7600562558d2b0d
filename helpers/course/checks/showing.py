"""Writes an input or a result on one short line, for a verdict."""

from typing import Any

import numpy as np

from helpers.course.checks.running import RNG

MAX_ENTRIES = 12  # of a larger array, only the ends are shown
MAX_PARTS = 4  # of a tuple
FEWEST_DIGITS = 7
MOST_DIGITS = 17  # enough to tell any two floats apart
NUMBER_KINDS = "biuf"  # NumPy's letters for Booleans, integers, unsigned integers and floats


def shown(value: Any) -> str:
    """Any value, as the student would recognise it. A function is known by its docstring."""
    if value is RNG:
        return "rng"
    if isinstance(value, str):
        return _short_repr(value)
    if isinstance(value, tuple):
        parts = [shown(part) for part in value[:MAX_PARTS]]
        if len(value) > MAX_PARTS:
            parts.append("...")
        return f"({', '.join(parts)})"
    if hasattr(value, "dist") and hasattr(value, "kwds"):  # a frozen SciPy distribution
        given = [shown(argument) for argument in value.args]
        given += [f"{name}={shown(argument)}" for name, argument in value.kwds.items()]
        return f"stats.{value.dist.name}({', '.join(given)})"
    if callable(value):
        return f"<{value.__doc__:.60}>" if value.__doc__ else "<function>"
    try:
        array = np.asarray(value)
    except ValueError:  # its parts have different shapes
        return _short_repr(value)
    if array.dtype.kind not in NUMBER_KINDS:
        return _short_repr(value)
    return _shown_numbers(array)


def _short_repr(value: Any) -> str:
    return f"{value!r:.80}"


def _shown_numbers(array: np.ndarray) -> str:
    is_cut = array.size > MAX_ENTRIES
    digits = FEWEST_DIGITS if is_cut else _digits_needed(array)
    formatter: Any = {"float_kind": lambda number: f"{number:.{digits}g}"}
    text = np.array2string(
        array, separator=", ", threshold=MAX_ENTRIES, edgeitems=2, formatter=formatter
    )
    one_line = " ".join(text.split())
    if is_cut:
        return f"{one_line} (shape {array.shape})"
    return one_line


def _digits_needed(array: np.ndarray) -> int:
    """Enough significant digits for unequal numbers to look unequal."""
    distinct = np.unique(array[np.isfinite(array)])
    for digits in range(FEWEST_DIGITS, MOST_DIGITS):
        written = {f"{number:.{digits}g}" for number in distinct}
        if len(written) == len(distinct):
            return digits
    return MOST_DIGITS
