"""Checks for notebook 4: importance sampling."""

import math
from typing import Any

import numpy as np
from scipy import stats
from scipy.special import expit, log_softmax, softmax

from helpers.course.checks.diagnosis import Evidence, matches
from helpers.course.checks.marking import RNG, Case, Exercise, Wrong
from helpers.course.checks.problems import Choice, Number, Problem
from helpers.course.checks.reviews import Exact, Sampled, numbers, pair
from helpers.internal.arguments import Array

from ..examples import normal_logpdf
from .draws import Spy, follows, require_draws
from .proposals import Invented

UNDERFLOW = (
    "It works on moderate numbers, but these weights underflow or overflow. What can you "
    "subtract from all the log weights without changing the answer?"
)


def review_reflection(result: Any, t: float, n: int, rng: Any) -> Evidence:
    expected = f"{n} draws above {t:g}, and then the log density of each"
    first, second = pair(result, expected)
    right, log_q = stats.halfnorm(t), numbers(second, expected)
    if log_q.shape == (n,) and follows(log_q, right.cdf):
        raise Wrong("The two results are in the wrong order: the draws come first.", expected)
    x = numbers(first, expected, (n,))
    if (x == t).sum() > 1:
        raise Wrong("Many draws sit exactly on t. Should they be moved, or reflected?", expected)
    others = {
        "These are draws from the whole of N(t, 1). Do you reflect about t, or about zero?": (
            stats.norm(t)
        ),
        "The draws are reflected, but start at 0. Where should they start?": stats.halfnorm(),
        "The draws all lie below t. Which half is reflected onto which?": (
            stats.truncnorm(-np.inf, 0, t)
        ),
    }
    require_draws(x, right, others, "draws")
    whole = normal_logpdf(x, t)
    mistakes = {
        "Your density integrates to 1/2. Where did the mass of the reflected half go?": [whole],
        "You have doubled the log, or added 2. What does doubling a density do to its log?": [
            2 * whole,
            whole + 2,
        ],
        "You have halved the density. Does folding spread the mass out, or pile it up?": [
            whole - math.log(2)
        ],
        "Your density is centred on 0. Where are the draws?": [
            normal_logpdf(x) + k * math.log(2) for k in (0, 1)
        ],
    }
    subject = "The draws are right, but log_q"
    return Evidence(log_q, [whole + math.log(2)], mistakes, subject=subject)


def log_likelihood(w: Array) -> Array:
    """-|w - 1|^2"""
    return -((np.asarray(w) - 1) ** 2).sum(axis=-1)


def tiny_log_likelihood(w: Array) -> Array:
    """-1000 - |w - 1|^2"""
    return log_likelihood(w) - 1000


def log_prior(w: Array) -> Array:
    """log N(w; 0, I)"""
    return normal_logpdf(np.asarray(w)).sum(axis=-1)


class FromPrior(Exact):
    """Also notices a function that takes its likelihood from somewhere else."""

    def review(self, result: Any, case: Case, arguments: list[Any]) -> Evidence:
        evidence = super().review(result, case, arguments)
        _, _, likelihood, _ = arguments
        known_slips = [value for values in evidence.mistakes.values() for value in values]
        is_known = any(matches(evidence.found, slip) for slip in known_slips if slip is not None)
        if not likelihood.seen and not is_known:
            raise Wrong(
                "Your function never calls its argument `log_likelihood`. Does it use the lesson's "
                "`O_RINGS` in its place? It must work for any model.",
                evidence.expected,
            )
        return evidence


VALUES, LOG_P, LOG_Q = np.array([[1.0, 2, 5], [-1, -0.5, -3], [-2, -1, -1.5]])
DRAWS = np.array([[0.5, 0], [2, 1.5], [0, 0.5], [1.5, 0.5]])

EXERCISES: dict[str, Exercise] = {
    "4e": Invented(
        stub="tail_proposal",
        cases=[
            Case(t=6.0),
            Case(t=5.0, if_failed="It is sound for t = 6. Now write `t` in place of 6."),
        ],
        next_move="Write the target at x = t + y, and drop the y² term. Which well-known "
        "density has that shape? Slide it to start at t, and try a few scales.",
    ),
    "4a": Sampled(
        review_reflection,
        stub="reflected_proposal",
        cases=[Case(t=t, n=n, rng=RNG) for t, n in [(6.0, 400), (6.0, 4000), (-1.0, 4000)]],
        next_move="Draw standard normals, take their absolute values, and only then add t. For "
        "log_q, ask how many points of the whole normal land on each draw.",
    ),
    "4b": Exact(
        lambda g, p, q: softmax(p - q) @ g,
        stub="weighted_mean",
        mistakes={
            "Your weights are upside down. Should a sample count for more where the target "
            "is high, or where the proposal is?": [lambda g, p, q: softmax(q - p) @ g],
            "Your weights are not normalised. What should you divide by?": [
                lambda g, p, q: np.exp(p - q) @ g,
                lambda g, p, q: np.mean(np.exp(p - q) * g),
                lambda g, p, q: np.exp(p - q - max(p - q)) @ g,
                lambda g, p, q: np.mean(np.exp(p - q - max(p - q)) * g),
            ],
            "You have divided by S as well as by the sum of the weights. What should the "
            "weights add up to?": [lambda g, p, q: np.mean(softmax(p - q) * g)],
            "The proposal plays no part in your weights. Where did the samples come from?": [
                lambda g, p, q: softmax(p) @ g
            ],
            "You have averaged with the log weights. What are the weights themselves?": [
                lambda g, p, q: (p - q) @ g / sum(p - q),
                lambda g, p, q: log_softmax(p - q) @ g,
            ],
            "You divide one log by another. What does a ratio become in log space?": [
                lambda g, p, q: softmax(p / q) @ g,
                lambda g, p, q: (p / q) @ g / sum(p / q),
            ],
            "This is the plain average. Where do the weights come in?": [lambda g, *_: g.mean()],
        },
        symptoms={
            "A weighted mean must lie among the values, and yours does not.": lambda found, g, *_: (
                not min(g) <= found <= max(g)
            )
        },
        cases=[
            Case(values=VALUES, log_p=LOG_P, log_q=LOG_Q),
            Case(values=LOG_Q, log_p=VALUES / 2, log_q=LOG_P),
            Case(values=DRAWS[:, 0], log_p=-DRAWS[:, 1], log_q=np.array([-1, -3, 0.4, -2])),
            Case(
                values=-VALUES,
                log_p=np.array([-np.inf, 0, -1]),
                log_q=LOG_Q,
                if_failed="It fails only when a sample is outside the target, with log_p = -inf. "
                "That sample should simply get a weight of zero.",
            ),
            Case(values=VALUES, log_p=LOG_P - 2000, log_q=LOG_Q, if_failed=UNDERFLOW),
        ],
        next_move="Take three steps, and print each: the log weights; the weights, once the "
        "largest log is subtracted; and the weights scaled to add up to 1. Only then "
        "bring in the values.",
    ),
    "4c": Exact(
        lambda logs: 1 / np.sum(softmax(logs) ** 2),
        stub="effective_sample_size",
        mistakes={
            "The weights were not normalised before you squared them. What should they add "
            "up to?": [
                lambda logs: 1 / np.sum(np.exp(logs) ** 2),
                lambda logs: 1 / np.sum(np.exp(logs - logs.max()) ** 2),
            ],
            "You have put the log weights into the formula. What does it expect?": [
                lambda logs: 1 / np.sum(logs**2),
                lambda logs: logs.sum() ** 2 / np.sum(logs**2),
                lambda logs: 1 / np.sum(np.log(softmax(logs)) ** 2),
            ],
            "This is the share of the samples that is effective. The task asks for their number.": [
                lambda logs: 1 / np.sum(softmax(logs) ** 2) / len(logs),
            ],
            "You add up one over each square. Which comes first, the sum or the division?": [
                lambda logs: np.sum(1 / softmax(logs) ** 2)
            ],
        },
        symptoms={
            "The result is always 1, which is what normalised weights add up to. Is each one "
            "squared before the sum?": lambda found, _: abs(found - 1) < 1e-9,
            "An effective size lies between 1 and S, and yours does not.": lambda found, logs: (
                not 1 <= found <= len(logs)
            ),
        },
        cases=[
            Case(log_weights=np.array([0.5, -1.0, 2.0, 1.5])),
            Case(log_weights=np.array([-1.0, -1.5, -4.0])),
            Case(log_weights=np.linspace(-3, 0.7, 9)),
            Case(
                log_weights=np.array([-1.0, -1.0, -np.inf]),
                if_failed="It fails only when a weight is zero, so that its log is -inf.",
            ),
            Case(log_weights=np.array([-2000.0, -2001.0, -2000.5]), if_failed=UNDERFLOW),
        ],
        next_move="Subtract the largest log weight, take np.exp, and divide by the sum. Square "
        "those weights, add them up, and take one over the total. Four equal log weights "
        "must give 4.",
    ),
    "4d": FromPrior(
        lambda w, x, likelihood, prior: softmax(likelihood(w)) @ expit(w @ x),
        stub="predict_from_prior",
        mistakes={
            "The prior is counted twice. Where did these samples come from?": [
                lambda w, x, likelihood, prior: softmax(likelihood(w) + prior(w)) @ expit(w @ x)
            ],
            "You have weighted by the log likelihood, which favours the worst fits. "
            "What is the weight itself?": [
                lambda w, x, likelihood, _: np.average(expit(w @ x), weights=likelihood(w)),
                lambda w, x, likelihood, _: np.mean(expit(w @ x) * likelihood(w)),
            ],
            "This is the prediction of the prior. Where do the data come in?": [
                lambda w, x, *_: expit(w @ x).mean()
            ],
            "You have divided the likelihood by the prior. What is the unnormalised target?": [
                lambda w, x, likelihood, prior: softmax(likelihood(w) - prior(w)) @ expit(w @ x)
            ],
            "This is only the top of the ratio. What should you divide by?": [
                lambda w, x, likelihood, _: np.mean(np.exp(likelihood(w)) * expit(w @ x)),
                lambda w, x, likelihood, _: np.exp(likelihood(w)) @ expit(w @ x),
                lambda w, x, f, _: np.exp(f(w) - f(w).max()) @ expit(w @ x),
                lambda w, x, f, _: np.mean(np.exp(f(w) - f(w).max()) * expit(w @ x)),
            ],
            "This plugs in the average w. Should the sigmoid come before averaging, or after?": [
                lambda w, x, likelihood, _: expit(softmax(likelihood(w)) @ w @ x)
            ],
            "This is the average of w·x. What turns each into a probability?": [
                lambda w, x, likelihood, _: softmax(likelihood(w)) @ w @ x
            ],
            "You weight by the prior. Where do the data come in?": [
                lambda w, x, _, prior: softmax(prior(w)) @ expit(w @ x)
            ],
            "This is the probability of y = 0. Check the sign inside your sigmoid.": [
                lambda w, x, likelihood, _: softmax(likelihood(w)) @ expit(-w @ x)
            ],
        },
        cases=[
            Case(
                w=w,
                x=np.array(x),
                log_likelihood=Spy(likelihood),
                log_prior=log_prior,
                if_failed=nudge,
            )
            for w, x, likelihood, nudge in [
                (DRAWS, [2.0, -3], log_likelihood, ""),
                (np.random.default_rng(0).normal(size=(50, 3)), [1, 0.5, 2], log_likelihood, ""),
                (DRAWS, [1.0, 0.5], tiny_log_likelihood, UNDERFLOW),
            ]
        ],
        next_move="Write the weight as target over proposal, with the prior as the proposal, "
        "and cancel. Then make one prediction for each row of w, and average those "
        "with the weights.",
    ),
}

TIMES_Q = "You multiply p̃ by q. Should a sample count for more where q visits often, or less?"
EQUAL_WEIGHTS = "Look at its histogram: are its weights nearly equal?"
HUGE_WEIGHTS = "Does it have a few huge weights, and does its band lose the true mean?"
HEAVIEST = "Where is the target's curve highest, as a multiple of the proposal's?"
WIDTHS = [0.01, 0.02, 0.04, 0.08, 0.12, 0.24, 0.32, 0.64, 1.28, 2.56]

PROBLEMS = {
    "4.1": Problem(
        {
            "Z": Number(
                8,
                0.005,
                {
                    16: "That is the sum of the weights. What estimates an expectation?",
                    3.5: "That is the average of p̃. The samples came from q: what corrects that?",
                    7: "That is the sum of p̃. The samples came from q: what corrects that?",
                    1 / 6: "Your weights are upside down. Which density goes on top?",
                    1.625: TIMES_Q,
                    3.25: TIMES_Q,
                },
            ),
            "mu": Number(
                1.5,
                0.005,
                {
                    12: "That is the average of weight × x. What do you still have to divide by?",
                    24: "That is the sum of weight × x. What do you still have to divide by?",
                    3: "You divide a sum by an average. Use two sums, or two averages.",
                    0.75: "The normalised weights add up to 1, so do not divide by S as well.",
                    2: "That is the plain average. Where do the weights come in?",
                    2.5: "Your weights are upside down. Which density goes on top?",
                    15 / 13: TIMES_Q,
                    9 / 7: "You weight by p̃ alone. Where did the samples come from?",
                },
            ),
        },
        next_move="Make a table with a row for each sample, and columns for x, the weight, and "
        "weight × x. Each estimate needs only the columns' totals and S.",
        unchecked="This checks part 1 only. The proof has its own cell.",
    ),
    "4.2": Problem(
        {
            "true error": Number(
                0, 0, {6: "That is the estimate. How much does it change from run to run?"}
            ),
            "tempting one": Choice(
                "larger",
                {
                    "smaller": "The true error here is as small as an error can be.",
                    "equal": "The estimate never changes. But are the S numbers all the same?",
                },
            ),
        },
        prediction=True,
        why="The normalised weights add up to 1, so a constant is estimated exactly, though the "
        "S numbers vary.",
        next_move="Take S = 2, with normalised weights 0.9 and 0.1. Write down the two numbers "
        "and their average. Then do it again with 0.6 and 0.4.",
        unchecked="This checks part 1 only. The other parts have their own cells.",
    ),
    "4.2-why": Problem(
        Choice(
            "C",
            {
                "A": "The formula holds for samples from any distribution. What else did it need?",
                "B": "Problem 2.1 never used the distribution's shape. What did it use?",
                "D": "With g = 6 there is no bias at all, and the formula still fails.",
            },
        ),
        why="The numbers share a denominator, so when one is large, the others shrink.",
        next_move="Take S = 2 and g = 6. If you are told the first of the two numbers, what do "
        "you know about the second?",
    ),
    "4.3": Problem(
        {
            "A": Choice("wasteful", {"good": EQUAL_WEIGHTS, "dangerous": HUGE_WEIGHTS}),
            "B": Choice(
                "dangerous",
                dict.fromkeys(["good", "wasteful"], "Follow its band: does it hold the true mean?"),
            ),
            "C": Choice("good", {"wasteful": EQUAL_WEIGHTS, "dangerous": HUGE_WEIGHTS}),
            "err on the side": Choice(
                "wide", {"narrow": "Which is worse: wasting samples, or never visiting a region?"}
            ),
        },
        prediction=True,
        why="A wide proposal only wastes samples. A narrow one seldom visits part of the target.",
        next_move="Start with the bottom row: which band loses the true mean? Of the other two,"
        " ask which has many samples with almost no weight.",
        unchecked="The reason has its own cell.",
    ),
    "4.3-why": Problem(
        Choice(
            "B",
            {
                "A": "Each proposal covers the tail, so the bias does vanish in the end.",
                "C": "A tiny weight adds almost nothing to the sum, whether or not it is rounded.",
                "D": "Each sample is a fresh draw from q, so they are independent.",
            },
        ),
        why="A run that has missed the rare, heavy samples has also missed the evidence that its "
        "estimate is poor.",
        next_move="Look at the dangerous band just before a jump. Write down the standard "
        "error's formula, and ask what it could have known then.",
    ),
    "explore 4": Problem(
        {
            "most equal": Choice(
                0.16,
                dict.fromkeys(WIDTHS, "Try its neighbours. Which has the largest ESS?")
                | {6.16: "That is where the target's mean lies. How far is it from 6?"},
            ),
            "trust": Choice(0.64, {0.04: "Its bar may be short. But how often does it cover?"}),
        },
        why="Too wide a proposal keeps the weights bounded, and too narrow a one does not.",
        next_move="Move the slider one notch at a time, and note the effective sample size at "
        "each. For question 3, read the last line, which counts the bars that cover.",
        unchecked="The reason and question 2 have their own cell.",
    ),
    "explore 4-why": Problem(
        {
            "reason": Choice(
                "A",
                {
                    "B": "A variance is in squared units. Can it be compared with a width?",
                    "C": "Would a wider target then need a wider proposal, or a narrower one?",
                },
            ),
            "too wide": Choice("left", dict.fromkeys(["middle", "right"], HEAVIEST)),
            "too narrow": Choice("right", dict.fromkeys(["left", "middle"], HEAVIEST)),
        },
        why="A weight is the target over the proposal, so it is largest where the proposal falls "
        "furthest short.",
        next_move="Set the slider to 1.28, and then to 0.02. Each time, divide the target's "
        "height by the proposal's at both ends of the samples.",
    ),
    "4.4": Problem(
        Number(
            1e13,
            0.05e13,
            {
                1e9: "That gives about one hit. What is the relative error of a count of 1?",
                1e11: "That gives 100 hits. What is √k / k for k = 100?",
                1e-9: "That is the probability. How many samples does counting need?",
                1e4: "That is the number of hits. How many samples does each one cost?",
            },
        ),
        next_move="First find the number of hits k for which √k is 1% of k. Then ask how many "
        "samples it takes to get one hit.",
        unchecked="This checks the number of samples only, and not what the average weight "
        "estimates.",
    ),
    "4.5": Problem(
        Number(
            0.8,
            0.005,
            {
                0.0047 / 0.007: "The prior is counted twice. Where did the samples come from?",
                0.7: "That is the plain average. Where do the data come in?",
                0.016: "That is only the top of the ratio. What do you divide by?",
                0.032: "That is only the top of the ratio. What do you divide by?",
                0.58: "You weight by the prior. Where do the data come in?",
                0.2825 / 0.325: "You divide the likelihood by the prior. What is the target?",
            },
            is_probability=True,
        ),
        next_move="Write a weight as (likelihood × prior) over the density that the samples "
        "came from, and cancel. Then take the weighted average of the two "
        "predictions.",
        unchecked="This checks the number only, and not your ratio of averages.",
    ),
    "4.6": Problem(
        {
            "share": Number(
                1.05e-14,
                0.051e-14,
                {
                    0.2: "That is the share for one parameter. All 20 must be right at once.",
                    0.01: "Independent chances multiply. Is it a fifth over 20, or to a power?",
                },
            ),
            "effective size": Choice(
                1, dict.fromkeys([1000, 100_000], "How many of a million samples land close?")
            ),
        },
        prediction=True,
        why="Each parameter multiplies the share by a fifth, so even a million samples all miss, "
        "and the least bad one takes nearly all the weight.",
        next_move="Find the share for one parameter, then for two, and then for 20. Multiply it"
        " by a million, to see how many samples land close.",
    ),
    "4.7": Problem(
        Number(
            0.5,
            0.005,
            {
                1: "That makes the weights bounded. Is p̃ squared in your integral?",
                0: "Does the integrand fall as w → -∞ for every V? Look at the coefficient of w².",
                0.3: "That is the fit's variance. At which V does the coefficient of w² vanish?",
                0.707: "That is a standard deviation. V is the variance.",
            },
        ),
        next_move="Write log(p̃² / q) as 2 log p̃ − log q, and keep only the terms in w². Which"
        " sign must their total have for the integral to be finite?",
        unchecked="This checks the threshold only, and not what it means for the fit.",
    ),
}
