"""Draws from a user's distribution, and checks that it can serve as a proposal."""

from typing import Any

import numpy as np

from helpers.internal.arguments import Array, as_finite
from helpers.internal.calling import LogDensity

BATCH_SIZE = 2**15
NEEDS_RVS = (
    "It needs a method rvs(size, random_state) that returns shape (size,), or (size, d) "
    "as scipy.stats.multivariate_normal does."
)


def is_distribution(candidate: Any) -> bool:
    if hasattr(candidate, "rvs"):
        return True
    # SciPy's newer distributions, such as stats.Normal(), have sample in place of rvs.
    return hasattr(candidate, "sample") and hasattr(candidate, "logpdf")


def draw(distribution: Any, n: int, rng: Any, name: str = "proposal") -> Array:
    """n points from a distribution, as (n,) or (n, d). Whole numbers stay integers."""
    size = max(n, 2)  # SciPy drops the axis of a single draw
    try:
        drawn = _ask_for_draws(distribution, size, np.random.default_rng(rng))
    except (TypeError, ValueError, AttributeError) as error:
        if isinstance(distribution, type):
            kind = distribution.__name__
            raise ValueError(
                f"{name} is the class {kind}, and not one distribution. Call it, with any "
                f"parameters in the brackets: {kind}()."
            ) from None
        raise ValueError(f"Could not draw from {name} ({error}). {NEEDS_RVS}") from error

    points = as_finite(drawn, f"The draws from {name}")
    if points.ndim not in (1, 2) or len(points) != size:
        raise ValueError(
            f"Asked for {size} draws, {name} returned shape {points.shape}. {NEEDS_RVS}"
        )
    if _draws_whole_numbers(distribution, points):
        points = points.astype(int)
    return points[:n]


def _ask_for_draws(distribution: Any, size: int, rng: np.random.Generator) -> Any:
    if not hasattr(distribution, "rvs"):
        return distribution.sample(size, rng=rng)
    if hasattr(distribution, "dist"):
        # SciPy's rvs wants the full shape when the parameters are arrays, as for a box.
        lower_ends, _ = distribution.support()
        if np.size(lower_ends) > 1:
            return distribution.rvs(size=(size, np.size(lower_ends)), random_state=rng)
    return distribution.rvs(size=size, random_state=rng)


def _draws_whole_numbers(distribution: Any, points: Array) -> bool:
    if not hasattr(distribution, "logpmf") or (points % 1).any():
        return False
    if hasattr(distribution, "rvs"):
        return True
    # SciPy's newer distributions have both methods, whichever kind they are. Huge floats are whole.
    return np.max(distribution.logpmf(points[:2])) > -np.inf


class ProposalDensity(LogDensity):
    """A proposal's log density, which is asked about its own draws."""

    def _why_infinite(self, point: Array) -> str:
        return (
            f"A draw from the proposal rounded to the boundary of its support, x = {point}, where "
            "its density is infinite. Use a proposal with less mass so near the boundary, or work "
            "with the log of the distance from it."
        )


class Proposal:
    """A user's proposal q, with checked draws and log densities."""

    def __init__(self, distribution: Any, rng: np.random.Generator) -> None:
        has_density = hasattr(distribution, "logpdf") or hasattr(distribution, "logpmf")
        if not (is_distribution(distribution) and has_density):
            raise ValueError(
                "proposal must be a distribution such as scipy.stats.norm(0, 1), or any object "
                "with the methods rvs(size, random_state) and logpdf(x) or logpmf(x)."
            )
        self.distribution = distribution
        self.rng = rng

        # Trial draws, from generators of their own, show the shape before anything is allocated.
        trial = draw(distribution, 3, rng=0)
        self.point_shape = trial.shape[1:]
        self.dtype = trial.dtype
        self.dimension = trial[0].size
        is_discrete = np.issubdtype(trial.dtype, np.integer) or not hasattr(distribution, "logpdf")
        self.method = "logpmf" if is_discrete else "logpdf"
        self.density = ProposalDensity(
            self._log_q,
            name=f"proposal.{self.method}",
            vectorized=True,
            advises=False,
            batch_size=BATCH_SIZE,
            checks_overflow=False,
        )
        if not is_discrete:
            self._refuse_if_repeating(trial)
            self._refuse_if_singular()

    def draw(self, n: int) -> Array:
        return draw(self.distribution, n, self.rng)

    def logpdf(self, draws: Array) -> Array:
        log_q = self.density(draws)
        if log_q.min() == -np.inf:
            raise ValueError(
                f"{self.density.name} is -inf at x = {draws[log_q.argmin()]}, which the proposal "
                f"drew itself. Unless that draw rounded to the boundary of its support, its rvs "
                f"and {self.method} do not describe the same distribution."
            )
        return log_q

    def _log_q(self, x: Array) -> Any:
        log_q = getattr(self.distribution, self.method)(x)
        is_box = hasattr(self.distribution, "support") and np.ndim(log_q) == 2
        if is_box:  # its coordinates are independent
            return log_q.sum(axis=1)
        return log_q

    def _refuse_if_repeating(self, trial: Array) -> None:
        with_another_seed = draw(self.distribution, len(trial), rng=1)
        if (trial == with_another_seed).all():
            raise ValueError("proposal.rvs repeats its draws: use the random_state it is given.")

    def _refuse_if_singular(self) -> None:
        """A true density changes on leaving its draws, even in their thinnest direction."""
        if self.dimension == 1:
            return
        draws = draw(self.distribution, self.dimension + 20, rng=0)
        directions = np.linalg.svd(draws - draws.mean(axis=0), full_matrices=False).Vh
        thinnest = directions[-1]
        moved = draws + 2 * np.ptp(draws @ thinnest) * thinnest
        adds_up_to_one = np.allclose(draws.sum(axis=1), 1, rtol=0, atol=1e-12)  # a Dirichlet does
        if adds_up_to_one or self._is_same_at(draws, moved):
            raise ValueError(
                f"The proposal is singular: its density ignores the direction {thinnest.round(3)}. "
                "Leave out a coordinate that the others fix, or give it a covariance of full rank."
            )

    def _is_same_at(self, draws: Array, moved: Array) -> bool:
        return np.allclose(self.density.or_zero(moved), self.logpdf(draws), rtol=0, atol=1e-3)
