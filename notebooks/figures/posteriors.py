"""Figures of posteriors, and of the Gaussians and samples that stand in for them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy import special

from helpers.course.figures.ranges import across
from helpers.course.figures.style import (
    ESTIMATE,
    LAPLACE,
    MATCHED,
    PROPOSAL,
    REFERENCE,
    TRUTH,
    VARIATIONAL,
    listed,
    panels,
    series,
)
from helpers.gaussian_fits import LaplaceFit
from helpers.internal.arguments import Array

from ..examples import Grid, Model

GAUSSIAN_STYLES = {"Laplace": LAPLACE, "variational": VARIATIONAL, "moment-matched": MATCHED}
WEIGHTS = "w₀", "w₁"
SHARES = np.array([0.95, 0.5])  # of the probability, inside each contour
VISIBLE = 7  # a log density this far below its peak is too thin to see


def prior_times_likelihood(model: Model) -> None:
    with panels(
        "The prior, the likelihood and their product, against the weight w.",
        columns=3,
        height=2.2,
    ) as (prior, likelihood, joint):
        w = np.linspace(-3.5, 3.5, 701) * model.prior_sd
        prior.plot(w, np.exp(model.log_prior(w)), **PROPOSAL)
        likelihood.plot(w, np.exp(model.log_likelihood(w)), **REFERENCE)
        joint.plot(w, np.exp(model.log_joint(w)), **TRUTH)
        joint.fill_between(w, np.exp(model.log_joint(w)), color="0.88")
        joint.text(
            model.exact.mean, 0.1 * np.exp(model.exact.log_values.max()), "area\np(D)", ha="center"
        )
        prior.set(title="Prior", xlabel="w", ylabel="p(w)")
        likelihood.set(title="× likelihood", xlabel="w", ylabel="p(D | w)")
        joint.set(title="= joint", xlabel="w", ylabel="p(w, D)")


def laplace_quiz(*problems: tuple[Model, LaplaceFit]) -> None:
    """The one observation, the O-rings and the network, each with its Laplace fit."""
    with panels(
        "Three posteriors with their Laplace fits; contours hold 50% and 95% of the probability.",
        columns=3,
    ) as (one, rings, network):
        model, fit = problems[0]
        w = _visible_range(model.exact, [fit])
        one.plot(w, np.exp(model.log_joint(w)), **TRUTH, label="exact")
        one.plot(w, np.exp(fit.log_z + fit.logpdf(w)), **LAPLACE, label="Laplace")
        one.set(title="A. One observation", xlabel="w", ylabel="p(w, D)")
        for axes, (model, fit) in zip((rings, network), problems[1:], strict=True):
            _contours(axes, model.exact)
            _ellipses(axes, fit, LAPLACE | {"linewidth": 1.4}, "Laplace")
        rings.set(title="B. O-rings", xlabel="intercept w₀", ylabel="slope w₁")
        network.set(title="C. Tiny network", xlabel="v", ylabel="w")

        close_up = network.inset_axes((0.06, 0.52, 0.5, 0.46), xticks=[], yticks=[])
        close_up.spines[:].set(visible=True, color="0.6")
        _contours(close_up, model.exact)
        _ellipses(close_up, fit, LAPLACE | {"linewidth": 1.4}, "Laplace")
        low, high = fit.mean + 4.5 * np.outer([-1, 1], np.sqrt(fit.cov.diagonal()))
        close_up.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        network.indicate_inset_zoom(close_up, edgecolor="0.4")


def posterior_and_gaussians(
    problems: Mapping[str, tuple[Grid, Mapping[str, Any]]], *, labels: Sequence[str] = WEIGHTS
) -> None:
    """A panel for each {title: (exact posterior, {name: Gaussian})}. `labels` are for 2-D axes."""
    names = dict.fromkeys(name for _, fits in problems.values() for name in fits)
    styles = {name: GAUSSIAN_STYLES.get(name, series(k)) for k, name in enumerate(names, start=1)}
    with panels(
        "Each exact density, with the Gaussians fitted to it.",
        columns=len(problems),
        height=3.2,
    ) as all_axes:
        for axes, (title, (exact, fits)) in zip(listed(all_axes), problems.items(), strict=True):
            if len(exact.axes) == 1:
                w = _visible_range(exact, fits.values())
                axes.plot(w, np.exp(exact.logpdf(w)), **TRUTH, label="exact")
                for name, fit in fits.items():
                    axes.plot(w, np.exp(fit.logpdf(w)), **styles[name], label=name)
                axes.plot(exact.mean, 0, "+", color="black", markersize=11, label="exact mean")
                axes.set(title=title, xlabel="w", ylabel="density")
            else:
                _contours(axes, exact)
                for name, fit in fits.items():
                    style = styles[name]
                    _ellipses(axes, fit, style, name)
                    axes.plot(*fit.mean, "^" if name == "Laplace" else "o", color=style["color"])
                axes.plot(*exact.mean, "+", color="black", markersize=11, label="exact mean")
                axes.set(title=title, xlabel=labels[0], ylabel=labels[1])


def samples_over_contours(
    samples: Array,
    exact: Grid | None = None,
    laplace: LaplaceFit | None = None,
    *,
    labels: Sequence[str] = WEIGHTS,
) -> None:
    """`samples` has shape (n, 2) or (chain, draw, 2)."""
    if np.shape(samples)[-1] != 2:
        raise ValueError(
            f"samples must have two coordinates, not shape {np.shape(samples)}. "
            "From more, choose a pair: samples[..., [0, 1]]."
        )
    samples = np.reshape(samples, (-1, 2))
    with panels(
        "Samples of two unknowns, one plotted against the other.",
        height=3.4,
    ) as axes:
        dots = ESTIMATE | {"markersize": 2.5, "alpha": 0.55, "markeredgewidth": 0, "zorder": 1}
        axes.plot(*samples.T, **dots, linestyle="", label=f"{len(samples):,} samples")
        if exact:
            _contours(axes, exact, "exact: 50% and 95% contours")
        if laplace:
            _ellipses(axes, laplace, LAPLACE, "Laplace")
        axes.set(xlabel=labels[0], ylabel=labels[1])
        axes.set_box_aspect(0.7)


def _contours(axes: Any, exact: Grid, label: str = "exact") -> None:
    ordered = np.sort(exact.log_values)[::-1]
    levels = np.interp(SHARES, np.cumsum(special.softmax(ordered)), ordered)
    heights = exact.log_values.reshape(len(exact.axes[1]), -1)
    # Axes stretch to fit the grid, so pass only the part of it around the outer contour.
    rows, columns = (
        slice(max(k.min() - 2, 0), k.max() + 3) for k in np.nonzero(heights >= levels[0])
    )
    x, y = exact.axes[0][columns], exact.axes[1][rows]
    axes.contour(
        x, y, heights[rows, columns], levels, colors="black", linewidths=1.1, linestyles="-"
    )
    axes.use_sticky_edges = False
    axes.plot([], [], **TRUTH, label=label)


def _ellipses(axes: Any, fit: Any, style: dict[str, Any], label: str) -> None:
    angles = np.linspace(0, 2 * np.pi, 120)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    for radius in np.sqrt(-2 * np.log(1 - SHARES)):
        axes.plot(*(fit.mean + radius * circle @ fit.root.T).T, **style, label=label)


def laplace_in_one_dimension(exact: Grid, fit: LaplaceFit) -> None:
    """Laplace's parabola under the energy, and the bump that it makes of the joint."""
    with panels(
        "The energy with Laplace's parabola, and the joint density with Laplace's Gaussian.",
        columns=2,
        height=2.8,
    ) as (energy, joint):
        w = _visible_range(exact, [fit])
        for log_p, style, label in [
            (exact.log_target(w), TRUTH, "exact"),
            (fit.log_z + fit.logpdf(w), LAPLACE, "Laplace"),
        ]:
            energy.plot(w, -log_p, **style, label=label)
            joint.plot(w, np.exp(log_p), **style)
        lowest = -exact.log_target(fit.mean)[0]
        energy.plot(fit.mean, lowest, "ko", markersize=5, label="mode")
        joint.plot(fit.mean, np.exp(-lowest), "ko", markersize=5)
        energy.set(title="Energy", xlabel="w", ylabel="E(w) = −log p(w, D)")
        energy.set(ylim=(min(lowest, -exact.log_values.max()) - 0.5, lowest + VISIBLE))
        joint.set(title="Joint", xlabel="w", ylabel="p(w, D)")


def _visible_range(exact: Grid, fits: Iterable[Any]) -> Array:
    """Points across the part of a line where the density, or a fit to it, can be seen."""
    visible = exact.points[exact.log_values > exact.log_values.max() - VISIBLE]
    return across(visible, exact, *fits)
