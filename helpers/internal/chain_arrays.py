"""Reads the chains that a user passes to a diagnostic."""

import math

import numpy as np
from numpy.typing import ArrayLike

from helpers.internal.arguments import Array, as_finite
from helpers.internal.rounding import in_safe_units

MIN_DRAWS = 4
MAX_ROWS, MAX_COLUMNS = 1000, 100  # enough of an array to show which way time runs
BEYOND_CHANCE = 6  # standard errors


def as_chains(chains: ArrayLike) -> Array:
    """An array of shape (chain, draw), in units that are safe to square."""
    values = np.atleast_2d(as_finite(chains, "chains"))
    if values.ndim > 2 or len(values) == 0 or values.shape[1] < MIN_DRAWS:
        raise ValueError(
            f"chains must have shape (draw,) or (chain, draw), with at least {MIN_DRAWS} draws, "
            f"not {np.shape(chains)}. For a vector, pass one coordinate: samples[..., 0]."
        )
    if _time_runs_down(values[:MAX_ROWS, :MAX_COLUMNS]):
        fix = "one coordinate, as in chains[:, 0]" if _is_chain_of_vectors(values) else "chains.T"
        raise ValueError(f"chains must have a row for each chain, but time runs down: pass {fix}.")
    return in_safe_units(values)


def _time_runs_down(values: Array) -> bool:
    """Whether draws are nearer their neighbours below than those beside them, beyond chance."""
    here = values[:-1, :-1]
    gap_down = np.abs(values[1:, :-1] - here)
    gap_right = np.abs(values[:-1, 1:] - here)
    gap_diagonal = np.abs(values[1:, 1:] - here)
    lead_over_right = np.sign(gap_right - gap_down).sum()
    lead_over_diagonal = np.sign(gap_diagonal - gap_down).sum()
    return min(lead_over_right, lead_over_diagonal) > BEYOND_CHANCE * math.sqrt(here.size)


def _is_chain_of_vectors(values: Array) -> bool:
    """A rejection repeats all of a vector's coordinates together."""
    repeats = values[1:] == values[:-1]
    return bool(repeats.any() and (repeats == repeats[:, :1]).all())
