"""Notebook 3's derivations: the acceptance rate, and the density of accepted samples."""

from functools import partial

import numpy as np

from helpers.course.checks.derivations import Derivation, World

from .cells import random_density, random_widths


def envelope(rng: np.random.Generator, covers: bool = True, z_error: float = 0) -> World:
    widths = random_widths(rng)
    q = random_density(rng, widths)
    pt = rng.uniform(2, 5) * random_density(rng, widths)
    smallest_c = (pt / q).max()
    symbols = {
        "pt(x)": pt,
        "q(x)": q,
        "c": float(smallest_c * (rng.uniform(1.1, 2) if covers else 0.7)),
        "Z": float(pt @ widths + z_error),
        "p(x)": "pt(x)/Z",
        "P(accept|x)": "min(1, pt(x)/(c q(x)))",
        "P(accept)": "int q(x) P(accept|x) dx",
        "p(x|accept)": "q(x) P(accept|x) / P(accept)",
        "p(x,accept)": "q(x) P(accept|x)",
        "p(accept,x)": "p(x,accept)",
        "P(acc|x)": "P(accept|x)",
        "P(acc)": "P(accept)",
        "p(x|acc)": "p(x|accept)",
        "P(A|x)": "P(accept|x)",
        "P(A)": "P(accept)",
        "p(x|A)": "p(x|accept)",
        "p(x|accepted)": "p(x|accept)",
    }
    return World(symbols, variable="x", widths=widths, density="q(x)")


ASSUMPTIONS = {
    "that the envelope covers the target": partial(envelope, covers=False),
    "that Z is the area under pt": partial(envelope, z_error=1),
}

DERIVATIONS = {
    "3.1-proof": Derivation(
        start=["int q(x) min(1, pt(x)/(c q(x))) dx", "P(accept)"],
        goal="Z/c",
        world=envelope,
        assumptions=ASSUMPTIONS,
        mistakes={
            "The area under pt is not 1. It is p that is normalised.": ["1/c"],
            "The min takes the smaller of its two. Which is that, under an envelope?": ["1"],
            "The constant c has gone missing.": ["Z"],
            "The c is in the denominator of the ratio, and stays there.": ["c Z", "c/Z"],
            "There are two factors of q, one above and one below. What happens to them?": [
                "int pt(x)/(c q(x)) dx",
                "int q(x) pt(x)/c dx",
            ],
            "The integral has gone missing. A rate cannot depend on x.": ["pt(x)/c"],
        },
        route=[
            (
                "The envelope covers the target. So which of the min's two arguments is smaller?",
                "int q(x) pt(x)/(c q(x)) dx",
            ),
            ("Cancel what you can, and take the constant outside.", "(1/c) int pt(x) dx"),
            ("The integral that is left has a name.", "Z/c"),
        ],
    ),
    "3.1-density": Derivation(
        start=["p(x|accept)", "q(x) P(accept|x) / P(accept)"],
        goal=["p(x)", "pt(x)/Z"],
        world=envelope,
        assumptions=ASSUMPTIONS,
        mistakes={
            "Bayes' rule divides by the overall chance of acceptance.": ["pt(x)/c"],
            "Before the test, x has the density q. Bayes' rule needs that on top.": [
                "P(accept|x) / P(accept)",
                "p(x) P(accept|x) / P(accept)",
            ],
            "Dividing by a fraction multiplies by its inverse.": ["pt(x) Z/c^2"],
            "The constant c is in both the top and the bottom. Follow each.": [
                "pt(x)/(c Z)",
                "c pt(x)/Z",
            ],
            "pt is not normalised. What is p, in terms of it?": ["pt(x)"],
        },
        route=[
            (
                "Use Bayes' rule, and put in the two probabilities from the parts before.",
                "q(x) (pt(x)/(c q(x))) / (Z/c)",
            ),
            ("Cancel what you can.", "pt(x)/Z"),
        ],
    ),
}
