"""Finds a mode of a log density and the curvature there, with no derivatives from the user.

Finite differences are accurate only with steps that suit the density's width, which may differ
a millionfold between directions. So all work is done in units of that width, w = centre + root @ u,
and the units are improved each time the curvature is measured.
"""

from functools import cache

import numpy as np
from scipy import optimize

from helpers.internal.arguments import Array
from helpers.internal.calling import Function
from helpers.internal.fitting import Problem, value_at

STEP = 0.005  # of a width: small enough for skewed densities, large enough to beat rounding
MAX_ROUNDS = 15
# The search ends when, in its units, the curvatures are near 1 and these two are small.
MAX_SLOPE = 1e-3
MAX_DISAGREEMENT = 0.02
MAX_CURVATURE = 1e100  # more means that a step has left the support


def axis_widths(log_p: Function, point: Array) -> Array:
    """Along each axis, roughly how far one can go both ways before log p changes by 1."""
    distances = 2.0 ** np.arange(-60, 61)
    here = value_at(log_p, point)
    rounding = 1e-9 * abs(here)
    widths = []
    for axis in np.eye(len(point)):
        moves = np.outer(distances, axis)
        # The second difference ignores the slope, which far from the mode says little of width.
        bends = np.abs(log_p(point + moves) + log_p(point - moves) - 2 * here)
        is_near = bends < 1 + rounding
        if is_near.all():  # the density is flat this way
            widths.append(1.0)
        else:
            first_too_far = int(is_near.argmin())
            widths.append(distances[max(first_too_far - 1, 0)])
    return np.array(widths)


def find_mode(problem: Problem) -> tuple[Array, Array]:
    """Return a mode, and `root` such that root @ root.T is the inverse Hessian of -log p."""
    log_p = problem.log_p_or_back_off
    centre = problem.start
    first_widths = axis_widths(log_p, centre)
    root = np.diag(first_widths)
    with np.errstate(all="ignore"):
        for _ in range(MAX_ROUNDS):
            centre = _climb(log_p, centre, root)
            slope, hessian, disagreement = _derivatives(log_p, centre, root)
            curvatures, directions = np.linalg.eigh(np.nan_to_num(hessian, posinf=0, neginf=0))
            is_peak = np.isfinite(hessian).all() and curvatures.min() > 0
            if not is_peak:
                root = np.diag(axis_widths(log_p, centre))
                continue

            units_fit = curvatures.min() > 0.5 and curvatures.max() < 2
            if units_fit and np.abs(slope).max() < MAX_SLOPE and disagreement < MAX_DISAGREEMENT:
                last_newton_step = root @ np.linalg.solve(hessian, slope)
                return centre + last_newton_step, root @ directions / np.sqrt(curvatures)
            root = root @ directions / np.sqrt(curvatures.clip(1e-6, 1e6))
        raise _explain_failure(problem.log_p, centre, first_widths)


def _climb(log_p: Function, centre: Array, root: Array) -> Array:
    """A few trust-region Newton steps, which shrink whenever they land outside the support."""
    d = len(centre)

    @cache  # the optimiser asks about each point several times
    def measure(u: tuple[float, ...]) -> tuple[float, Array, Array]:
        """-log p, with its gradient and its Hessian."""
        point = centre + root @ u
        slope, hessian, _ = _derivatives(log_p, point, root)
        if np.abs(hessian).max() < MAX_CURVATURE:
            return -value_at(log_p, point), -slope, hessian
        return np.inf, np.zeros(d), np.eye(d)

    def value_and_gradient(u: Array) -> tuple[float, Array]:
        value, gradient, _ = measure(tuple(u))
        return value, gradient

    def hessian_times(u: Array, direction: Array) -> Array:
        _, _, hessian = measure(tuple(u))
        return hessian @ direction

    found = optimize.minimize(
        value_and_gradient,
        np.zeros(d),
        jac=True,
        hessp=hessian_times,
        method="trust-ncg",
        options={"maxiter": 25, "gtol": 1e-6, "max_trust_radius": 1e12},
    )
    return centre + root @ found.x


def _derivatives(log_p: Function, point: Array, root: Array) -> tuple[Array, Array, float]:
    """The gradient of log p and the Hessian of -log p, in the units of `root`.

    Central differences at two step sizes are combined to cancel their leading error. The third
    result is how far the two Hessians disagree, which is large at a kink or a flat top.
    """
    here = value_at(log_p, point)
    step = max(STEP, 1e-4 * abs(here) ** 0.25)  # a huge log density is rounded more coarsely
    fine_slope, fine_hessian = _differences(log_p, point, here, root, step)
    coarse_slope, coarse_hessian = _differences(log_p, point, here, root, 2 * step)
    slope = (4 * fine_slope - coarse_slope) / 3
    hessian = (4 * fine_hessian - coarse_hessian) / 3
    return slope, hessian, float(np.abs(fine_hessian - coarse_hessian).max())


def _differences(
    log_p: Function, point: Array, here: float, root: Array, h: float
) -> tuple[Array, Array]:
    """The same two by central differences with the step h. `here` is log p at the point."""
    d = len(point)
    rows, columns = np.triu_indices(d)
    moves = (root.T[rows] + root.T[columns]) / 2  # along each axis, and between each pair
    values = log_p(np.vstack([point + h * moves, point - h * moves]))
    ahead, behind = np.split(values, 2)
    slope = (ahead - behind)[rows == columns] / (2 * h)

    bends = np.empty((d, d))
    bends[rows, columns] = (2 * here - ahead - behind) / h**2
    bends[columns, rows] = bends[rows, columns]
    # Between axes i and j the bend is (H_ii + 2 H_ij + H_jj) / 4. Solve that for H_ij.
    along_axes = bends.diagonal()
    hessian = 2 * bends - np.add.outer(along_axes, along_axes) / 2
    return slope, hessian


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
