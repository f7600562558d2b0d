"""Checks for notebook 2: simple Monte Carlo."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import stats
from scipy.special import expit

from helpers.course.checks.diagnosis import Evidence
from helpers.course.checks.marking import RNG, Case, Exercise, Wrong
from helpers.course.checks.problems import Choice, Formula, Number, Problem
from helpers.course.checks.reviews import Exact, Sampled, numbers
from helpers.internal.arguments import Array

from ..examples import normal_logpdf
from .draws import MAX_SIGMAS, Spy, require_draws

DIVIDES_BY_S = "Your variance divides by S. That will do here, but S - 1 (`ddof=1`) is unbiased."


def either_variance(*functions: Callable[..., Any]) -> list[Callable]:
    """Versions that divide by S - 1 and by S, which are both fair."""
    return [partial(function, ddof=ddof) for function in functions for ddof in (1, 0)]


def std_err(x: Array, ddof: int) -> float:
    return x.std(ddof=ddof) / math.sqrt(len(x))


def log_likelihood(w: Any) -> Any:
    """-(w - 1)^2"""
    return -((np.asarray(w) - 1) ** 2)


def log_prior(w: Any) -> Any:
    """-log(pi (1 + w^2))"""
    return -np.log(np.pi * (1 + np.asarray(w) ** 2))


def review_bound(
    result: Any, likelihood: Spy, prior: Spy, mean: float, variance: float, n: int, rng: Any
) -> Evidence:
    """The spies show which weights were drawn, and from those the result follows exactly."""
    found, sd = numbers(result, "a single number"), math.sqrt(variance)
    # The prior may have draws of its own. If it is never called, the result will show that.
    w, v = (
        np.array(list(dict.fromkeys(s))) for s in (likelihood.seen, prior.seen or likelihood.seen)
    )
    for term, count in [("likelihood", len(w)), ("prior", len(v))]:
        if count < n:
            where = "only one weight" if count == 1 else f"{count} different weights"
            raise Wrong(
                f"The {term} was evaluated at {where}. "
                "Do you draw n_samples of them, and use each one?"
            )
    misdrawn = {
        "You draw with the variance as the standard deviation.": stats.norm(mean, variance),
        "Your weights are standard normal. How do they become draws from q?": stats.norm(),
    }
    require_draws(w, stats.norm(mean, sd), misdrawn, "weights")
    require_draws(v, stats.norm(mean, sd), misdrawn, "weights given to the prior")

    fits, priors = log_likelihood(w), log_prior(w)
    fit = fits.mean() + log_prior(v).mean()
    entropy = math.log(2 * math.pi * math.e * variance) / 2
    entropies = [entropy, -normal_logpdf(w, mean, sd).mean()]  # it may be sampled too
    fit_terms = {
        "The prior is missing. What makes up the log joint?": fits.mean(),
        "You have multiplied two logs. What does a product become?": np.mean(fits * priors),
        "You add up over the samples. What makes a sum an average?": n * fit,
        "You average the joint, and not its log.": np.exp(fits + priors).mean(),
        "You take the log after averaging, and not before.": np.log(np.exp(fits + priors).mean()),
    }
    mistakes = {nudge: [term + h for h in entropies] for nudge, term in fit_terms.items()} | {
        "You take a median. Which average estimates an expectation?": [
            middle + h
            for h in entropies
            for middle in (
                np.median(fits + priors),
                np.median(fits) + np.median(priors),
                np.median(fits) + priors.mean(),
                fits.mean() + np.median(priors),
            )
        ],
        "The entropy has the wrong sign. Should spread raise the bound?": [
            fit - h for h in entropies
        ],
        "The entropy is missing. What stops q from shrinking to a spike?": [fit],
        "This is low by exactly 1/2. Is there an e in your entropy?": [fit + entropy - 0.5],
        "Your entropy mixes up the variance and the standard deviation.": [
            fit + entropy + k * math.log(sd) for k in (1, -0.5)
        ],
    }
    values = [fit + h for h in entropies]
    # Fresh draws for the entropy are fair too, and then only their noise limits the result.
    noise, slips = MAX_SIGMAS * math.sqrt(0.5 / n), np.concatenate(list(mistakes.values()))
    if found.shape == () and abs(found - values[0]) < noise and abs(found - slips).min() > 1e-10:
        values.append(found)
    terms = {"the likelihood": fits.mean(), "the prior": priors.mean(), "the entropy": entropy}
    return Evidence(found, values, mistakes, sizes={"n_samples": n}, terms=terms)


SAMPLES = [
    Case(samples=np.array([1.0, 2.0, 4.0, 9.0, 12.0, 3.0])),
    Case(samples=np.array([-0.5, 0.25, 0.1])),
    Case(samples=np.random.default_rng(0).uniform(size=100)),
]

EXERCISES: dict[str, Exercise] = {
    "2a": Exact(
        *either_variance(lambda x, ddof: (x.mean(), std_err(x, ddof))),
        stub="mean_and_error",
        remark=DIVIDES_BY_S,
        mistakes={
            "The error is too small: you divide the standard deviation by S. Which is it that "
            "falls as 1/S, the standard error or its square?": either_variance(
                lambda x, ddof: (x.mean(), x.std(ddof=ddof) / len(x))
            ),
            "The error is built from the variance, so it is in the wrong units. "
            "Is a square root missing?": either_variance(
                lambda x, ddof: (x.mean(), x.var(ddof=ddof) / len(x) ** 0.5),
                lambda x, ddof: (x.mean(), x.var(ddof=ddof) / len(x)),
                lambda x, ddof: (x.mean(), x.var(ddof=ddof)),
            ),
            "That is the spread of a single sample. How should the error of their average "
            "change as S grows?": either_variance(lambda x, ddof: (x.mean(), x.std(ddof=ddof))),
            "You correct for S - 1 twice: in the variance, and again under the square root.": [
                lambda x: (x.mean(), x.std(ddof=1) / math.sqrt(len(x) - 1))
            ],
        },
        cases=SAMPLES,
    ),
    "2b": Exact(
        *either_variance(lambda x, ddof: (np.mean(x**2), std_err(x**2, ddof))),
        stub="mean_square_and_error",
        remark=DIVIDES_BY_S,
        mistakes={
            "You have squared the mean. Should you square before averaging, or after?": [
                lambda x: (x.mean() ** 2, None)
            ],
            "This is the mean of the samples themselves. Which function is averaged now?": [
                lambda x: (x.mean(), None)
            ],
            "This is the variance, which measures from the mean. E[x²] measures from zero.": (
                either_variance(lambda x, ddof: (x.var(ddof=ddof), None))
            ),
            "The estimate is right, but its error comes from the spread of x. "
            "Which numbers did you average?": either_variance(
                lambda x, ddof: (np.mean(x**2), std_err(x, ddof)),
                lambda x, ddof: (np.mean(x**2), std_err(x, ddof) ** 2),
                lambda x, ddof: (np.mean(x**2), x.var(ddof=ddof) / len(x) ** 0.5),
            ),
        },
        cases=SAMPLES,
    ),
    "2c": Exact(
        lambda w, x: expit(w @ x.T).mean(axis=0),
        stub="predict",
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
            "You divide by the number of inputs. What are you averaging over?": [
                lambda w, x: expit(w @ x.T).sum(axis=0) / len(x)
            ],
            "This is the probability of y = 0. Check the sign inside your sigmoid.": [
                lambda w, x: expit(-w @ x.T).mean(axis=0)
            ],
            "Only one sample of the weights counts. How do the others come in?": [
                lambda w, x, k=k: expit(x @ w[k]) for k in (0, -1)
            ],
        },
        symptoms={
            "Some of these are not between 0 and 1, so they cannot be probabilities.": (
                lambda found, *_: ((found < 0) | (found > 1)).any()
            )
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
        stub="lower_bound",
        cases=[
            Case(
                log_likelihood=Spy(log_likelihood),
                log_prior=Spy(log_prior),
                mean=mean,
                variance=variance,
                n_samples=n,
                rng=RNG,
            )
            for mean, variance, n in [(0.5, 0.2, 400), (0.7, 0.01, 3000), (-1.0, 2.0, 400)]
            + [(k - 0.5, 1.5 / (1 + k), 100) for k in range(3)]
        ],
    ),
}

COVERED = "That is how many bars contain the truth. How many miss?"
ONE_SIDE = "That counts the misses on one side. A bar can be too high or too low."
A_SHARE = "That is the share that miss. How many is it out of 120?"
ENTROPY_SIGN = "Check the entropy's sign. Should spread raise the bound, or lower it?"
OTHER_FIT = "Laplace looks only at the mode. {}"

PROBLEMS = {
    "2.1": Problem(
        Formula(
            lambda sigma, S: sigma / S**0.5,
            [(2.0, 9), (0.5, 100), (3.0, 7)],
            {
                "That is the variance of the average. What is its standard deviation?": [
                    lambda sigma, S: sigma**2 / S
                ],
                "That falls too fast. Of the S² terms, how many survive?": [lambda s, S: s / S],
                "That is the spread of the sum. What does dividing by S do to it?": [
                    lambda sigma, S: sigma * S**0.5
                ],
                "σ² is a variance. Should the square root cover it too?": [
                    lambda sigma, S: sigma**2 / S**0.5,
                ],
                "Check your brackets: S**1/2 is half of S.": [lambda s, S: s / S**1 / 2],
                "S - 1 is for estimating σ. Here σ is known, so how many terms are there?": [
                    lambda sigma, S: sigma / (S - 1) ** 0.5
                ],
            },
        )
    ),
    "2.2": Problem(
        {
            "two standard errors": Number(
                5.5,
                0.6,
                {
                    0: "Even a correct bar misses sometimes. How often?",
                    3: ONE_SIDE,
                    114: COVERED,
                    0.047: A_SHARE,
                },
            ),
            "one standard error": Number(
                38.5, 1.5, {19: ONE_SIDE, 82: COVERED, 32: A_SHARE, 0.32: A_SHARE}
            ),
        },
        prediction=True,
    ),
    "2.3": Problem(
        {
            "slope": Number(
                -0.5,
                0.05,
                {
                    0.5: "The size is right. Does the line rise, or fall?",
                    -1: "That is the slope of the variance. What about its square root?",
                    -2: "That is upside down: a slope is the change in height over the run.",
                },
            ),
            "times as many": Number(
                100, 5, {10: "Ten times the samples divides the error by only √10."}
            ),
            "samples": Number(
                8.3e10,
                0.8e10,
                {
                    1e12: "That takes σ to be 1. What is the uniform's variance?",
                    2.9e11: "You have used σ where σ² belongs.",
                    2.9e5: "That is √S. What is S?",
                    6.9e9: "1/12 is already the variance, so it needs no squaring.",
                },
            ),
        },
        prediction=True,
    ),
    "explore 2": Problem(
        {
            "divided by": Number(
                2,
                0.25,
                {
                    4: "That is how much S grows. How does the error depend on S?",
                    0.5: "That is what the length is multiplied by. What is it divided by?",
                },
            ),
            "fewer miss": Choice(
                "no",
                {"yes": "The count wobbles by chance. Is there a trend from 100 up to 6,400?"},
            ),
        },
        why="The error falls as 1/√S, and the bar shrinks with it, so about one bar in twenty "
        "misses at any large S.",
    ),
    "2.4": Problem(
        {
            "never occurs": Number(
                0.135,
                0.006,
                {
                    0.865: "That is the chance of seeing it at least once.",
                    0.368: "That would be right for 500 samples, and there are 1,000.",
                    0.998: "That is for one sample. All 1,000 have to miss it.",
                    0: "Two are expected, but the count is random. Can it be zero?",
                },
                is_probability=True,
            ),
            "typical estimate": Choice(
                "too low",
                {"too high": "A few runs are far too high. Does a typical run meet a huge value?"},
            ),
        },
        prediction=True,
        why="Most runs miss the rare large values that hold up the mean, so they come out low, "
        "and their bars know nothing of what was missed.",
    ),
    "2.5": Problem(
        Choice(
            "KL(b||a)",
            {
                "KL(a||b)": "Which of the two visits places that the other finds very improbable?",
                "equal": "The average is under the first argument. Do both visit the same places?",
            },
        ),
        prediction=True,
        why="KL(b||a) averages over b, which often lands where a is tiny. There log(b/a) is huge.",
    ),
    "2.6": Problem(
        {
            "bound": Number(
                -0.53,
                0.006,
                {
                    -1.98: ENTROPY_SIGN,
                    -2.17: ENTROPY_SIGN,  # with the numbers in saved notebooks
                    -0.37: "That is log p(D) itself. Which two terms make up the bound?",
                    0.639: "The prior is missing. What makes up the log joint?",
                    0.389: "The log prior has a constant too. What normalises a Gaussian?",
                    -0.405: "That takes the log prior at the mean of q. What is E[w²] under q?",
                    -1.256: "That is the expected log joint. What about the entropy?",
                },
            ),
            "divergence": Number(
                0.16,
                0.006,
                {
                    -0.16: "A divergence is never negative. Which way round is the gap?",
                    1.61: ENTROPY_SIGN,
                    1.8: ENTROPY_SIGN,  # with the numbers in saved notebooks
                    0.9: "Check the sign of log p(D).",
                    0.53: "That leaves out the term that does not depend on q.",
                },
            ),
        }
    ),
    "2.8": Problem(
        Number(
            0.3416,
            0.006,
            {
                1.708: "That is the spread of one roll. What does averaging 25 do to it?",
                2.917: "That is the variance of one roll. What is that of the average?",
                0.1167: "That is the variance of the average. What is its standard deviation?",
                0.0683: "You have divided σ by S. Is it σ or σ² that is divided by S?",
                0.583: "You have used σ² where σ belongs.",
                0.779: "That takes E[x²] as the variance. What must be subtracted?",
                0.374: "Dividing by 5 is for estimating a variance. Here each face has chance 1/6.",
            },
        )
    ),
    "2.7": Problem(
        {
            "nearer": Choice(
                "variational", {"Laplace": OTHER_FIT.format("Is that where the cross is?")}
            ),
            "width": Choice("narrower", {"wider": "Both have area 1. Which curve is the taller?"}),
            "known direction": Choice(
                "variational", {"Laplace": OTHER_FIT.format("Did it always err one way in 1.5?")}
            ),
        },
        prediction=True,
        why="The variational fit looks at the whole bulk and not only the peak, and it avoids "
        "places where the posterior is low. Its value is a lower bound on log p(D).",
    ),
}
