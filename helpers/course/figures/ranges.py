"""Choosing bins and ranges to suit whatever is being plotted."""

from typing import Any

import numpy as np

from helpers.internal.arguments import Array
from helpers.internal.proposals import draw, is_distribution

MAX_BINS = 40
GAP_FROM_ROUNDING = 1e-9  # as a share of the values' range
LATTICE_TOLERANCE = 1e-6  # as a share of one step
SEARCH_WIDTHS = 5  # how far to look for more of a density, in widths of the values' range
VISIBLE_HEIGHT = 0.015  # as a share of the highest density
MARGIN = 0.04


def histogram(samples: Array) -> tuple[Array, Array]:
    """Heights, as a density, and edges. A few far values do not squeeze the rest into one bar."""
    near = _without_far_values(samples)
    n_bins = min(MAX_BINS, round(1.5 * near.size**0.5))
    step = _lattice_step(near)
    if step:  # each bar must hold equally many of the possible values
        low, high = near.min(), near.max()
        n_steps = round((high - low) / step)
        width = step * (1 + n_steps // n_bins)
        edges = np.arange(low - step / 2, high + width, width)
    else:
        edges = np.histogram_bin_edges(near, n_bins)
    counts, _ = np.histogram(samples, edges)
    return counts / (samples.size * np.diff(edges)), edges


def _without_far_values(samples: Array) -> Array:
    low, high = np.quantile(samples, [0.01, 0.99], method="nearest")
    if low == high:
        return samples
    reach = (high - low) / 4
    return samples[(samples >= low - reach) & (samples <= high + reach)]


def _lattice_step(values: Array) -> float:
    """The spacing of values such as counts, or averages of counts; otherwise zero."""
    gaps = np.diff(np.unique(values))
    gaps = gaps[gaps > GAP_FROM_ROUNDING * gaps.sum()]
    if len(gaps) == 0:
        return 0.0
    step = float(gaps.min())
    multiples = gaps / step
    if np.abs(multiples - multiples.round()).max() < LATTICE_TOLERANCE:
        return step
    return 0.0


def density(source: Any, x: Array) -> Array:
    """The density of anything with a `pdf` or a `logpdf`, or of a function that is one."""
    with np.errstate(all="ignore"):  # x may stray outside the support
        if hasattr(source, "logpdf"):
            return np.exp(source.logpdf(x))
        if hasattr(source, "pdf"):
            return np.asarray(source.pdf(x))
        return np.asarray(source(x))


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
    width = high - low if high > low else 1
    wide = np.linspace(low - SEARCH_WIDTHS * width, high + SEARCH_WIDTHS * width, 4000)

    heights = np.zeros(len(wide))
    for source in sources:
        if source is not None:
            curve = np.nan_to_num(density(source, wide), posinf=0)
            heights = np.maximum(heights, curve)
    visible = wide[heights > VISIBLE_HEIGHT * heights.max()]
    if len(visible):
        low = min(low, visible.min())
        high = max(high, visible.max())

    margin = MARGIN * (high - low) if high > low else 1
    return np.linspace(low - margin, high + margin, 1000)
