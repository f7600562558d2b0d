"""Quantiles of weighted values."""

import numpy as np
from numpy.typing import ArrayLike

from helpers.internal.arguments import Array

N_BINS = 1000


def quantiles(values: Array, weights: Array | None, shares: ArrayLike) -> Array:
    """As np.quantile, with shares outside 0 to 1 moved to the nearer end.

    Given weights, np.quantile sorts every value, which is five times slower for a large run. So we
    first find which bin holds each quantile, and give it just the values in that bin.
    """
    shares = np.clip(shares, 0, 1)
    if weights is None:
        return np.quantile(values, shares)

    some_values = values[:: 1 + len(values) // N_BINS]
    edges = np.unique([*some_values, values.min(), np.inf])
    bin_weights, _ = np.histogram(values, edges, weights=weights)
    weight_below_edge = np.append(0, bin_weights.cumsum())

    found = []
    for share in shares:
        weight_wanted = share * weight_below_edge[-1]
        upper = max(1, weight_below_edge.searchsorted(weight_wanted))
        in_bin = (values >= edges[upper - 1]) & (values < edges[upper])
        weight_left = weight_wanted - weight_below_edge[upper - 1]
        share_of_bin = np.clip(weight_left / weights[in_bin].sum(), 0, 1)
        found.append(
            np.quantile(
                values[in_bin], share_of_bin, weights=weights[in_bin], method="inverted_cdf"
            )
        )
    return np.array(found)
