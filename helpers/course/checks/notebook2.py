"""Checks for notebook 2: simple Monte Carlo."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import expit

from helpers.course.checks.marking import RNG, Case, Exercise, Wrong
from helpers.course.checks.reviews import MAX_SIGMAS, Exact, Sampled, numbers
from helpers.course.examples import normal_logpdf
from helpers.internal.arguments import Array


def either_variance(function: Callable[..., Any]) -> list[Callable]:
    """Versions that divide by S - 1 and by S, which are both fair."""
    return [partial(function, ddof=1), partial(function, ddof=0)]


def std_err(x: Array, ddof: int) -> float:
    return x.std(ddof=ddof) / math.sqrt(len(x))


class LogLikelihood:
    """-(w - 1)^2"""

    n_weights_seen = 0

    def __call__(self, w: Any) -> Any:
        self.n_weights_seen += np.size(w)
        return -((np.asarray(w) - 1) ** 2)


def log_prior(w: Any) -> Any:
    """log N(w; 0, 1)"""
    return normal_logpdf(np.asarray(w))


def review_bound(
    result: Any,
    likelihood: LogLikelihood,
    prior: Any,
    mean: float,
    variance: float,
    n_samples: int,
    rng: Any,
) -> None:
    found = float(numbers(result, "a single number", ()))
    if likelihood.n_weights_seen < n_samples:
        raise Wrong(
            f"The likelihood was evaluated at {likelihood.n_weights_seen} weights. "
            "Do you draw n_samples of them, and use each one?"
        )
    if n_samples < 1000:  # too noisy to tell one mistake from another
        return

    def likelihood_term(v: float = variance) -> float:
        return -((mean - 1) ** 2) - v

    def fit_term(v: float = variance) -> float:
        return likelihood_term(v) + log_prior(mean) - v / 2

    def entropy(v: float = variance) -> float:
        return math.log(2 * math.pi * math.e * v) / 2

    # The log joint's sd under q, plus that of log q in case the entropy is sampled too.
    sd = math.sqrt((2 - 3 * mean) ** 2 * variance + 4.5 * variance**2) + math.sqrt(0.5)
    bound, noise = fit_term() + entropy(), MAX_SIGMAS * sd / math.sqrt(n_samples)
    if abs(found - bound) <= noise:
        return
    confused = "The variance and the standard deviation seem to be mixed up. Which goes where?"
    mistakes = [
        (fit_term() - entropy(), "The entropy has the wrong sign. Should spread raise the bound?"),
        (fit_term(), "The entropy is missing. What stops q from shrinking to a spike?"),
        (likelihood_term() + entropy(), "The prior is missing. What makes up the log joint?"),
        (-bound, "This is minus the bound. Should a better q raise it, or lower it?"),
        (bound - 0.5, "This is low by about 1/2. Is there an e in your entropy?"),
        (fit_term(variance**2) + entropy(), confused),
        (fit_term(variance**2) + entropy(variance**2), confused),
        (fit_term() + entropy(variance**2), confused),
        (fit_term() + entropy(variance**0.5), confused),
    ]
    if abs(found) > n_samples / 10:
        raise Wrong("This is far too large. Is it a sum, or an average?", expected=f"{bound:.3f}")
    value, nudge = min(mistakes, key=lambda mistake: abs(found - mistake[0]))
    recognised = abs(found - value) <= noise
    raise Wrong(nudge if recognised else "", expected=f"{bound:.3f}, give or take {noise:.3f}")


SAMPLES = [
    Case(samples=np.array([1.0, 2.0, 4.0, 9.0, 12.0, 3.0])),
    Case(samples=np.array([-0.5, 0.25, 0.0])),
    Case(samples=np.random.default_rng(0).uniform(size=100)),
]

EXERCISES: dict[str, Exercise] = {
    "2a": Exact(
        *either_variance(lambda x, ddof: (x.mean(), std_err(x, ddof))),
        mistakes={
            "The error is too small: you divide the standard deviation by S. Which is it that "
            "falls as 1/S, the standard error or its square?": either_variance(
                lambda x, ddof: (x.mean(), x.std(ddof=ddof) / len(x))
            ),
            "The error is built from the variance, so it is in the wrong units. "
            "Is a square root missing?": [
                *either_variance(lambda x, ddof: (x.mean(), x.var(ddof=ddof) / len(x) ** 0.5)),
                *either_variance(lambda x, ddof: (x.mean(), x.var(ddof=ddof) / len(x))),
            ],
            "That is the spread of a single sample. How should the error of their average "
            "change as S grows?": either_variance(lambda x, ddof: (x.mean(), x.std(ddof=ddof))),
            "The mean is right, but that is not its standard error. Look again at Problem 2.1, and "
            "return one standard error, unrounded.": [lambda x: (x.mean(), None)],
        },
        cases=SAMPLES,
    ),
    "2b": Exact(
        *either_variance(lambda x, ddof: (np.mean(x**2), std_err(x**2, ddof))),
        mistakes={
            "You have squared the mean. Should you square before averaging, or after?": [
                lambda x: (x.mean() ** 2, None)
            ],
            "The estimate is right, but its error comes from the spread of x. "
            "Which numbers did you average?": [
                *either_variance(lambda x, ddof: (np.mean(x**2), std_err(x, ddof))),
                *either_variance(lambda x, ddof: (np.mean(x**2), std_err(x, ddof) ** 2)),
            ],
            "The estimate is right, but not its standard error. Can you treat the squares just as "
            "you treated the samples in Exercise 2a?": [lambda x: (np.mean(x**2), None)],
        },
        cases=SAMPLES,
    ),
    "2c": Exact(
        lambda w, x: expit(w @ x.T).mean(axis=0),
        mistakes={
            "This is the prediction of the average weights, which forgets their uncertainty. "
            "Should the sigmoid come before the average, or after it?": [
                lambda w, x: expit(x @ w.mean(axis=0))
            ],
            "These are averages of w·x, which need not lie between 0 and 1. "
            "What turns them into probabilities?": [lambda w, x: x @ w.mean(axis=0)],
            "You have averaged over the inputs. Which axis runs over the samples?": [
                lambda w, x: expit(w @ x.T).mean(axis=1),
                lambda w, x: expit(w @ x.T).mean(),
            ],
            "These are sums over the samples. What makes a sum an average?": [
                lambda w, x: expit(w @ x.T).sum(axis=0)
            ],
        },
        cases=[
            Case(
                weights=np.array([[0.5, -1], [2, 1], [-1, -3], [0, 0.5]]),
                inputs=np.array([[1.0, -2], [1, 0], [1, 1.5]]),
            ),
            Case(
                weights=np.random.default_rng(0).normal(size=(50, 3)),
                inputs=np.array([[1.0, 0.5, -2], [0, 1, 1]]),
            ),
        ],
    ),
    "2d": Sampled(
        review_bound,
        cases=[
            Case(
                log_likelihood=LogLikelihood(),
                log_prior=log_prior,
                mean=mean,
                variance=variance,
                n_samples=n,
                rng=RNG,
            )
            for mean, variance, n in [(0.5, 0.2, 10), (0.5, 0.2, 5000), (-1.0, 2.0, 2000)]
        ],
    ),
}
