"""Plots of any run."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.course.figures.ranges import across, density, histogram
from helpers.course.figures.style import (
    BLUE,
    ESTIMATE,
    FAILURE,
    PALE_BLUE,
    TRUTH,
    Style,
    listed,
    mark_truth,
    panels,
)
from helpers.course.reports import values_and_errors
from helpers.errorbars import Estimate
from helpers.importance import ImportanceResult
from helpers.internal.arguments import Array, as_finite

SHADES = [BLUE, "#56B4E9", "#2B2B6B", "0.55"]
# For weight / average. Edges are shifted by half a bar, so that equal weights share one bar.
WEIGHT_EDGES = np.logspace(-4, 4, 33) * 10**0.125
WEIGHT_TICKS = {1e-4: "≤10⁻⁴", 1e-2: "10⁻²", 1: "1", 1e2: "10²", 1e4: "≥10⁴"}
FIRST_SIZE = 30  # a running estimate starts here, or sooner in a short run
N_SIZES = 120
NO_WEIGHT = 1e-200  # a sum of squared weights below this is too small to divide by


def repeated_bars(
    repeats: Sequence[Estimate],
    truth: float | None = None,
    limits: tuple[float, float] | None = None,
) -> None:
    """One bar of ±2 standard errors for each repeat of an experiment."""
    values, std_errs = values_and_errors(repeats)
    half_widths = 2 * std_errs
    lows, highs = values - half_widths, values + half_widths
    numbers = np.arange(1, len(values) + 1)
    if truth is None:
        misses = np.zeros(len(values), dtype=bool)
        title = f"{len(values)} repeats"
    else:
        misses = np.abs(values - truth) > half_widths
        title = f"{misses.sum()} of {len(values)} bars miss"

    with panels("An error bar for each repeat of one experiment.") as axes:

        def draw_bars(chosen: Any, style: Style, linewidth: float, label: str) -> None:
            x = numbers[chosen]
            axes.vlines(x, lows[chosen], highs[chosen], color=style["color"], linewidth=linewidth)
            (dots,) = axes.plot(x, values[chosen], **style, linestyle="")
            if truth is not None:
                dots.set_label(label)

        mark_truth(axes.axhline, truth)
        draw_bars(~misses, ESTIMATE | {"markersize": 2.2}, linewidth=0.6, label="covers it")
        draw_bars(misses, FAILURE, linewidth=1.6, label="misses it")
        axes.locator_params(axis="x", integer=True)
        axes.set(xlabel="repeat", ylabel="mean ± 2 standard errors", ylim=limits)
        axes.set(title=title, xlim=(0, len(values) + 1))


def traces(
    runs: Mapping[str, Array],
    truth: ArrayLike | None = None,
    *,
    labels: str | list[str] = "x",
    limits: tuple[float, float] | None = None,
) -> None:
    """A panel for each {title: states}, with a line at its true mean if that is given.

    States are (draw,) or (chain, draw); or (chain, draw, d), which has a panel per coordinate.
    """
    shown = _by_coordinate(runs)
    # One mean or one label serves for every panel.
    means = np.broadcast_to(np.asarray(truth), len(shown))
    names = np.broadcast_to(np.asarray(labels), len(shown))
    with panels(
        "The state of each chain against the step number.",
        rows=len(shown),
        height=1.1 + 1.25 * len(shown),
        sharex=True,
    ) as all_axes:
        for axes, title, mean, name in zip(listed(all_axes), shown, means, names, strict=True):
            for chain, shade in zip(shown[title], cycle(SHADES)):
                axes.plot(chain, color=shade, linewidth=0.8, drawstyle="steps-post")
            mark_truth(axes.axhline, mean)
            axes.set(title=title, ylabel=name, ylim=limits)
        longest = max(chains.shape[1] for chains in shown.values())
        axes.set(xlabel="step", xlim=(0, longest))


def _by_coordinate(runs: Mapping[str, Array]) -> dict[str, Array]:
    """A title, and states of shape (chain, draw), for each coordinate of each run."""
    shown = {}
    for title, states in runs.items():
        states = np.atleast_3d(states)
        n_coordinates = states.shape[2]
        if n_coordinates == 1:
            shown[title] = states[:, :, 0]
        else:
            for k in range(n_coordinates):
                shown[f"{title}: coordinate {k}"] = states[:, :, k]
    return shown


def samples_and_density(samples: ArrayLike, exact: Any = None) -> None:
    """`exact` is the density: a function, or anything with a pdf or logpdf."""
    values = as_finite(samples, "samples").ravel()
    if not values.size:
        raise ValueError("There are no samples to plot.")
    with panels("A histogram of the samples, on the scale of a density.", height=2.6) as axes:
        heights, edges = histogram(values)
        n_outside = np.sum((values < edges[0]) | (values > edges[-1]))
        label = f"{values.size:,} samples"
        if n_outside:
            label += f" ({n_outside:,} off the scale)"
        axes.stairs(heights, edges, fill=True, color=PALE_BLUE, label=label)
        if exact is not None:
            x = across(edges, exact)
            axes.plot(x, density(exact, x), **TRUTH, label="exact density")
        axes.set(xlabel="x", ylabel="density")


def weight_diagnostics(results: Mapping[str, ImportanceResult], truth: float | None = None) -> None:
    """A column for each proposal: its weights, and its estimate as the samples accumulate.

    The estimate is of the mean of x, or of its first coordinate.
    """
    with panels(
        "For each proposal, a histogram of the weights and the estimate as samples accumulate.",
        rows=2,
        columns=len(results),
        height=4.9,
        sharey="row",
        squeeze=False,
    ) as grid:
        most_samples = max(len(result.weights) for result in results.values())
        for column, (title, result) in enumerate(results.items()):
            top, bottom = grid[:, column]
            _draw_weights(top, result.weights)
            top.set(title=title, ylim=(0.5, 2 * most_samples))
            _draw_running_estimate(bottom, result, truth)
        grid[0, 0].set(ylabel="number of samples")
        grid[1, 0].set(ylabel="estimate of the mean")


def _draw_weights(axes: Any, weights: Array) -> None:
    relative = len(weights) * weights  # the weights sum to 1, so their average is 1 / n
    on_the_scale = relative.clip(WEIGHT_EDGES[0], WEIGHT_EDGES[-1])
    counts, _ = np.histogram(on_the_scale, WEIGHT_EDGES)
    axes.stairs(counts, WEIGHT_EDGES, fill=True, color=BLUE)
    axes.set(xscale="log", yscale="log", xlabel="weight / average")
    axes.set_xticks(list(WEIGHT_TICKS), list(WEIGHT_TICKS.values()))
    axes.minorticks_off()


def _draw_running_estimate(axes: Any, result: ImportanceResult, truth: float | None) -> None:
    sizes, means, errors = _running_estimate(result)
    lows, highs = means - 2 * errors, means + 2 * errors
    axes.fill_between(sizes, lows, highs, color=PALE_BLUE, label="± 2 standard errors")
    axes.plot(sizes, means, color=BLUE, linestyle=(0, (4, 1)), label="estimate")
    mark_truth(axes.axhline, truth)
    axes.set(xscale="log", xlabel="samples so far")
    axes.minorticks_off()


def _running_estimate(result: ImportanceResult) -> tuple[Any, Array, Array]:
    """Some sample sizes, with the estimate and its standard error from that many samples."""
    w = result.weights
    n = len(w)
    first_coordinate = result.samples.reshape(n, -1)[:, 0]
    final_mean = w @ first_coordinate
    x = first_coordinate - final_mean  # centred, so that the sums below lose less to rounding

    smallest = min(FIRST_SIZE, 1 + n // 10)
    sizes = np.geomspace(smallest, n, N_SIZES).round().astype(int)
    has_weight = np.cumsum(w * w)[sizes - 1] > NO_WEIGHT
    sizes = sizes[has_weight]

    def sums(terms: Array) -> Array:
        return np.cumsum(terms)[sizes - 1]

    means = sums(w * x) / sums(w)
    # The sum of w^2 (x - mean)^2, multiplied out. Rounding can leave it just below zero.
    squares = sums((w * x) ** 2) - 2 * means * sums(w * w * x) + means**2 * sums(w * w)
    errors = np.sqrt(np.abs(squares)) / sums(w)
    return sizes, means + final_mean, errors
