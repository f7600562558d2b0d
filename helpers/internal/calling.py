"""Calls a user's functions, so that a mistake in one is never silently misread."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from helpers.internal import probing
from helpers.internal.arguments import Array, as_floats, check_result_size
from helpers.internal.whole_numbers import are_whole, find_overflow

Function = Callable[[Any], Any]
ANY_ERROR = (Exception, SystemExit)


@dataclass
class UserFunction:
    """A user's function, made to take n points and return a checked (n,) or (n, k) array."""

    function: Function
    name: str  # what messages call it
    vectorized: bool  # whether it takes a batch, or one point at a time
    advises: bool = True  # whether a message may suggest changing `vectorized`
    batch_size: int = 2**11  # a likelihood holds this many numbers for each row of its data
    probed: bool = False  # whether it has shown that each value comes from one point alone
    checks_overflow: bool = True
    may_be_random: ClassVar[bool] = True

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise ValueError(f"{self.name} must be a function, not {self.function!r:.60}.")

    def __call__(self, points: Array) -> Array:
        values = self._in_batches(points)
        is_finite = np.isfinite(values).reshape(len(values), -1).all(axis=1)
        if not is_finite.all():
            first = is_finite.argmin()
            raise ValueError(
                f"{self.name} returned {values[first]} at x = {points[first]}: "
                "an estimate needs a finite value at every sample."
            )
        return values

    def where_possible(self, points: Array, shape: tuple, errors: tuple = ANY_ERROR) -> Array:
        """For points that we chose, which may be anywhere: NaN where the function fails.

        `shape` is that of one point's value. A batch that fails is halved, to save the rest.
        """
        if len(points) == 0:
            return np.empty((0, *shape))
        trusting = replace(self, advises=False, probed=True, checks_overflow=False)
        try:
            with warnings.catch_warnings(action="ignore"):
                return trusting._in_batches(points)
        except errors:
            if len(points) == 1:
                return np.full((1, *shape), np.nan)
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
            gets_python_integers = not self.vectorized and points.ndim == 1  # they cannot overflow
            if self.checks_overflow and are_whole(points) and not gets_python_integers:
                self._refuse_overflow(points, values)
        return values

    def batch(self, points: Array) -> Array:
        """The values at one batch of points. Only their shape is checked."""
        own = points.copy()  # the function may change its argument, as in x -= 6
        try:
            returned: Any = self.function(own) if self.vectorized else self._one_by_one(own)
        except Exception as error:
            advice = self._advice(points, error)
            if advice:
                raise ValueError(f"{self.name} raised {error!r}.{advice}") from error
            raise
        is_float_array = type(returned) is np.ndarray and returned.dtype.char == "d"
        if is_float_array and returned.shape == (len(points),):  # kept quick, for Metropolis
            return returned
        return self._shaped(returned, points)

    def _one_by_one(self, points: Array) -> list:
        values = []
        for x in points.tolist() if points.ndim == 1 else points:  # plain floats are quicker
            try:
                values.append(self.function(x))
            except Exception as error:
                error.add_note(f"{self.name} raised this at x = {x}.")
                raise
        return values

    def _shaped(self, returned: Any, points: Array) -> Array:
        values = as_floats(returned, f"What {self.name} returns")
        if values.ndim == 0 and len(points) == 1:  # SciPy squeezes a batch of one
            values = values.reshape(1)
        if values.ndim not in (1, 2) or len(values) != len(points):
            raise self._refusal(f"returned shape {values.shape}", points)
        return values

    def _probe(self, points: Array, values: Array) -> None:
        fault = probing.batch_fault(self.batch, points, values, self.may_be_random)
        if fault is probing.Fault.DEPENDS_ON_BATCH:
            raise self._refusal("gave a point different values in different batches", points)
        if fault is probing.Fault.SHARES_NOISE:
            raise ValueError(
                f"{self.name} shares a random number across a batch, so its noise would not "
                "average out. Draw one for each point, with size=, as in rng.normal(size=len(x))."
            )
        self.probed = bool((points != points[0]).any())  # equal points prove little

    def _refuse_overflow(self, points: Array, values: Array) -> None:
        point = find_overflow(replace(self, advises=False).batch, points, values)
        if point is not None:
            raise ValueError(
                f"{self.name} gives one value at the whole number x = {point}, and another when "
                "that is a float. NumPy's integers overflow in silence, and an integer array drops "
                "fractions. Calculate with floats, as in k**30.0 or k.astype(float)."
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
        except Exception as second_error:  # the first error may be hiding a slip of another kind
            if error and self.vectorized and type(second_error) is not type(error):
                error.add_note(f"Given {way}, {self.name} raises {second_error!r}.")
            return ""
        return f" It works on {way}: pass vectorized={other.vectorized}."


class LogDensity(UserFunction):
    """A user's log density: one number per point, which may be -inf but not NaN or +inf."""

    may_be_random = False

    def __post_init__(self) -> None:
        super().__post_init__()
        name = getattr(self.function, "__name__", "")
        distribution = getattr(self.function, "__self__", None)
        if name in ("pdf", "pmf") and hasattr(distribution, f"log{name}"):
            raise ValueError(f"{self.name} must be a log density: pass log{name}, not {name}.")

    def __call__(self, points: Array) -> Array:
        return self._checked(points, self._in_batches(points))

    def at_batch(self, points: Array) -> Array:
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
        if values[worst] < np.inf:
            return values
        if values[worst] == np.inf:
            raise ValueError(self._why_infinite(points[worst]))
        raise ValueError(
            f"{self.name} returned NaN at x = {points[worst]}. "
            "A log density must be finite, or -inf where the density is zero."
        )

    def _why_infinite(self, point: Array) -> str:
        return (
            f"{self.name} returned +inf at x = {point}. A log density must be finite, or -inf "
            "where the density is zero. If a draw rounded to the boundary of the support there, "
            "work with the log of the distance from that boundary."
        )

    def _shaped(self, returned: Any, points: Array) -> Array:
        values = super()._shaped(returned, points)
        if np.asarray(returned).dtype == bool:
            raise ValueError(f"{self.name} returned True or False, not a log density.")
        if values.size != len(points):
            raise self._refusal(f"returned several numbers a point, {values.shape}", points)
        return values.reshape(-1)
