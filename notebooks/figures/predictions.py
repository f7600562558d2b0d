"""Figures of data, and of what a model predicts."""

import numpy as np

from helpers.course.figures.style import (
    ESTIMATE,
    GREY,
    LAPLACE,
    REFERENCE,
    TRUTH,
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


def network_predictions(network: TinyNetwork, weights: Array) -> None:
    with panels(
        "The data, the true function, and the network's curve for each draw of its weights.",
        height=2.7,
    ) as axes:
        x = np.linspace(-3.2, 3.2, 101)
        for curve in network.predict(weights, x):
            axes.plot(x, curve, color=LAPLACE["color"], linewidth=0.7, label="Laplace draws")
        axes.plot(x, np.tanh(1.5 * x), **TRUTH, label="true function")
        axes.plot(network.x, network.y, "^", color=GREY, markersize=4.5, label="data")
        axes.set(xlabel="x", ylabel="y")
