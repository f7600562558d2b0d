"""Looks where no sample went, by stretching the draws away from their median m.

If x was drawn from a density f, then y = m + c (x - m) has the density f(x) / c^d. So weights
p(y) c^d / f(x) on the y that pass every draw estimate the target's mass out there.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.internal.arguments import Array
from helpers.internal.calling import LogDensity
from helpers.internal.proposals import draw

MARGIN = 0.05  # of the range: the outermost draws stand in for what lies just past them
MAX_DRAWS = 2**13  # how many are stretched
MIN_POINTS, MAX_POINTS, DRAWS_PER_POINT = 90, 1500, 12  # how many the target is asked about


@dataclass(frozen=True, eq=False)
class Beyond:
    """Points outside the visited region. `mass` weights them, to integrate a density there."""

    points: Array
    log_shares: Array  # log(c^d / f(x)), plus the log of the share of the draws that y stands for
    log_p: Array
    power: Array  # from x to y the mass fell as c to this power, which is modest in a heavy tail

    def mass(self, log_density: Array) -> Array:
        return np.exp(np.minimum(self.log_shares + log_density, 100))


def look_beyond(
    target: LogDensity,
    draws: Array,
    log_f: Callable[[Array], Array],
    is_rarer: Callable[[Array], Array] | None = None,
) -> Beyond:
    """Beyond is outside some coordinate's range. `is_rarer` may judge stretches of all at once."""
    rows = draws.reshape(len(draws), -1)
    low, high = np.array([(column.min(), column.max()) for column in rows.T]).T
    low, high = low - MARGIN * (high - low), high + MARGIN * (high - low)
    x = rows[:: math.ceil(len(rows) / MAX_DRAWS)]
    median, stretches = np.median(x, axis=0), list(_stretches(*x.shape))
    budget = np.clip(len(draws) // DRAWS_PER_POINT, MIN_POINTS, MAX_POINTS) // len(stretches)

    found = []
    for c, n_among in stretches:
        y = median + c * (x - median)
        if is_rarer and c.min() > 1:
            is_beyond = is_rarer(y.reshape(-1, *draws.shape[1:]))
        else:
            is_beyond = ((y < low) | (y > high)).any(axis=1)
        if (beyond := np.flatnonzero(is_beyond)).size:
            kept = beyond[:: math.ceil(len(beyond) / budget)]
            share = len(beyond) / len(kept) / n_among / len(stretches)  # the stretches are averaged
            found.append((x[kept], y[kept], c[kept], np.full(len(kept), math.log(share))))
    if not found:  # the draws are all equal
        return Beyond(draws[:0], *np.empty((3, 0)))

    x, y, c, log_share = map(np.concatenate, zip(*found, strict=True))
    x, y = (points.reshape(-1, *draws.shape[1:]) for points in (x, y))
    log_p, log_ratio = target.or_zero(y), np.log(c).sum(axis=1) - log_f(x)
    return Beyond(y, log_share + log_ratio, log_p, (log_p + log_ratio) / np.log(c.max(axis=1)))


def just_beyond(draws: Array, distribution: Any) -> Array:
    """Points in the margin that stretching skips, from a generator that is not the run's."""
    more = draw(distribution, 4 * MAX_DRAWS, rng=0)
    is_outside = (more < draws.min(axis=0)) | (more > draws.max(axis=0))
    return more[is_outside.reshape(len(more), -1).any(axis=1)][:MIN_POINTS]


def _stretches(n: int, d: int) -> Iterator[tuple[Array, float]]:
    """Factors c for each draw and coordinate, and how many draws are stretched in the same way."""
    for reach in (1, 3, 15):
        yield np.broadcast_to(1 + reach / math.sqrt(d), (n, d)), n
    if d > 1:  # one coordinate may have a heavy tail, or a second mode, all to itself
        for c in (4, 16):
            yield np.where(np.arange(n)[:, None] % d == np.arange(d), c, 1.0), n / d
