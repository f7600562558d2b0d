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

CLASS_SIZE = 120  # in Problem 2.2. Change the notebook's text, experiments and key to match.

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
        next_move="Take three steps, and print each: the variance of the samples, then the "
        "variance of their average, and then the standard deviation "
        "that goes with that.",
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
        next_move="Make a new array that holds each sample squared. From then on, use only "
        "that array, for the estimate and for its error.",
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
        next_move="Print the shape after each step. You need a probability for every pair of a "
        "sample and an input, before the axis of length S is averaged away.",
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
        next_move="Draw the weights once, and check that their variance is the one you were "
        "given. Then find the two terms of Problem 2.6 on separate lines, and print "
        "each.",
    ),
}

ENTROPY_SIGN = "Check the entropy's sign. Should spread raise the bound, or lower it?"
AT_A_MODE = "That is one of the modes. Which m makes your cost from part 1 smallest?"
OTHER_FIT = "Laplace looks only at the mode. {}"


def bars_that_miss(class_size: int, reach: int, rough_share: float) -> Number:
    """How many bars of `reach` standard errors miss. A student may use the `rough_share`."""
    share = 2 * float(stats.norm.sf(reach))
    exact, rough = class_size * share, class_size * rough_share
    lowest = exact - 0.5
    highest = max(exact + 0.5, rough, round(rough))

    covered = "That is how many bars contain the truth. How many miss?"
    one_side = "That counts the misses on one side. A bar can be too high or too low."
    a_share = f"That is the share that miss. How many is it out of {class_size}?"
    slips = {
        0: "Even a correct bar misses sometimes. How often?",
        round(exact / 2): one_side,
        round(class_size - exact): covered,
        round(class_size - rough): covered,
        round(share, 4): a_share,
        rough_share: a_share,
    }
    percentage = round(100 * rough_share)
    if abs(percentage - exact) > 2:  # any nearer, and it may be a count
        slips[percentage] = a_share
    replies = {slip: reply for slip, reply in slips.items() if not lowest <= slip <= highest}
    return Number((lowest + highest) / 2, (highest - lowest) / 2, replies)


def cost(V: float, mean_square: float) -> float:
    """-E_p[log N(w; m, V)], where `mean_square` is E_p[(w - m)^2]."""
    return math.log(2 * math.pi * V) / 2 + mean_square / (2 * V)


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
        ),
        next_move="Start from the variance in part 2. How do you get a standard deviation from "
        "a variance? Do that to the top and to the bottom.",
        unchecked="This checks part 3 only. The proofs and the reason have their own cells.",
    ),
    "2.1-why": Problem(
        Choice(
            "B",
            {
                "A": "A constant comes out of any variance, squared. Which step involves two "
                "samples?",
                "C": "That is because they share one distribution. Would S copies of one sample do"
                " so too?",
                "D": "Expectation is linear for any terms at all. What about the expectation of a "
                "product?",
            },
        ),
        why="Those products are the covariances. Only when they vanish is the variance of"
        " a sum the sum of the variances.",
        next_move="Suppose that S = 2, and the second sample is a copy of the first. Go through"
        " your proof. Which is the first step that is now false?",
    ),
    "2.2": Problem(
        {
            "two standard errors": bars_that_miss(CLASS_SIZE, reach=2, rough_share=0.05),
            "one standard error": bars_that_miss(CLASS_SIZE, reach=1, rough_share=0.32),
        },
        prediction=True,
        next_move="Find the chance that one bar misses on the high side, from stats.norm.cdf. "
        "Allow for the low side too, and only then scale up to the class.",
    ),
    "2.3": Problem(
        {
            "slope": Number(
                -0.5,
                0.005,
                {
                    0.5: "The size is right. Does the line rise, or fall?",
                    -1: "That is the slope of the variance. What about its square root?",
                    -2: "That is upside down: a slope is the change in height over the run.",
                },
            ),
            "times as many": Number(
                100, 0.5, {10: "Ten times the samples divides the error by only √10."}
            ),
            "samples": Number(
                8.33e10,
                0.05e10,
                {
                    1e12: "That takes σ to be 1. What is the uniform's variance?",
                    3.33e11: "That takes E[x²] as the variance, or makes two standard errors "
                    "10⁻⁶. Did you subtract the squared mean, and solve for one standard error?",
                    2.9e11: "You have used σ where σ² belongs.",
                    2.9e5: "That is √S. What is S?",
                    6.9e9: "1/12 is already the variance, so it needs no squaring.",
                },
            ),
        },
        prediction=True,
        next_move="Write log(σ/√S) as a constant plus a multiple of log S. A decimal place is a"
        " factor of ten in the error. Last, set σ²/S equal to the square of the error"
        " that you want.",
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
        next_move="Set the slider to 100, 400, 1,600 and 6,400 in turn. At each, write down the"
        " length of a typical bar, and the number that miss.",
        unchecked="Question 3 is not checked.",
    ),
    "2.4": Problem(
        {
            "never occurs": Number(
                0.13506,
                0.005,
                {
                    0.13: "That is close, but cut short. Work to four decimal places, then round.",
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
        next_move="Write down the chance that one sample misses the event, then that two both "
        "do, and go on. For part 2, compare the heavy tail's median with its mean.",
        unchecked="The variance has its own cell. What you would report in part 1 is not checked.",
    ),
    "2.4-why": Problem(
        Choice(
            "D",
            {
                "A": "The theorem needs a finite variance. Does the integral of x² p(x) converge?",
                "B": "Any 1,000 numbers have a finite spread. What would that be an estimate of?",
                "C": "Averages of the lopsided exponential did well. Does the integral of x² p(x) "
                "converge?",
            },
        ),
        prediction=True,
        why="The integral of x² p(x) grows without limit, so there is no σ, and σ/√S "
        "means nothing.",
        next_move="Integrate x² times the density from 1 up to b, and let b grow. Then reread "
        "the conditions of the central limit theorem.",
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
        next_move="Pick a typical draw from each: w = 1 from a, and w = 3 from b. At each, work"
        " out the log of its own density over the other's.",
        unchecked="This checks part 2 only. Part 1's key step has its own cell.",
    ),
    "2.5-why": Problem(
        Choice(
            "A",
            {
                "B": "Wherever q is below p, that log is negative. Why is its average not?",
                "C": "A log is curved, so it cannot be swapped with an average. That would make "
                "every KL 0.",
                "D": "The weights q are never negative, but what they multiply can be.",
            },
        ),
        unchecked="This checks one step of part 1, and not the rest of your proof.",
        why="The tangent is u - 1. It bounds -KL by the integral of p - q, which is at most 0.",
        next_move="Take two outcomes, with q = (0.5, 0.5) and p = (0.9, 0.1). Work out both "
        "terms of the divergence, and test each statement on them.",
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
        },
        next_move="The bound is a sum of three numbers: the expected log likelihood, the "
        "expected log prior and the entropy. Find each, with V = 0.25. Part 1 then "
        "gives the divergence.",
        unchecked="This checks part 3 only. Part 1 has its own cells, and part 2 is not checked.",
    ),
    "2.6-why": Problem(
        {
            "lower bound": Choice(
                "D",
                {
                    "A": "An entropy can be negative. What is the gap between L and log p(D)?",
                    "B": "That is true, but does it say which side of log p(D) the bound is on?",
                    "C": "No q changes p(D). What is the gap between its log and L?",
                },
            ),
            "maximise": Choice(
                "B",
                {
                    "A": "An entropy can be negative. What happens to the gap as L rises?",
                    "C": "p(D) is fixed by the model and the data. Does q appear in it?",
                    "D": "That is true, but why must the divergence fall when L rises?",
                },
            ),
        },
        why="L and the divergence add up to a constant. The divergence is at least 0, so "
        "L is at most that constant, and what L gains the divergence loses.",
        next_move="Draw log p(D) as a stick, cut into the two pieces of part 1's identity. What"
        " can each piece do as q changes?",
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
        ),
        next_move="List the six faces and their squares, and average each list. That gives σ², "
        "for one roll. Then use part 3 of Problem 2.1.",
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
        next_move="On the right, find the three markers. On the left, compare the curves' "
        "heights, since each has area 1. Then reread part 1 of Problem 2.6.",
        unchecked="The reason for the width has its own cell.",
    ),
    "2.7-why": Problem(
        Choice(
            "C",
            {
                "A": "That is how Laplace sets its width. What does the variational fit minimise?",
                "B": "Nothing in KL(q||p) asks for that. Do the two curves have the same spread?",
                "D": "The average in KL(q||p) is under q. Does a place that q never visits count?",
            },
        ),
        why="KL(q||p) averages log(q/p) under q, and beyond the cliff that log is huge.",
        next_move="Work out q log(q/p) where q = 0.1 and p = 10⁻⁹, and then with the two "
        "swapped. Which costs more?",
    ),
    "2.9-cost": Problem(
        Formula(
            lambda m, V, mu, s: cost(V, s**2 + (mu - m) ** 2),
            [(0.5, 2.0, -1.0, 1.5), (-2.0, 0.7, 1.0, 0.4), (3.0, 5.0, 2.5, 3.0)],
            {
                "That is the average of log q. The cost has a minus sign in front.": [
                    lambda m, V, mu, s: -cost(V, s**2 + (mu - m) ** 2)
                ],
                "That is -log q at the posterior's mean. What does the spread of w add to the "
                "average of (w - m)²?": [lambda m, V, mu, s: cost(V, (mu - m) ** 2)],
                "That holds only if m = μ. What does a gap between them add to the average of "
                "(w - m)²?": [lambda m, V, mu, s: cost(V, s**2)],
                "That is the entropy of q, an average under q. Here w is drawn from p.": [
                    lambda m, V, mu, s: cost(V, V)
                ],
                "The Gaussian's normalising constant is missing, and it depends on V.": [
                    lambda m, V, mu, s: (s**2 + (mu - m) ** 2) / (2 * V)
                ],
                "You have left out a constant. That moves no minimum, but put the 2π back.": [
                    lambda m, V, mu, s: math.log(V) / 2 + (s**2 + (mu - m) ** 2) / (2 * V)
                ],
                "V is already a variance, and s is a standard deviation. Which is squared?": [
                    lambda m, V, mu, s: cost(V**2, s**2 + (mu - m) ** 2),
                    lambda m, V, mu, s: cost(V, s + (mu - m) ** 2),
                ],
            },
        ),
        next_move="Minus log q(w) is a term with no w in it, plus a multiple of (w - m)². Multiply "
        "out ((w - μ) + (μ - m))², and average each of its three terms under p.",
        unchecked="This checks the result of part 1, and not your steps.",
    ),
    "2.9": Problem(
        {
            "m": Number(
                2,
                0.05,
                {
                    6: AT_A_MODE,
                    -2: AT_A_MODE,
                    4: "That is the sum of the centres, or half the gap. Where is the mean?",
                    0: "The modes are not placed evenly about zero. Where is the mean?",
                },
            ),
            "V": Number(
                17,
                0.05,
                {
                    1: "That is the variance within one mode. How far is each from the mean?",
                    16: "That is the spread of the two centres. Each mode has a width too.",
                    21: "That is E[w²]. What must be subtracted to make a variance?",
                    4.123: "That is a standard deviation, and V is a variance.",
                    0.5: "That is for the average of two draws. Here w comes from just one part.",
                },
            ),
            "variational covers": Choice(
                "one mode",
                {"both modes": "That would put mass in the gap. How large is log(q/p) there?"},
            ),
        },
        prediction=True,
        why="The cost is least when q has the posterior's mean and variance. KL(q||p) averages "
        "under q, so it punishes mass in the gap more than a mode left out.",
        next_move="Only one term of the cost holds m, so make that as small as you can. Then set "
        "the derivative with respect to V to zero. For the mixture, find E[w] and E[w²] under "
        "each part, and average them.",
        unchecked="Parts 1 and 4 have their own cells.",
    ),
    "2.9-why": Problem(
        Choice(
            "B",
            {
                "A": "How many solutions did you find in part 2, whatever the posterior's shape?",
                "C": "The entropy is in the term that has no q. Can that move the minimum?",
                "D": "Problem 2.5 holds for any two densities, in either order.",
            },
        ),
        why="The best q is built from expectations under the posterior, and those are what we "
        "wanted an approximation for. The variational bound needs only samples from q.",
        next_move="Suppose that there are 100 weights, and all you can do is evaluate p(w, D). "
        "List what your answer to part 2 needs. How would you get each?",
    ),
}
