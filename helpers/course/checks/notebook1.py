"""Checks for notebook 1: model comparison in log space."""

import numpy as np
from scipy.special import log_softmax, logsumexp, softmax

from helpers.course.checks.marking import Case, Exercise
from helpers.course.checks.reviews import Exact
from helpers.internal.arguments import Array

NO_SHIFT = (
    "It works on moderate activations, but not when all of them are far from zero. What does "
    "exp do to these numbers, and what could you subtract from them first?"
)
WRONG_SHIFT = (
    "It fails when the activations are far apart, as happens if you shift by the minimum. "
    "Which shift leaves no exponent above zero?"
)


def laplace(peak: float, hessian: Array, half: float = 0.5, d: int | None = None) -> float:
    dimension = len(hessian) if d is None else d
    return peak + dimension / 2 * np.log(2 * np.pi) - half * np.linalg.slogdet(hessian)[1]


EXERCISES: dict[str, Exercise] = {
    "1a": Exact(
        logsumexp,
        mistakes={
            "The result is off by exactly the amount that you shifted by. "
            "Where should the shift be undone?": [
                lambda a: logsumexp(a) - a.max(),
                lambda a: logsumexp(a) - a.min(),
            ],
            "You shift twice in the same direction. Which sign undoes a subtraction?": [
                lambda a: logsumexp(a) - 2 * a.max()
            ],
        },
        cases=[
            Case(a=np.array([1.0, 3.0, 2.5])),
            Case(a=np.array([-4.0])),
            Case(a=np.array([-1000.0, -1001.0]), if_failed=NO_SHIFT),
            Case(a=np.array([1000.0, 1002.0, 1002.0]), if_failed=NO_SHIFT),
            Case(a=np.array([-3000.0, -1000.0, -1001.0, -5000.0]), if_failed=WRONG_SHIFT),
        ],
    ),
    "1b": Exact(
        lambda likelihoods, priors: log_softmax(likelihoods + priors),
        mistakes={
            "This would be right if the models were equally probable beforehand. "
            "Where does the prior come in?": [lambda likelihoods, _: log_softmax(likelihoods)],
            "You seem to divide one log by another. What does a division of probabilities "
            "become in log space?": [
                lambda a, b: (a + b) / (a + b).sum(),
                lambda a, b: (a + b) / logsumexp(a + b),
                lambda a, b: np.log((a + b) / (a + b).sum()),
            ],
            "These are the right probabilities, but the task asks for their logs.": [
                lambda a, b: softmax(a + b)
            ],
            "These are not normalised: their exponentials do not add up to 1. What is the log "
            "of Bayes' denominator?": [
                np.add,
                lambda a, b: a + b - max(a + b),
                lambda a, b: a + b - sum(a + b),
            ],
        },
        cases=[
            Case(log_likelihoods=np.array([-1.0, -2, -4]), log_priors=np.log([0.2, 0.3, 0.5])),
            Case(
                log_likelihoods=np.array([-1386.0, -1380, -3000]),
                log_priors=np.log([0.6, 0.3, 0.1]),
                if_failed="It works on moderate numbers, but these probabilities underflow if you "
                "exponentiate them. Can you normalise without leaving log space?",
            ),
        ],
    ),
    "1c": Exact(
        laplace,
        mistakes={
            "Sharper curvature has made your evidence larger. Is the Gaussian's covariance H, "
            "or its inverse?": [lambda peak, hessian: laplace(peak, hessian, half=-0.5)],
            "The log determinant counts twice as much as it should. To what power is the "
            "determinant raised in a Gaussian's density?": [
                lambda peak, hessian: laplace(peak, hessian, half=1)
            ],
            "The term with 2π is off. How should it depend on the number of weights?": [
                lambda peak, hessian, d=d: laplace(peak, hessian, d=d) for d in (0, 1, 2, -3)
            ],
            "A better fit lowers your evidence. Were you given the log joint, or the energy?": [
                lambda peak, hessian: laplace(-peak, hessian)
            ],
            "The determinant itself appears in your result. Is everything in log space?": [
                lambda peak, hessian: laplace(peak, hessian, half=0) - np.linalg.det(hessian) / 2
            ],
        },
        cases=[
            Case(log_joint_at_mode=-3.0, hessian=np.array([[4.0, 1, 0], [1, 3, 1], [0, 1, 2]])),
            Case(log_joint_at_mode=0.5, hessian=np.array([[7.0]])),
            Case(
                log_joint_at_mode=-1400.0,
                hessian=np.array([[50.0, -20], [-20, 30]]),
                if_failed="It fails when the joint is tiny. Can you avoid exponentiating its log?",
            ),
        ],
    ),
}
