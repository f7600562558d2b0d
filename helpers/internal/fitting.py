"""Reads the target and the start that a user gives to a Gaussian fit."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from helpers.internal.arguments import Array, as_finite
from helpers.internal.calling import Function, LogDensity

MAX_DIMENSION = 500  # one measurement of the curvature then takes a gigabyte


@dataclass(frozen=True)
class Problem:
    """A user's target and start, seen as a function of (n, d) points even when d is 1."""

    target: LogDensity
    start: Array
    is_scalar: bool

    def log_p(self, points: Array) -> Array:
        return self.target(self._as_the_user_wants(points))

    def log_p_or_back_off(self, points: Array) -> Array:
        """For trial steps, which may go anywhere: what is not a number counts as zero density."""
        errors = (ValueError, ArithmeticError)  # as math.log and math.exp raise
        return self.target.or_zero(self._as_the_user_wants(points), errors)

    def log_p_in_support(self, points: Array) -> Array:
        values = self.log_p(points)
        if values.min() == -np.inf:
            raise ValueError(
                f"A draw landed outside the support, at x = {points[values.argmin()]}, so "
                "KL(q || p) is infinite for every Gaussian q: transform the variable so that it "
                "is unbounded. (If the density only underflowed there, compute it in log space.)"
            )
        return values

    def _as_the_user_wants(self, points: Array) -> Array:
        return points[:, 0] if self.is_scalar else points


def read_problem(log_target: Function, init: ArrayLike, vectorized: bool) -> Problem:
    start = as_finite(init, "init")
    if start.ndim > 1 or start.size == 0:
        raise ValueError(f"init must be a number or have shape (d,), not {start.shape}.")
    if start.size > MAX_DIMENSION:
        raise ValueError(
            f"init has {start.size:,} coordinates, and the limit is {MAX_DIMENSION}. These fits "
            "use no gradients, and suit up to about ten dimensions."
        )
    target = LogDensity(log_target, "log_target", vectorized)
    target.at_starts(start[np.newaxis])
    problem = Problem(target, np.atleast_1d(start), is_scalar=start.ndim == 0)

    # A function that wrongly sums over its batch shows itself only when given several points.
    nearby = problem.start + np.outer([0.01, -0.01, 0], 1 + np.abs(problem.start))
    in_support = problem.log_p_or_back_off(nearby) > -np.inf
    problem.log_p(nearby[in_support])
    return problem


def value_at(log_p: Function, point: Array) -> float:
    """log p at one point, from a function that takes a batch."""
    return log_p(point[np.newaxis])[0]
