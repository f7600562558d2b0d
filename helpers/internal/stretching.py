"""Makes points where no sample went, by stretching the draws away from their median m.

If x was drawn from a density f, then y = m + c (x - m) has the density f(x) / c^d. So weights
p(y) c^d / f(x) on the y that pass every draw estimate the target's mass out there.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.internal.arguments import Array
from helpers.internal.calling import Function
from helpers.internal.whole_numbers import are_whole

MARGIN = 0.05  # of the range: the outermost draws stand in for what lies just past them
MAX_DRAWS = 2**13  # how many draws are stretched
MAX_NUMBERS = 2**17  # and their total size
DRAWS_PER_POINT = 12  # the target is asked about one point for this many draws,
MIN_POINTS, MAX_POINTS = 90, 1500  # within these limits
REACHES = (1, 3, 15)  # all coordinates at once are stretched by 1 + reach / sqrt(d)
SINGLE_FACTORS = (4, 16)  # and one at a time by these
MAX_REFLECTED = 256  # at each edge
SHELL = 1.15  # each stage reaches this much further than the last
LARGEST_WHOLE = 9e18  # that NumPy's integers can hold


@dataclass(frozen=True)
class Region:
    """The box that the draws visited. Its methods take (n, d) rows, even when d is 1."""

    median: Array
    low: Array
    high: Array
    margin: Array  # how far `low` and `high` lie outside the outermost draws
    point_shape: tuple[int, ...]
    is_whole: bool

    def excludes(self, rows: Array) -> Any:
        return ((rows < self.low) | (rows > self.high)).any(axis=1)

    def as_points(self, rows: Array) -> Array:
        """Rows in the form that the user's functions take. Whole numbers stay whole."""
        points = rows.reshape(len(rows), *self.point_shape)
        if self.is_whole:
            return points.round().clip(-LARGEST_WHOLE, LARGEST_WHOLE).astype(int)
        return points


@dataclass(frozen=True)
class Stretch:
    """Some draws, and the points beyond the region that they became."""

    region: Region
    draw_rows: Array
    rows: Array
    log_shares: Array  # log c^d, plus the log of the share of the draws that each stands for

    @property
    def draws(self) -> Array:
        return self.region.as_points(self.draw_rows)

    @property
    def points(self) -> Array:
        return self.region.as_points(self.rows)


def stretch(draws: Array, is_rarer: Function | None = None, max_draws: int = MAX_DRAWS) -> Stretch:
    """Stretch some of the draws in several ways, and keep what lands beyond all the draws.

    That means outside their region. But if all coordinates are stretched at once, and `is_rarer`
    is given, it means any point for which that function returns True.
    """
    region, x = _survey(draws, max_draws)
    ways = list(_ways_to_stretch(*x.shape))
    n_points = np.clip(len(draws) // DRAWS_PER_POINT, MIN_POINTS, MAX_POINTS)

    draw_rows, rows, log_shares = [], [], []
    for factors, n_alike in ways:
        y = region.median + factors * (x - region.median)
        if is_rarer and factors.min() > 1:
            beyond = np.flatnonzero(is_rarer(region.as_points(y)))
        else:
            beyond = np.flatnonzero(region.excludes(y))
        kept = thinned(beyond, at_most=n_points // len(ways))
        # Each kept point stands for those that were dropped, and the ways are averaged.
        share = len(beyond) / len(kept) / n_alike / len(ways) if len(kept) else 1.0
        draw_rows.append(x[kept])
        rows.append(y[kept])
        log_shares.append(np.log(factors[kept]).sum(axis=1) + math.log(share))
    return Stretch(region, np.vstack(draw_rows), np.vstack(rows), np.concatenate(log_shares))


def with_margins(stretched: Stretch, draws: Array) -> Stretch:
    """Add points in the region's margins, by reflecting the outermost draws in their edge."""
    region = stretched.region
    all_rows = draws.reshape(len(draws), -1)
    draw_rows, rows, log_shares = [stretched.draw_rows], [stretched.rows], [stretched.log_shares]
    for axis, column in enumerate(all_rows.T):
        margin = region.margin[axis]
        if region.is_whole:  # each stands for the unit cell around it
            margin = margin - 0.5
        low_edge, high_edge = region.low[axis] + margin, region.high[axis] - margin
        near_low = np.flatnonzero(column < low_edge + margin)
        near_high = np.flatnonzero(column > high_edge - margin)
        for edge, near in (low_edge, near_low), (high_edge, near_high):
            x = all_rows[thinned(near, MAX_REFLECTED)]
            y = x.astype(float)
            y[:, axis] = 2 * edge - x[:, axis]
            share = len(near) / len(x) / len(draws) if len(x) else 1.0
            draw_rows.append(x)
            rows.append(y)
            log_shares.append(np.full(len(x), math.log(share)))
    return Stretch(region, np.vstack(draw_rows), np.vstack(rows), np.concatenate(log_shares))


def in_widest_gaps(draws: Array) -> Array:
    """For each coordinate, a draw moved into the widest gap that the central draws leave."""
    rows = draws.reshape(len(draws), -1)
    n_outer = len(rows) // 20
    moved = []
    for axis, column in enumerate(rows.T):
        central = column.argsort()[n_outer : len(rows) - n_outer]
        gaps = np.diff(column[central])
        widest = gaps.argmax()
        row = rows[central[widest]].copy()
        row[axis] = row[axis] + gaps[widest] / 2  # in an array of integers, this stays whole
        moved.append(row)
    return np.reshape(moved, (len(moved), *draws.shape[1:]))


def thinned(items: Any, at_most: float) -> Any:
    """Evenly spaced items."""
    return items[:: max(1, math.ceil(len(items) / at_most))]


def _survey(draws: Array, max_draws: int) -> tuple[Region, Array]:
    """The region of all the draws, and the rows of those that will be stretched."""
    all_rows = draws.reshape(len(draws), -1)
    x = thinned(all_rows, at_most=min(max_draws, MAX_NUMBERS / all_rows.shape[1]))
    low = np.array([column.min() for column in all_rows.T])  # quicker than min(axis=0)
    high = np.array([column.max() for column in all_rows.T])
    margin = MARGIN * (high - low)
    is_whole = are_whole(draws)
    if is_whole:  # each stands for the unit cell around it
        x = x + np.random.default_rng(0).uniform(-0.5, 0.5, x.shape)
        margin = np.maximum(margin, 0.5)
    median = np.median(x, axis=0)
    region = Region(median, low - margin, high + margin, margin, draws.shape[1:], is_whole)
    return region, x


def _ways_to_stretch(n: int, d: int) -> Iterator[tuple[Array, float]]:
    """Factors c for each draw and coordinate, and how many draws are stretched alike."""
    for reach in REACHES:
        yield np.broadcast_to(1 + reach / math.sqrt(d), (n, d)), n
    if d == 1:
        return
    # One coordinate may have a heavy tail, or a second mode, all to itself. The draws take turns.
    has_its_turn = np.arange(n)[:, np.newaxis] % d == np.arange(d)
    for factor in SINGLE_FACTORS:
        yield np.where(has_its_turn, factor, 1.0), n / d


def ask_by_stages(log_target: Function, stretched: Stretch, floor: float) -> Array:
    """log p at each stretched point, going outwards in shells, or -inf if it was not asked.

    A direction is up or down one coordinate. It ends at the first shell where log p is all below
    `floor`, since far past the mass a user's function may be very slow, or worse.
    """
    region = stretched.region
    offsets = stretched.rows - region.median
    radii, directions = _radii_and_directions(offsets, region)

    log_p = np.full(len(radii), -np.inf)
    waiting = radii.argsort()  # the points not yet asked about, nearest first
    edge = 1.0
    while len(waiting) > 0:
        edge *= SHELL
        is_inside = radii[waiting] <= edge
        shell, waiting = waiting[is_inside], waiting[~is_inside]

        # The next point in each direction is pulled in as a scout, so no shell is skipped.
        _, nearest = np.unique(directions[waiting], return_index=True)
        scouts = waiting[nearest]
        pulled_in = region.median + offsets[scouts] * (edge / radii[scouts])[:, np.newaxis]
        values = log_target(region.as_points(np.vstack([stretched.rows[shell], pulled_in])))
        log_p[shell] = values[: len(shell)]

        asked = np.append(shell, scouts)
        is_live = np.zeros(2 * len(region.median), dtype=bool)
        is_live[directions[asked[values > floor]]] = True
        waiting = waiting[is_live[directions[waiting]]]
    return log_p


def _radii_and_directions(offsets: Array, region: Region) -> tuple[Array, Any]:
    """How far out each point is, where 1 is the region's edge, and by which side it left.

    Direction 2k is down coordinate k, and 2k + 1 is up it.
    """
    room = np.where(offsets > 0, region.high - region.median, region.low - region.median)
    room[room == 0] = 1
    reaches = offsets / room
    furthest = reaches.argmax(axis=1)
    is_up = offsets[np.arange(len(offsets)), furthest] > 0
    return reaches.max(axis=1), 2 * furthest + is_up
