"""Figures of the Gaussians that the two directions of the KL divergence choose."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import stats

from helpers.course.figures.style import MATCHED, PALE_BLUE, TRUTH, VARIATIONAL, listed, panels
from helpers.gaussian_fits import VariationalFit

from ..examples import Grid

REACH = 3.2  # standard deviations either side of the mean that a panel shows
NEGLIGIBLE = 0.1  # the posterior's density as a share of the Gaussian's, below which we shade


def one_density(exact: Grid) -> None:
    with panels("The density of a posterior over one weight.", height=1.8) as axes:
        axes.plot(exact.points, np.exp(exact.logpdf(exact.points)), **TRUTH)
        axes.set(xlabel="w", ylabel="p(w | D)")


def both_directions(problems: Mapping[str, tuple[Grid, VariationalFit]]) -> None:
    """A panel for each {title: (posterior over one weight, its variational fit)}."""
    with panels(
        "Each posterior, with the Gaussian that minimises each direction of the divergence. "
        "Shading marks where the matched Gaussian is over ten times as dense as the posterior.",
        columns=len(problems),
        height=3.3,
    ) as all_axes:
        for axes, (title, (exact, fit)) in zip(listed(all_axes), problems.items(), strict=True):
            _draw_fits(axes, exact, fit)
            axes.set(title=title, xlabel="w", ylabel="density")


def _draw_fits(axes: Any, exact: Grid, variational: VariationalFit) -> None:
    w = exact.mean + exact.sd * np.linspace(-REACH, REACH, 801)
    posterior = np.exp(exact.logpdf(w))
    matched = stats.norm.pdf(w, exact.mean, exact.sd)
    is_ruled_out = posterior < NEGLIGIBLE * matched

    axes.plot(w, posterior, **TRUTH, label="posterior p")
    axes.plot(w, np.exp(variational.logpdf(w)), **VARIATIONAL, label="least KL(q‖p): variational")
    axes.plot(w, matched, **MATCHED, label="least KL(p‖q): matched")
    axes.plot(exact.mean, 0, "+", color="black", markersize=11, label="posterior mean")
    shading = {"color": PALE_BLUE, "linewidth": 0, "label": "mass where p has almost none"}
    axes.fill_between(w, matched, where=is_ruled_out, **shading)
