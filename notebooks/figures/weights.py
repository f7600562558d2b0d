"""Figures about importance weights."""

from typing import Any

from helpers.course.figures.ranges import across, density
from helpers.course.figures.style import (
    BLUE,
    ESTIMATE,
    PROPOSAL,
    REFERENCE,
    TRUTH,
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
