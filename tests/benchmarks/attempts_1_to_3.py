"""Attempts at exercises 1a to 3c: twelve wrong and four right for each.

A model wrote and labelled these attempts from the task text alone, without seeing
the checks. Each entry is (exercise, what is wrong or None if it is right, function).
"""

import math

import numpy as np
from scipy import special, stats

# Variables of the notebooks, which a student might use in place of an argument.
SEED = 2026
LOG_PRIORS = np.log([0.5, 0.1, 0.1, 0.1, 0.1, 0.1])
SAMPLES = np.random.default_rng(SEED).uniform(0, 1, size=100)
BUMP_LOG_C = -0.5 - stats.norm(1.5, 1).logpdf(1)
NOTEBOOK_RNG = np.random.default_rng(SEED)

LOG_2PI = math.log(2 * math.pi)
exp, log, sqrt = np.exp, np.log, np.sqrt
lse, expit = special.logsumexp, special.expit


def exercise(name, wrong, right):
    return [(name, *pair) for pair in wrong.items()] + [(name, None, f) for f in right]


def shifted(shift):
    return lambda a: shift(a) + log(exp(a - shift(a)).sum())


def running_lse(a):
    total = a[0]
    for x in a[1:]:
        total = max(total, x) + math.log1p(math.exp(-abs(total - x)))
    return float(total)


def sorted_lse(a):
    *rest, top = sorted(a)
    return top + math.log1p(sum(math.exp(x - top) for x in rest))


ATTEMPTS = exercise(
    "1a",
    {
        "no shift": lambda a: log(exp(a).sum()),
        "shifts by the smallest": shifted(np.min),
        "shifts by the mean": shifted(np.mean),
        "shifts by the largest absolute value": shifted(lambda a: np.abs(a).max()),
        "shifts by the first entry": shifted(lambda a: a[0]),
        "shift not undone": lambda a: log(exp(a - a.max()).sum()),
        "shift undone with the wrong sign": lambda a: log(exp(a - a.max()).sum()) - a.max(),
        "no log": lambda a: a.max() + exp(a - a.max()).sum(),
        "mean for sum": lambda a: a.max() + log(exp(a - a.max()).mean()),
        "log base 10": lambda a: a.max() + np.log10(exp(a - a.max()).sum()),
        "drops ties with the largest": lambda a: (
            a.max() + np.log1p(exp(a[a < a.max()] - a.max()).sum())
        ),
        "sum outside the log, shift not undone": lambda a: log(exp(a - a.max())).sum(),
    },
    [
        running_lse,
        sorted_lse,
        lambda a: max(a) + math.log(math.fsum(math.exp(x - max(a)) for x in a)),
        lambda a: a.max() + log(len(a)) + log(np.mean(exp(a - a.max()))),
    ],
)


def of_activations(f):
    return lambda log_likelihoods, log_priors: f(log_likelihoods + log_priors)


ATTEMPTS += exercise(
    "1b",
    {
        "not normalised": of_activations(lambda a: a),
        "probabilities, not logs": of_activations(special.softmax),
        "ignores the priors": lambda ll, lp: ll - lse(ll),
        "priors left out of the normaliser": lambda ll, lp: ll + lp - lse(ll),
        "multiplies the logs": lambda ll, lp: ll * lp - lse(ll * lp),
        "divides by the log normaliser": of_activations(lambda a: a / lse(a)),
        "naive normaliser underflows": of_activations(lambda a: a - log(exp(a).sum())),
        "log of softmax underflows": of_activations(lambda a: log(special.softmax(a))),
        "subtracts only the largest": of_activations(lambda a: a - a.max()),
        "uses the notebook's LOG_PRIORS": lambda ll, lp: ll + LOG_PRIORS - lse(ll + LOG_PRIORS),
        "subtracts the sum of the logs": of_activations(lambda a: a - a.sum()),
        "subtracts the priors, returns probabilities": lambda ll, lp: special.softmax(ll - lp),
    },
    [
        of_activations(special.log_softmax),
        of_activations(lambda a: [float(x - running_lse(a)) for x in a]),
        of_activations(lambda a: -lse(a[None, :] - a[:, None], axis=1)),
        of_activations(lambda a: a - np.logaddexp.reduce(a)),
    ],
)


def logdet(h):
    return np.linalg.slogdet(h)[1]


def width(h):
    return len(h) / 2 * LOG_2PI


ATTEMPTS += exercise(
    "1c",
    {
        "adds the log determinant": lambda j, h: j + width(h) + logdet(h) / 2,
        "no half on the determinant": lambda j, h: j + width(h) - logdet(h),
        "no d": lambda j, h: j + LOG_2PI / 2 - logdet(h) / 2,
        "no 2 pi term": lambda j, h: j - logdet(h) / 2,
        "subtracts the 2 pi term": lambda j, h: j - width(h) - logdet(h) / 2,
        "determinant overflows": lambda j, h: j + width(h) - log(np.linalg.det(h)) / 2,
        "only the diagonal": lambda j, h: j + width(h) - log(np.diag(h)).sum() / 2,
        "hessian.size for d": lambda j, h: j + h.size / 2 * LOG_2PI - logdet(h) / 2,
        "sign from slogdet": lambda j, h: j + width(h) - np.linalg.slogdet(h)[0] / 2,
        "leaves out the peak": lambda j, h: width(h) - logdet(h) / 2,
        "pi for 2 pi": lambda j, h: j + len(h) / 2 * log(np.pi) - logdet(h) / 2,
        "no d, no log of the determinant": lambda j, h: j + LOG_2PI / 2 - np.linalg.det(h) / 2,
    },
    [
        lambda j, h: j - logdet(h / (2 * np.pi)) / 2,
        lambda j, h: j + width(h) - log(np.diag(np.linalg.cholesky(h))).sum(),
        lambda j, h: j + sum(math.log(2 * math.pi / e) / 2 for e in np.linalg.eigvalsh(h)),
        lambda j, h: j + logdet(2 * np.pi * np.linalg.inv(h)) / 2,
    ],
)


def sd(x):
    return np.std(x, ddof=1)


def se(x):
    return sd(x) / sqrt(len(x))


def welford(samples):
    mean = squares = 0.0
    for n, x in enumerate(samples, 1):
        step = x - mean
        mean += step / n
        squares += step * (x - mean)
    return mean, math.sqrt(squares / (len(samples) * (len(samples) - 1)))


ATTEMPTS += exercise(
    "2a",
    {
        "standard deviation, not error": lambda x: (x.mean(), sd(x)),
        "ddof=0": lambda x: (x.mean(), x.std() / sqrt(len(x))),
        "divides by S": lambda x: (x.mean(), sd(x) / len(x)),
        "variance over root S": lambda x: (x.mean(), x.var(ddof=1) / sqrt(len(x))),
        "no square root": lambda x: (x.mean(), x.var(ddof=1) / len(x)),
        "S - 1 twice": lambda x: (x.mean(), sd(x) / sqrt(len(x) - 1)),
        "S fixed at 100": lambda x: (x.mean(), sd(x) / 10),
        "uses the notebook's SAMPLES": lambda x: (SAMPLES.mean(), se(SAMPLES)),
        "swapped": lambda x: (se(x), x.mean()),
        "two standard errors": lambda x: (x.mean(), 2 * se(x)),
        "deviations from one half": lambda x: (
            x.mean(),
            sqrt(((x - 0.5) ** 2).sum() / (len(x) - 1) / len(x)),
        ),
        "ddof=0 and divides by S": lambda x: (x.mean(), x.std() / len(x)),
    },
    [
        welford,
        lambda x: (np.average(x), stats.sem(x)),
        lambda x: [float(sum(x) / len(x)), float(x.std() / sqrt(len(x) - 1))],
        lambda x: (x.mean(), sqrt(np.cov(x) / x.size)),
    ],
)

ATTEMPTS += exercise(
    "2b",
    {
        "does not square": lambda x: (x.mean(), se(x)),
        "squares the mean": lambda x: (x.mean() ** 2, se(x**2)),
        "squares both results": lambda x: (x.mean() ** 2, se(x) ** 2),
        "error of x": lambda x: (np.mean(x**2), se(x)),
        "error of x, squared": lambda x: (np.mean(x**2), se(x) ** 2),
        "standard deviation, not error": lambda x: (np.mean(x**2), sd(x**2)),
        "ddof=0": lambda x: (np.mean(x**2), np.std(x**2) / sqrt(len(x))),
        "doubles for squares": lambda x: (np.mean(x * 2), se(x * 2)),
        "uses the notebook's SAMPLES": lambda x: (np.mean(SAMPLES**2), se(SAMPLES**2)),
        "error propagated from the mean": lambda x: (np.mean(x**2), 2 * abs(x.mean()) * se(x)),
        "unbiased variance plus squared mean": lambda x: (x.var(ddof=1) + x.mean() ** 2, se(x**2)),
        "spread of x, with ddof=0": lambda x: (np.mean(x**2), x.std() / sqrt(len(x))),
    },
    [
        lambda x: welford([v * v for v in x]),
        lambda x: (x @ x / len(x), stats.sem(np.square(x))),
        lambda x: (x.var() + x.mean() ** 2, se(x * x)),
        lambda x: np.array([np.mean(x**2), np.std(x**2) / sqrt(len(x) - 1)]),
    ],
)

ATTEMPTS += exercise(
    "2c",
    {
        "averages before the sigmoid": lambda w, x: expit((w @ x.T).mean(axis=0)),
        "averages over inputs": lambda w, x: expit(w @ x.T).mean(axis=1),
        "averages over everything": lambda w, x: expit(w @ x.T).mean(),
        "no average": lambda w, x: expit(w @ x.T),
        "sum for mean": lambda w, x: expit(w @ x.T).sum(axis=0),
        "no sigmoid": lambda w, x: (w @ x.T).mean(axis=0),
        "sign in the sigmoid": lambda w, x: (1 / (1 + exp(w @ x.T))).mean(axis=0),
        "divides by M": lambda w, x: expit(w @ x.T).sum(axis=0) / len(x),
        "no transpose": lambda w, x: expit(w @ x).mean(axis=0),
        "median for mean": lambda w, x: np.median(expit(w @ x.T), axis=0),
        "loop skips the first sample": lambda w, x: (
            sum(expit(x @ w[s]) for s in range(1, len(w))) / len(w)
        ),
        "plug-in, and sign in the sigmoid": lambda w, x: 1 / (1 + exp(x @ w.mean(axis=0))),
    },
    [
        lambda w, x: [float(np.mean([expit(np.dot(v, row)) for v in w])) for row in x],
        lambda w, x: stats.logistic.cdf(np.einsum("sd,md->ms", w, x)).mean(axis=1),
        lambda w, x: (1 + np.tanh(x @ w.T / 2).mean(axis=1)) / 2,
        lambda w, x: exp(lse(special.log_expit(w @ x.T), axis=0) - log(len(w))),
    ],
)


def normal(m, v, n, rng):
    return rng.normal(m, sqrt(v), n)


def entropy(v):
    return log(2 * np.pi * np.e * v) / 2


def bound(draw=normal, joint=lambda ll, lp: np.mean(ll + lp), spread=entropy):
    def lower_bound(log_likelihood, log_prior, mean, variance, n_samples, rng):
        w = draw(mean, variance, n_samples, rng)
        return float(joint(log_likelihood(w), log_prior(w)) + spread(variance))

    return lower_bound


def sampled_entropy(log_likelihood, log_prior, mean, variance, n_samples, rng):
    q = stats.norm(mean, sqrt(variance))
    w = q.rvs(n_samples, random_state=rng)
    return np.mean(log_likelihood(w) + log_prior(w) - q.logpdf(w))


ATTEMPTS += exercise(
    "2d",
    {
        "variance as standard deviation": bound(lambda m, v, n, r: r.normal(m, v, n)),
        "draws from N(0, 1)": bound(lambda m, v, n, r: r.standard_normal(n)),
        "draws without the mean": bound(lambda m, v, n, r: sqrt(v) * r.standard_normal(n)),
        "no entropy": bound(spread=lambda v: 0),
        "subtracts the entropy": bound(spread=lambda v: -entropy(v)),
        "no e in the entropy": bound(spread=lambda v: log(2 * np.pi * v) / 2),
        "standard deviation in the entropy": bound(spread=lambda v: entropy(sqrt(v))),
        "no prior": bound(joint=lambda ll, lp: ll.mean()),
        "sum for mean": bound(joint=lambda ll, lp: np.sum(ll + lp)),
        "log of the mean joint": bound(joint=lambda ll, lp: log(exp(ll + lp).mean())),
        "multiplies the logs": bound(joint=lambda ll, lp: np.mean(ll * lp)),
        "variance as standard deviation, no half in the entropy": bound(
            lambda m, v, n, r: r.normal(m, v, n), spread=lambda v: 2 * entropy(v)
        ),
    },
    [
        sampled_entropy,
        bound(lambda m, v, n, r: np.array([r.normal(m, v**0.5) for _ in range(n)])),
        bound(lambda m, v, n, r: m - sqrt(v) * r.standard_normal(n)),
        bound(
            lambda m, v, n, r: stats.norm.ppf(r.random(n), m, sqrt(v)),
            spread=lambda v: stats.norm(0, sqrt(v)).entropy(),
        ),
    ],
)


def tail(keep=lambda x, t: x[x > t], draw=lambda n, rng: rng.standard_normal(n)):
    return lambda t, n_proposals, rng: keep(draw(n_proposals, rng), t)


def until_enough(t, n_proposals, rng):
    x = rng.standard_normal(20 * n_proposals)
    return x[x > t][:n_proposals]


ATTEMPTS += exercise(
    "3a",
    {
        "keeps the wrong side": tail(lambda x, t: x[x < t]),
        "keeps both tails": tail(lambda x, t: x[abs(x) > t]),
        "returns the mask": tail(lambda x, t: x > t),
        "t fixed at 1": tail(lambda x, t: x[x > 1]),
        "zeros for the rejected": tail(lambda x, t: np.where(x > t, x, 0)),
        "returns the indices": tail(lambda x, t: np.where(x > t)[0]),
        "returns the mean": tail(lambda x, t: x[x > t].mean()),
        "uniform proposals": tail(draw=lambda n, r: r.random(n)),
        "uses the notebook's generator": tail(draw=lambda n, r: NOTEBOOK_RNG.normal(size=n)),
        "proposals centred on t": lambda t, n, r: (x := r.normal(t, 1, n))[x > t],
        "mask from a second draw": lambda t, n, r: r.normal(size=n)[r.normal(size=n) > t],
        "tries to keep n_proposals samples": until_enough,
    },
    [
        lambda t, n, r: [x for x in (r.normal() for _ in range(n)) if x > t],
        tail(draw=lambda n, r: stats.norm.rvs(size=n, random_state=r)),
        tail(draw=lambda n, r: special.ndtri(r.random(n))),
        tail(lambda x, t: np.delete(x, np.flatnonzero(x <= t))),
    ],
)

ATTEMPTS += exercise(
    "3b",
    {
        "no log of u": lambda p, q, c, u: u < p - q - c,
        "inequality reversed": lambda p, q, c, u: log(u) > p - q - c,
        "no c": lambda p, q, c, u: log(u) < p - q,
        "sign of log c": lambda p, q, c, u: log(u) < p - q + c,
        "no q": lambda p, q, c, u: log(u) < p - c,
        "p and q swapped": lambda p, q, c, u: log(u) < q - p - c,
        "leaves log space": lambda p, q, c, u: u * exp(c) * exp(q) < exp(p),
        "multiplies the logs": lambda p, q, c, u: log(u) * c * q < p,
        "log base 10": lambda p, q, c, u: np.log10(u) + c + q < p,
        "uses the notebook's BUMP_LOG_C": lambda p, q, c, u: log(u) + BUMP_LOG_C + q < p,
        "returns the indices": lambda p, q, c, u: np.where(log(u) + c + q < p)[0],
        "no log of u, sign of log q": lambda p, q, c, u: u < p + q - c,
    },
    [
        lambda p, q, c, u: [bool(log(u[i]) + c + q[i] < p[i]) for i in range(len(u))],
        lambda p, q, c, u: u < exp(np.minimum(p - q - c, 0)),
        lambda p, q, c, u: -log(u) > c + q - p,
        lambda p, q, c, u: np.where(log(u) + q + c >= p, False, True),
    ],
)


def shifted_exponential(t, rate, n, rng):
    return t + rng.exponential(1 / rate, n)


def best_log_c(t, rate):
    return rate**2 / 2 - rate * t - log(rate)


def envelope(draw=shifted_exponential, log_c=best_log_c):
    return lambda t, rate, n, rng: (draw(t, rate, n, rng), log_c(t, rate))


ATTEMPTS += exercise(
    "3c",
    {
        "rate as scale": envelope(lambda t, k, n, r: t + r.exponential(k, n)),
        "not shifted": envelope(lambda t, k, n, r: r.exponential(1 / k, n)),
        "shift inside the scale": envelope(lambda t, k, n, r: r.exponential(t + 1 / k, n)),
        "t fixed at 6 in the draws": envelope(lambda t, k, n, r: 6 + r.exponential(1 / k, n)),
        "one draw": envelope(lambda t, k, n, r: t + r.exponential(1 / k)),
        "c from the boundary": envelope(log_c=lambda t, k: -(t**2) / 2 - log(k)),
        "no log rate": envelope(log_c=lambda t, k: k**2 / 2 - k * t),
        "sign of log rate": envelope(log_c=lambda t, k: k**2 / 2 - k * t + log(k)),
        "c, not log c": envelope(log_c=lambda t, k: exp(best_log_c(t, k))),
        "normalised normal in c": envelope(log_c=lambda t, k: best_log_c(t, k) - LOG_2PI / 2),
        "log q added, not subtracted": envelope(
            log_c=lambda t, k: -(k**2) / 2 + log(k) - k * (k - t)
        ),
        "rate as scale, sign of log c": envelope(
            lambda t, k, n, r: t + r.exponential(k, n), lambda t, k: -best_log_c(t, k)
        ),
    },
    [
        envelope(lambda t, k, n, r: t - log(r.random(n)) / k),
        envelope(
            lambda t, k, n, r: stats.expon(t, 1 / k).rvs(n, random_state=r),
            lambda t, k: -(k**2) / 2 - stats.expon(t, 1 / k).logpdf(k),
        ),
        envelope(lambda t, k, n, r: [t + r.standard_exponential() / k for _ in range(n)]),
        envelope(
            lambda t, k, n, r: t + r.gamma(1, 1 / k, n),
            lambda t, k: ((k - t) ** 2 - t**2) / 2 - math.log(k),
        ),
    ],
)
