"""Looks where no sample went, by stretching the draws away from their median m.

If x was drawn from a density f, then y = m + c (x - m) has the density f(x) / c^d. So weights
p(y) c^d / f(x) on the y that pass every draw estimate the target's mass out there.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from helpers.internal.arguments import Array
from helpers.internal.calling import Function, LogDensity

MARGIN = 0.05  # of the range: the outermost draws stand in for what lies just past them
MAX_DRAWS, MAX_NUMBERS = 2**13, 2**17  # how many draws are stretched, and their total size
MIN_POINTS, MAX_POINTS, DRAWS_PER_POINT = 90, 1500, 12  # how many the target is asked about
SHELL = 1.15  # each stage reaches this much further than the last
DEPTH = 25  # a log density this far below the samples' has died away


@dataclass(frozen=True, eq=False)
class Beyond:
    """Points outside the visited region. `mass` weights them, to integrate the target there."""

    points: Array
    log_shares: Array  # log(c^d / f(x)), plus the log of the share of the draws that y stands for
    log_p: Array
    has_looked: bool = True

    def mass(self, log_z: float = 0.0) -> Array:
        return np.exp(np.minimum(self.log_shares + self.log_p - log_z, 100))

    @property
    def place(self) -> str:
        return np.array2string(self.points[self.log_p.argmax()], precision=2, threshold=8)


NOT_LOOKED = Beyond(np.empty(0), np.empty(0), np.empty(0), has_looked=False)


class Stretch:
    """Draws x, and the points y that they become. Whole numbers stay whole."""

    def __init__(self, draws: Array, is_rarer: Function | None = None) -> None:
        """Beyond is outside some coordinate's range, or rarer if all are stretched at once."""
        self.draws, rows = draws, draws.reshape(len(draws), -1)
        x = rows[:: math.ceil(max(len(rows) / MAX_DRAWS, rows.size / MAX_NUMBERS))]
        low, high = np.array([(column.min(), column.max()) for column in rows.T]).T
        margin = MARGIN * (high - low)
        if draws.dtype.kind == "i":  # each stands for the unit cell around it
            x, margin = x + np.random.default_rng(0).uniform(-0.5, 0.5, x.shape), margin.clip(0.5)
        self.median, self.low, self.high = np.median(x, axis=0), low - margin, high + margin
        stretches = list(_stretches(*x.shape))
        budget = np.clip(len(draws) // DRAWS_PER_POINT, MIN_POINTS, MAX_POINTS) // len(stretches)

        found = []
        for c, n_among in stretches:
            y = self.median + c * (x - self.median)
            if is_rarer and c.min() > 1:
                beyond = np.flatnonzero(is_rarer(self._as_points(y)))
            else:
                beyond = np.flatnonzero(((y < self.low) | (y > self.high)).any(axis=1))
            kept = beyond[:: math.ceil(len(beyond) / budget) or 1]
            share = len(beyond) / max(len(kept), 1) / n_among / len(stretches)  # they are averaged
            found.append((x[kept], y[kept], np.log(c[kept]).sum(axis=1) + math.log(share or 1)))
        x, self.rows, self.log_shares = map(np.concatenate, zip(*found, strict=True))
        self.x, self.y = self._as_points(x), self._as_points(self.rows)

    def look(self, target: LogDensity, log_f: Function, typical_log_p: Array) -> Beyond:
        """The points at which the target has not died away. The draws came from f."""
        floor = float(np.median(typical_log_p)) - DEPTH - len(self.median) / 2
        log_p = self._by_stages(target.or_zero, floor)
        if not (alive := log_p > floor).any():
            return replace(NOT_LOOKED, has_looked=True)
        log_shares = self.log_shares[alive] - log_f(self.x[alive])
        return Beyond(self.y[alive], log_shares, log_p[alive])

    def _by_stages(self, log_target: Function, floor: float) -> Array:
        """log p at each y, going outwards. A direction ends at a shell all below `floor`."""
        offsets = self.rows - self.median
        room = np.where(offsets > 0, self.high - self.median, self.low - self.median)
        reaches = offsets / np.where(room, room, 1)  # 1 at the edge of the draws
        radius, axis = reaches.max(axis=1), reaches.argmax(axis=1)
        direction = 2 * axis + (offsets[np.arange(len(axis)), axis] > 0)

        log_p, waiting, edge = np.full(len(radius), -np.inf), radius.argsort(), 1.0
        while waiting.size:
            edge *= SHELL
            shell, waiting = waiting[radius[waiting] <= edge], waiting[radius[waiting] > edge]
            # The next point in each direction is pulled in as a scout, so no shell is skipped.
            scouts = waiting[np.unique(direction[waiting], return_index=True)[1]]
            pulled_in = self.median + offsets[scouts] * (edge / radius[scouts])[:, None]
            values = log_target(self._as_points(np.vstack([self.rows[shell], pulled_in])))
            log_p[shell] = values[: len(shell)]
            alive = np.bincount(direction[np.append(shell, scouts)], values > floor) > 0
            waiting = waiting[alive[direction[waiting]]]
        return log_p

    def _as_points(self, rows: Array) -> Array:
        points = rows.reshape(len(rows), *self.draws.shape[1:])
        is_whole = self.draws.dtype.kind == "i"
        return points.round().clip(-9e18, 9e18).astype(int) if is_whole else points  # in int64


def _stretches(n: int, d: int) -> Iterator[tuple[Array, float]]:
    """Factors c for each draw and coordinate, and how many draws are stretched in the same way."""
    for reach in (1, 3, 15):
        yield np.broadcast_to(1 + reach / math.sqrt(d), (n, d)), n
    if d > 1:  # one coordinate may have a heavy tail, or a second mode, all to itself
        for c in (4, 16):
            yield np.where(np.arange(n)[:, None] % d == np.arange(d), c, 1.0), n / d
