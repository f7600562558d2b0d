"""Notebook 1's derivations: Bayes' rule in activations, and log-sum-exp."""

from functools import partial

import numpy as np
from scipy.special import expit

from helpers.course.checks.derivations import Derivation, World


def models(
    rng: np.random.Generator, K: int | None = None, z_error: float = 0, a_error: float = 0
) -> World:
    """K rival models. With an error, Z or the activations are not what they are defined to be."""
    K = K or int(rng.integers(2, 5))
    priors = rng.dirichlet(np.full(K, 3.0))
    likelihoods = rng.uniform(0.1, 0.9, K)
    joint = priors * likelihoods
    a = np.log(joint) + a_error * rng.normal(size=K)
    symbols = {
        "a_k": a,
        "K": K,
        "c": float(rng.normal()),
        "Z": float(np.exp(a).sum() + z_error),
        "P(M_k|D)": joint / joint.sum(),
        "P(D|M_k)": likelihoods,
        "P(M_k)": priors,
        "P(D)": float(joint.sum()),
        "P(M_k,D)": joint,
        "P(D,M_k)": "P(M_k,D)",
        "sigma(a)": expit,
    }
    return World(symbols, size=K, free_indices=["k"])


def activations(rng: np.random.Generator) -> World:
    K = int(rng.integers(2, 5))
    return World({"a_k": rng.normal(size=K), "K": K, "c": float(rng.normal())}, size=K)


def numbers_and_their_mean(rng: np.random.Generator, m_error: float = 0) -> World:
    K = int(rng.integers(2, 5))
    a = rng.normal(size=K)
    return World({"a_k": a, "K": K, "m": float(a.mean() + m_error)}, size=K)


ACTIVATION = "the definition of an activation"
EXPONENTS_ADD = "An exponential of a sum is a product: e^(a + b) = e^a e^b."

DERIVATIONS = {
    "example": Derivation(
        start="sum_k (a_k - m)",
        goal="0",
        world=numbers_and_their_mean,
        assumptions={"the definition of m": partial(numbers_and_their_mean, m_error=1)},
        mistakes={
            "The m is inside the sum. How many times is it subtracted?": ["(sum_k a_k) - m"],
            "m is the mean of the numbers. What is their sum?": ["m - K m"],
            "Each m is subtracted. Look at the signs.": ["2 K m"],
        },
        route=[
            ("Split the sum in two.", "sum_k a_k - K m"),
            ("Write the sum in terms of the mean.", "K m - K m"),
            ("Subtract.", "0"),
        ],
    ),
    "1.1-proof": Derivation(
        start=["e^a1 / Z", "P(M_1|D)"],
        goal=["1/(1 + e^-(a1 - a2))", "sigma(a1 - a2)"],
        world=partial(models, K=2),
        assumptions={
            "that Z is the sum of the two exponentials": partial(models, K=2, z_error=1),
        },
        mistakes={
            "That is the other model's probability. Which activation is subtracted from which?": [
                "1/(1 + e^(a1 - a2))"
            ],
            "A sum of exponentials is not the exponential of a sum.": [
                "e^a1 / e^(a1 + a2)",
                "1/e^(1 + a2 - a1)",
            ],
            "Divide every term of the bottom by the same thing as the top.": [
                "1/(1 + e^a2)",
                "1/(e^a1 + e^a2)",
                "1/(e^a1 + e^(a2 - a1))",
                "e^a1/(1 + e^(a2 - a1))",
                "e^(a1 - a2)",
            ],
            "Dividing two exponentials subtracts one exponent from the other.": [
                "1/(1 + e^(a2/a1))",
                "1/(1 + e^(a1 + a2))",
                "1/(1 + e^-(a1 + a2))",
                "1/(1 + e^a2 - e^a1)",
            ],
            "A fraction does not split at a plus sign in its denominator.": ["1 + e^(a1 - a2)"],
            "The activations are logs. What turns one back into a probability?": ["a1/(a1 + a2)"],
        },
        route=[
            ("Write Z out, as a sum with a term for each model.", "e^a1/(e^a1 + e^a2)"),
            (
                "Divide the top and the bottom by something that makes the top 1.",
                "1/(1 + e^a2/e^a1)",
            ),
            ("Write the ratio of exponentials as one exponential.", "1/(1 + e^-(a1 - a2))"),
        ],
    ),
    "1.2-bayes": Derivation(
        start=["P(M_k|D)", "log P(M_k|D)"],
        goal=["e^a_k / sum_j e^a_j", "a_k - log(sum_j e^a_j)"],
        world=models,
        assumptions={ACTIVATION: partial(models, a_error=1)},
        mistakes={
            "The priors have gone missing. Each model's likelihood is weighted by its prior.": [
                "P(D|M_k) / sum_j P(D|M_j)",
                "P(D|M_k) P(M_k) / sum_j P(D|M_j)",
                "P(D|M_k) / P(D)",
            ],
            "The posterior must add up to 1. What does Bayes' rule divide by?": ["P(D|M_k) P(M_k)"],
            "The activations are logs. What turns one back into a probability?": [
                "a_k / sum_j a_j"
            ],
            "A sum of exponentials is not the exponential of a sum.": ["e^a_k / e^(sum_j a_j)"],
            "The log of a sum is not the sum of the logs.": ["a_k - sum_j a_j"],
            "The log of a ratio is the difference of the logs.": ["a_k / log(sum_j e^a_j)"],
        },
        route=[
            (
                "Write Bayes' rule, with a sum over all the models underneath.",
                "P(D|M_k) P(M_k) / sum_j P(D|M_j) P(M_j)",
            ),
            ("Each product is the exponential of something.", "e^a_k / sum_j e^a_j"),
        ],
    ),
    "1.2-proof": Derivation(
        start="e^(a_k + c) / sum_j e^(a_j + c)",
        goal=["e^a_k / sum_j e^a_j", "P(M_k|D)"],
        world=models,
        mistakes={
            EXPONENTS_ADD: [
                "(e^a_k + e^c) / sum_j (e^a_j + e^c)",
                "(e^a_k + e^c) / (e^c + sum_j e^a_j)",
                "(e^a_k + c) / sum_j (e^a_j + c)",
                "e^(c a_k) / sum_j e^(c a_j)",
            ],
            "A factor that every term shares comes out of a sum once, and not K times.": [
                "e^a_k / (K sum_j e^a_j)",
                "e^c e^a_k / (e^(K c) sum_j e^a_j)",
            ],
            "The constant is in both the top and the bottom. Treat them alike.": [
                "e^c e^a_k / sum_j e^a_j",
                "e^a_k / (e^c sum_j e^a_j)",
            ],
        },
        route=[
            ("Split each exponential into a product.", "e^a_k e^c / sum_j e^a_j e^c"),
            ("Take out of the sum what every term shares.", "e^a_k e^c / (e^c sum_j e^a_j)"),
            ("Cancel what the top and the bottom share.", "e^a_k / sum_j e^a_j"),
        ],
    ),
    "1.3-proof": Derivation(
        start="log(sum_k e^a_k)",
        goal="c + log(sum_k e^(a_k - c))",
        world=activations,
        mistakes={
            "The log of a sum is not the sum of the logs.": [
                "sum_k a_k",
                "c + sum_k (a_k - c)",
            ],
            "The log of a product is the sum of the logs, and not their product.": [
                "c log(sum_k e^(a_k - c))"
            ],
            "A factor that leaves a log must have its log taken too.": [
                "e^c + log(sum_k e^(a_k - c))",
                "e^c log(sum_k e^(a_k - c))",
            ],
            "A factor that every term shares comes out of a sum once, and not K times.": [
                "K c + log(sum_k e^(a_k - c))",
                "log(K e^c sum_k e^(a_k - c))",
            ],
            "What is taken from the exponents must be put back outside them, exactly once.": [
                "log(sum_k e^(a_k - c))",
                "c + log(sum_k e^a_k)",
                "c + log(sum_k e^(a_k + c))",
                "-c + log(sum_k e^(a_k - c))",
            ],
            EXPONENTS_ADD: [
                "log(sum_k (e^c + e^(a_k - c)))",
                "log(e^c + sum_k e^(a_k - c))",
            ],
        },
        route=[
            (
                "Write each term as a product of two exponentials, one of them e^c.",
                "log(sum_k e^c e^(a_k - c))",
            ),
            ("Take out of the sum what every term shares.", "log(e^c sum_k e^(a_k - c))"),
            ("Use the rule for the log of a product.", "c + log(sum_k e^(a_k - c))"),
        ],
    ),
}
