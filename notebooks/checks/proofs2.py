"""Notebook 2's derivations: an average's mean and variance, and the evidence lower bound."""

import itertools
from functools import partial

import numpy as np

from helpers.course.checks.derivations import Derivation, World

from .cells import random_density, random_widths

N_VALUES = 3  # that one sample can take


def samples(rng: np.random.Generator, independent: bool = True, alike: bool = True) -> World:
    """S samples. An outcome says which of three values each one takes."""
    S = int(rng.integers(2, 5))
    values = rng.normal(1, 1, N_VALUES)
    shares = rng.dirichlet(np.full(N_VALUES, 3.0))
    outcomes = np.array(list(itertools.product(range(N_VALUES), repeat=S)))
    chances = shares[outcomes].prod(axis=1)
    if not independent:  # half of the time, every sample copies the first
        all_agree = (outcomes == outcomes[:, :1]).all(axis=1)
        chances = (chances + all_agree * shares[outcomes[:, 0]]) / 2
    x = values[outcomes].T
    if not alike:
        x = x * rng.uniform(1.5, 2, (S, 1))

    mu = shares @ values
    symbols = {
        "x_s": x,
        "g(x_s)": "x_s",
        "S": S,
        "mu": float(mu),
        "sigma": float(np.sqrt(shares @ (values - mu) ** 2)),
        "mu_hat": "(1/S) sum_s x_s",
        "x_bar": "mu_hat",
        "d_s": "x_s - mu",
        "g_s": "x_s",
        "x": values,
        "g(x)": "x",
        "p(x)": shares,
    }
    widths = np.ones(N_VALUES)
    return World(symbols, size=S, variable="x", widths=widths, chances=chances, density="p(x)")


def fit_and_posterior(
    rng: np.random.Generator, q_total: float = 1, posterior_is_right: bool = True
) -> World:
    widths = random_widths(rng)
    evidence = float(rng.uniform(0.1, 0.6))
    posterior = random_density(rng, widths)
    joint = evidence * (posterior if posterior_is_right else random_density(rng, widths))
    symbols = {
        "q(w)": q_total * random_density(rng, widths),
        "p(w,D)": joint,
        "p(w|D)": posterior,
        "p(D)": evidence,
        "L": "E_q[log p(w,D)] + H[q]",
        "H[q]": "-E_q[log q(w)]",
        "KL(q||p)": "E_q[log(q(w)/p(w|D))]",
        "KL(p||q)": "int p(w|D) log(p(w|D)/q(w)) dw",
        "p(D,w)": "p(w,D)",
        "p": "p(w|D)",
        "ELBO": "L",
        "L(q)": "L",
        "H": "H[q]",
        "H[q(w)]": "H[q]",
        "KL": "KL(q||p)",
        "KL(q,p)": "KL(q||p)",
        "KL(q|p)": "KL(q||p)",
        "KL(q||p(w|D))": "KL(q||p)",
        "KL(q(w)||p(w|D))": "KL(q||p)",
    }
    return World(symbols, variable="w", widths=widths, density="q(w)")


DERIVATIONS = {
    "2.1-mean": Derivation(
        start=["E[(1/S) sum_s x_s]", "E[(1/S) sum_s g(x_s)]", "E[mu_hat]", "E[mu_hat] - mu"],
        goal=["mu", "0"],
        world=samples,
        assumptions={"that every term has the mean mu": partial(samples, alike=False)},
        mistakes={
            "The sum has S terms. What do S equal terms add up to?": ["mu/S"],
            "The factor 1/S has gone missing.": ["S mu"],
            "The expectation has gone missing. Without it, this is still random.": ["mu_hat"],
        },
        route=[
            ("Take the constant outside the expectation.", "(1/S) E[sum_s x_s]"),
            ("The expectation of a sum is the sum of something.", "(1/S) sum_s E[x_s]"),
            ("Put in the expectation of one term.", "(1/S) sum_s mu"),
            ("Count the terms.", "mu"),
        ],
    ),
    "2.1-proof": Derivation(
        start=[
            "var[(1/S) sum_s x_s]",
            "var[(1/S) sum_s g(x_s)]",
            "var[mu_hat]",
            "E[(mu_hat - mu)^2]",
        ],
        goal="sigma^2/S",
        world=samples,
        assumptions={
            "independence": partial(samples, independent=False),
            "that every term has the same mean and variance": partial(samples, alike=False),
        },
        mistakes={
            "It is S times too large. A constant comes out of a variance squared, and a sum of "
            "S independent terms has S variances in it, not S² of them.": ["sigma^2"],
            "It is S times too small. How many terms does the sum have?": ["sigma^2/S^2"],
            "The factor 1/S has gone missing.": ["S sigma^2"],
            "That mixes up a standard deviation with a variance.": ["sigma/S", "sigma/sqrt(S)"],
            "A variance is the expected square of the distance from the mean, and not from 0.": [
                "E[mu_hat^2]",
                "E[x^2]/S",
            ],
            "The expectation of a square is not the square of the expectation. Which products "
            "have two independent factors?": ["0"],
            "The expectation has gone missing. Without it, this is still random.": [
                "(mu_hat - mu)^2",
                "(1/S^2) sum_s d_s^2",
            ],
        },
        route=[
            (
                "Take the constant outside the variance. What happens to it on the way?",
                "(1/S^2) var[sum_s x_s]",
            ),
            ("Use what independence says about the variance of a sum.", "(1/S^2) sum_s var[x_s]"),
            ("Put in the variance of one term.", "(1/S^2) sum_s sigma^2"),
            ("Count the terms, and cancel.", "sigma^2/S"),
        ],
    ),
    "2.6-proof": Derivation(
        start=["KL(q||p)", "log p(D)", "L"],
        goal=["log p(D) - L", "L + KL(q||p)", "log p(D) - KL(q||p)"],
        world=fit_and_posterior,
        assumptions={
            "Bayes' rule": partial(fit_and_posterior, posterior_is_right=False),
            "that q integrates to 1": partial(fit_and_posterior, q_total=2),
        },
        mistakes={
            "The divergence is an average under its first argument, of log(first/second).": [
                "KL(p||q)",
                "-KL(q||p)",
            ],
            "The posterior is the joint divided by p(D). Follow the sign of log p(D).": [
                "-L - log p(D)"
            ],
            "The posterior is not the joint. What has to be divided out?": ["-L"],
            "The entropy has a minus sign in its definition.": [
                "H[q] - E_q[log p(w,D)] + log p(D)",
                "E_q[log p(w,D)] - H[q] + KL",
                "E_q[log p(w,D)] - H[q]",
            ],
            "Compare the signs of these terms with those in the definition of L.": [
                "L + log p(D)",
                "L - KL",
            ],
            "An expectation cannot move inside a log.": ["log E_q[q(w)/p(w|D)]"],
        },
        route=[
            ("Write the divergence as an expectation under q.", "E_q[log q(w) - log p(w|D)]"),
            (
                "Write the log posterior in terms of the joint and p(D).",
                "E_q[log q(w) - log p(w,D) + log p(D)]",
            ),
            (
                "Split the expectation into three. One of its terms does not depend on w.",
                "E_q[log q(w)] - E_q[log p(w,D)] + log p(D)",
            ),
            ("Compare two of the terms with the definition of L.", "log p(D) - L"),
        ],
    ),
}
