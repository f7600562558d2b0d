"""Two ways to approximate a density by a Gaussian: Laplace's, and variational inference."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg

from helpers.errorbars import Estimate, estimate_mean
from helpers.internal.arguments import Array, as_count, as_floats, as_number, check_result_size
from helpers.internal.bound import maximise_bound, triangular
from helpers.internal.calling import Function
from helpers.internal.fitting import read_problem, value_at
from helpers.internal.modes import axis_widths, find_mode
from helpers.internal.rounding import equal_but_for_rounding

N_PILOT_DRAWS = 2000
ELBO_STD_ERR = 0.001  # aimed for, within these limits on the number of draws:
MIN_DRAWS, MAX_DRAWS = 20_000, 400_000


def fit_laplace(log_target: Function, init: ArrayLike, *, vectorized: bool = True) -> LaplaceFit:
    """Climb from `init` to a mode, and match the curvature of the log density there.

    `log_target` and `vectorized` are as for the samplers; `init` is a number or a (d,) array.

    >>> fit_laplace(lambda x: -((x - 3) ** 2) / 8, init=0)
    Laplace fit: log Z about 1.612
    mean 3.00, sd 2.00
    """
    problem = read_problem(log_target, init, vectorized)
    mode, root = find_mode(problem)
    q = Gaussian(mode, triangular(root), is_scalar=False)
    # If the target were exactly Z q, then p / q would be Z at any point, such as the mode.
    log_z = float(value_at(problem.log_p, mode) - q.logpdf(mode))
    return LaplaceFit(q.mean, q.root, problem.is_scalar, log_z)


def fit_variational(
    log_target: Function, init: ArrayLike, *, vectorized: bool = True, rng: Any = None
) -> VariationalFit:
    """Find a full-covariance Gaussian q that maximises E_q[log p] + entropy(q), near `init`.

    Writing w = mean + root @ z, with the draws z held fixed, makes this an ordinary smooth
    optimisation. The bound is then estimated from fresh draws, as the fixed ones flatter it.
    """
    problem = read_problem(log_target, init, vectorized)
    rng = np.random.default_rng(rng)
    try:
        mean, root = find_mode(problem)
    except RuntimeError:  # the bound can have a maximum where the density has no smooth peak
        mean = problem.start
        root = np.diag(axis_widths(problem.log_p_or_back_off, problem.start))

    mean, root = maximise_bound(problem.log_p_in_support, mean, root, rng)
    q = Gaussian(mean, root, is_scalar=False)
    elbo = _estimate_bound(problem.log_p_in_support, q, rng)
    return VariationalFit(mean, root, problem.is_scalar, elbo)


def _estimate_bound(log_p: Function, q: Gaussian, rng: np.random.Generator) -> Estimate:
    """The mean of log p - log q under q. A pilot run shows how many draws that needs."""

    def terms(n: int) -> Array:
        fresh = q.rvs(n, rng)
        return log_p(fresh) - q.logpdf(fresh)

    pilot = terms(N_PILOT_DRAWS)
    if equal_but_for_rounding(pilot):  # the target is this very Gaussian
        return Estimate(float(pilot.mean()), 0.0)
    n_needed = pilot.var() / ELBO_STD_ERR**2
    n_draws = int(np.clip(n_needed, MIN_DRAWS, MAX_DRAWS))
    return estimate_mean(terms(n_draws))


@dataclass(frozen=True, repr=False, eq=False)
class Gaussian:
    """N(mean, root @ root.T), with `root` lower triangular. Usable as a proposal."""

    mean: Array
    root: Array
    is_scalar: bool  # whether the variable is a number, and not a vector of length 1

    @property
    def cov(self) -> Array:
        return self.root @ self.root.T

    def rvs(self, size: float = 1, random_state: Any = None) -> Array:
        """Draws of shape (size,) for a scalar variable, or (size, d)."""
        n = as_count(size, "size", minimum=1)
        d = len(self.mean)
        check_result_size(n * d)
        z = self._draw_z(n, d, np.random.default_rng(random_state))
        draws = self.mean + z @ self.root.T
        return draws[:, 0] if self.is_scalar else draws

    def logpdf(self, x: ArrayLike) -> Any:
        """The normalised log density at one point, or at each of a batch."""
        points = as_floats(x, "x")
        d = len(self.mean)
        if self.is_scalar:
            points = points[..., None]
        if points.shape[-1:] != (d,):
            raise ValueError(f"x must have shape ({d},) or (n, {d}), not {points.shape}.")
        inverse_root = linalg.solve_triangular(self.root, np.eye(d), lower=True)
        z = (points - self.mean) @ inverse_root.T
        squared_length = (z * z).sum(axis=-1)
        log_determinant = np.log(self.root.diagonal()).sum()
        return self._logpdf_z(squared_length, d) - log_determinant

    def student_t(self, df: float = 4) -> StudentT:
        """A safer proposal, with this centre and scale: the fewer `df`, the heavier its tails."""
        if as_number(df, "df") <= 0:
            raise ValueError(f"df must be positive, not {df}.")
        return StudentT(self.mean, self.root, self.is_scalar, float(df))

    def _draw_z(self, n: int, d: int, rng: np.random.Generator) -> Array:
        return rng.standard_normal((n, d))

    def _logpdf_z(self, squared_length: Array, d: int) -> Array:
        return -squared_length / 2 - d / 2 * math.log(2 * math.pi)

    def __repr__(self) -> str:
        lines = []
        for mean, sd in zip(self.mean, np.sqrt(self.cov.diagonal()), strict=True):
            decimals = max(0, 2 - math.floor(math.log10(sd) + 1e-4))  # three figures of sd
            lines.append(f"mean {mean:z.{decimals}f}, sd {sd:.{decimals}f}")
        return "\n".join(lines)


@dataclass(frozen=True, repr=False, eq=False)
class LaplaceFit(Gaussian):
    """A Gaussian at a mode. `log_z` approximates the log of the target's integral."""

    log_z: float

    def __repr__(self) -> str:
        return f"Laplace fit: log Z about {self.log_z:z.3f}\n{super().__repr__()}"


@dataclass(frozen=True, repr=False, eq=False)
class VariationalFit(Gaussian):
    """A Gaussian q that minimises KL(q || p). `elbo` estimates its lower bound on log Z."""

    elbo: Estimate

    def __repr__(self) -> str:
        return f"Variational fit: lower bound on log Z {self.elbo}\n{super().__repr__()}"


@dataclass(frozen=True, repr=False, eq=False)
class StudentT(Gaussian):
    """A Gaussian whose width is redrawn for every sample. `cov` is its scale matrix."""

    df: float

    def _draw_z(self, n: int, d: int, rng: np.random.Generator) -> Array:
        z = rng.standard_normal((n, d))
        precisions = rng.chisquare(self.df, (n, 1)) / self.df
        return z / np.sqrt(precisions)

    def _logpdf_z(self, squared_length: Array, d: int) -> Array:
        power = (self.df + d) / 2
        log_norm = math.lgamma(power) - math.lgamma(self.df / 2) - d / 2 * math.log(self.df * np.pi)
        return log_norm - power * np.log1p(squared_length / self.df)

    def __repr__(self) -> str:
        return f"Student-t with df = {self.df:g}, around\n{super().__repr__()}"
