"""Figures about Markov chains."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike

from helpers.course.figures.style import BLUE, REFERENCE, listed, mark_truth, panels, series
from helpers.internal.arguments import Array

SHADES = [BLUE, "#56B4E9", "#2B2B6B", "0.55"]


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
