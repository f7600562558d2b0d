"""Figures about the tail of a normal, and rejection sampling."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from helpers.course.figures.ranges import across, check_drawable
from helpers.course.figures.style import (
    ESTIMATE,
    FAILURE,
    PROPOSAL,
    TRUTH,
    listed,
    panels,
)
from helpers.errorbars import Estimate
from helpers.internal.arguments import Array
from helpers.internal.proposals import draw
from helpers.internal.rounding import touching_tolerance
from helpers.rejection import accepts

from ..examples import Tail, normal_logpdf


def tail_of_normal(tail: Tail) -> None:
    with panels(
        f"The densities of the standard normal and of its tail above {tail.t:g}.",
        height=2.4,
    ) as axes:
        x = np.linspace(-3.5, max(4, tail.t + 1.5), 1501)
        axes.plot(x, np.exp(normal_logpdf(x)), **PROPOSAL, label="standard normal")
        axes.plot(x, tail.pdf(x), **TRUTH, label=f"target: its tail x > {tail.t:g}")
        axes.set(xlabel="x", ylabel="density")


def under_envelope(
    tail: Any, envelopes: Mapping[str, tuple[Any, float]], rng: Any, n_proposals: int = 300
) -> None:
    """A panel of proposals at random heights for each {title: (proposal, log c)}.

    `tail` is a log target, or anything that has one. Where it pokes through an envelope is shaded.
    """
    for title, (q, _) in envelopes.items():
        check_drawable(q, f"The proposal for {title!r}")
    log_target = getattr(tail, "log_target", tail)
    rng = np.random.default_rng(rng)
    with panels(
        "Proposals at random heights under an envelope, with the kept ones on a strip below.",
        columns=len(envelopes),
        height=3.2,
    ) as all_axes:
        for axes, (title, (q, log_c)) in zip(listed(all_axes), envelopes.items(), strict=True):
            x = draw(q, n_proposals, rng)
            # Quantiles, unlike the proposals' own range, hold still as the seed changes.
            ends = np.append(x, _far_quantiles(q))
            grid = across(ends, tail if hasattr(tail, "pdf") else None)
            log_top = log_c + q.logpdf(np.append(grid, x)).max()
            u, log_q = rng.random(n_proposals), q.logpdf(x)
            heights = u * np.exp(log_c + log_q - log_top)
            kept = accepts(log_target(x), log_q, log_c, np.log(u))
            axes.plot(grid, np.exp(log_target(grid) - log_top), **TRUTH, zorder=3, label="target")
            envelope = np.exp(log_c + q.logpdf(grid) - log_top)
            axes.plot(grid, envelope, **PROPOSAL, zorder=4, label="envelope")
            for chosen, style, label in [(~kept, FAILURE, "rejected"), (kept, ESTIMATE, "kept")]:
                small = style | {"markersize": style["markersize"] * 0.75, "linestyle": ""}
                axes.plot(x[chosen], heights[chosen], **small, label=label)
            axes.vlines(x[kept], -0.13, -0.05, color=ESTIMATE["color"], linewidth=0.5)
            axes.set(xlabel="x", ylabel="height (top of envelope = 1)", yticks=[0, 0.5, 1])
            axes.set(title=f"{title}: kept {kept.sum()} of {n_proposals}", xlim=grid[[0, -1]])
            _mark_breaches(axes, np.union1d(grid, x), log_target, q, log_c, log_top)


def _far_quantiles(q: Any) -> Any:
    """Points that hold nearly all of a proposal between them, if it can say where those are."""
    levels = np.array([0.0005, 0.9995])
    if hasattr(q, "ppf"):
        return q.ppf(levels)
    if hasattr(q, "icdf"):  # its name in SciPy's newer distributions, such as stats.Normal()
        return q.icdf(levels)
    return []


def _mark_breaches(
    axes: Any, x: Array, log_target: Any, q: Any, log_c: float, log_top: float
) -> None:
    """Shade where the target is above c q(x), and say so in the title."""
    log_p, log_envelope = log_target(x), log_c + q.logpdf(x)
    above = log_p > log_envelope + touching_tolerance(log_c)
    if above.any():
        low, high = np.exp(log_envelope - log_top), np.exp(log_p - log_top)
        color, label = FAILURE["color"], "target above envelope"
        axes.fill_between(x, low, high, where=above, color=color, alpha=0.45, label=label)
        # A breach far out in a tail is too thin to see, so the curve itself changes colour.
        axes.plot(x, np.where(above, high, np.nan), color=color, linewidth=3, zorder=3.5)
        axes.set(title=f"{axes.get_title('left')}\nNot valid: the target pokes through")


def acceptance_against_dimension(rates: Mapping[int, Sequence[Estimate]]) -> None:
    """For each number of observations N, the log acceptance rates in 1, 2, ... dimensions."""
    with panels("The acceptance rate against the number of weights, for N observations.") as axes:
        d = np.arange(1, max(10, *map(len, rates.values())) + 1)
        for n, measured in rates.items():
            axes.semilogy(d, (1 + n) ** (-d / 2), **TRUTH, label="exact")
            axes.text(1.015 * d[-1], (1 + n) ** (-d[-1] / 2), f"N = {n}", va="center")
            log_rates, errors = np.array([(e.value, 2 * e.std_err) for e in measured]).T
            seen = d[: len(measured)]
            low, high = np.exp(log_rates - errors), np.exp(log_rates + errors)
            axes.vlines(seen, low, high, color=ESTIMATE["color"])
            dots = ESTIMATE | {"markersize": 5, "linestyle": ""}
            axes.plot(seen, np.exp(log_rates), **dots, label="measured")
        axes.set(xlabel="number of weights d", ylabel="acceptance rate", xlim=(0.6, 1.13 * d[-1]))
        axes.set_xticks(d[:: len(d) // 10])
