"""Two ways in which NumPy's integers mislead in silence: overflow, and negative indices."""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.internal.arguments import Array
from helpers.internal.probing import differ

N_TO_TRY = 256
N_COPIES = 32  # a function that is merely random will not give the same value for all of these
LONGEST_TABLE = 2**31


def are_whole(points: Array) -> bool:
    return np.issubdtype(points.dtype, np.integer)


def find_overflow(call: Callable[[Array], Array], points: Array, values: Array) -> Any:
    """A point whose value changes when it is given as a float, which cannot wrap round; or None."""
    rows = points.reshape(len(points), -1)
    first_few = np.arange(min(len(points), N_TO_TRY))
    chosen = np.concatenate([rows.argmax(axis=0), rows.argmin(axis=0), first_few])
    # A calculation that fits in smaller integers has room to spare, and need never see a float.
    if len(_changed_by(np.int32, call, points[chosen], values[chosen])) == 0:
        return None
    suspects = chosen[_changed_by(np.float64, call, points[chosen], values[chosen])]
    if len(suspects) == 0:
        return None

    copies = points[[suspects[0]] * N_COPIES]
    as_integers = call(copies).copy()
    try:
        as_floats = call(copies.astype(float))
    except Exception:
        return None
    is_random = differ(as_integers, as_integers[::-1]) or differ(as_floats, as_floats[::-1])
    if is_random or not differ(as_integers, as_floats):
        return None
    return copies[0]


def _changed_by(dtype: type, call: Callable[[Array], Array], points: Array, values: Array) -> Any:
    """The indices of the points whose values change when they are given in another type."""
    try:
        again = call(points.astype(dtype)).reshape(values.shape)
    except OverflowError:  # a constant is too large for that type
        return np.arange(len(points))
    except Exception:  # it needs integers, as a look-up does
        return np.arange(0)
    agrees = np.isclose(values, again, rtol=1e-4, atol=1e-6, equal_nan=True)
    return np.flatnonzero(~agrees.reshape(len(points), -1).all(axis=1))


def wraps_round(call: Callable[[Array], Array], sample: Array, points: Array) -> Any:
    """Which points fall before the start of a table that the function looks its values up in.

    Python reads table[-1] as the last entry, so the function's value there means nothing.
    """
    rows = points.reshape(len(points), -1)
    wraps = np.zeros(len(points), dtype=bool)
    for axis, own_value in enumerate(np.atleast_1d(sample)):
        if (rows[:, axis] < own_value).any():
            wraps |= rows[:, axis] < own_value + _table_start(call, sample, axis)
    return wraps


def _table_start(call: Callable[[Array], Array], sample: Array, axis: int) -> float:
    """How far along an axis the table starts from a sample, or -inf if there is no table.

    A table of n entries takes the indices -n to n - 1, so its real start is half-way along them.
    """

    def is_an_index(offset: int) -> bool:
        moved = np.atleast_1d(sample).copy()
        moved[axis] += offset
        try:
            with np.errstate(all="ignore"):
                call(moved.reshape(1, *np.shape(sample)))
        except IndexError:
            return False
        except Exception:  # any other failure says nothing about a table
            return True
        return True

    if is_an_index(-LONGEST_TABLE):
        return -np.inf
    n_below = _last_true(lambda steps: is_an_index(-steps))
    n_above = _last_true(is_an_index)
    half_way = (n_above - n_below + 1) // 2
    return min(half_way, 0)  # the sample itself is in the table


def _last_true(holds: Callable[[int], bool]) -> int:
    """The last whole number for which this holds, counting up from 0."""
    low, high = 0, 1
    while high < LONGEST_TABLE and holds(high):
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        if holds(middle):
            low = middle
        else:
            high = middle
    return low
