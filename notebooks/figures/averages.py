"""Figures of estimates and their error bars."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from helpers.course.figures.ranges import density, histogram
from helpers.course.figures.style import (
    ESTIMATE,
    FAILURE,
    PALE_BLUE,
    TRUTH,
    listed,
    panels,
    series,
)
from helpers.internal.arguments import Array

UNSEEN = {"facecolor": "#F2BE96", "edgecolor": FAILURE["color"], "hatch": "////", "linewidth": 0}


def error_against_size(sizes: Array, errors: Array, sd: float | None = None) -> None:
    """`errors` has a row for each repeat and a column for each sample size."""
    with panels("The error of each run against the number of samples, on log axes.") as axes:
        dots = ESTIMATE | {"markersize": 2.5, "alpha": 0.45, "markeredgewidth": 0}
        x, y = (part.ravel() for part in np.broadcast_arrays(sizes, np.abs(errors)))
        shown = y > 1e-12 * np.nanmax(y)  # a log axis has no place for an exact hit
        axes.loglog(x[shown], y[shown], **dots, linestyle="", label="error of one run")
        if sd is not None:
            axes.loglog(sizes, sd / np.sqrt(sizes), **TRUTH, label="standard error")
        axes.set(xlabel="number of samples S", ylabel="|estimate − truth|")
        axes.grid(color="0.9")


def central_limit(rows: Mapping[str, Array], sizes: Sequence[int]) -> None:
    """A row for each {distribution: (repeats, max size) samples}, and a column for each size."""
    with panels(
        "Histograms of the average of S samples, each with the Gaussian of the same mean and sd.",
        rows=len(rows),
        columns=len(sizes),
        height=0.8 + 1.4 * len(rows),
        squeeze=False,
    ) as grid:
        for row, (name, samples) in zip(grid, rows.items(), strict=True):
            if max(sizes) > samples.shape[1]:
                raise ValueError(f"{name} has {samples.shape[1]} samples a row, not {max(sizes)}.")
            for axes, size in zip(row, sizes, strict=True):
                averages = samples[:, :size].mean(axis=1)
                axes.stairs(*histogram(averages), fill=True, color=PALE_BLUE, label="averages")
                gaussian = stats.norm(samples.mean(), samples.std() / np.sqrt(size))
                x = gaussian.mean() + gaussian.std() * np.linspace(-3.3, 3.3, 200)
                axes.plot(x, gaussian.pdf(x), **TRUTH, label="matching Gaussian")
                axes.set(title=f"{name}, S = {size}", yticks=[])
                axes.locator_params(axis="x", nbins=4)
            row[0].set(ylabel="density")
        for axes in grid[-1]:
            axes.set(xlabel="average")


def error_against_dimension(dimensions: ArrayLike, errors: Mapping[str, ArrayLike]) -> None:
    """A line for each {method: its root-mean-square error in each dimension}."""
    with panels("Each method's error against the number of unknowns, on log axes.") as axes:
        for k, (label, values) in enumerate(errors.items()):
            axes.loglog(dimensions, values, **series(k, marked=True), label=label)
        axes.set_xticks(dimensions, [f"{d:g}" for d in np.asarray(dimensions)])
        axes.minorticks_off()
        axes.set(xlabel="number of unknowns", ylabel="rms error")
        axes.grid(color="0.9")


def unvisited(integrand: Callable[[Array], Array], samples: Array, label: str) -> None:
    """The curve whose area is the answer, with the part that no sample reached shaded."""
    low, high = np.min(samples), np.max(samples)
    if low == high:
        raise ValueError("The samples are all the same, so they have no range to look beyond.")
    x = np.linspace(2 * low - high, 2 * high - low, 3000)  # so that no point ties with an end
    y = np.nan_to_num(density(integrand, x), posinf=0, neginf=0)
    sides = [side for side in (x < low, x > high) if y[side].any()]
    tail_height = max((np.abs(y[side]).max() for side in sides), default=np.inf)
    is_thin = tail_height < 0.2 * np.abs(y).max()
    with panels(
        f"The curve {label} above a tick for each sample, shaded beyond the samples' range.",
        rows=1 + is_thin,
        height=3.8 if is_thin else 2.8,
        sharex=True,
    ) as all_axes:
        for axes in listed(all_axes):
            axes.plot(x, y, **TRUTH)
            for side in sides:
                axes.fill_between(x[side], y[side], **UNSEEN)
            axes.set(ylabel=label)
        top = 2 * tail_height if is_thin else (np.abs(y).max() or 1)
        floor = max(min(y.min(), 0), -top)
        # One tick to a pixel is as many as can be seen.
        ticks = np.unique(np.round(np.ravel(samples) / (x[1] - x[0]))) * (x[1] - x[0])
        strip = floor - 0.2 * top, floor - 0.07 * top
        axes.vlines(ticks, *strip, color=ESTIMATE["color"], linewidth=0.6, label="samples")
        for side in sides:
            middle = side & (np.abs(x - x[side].mean()) < (high - low) / 4)
            place = x[side].mean(), y[middle].max(initial=0) + 0.1 * top
            axes.text(*place, "no sample here", ha="center", color=FAILURE["color"])
        axes.set(xlabel="x", xlim=x[[0, -1]])
        axes.set(title="The same, magnified" if is_thin else "")
        axes.set(ylim=(floor - 0.25 * top, top if is_thin else 1.25 * top))
