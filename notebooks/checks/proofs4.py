"""Notebook 4's derivations: the importance sampling identity, and the terms of its error."""

from functools import partial

import numpy as np

from helpers.course.checks.derivations import Derivation, World

from .cells import N_CELLS, random_density, random_widths


def weights(rng: np.random.Generator, q_reaches: bool = True, z_error: float = 0) -> World:
    widths = random_widths(rng)
    q = random_density(rng, widths)
    if not q_reaches:
        q[0] = 0
        q /= q @ widths
    pt = rng.uniform(2, 5) * random_density(rng, widths)
    symbols = {
        "g(x)": rng.normal(1, 1, N_CELLS),
        "pt(x)": pt,
        "q(x)": q,
        "Z": float(pt @ widths + z_error),
        "p(x)": "pt(x)/Z",
        "r(x)": "pt(x)/q(x)",
        "mu": "int g(x) p(x) dx",
        "u(x)": "r(x) (g(x) - mu) / Z",
        "w(x)": "r(x)",
        # Under an expectation, one sample is as good as any other.
        "r_s": "r(x)",
        "u_s": "u(x)",
        "r(x_s)": "r(x)",
        "g(x_s)": "g(x)",
        "q(x_s)": "q(x)",
        "p(x_s)": "p(x)",
        "pt(x_s)": "pt(x)",
    }
    return World(symbols, size=1, variable="x", widths=widths, density="q(x)")


ASSUMPTIONS = {
    "that q is positive wherever p is": partial(weights, q_reaches=False),
    "that Z is the area under pt": partial(weights, z_error=1),
}

DERIVATIONS = {
    "4.1-proof": Derivation(
        start=["int g(x) p(x) dx", "mu", "E_p[g(x)]"],
        goal=["E_q[g(x) r(x)] / E_q[r(x)]", "E_q[g(x) pt(x)/q(x)] / E_q[pt(x)/q(x)]"],
        world=weights,
        assumptions=ASSUMPTIONS,
        mistakes={
            "p is pt divided by Z. Where has the Z gone?": ["E_q[g r]"],
            "p is pt divided by Z, and not multiplied by it.": ["Z E_q[g r]"],
            "The weight is the target over the proposal, and not the other way up.": [
                "E_q[g q/pt] / Z",
                "E_q[g q/pt] / E_q[q/pt]",
                "E_q[g q/p]",
            ],
            "An expectation under q is an integral with a factor of q in it. To bring one in "
            "without changing anything, multiply and divide by it.": [
                "int g r dx / Z",
                "int g r dx / int r dx",
                "E_q[g pt] / Z",
                "E_q[g pt] / E_q[pt]",
            ],
            "The expectation of a product is not the product of the expectations.": ["E_q[g]"],
        },
        route=[
            ("Write p in terms of pt.", "(1/Z) int g(x) pt(x) dx"),
            (
                "Multiply and divide by q, inside the integral.",
                "(1/Z) int g(x) (pt(x)/q(x)) q(x) dx",
            ),
            ("An integral with a factor of q is an expectation under q.", "E_q[g(x) r(x)] / Z"),
            ("Z is an integral too. Treat it in the same way.", "E_q[g(x) r(x)] / E_q[r(x)]"),
        ],
    ),
    "4.2-proof": Derivation(
        start=["E_q[r(x) (g(x) - mu) / Z]", "E_q[u_s]", "E_q[u]"],
        goal="0",
        world=weights,
        assumptions=ASSUMPTIONS,
        mistakes={
            "The weight multiplies both terms in the bracket.": [
                "(E_q[r g] - mu)/Z",
                "E_q[g] - mu/Z",
            ],
            "The weights r are not normalised. What are E_q[r] and E_q[g r]?": [
                "(mu - mu Z)/Z",
                "mu Z - mu",
                "mu Z - mu/Z",
            ],
            "The expectation of a product is not the product of the expectations.": [
                "E_q[g] - mu",
                "(E_q[g] - mu)/Z",
            ],
            "The mu is subtracted. Look at the signs.": ["2 mu"],
        },
        route=[
            (
                "Multiply out the bracket, and split the expectation in two.",
                "(E_q[r(x) g(x)] - mu E_q[r(x)]) / Z",
            ),
            ("You met both of those expectations in finding the weights.", "(mu Z - mu Z) / Z"),
            ("Subtract.", "0"),
        ],
    ),
}
