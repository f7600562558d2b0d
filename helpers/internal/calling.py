"""Calls a user's functions, so that a mistake in one is never silently misread."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from helpers.internal.arguments import Array, as_floats, check_result_size

Function = Callable[[Any], Any]
ANY_ERROR = (Exception, SystemExit)


@dataclass
class UserFunction:
    """A user's function, made to take n points and return a checked (n,) or (n, k) array."""

    function: Function
    name: str
    vectorized: bool
    advises: bool = True
    batch_size: int = 2**11  # a likelihood holds this many numbers for each row of its data
    probed: bool = False
    may_be_random = True

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise ValueError(f"{self.name} must be a function, not {self.function!r:.60}.")

    def __call__(self, points: Array) -> Array:
        values = self._in_batches(points)
        finite = np.isfinite(values).reshape(len(values), -1).all(axis=1)
        if not finite.all():
            raise ValueError(
                f"{self.name} returned {values[finite.argmin()]} at x = {points[finite.argmin()]}: "
                "an estimate needs a finite value at every sample."
            )
        return values

    def where_possible(self, points: Array, shape: tuple, errors: tuple = ANY_ERROR) -> Array:
        """For points that we chose, which may be anywhere: NaN where the function fails."""
        if len(points):
            with suppress(*errors), warnings.catch_warnings(action="ignore"):
                return replace(self, advises=False, probed=True)._in_batches(points)
        if len(points) < 2:
            return np.full((len(points), *shape), np.nan)
        halves = np.array_split(points, 2)
        return np.concatenate([self.where_possible(half, shape, errors) for half in halves])

    def _in_batches(self, points: Array) -> Array:
        size = self.batch_size
        # np.log(x > 6), and the unused branch of np.where, are ordinary ways to write a density.
        with np.errstate(all="ignore"):
            first = self.batch(points[:size])
            check_result_size(len(points) * first[0].size)
            values = np.empty((len(points), *first.shape[1:]))
            values[:size] = first
            if self.vectorized and not self.probed:
                self._probe(points[:size], values[:size])
            for start in range(size, len(points), size):
                values[start : start + size] = self.batch(points[start : start + size])
        return values

    def batch(self, points: Array) -> Array:
        own = points.copy()  # the function may change its argument, as in x -= 6
        try:
            if self.vectorized:
                returned = self.function(own)
            else:
                returned = [self._at(x) for x in (own.tolist() if own.ndim == 1 else own)]
        except Exception as error:
            if advice := self._advice(points, error):
                raise ValueError(f"{self.name} raised {error!r}.{advice}") from error
            raise
        is_float_array = type(returned) is np.ndarray and returned.dtype.char == "d"
        if is_float_array and returned.shape == (len(points),):  # kept quick, for Metropolis
            return returned
        return self._shaped(returned, points)

    def _at(self, x: Any) -> Any:
        try:
            return self.function(x)
        except Exception as error:
            error.add_note(f"{self.name} raised this at x = {x}.")
            raise

    def _shaped(self, returned: Any, points: Array) -> Array:
        values = as_floats(returned, f"What {self.name} returns")
        if values.ndim == 0 and len(points) == 1:  # SciPy squeezes a batch of one
            values = values.reshape(1)
        if values.ndim not in (1, 2) or len(values) != len(points):
            raise self._refusal(f"returned shape {values.shape}", points)
        return values

    def _probe(self, points: Array, values: Array) -> None:
        """Repeat some points in a batch of another size: their values must not change.

        This catches w[0] meant as a coordinate, or np.sum with no axis, even when the shape
        of the result happens to be right.
        """
        n = max(3, len(points) // 2) if self.may_be_random else 3
        size = next(size for size in range(n, n + 4) if size not in (*points.shape, *values.shape))
        finite_first = np.argsort(~np.isfinite(values.reshape(len(values), -1)[:, 0]), stable=True)
        chosen = np.resize(finite_first[:size], size)[::-1]
        again = self.batch(points[chosen]).copy()
        if _differ(again, values[chosen]):
            self._allow_own_noise((points, values), (points[chosen], again))
        self.probed = bool((points != points[0]).any())  # equal points prove little

    def _allow_own_noise(self, *calls: tuple[Array, Array]) -> None:
        """A g may use random numbers, as when it simulates new data, if each point has its own."""
        for points, values in calls * 3 * self.may_be_random:
            if _differ(again := self.batch(points), values):
                break
        else:
            raise self._refusal("gave a point different values in different batches", calls[0][0])
        noisiest = np.abs(again - values).reshape(len(points), -1).max(axis=1).argmax()
        copies = np.array([self.batch(points[[noisiest] * 32]).copy() for _ in range(12)])
        between, within = copies.mean(axis=1).var(axis=0), copies.var(axis=1).mean(axis=0)
        if (between > within / 3)[np.ptp(copies, axis=(0, 1)) > 0].any():  # chance gives 1/32
            raise ValueError(
                f"{self.name} shares a random number across a batch, so its noise would not "
                "average out. Draw one for each point, with size=, as in rng.normal(size=len(x))."
            )

    def _refusal(self, problem: str, points: Array) -> ValueError:
        return ValueError(
            f"{self.name} {problem}. Given points of shape {points.shape}, it must return a result "
            f"for each, along the first axis, from that point alone.{self._advice(points)}"
        )

    def _advice(self, points: Array, error: Exception | None = None) -> str:
        """The other way of calling the function, if that is tried and works."""
        if not self.advises:
            return ""
        way = "one point at a time" if self.vectorized else "a batch of points"
        other = replace(self, vectorized=not self.vectorized, advises=False, probed=False)
        try:
            other._in_batches(points)
        except Exception as second:  # the first error may be hiding a slip of another kind
            if error and self.vectorized and type(second) is not type(error):
                error.add_note(f"Given {way}, {self.name} raises {second!r}.")
            return ""
        return f" It works on {way}: pass vectorized={other.vectorized}."


class LogDensity(UserFunction):
    """A user's log density: one number per point, which may be -inf but not NaN or +inf."""

    may_be_random = False

    def __post_init__(self) -> None:
        super().__post_init__()
        owner, name = getattr(self.function, "__self__", 0), getattr(self.function, "__name__", "")
        if name in ("pdf", "pmf") and hasattr(owner, f"log{name}"):
            raise ValueError(f"{self.name} must be a log density: pass log{name}, not {name}.")

    def __call__(self, points: Array) -> Array:
        return self._checked(points, self._in_batches(points))

    def one_step(self, points: Array) -> Array:
        """The same with less overhead, for a loop that has silenced NumPy's warnings."""
        return self._checked(points, self.batch(points))

    def or_zero(self, points: Array, errors: tuple = ANY_ERROR) -> Array:
        """For points that we chose: where it fails or is not a number, the density is zero."""
        values = self.where_possible(points, (), errors)
        return np.where(values < np.inf, values, -np.inf)

    def at_starts(self, starts: Array) -> Array:
        log_p = self(starts)
        if log_p.min() == -np.inf:
            raise ValueError(
                f"The density is zero at the start x = {starts[log_p.argmin()]}: "
                "start where log_target is finite."
            )
        return log_p

    def _checked(self, points: Array, values: Array) -> Array:
        worst = values.argmax()  # the first NaN, if there is one
        if not values[worst] < np.inf:
            raise ValueError(
                f"{self.name} returned {'+inf' if values[worst] > 0 else 'NaN'} at x = "
                f"{points[worst]}. A log density must be finite, or -inf where the density is zero."
            )
        return values

    def _shaped(self, returned: Any, points: Array) -> Array:
        values = super()._shaped(returned, points)
        if np.asarray(returned).dtype == bool:
            raise ValueError(f"{self.name} returned True or False, not a log density.")
        if values.size != len(points):
            raise self._refusal(f"returned several numbers a point, {values.shape}", points)
        return values.reshape(-1)


def refuse_a_summary(g: Function, points: Array, vectorized: bool) -> None:
    """A median or a variance takes a whole sample, in any order, and ignores its size."""
    few = points[np.linspace(0, len(points) - 1, 5).astype(int)]
    is_summary = False
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        batches = few.copy(), few[::-1].copy(), few[[0] * 5], few[[0] * 7]
        forward, backward, equal, more_equal = (np.array(g(batch), float) for batch in batches)
        is_summary = not (_differ(forward, backward) or _differ(equal, more_equal))
        if not vectorized:  # the median of one number is that number, so it would give the mean
            is_summary &= few.ndim == 1 and g is not np.mean and np.allclose(equal, few[0])
    if is_summary:
        raise ValueError(
            "g summarises a whole batch, but estimate(g) does the averaging itself, and needs a "
            "value for each sample. For a median or an interval, use quantile: .quantile(0.5)."
            + " To combine one sample's coordinates, use axis=-1."
            * (points.ndim > 1)
        )


def _differ(first: Array, second: Array) -> bool:
    rounding = 1e-6 * np.abs(second[np.isfinite(second)]).max(initial=0) + 1e-12
    return first.shape != second.shape or not np.allclose(first, second, 0, rounding, True)
