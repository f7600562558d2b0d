"""The plain facts about a run from which its caveats, and their advice, are decided."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.diagnostics import tail_ess
from helpers.internal.arguments import Array
from helpers.internal.beyond import Beyond
from helpers.internal.whole_numbers import are_whole


@dataclass(frozen=True)
class WeightFacts:
    weights: Array  # normalised
    weight_ess: float
    heaviest_is_outermost: bool
    is_discrete: bool
    has_looked: bool  # beyond the samples
    mirror: Array | None = None  # an image of the samples that has mass, and that they missed


@dataclass(frozen=True)
class ChainFacts:
    n_chains: int
    dimension: int
    acceptance_rate: float
    n_still: int  # chains that never moved
    starts_are_whole: bool
    has_shaped_steps: bool  # step_size had a covariance

    r_hat: float  # of the worst coordinate
    tail_ess: float  # of the worst coordinate
    gaps: Array  # for each coordinate, how far apart the chains were in their first halves
    drifts: Array  # and the furthest that one chain's mean moved between its halves

    n_stays: int  # a stay is a run of draws at one point
    mean_stay: float
    longest_stay: int

    has_looked: bool  # beyond the samples
    mass_beyond: float
    mirror: Array | None


def describe_weights(
    samples: Array, weights: Array, weight_ess: float, heaviest_is_outermost: bool, beyond: Beyond
) -> WeightFacts:
    return WeightFacts(
        weights=weights,
        weight_ess=weight_ess,
        heaviest_is_outermost=heaviest_is_outermost,
        is_discrete=are_whole(samples),
        has_looked=beyond.has_looked,
        mirror=beyond.mirror,
    )


def describe_chains(
    coordinates: Array, moved: Any, r_hat: float, has_shaped_steps: bool, beyond: Beyond
) -> ChainFacts:
    """`coordinates` is (d, chain, draw), and `moved` is (chain, draw - 1): True for each move."""
    dimension, n_chains, _ = coordinates.shape
    first_halves, second_halves = np.array_split(coordinates, 2, axis=2)
    early_means = first_halves.mean(axis=2)
    late_means = second_halves.mean(axis=2)
    n_stays, longest_stay = _count_stays(moved)
    return ChainFacts(
        n_chains=n_chains,
        dimension=dimension,
        acceptance_rate=float(moved.mean()),
        n_still=int(np.sum(~moved.any(axis=1))),
        starts_are_whole=bool((coordinates[:, :, 0] % 1 == 0).all()),
        has_shaped_steps=has_shaped_steps,
        r_hat=r_hat,
        tail_ess=min(tail_ess(chains) for chains in coordinates),
        gaps=np.ptp(early_means, axis=1),
        drifts=np.abs(early_means - late_means).max(axis=1),
        n_stays=n_stays,
        mean_stay=coordinates[0].size / n_stays,
        longest_stay=longest_stay,
        has_looked=beyond.has_looked,
        mass_beyond=float(beyond.mass().sum()),
        mirror=beyond.mirror,
    )


def _count_stays(moved: Any) -> tuple[int, int]:
    """How many stays there were, and the length of the longest. A chain's end also ends a stay."""
    chain_ends = np.ones(len(moved), dtype=bool)
    ends_a_stay = np.column_stack([moved, chain_ends])
    lengths = np.diff(np.flatnonzero(ends_a_stay), prepend=-1)
    return len(lengths), int(lengths.max())
