"""Finds a mode of a log density and the curvature there, with no derivatives from the user.

Finite differences are accurate only with steps that suit the density's width, which may differ
a millionfold between directions. So all work is done in units of that width, w = centre + root @ u,
and the units are improved each time the curvature is measured.
"""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize

from helpers.internal.arguments import Array, as_finite
from helpers.internal.calling import Function, LogDensity

STEP = 0.005  # of a width: small enough for skewed densities, large enough to beat rounding
MAX_ROUNDS = 15


class Problem:
    """A user's target and start, seen as a function of (n, d) points even when d is 1."""

    def __init__(self, log_target: Function, init: ArrayLike, vectorized: bool) -> None:
        start = as_finite(init, "init")
        if start.ndim > 1 or start.size == 0:
            raise ValueError(f"init must be a number or have shape (d,), not {start.shape}.")
        self.start, self.is_scalar = np.atleast_1d(start), start.ndim == 0
        self.target = LogDensity(log_target, "log_target", vectorized)
        self.target.at_starts(start[None])
        near = self.start + np.outer([0.01, -0.01, 0], 1 + np.abs(self.start))
        self.log_p(near[self.log_p_or_back_off(near) > -np.inf])  # a sum over the batch shows here

    def log_p(self, points: Array) -> Array:
        return self.target(points[:, 0] if self.is_scalar else points)

    def log_p_or_back_off(self, points: Array) -> Array:
        """For trial steps, which may go anywhere: what is not a number counts as zero density."""
        own = points[:, 0] if self.is_scalar else points
        return self.target.or_zero(own, (ValueError, ArithmeticError))  # as math.log and exp raise

    def log_p_in_support(self, points: Array) -> Array:
        values = self.log_p(points)
        if values.min() == -np.inf:
            raise ValueError(
                f"A draw landed outside the support, at x = {points[values.argmin()]}, so "
                "KL(q || p) is infinite for every Gaussian q: transform the variable so that it "
                "is unbounded. (If the density only underflowed there, compute it in log space.)"
            )
        return values


def axis_widths(log_p: Function, point: Array) -> Array:
    """Along each axis, roughly how far one can go both ways before log p changes by 1."""
    distances = 2.0 ** np.arange(-60, 61)
    here = log_p(point[None])
    widths = []
    for axis in np.eye(len(point)):
        moves = distances[:, None] * axis
        # The second difference ignores the slope, which far from the mode says little of width.
        bend = np.abs(log_p(point + moves) + log_p(point - moves) - 2 * here)
        too_far = ~(bend < 1 + 1e-9 * np.abs(here))
        widths.append(distances[max(int(too_far.argmax()) - 1, 0)] if too_far.any() else 1.0)
    return np.array(widths)


def find_mode(problem: Problem) -> tuple[Array, Array]:
    """Return a mode, and `root` such that root @ root.T is the inverse Hessian of -log p."""
    log_p = problem.log_p_or_back_off
    centre, widths = problem.start, axis_widths(log_p, problem.start)
    root = np.diag(widths)
    with np.errstate(all="ignore"):
        for _ in range(MAX_ROUNDS):
            centre = _climb(log_p, centre, root)
            slope, hessian, disagreement = _derivatives(log_p, centre, root)
            curvatures, directions = np.linalg.eigh(np.nan_to_num(hessian, posinf=0, neginf=0))
            if not (np.isfinite(hessian).all() and curvatures[0] > 0):
                root = np.diag(axis_widths(log_p, centre))
                continue
            units_fit = curvatures[0] > 0.5 and curvatures[-1] < 2
            if units_fit and np.abs(slope).max() < 1e-3 and disagreement < 0.02:
                centre = centre + root @ np.linalg.solve(hessian, slope)
                return centre, root @ directions / np.sqrt(curvatures)
            root = root @ directions / np.sqrt(curvatures.clip(1e-6, 1e6))
        raise _explain_failure(problem.log_p, centre, widths)


def _climb(log_p: Function, centre: Array, root: Array) -> Array:
    """A few trust-region Newton steps, which shrink whenever they land outside the support."""

    @cache
    def at(*u: float) -> tuple[float, Array, Array]:
        point = centre + root @ u
        slope, hessian, _ = _derivatives(log_p, point, root)
        if np.abs(hessian).max() < 1e100:
            return -log_p(point[None])[0], -slope, hessian
        return np.inf, np.zeros(len(u)), np.eye(len(u))

    found = optimize.minimize(
        lambda u: at(*u)[:2],
        np.zeros(len(centre)),
        jac=True,
        hessp=lambda u, direction: at(*u)[2] @ direction,
        method="trust-ncg",
        options={"maxiter": 25, "gtol": 1e-6, "max_trust_radius": 1e12},
    )
    return centre + root @ found.x


def _derivatives(log_p: Function, point: Array, root: Array) -> tuple[Array, Array, float]:
    """The gradient of log p and the Hessian of -log p, in the units of `root`.

    Central differences at two step sizes are combined to cancel their leading error. The third
    result is how far the two Hessians disagree, which is large at a kink or a flat top.
    """
    d = len(point)
    rows, columns = np.triu_indices(d)
    moves = (root.T[rows] + root.T[columns]) / 2  # along each axis, and between each pair
    here = log_p(point[None])[0]
    step = max(STEP, 1e-4 * abs(here) ** 0.25)  # a huge log density is rounded more coarsely
    slopes, hessians = [], []
    for h in (step, 2 * step):
        ahead, behind = log_p(np.vstack([point + h * moves, point - h * moves])).reshape(2, -1)
        bends = np.empty((d, d))
        bends[rows, columns] = bends[columns, rows] = (2 * here - ahead - behind) / h**2
        slopes.append((ahead - behind)[rows == columns] / (2 * h))
        hessians.append(2 * bends - (bends.diagonal()[:, None] + bends.diagonal()) / 2)
    disagreement = float(np.abs(hessians[0] - hessians[1]).max())
    return (4 * slopes[0] - slopes[1]) / 3, (4 * hessians[0] - hessians[1]) / 3, disagreement


def _explain_failure(log_p: Function, point: Array, widths: Array) -> RuntimeError:
    nearby = point + 0.05 * np.vstack([np.diag(widths), -np.diag(widths)])
    if np.isneginf(log_p(nearby)).any():
        return RuntimeError(
            f"The highest point found, {point}, is on the boundary of the support, where the "
            "density has no peak to fit: transform the variable so that it is unbounded."
        )
    return RuntimeError(
        f"The search for a mode did not converge: it ended at {point}, which is not a smooth peak. "
        "The density may have no mode (is the prior missing?), a flat direction or a kink; "
        "if init is exactly on a minimum or a saddle, start elsewhere."
    )
