"""Notebook 5's derivations: detailed balance, and why it keeps the target."""

from functools import partial

import numpy as np

from helpers.course.checks.derivations import Derivation, World

from .cells import N_CELLS, random_density, random_widths


def random_walk(rng: np.random.Generator, is_symmetric: bool = True) -> World:
    widths = random_widths(rng)
    q = rng.uniform(0.02, 0.06, (N_CELLS, N_CELLS))
    if is_symmetric:
        q = q + q.T
    symbols = {
        "p(x)": random_density(rng, widths),
        "q(x'|x)": q,
        "T(x->x')": "q(x'|x) min(1, p(x')/p(x))",
        "Z": float(rng.uniform(2, 5)),
        "pt(x)": "Z p(x)",
        "q(x->x')": "q(x'|x)",
        "T(x'|x)": "T(x->x')",
        "T(x,x')": "T(x->x')",
    }
    return World(symbols, variable="x", widths=widths)


DERIVATIONS = {
    "5.1-proof": Derivation(
        start=["p(x) q(x'|x) min(1, p(x')/p(x))", "p(x) T(x->x')"],
        goal=["p(x') q(x|x') min(1, p(x)/p(x'))", "p(x') T(x'->x)"],
        world=random_walk,
        assumptions={"that q is symmetric": partial(random_walk, is_symmetric=False)},
        mistakes={
            "Either argument of the min may be the smaller, so neither can be dropped.": [
                "q(x'|x) p(x')",
                "q(x'|x) p(x)",
            ],
            "A positive factor that goes into a min, or comes out, acts on both arguments.": [
                "q(x'|x) min(1, p(x'))",
                "q(x'|x) min(1, p(x))",
                "q(x'|x) min(p(x), p(x')/p(x))",
                "q(x'|x) p(x') min(p(x)/p(x'), p(x'))",
                "q(x'|x) p(x') min(p(x), 1)",
            ],
            "The ratio is the wrong way up. The state that is moved to goes on top.": [
                "p(x) q(x'|x) min(1, p(x)/p(x'))",
                "p(x') q(x|x') min(1, p(x')/p(x))",
            ],
            "A positive factor does not turn a min into a max.": ["q(x'|x) max(p(x), p(x'))"],
            "The density of proposing the move has gone missing.": ["min(p(x), p(x'))"],
        },
        route=[
            ("p(x) is positive, so it can go inside the min.", "q(x'|x) min(p(x), p(x'))"),
            (
                "Use what you know about the proposal, forwards and back.",
                "q(x|x') min(p(x), p(x'))",
            ),
            ("Now take the other density out of the min.", "p(x') q(x|x') min(1, p(x)/p(x'))"),
        ],
    ),
    "5.1-stationary": Derivation(
        start="int p(x) T(x->x') dx + p(x') (1 - int T(x'->x) dx)",
        goal="p(x')",
        world=random_walk,
        assumptions={"detailed balance": partial(random_walk, is_symmetric=False)},
        mistakes={
            "T is not symmetric. Detailed balance swaps the density as well as the direction.": [
                "int p(x) T(x'->x) dx + p(x') (1 - int T(x'->x) dx)",
                "int p(x') T(x->x') dx + p(x') (1 - int T(x'->x) dx)",
            ],
            "T counts only real moves, so its integral is less than 1.": [
                "p(x') + p(x') (1 - int T(x'->x) dx)",
                "int p(x) T(x->x') dx",
            ],
            "p(x') multiplies both terms in the bracket, and the second is subtracted.": [
                "p(x') + 2 int p(x) T(x->x') dx",
                "int p(x) T(x->x') dx + p(x') - int T(x'->x) dx",
                "1",
            ],
        },
        route=[
            (
                "Apply detailed balance to what is inside the first integral.",
                "int p(x') T(x'->x) dx + p(x') (1 - int T(x'->x) dx)",
            ),
            (
                "One factor there does not depend on x. Take it outside.",
                "p(x') int T(x'->x) dx + p(x') - p(x') int T(x'->x) dx",
            ),
            ("Two terms cancel.", "p(x')"),
        ],
    ),
}
