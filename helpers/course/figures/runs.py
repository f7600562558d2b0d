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
    listed,
    mark_truth,
    panels,
)
from helpers.course.reports import values_and_errors
from helpers.errorbars import Estimate
from helpers.importance import ImportanceResult
from helpers.internal.arguments import Array, as_finite

SHADES = [BLUE, "#56B4E9", "#2B2B6B", "0.55"]


def repeated_bars(
    repeats: Sequence[Estimate],
    truth: float | None = None,
    limits: tuple[float, float] | None = None,
) -> None:
    """One bar of ±2 standard errors for each repeat of an experiment."""
    values, errors = values_and_errors(repeats) * [[1], [2]]
    index = np.arange(1, len(values) + 1)
    if truth is None:
        misses, title = np.zeros(len(values), dtype=bool), f"{len(values)} repeats"
    else:
        misses = np.abs(values - truth) > errors
        title = f"{misses.sum()} of {len(values)} bars miss"
    with panels("An error bar for each repeat of one experiment.") as axes:
        mark_truth(axes.axhline, truth)
        for chosen, style, width, label in [
            (~misses, ESTIMATE | {"markersize": 2.2}, 0.6, "covers it"),
            (misses, FAILURE, 1.6, "misses it"),
        ]:
            low, high = (values - errors)[chosen], (values + errors)[chosen]
            axes.vlines(index[chosen], low, high, color=style["color"], linewidth=width)
            axes.plot(
                index[chosen],
                values[chosen],
                **style,
                linestyle="",
                label=None if truth is None else label,
            )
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
    shown = {}
    for title, states in runs.items():
        coordinates = np.moveaxis(np.atleast_3d(states), 2, 0)
        for k, chains in enumerate(coordinates):
            shown[f"{title}: coordinate {k}" if len(coordinates) > 1 else title] = chains
    means, names = (np.broadcast_to(np.asarray(v), len(shown)) for v in (truth, labels))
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
        axes.set(xlabel="step", xlim=(0, max(chains.shape[1] for chains in shown.values())))


def samples_and_density(samples: ArrayLike, exact: Any = None) -> None:
    """`exact` is the density: a function, or anything with a pdf or logpdf."""
    values = as_finite(samples, "samples").ravel()
    if not values.size:
        raise ValueError("There are no samples to plot.")
    with panels("A histogram of the samples, on the scale of a density.", height=2.6) as axes:
        heights, edges = histogram(values)
        n_outside = np.sum((values < edges[0]) | (values > edges[-1]))
        label = f"{values.size:,} samples" + (
            f" ({n_outside:,} off the scale)" if n_outside else ""
        )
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
        for (spread, running), (title, result) in zip(grid.T, results.items(), strict=True):
            n = len(result.weights)
            edges = np.logspace(-4, 4, 33) * 10**0.125  # so that equal weights share one bar
            counts = np.histogram((n * result.weights).clip(edges[0], edges[-1]), edges)[0]
            spread.stairs(counts, edges, fill=True, color=BLUE)
            spread.set(title=title, xscale="log", yscale="log", xlabel="weight / average")
            spread.set(ylim=(0.5, 2 * max(len(r.weights) for r in results.values())))
            spread.set_xticks([1e-4, 1e-2, 1, 1e2, 1e4], ["≤10⁻⁴", "10⁻²", "1", "10²", "≥10⁴"])
            spread.minorticks_off()

            sizes, means, errors = _running_estimate(result)
            band = means - 2 * errors, means + 2 * errors
            running.fill_between(sizes, *band, color=PALE_BLUE, label="± 2 standard errors")
            running.plot(sizes, means, color=BLUE, linestyle=(0, (4, 1)), label="estimate")
            mark_truth(running.axhline, truth)
            running.set(xscale="log", xlabel="samples so far")
            running.minorticks_off()
        grid[0, 0].set(ylabel="number of samples")
        grid[1, 0].set(ylabel="estimate of the mean")


def _running_estimate(result: ImportanceResult) -> tuple[Any, Any, Any]:
    w, n = result.weights, len(result.weights)
    first = result.samples.reshape(n, -1)[:, 0]
    x = first - w @ first
    sizes = np.geomspace(min(30, 1 + n // 10), n, 120).round().astype(int)
    sizes = sizes[np.cumsum(w * w)[sizes - 1] > 1e-200]  # no estimate until some weight arrives
    total, wx, w2, w2x, w2x2 = (
        np.cumsum(terms)[sizes - 1] for terms in (w, w * x, w * w, w * w * x, (w * x) ** 2)
    )
    means = wx / total
    errors = np.sqrt(np.abs(w2x2 - 2 * means * w2x + means**2 * w2)) / total
    return sizes, means + w @ first, errors
