"""Figures of posteriors, and of the Gaussians and samples that stand in for them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import special

from helpers.course.examples import Grid, Model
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
)
from helpers.gaussian_fits import LaplaceFit
from helpers.internal.arguments import Array

GAUSSIAN_STYLES = {"Laplace": LAPLACE, "variational": VARIATIONAL, "moment-matched": MATCHED}
SHARES = np.array([0.95, 0.5])  # of the probability, inside each contour


def prior_times_likelihood(model: Model) -> None:
    with panels(
        "A bell-shaped prior, times a likelihood that drops from one to zero near w equals a "
        "half, gives a bell with its right side cut off.",
        columns=3,
        height=2.2,
    ) as (prior, likelihood, joint):
        w = np.linspace(-3.5, 3.5, 701)
        prior.plot(w, np.exp(model.log_prior(w)), **PROPOSAL)
        likelihood.plot(w, np.exp(model.log_likelihood(w)), **REFERENCE)
        joint.plot(w, np.exp(model.log_joint(w)), **TRUTH)
        joint.fill_between(w, np.exp(model.log_joint(w)), color="0.88")
        joint.text(-0.45, 0.04, "area\np(D)", ha="center")
        prior.set(title="Prior", xlabel="w", ylabel="p(w)")
        likelihood.set(title="× likelihood", xlabel="w", ylabel="p(D | w)")
        joint.set(title="= joint", xlabel="w", ylabel="p(w, D)")


def laplace_quiz(*problems: tuple[Model, LaplaceFit]) -> None:
    """The one observation, the O-rings and the network, each with its Laplace fit."""
    with panels(
        "Three posteriors with their Laplace fits: a bell with one side cut off under a whole "
        "bell, egg-shaped contours near ellipses, and two separate peaks of which one is fitted.",
        columns=3,
    ) as (one, rings, network):
        model, fit = problems[0]
        w = np.linspace(-3.5, 3.5, 701)
        one.plot(w, np.exp(model.log_joint(w)), **TRUTH, label="exact")
        one.plot(w, np.exp(fit.log_z + fit.logpdf(w)), **LAPLACE, label="Laplace")
        one.set(title="A. One observation", xlabel="w", ylabel="p(w, D)")
        for axes, (model, fit) in zip((rings, network), problems[1:], strict=True):
            _contours(axes, model.exact)
            _ellipses(axes, fit, LAPLACE | {"linewidth": 1.4}, "Laplace")
        rings.set(title="B. O-rings", **O_RING_AXES)
        network.set(title="C. Tiny network", xlabel="v", ylabel="w", ylim=(-3, 3))

        close_up = network.inset_axes((0.06, 0.52, 0.5, 0.46), xticks=[], yticks=[])
        close_up.spines[:].set(visible=True, color="0.6")
        _contours(close_up, model.exact)
        _ellipses(close_up, fit, LAPLACE | {"linewidth": 1.4}, "Laplace")
        low, high = fit.mean + 4.5 * np.outer([-1, 1], np.sqrt(fit.cov.diagonal()))
        close_up.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        network.indicate_inset_zoom(close_up, edgecolor="0.4")


O_RING_AXES = {"xlabel": "intercept w₀", "ylabel": "slope w₁", "xlim": (-3.5, 1), "ylim": (-6, 1)}


def posterior_and_gaussians(problems: Mapping[str, tuple[Grid, Mapping[str, Any]]]) -> None:
    """A panel for each {title: (exact posterior, {name in GAUSSIAN_STYLES: Gaussian})}."""
    with panels(
        f"The exact posterior and the Gaussians fitted to it, for: {'; '.join(problems)}.",
        columns=len(problems),
        height=3.2,
    ) as all_axes:
        for axes, (title, (exact, fits)) in zip(listed(all_axes), problems.items(), strict=True):
            if len(exact.axes) == 1:
                visible = exact.points[exact.log_values > exact.log_values.max() - 8]
                w = np.linspace(-1, 1, 801) * np.abs(visible).max()
                axes.plot(w, np.exp(exact.logpdf(w)), **TRUTH, label="exact")
                for name, fit in fits.items():
                    axes.plot(w, np.exp(fit.logpdf(w)), **GAUSSIAN_STYLES[name], label=name)
                axes.plot(exact.mean, 0, "+", color="black", markersize=11, label="exact mean")
                axes.set(title=title, xlabel="w", ylabel="density")
            else:
                _contours(axes, exact)
                for name, fit in fits.items():
                    style = GAUSSIAN_STYLES[name]
                    _ellipses(axes, fit, style, name)
                    axes.plot(*fit.mean, "^" if name == "Laplace" else "o", color=style["color"])
                axes.plot(*exact.mean, "+", color="black", markersize=11, label="exact mean")
                axes.set(title=title, **O_RING_AXES)


def samples_over_contours(samples: Array, exact: Grid, laplace: LaplaceFit | None = None) -> None:
    with panels(
        "Samples of the two O-ring weights fill the contours that hold 50 and 95 per cent of "
        "the exact posterior.",
        height=3.4,
    ) as axes:
        dots = ESTIMATE | {"markersize": 2.5, "alpha": 0.55, "markeredgewidth": 0, "zorder": 1}
        axes.plot(*samples.T, **dots, linestyle="", label=f"{len(samples):,} samples")
        _contours(axes, exact, "exact: 50% and 95% contours")
        if laplace:
            _ellipses(axes, laplace, LAPLACE, "Laplace")
        axes.set(**O_RING_AXES)
        axes.set_box_aspect(0.7)


def _contours(axes: Any, exact: Grid, label: str = "exact") -> None:
    ordered = np.sort(exact.log_values)[::-1]
    levels = np.interp(SHARES, np.cumsum(special.softmax(ordered)), ordered)
    heights = exact.log_values.reshape(len(exact.axes[1]), -1)
    axes.contour(*exact.axes, heights, levels, colors="black", linewidths=1.1, linestyles="-")
    axes.plot([], [], **TRUTH, label=label)


def _ellipses(axes: Any, fit: Any, style: dict[str, Any], label: str) -> None:
    angles = np.linspace(0, 2 * np.pi, 120)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    for radius in np.sqrt(-2 * np.log(1 - SHARES)):
        axes.plot(*(fit.mean + radius * circle @ fit.root.T).T, **style, label=label)
