"""Finds the part of an unnormalised 1-D or 2-D target that a picture should show."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from helpers.internal.arguments import Array
from helpers.internal.calling import LogDensity

DEPTH = 5  # the target's bulk is where its log density is within this of the peak
CONTOURS = np.exp(-(np.array([3.0, 2.0, 1.0]) ** 2) / 2)  # a Gaussian's 3, 2 and 1 sd
MAX_WIDENINGS = 30  # a target whose bulk is still growing after these has no peak
REACH = 4  # each search for the bulk looks this many widths beyond the frame, on both sides
SETTLED_GROWTH = 1.5  # the search ends when the frame grows by less than this factor
NEAR = 1.5  # a wanted point is shown if it is within this many widths of the frame's centre
MARGIN = 0.04  # the share of the width that is left empty on each side
GRID_1D, GRID_2D = 801, 121  # points along an axis


@dataclass(frozen=True, eq=False)
class Scene:
    """The target on a grid with one of the `axes` per coordinate. Height 1 is exp(log_top)."""

    target: LogDensity
    axes: list[Array]
    log_p: Array
    log_top: float

    @property
    def limits(self) -> Array:
        """A row (lowest, highest) for each coordinate."""
        return np.array([(axis[0], axis[-1]) for axis in self.axes])

    @property
    def heights(self) -> Array:
        return np.exp(self.log_p - self.log_top)

    @property
    def peak(self) -> Array:
        """The point of the grid at which the target is highest."""
        index = np.unravel_index(self.log_p.argmax(), self.log_p.shape)
        return np.array([axis[i] for axis, i in zip(self.axes, index, strict=True)])

    def contains(self, point: Array) -> bool:
        low, high = self.limits[:, 0], self.limits[:, 1]
        return bool(np.all(low <= point) and np.all(point <= high))

    def under(self, log_top: float) -> "Scene":
        """The same, with room for something taller."""
        return replace(self, log_top=max(log_top, self.log_top))

    def height_at(self, x: Array) -> Array:
        """The target's height at any points. One that beats the grid's peak is drawn at 1."""
        log_height = self.target.or_zero(x) - self.log_top
        return np.exp(np.minimum(log_height, 0))

    def marginal(self, coordinate: int) -> Array:
        """One coordinate's density, normalised over the picture."""
        p = np.exp(self.log_p - self.log_p.max())
        if p.ndim == 2:
            other_coordinate = 1 - coordinate
            p = p.sum(axis=other_coordinate)
        axis = self.axes[coordinate]
        spacing = axis[1] - axis[0]
        return p / (p.sum() * spacing)


def find_scene(target: LogDensity, required: Array, wanted: Array) -> Scene:
    """Frame the `required` points, the target's bulk, and the `wanted` points near to those."""
    required = required.reshape(len(required), -1)  # a row for each point, in 1-D too
    wanted = wanted.reshape(len(wanted), -1)
    low, high = _frame_with_bulk(target, required)

    # A few wild proposals must not squeeze the target into a spike.
    centre = (low + high) / 2
    is_near = (abs(wanted - centre) < NEAR * (high - low)).all(axis=1)
    shown = np.vstack([low, high, wanted[is_near]])
    margin = MARGIN * np.ptp(shown, axis=0)
    axes, _, log_p = _on_grid(target, shown.min(axis=0) - margin, shown.max(axis=0) + margin)
    if log_p.max() == -np.inf:
        raise ValueError("The target is too narrow to draw beside these proposals.")
    grid_shape = [len(axis) for axis in axes]
    return Scene(target, axes, log_p.reshape(grid_shape), log_top=log_p.max())


def _frame_with_bulk(target: LogDensity, required: Array) -> tuple[Array, Array]:
    """The corners of a box round the points, widened until it holds the target's bulk too."""
    low = required.min(axis=0)
    least_width = 1e-9 * (1 + abs(low))  # a chain may never have moved
    high = np.maximum(required.max(axis=0), low + least_width)
    for _ in range(MAX_WIDENINGS):
        width = high - low
        _, points, log_p = _on_grid(target, low - REACH * width, high + REACH * width)
        bulk = points[log_p >= log_p.max() - DEPTH]
        low = np.minimum(low, bulk.min(axis=0))
        high = np.maximum(high, bulk.max(axis=0))
        if (high - low < SETTLED_GROWTH * width).all():
            return low, high
    raise ValueError(
        "log_target has no peak to draw: it must be finite somewhere, and fall away in every "
        "direction. Is a minus sign or the prior missing?"
    )


def _on_grid(target: LogDensity, low: Array, high: Array) -> tuple[list[Array], Array, Any]:
    """A grid between two corners: its axes, its points as rows, and the log density at each."""
    is_1d = len(low) == 1
    n_along = GRID_1D if is_1d else GRID_2D
    axes = list(np.linspace(low, high, n_along).T)
    coordinates = np.meshgrid(*axes, indexing="ij")
    points = np.column_stack([values.ravel() for values in coordinates])
    log_p = target.or_zero(points[:, 0] if is_1d else points)
    return axes, points, log_p
