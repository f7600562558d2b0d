"""Figures about importance weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from helpers.course.figures.ranges import across, density
from helpers.course.figures.style import (
    BLUE,
    ESTIMATE,
    PALE_BLUE,
    PROPOSAL,
    REFERENCE,
    TRUTH,
    mark_truth,
    panels,
)
from helpers.importance import ImportanceResult


def weights_under_densities(tail: Any, proposal: Any, result: ImportanceResult) -> None:
    """`tail` is the target's density, as for `samples_and_density`, or None if it is unknown."""
    if result.samples.size != len(result.weights):
        raise ValueError("This figure is for one unknown. For more, use weight_diagnostics.")
    with panels(
        "Densities against x, above a stem for each sample whose height is its weight.",
        rows=2,
        height=3.7,
        sharex=True,
    ) as (densities, stems):
        x = across(result.samples, tail)
        if tail is not None:
            densities.plot(x, density(tail, x), **TRUTH, label="target p")
        densities.plot(x, density(proposal, x), **PROPOSAL, label="proposal q")
        densities.set(ylabel="density")
        relative = result.weights * len(result.weights)
        stems.vlines(result.samples, 0, relative, color=BLUE, linewidth=0.6)
        stems.plot(result.samples, relative, **ESTIMATE, linestyle="", label="a sample's weight")
        stems.axhline(1, **REFERENCE, label="average weight")
        stems.set(xlabel="x", ylabel="weight / average", xlim=x[[0, -1]])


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
        for (histogram, running), (title, result) in zip(grid.T, results.items(), strict=True):
            n = len(result.weights)
            edges = np.logspace(-4, 4, 33) * 10**0.125  # so that equal weights share one bar
            counts = np.histogram((n * result.weights).clip(edges[0], edges[-1]), edges)[0]
            histogram.stairs(counts, edges, fill=True, color=BLUE)
            histogram.set(title=title, xscale="log", yscale="log", xlabel="weight / average")
            histogram.set(ylim=(0.5, 2 * max(len(r.weights) for r in results.values())))
            histogram.set_xticks([1e-4, 1e-2, 1, 1e2, 1e4], ["≤10⁻⁴", "10⁻²", "1", "10²", "≥10⁴"])
            histogram.minorticks_off()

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
