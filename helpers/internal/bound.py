"""Maximises the variational lower bound, in steps measured in the fit's own units."""

import numpy as np
from scipy import optimize, special

from helpers.internal.arguments import Array
from helpers.internal.calling import Function

MAX_ROUNDS = 12


def maximise_bound(
    log_p: Function, mean: Array, root: Array, rng: np.random.Generator
) -> tuple[Array, Array]:
    z, root = _even_normal_draws(len(mean), rng), triangular(root)
    for _ in range(MAX_ROUNDS):
        mean, root, converged = _raise_bound(log_p, mean, root, z)
        if converged:
            return mean, root
    raise RuntimeError(
        f"The variational fit did not converge: its mean was last {mean}. Check that the "
        "density has a finite integral (is the prior missing?), or start nearer its bulk."
    )


def _raise_bound(log_p: Function, mean: Array, root: Array, z: Array) -> tuple[Array, Array, bool]:
    """Improve q a bounded amount, by a shift and a stretch measured in its own units."""
    n, d = z.shape
    lower, diagonal = np.tril_indices(d), np.diag_indices(d)
    level = log_p(mean[None])[0]
    h = max(1e-5, 3e-8 * abs(level) ** 0.5)  # a huge log density is rounded more coarsely

    def unpack(parameters: Array) -> tuple[Array, Array]:
        stretch = np.zeros((d, d))
        stretch[lower] = parameters[d:]
        stretch[diagonal] = np.exp(stretch[diagonal])
        return parameters[:d], stretch

    def negative_bound(parameters: Array) -> tuple[float, Array]:
        shift, stretch = unpack(parameters)
        w = mean + (shift + z @ stretch.T) @ root.T
        values = log_p(w)
        slopes = np.column_stack([log_p(w + h * axis) - values for axis in root.T]) / h
        by_stretch = slopes.T @ z / n
        by_stretch[diagonal] = by_stretch[diagonal] * stretch[diagonal] + 1
        bound = np.mean(values - level) + np.log(stretch[diagonal]).sum()
        return -bound, -np.concatenate([slopes.mean(axis=0), by_stretch[lower]])

    found = optimize.minimize(
        negative_bound,
        np.zeros(d + len(lower[0])),
        jac=True,
        method="L-BFGS-B",
        bounds=[(-5, 5)] * d + [(-1.5, 1.5)] * len(lower[0]),
        options={"gtol": max(2e-4, h), "ftol": 0, "maxfun": 40},
    )
    shift, stretch = unpack(found.x)
    return mean + root @ shift, root @ stretch, np.abs(found.jac).max() < 2e-3


def _even_normal_draws(d: int, rng: np.random.Generator) -> Array:
    """Sobol points, mirrored and rescaled to have exactly zero mean and unit covariance."""
    from scipy.stats import qmc  # scipy.stats would double the time that `import helpers` takes

    uniform = qmc.Sobol(d, rng=rng).random_base2(13 if d <= 3 else 10)
    half = special.ndtri(uniform.clip(1e-9, 1 - 1e-9))
    half = half @ np.linalg.inv(np.linalg.cholesky(half.T @ half / len(half))).T
    return np.vstack([half, -half])


def triangular(root: Array) -> Array:
    """The Cholesky factor of root @ root.T, found without the precision lost by forming it."""
    upper = np.linalg.qr(root.T).R
    return upper.T * np.sign(upper.diagonal())
