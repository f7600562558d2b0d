"""What Metropolis needs around its loop: starts, steps, and a target that takes one point."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from helpers.internal.arguments import Array, as_count, as_finite, check_result_size
from helpers.internal.calling import LogDensity
from helpers.internal.proposals import draw, is_distribution

DEFAULT_CHAINS = 8


def read_starts(
    target: LogDensity, init: Any, n_chains: Any, n_kept: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """One start per chain, as (chain,) or (chain, d), and the log density at each."""
    count = DEFAULT_CHAINS if n_chains is None else as_count(n_chains, "n_chains", minimum=1)
    check_result_size(count * n_kept)
    if is_distribution(init):
        starts = 1.0 * draw(init, count, rng, "init")
    elif (starts := as_finite(init, "init")).ndim > 2 or starts.size == 0:
        raise ValueError(f"init must be a number, (d,) or (chain, d), not shape {starts.shape}.")
    elif starts.ndim < 2:
        starts = np.broadcast_to(starts, (count, *starts.shape))
    elif n_chains is not None and count != len(starts):
        raise ValueError(f"init holds {len(starts)} starts, but n_chains is {count}.")
    check_result_size(starts.size * n_kept)
    try:
        return starts.copy(), target.at_starts(starts)
    except Exception as error:
        if np.ndim(init) == 1:
            with suppress(Exception):
                target.at_starts(starts[0, :, None])
                error.add_note("init is one point. For several, give a column: [[-4], [4]].")
        raise


def read_step_size(step_size: Any, starts: Array) -> Callable[[Array], Array]:
    """A function that turns standard normal numbers into steps."""
    d = starts[0].size
    if np.size(getattr(step_size, "cov", ())) == d * d:
        is_fit = hasattr(step_size, "root")  # which is more exact than one found from its cov
        root = step_size.root if is_fit else np.linalg.cholesky(np.reshape(step_size.cov, (d, d)))
        root = 2.38 / d**0.5 * root  # best for a Gaussian (Roberts et al., 1997)
        return lambda z: (z.reshape(-1, d) @ root.T).reshape(z.shape)
    with suppress(ValueError):
        scale = as_finite(step_size, "step_size")
        if scale.shape in ((), (1,), starts.shape[1:]) and (scale > 0).all():
            return lambda z: scale * z
    raise ValueError(
        f"step_size must be a positive number, one for each of the {d} coordinates, or a fit to "
        f"those coordinates, or stats.multivariate_normal(cov=...), not {step_size!r:.60}."
    )


def in_turn(
    walk: Callable, target: LogDensity, x: Array, log_p: Array, steps: Array, log_us: Array
) -> Array:
    """Walk each chain in plain Python, which is quickest with floats and no checks."""
    states = np.empty_like(steps)
    unchecked = target.function if x.ndim == 1 else lambda w: target.function(w.copy())
    for k in range(len(x)):
        start, own = (x.item(k), steps[:, k].tolist()) if x.ndim == 1 else (x[k], steps[:, k])
        job, last = (start, log_p.item(k), own, log_us[:, k].tolist()), np.inf
        with suppress(Exception):
            states[:, k], last = walk(unchecked, *job)
        if not last < np.inf:  # the same steps with every check on will say what went wrong
            states[:, k], last = walk(lambda point: target(np.array([point])).item(), *job)
        log_p[k] = np.asarray(last).item()
    x[:] = states[-1]
    return states
