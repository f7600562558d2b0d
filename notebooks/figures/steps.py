"""The first few steps of a recorded sampler, side by side."""

from typing import Any

import numpy as np

from helpers.course.figures.style import (
    ESTIMATE,
    FAILURE,
    PALE_BLUE,
    PROPOSAL,
    REFERENCE,
    TRUTH,
    listed,
    panels,
)
from helpers.course.recordings import MetropolisSteps, RejectionSteps, check_recorded
from helpers.course.scenes import CONTOURS

N_PANELS = 4


def first_steps(steps: RejectionSteps | MetropolisSteps) -> None:
    """A panel for each of the first four proposals, with its ratio, its u and its verdict."""
    check_recorded(steps)
    verdicts = ["accept" if accepted else "reject" for accepted in steps.accepted[:N_PANELS]]
    with panels(
        "The sampler's first proposals, drawn against the target. Each is accepted if its u is "
        f"below its ratio: {', '.join(verdicts)}.",
        columns=len(verdicts),
        height=2.2,
        sharex=True,
        sharey=True,
    ) as all_axes:
        for i, axes in enumerate(listed(all_axes)):
            if isinstance(steps, RejectionSteps):
                symbol = "x"
                _under_envelope(axes, steps, i)
            else:
                symbol = "x′"
                _move(axes, steps, i)
            (u, ratio), sign = steps.comparison(i), "<" if steps.accepted[i] else "≥"
            numbers = (
                f"{symbol} = {steps.position(steps.proposed[i])}\nu = {u} {sign} ratio = {ratio}"
            )
            axes.annotate(numbers, (0, 1), (0, 4), "axes fraction", "offset points", fontsize=9)
            axes.set_title(f"Proposal {i + 1}: {verdicts[i]}", pad=29)
            axes.label_outer()


def _under_envelope(axes: Any, steps: RejectionSteps, i: int) -> None:
    grid, x = steps.scene.axes[0], steps.proposed[i]
    axes.plot(grid, steps.scene.heights, **TRUTH, label="target")
    axes.plot(grid, steps.envelope, **PROPOSAL, label="envelope")
    axes.plot([x, x], [0, steps.ceilings[i]], **REFERENCE)
    _mark(axes, (x, steps.heights[i]), steps.accepted[i], "kept")
    axes.set(xlabel="x", ylabel="height (top = 1)", yticks=[0, 1])


def _move(axes: Any, steps: MetropolisSteps, i: int) -> None:
    scene, ends = steps.scene, np.array([steps.states[i], steps.proposed[i]])
    if ends.ndim == 1:
        ends = np.c_[ends, scene.height_at(ends)]
        axes.plot(scene.axes[0], scene.heights, **TRUTH, label="target")
        axes.set(xlabel="x", ylabel="target", yticks=[0, 1], ylim=(-0.1, 1.1))
    else:
        axes.contour(*scene.axes, scene.heights.T, CONTOURS, colors="black", linewidths=0.6)
        axes.plot([], [], **TRUTH, label="target")
        axes.plot(*steps.states[: i + 1].T, color=PALE_BLUE)
        axes.set(xlabel="x₁", ylabel="x₂")
    # Close in on these few steps and the peak, or the arrows would be too short to see.
    seen = np.vstack([scene.peak, steps.states[0], *steps.proposed[:N_PANELS]])
    margin = np.maximum(0.2 * np.ptp(seen, axis=0), 0.05 * np.ptp(scene.limits, axis=1))
    limits = np.c_[seen.min(axis=0) - margin, seen.max(axis=0) + margin]
    axes.set(**dict(zip(["xlim", "ylim"], limits, strict=False)))
    axes.plot(*ends[0], "s", color="black", markerfacecolor="none", label="current state x")
    colour = (ESTIMATE if steps.accepted[i] else FAILURE)["color"]
    arrow = {"arrowstyle": "-|>", "color": colour, "shrinkA": 3, "shrinkB": 3}
    axes.annotate("", ends[1], ends[0], arrowprops=arrow)
    _mark(axes, ends[1], steps.accepted[i], "accepted")


def _mark(axes: Any, point: Any, accepted: bool, word: str) -> None:
    style, label = (ESTIMATE, word) if accepted else (FAILURE, "rejected")
    large = style | {"markersize": 6, "markeredgewidth": 1.6, "linestyle": ""}
    axes.plot(*point, **large, label=label)
