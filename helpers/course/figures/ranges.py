"""Choosing bins and ranges to suit whatever is being plotted."""

from typing import Any

import numpy as np

from helpers.internal.arguments import Array
from helpers.internal.proposals import draw, is_distribution

MAX_BINS = 40


def histogram(samples: Array) -> tuple[Array, Array]:
    """Heights, as a density, and edges. A few far values do not squeeze the rest into one bar."""
    low, high = np.quantile(samples, [0.01, 0.99], method="nearest")
    reach = (high - low) / 4 or np.inf
    near = samples[(samples >= low - reach) & (samples <= high + reach)]
    low, high = near.min(), near.max()
    n_bins = min(MAX_BINS, round(1.5 * near.size**0.5))
    if step := _lattice_step(near):  # each bar must hold equally many of the possible values
        width = step * (1 + round((high - low) / step) // n_bins)
        edges = np.arange(low - step / 2, high + width, width)
    else:
        edges = np.histogram_bin_edges(near, n_bins)
    return np.histogram(samples, edges)[0] / (samples.size * np.diff(edges)), edges


def _lattice_step(values: Array) -> float:
    """The spacing of values such as counts, or averages of counts; otherwise zero."""
    gaps = np.diff(np.unique(values))
    gaps = gaps[gaps > 1e-9 * gaps.sum()]  # less the gaps that are only rounding
    if not len(gaps):
        return 0.0
    multiples = gaps / gaps.min()
    return float(gaps.min()) if np.abs(multiples - multiples.round()).max() < 1e-6 else 0.0


def density(source: Any, x: Array) -> Array:
    """The density of anything with a `pdf` or a `logpdf`, or of a function that is one."""
    with np.errstate(all="ignore"):  # x may stray outside the support
        if hasattr(source, "logpdf"):
            return np.exp(source.logpdf(x))
        return np.asarray(getattr(source, "pdf", source)(x))


def check_drawable(proposal: Any, name: str) -> None:
    """Refuse a proposal whose density is not a curve along one axis."""
    if is_distribution(proposal) and hasattr(proposal, "logpdf"):
        trial = draw(proposal, 3, rng=0)
        is_discrete = np.issubdtype(trial.dtype, np.integer)
        if trial.ndim == 1 and not is_discrete:
            return
    raise ValueError(f"{name} must be continuous and draw single numbers, as stats.norm does.")


def across(values: Array, *sources: Any) -> Array:
    """Points that span the values, and any nearby part of each density that they missed."""
    low, high = values.min(), values.max()
    reach = 5 * (high - low) or 5
    wide = np.linspace(low - reach, high + reach, 4000)
    curves = [density(source, wide) for source in sources if source is not None]
    heights = np.nan_to_num(curves, posinf=0).max(axis=0, initial=0)
    seen = wide[np.flatnonzero(heights > 0.015 * heights.max())]
    low, high = seen.min(initial=low), seen.max(initial=high)
    margin = 0.04 * (high - low) or 1
    return np.linspace(low - margin, high + margin, 1000)
