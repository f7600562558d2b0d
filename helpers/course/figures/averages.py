"""Figures of estimates and their error bars."""

from collections.abc import Mapping, Sequence

import numpy as np

from helpers.course.figures.style import ESTIMATE, FAILURE, GREY, TRUTH, listed, panels
from helpers.errorbars import Estimate
from helpers.internal.arguments import Array


def repeated_bars(
    repeats: Sequence[Estimate], truth: float, limits: tuple[float, float] | None = None
) -> None:
    """One bar of ±2 standard errors for each repeat of an experiment."""
    values, errors = np.array([(e.value, 2 * e.std_err) for e in repeats]).T
    misses, index = np.abs(values - truth) > errors, np.arange(1, len(values) + 1)
    with panels(
        f"Error bars from {len(values)} repeats of one experiment beside a line at the true "
        f"value, which {misses.sum()} of them miss."
    ) as axes:
        axes.axhline(truth, **TRUTH, label="true mean")
        for chosen, style, width, label in [
            (~misses, ESTIMATE | {"markersize": 2.2}, 0.6, "covers it"),
            (misses, FAILURE, 1.6, "misses it"),
        ]:
            low, high = (values - errors)[chosen], (values + errors)[chosen]
            axes.vlines(index[chosen], low, high, color=style["color"], linewidth=width)
            axes.plot(index[chosen], values[chosen], **style, linestyle="", label=label)
        axes.set(xlabel="repeat", ylabel="mean ± 2 standard errors", ylim=limits)
        axes.set(title=f"{misses.sum()} of {len(values)} bars miss", xlim=(0, len(values) + 1))


def error_against_size(sizes: Array, errors: Array, sd: float) -> None:
    """`errors` has a row for each repeat and a column for each sample size."""
    with panels(
        "On log axes, the errors of repeated estimates scatter about a straight line that falls "
        "as the number of samples grows."
    ) as axes:
        dots = ESTIMATE | {"markersize": 2.5, "alpha": 0.45, "markeredgewidth": 0}
        x = np.tile(sizes, len(errors))
        axes.loglog(x, np.abs(errors).ravel(), **dots, linestyle="", label="error of one run")
        axes.loglog(sizes, sd / np.sqrt(sizes), **TRUTH, label="standard error")
        axes.set(xlabel="number of samples S", ylabel="|estimate − truth|", ylim=(1e-5, 1))
        axes.grid(color="0.9")


def estimates(
    quantities: Mapping[str, tuple[float, Mapping[str, Estimate | float | None]]],
    log_scale: Sequence[str] = (),
) -> None:
    """A panel for each quantity, given as {axis label: (truth, {method: its estimate})}."""
    methods = list(next(iter(quantities.values()))[1])
    with panels(
        f"The answers of {len(methods)} methods, with their error bars, beside a line at the "
        f"exact value of {' and of '.join(quantities)}.",
        columns=len(quantities),
        height=1.25 + 0.32 * len(methods),
        sharey=True,
    ) as all_axes:
        for axes, (label, (truth, found)) in zip(listed(all_axes), quantities.items(), strict=True):
            axes.axvline(truth, **TRUTH, label="exact")
            for row, method in enumerate(methods):
                answer = found[method]
                if isinstance(answer, Estimate):
                    bar = {"xerr": 2 * answer.std_err, "capsize": 3, "linestyle": ""}
                    axes.errorbar(answer.value, row, **bar, **ESTIMATE, label="± 2 standard errors")
                elif answer is not None:
                    axes.plot(answer, row, "D", color=GREY, fillstyle="none", label="no sampling")
            axes.set(xlabel=label, ylim=(len(methods) - 0.5, -0.5))
            axes.set_yticks(range(len(methods)), methods)
            axes.grid(axis="y", color="0.92")
            if label in log_scale:
                axes.set_xscale("log")
                decades = np.log10(axes.get_xlim())
                axes.set_xlim(10 ** np.floor(decades[0]), 10 ** np.ceil(decades[1]))
            else:
                axes.locator_params(axis="x", nbins=5)
