"""Figures about comparing models."""

import numpy as np

from helpers.course.figures.style import (
    BLUE,
    ESTIMATE,
    FAILURE,
    GREY,
    LAPLACE,
    TRUTH,
    mark_truth,
    panels,
)
from helpers.internal.arguments import Array


def naive_and_shifted(
    offsets: Array, naive: Array, shifted: Array, truth: float | None = None
) -> None:
    with panels(
        "A posterior probability, calculated in two ways, as the activations slide down together.",
        height=2.3,
    ) as axes:
        mark_truth(axes.axhline, truth, "exact")
        axes.plot(
            offsets[::2],
            shifted[::2],
            **ESTIMATE | {"markersize": 6},
            linestyle="",
            fillstyle="none",
            label="with log-sum-exp",
        )
        axes.plot(offsets, naive, **FAILURE, linestyle="", label="naive")
        failed = offsets[np.isnan(naive)]
        if len(failed):
            axes.axvspan(failed.min(), failed.max(), color="0.93", zorder=0)
            axes.text(failed.mean(), 0.3, "naive gives\n0/0", ha="center", color=FAILURE["color"])
        axes.set(xlabel="constant added to every activation", ylabel="P(M₁ | D)", ylim=(0, 1.05))
        axes.invert_xaxis()


def model_posterior(thetas: Array, prior: Array, posterior: Array) -> None:
    with panels("The prior and posterior probability of each coin model.", height=2.3) as axes:
        places = np.arange(len(thetas))
        hollow = {"facecolor": "white", "edgecolor": GREY, "hatch": "////"}
        axes.bar(places - 0.19, prior, 0.36, **hollow, label="prior")
        bars = axes.bar(places + 0.19, posterior, 0.36, color=BLUE, label="posterior")
        every = 1 + len(thetas) // 16  # as many labels as fit
        if every == 1:
            texts = [f"{p:.2f}" if p >= 0.01 else f"{p:.0e}" for p in posterior]
            axes.bar_label(bars, texts, size=8.5)
        axes.set_xticks(places[::every], [f"{theta:.2f}" for theta in thetas[::every]])
        axes.set(xlabel="model: probability of heads θ", ylabel="probability", ymargin=0.15)


def evidence_by_width(widths: Array, laplace: Array, exact: Array | None = None) -> None:
    with panels(
        "The log marginal likelihood against the prior's width, with a dot at each maximum."
    ) as axes:
        for values, style, label in [(exact, TRUTH, "exact"), (laplace, LAPLACE, "Laplace")]:
            if values is None:
                continue
            axes.plot(widths, values, **style, label=label)
            axes.plot(widths[np.argmax(values)], np.max(values), "o", color=style["color"])
        axes.set_xscale("log", base=2)
        axes.set(xlabel="prior standard deviation", ylabel="log p(D)")
        axes.xaxis.set_major_formatter("{x:g}")
