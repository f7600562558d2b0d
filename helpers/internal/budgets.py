"""How many proposals rejection sampling may make, and in what batches."""

from collections.abc import Iterator
from typing import Any

from helpers.internal.arguments import as_count, check_result_size
from helpers.internal.proposals import BATCH_SIZE

SMALLEST_BATCH = 256


def read_budget(
    n_samples: Any, n_proposals: Any, max_proposals: Any, dimension: int
) -> tuple[int | None, int]:
    """How many samples are wanted, if that is fixed, and how many proposals may be spent."""
    if (n_samples is None) == (n_proposals is None):
        raise ValueError("Give exactly one of n_samples and n_proposals.")
    limit = as_count(max_proposals, "max_proposals", minimum=2)
    if n_samples is None:
        budget = as_count(n_proposals, "n_proposals", minimum=2)
        _check_within(limit, budget, "n_proposals")
        return None, budget
    n_wanted = as_count(n_samples, "n_samples", minimum=2)
    check_result_size(n_wanted * dimension)
    _check_within(limit, n_wanted, "n_samples")
    return n_wanted, limit


def _check_within(limit: int, count: int, name: str) -> None:
    if count > limit:
        raise ValueError(
            f"{name} is {count:,}, above the limit max_proposals = {limit:,}: raise that."
        )


def batch_sizes(total: int, at_least: int) -> Iterator[int]:
    """Sizes that add up to `total`. They start small if `at_least` is, and then double."""
    n_spent = 0
    while n_spent < total:
        size = max(SMALLEST_BATCH, at_least, n_spent)
        size = min(size, BATCH_SIZE, total - n_spent)
        yield size
        n_spent += size


def check_enough_accepted(n_accepted: int, n_proposals: int, minimum: int) -> None:
    if n_accepted < minimum:
        raise ValueError(
            f"{n_accepted} of {n_proposals:,} proposals were accepted, too few samples for an "
            "estimate: make more proposals, or bring them closer to the target."
        )
