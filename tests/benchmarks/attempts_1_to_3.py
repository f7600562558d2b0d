"""Right and wrong attempts at exercises 1a to 3c.

A model wrote and labelled these attempts from the task text alone, without seeing the checks.
Each entry is (exercise, what is wrong, function), with None in the middle for a right attempt.
"""

import math

import numpy as np
from scipy import special, stats

SEED = 2026
LOG_PRIORS = np.log([0.5, 0.1, 0.1, 0.1, 0.1, 0.1])
SAMPLES = np.random.default_rng(SEED).uniform(0, 1, size=100)
LOG_2PI = math.log(2 * math.pi)
lse, expit = special.logsumexp, special.expit


def group(exercise, wrong, right):
    return [(exercise, why, f) for why, f in wrong.items()] + [(exercise, None, f) for f in right]


def shifted(choose):
    return lambda a: float(choose(a) + np.log(np.sum(np.exp(a - choose(a)))))


def lse_in_place(a):
    c = a.max()
    a -= c
    return c + np.log(np.exp(a).sum())


def lse_running(a):
    total = float(a[0])
    for x in a[1:]:
        total = max(total, x) + math.log1p(math.exp(-abs(total - x)))
    return total


def lse_sorted(a):
    *rest, top = sorted(a)
    return float(top + math.log1p(math.fsum(math.exp(x - top) for x in rest)))


def posterior_in_place(ll, lp):
    ll += lp
    return ll - lse(ll)


def logdet(h):
    return np.linalg.slogdet(h)[1]


def laplace_in_place(peak, h):
    h /= 2 * np.pi
    return peak - logdet(h) / 2


def sem(x):
    return np.std(x, ddof=1) / np.sqrt(len(x))


def centre_in_place(x):
    mean = x.mean()
    x -= mean
    return mean, sem(x)


def square_in_place(x):
    x **= 2
    return x.mean(), sem(x)


def welford(xs):
    mean = squares = 0.0
    for n, x in enumerate(xs, 1):
        step = float(x) - mean
        mean += step / n
        squares += step * (float(x) - mean)
    return mean, math.sqrt(squares / (n * (n - 1)))


def predict_overwriting(w, x):
    for row in w:
        total = expit(x @ row)
    return total / len(w)


def entropy(v):
    return 0.5 * np.log(2 * np.pi * np.e * v)


def draw(m, v, n, rng):
    return rng.normal(m, np.sqrt(v), n)


def bound(sample=draw, energy=lambda ll, lp: np.mean(ll + lp), spread=entropy):
    def lower_bound(log_likelihood, log_prior, mean, variance, n_samples, rng):
        w = sample(mean, variance, n_samples, rng)
        return float(energy(log_likelihood(w), log_prior(w)) + spread(variance))

    return lower_bound


def bound_sampled_entropy(ll, lp, m, v, n, rng):
    q = stats.norm(m, math.sqrt(v))
    w = q.rvs(n, random_state=rng)
    return float(np.mean(ll(w) + lp(w) - q.logpdf(w)))


def tail(keep=lambda x, t: x[x > t], sample=lambda n, rng: rng.standard_normal(n)):
    return lambda t, n_proposals, rng: keep(sample(n_proposals, rng), t)


def tail_until_full(t, n, rng):
    kept = np.empty(0)
    for _ in range(200):  # capped, so that a far tail cannot hang
        x = rng.standard_normal(n)
        kept = np.append(kept, x[x > t])
        if len(kept) >= n:
            break
    return kept[:n]


def accept_in_place(p, q, c, u):
    p -= q + c
    return np.log(u) < p


def best_rate(t):
    return (t + np.sqrt(t**2 + 4)) / 2


def smallest_log_c(t, r):
    return r**2 / 2 - r * t - np.log(r)


def envelope(sample=lambda t, r, n, rng: t + rng.exponential(1 / r, n), log_c=smallest_log_c):
    return lambda t, rate, n, rng: (sample(t, rate, n, rng), float(log_c(t, rate)))


def already_rejected(t, r, n, rng):
    x = t + rng.exponential(1 / r, n)
    return x[np.log(rng.random(n)) < -((x - r) ** 2) / 2]


ATTEMPTS = [
    *group(
        "1a",
        {
            "no shift": lambda a: np.log(np.sum(np.exp(a))),
            "shifts by the smallest": shifted(np.min),
            "shifts by the mean": shifted(np.mean),
            "shifts by the first": shifted(lambda a: a[0]),
            "shifts by the largest in size": shifted(lambda a: a[np.argmax(np.abs(a))]),
            "running maximum starts at zero": shifted(lambda a: max(0, *a)),
            "shift not undone": lambda a: np.log(np.exp(a - a.max()).sum()),
            "shift undone with the wrong sign": lambda a: (
                np.log(np.exp(a - a.max()).sum()) - a.max()
            ),
            "no log": lambda a: a.max() + np.exp(a - a.max()).sum(),
            "mean for sum": lambda a: a.max() + np.log(np.exp(a - a.max()).mean()),
            "base ten": lambda a: a.max() + np.log10(np.exp(a - a.max()).sum()),
            "drops ties for the largest": lambda a: (
                a.max() + np.log1p(np.exp(a[a < a.max()] - a.max()).sum())
            ),
            "changes its input": lse_in_place,
        },
        [
            shifted(np.max),
            lse_running,
            lse_sorted,
            lambda a: max(a) + math.log(sum(math.exp(x - max(a)) for x in a)),
        ],
    ),
    *group(
        "1b",
        {
            "not normalised": lambda ll, lp: ll + lp,
            "probabilities, not logs": lambda ll, lp: special.softmax(ll + lp),
            "ignores the prior": lambda ll, lp: ll - lse(ll),
            "normaliser omits the prior": lambda ll, lp: ll + lp - lse(ll),
            "multiplies the logs": lambda ll, lp: ll * lp - lse(ll * lp),
            "divides by the log normaliser": lambda ll, lp: (ll + lp) / lse(ll + lp),
            "naive normaliser": lambda ll, lp: ll + lp - np.log(np.exp(ll + lp).sum()),
            "subtracts only the largest": lambda ll, lp: ll + lp - np.max(ll + lp),
            "log of softmax underflows": lambda ll, lp: np.log(special.softmax(ll + lp)),
            "uses the notebook's LOG_PRIORS": lambda ll, lp: special.log_softmax(ll + LOG_PRIORS),
            "subtracts the prior, and no log": lambda ll, lp: special.softmax(ll - lp),
            "changes its input": posterior_in_place,
        },
        [
            lambda ll, lp: special.log_softmax(ll + lp),
            lambda ll, lp: ll + lp - np.logaddexp.reduce(ll + lp),
            lambda ll, lp: np.array([-lse_running(ll + lp - a) for a in ll + lp]),
            lambda ll, lp: ll + lp - lse_sorted(list(ll + lp)),
        ],
    ),
    *group(
        "1c",
        {
            "sign of the determinant term": lambda p, h: p + (len(h) * LOG_2PI + logdet(h)) / 2,
            "no half on the determinant": lambda p, h: p + len(h) * LOG_2PI / 2 - logdet(h),
            "no dimension": lambda p, h: p + (LOG_2PI - logdet(h)) / 2,
            "size for dimension": lambda p, h: p + (h.size * LOG_2PI - logdet(h)) / 2,
            "ndim for dimension": lambda p, h: p + (h.ndim * LOG_2PI - logdet(h)) / 2,
            "pi for two pi": lambda p, h: p + (len(h) * np.log(np.pi) - logdet(h)) / 2,
            "omits the peak": lambda p, h: (len(h) * LOG_2PI - logdet(h)) / 2,
            "negates the peak": lambda p, h: -p - logdet(h / (2 * np.pi)) / 2,
            "diagonal only": lambda p, h: p + np.log(2 * np.pi / np.diag(h)).sum() / 2,
            "determinant not logged": lambda p, h: p + (len(h) * LOG_2PI - np.linalg.det(h)) / 2,
            "takes the sign from slogdet": lambda p, h: (
                p + (len(h) * LOG_2PI - np.linalg.slogdet(h)[0]) / 2
            ),
            "elementwise inverse": lambda p, h: p + logdet(2 * np.pi / h) / 2,
            "changes its input": laplace_in_place,
        },
        [
            lambda p, h: float(p - logdet(h / (2 * np.pi)) / 2),
            lambda p, h: p + sum(math.log(2 * math.pi / e) for e in np.linalg.eigvalsh(h)) / 2,
            lambda p, h: p + len(h) * LOG_2PI / 2 - np.log(np.diag(np.linalg.cholesky(h))).sum(),
            lambda p, h: (
                p - stats.multivariate_normal(cov=np.linalg.inv(h)).logpdf(np.zeros(len(h)))
            ),
        ],
    ),
    *group(
        "2a",
        {
            "ddof of zero": lambda x: (x.mean(), x.std() / np.sqrt(len(x))),
            "spread of one sample": lambda x: (x.mean(), x.std(ddof=1)),
            "divides by S": lambda x: (x.mean(), x.std(ddof=1) / len(x)),
            "variance for deviation": lambda x: (x.mean(), x.var(ddof=1) / np.sqrt(len(x))),
            "no square root": lambda x: (x.mean(), x.var(ddof=1) / len(x)),
            "S - 1 twice": lambda x: (x.mean(), x.std(ddof=1) / np.sqrt(len(x) - 1)),
            "two standard errors": lambda x: (x.mean(), 2 * sem(x)),
            "swapped": lambda x: (sem(x), x.mean()),
            "uses the notebook's SAMPLES": lambda x: (SAMPLES.mean(), sem(SAMPLES)),
            "length of the notebook's SAMPLES": lambda x: (
                x.mean(),
                x.std(ddof=1) / np.sqrt(len(SAMPLES)),
            ),
            "rounds": lambda x: (round(x.mean(), 3), round(sem(x), 3)),
            "changes its input": centre_in_place,
        },
        [
            welford,
            lambda x: (np.mean(x), stats.sem(x)),
            lambda x: (x.mean(), x.std() / math.sqrt(x.size - 1)),
            lambda x: (math.fsum(x) / len(x), math.sqrt(float(np.cov(x)) / len(x))),
        ],
    ),
    *group(
        "2b",
        {
            "no squaring": lambda x: (x.mean(), sem(x)),
            "squares both results": lambda x: (x.mean() ** 2, sem(x) ** 2),
            "square of the mean": lambda x: (x.mean() ** 2, sem(x**2)),
            "error of x": lambda x: (np.mean(x**2), sem(x)),
            "squared error of x": lambda x: (np.mean(x**2), sem(x) ** 2),
            "propagates the mean's error": lambda x: (np.mean(x**2), 2 * abs(x.mean()) * sem(x)),
            "ddof of zero": lambda x: (np.mean(x**2), np.std(x**2) / np.sqrt(len(x))),
            "spread of one term, ddof of zero": lambda x: (np.mean(x**2), np.std(x**2)),
            "doubles for squares": lambda x: welford(x * 2),
            "unbiased variance plus squared mean": lambda x: (
                x.var(ddof=1) + x.mean() ** 2,
                sem(x**2),
            ),
            "uses the notebook's SAMPLES": lambda x: welford(SAMPLES**2),
            "changes its input": square_in_place,
        },
        [
            lambda x: welford([v * v for v in x]),
            lambda x: (x @ x / len(x), stats.sem(np.square(x))),
            lambda x: (x.var() + x.mean() ** 2, sem(x * x)),
            lambda x: (np.mean(x**2), math.sqrt(np.var(x**2) / (len(x) - 1))),
        ],
    ),
    *group(
        "2c",
        {
            "averages before the sigmoid": lambda w, x: expit(x @ w.mean(0)),
            "wrong axis": lambda w, x: expit(w @ x.T).mean(1),
            "no axis": lambda w, x: expit(w @ x.T).mean(),
            "no average": lambda w, x: expit(w @ x.T),
            "sum for mean": lambda w, x: expit(w @ x.T).sum(0),
            "no sigmoid": lambda w, x: (w @ x.T).mean(0),
            "sign in the sigmoid": lambda w, x: (1 / (1 + np.exp(w @ x.T))).mean(0),
            "divides by the number of inputs": lambda w, x: expit(w @ x.T).sum(0) / len(x),
            "averages the logs": lambda w, x: np.exp(special.log_expit(w @ x.T).mean(0)),
            "averages hard decisions": lambda w, x: (w @ x.T > 0).mean(0),
            "skips the first sample": lambda w, x: expit(w[1:] @ x.T).sum(0) / len(w),
            "assumes an intercept and one slope": lambda w, x: expit(
                w[:, :1] + w[:, 1:2] * x[:, 1]
            ).mean(0),
            "overwrites the total": predict_overwriting,
        },
        [
            lambda w, x: expit(x @ w.T).mean(1),
            lambda w, x: sum(expit(x @ row) for row in w) / len(w),
            lambda w, x: np.array([np.mean([expit(a @ b) for a in w]) for b in x]),
            lambda w, x: (0.5 + 0.5 * np.tanh(np.einsum("sd,md->sm", w, x) / 2)).mean(0),
        ],
    ),
    *group(
        "2d",
        {
            "variance as the scale": bound(lambda m, v, n, rng: rng.normal(m, v, n)),
            "draws from the prior": bound(lambda m, v, n, rng: rng.standard_normal(n)),
            "mean scaled too": bound(
                lambda m, v, n, rng: (m + rng.standard_normal(n)) * np.sqrt(v)
            ),
            "own generator": bound(lambda m, v, n, rng: draw(m, v, n, np.random.default_rng(SEED))),
            "ignores n_samples": bound(lambda m, v, n, rng: draw(m, v, 20_000, rng)),
            "no entropy": bound(spread=lambda v: 0),
            "subtracts the entropy": bound(spread=lambda v: -entropy(v)),
            "entropy lacks e": bound(spread=lambda v: np.log(2 * np.pi * v) / 2),
            "deviation in the entropy": bound(spread=lambda v: entropy(np.sqrt(v))),
            "no prior": bound(energy=lambda ll, lp: ll.mean()),
            "log of the mean": bound(energy=lambda ll, lp: lse(ll + lp) - np.log(len(ll))),
            "sum for mean": bound(energy=lambda ll, lp: np.sum(ll + lp)),
            "variance taken for a deviation twice": bound(
                lambda m, v, n, rng: rng.normal(m, v, n), spread=lambda v: entropy(v**2)
            ),
        },
        [
            bound(),
            bound_sampled_entropy,
            bound(lambda m, v, n, rng: np.array([rng.normal(m, v**0.5) for _ in range(n)])),
            bound(
                lambda m, v, n, rng: stats.norm.ppf(rng.random(n), m, v**0.5),
                spread=lambda v: stats.norm(0, v**0.5).entropy(),
            ),
            bound(lambda m, v, n, rng: m - math.sqrt(v) * rng.standard_normal(n)),
        ],
    ),
    *group(
        "3a",
        {
            "keeps the other side": tail(lambda x, t: x[x < t]),
            "both tails": tail(lambda x, t: x[abs(x) > t]),
            "folds, so keeps twice as many": tail(lambda x, t: abs(x)[abs(x) > t]),
            "returns the mask": tail(lambda x, t: x > t),
            "returns indices": tail(lambda x, t: np.where(x > t)[0]),
            "zeros for the rejected": tail(lambda x, t: x * (x > t)),
            "clips": tail(np.maximum),
            "t fixed at one": tail(lambda x, t: x[x > 1]),
            "returns the excess": tail(lambda x, t: x[x > t] - t),
            "uniform proposals": tail(sample=lambda n, rng: rng.random(n)),
            "own generator": tail(
                sample=lambda n, rng: np.random.default_rng(SEED).standard_normal(n)
            ),
            "one proposal short": tail(sample=lambda n, rng: rng.standard_normal(n - 1)),
            "counts samples, not proposals": tail_until_full,
        },
        [
            tail(),
            tail(
                lambda x, t: np.array([v for v in x if v > t]),
                lambda n, rng: [rng.normal() for _ in range(n)],
            ),
            tail(sample=lambda n, rng: stats.norm.rvs(size=n, random_state=rng)),
            tail(sample=lambda n, rng: special.ndtri(rng.random(n))),
            tail(lambda x, t: np.sort(x[x > t])),
        ],
    ),
    *group(
        "3b",
        {
            "u not logged": lambda p, q, c, u: u < p - q - c,
            "reversed": lambda p, q, c, u: np.log(u) > p - q - c,
            "no c": lambda p, q, c, u: np.log(u) < p - q,
            "no q": lambda p, q, c, u: np.log(u) < p - c,
            "sign of c": lambda p, q, c, u: np.log(u) < p - q + c,
            "p and q swapped": lambda p, q, c, u: np.log(u) < q - p - c,
            "multiplies the logs": lambda p, q, c, u: np.log(u) * c * q < p,
            "divides the logs": lambda p, q, c, u: u < p / (c + q),
            "leaves log space": lambda p, q, c, u: u * np.exp(c) * np.exp(q) < np.exp(p),
            "base ten": lambda p, q, c, u: np.log10(u) < p - q - c,
            "logs c twice": lambda p, q, c, u: np.log(u * c) + q < p,
            "returns indices": lambda p, q, c, u: np.flatnonzero(np.log(u) < p - q - c),
            "changes its input": accept_in_place,
        },
        [
            lambda p, q, c, u: np.log(u) + c + q < p,
            lambda p, q, c, u: -np.log(u) > c + q - p,
            lambda p, q, c, u: np.where(p - q - np.log(u) > c, True, False),
            lambda p, q, c, u: np.array(
                [np.log(u[i]) < p[i] - q[i] - c for i in range(len(u))], dtype=bool
            ),
        ],
    ),
    *group(
        "3c",
        {
            "rate as the scale": envelope(lambda t, r, n, rng: t + rng.exponential(r, n)),
            "no shift": envelope(lambda t, r, n, rng: rng.exponential(1 / r, n)),
            "shift scaled too": envelope(lambda t, r, n, rng: (t + rng.exponential(size=n)) / r),
            "shifts by the rate": envelope(lambda t, r, n, rng: r + rng.exponential(1 / r, n)),
            "own generator": envelope(
                lambda t, r, n, rng: t + np.random.default_rng(SEED).exponential(1 / r, n)
            ),
            "already rejects": envelope(already_rejected),
            "ratio at the boundary": envelope(log_c=lambda t, r: -(t**2) / 2 - np.log(r)),
            "no log rate": envelope(log_c=lambda t, r: r**2 / 2 - r * t),
            "sign of log rate": envelope(log_c=lambda t, r: r**2 / 2 - r * t + np.log(r)),
            "c, not its log": envelope(log_c=lambda t, r: np.exp(smallest_log_c(t, r))),
            "normalised target": envelope(log_c=lambda t, r: smallest_log_c(t, r) - LOG_2PI / 2),
            "c for the best rate": envelope(log_c=lambda t, r: smallest_log_c(t, best_rate(t))),
            "rate as the scale, and sign of log c": envelope(
                lambda t, r, n, rng: t + rng.exponential(r, n), lambda t, r: -smallest_log_c(t, r)
            ),
        },
        [
            envelope(),
            envelope(lambda t, r, n, rng: t - np.log1p(-rng.random(n)) / r),
            envelope(
                lambda t, r, n, rng: stats.expon(t, 1 / r).rvs(n, random_state=rng),
                lambda t, r: -(r**2) / 2 - stats.expon(t, 1 / r).logpdf(r),
            ),
            envelope(
                lambda t, r, n, rng: np.array([t + rng.gamma(1, 1 / r) for _ in range(n)]),
                lambda t, r: ((r - t) ** 2 - t**2) / 2 - math.log(r),
            ),
        ],
    ),
]
