"""Maximises the variational lower bound, in steps measured in the fit's own units."""

import numpy as np
from scipy import optimize, special

from helpers.internal.arguments import Array
from helpers.internal.calling import Function
from helpers.internal.fitting import value_at

MAX_ROUNDS = 12
MAX_SHIFT = 5  # in one round, in the fit's standard deviations
MAX_STRETCH = 1.5  # in one round, for each number that describes the stretch
MAX_GRADIENT = 2e-3  # below this, the fit has converged


def maximise_bound(
    log_p: Function, mean: Array, root: Array, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The mean and root of the best Gaussian near this one."""
    z = _even_normal_draws(len(mean), rng)
    root = triangular(root)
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
    lower = np.tril_indices(d)
    diagonal = np.diag_indices(d)
    n_lower = d * (d + 1) // 2
    level = value_at(log_p, mean)
    h = max(1e-5, 3e-8 * abs(level) ** 0.5)  # a huge log density is rounded more coarsely

    def unpack(parameters: Array) -> tuple[Array, Array]:
        """The shift, and a triangular stretch whose diagonal is kept positive by exp."""
        stretch = np.zeros((d, d))
        stretch[lower] = parameters[d:]
        stretch[diagonal] = np.exp(stretch[diagonal])
        return parameters[:d], stretch

    def negative_bound(parameters: Array) -> tuple[float, Array]:
        """Minus the bound, up to a constant, and its gradient."""
        shift, stretch = unpack(parameters)
        w = mean + (shift + z @ stretch.T) @ root.T
        values = log_p(w)
        entropy = np.log(stretch[diagonal]).sum()
        bound = np.mean(values - level) + entropy

        slopes = np.column_stack([log_p(w + h * axis) - values for axis in root.T]) / h
        by_shift = slopes.mean(axis=0)
        by_stretch = slopes.T @ z / n
        # The diagonal's parameters are logs, and each adds itself to the entropy.
        by_stretch[diagonal] = by_stretch[diagonal] * stretch[diagonal] + 1
        gradient = np.concatenate([by_shift, by_stretch[lower]])
        return -bound, -gradient

    found = optimize.minimize(
        negative_bound,
        np.zeros(d + n_lower),
        jac=True,
        method="L-BFGS-B",
        bounds=[(-MAX_SHIFT, MAX_SHIFT)] * d + [(-MAX_STRETCH, MAX_STRETCH)] * n_lower,
        options={"gtol": max(2e-4, h), "ftol": 0, "maxfun": 40},
    )
    shift, stretch = unpack(found.x)
    converged = np.abs(found.jac).max() < MAX_GRADIENT
    return mean + root @ shift, root @ stretch, converged


def _even_normal_draws(d: int, rng: np.random.Generator) -> Array:
    """Sobol points, mirrored and rescaled to have exactly zero mean and unit covariance."""
    from scipy.stats import qmc  # scipy.stats would double the time that `import helpers` takes

    log2_count = 13 if d <= 3 else 10  # each costs d + 1 calls of the target
    uniform = qmc.Sobol(d, rng=rng).random_base2(log2_count)
    half = special.ndtri(uniform.clip(1e-9, 1 - 1e-9))
    covariance = half.T @ half / len(half)
    half = half @ np.linalg.inv(np.linalg.cholesky(covariance)).T
    return np.vstack([half, -half])


def triangular(root: Array) -> Array:
    """The Cholesky factor of root @ root.T, found without the precision lost by forming it."""
    upper = np.linalg.qr(root.T).R
    return upper.T * np.sign(upper.diagonal())
