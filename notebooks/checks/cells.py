"""Densities that are constant on each of five cells, so that any integral is an exact sum."""

import numpy as np

from helpers.internal.arguments import Array

N_CELLS = 5


def random_widths(rng: np.random.Generator) -> Array:
    """With these, a density is above 1 in some cells and below it in others."""
    return rng.uniform(0.1, 0.3, N_CELLS)


def random_density(rng: np.random.Generator, widths: Array) -> Array:
    heights = rng.uniform(0.2, 1, N_CELLS)
    return heights / (heights @ widths)
