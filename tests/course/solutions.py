"""For each exercise, a correct solution unlike the worked one, and typical mistakes."""

import math
import statistics

import numpy as np
from scipy import stats
from scipy.special import expit, logsumexp, softmax


def bound(loglik, logprior, mean, variance, n, rng, *, sign=1, prior=1, sd=None):
    w = rng.normal(mean, sd or math.sqrt(variance), n)
    entropy = stats.norm(0, math.sqrt(variance)).entropy()
    return np.mean(loglik(w) + prior * logprior(w)) + sign * entropy


def sampled_entropy_bound(loglik, logprior, mean, variance, n, rng):
    q = stats.norm(mean, variance**0.5)
    w = q.ppf(rng.random(n))
    return sum(loglik(one) + logprior(one) for one in w) / n - q.logpdf(w).mean()


def log_c(t, rate):
    return rate**2 / 2 - rate * t - math.log(rate)


def reflected(t, n, rng):
    x = [v if v > t else 2 * t - v for v in rng.normal(t, 1, n)]
    return [x, stats.halfnorm(t).logpdf(x)]


def with_density(x, t, factor):
    return x, np.log(factor * stats.norm.pdf(x, t))


def walk(log_target, start, n_steps, step_size, rng, slip=None):
    x, log_p, states = start, log_target(start), []
    for _ in range(n_steps):
        u = rng.random()
        proposed = rng.normal(start if slip == "around start" else x, step_size)
        log_p_proposed = log_target(proposed)
        accepted = u < math.exp(min(0, log_p_proposed - log_p))
        if accepted:
            x = proposed
        if (accepted and slip != "never refreshed") or slip == "always refreshed":
            log_p = log_p_proposed
        if accepted or slip != "only accepted":
            states.append(x)
    return states


def shifted_weights(logs):
    return [math.exp(log - max(logs)) for log in logs]


def dose(w, prior_sd=10):
    t, deaths = w[:, :1] + w[:, 1:] * [-0.86, -0.30, -0.05, 0.73], np.array([0, 1, 3, 5])
    log_prior = stats.norm.logpdf(w, scale=prior_sd).sum(axis=1)
    return (deaths * t - 5 * np.logaddexp(0, t)).sum(axis=1) + log_prior


CORRECT = {
    "1a": lambda a: max(a) + math.log(sum(shifted_weights(a))),
    "1b": lambda a, b: [-np.logaddexp.reduce(a + b - one) for one in a + b],
    "1c": lambda peak, h: (
        peak - stats.multivariate_normal(cov=np.linalg.inv(h)).logpdf([0] * len(h))
    ),
    "2a": lambda x: [statistics.fmean(x), statistics.stdev(x) / len(x) ** 0.5],
    "2b": lambda x: np.array([x @ x / len(x), stats.sem(x * x)]),
    "2c": lambda w, xs: [statistics.fmean(1 / (1 + math.exp(-v @ x)) for v in w) for x in xs],
    "2d": sampled_entropy_bound,
    "3a": lambda t, n, rng: [x for x in (-rng.normal() for _ in range(n)) if x >= t],
    "3b": lambda p, q, c, u: [int(u[i] <= math.exp(p[i] - q[i] - c)) for i in range(len(u))],
    "3c": lambda t, rate, n, rng: ([t - math.log(u) / rate for u in rng.random(n)], log_c(t, rate)),
    "4a": reflected,
    "4b": lambda g, p, q: np.average(g, weights=shifted_weights(p - q)),
    "4c": lambda logs: math.exp(2 * logsumexp(logs) - logsumexp(2 * logs)),
    "4d": lambda w, x, lik, _: np.average(
        expit(w @ x), weights=shifted_weights([lik(v) for v in w])
    ),
    "4e": lambda t: stats.halfcauchy(t, 0.2),
    "5a": walk,
    "5b": lambda c: (
        sum(not np.array_equal(c[i], c[i - 1]) for i in range(1, len(c))) / (len(c) - 1)
    ),
    "5c": lambda chains: (chains.mean(), stats.sem([sum(c) / len(c) for c in chains])),
    "5d": dose,
}

# (exercise, words that its message must hold, the wrong function)
MISTAKES = [
    ("1a", "far from zero", lambda a: np.log(np.exp(a).sum())),
    ("1a", "far from zero", lambda a: math.log(sum(map(math.exp, a)))),
    ("1a", "rounded", lambda a: round(logsumexp(a), 3)),
    ("1a", "undone", lambda a: np.log(np.exp(a - a.max()).sum())),
    ("1a", "far apart", lambda a: a.min() + np.log(np.exp(a - a.min()).sum())),
    ("1b", "Where does the prior", lambda a, b: a - logsumexp(a)),
    ("1b", "divide one log", lambda a, b: (a + b) / logsumexp(a + b)),
    ("1b", "underflow", lambda a, b: np.log(np.exp(a + b) / np.exp(a + b).sum())),
    ("1c", "inverse", lambda p, h: p + np.log(np.linalg.det(2 * np.pi * h)) / 2),
    (
        "1c",
        "multiplied by 2",
        lambda p, h: p + len(h) / 2 * np.log(2 * np.pi) - np.log(np.linalg.det(h)),
    ),
    ("1c", "2π", lambda p, h: p + np.log(2 * np.pi / np.linalg.det(h)) / 2),
    ("2a", "by S", lambda x: (x.mean(), x.std() / len(x))),
    ("2a", "square root", lambda x: (x.mean(), x.var(ddof=1) / np.sqrt(len(x)))),
    ("2a", "single sample", lambda x: (x.mean(), x.std())),
    ("2b", "squared the mean", lambda x: (x.mean() ** 2, stats.sem(x**2))),
    ("2b", "squared the mean", lambda x: (x.mean() ** 2, 2 * x.mean() * stats.sem(x))),
    ("2b", "spread of x", lambda x: ((x**2).mean(), stats.sem(x))),
    ("2c", "average weights", lambda w, x: expit(w.mean(0) @ x.T)),
    ("2c", "into probabilities", lambda w, x: (w @ x.T).mean(0)),
    ("2c", "Which axis", lambda w, x: expit(w @ x.T).mean(1)),
    ("2d", "ignores `n_samples`", lambda lik, prior, m, v, n, rng: bound(lik, prior, m, v, 1, rng)),
    ("2d", "wrong sign", lambda *args: bound(*args, sign=-1)),
    ("2d", "prior is missing", lambda *args: bound(*args, prior=0)),
    ("2d", "variance as the standard", lambda *args: bound(*args, sd=args[3])),
    ("3a", "moved onto t", lambda t, n, rng: rng.normal(size=n).clip(t)),
    ("3a", "t + |z|", lambda t, n, rng: t + np.abs(rng.normal(size=n))),
    ("3a", "You keep 6", lambda t, n, rng: [x for x in abs(rng.normal(size=n)) if x > t]),
    ("3a", "zeros", lambda t, n, rng: (x := rng.normal(size=n)) * (x > t)),
    ("3a", "single number", lambda t, n, rng: np.mean(rng.normal(size=n) > t)),
    ("3b", "constant c", lambda p, q, c, u: u < np.exp(p - q)),
    ("3b", "underflow", lambda p, q, c, u: u * np.exp(c + q) < np.exp(p)),
    ("3b", "Which side", lambda p, q, c, u: np.log(u) < p - q + c),
    ("3b", "proposal's density", lambda p, q, c, u: np.log(u) + c < p),
    ("3b", "reversed", lambda p, q, c, u: np.log(u) + c + q >= p),
    ("3b", "Nothing is accepted", lambda p, q, c, u: u < p - q - c),
    ("3c", "or a scale", lambda t, r, n, rng: (t + rng.exponential(r, n), log_c(t, r))),
    ("3c", "start at 0", lambda t, r, n, rng: (rng.exponential(1 / r, n), log_c(t, r))),
    (
        "3c",
        "at x = t",
        lambda t, r, n, rng: (t + rng.exponential(1 / r, n), -t * t / 2 - np.log(r)),
    ),
    ("4a", "you reflect", lambda t, n, rng: with_density(abs(t + rng.normal(size=n)), t, 2)),
    ("4a", "1/2", lambda t, n, rng: with_density(t + abs(rng.normal(size=n)), t, 1)),
    ("4b", "upside down", lambda g, p, q: np.average(g, weights=np.exp(q - p))),
    ("4b", "not normalised", lambda g, p, q: np.mean(g * np.exp(p - q))),
    ("4b", "underflow", lambda g, p, q: np.average(g, weights=np.exp(p - q))),
    ("4c", "not normalised", lambda logs: 1 / np.exp(2 * logs).sum()),
    ("4c", "log weights into", lambda logs: 1 / np.sum((logs / logs.sum()) ** 2)),
    ("4d", "counted twice", lambda w, x, lik, prior: expit(w @ x) @ softmax(lik(w) + prior(w))),
    ("4d", "weight itself", lambda w, x, lik, _: expit(w @ x) @ lik(w) / lik(w).sum()),
    ("5a", "fewer states", lambda *args: walk(*args, slip="only accepted")),
    ("5a", "stored log density", lambda *args: walk(*args, slip="never refreshed")),
    ("5a", "stored log density", lambda *args: walk(*args, slip="always refreshed")),
    ("5a", "Around which point", lambda *args: walk(*args, slip="around start")),
    ("5b", "rejected", lambda c: np.mean(c[1:] == c[:-1])),
    ("5c", "pooled", lambda c: (c.mean(), c.std() / np.sqrt(c.size))),
    ("5c", "divides by K", lambda c: (c.mean(), c.mean(1).std() / np.sqrt(len(c)))),
    ("5c", "one run's mean", lambda c: (c.mean(), c.mean(1).std(ddof=1))),
    ("5d", "prior on a is multiplied by 0.01", lambda w: dose(w, prior_sd=100)),
]
