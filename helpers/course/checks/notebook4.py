"""Checks for notebook 4: importance sampling."""

import math
from typing import Any

import numpy as np
from scipy import stats
from scipy.special import expit, softmax

from helpers.course.checks.marking import RNG, Case, Exercise, Wrong
from helpers.course.checks.reviews import Exact, Sampled, follows, matches, nudge_for, numbers, pair
from helpers.course.examples import normal_logpdf
from helpers.internal.arguments import Array

UNDERFLOW = (
    "It works on moderate numbers, but these weights underflow or overflow. What can you "
    "subtract from all the log weights without changing the answer?"
)


def review_reflection(result: Any, t: float, n: int, rng: Any) -> None:
    expected = f"{n} draws above {t:g}, with a mean near {t + 0.8:.1f}, and the log density of each"
    x, log_q = (numbers(part, expected, (n,)) for part in pair(result, expected))
    if (x < t).any():
        nudge = (
            "Some draws are below t. About which point do you reflect, and before or after what?"
        )
        raise Wrong(nudge, expected=expected)
    if not follows(x, stats.halfnorm(t).cdf):
        raise Wrong(found=f"with mean {x.mean():.2f}", expected=expected)
    whole = normal_logpdf(x, t)
    reflected = whole + math.log(2)
    if matches(log_q, reflected):
        return
    mistakes = {
        "Your density integrates to 1/2. Where did the mass of the reflected half go?": whole,
        "You have doubled the log. What does doubling a density do to its log?": 2 * whole,
        "That is the density itself. Which did the task ask for?": 2 * np.exp(whole),
        "Your density is centred on 0. Where are the draws?": normal_logpdf(x) + math.log(2),
    }
    otherwise = "The draws are right, but log_q is not their log density."
    raise Wrong(nudge_for(log_q, mistakes, otherwise), expected=(x, reflected))


def log_likelihood(w: Array) -> Array:
    """-|w - 1|^2"""
    return -((np.asarray(w) - 1) ** 2).sum(axis=-1)


def tiny_log_likelihood(w: Array) -> Array:
    """-1000 - |w - 1|^2"""
    return log_likelihood(w) - 1000


def log_prior(w: Array) -> Array:
    """log N(w; 0, I)"""
    return normal_logpdf(np.asarray(w)).sum(axis=-1)


VALUES, LOG_P, LOG_Q = np.array([[1.0, 2, 5], [-1, -0.5, -3], [-2, -1, -1.5]])
DRAWS = np.array([[0.5, 0], [2, 1.5], [0, 0.5], [1.5, 0.5]])

EXERCISES: dict[str, Exercise] = {
    "4a": Sampled(
        review_reflection,
        cases=[Case(t=t, n=n, rng=RNG) for t, n in [(6.0, 50), (6.0, 4000), (-1.0, 4000)]],
    ),
    "4b": Exact(
        lambda g, p, q: softmax(p - q) @ g,
        mistakes={
            "Your weights are upside down. Should a sample count for more where the target "
            "is high, or where the proposal is?": [lambda g, p, q: softmax(q - p) @ g],
            "Your weights are not normalised, so the answer depends on the target's unknown "
            "constant. What should you divide by?": [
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
                lambda g, p, q: (p - q) @ g / sum(p - q)
            ],
        },
        cases=[
            Case(values=VALUES, log_p=LOG_P, log_q=LOG_Q),
            Case(values=-VALUES, log_p=np.array([-np.inf, 0, -1]), log_q=LOG_Q),
            Case(values=VALUES, log_p=LOG_P - 2000, log_q=LOG_Q, if_failed=UNDERFLOW),
        ],
    ),
    "4c": Exact(
        lambda logs: 1 / np.sum(softmax(logs) ** 2),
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
            "This is at most 1, so it is not a count of samples. Look again at the formula.": [
                lambda logs: np.sum(softmax(logs) ** 2),
                lambda logs: 1 / np.sum(softmax(logs) ** 2) / len(logs),
            ],
            "This is always 1. Do you square each weight, or their sum?": [lambda logs: 1.0],
        },
        cases=[
            Case(log_weights=np.array([0.5, -1.0, 2.0, 1.5])),
            Case(log_weights=np.array([-1.0, -1.0, -np.inf])),
            Case(log_weights=np.array([-2000.0, -2001.0, -2000.5]), if_failed=UNDERFLOW),
        ],
    ),
    "4d": Exact(
        lambda w, x, likelihood, prior: softmax(likelihood(w)) @ expit(w @ x),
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
                lambda w, x, likelihood, _: np.mean(np.exp(likelihood(w)) * expit(w @ x))
            ],
            "This plugs in the average w. Should the sigmoid come before averaging, or after?": [
                lambda w, x, likelihood, _: expit(softmax(likelihood(w)) @ w @ x)
            ],
        },
        cases=[
            Case(
                w=w, x=np.array(x), log_likelihood=likelihood, log_prior=log_prior, if_failed=nudge
            )
            for w, x, likelihood, nudge in [
                (DRAWS, [2.0, -3], log_likelihood, ""),
                (np.random.default_rng(0).normal(size=(50, 3)), [1, 0.5, 2], log_likelihood, ""),
                (DRAWS, [1.0, 0.5], tiny_log_likelihood, UNDERFLOW),
            ]
        ],
    ),
}
