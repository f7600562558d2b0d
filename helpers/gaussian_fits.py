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
from helpers.internal.modes import Problem, axis_widths, find_mode
from helpers.internal.rounding import equal_but_for_rounding

ELBO_STD_ERR = 0.001  # aimed for, within these limits on the number of draws:
MIN_DRAWS, MAX_DRAWS = 20_000, 400_000


def fit_laplace(log_target: Function, init: ArrayLike, *, vectorized: bool = True) -> LaplaceFit:
    """Climb from `init` to a mode, and match the curvature of the log density there.

    `log_target` and `vectorized` are as for the samplers; `init` is a number or a (d,) array.

    >>> fit_laplace(lambda x: -((x - 3) ** 2) / 8, init=0)
    Laplace fit: log Z about 1.612
    mean 3.00, sd 2.00
    """
    problem = Problem(log_target, init, vectorized)
    mode, root = find_mode(problem)
    q = Gaussian(mode, triangular(root), is_scalar=False)
    log_z = float(problem.log_p(mode[None])[0] - q.logpdf(mode))
    return LaplaceFit(q.mean, q.root, problem.is_scalar, log_z)


def fit_variational(
    log_target: Function, init: ArrayLike, *, vectorized: bool = True, rng: Any = None
) -> VariationalFit:
    """Find a full-covariance Gaussian q that maximises E_q[log p] + entropy(q), near `init`.

    Writing w = mean + root @ z, with the draws z held fixed, makes this an ordinary smooth
    optimisation. The bound is then estimated from fresh draws, as the fixed ones flatter it.
    """
    problem, rng = Problem(log_target, init, vectorized), np.random.default_rng(rng)
    try:
        mean, root = find_mode(problem)
    except RuntimeError:  # the bound can have a maximum where the density has no smooth peak
        mean, root = problem.start, np.diag(axis_widths(problem.log_p_or_back_off, problem.start))

    mean, root = maximise_bound(problem.log_p_in_support, mean, root, rng)
    elbo = _estimate_bound(problem.log_p_in_support, Gaussian(mean, root, is_scalar=False), rng)
    return VariationalFit(mean, root, problem.is_scalar, elbo)


def _estimate_bound(log_p: Function, q: Gaussian, rng: np.random.Generator) -> Estimate:
    def terms(n: int) -> Array:
        fresh = q.rvs(n, rng)
        return log_p(fresh) - q.logpdf(fresh)

    pilot = terms(2000)
    if equal_but_for_rounding(pilot):  # the target is this very Gaussian
        return Estimate(float(pilot.mean()), 0.0)
    return estimate_mean(terms(int(np.clip(pilot.var() / ELBO_STD_ERR**2, MIN_DRAWS, MAX_DRAWS))))


@dataclass(frozen=True, repr=False, eq=False)
class Gaussian:
    """N(mean, root @ root.T), with `root` lower triangular. Usable as a proposal."""

    mean: Array
    root: Array
    is_scalar: bool

    @property
    def cov(self) -> Array:
        return self.root @ self.root.T

    def rvs(self, size: float = 1, random_state: Any = None) -> Array:
        """Draws of shape (size,) for a scalar variable, or (size, d)."""
        shape = as_count(size, "size", minimum=1), len(self.mean)
        check_result_size(math.prod(shape))
        draws = self.mean + self._draw_z(shape, np.random.default_rng(random_state)) @ self.root.T
        return draws[:, 0] if self.is_scalar else draws

    def logpdf(self, x: ArrayLike) -> Any:
        """The normalised log density at one point, or at each of a batch."""
        points, d = as_floats(x, "x"), len(self.mean)
        if self.is_scalar:
            points = points[..., None]
        if points.shape[-1:] != (d,):
            raise ValueError(f"x must have shape ({d},) or (n, {d}), not {points.shape}.")
        z = (points - self.mean) @ linalg.solve_triangular(self.root, np.eye(d), lower=True).T
        return self._logpdf_z((z * z).sum(axis=-1), d) - np.log(self.root.diagonal()).sum()

    def student_t(self, df: float = 4) -> StudentT:
        """A safer proposal, with this centre and scale: the fewer `df`, the heavier its tails."""
        if as_number(df, "df") <= 0:
            raise ValueError(f"df must be positive, not {df}.")
        return StudentT(self.mean, self.root, self.is_scalar, float(df))

    def _draw_z(self, shape: tuple[int, int], rng: np.random.Generator) -> Array:
        return rng.standard_normal(shape)

    def _logpdf_z(self, squared_length: Array, d: int) -> Array:
        return -squared_length / 2 - d / 2 * math.log(2 * math.pi)

    def __repr__(self) -> str:
        lines = []
        for mean, sd in zip(self.mean, np.sqrt(self.cov.diagonal()), strict=True):
            decimals = max(0, 2 - math.floor(math.log10(sd) + 1e-4))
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

    def _draw_z(self, shape: tuple[int, int], rng: np.random.Generator) -> Array:
        return rng.standard_normal(shape) / np.sqrt(rng.chisquare(self.df, (shape[0], 1)) / self.df)

    def _logpdf_z(self, squared_length: Array, d: int) -> Array:
        power = (self.df + d) / 2
        log_norm = math.lgamma(power) - math.lgamma(self.df / 2) - d / 2 * math.log(self.df * np.pi)
        return log_norm - power * np.log1p(squared_length / self.df)

    def __repr__(self) -> str:
        return f"Student-t with df = {self.df:g}, around\n{super().__repr__()}"
