"""Figures of data, and of what a model predicts."""

from typing import Any

import numpy as np

from helpers.course.figures.style import (
    ESTIMATE,
    GREY,
    LAPLACE,
    REFERENCE,
    TRUTH,
    listed,
    panels,
)
from helpers.errorbars import Estimate
from helpers.internal.arguments import Array

from ..examples import ORings, TinyNetwork


def o_ring_predictions(
    model: ORings,
    temperatures: Array | None = None,
    *,
    plug_in: Array | None = None,
    sampled: Estimate | None = None,
    label: str = "",
) -> None:
    """The flights; and, given temperatures, the exact prediction beside two approximations."""
    description = (
        "Whether each flight had O-ring damage, against its launch temperature."
        if temperatures is None
        else "The flights, and the predicted probability of damage, against launch temperature."
    )
    with panels(description, height=2.4 if temperatures is None else 3.3) as axes:
        flights = np.column_stack([model.temperatures, model.damage])
        # Flights with the same temperature and outcome are stacked, so that all can be seen.
        earlier = [(flights[:k] == flight).all(axis=1).sum() for k, flight in enumerate(flights)]
        heights = model.damage + (2 * model.damage - 1) * 0.055 * np.array(earlier)
        axes.plot(model.temperatures, heights, "^", color=GREY, markersize=4.5, label="a flight")
        axes.set(xlabel="launch temperature (°F)")
        if temperatures is None:
            axes.axvline(31, **REFERENCE, label="Challenger's launch, 31 °F")
            axes.set(ylabel="O-ring damage", ylim=(-0.3, 1.25))
            axes.set_yticks([0, 1], ["no", "yes"])
            return
        exact = model.exact.expectation(lambda w: model.p_damage(w, temperatures))
        axes.plot(temperatures, exact, **TRUTH, label="exact")
        if plug_in is not None:
            axes.plot(temperatures, plug_in, **REFERENCE, label="plug-in")
        if sampled is not None:
            bars = {"yerr": 2 * sampled.std_err, "linestyle": ""}
            axes.errorbar(temperatures, sampled.value, **bars, **ESTIMATE, label=label)
        axes.set(ylabel="P(damage)")


def network_predictions(
    network: TinyNetwork, weights: Array, exact_weights: Array | None = None
) -> None:
    """The curves of Laplace's draws, beside those of draws from the whole posterior if given."""
    with panels(
        "The data, and the network's curve for each draw of its weights.",
        columns=1 if exact_weights is None else 2,
        height=2.7,
        sharey=True,
    ) as all_axes:
        all_axes = listed(all_axes)
        _draw_curves(all_axes[0], network, weights, color=LAPLACE["color"], label="Laplace draws")
        all_axes[0].set(title="One mode, by Laplace", ylabel="y")
        if exact_weights is not None:
            is_mirrored = exact_weights[:, 0] < 0
            near, far = exact_weights[~is_mirrored], exact_weights[is_mirrored]
            _draw_curves(all_axes[1], network, near, color=ESTIMATE["color"], label="mode at v > 0")
            _draw_curves(all_axes[1], network, far, color="black", ls=":", label="mode at v < 0")
            all_axes[1].set(title="The whole posterior")
        for axes in all_axes:
            axes.plot(network.x, network.y, "^", color=GREY, markersize=4.5, label="data")
            axes.set(xlabel="x")


def _draw_curves(axes: Any, network: TinyNetwork, weights: Array, **style: Any) -> None:
    x = np.linspace(-3.2, 3.2, 101)
    for curve in network.predict(weights, x):
        axes.plot(x, curve, linewidth=0.7, **style)
