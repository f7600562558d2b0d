"""Asks the target about places where no sample went, in the way that suits each sampler."""

import math
from dataclasses import replace

import numpy as np

from helpers import advice
from helpers.internal import mirrors
from helpers.internal.arguments import Array, Mask
from helpers.internal.beyond import Beyond
from helpers.internal.calling import Function, LogDensity
from helpers.internal.proposals import BATCH_SIZE, Proposal, draw
from helpers.internal.rounding import equal_but_for_rounding, touching_tolerance
from helpers.internal.stretching import (
    Stretch,
    ask_by_stages,
    in_widest_gaps,
    stretch,
    thinned,
    with_margins,
)
from helpers.internal.whole_numbers import are_whole, wraps_round

DEPTH = 25  # a log density this far below the samples' has died away
MAX_DROP = 3  # and one within this of theirs is still high

HEAVY = 5  # a log weight within this of the largest marks a sample that is typical of the target
N_FOR_TYPICAL = 2000  # how many samples are searched for those
N_FOR_EDGE = 2**15  # further proposals, drawn to find some that are just outside the samples
MAX_AT_EDGE = 90
MIN_SHARE_OF_IMAGE = 0.1  # of all the weight: one sample there would have changed the run

MAX_ACCEPTED = 2**14
N_ACCEPTED_TO_ASK = 32  # to learn the target's typical height
N_ACCEPTED_TO_STRETCH = 1024
MAX_UNCOVERED = 0.001  # less of the target than this above the envelope is left to the caveats


def look_beyond_chains(target: LogDensity, samples: Array, last_log_p: Array) -> Beyond:
    """The draws came from the target itself, so each mass is relative to what they cover."""
    draws = samples.reshape(-1, *samples.shape[2:])
    typical = np.median(last_log_p)
    beyond = find_mass(target, stretch(draws), drawn_from=target, typical=typical)

    best = samples[last_log_p.argmax(), -1]
    images, _ = find_high(target, best, mirrors.images_of(best, len(draws)), typical)
    if len(images) > 0:
        images = images[mirrors.far_from(draws, best, images)]
    return replace(beyond, mirror=images[0] if len(images) > 0 else None)


def look_beyond_weights(
    target: LogDensity, q: Proposal, x: Array, log_q: Array, log_weights: Array
) -> tuple[Beyond, float]:
    """What lies beyond the samples, and the proposal's own mass there."""
    lowest_log_q = log_q.min()

    def is_rarer(points: Array) -> Mask:
        return q.density.or_zero(points) < lowest_log_q

    heaviest = log_weights.argmax()
    is_heavy = log_weights[:N_FOR_TYPICAL] > log_weights[heaviest] - HEAVY
    heavy = np.append(heaviest, np.flatnonzero(is_heavy))
    heavy_log_p = log_weights[heavy] + log_q[heavy]
    typical = np.median(heavy_log_p)

    stretched = stretch(x, is_rarer)
    beyond = find_mass(target, stretched, drawn_from=q.logpdf, typical=typical)

    best = x[heavy[heavy_log_p.argmax()]]
    images, log_p = find_high(target, best, mirrors.images_of(best, len(x)), typical)
    if len(images) > 0:
        images = images[_would_dominate(log_p - q.density.or_zero(images), log_weights)]
    beyond = replace(beyond, mirror=images[0] if len(images) > 0 else None)

    log_q_ratios = q.density.or_zero(stretched.points) - q.density.or_zero(stretched.draws)
    q_beyond = float(np.exp(stretched.log_shares + log_q_ratios).sum())
    is_exact = equal_but_for_rounding(log_weights)
    if is_exact and _weight_changes_at_edge(target, q, x, log_weights[0]):
        q_beyond += 1 / len(x)  # about the mass that lies past the outermost sample
    return beyond, q_beyond


def look_above_envelope(target: LogDensity, q: Proposal, log_c: float, samples: Array) -> Beyond:
    """The target's mass above c q where no proposal went. Any but a trace of it is refused."""

    def log_ratios_above(points: Array, log_p: Array) -> Array:
        """log(p / (c q)) where the target is above the envelope, and otherwise 0."""
        if len(points) == 0:
            return np.empty(0)
        log_ratios = log_p - q.density.or_zero(points) - log_c
        return np.where(log_ratios > touching_tolerance(log_c), log_ratios, 0)

    samples = samples[:MAX_ACCEPTED]  # they are independent, so the first are as good as any
    asked = thinned(samples, N_ACCEPTED_TO_ASK)
    asked_log_p = target(asked)
    typical = np.median(asked_log_p)

    # A high point of the target that is above the envelope settles the matter by itself.
    best = asked[asked_log_p.argmax()]
    some_samples = thinned(samples, N_ACCEPTED_TO_STRETCH)
    suspects = np.concatenate([mirrors.images_of(best, len(samples)), in_widest_gaps(some_samples)])
    high_points, log_p = find_high(target, best, suspects, typical)
    uncovered = high_points[log_ratios_above(high_points, log_p) > 0]
    if len(uncovered) > 0:
        raise _not_covered(uncovered[0])

    # A proposal often ends just where the samples do, so the margin around them matters too.
    stretched = with_margins(stretch(samples, max_draws=N_ACCEPTED_TO_STRETCH), samples)
    floor = _floor(stretched, typical)
    log_p = _ask(target, stretched, floor)
    is_live = log_p > floor
    log_ratios = np.zeros(len(log_p))
    log_ratios[is_live] = log_ratios_above(stretched.points[is_live], log_p[is_live])
    is_above = log_ratios > 0
    log_excess = np.full(len(log_p), -np.inf)  # log(p - c q)
    log_excess[is_above] = log_p[is_above] + np.log(-np.expm1(-log_ratios[is_above]))

    beyond = _weigh(stretched, log_excess, is_above, drawn_from=target)
    if beyond.mass().sum() > MAX_UNCOVERED:
        raise _not_covered(beyond.peak)
    return beyond


def find_mass(
    target: LogDensity, stretched: Stretch, drawn_from: Function, typical: float
) -> Beyond:
    """The stretched points at which the target has not died away.

    `drawn_from` is the log density of the draws, and `typical` is the target's at a usual one.
    """
    floor = _floor(stretched, typical)
    log_p = _ask(target, stretched, floor)
    return _weigh(stretched, log_p, log_p > floor, drawn_from)


def find_high(
    target: LogDensity, sample: Array, points: Array, typical: float
) -> tuple[Array, Array]:
    """Those of the points at which the target is about as high as usual, and log p at each."""
    floor = typical - MAX_DROP
    log_p = _without_wrapping(target, sample, points, target.or_zero(points), floor)
    return points[log_p > floor], log_p[log_p > floor]


def _floor(stretched: Stretch, typical: float) -> float:
    dimension = len(stretched.region.median)
    return typical - DEPTH - dimension / 2


def _ask(target: LogDensity, stretched: Stretch, floor: float) -> Array:
    log_p = ask_by_stages(target.or_zero, stretched, floor)
    if len(log_p) == 0:
        return log_p
    return _without_wrapping(target, stretched.draws[0], stretched.points, log_p, floor)


def _without_wrapping(
    target: LogDensity, sample: Array, points: Array, log_p: Array, floor: float
) -> Array:
    """log_p, but -inf at whole numbers that only seem to have mass, as table[-1] does."""
    live = np.flatnonzero(log_p > floor)
    if not are_whole(points) or len(live) == 0:
        return log_p
    call = replace(target, advises=False).batch
    log_p = log_p.copy()
    log_p[live[wraps_round(call, sample, points[live])]] = -np.inf
    return log_p


def _weigh(stretched: Stretch, log_p: Array, is_kept: Mask, drawn_from: Function) -> Beyond:
    """Some of the stretched points, with the volume that each stands for."""
    log_shares = stretched.log_shares[is_kept]
    if is_kept.any():
        log_shares = log_shares - drawn_from(stretched.draws[is_kept])
    return Beyond(stretched.points[is_kept], log_shares, log_p[is_kept])


def _would_dominate(log_weights_there: Array, log_weights: Array) -> Mask:
    """Whether a sample at each of some points would have had a large share of all the weight."""
    heaviest = log_weights.max()
    total = 0.0
    for start in range(0, len(log_weights), BATCH_SIZE):  # in batches, to save memory
        total += np.exp(log_weights[start : start + BATCH_SIZE] - heaviest).sum()
    return log_weights_there > heaviest + math.log(MIN_SHARE_OF_IMAGE * total)


def _weight_changes_at_edge(target: LogDensity, q: Proposal, x: Array, log_weight: float) -> bool:
    """Equal weights give log Z exactly, unless the target ends just past the samples."""
    more = draw(q.distribution, N_FOR_EDGE, rng=0)
    is_past = (more < x.min(axis=0)) | (more > x.max(axis=0))
    is_outside = is_past.reshape(len(more), -1).any(axis=1)
    edge = more[is_outside][:MAX_AT_EDGE]
    log_weights_at_edge = target.or_zero(edge) - q.density.or_zero(edge)
    return not equal_but_for_rounding(np.append(log_weights_at_edge, log_weight))


def _not_covered(point: Array) -> ValueError:
    return ValueError(
        f"The envelope is below the target near x = {advice.place(point)}, where no proposal went, "
        "so the samples would be wrong. Use a proposal that reaches there. If your model rules "
        "such values out, make log_target return -inf there."
    )
