"""Figures about Markov chains."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from helpers.course.figures.style import BLUE, REFERENCE, SERIES, TRUTH, listed, panels
from helpers.internal.arguments import Array

SHADES = [BLUE, "#56B4E9", "#2B2B6B", "0.55"]


def traces(
    runs: Mapping[str, Array],
    truth: float | ArrayLike,
    *,
    labels: str | list[str] = "x",
    limits: tuple[float, float] | None = None,
) -> None:
    """A panel for each {title: (draw,) or (chain, draw) states}, with a line at its true mean."""
    means, names = np.broadcast_to(truth, len(runs)), np.broadcast_to(labels, len(runs))
    with panels(
        "The state of each chain against the step number.",
        rows=len(runs),
        height=1.1 + 1.25 * len(runs),
        sharex=True,
    ) as all_axes:
        for k, (axes, (title, chains)) in enumerate(
            zip(listed(all_axes), runs.items(), strict=True)
        ):
            for index, chain in enumerate(np.atleast_2d(chains)):
                axes.plot(chain, color=SHADES[index % 4], linewidth=0.8, drawstyle="steps-post")
            axes.axhline(means[k], **TRUTH, label="true mean")
            axes.set(title=title, ylabel=names[k], ylim=limits, xlim=(0, len(chain)))
        axes.set(xlabel="step")


def autocorrelations(curves: Mapping[str, Array], max_lag: int = 100) -> None:
    with panels(
        "The autocorrelation of each run against the lag.",
        height=2.8,
    ) as axes:
        for (label, curve), style in zip(curves.items(), SERIES, strict=False):
            axes.plot(curve[: max_lag + 1], **style, label=label)
        axes.axhline(0, color="0.8", linewidth=0.8, zorder=0)
        axes.set(xlabel="lag k, in steps", ylabel="autocorrelation", xlim=(0, max_lag))


def efficiency(scans: Mapping[str, Array]) -> None:
    """For each target, rows of (step size, acceptance rate, ESS per draw)."""
    with panels(
        "Effective samples per step, against the step size and against the acceptance rate.",
        columns=2,
        sharey=True,
    ) as (by_step, by_rate):
        for (label, scan), style, marker in zip(scans.items(), SERIES, "os^v", strict=False):
            steps, rates, efficiencies = np.transpose(scan)
            by_step.semilogx(steps, efficiencies, **style, marker=marker, markersize=4, label=label)
            by_rate.plot(rates, efficiencies, **style, marker=marker, markersize=4)
        famous = 0.234
        by_rate.axvline(famous, **REFERENCE)
        by_rate.text(famous, 1.01, famous, ha="center", transform=by_rate.get_xaxis_transform())
        by_step.set(xlabel="step size", ylabel="effective samples per step", ylim=(0, None))
        by_rate.set(xlabel="acceptance rate", xlim=(0, 1))
