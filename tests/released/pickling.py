"""Pickles a release's results, each beside the numbers that the release got from it.

From the root of a copy of that release: PYTHONPATH=. python path/to/pickling.py NAME.pickle
"""

import pickle
import sys
from pathlib import Path

import numpy as np
from scipy import stats

import helpers


def normal(x):
    return -x * x / 2


def normals(w):
    return normal(w).sum(axis=-1)


def half_normal(x):
    return np.where(x > 0, normal(x), -np.inf)


def log_gamma(u):
    return 3 * u - np.exp(u)


def made():
    wide, pair = stats.norm(0, 2), stats.multivariate_normal([0, 0], 4)
    draws = np.random.default_rng(0).normal(size=(200, 2))
    yield "estimate", helpers.estimate_mean(draws[:, 0])
    yield "vector estimate", helpers.estimate_mean(draws)
    yield "estimate with a caveat", helpers.estimate_mean(draws[:3, 0])
    yield "vector estimate with a caveat", helpers.estimate_mean(draws[:3])
    yield "rejection", helpers.rejection_sample(normal, wide, 1.7, 100, rng=0)
    yield "vector rejection", helpers.rejection_sample(normals, pair, 3.3, 100, rng=0)
    yield "importance", helpers.importance_sample(normal, wide, 200, rng=0)
    yield "importance with zero weights", helpers.importance_sample(half_normal, wide, 200, rng=0)
    yield "vector importance", helpers.importance_sample(normals, pair, 200, rng=0)
    yield "Metropolis", helpers.metropolis(normal, 0, 100, 2, n_chains=2, rng=0)
    options = {"n_chains": 2, "vectorized": False, "rng": 0}
    yield "vector Metropolis", helpers.metropolis(normals, [0, 0], 100, 2, **options)
    yield "Laplace", (fit := helpers.fit_laplace(normals, [1, 1]))
    yield "variational", helpers.fit_variational(log_gamma, 0, rng=0)
    if hasattr(fit, "student_t"):
        yield "Student-t", fit.student_t(4)


QUESTIONS = {
    "value": lambda e: e,
    "estimate": lambda run: run.estimate(),
    "estimate of squares": lambda run: run.estimate(np.square),
    "estimate_log_z": lambda run: run.estimate_log_z(),
    "quantile": lambda run: run.quantile([0.3, 0.5]).value,
    "rvs": lambda fit: fit.rvs(3, 0),
    "logpdf": lambda fit: fit.logpdf(fit.rvs(3, 0)),
}
ATTRIBUTES = ["acceptance_rate", "weight_ess", "ess", "r_hat", "mean", "cov", "log_z", "elbo"]


def answer(thing, question):
    """In plain lists and floats, which any version can load."""
    found = QUESTIONS[question](thing) if question in QUESTIONS else getattr(thing, question)
    is_estimate = isinstance(found, helpers.Estimate)
    return np.array([found.value, found.std_err] if is_estimate else found).tolist()


def records():
    for name, thing in made():
        fresh = pickle.dumps(thing, protocol=4)
        questions = [q for q in [*QUESTIONS, *ATTRIBUTES] if hasattr(thing, q.split()[0])]
        gave = {question: answer(thing, question) for question in questions}
        yield name, {"pickle": fresh, "gave": gave, "caveat": getattr(thing, "caveat", None)}
        if (used := pickle.dumps(thing, protocol=4)) != fresh:  # cached properties have filled
            yield f"{name}, used", {"pickle": used, "gave": gave, "caveat": None}


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(pickle.dumps(dict(records()), protocol=4))
