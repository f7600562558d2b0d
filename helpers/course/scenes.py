"""Finds the part of an unnormalised 1-D or 2-D target that a picture should show."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from helpers.internal.arguments import Array
from helpers.internal.calling import LogDensity

DEPTH = 5  # the target's bulk is where its log density is within this of the peak
CONTOURS = np.exp(-(np.array([3.0, 2.0, 1.0]) ** 2) / 2)  # a Gaussian's 3, 2 and 1 sd


@dataclass(frozen=True, eq=False)
class Scene:
    """The target on a grid with one of the `axes` per coordinate. Height 1 is exp(log_top)."""

    target: LogDensity
    axes: list[Array]
    log_p: Array
    log_top: float

    @property
    def limits(self) -> Array:
        return np.array([axis[[0, -1]] for axis in self.axes])

    @property
    def heights(self) -> Array:
        return np.exp(self.log_p - self.log_top)

    @property
    def peak(self) -> Array:
        index = np.unravel_index(self.log_p.argmax(), self.log_p.shape)
        return np.array([axis[i] for axis, i in zip(self.axes, index, strict=True)])

    def under(self, log_top: float) -> "Scene":
        """The same, with room for something taller."""
        return replace(self, log_top=max(log_top, self.log_top))

    def height_at(self, x: Array) -> Array:
        return np.exp(np.minimum(self.target.or_zero(x) - self.log_top, 0))

    def marginal(self, coordinate: int) -> Array:
        """One coordinate's density, normalised over the picture."""
        axis, p = self.axes[coordinate], np.exp(self.log_p - self.log_p.max())
        p = p.sum(axis=1 - coordinate) if p.ndim == 2 else p
        return p / (p.sum() * (axis[1] - axis[0]))


def find_scene(target: LogDensity, required: Array, wanted: Array) -> Scene:
    """Frame the `required` points, the target's bulk, and the `wanted` points near to those."""
    required, wanted = required.reshape(len(required), -1), wanted.reshape(len(wanted), -1)
    low, high = required.min(axis=0), required.max(axis=0)
    high = np.maximum(high, low + 1e-9 * (1 + abs(low)))  # a chain may never have moved
    for _ in range(30):
        width = high - low
        _, points, log_p = _on_grid(target, low - 4 * width, high + 4 * width)
        bulk = points[log_p >= log_p.max() - DEPTH]
        low, high = np.minimum(low, bulk.min(axis=0)), np.maximum(high, bulk.max(axis=0))
        if (high - low < 1.5 * width).all():
            break
    else:
        raise ValueError(
            "log_target has no peak to draw: it must be finite somewhere, and fall away in every "
            "direction. Is a minus sign or the prior missing?"
        )
    # A few wild proposals must not squeeze the target into a spike.
    is_near = (abs(wanted - (low + high) / 2) < 1.5 * (high - low)).all(axis=1)
    shown = np.vstack([low, high, wanted[is_near]])
    margin = 0.04 * np.ptp(shown, axis=0)
    axes, _, log_p = _on_grid(target, shown.min(axis=0) - margin, shown.max(axis=0) + margin)
    if log_p.max() == -np.inf:
        raise ValueError("The target is too narrow to draw beside these proposals.")
    return Scene(target, axes, log_p.reshape([len(axis) for axis in axes]), log_p.max())


def _on_grid(target: LogDensity, low: Array, high: Array) -> tuple[list[Array], Array, Any]:
    axes = list(np.linspace(low, high, 801 if len(low) == 1 else 121).T)
    points = np.column_stack([grid.ravel() for grid in np.meshgrid(*axes, indexing="ij")])
    return axes, points, target.or_zero(points[:, 0] if len(low) == 1 else points)
