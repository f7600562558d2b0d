"""Draws from a user's distribution, and checks that it can serve as a proposal."""

from typing import Any

import numpy as np

from helpers.internal.arguments import Array, as_finite
from helpers.internal.calling import LogDensity

BATCH_SIZE = 2**15


def is_distribution(candidate: Any) -> bool:
    # SciPy's newer distributions, such as stats.Normal(), have sample in place of rvs.
    return hasattr(candidate, "rvs") or (
        hasattr(candidate, "sample") and hasattr(candidate, "logpdf")
    )


def draw(distribution: Any, n: int, rng: Any, name: str = "proposal") -> Array:
    """n points from a distribution, as (n,) or (n, d)."""
    size, rng = max(n, 2), np.random.default_rng(rng)  # SciPy drops the axis of a single draw
    needs = (
        "It needs a method rvs(size, random_state) that returns shape (size,), or (size, d) "
        "as scipy.stats.multivariate_normal does."
    )
    try:
        if hasattr(distribution, "rvs"):
            drawn = distribution.rvs(size=size, random_state=rng)
        else:
            drawn = distribution.sample(size, rng=rng)
    except (TypeError, ValueError) as error:
        raise ValueError(f"Could not draw from {name} ({error}). {needs}") from error
    points = as_finite(drawn, f"The draws from {name}")
    if points.ndim not in (1, 2) or len(points) != size:
        raise ValueError(f"Asked for {size} draws, {name} returned shape {points.shape}. {needs}")
    return points[:n]


class Proposal:
    """A user's proposal q, with checked draws and log densities."""

    def __init__(self, distribution: Any, rng: np.random.Generator) -> None:
        if not (is_distribution(distribution) and hasattr(distribution, "logpdf")):
            raise ValueError(
                "proposal must be a continuous distribution such as scipy.stats.norm(0, 1), or "
                "any object with the methods rvs(size, random_state) and logpdf(x)."
            )
        self.distribution, self.rng = distribution, rng
        self.density = LogDensity(distribution.logpdf, "proposal.logpdf", True, False, BATCH_SIZE)
        # Trial draws, from generators of their own, show the shape before anything is allocated.
        trial = draw(distribution, 3, rng=0)
        if (trial == draw(distribution, 3, rng=1)).all():
            raise ValueError("proposal.rvs repeats its draws: use the random_state it is given.")
        self.point_shape, self.dimension = trial.shape[1:], trial[0].size
        if self.dimension > 1:
            self._refuse_if_singular(draw(distribution, self.dimension + 20, rng=0))

    def draw(self, n: int) -> Array:
        return draw(self.distribution, n, self.rng)

    def logpdf(self, draws: Array) -> Array:
        log_q = self.density(draws)
        if log_q.min() == -np.inf:
            raise ValueError(
                f"proposal.logpdf is -inf at x = {draws[log_q.argmin()]}, which the proposal "
                "drew itself: its rvs and logpdf must describe the same distribution."
            )
        return log_q

    def _refuse_if_singular(self, draws: Array) -> None:
        """A true density changes on leaving its draws, even in their thinnest direction."""
        thinnest = np.linalg.svd(draws - draws.mean(axis=0), full_matrices=False).Vh[-1]
        moved = draws + 2 * np.ptp(draws @ thinnest) * thinnest
        if np.allclose(self.density.or_zero(moved), self.logpdf(draws), rtol=0, atol=1e-3):
            raise ValueError(
                f"The proposal is singular: its density ignores the direction {thinnest.round(3)}. "
                "Give it a covariance of full rank, or use a fit's .student_t()."
            )
