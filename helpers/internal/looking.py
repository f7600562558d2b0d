"""Asks the target about places where no sample went, in the way that suits each sampler."""

import numpy as np

from helpers.internal.arguments import Array
from helpers.internal.beyond import Beyond
from helpers.internal.calling import Function, LogDensity
from helpers.internal.proposals import Proposal, draw
from helpers.internal.rounding import equal_but_for_rounding
from helpers.internal.stretching import Stretch, ask_by_stages, stretch

DEPTH = 25  # a log density this far below the samples' has died away
HEAVY = 5  # a log weight within this of the largest marks a sample that is typical of the target
N_FOR_TYPICAL = 2000  # how many samples are searched for those
N_FOR_EDGE = 2**15  # further proposals, drawn to find some that are just outside the samples
MAX_AT_EDGE = 90


def look_beyond_chains(target: LogDensity, samples: Array, last_log_p: Array) -> Beyond:
    """The draws came from the target itself, so each mass is relative to what they cover."""
    draws = samples.reshape(-1, *samples.shape[2:])
    return find_mass(target, stretch(draws), drawn_from=target, typical=np.median(last_log_p))


def look_beyond_weights(
    target: LogDensity, q: Proposal, x: Array, log_q: Array, log_weights: Array
) -> tuple[Beyond, float]:
    """What lies beyond the samples, and the proposal's own mass there."""
    lowest_log_q = log_q.min()

    def is_rarer(points: Array) -> Array:
        return q.density.or_zero(points) < lowest_log_q

    heaviest = log_weights.argmax()
    is_heavy = log_weights[:N_FOR_TYPICAL] > log_weights[heaviest] - HEAVY
    heavy = np.append(heaviest, np.flatnonzero(is_heavy))
    typical = np.median(log_weights[heavy] + log_q[heavy])

    stretched = stretch(x, is_rarer)
    beyond = find_mass(target, stretched, drawn_from=q.logpdf, typical=typical)

    log_q_ratios = q.density.or_zero(stretched.points) - q.density.or_zero(stretched.draws)
    q_beyond = float(np.exp(stretched.log_shares + log_q_ratios).sum())
    if equal_but_for_rounding(log_weights) and _weight_changes_at_edge(
        target, q, x, log_weights[0]
    ):
        q_beyond += 1 / len(x)  # about the mass that lies past the outermost sample
    return beyond, q_beyond


def find_mass(
    target: LogDensity, stretched: Stretch, drawn_from: Function, typical: float
) -> Beyond:
    """The stretched points at which the target has not died away.

    `drawn_from` is the log density of the draws, and `typical` is the target's at a usual one.
    """
    dimension = len(stretched.region.median)
    floor = typical - DEPTH - dimension / 2
    log_p = ask_by_stages(target.or_zero, stretched, floor)
    is_live = log_p > floor
    log_shares = stretched.log_shares[is_live]
    if is_live.any():
        log_shares = log_shares - drawn_from(stretched.draws[is_live])
    return Beyond(stretched.points[is_live], log_shares, log_p[is_live])


def _weight_changes_at_edge(target: LogDensity, q: Proposal, x: Array, log_weight: float) -> bool:
    """Equal weights give log Z exactly, unless the target ends just past the samples."""
    more = draw(q.distribution, N_FOR_EDGE, rng=0)
    is_past = (more < x.min(axis=0)) | (more > x.max(axis=0))
    is_outside = is_past.reshape(len(more), -1).any(axis=1)
    edge = more[is_outside][:MAX_AT_EDGE]
    log_weights_at_edge = target.or_zero(edge) - q.density.or_zero(edge)
    return not equal_but_for_rounding(np.append(log_weights_at_edge, log_weight))
