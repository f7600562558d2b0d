"""Figures about the tail of a normal, and rejection sampling."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.course.examples import Tail, normal_logpdf
from helpers.course.figures.style import (
    ESTIMATE,
    FAILURE,
    PALE_BLUE,
    PROPOSAL,
    SERIES,
    TRUTH,
    listed,
    panels,
)
from helpers.errorbars import Estimate
from helpers.internal.arguments import Array


def tail_of_normal(tail: Tail) -> None:
    with panels(
        f"The densities of the standard normal and of its tail above {tail.t:g}.",
        height=2.4,
    ) as axes:
        x = np.linspace(-3.5, 4, 1501)
        axes.plot(x, np.exp(normal_logpdf(x)), **PROPOSAL, label="standard normal")
        axes.plot(x, tail.pdf(x), **TRUTH, label=f"target: its tail x > {tail.t:g}")
        axes.set(xlabel="x", ylabel="density")


def under_envelope(
    tail: Tail, envelopes: Mapping[str, tuple[Any, float]], rng: Any, n_proposals: int = 300
) -> None:
    """A panel of proposals at random heights for each {title: (proposal, log c)}."""
    rng = np.random.default_rng(rng)
    with panels(
        "Proposals at random heights under an envelope, with the kept ones on a strip below.",
        columns=len(envelopes),
        height=3.2,
    ) as all_axes:
        for axes, (title, (q, log_c)) in zip(listed(all_axes), envelopes.items(), strict=True):
            x = q.rvs(size=n_proposals, random_state=rng)
            heights = rng.random(n_proposals) * np.exp(log_c + q.logpdf(x))
            kept = heights < np.exp(tail.log_target(x))
            low, high = q.ppf([0.0005, 0.9995])
            grid = np.linspace(low - 0.05 * (high - low), max(high, tail.t + 0.3), 600)
            envelope = np.exp(log_c + q.logpdf(grid))
            top = envelope.max()
            axes.plot(grid, np.exp(tail.log_target(grid)) / top, **TRUTH, zorder=3, label="target")
            axes.plot(grid, envelope / top, **PROPOSAL, zorder=4, label="envelope")
            for chosen, style, label in [(~kept, FAILURE, "rejected"), (kept, ESTIMATE, "kept")]:
                small = style | {"markersize": style["markersize"] * 0.75, "linestyle": ""}
                axes.plot(x[chosen], heights[chosen] / top, **small, label=label)
            axes.vlines(x[kept], -0.13, -0.05, color=ESTIMATE["color"], linewidth=0.5)
            axes.set(xlabel="x", ylabel="height (top of envelope = 1)", yticks=[0, 0.5, 1])
            axes.set(title=f"{title}: kept {kept.sum()} of {n_proposals}", xlim=grid[[0, -1]])


def samples_and_density(samples: Array, tail: Tail) -> None:
    with panels(
        "A histogram of the samples, on the scale of a density.",
        height=2.6,
    ) as axes:
        edges = np.linspace(tail.t, tail.t + 5 * (tail.mean - tail.t), 41)
        heights = np.histogram(samples, edges)[0] / (samples.size * np.diff(edges))
        axes.stairs(heights, edges, fill=True, color=PALE_BLUE, label=f"{samples.size:,} samples")
        x = np.linspace(tail.t - 0.2 * (tail.mean - tail.t), edges[-1], 1000)
        axes.plot(x, tail.pdf(x), **TRUTH, label="exact density")
        axes.set(xlabel="x", ylabel="density")


def acceptance_against_t(ts: Array, rates: Mapping[str, ArrayLike]) -> None:
    with panels(
        "Acceptance rates against the truncation point, on a linear and on a log scale.",
        columns=2,
    ) as (linear, logarithmic):
        for (label, rate), style in zip(rates.items(), SERIES, strict=False):
            linear.plot(ts, rate, **style, label=label)
            logarithmic.semilogy(ts, rate, **style)
        linear.set(xlabel="truncation point t", ylabel="acceptance rate", ylim=(0, 1.03))
        logarithmic.set(xlabel="truncation point t", ylabel="acceptance rate (log scale)")


def acceptance_against_dimension(rates: Mapping[int, Sequence[Estimate]]) -> None:
    """For each number of observations N, the log acceptance rates in 1, 2, ... dimensions."""
    with panels("The acceptance rate against the number of weights, for N observations.") as axes:
        for n, measured in rates.items():
            d = np.arange(1, 11)
            axes.semilogy(d, (1 + n) ** (-d / 2), **TRUTH, label="exact")
            axes.text(10.15, (1 + n) ** -5.0, f"N = {n}", va="center")
            log_rates, errors = np.array([(e.value, 2 * e.std_err) for e in measured]).T
            seen = d[: len(measured)]
            low, high = np.exp(log_rates - errors), np.exp(log_rates + errors)
            axes.vlines(seen, low, high, color=ESTIMATE["color"])
            dots = ESTIMATE | {"markersize": 5, "linestyle": ""}
            axes.plot(seen, np.exp(log_rates), **dots, label="measured")
        axes.set(xlabel="number of weights d", ylabel="acceptance rate", xlim=(0.6, 11.3))
        axes.set_xticks(range(1, 11))
