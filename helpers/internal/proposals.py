"""Draws from a user's distribution, and checks that it can serve as a proposal."""

from typing import Any

import numpy as np

from helpers.internal.arguments import Array, as_finite
from helpers.internal.calling import LogDensity

BATCH_SIZE = 2**15


def is_distribution(candidate: Any) -> bool:
    # SciPy's newer distributions, such as stats.Normal(), have sample in place of rvs.
    return hasattr(candidate, "rvs") or {"sample", "logpdf"} <= set(dir(candidate))


def draw(distribution: Any, n: int, rng: Any, name: str = "proposal") -> Array:
    """n points from a distribution, as (n,) or (n, d). Whole numbers stay integers."""
    size, rng = max(n, 2), np.random.default_rng(rng)  # SciPy drops the axis of a single draw
    needs = (
        "It needs a method rvs(size, random_state) that returns shape (size,), or (size, d) "
        "as scipy.stats.multivariate_normal does."
    )
    try:
        if hasattr(distribution, "rvs"):
            # SciPy's rvs wants the full shape when the parameters are arrays, as for a box.
            d = np.size(distribution.support()[0]) if hasattr(distribution, "dist") else 1
            drawn = distribution.rvs(size=(size, d) if d > 1 else size, random_state=rng)
        else:
            drawn = distribution.sample(size, rng=rng)
    except (TypeError, ValueError) as error:
        raise ValueError(f"Could not draw from {name} ({error}). {needs}") from error
    points = as_finite(drawn, f"The draws from {name}")
    if points.ndim not in (1, 2) or len(points) != size:
        raise ValueError(f"Asked for {size} draws, {name} returned shape {points.shape}. {needs}")
    is_whole = hasattr(distribution, "logpmf") and not (points % 1).any()
    # SciPy's newer distributions have both methods, whichever kind they are. Huge floats are whole.
    if is_whole and not hasattr(distribution, "rvs"):
        is_whole = np.max(distribution.logpmf(points[:2])) > -np.inf
    return (points.astype(int) if is_whole else points)[:n]


class Proposal:
    """A user's proposal q, with checked draws and log densities."""

    def __init__(self, distribution: Any, rng: np.random.Generator) -> None:
        if not (is_distribution(distribution) and {"logpdf", "logpmf"} & set(dir(distribution))):
            raise ValueError(
                "proposal must be a distribution such as scipy.stats.norm(0, 1), or any object "
                "with the methods rvs(size, random_state) and logpdf(x) or logpmf(x)."
            )
        self.distribution, self.rng = distribution, rng
        # Trial draws, from generators of their own, show the shape before anything is allocated.
        trial = draw(distribution, 3, rng=0)
        self.point_shape, self.dimension = trial.shape[1:], trial[0].size
        is_discrete = trial.dtype.kind == "i" or not hasattr(distribution, "logpdf")
        self.method = "logpmf" if is_discrete else "logpdf"
        self.density = LogDensity(self._log_q, f"proposal.{self.method}", True, False, BATCH_SIZE)
        if not is_discrete and (trial == draw(distribution, 3, rng=1)).all():
            raise ValueError("proposal.rvs repeats its draws: use the random_state it is given.")
        if not is_discrete and self.dimension > 1:
            self._refuse_if_singular(draw(distribution, self.dimension + 20, rng=0))

    def draw(self, n: int) -> Array:
        return draw(self.distribution, n, self.rng)

    def logpdf(self, draws: Array) -> Array:
        log_q = self.density(draws)
        if log_q.min() == -np.inf:
            raise ValueError(
                f"{self.density.name} is -inf at x = {draws[log_q.argmin()]}, which the proposal "
                f"drew itself: its rvs and {self.method} must describe the same distribution."
            )
        return log_q

    def _log_q(self, x: Array) -> Any:
        log_q = getattr(self.distribution, self.method)(x)
        is_box = hasattr(self.distribution, "support") and np.ndim(log_q) == 2
        return log_q.sum(axis=1) if is_box else log_q  # its coordinates are independent

    def _refuse_if_singular(self, draws: Array) -> None:
        """A true density changes on leaving its draws, even in their thinnest direction."""
        thinnest = np.linalg.svd(draws - draws.mean(axis=0), full_matrices=False).Vh[-1]
        moved = draws + 2 * np.ptp(draws @ thinnest) * thinnest
        is_flat = np.allclose(draws.sum(axis=1), 1, rtol=0, atol=1e-12)  # as a Dirichlet is
        if is_flat or np.allclose(self.density.or_zero(moved), self.logpdf(draws), 0, 1e-3):
            raise ValueError(
                f"The proposal is singular: its density ignores the direction {thinnest.round(3)}. "
                "Leave out a coordinate that the others fix, or give it a covariance of full rank."
            )
