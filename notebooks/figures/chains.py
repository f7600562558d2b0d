"""Figures about Markov chains."""

from collections.abc import Mapping

import numpy as np

from helpers.course.figures.style import REFERENCE, panels, series
from helpers.internal.arguments import Array


def autocorrelations(curves: Mapping[str, Array], max_lag: int = 100) -> None:
    with panels(
        "The autocorrelation of each run against the lag.",
        height=2.8,
    ) as axes:
        for k, (label, curve) in enumerate(curves.items()):
            axes.plot(curve[: max_lag + 1], **series(k), label=label)
        axes.axhline(0, color="0.8", linewidth=0.8, zorder=0)
        axes.set(xlabel="lag k, in steps", ylabel="autocorrelation", xmargin=0)


def efficiency(scans: Mapping[str, Array]) -> None:
    """For each target, rows of (step size, acceptance rate, ESS per draw)."""
    with panels(
        "Effective samples per step, against the step size and against the acceptance rate.",
        columns=2,
        sharey=True,
    ) as (by_step, by_rate):
        for k, (label, scan) in enumerate(scans.items()):
            steps, rates, efficiencies = np.transpose(scan)
            by_step.semilogx(steps, efficiencies, **series(k, marked=True), label=label)
            by_rate.plot(rates, efficiencies, **series(k, marked=True))
        by_rate.axvline(0.234, **REFERENCE, label="rate 0.234")
        by_step.set(xlabel="step size", ylabel="effective samples per step", ylim=(0, None))
        by_rate.set(xlabel="acceptance rate", xlim=(0, 1))
