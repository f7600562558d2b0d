"""Experiments on a user's function, for mistakes that still give a result of the right shape."""

import warnings
from collections.abc import Callable
from enum import Enum, auto
from typing import Any

import numpy as np

from helpers.internal.arguments import Array

Batch = Callable[[Array], Array]

N_TRIES_FOR_NOISE = 3
N_COPIES = 32
N_CALLS = 12
# If each point has its own noise, the variance between calls is 1 / N_COPIES of that within one.
MAX_SHARED_NOISE = 1 / 3


class Fault(Enum):
    DEPENDS_ON_BATCH = auto()
    SHARES_NOISE = auto()


def differ(first: Array, second: Array) -> bool:
    """Whether two results differ by more than rounding."""
    if first.shape != second.shape:
        return True
    largest = np.abs(second[np.isfinite(second)]).max(initial=0)
    rounding = 1e-6 * largest + 1e-12
    return not np.allclose(first, second, rtol=0, atol=rounding, equal_nan=True)


def batch_fault(call: Batch, points: Array, values: Array, may_be_random: bool) -> Fault | None:
    """Repeat some points in a batch of another size: their values must not change.

    This catches w[0] meant as a coordinate, or np.sum with no axis. A g may use random numbers,
    as when it simulates new data, if each point has its own.
    """
    chosen = _points_to_repeat(points, values, may_be_random)
    repeated = call(points[chosen]).copy()
    if not differ(repeated, values[chosen]):
        return None
    if not may_be_random:
        return Fault.DEPENDS_ON_BATCH

    noisy_point = _find_noise(call, [(points, values), (points[chosen], repeated)])
    if noisy_point is None:
        return Fault.DEPENDS_ON_BATCH
    if _shares_noise(call, noisy_point):
        return Fault.SHARES_NOISE
    return None


def _points_to_repeat(points: Array, values: Array, may_be_random: bool) -> Any:
    """Indices for a batch in reverse order, whose size cannot be mistaken for any other length."""
    size = 3
    if may_be_random:  # noise may touch only a few points
        size = max(size, len(points) // 2)
    while size in points.shape or size in values.shape:
        size += 1
    is_finite = np.isfinite(values.reshape(len(values), -1)[:, 0])
    finite_first = np.argsort(~is_finite, stable=True)
    return np.resize(finite_first[:size], size)[::-1]


def _find_noise(call: Batch, earlier_calls: list[tuple[Array, Array]]) -> Array | None:
    """A point whose value changes when the very same batch is given again, if there is one."""
    for _ in range(N_TRIES_FOR_NOISE):
        for points, values in earlier_calls:
            again = call(points)
            if differ(again, values):
                changes = np.abs(again - values).reshape(len(points), -1).max(axis=1)
                return points[changes.argmax()]
    return None


def _shares_noise(call: Batch, point: Array) -> bool:
    copies = np.array([point] * N_COPIES)
    values = np.array([call(copies).copy() for _ in range(N_CALLS)])
    between_calls = values.mean(axis=1).var(axis=0)
    within_a_call = values.var(axis=1).mean(axis=0)
    is_noisy = np.ptp(values, axis=(0, 1)) > 0
    return bool(np.any(is_noisy & (between_calls > MAX_SHARED_NOISE * within_a_call)))


def refuse_a_summary(g: Callable, points: Array, vectorized: bool) -> None:
    """Refuse a g such as np.median, which was meant for the whole sample and not for each point."""
    try:
        with warnings.catch_warnings(action="ignore"):
            is_summary = _is_summary(g, points, vectorized)
    except Exception:  # calling g in earnest will report that
        return
    if not is_summary:
        return
    message = (
        "g summarises a whole batch, but estimate(g) does the averaging itself, and needs a "
        "value for each sample. For a median or an interval, use quantile: .quantile(0.5)."
    )
    if points.ndim > 1:
        message += " To combine one sample's coordinates, use axis=-1."
    raise ValueError(message)


def _is_summary(g: Callable, points: Array, vectorized: bool) -> bool:
    """A median or a variance takes a whole sample, in any order, and ignores its size."""

    def result(indices: Any) -> Array:
        return np.array(g(points[indices]), dtype=float)

    spread_out = np.linspace(0, len(points) - 1, 5).astype(int)
    forwards = result(spread_out)
    backwards = result(spread_out[::-1])
    five_copies = result([0] * 5)
    seven_copies = result([0] * 7)
    if differ(forwards, backwards) or differ(five_copies, seven_copies):
        return False
    if vectorized:
        return True
    # Given one number, a median returns that number, and so would silently give the mean.
    return points.ndim == 1 and g is not np.mean and np.allclose(five_copies, points[0])
