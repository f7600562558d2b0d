"""What Metropolis needs around its loop: starts, steps, and a target that takes one point."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.internal.arguments import Array, as_count, as_finite, check_result_size
from helpers.internal.calling import LogDensity
from helpers.internal.proposals import draw, is_distribution

DEFAULT_CHAINS = 8
MIN_DEFAULT_WARMUP = 100
BEST_SCALE = 2.38  # over sqrt(d), times a Gaussian target's own width (Roberts et al., 1997)
MIN_OWN_SPREAD = 1e-7  # a coordinate that the others fix to this share of its spread is not free


def read_warmup(n_warmup: Any, n_kept: int) -> int:
    if n_warmup is None:
        return max(MIN_DEFAULT_WARMUP, n_kept // 10)
    return as_count(n_warmup, "n_warmup", minimum=0)


def read_starts(
    target: LogDensity, init: Any, n_chains: Any, n_kept: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """One start per chain, as (chain,) or (chain, d), and the log density at each."""
    count = DEFAULT_CHAINS
    if n_chains is not None:
        count = as_count(n_chains, "n_chains", minimum=1)
    check_result_size(count * n_kept)

    if is_distribution(init):
        starts = draw(init, count, rng, "init").astype(float)
    else:
        starts = as_finite(init, "init")
        if starts.ndim > 2 or starts.size == 0:
            raise ValueError(
                f"init must be a number, (d,) or (chain, d), not shape {starts.shape}."
            )
        if starts.ndim < 2:
            starts = np.broadcast_to(starts, (count, *starts.shape))
        elif n_chains is not None and count != len(starts):
            raise ValueError(f"init holds {len(starts)} starts, but n_chains is {count}.")
    check_result_size(starts.size * n_kept)

    try:
        log_p = target.at_starts(starts)
    except Exception as error:
        if np.ndim(init) == 1 and _works_as_a_column(target, starts[0]):
            error.add_note("init is one point. For several, give a column: [[-4], [4]].")
        raise
    return starts.copy(), log_p


def _works_as_a_column(target: LogDensity, numbers: Array) -> bool:
    try:
        target.at_starts(numbers[:, np.newaxis])
    except Exception:
        return False
    return True


def read_step_size(step_size: Any, starts: Array) -> Callable[[Array], Array]:
    """A function that turns standard normal numbers into steps."""
    d = starts[0].size
    if np.size(getattr(step_size, "cov", ())) == d * d:
        root = BEST_SCALE / math.sqrt(d) * _covariance_root(step_size, d)
        return lambda z: (z.reshape(-1, d) @ root.T).reshape(z.shape)

    refusal = ValueError(
        f"step_size must be a positive number, one for each of the {d} coordinates, or a fit to "
        f"those coordinates, or stats.multivariate_normal(cov=...), not {step_size!r:.60}."
    )
    try:
        scale = as_finite(step_size, "step_size")
    except ValueError:
        raise refusal from None
    if scale.shape not in ((), (1,), starts.shape[1:]) or (scale <= 0).any():
        raise refusal
    return lambda z: scale * z


def _covariance_root(gaussian: Any, d: int) -> Any:
    """A lower triangular matrix such that root @ root.T is the covariance."""
    if hasattr(gaussian, "root"):  # a fit's own is more exact than one found from its covariance
        return gaussian.root
    cov = as_finite(gaussian.cov, "step_size.cov").reshape(d, d)
    refusal = ValueError(
        "step_size has a singular covariance, so the chains could never move in some direction. "
        "Give it full rank. If it is from a pilot run, that run barely moved: lengthen it, or "
        "change its steps."
    )
    try:
        root = np.linalg.cholesky(cov)
    except np.linalg.LinAlgError:
        raise refusal from None
    if (root.diagonal() < MIN_OWN_SPREAD * np.sqrt(cov.diagonal())).any():
        raise refusal
    return root


def walk_in_turn(
    walk: Callable, target: LogDensity, x: Array, log_p: Array, steps: Array, log_us: Array
) -> tuple[Array, Array]:
    """Do what `walk_together` does, by calling `walk` for one chain after another."""
    states = np.empty_like(steps)
    last_log_p = np.empty_like(log_p)
    for k in range(len(x)):
        states[:, k], last_log_p[k] = _walk_one(
            walk, target, x[k], log_p.item(k), steps[:, k], log_us[:, k].tolist()
        )
    return states, last_log_p


def _walk_one(
    walk: Callable, target: LogDensity, start: Any, log_p: float, steps: Any, log_us: list[float]
) -> tuple[list, float]:
    """Try first with plain Python floats and no checks, which is many times quicker."""

    def on_a_copy(point: Array) -> Any:
        return target.function(point.copy())  # the function may change its argument

    def checked(point: Any) -> float:
        return target(np.array([point])).item()

    if np.ndim(start) == 0:
        unchecked, start, steps = target.function, float(start), steps.tolist()
    else:
        unchecked = on_a_copy

    try:
        states, last_log_p = walk(unchecked, start, log_p, steps, log_us)
        if last_log_p < np.inf:
            return states, np.asarray(last_log_p).item()
    except Exception:
        pass
    # Something went wrong. The same steps with every check on will say what.
    return walk(checked, start, log_p, steps, log_us)
