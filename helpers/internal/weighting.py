"""What importance sampling asks of its weights as soon as it has them."""

import numpy as np

from helpers.internal.arguments import Array

OUTER_SHARE = 0.1
N_TO_RANK = 1000  # enough samples to show where the outer share begins


def check_some_weight(log_weights: Array) -> None:
    if log_weights.max() == -np.inf:
        raise ValueError(
            "Every weight is zero: the proposal misses the target, as none of its "
            f"{len(log_weights):,} samples landed where log_target is finite. Move the proposal "
            "onto the target, or widen it. A discrete target needs a discrete proposal."
        )


def heaviest_is_outermost(log_q: Array, log_weights: Array) -> bool:
    """Whether the heaviest sample lies among the tenth of the samples where q is lowest."""
    outer_level = np.quantile(log_q[:N_TO_RANK], OUTER_SHARE)
    return bool(log_q[log_weights.argmax()] < outer_level)
