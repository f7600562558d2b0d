"""Attempts at exercises 4a to 5d, as (exercise, what is wrong or None, function).

A model wrote and labelled the attempts from the task text alone, without seeing the checks.
"""

import math

import numpy as np
from scipy import special, stats

LOG_DOSES = np.array([-0.86, -0.30, -0.05, 0.73])
ANIMALS = np.array([5, 5, 5, 5])
DEATHS = np.array([0, 1, 3, 5])
LOG2 = math.log(2)
expit, log_expit, softmax = special.expit, special.log_expit, special.softmax
lse, norm = special.logsumexp, stats.norm


def group(exercise, wrong, right):
    return [(exercise, why, f) for why, f in wrong.items()] + [(exercise, None, f) for f in right]


def reflected(
    draw=lambda t, n, rng: t + np.abs(rng.normal(size=n)),
    density=lambda x, t: norm.logpdf(x, t) + LOG2,
):
    def attempt(t, n, rng):
        x = draw(t, n, rng)
        return x, density(x, t)

    return attempt


def redraw(t, n, rng):
    kept = []
    while len(kept) < n:
        z = rng.normal()
        if z > 0:
            kept.append(t + z)
    return np.array(kept)


ATTEMPTS = group(
    "4a",
    {
        "no factor of two": reflected(density=lambda x, t: norm.logpdf(x, t)),
        "halves the density": reflected(density=lambda x, t: norm.logpdf(x, t) - LOG2),
        "doubles the log": reflected(density=lambda x, t: 2 * norm.logpdf(x, t)),
        "adds 2, not log 2": reflected(density=lambda x, t: norm.logpdf(x, t) + 2),
        "density, not its log": reflected(density=lambda x, t: 2 * norm.pdf(x, t)),
        "density centred on zero": reflected(density=lambda x, t: norm.logpdf(x) + LOG2),
        "no Gaussian constant": reflected(density=lambda x, t: LOG2 - (x - t) ** 2 / 2),
        "moves, then reflects about zero": reflected(lambda t, n, rng: np.abs(rng.normal(t, 1, n))),
        "clips at t": reflected(lambda t, n, rng: np.maximum(rng.normal(t, 1, n), t)),
        "drops the low draws": reflected(lambda t, n, rng: (x := rng.normal(t, 1, n))[x > t]),
        "uniform draws": reflected(lambda t, n, rng: t + np.abs(rng.random(n))),
        "6 in place of t": lambda t, n, rng: reflected()(6, n, rng),
        "reflects downwards, and no factor of two": reflected(
            lambda t, n, rng: t - np.abs(rng.normal(size=n)), lambda x, t: norm.logpdf(x, t)
        ),
        "sums the log densities": reflected(density=lambda x, t: np.sum(norm.logpdf(x, t) + LOG2)),
    },
    [
        reflected(lambda t, n, rng: np.where((x := rng.normal(t, 1, n)) < t, 2 * t - x, x)),
        reflected(
            lambda t, n, rng: stats.halfnorm(t).rvs(n, random_state=rng), stats.halfnorm.logpdf
        ),
        reflected(lambda t, n, rng: t + norm.isf((1 - rng.random(n)) / 2)),
        reflected(redraw, lambda x, t: (math.log(2 / math.pi) - (x - t) ** 2) / 2),
        reflected(density=lambda x, t: np.logaddexp(norm.logpdf(x, t), norm.logpdf(2 * t - x, t))),
    ],
)


def mean_in_place(values, log_p, log_q):
    log_p -= log_q
    return float(softmax(log_p) @ values)


def mean_by_loop(values, log_p, log_q):
    logs = [p - q for p, q in zip(log_p, log_q, strict=True)]
    top = max(logs)
    r = [math.exp(a - top) for a in logs]
    return math.fsum(a * b for a, b in zip(r, values, strict=True)) / math.fsum(r)


ATTEMPTS += group(
    "4b",
    {
        "underflows": lambda v, p, q: np.sum(np.exp(p - q) * v) / np.sum(np.exp(p - q)),
        "ratio upside down": lambda v, p, q: softmax(q - p) @ v,
        "ignores q": lambda v, p, q: softmax(p) @ v,
        "adds the logs": lambda v, p, q: softmax(p + q) @ v,
        "divides the logs": lambda v, p, q: softmax(p / q) @ v,
        "mean in place of sum": lambda v, p, q: np.mean(softmax(p - q) * v),
        "not normalised": lambda v, p, q: np.mean(np.exp(p - q) * v),
        "shifted but not normalised": lambda v, p, q: np.mean(np.exp(p - q - max(p - q)) * v),
        "log weights as weights": lambda v, p, q: np.sum((p - q) * v) / np.sum(p - q),
        "log of values that may be negative": lambda v, p, q: np.exp(
            lse(p - q + np.log(v)) - lse(p - q)
        ),
        "normalises p and q separately": lambda v, p, q: np.mean(softmax(p) / softmax(q) * v),
        "epsilon hides the underflow": lambda v, p, q: np.average(
            v, weights=np.exp(p - q) + 1e-300
        ),
        "shifts by a fixed 1000": lambda v, p, q: (r := np.exp(p - q + 1000)) @ v / r.sum(),
        "changes log_p in place": mean_in_place,
    },
    [
        mean_by_loop,
        lambda v, p, q: float(np.average(v, weights=np.exp(p - q - np.max(p - q)))),
        lambda v, p, q: np.exp(p - q - np.logaddexp.reduce(p - q)) @ v,
        lambda v, p, q: float(
            (s := lse(p - q, b=v, return_sign=True))[1] * np.exp(s[0] - lse(p - q))
        ),
    ],
)


def ess_in_place(log_weights):
    log_weights -= lse(log_weights)
    return 1 / np.sum(np.exp(log_weights) ** 2)


ATTEMPTS += group(
    "4c",
    {
        "not normalised": lambda a: 1 / np.sum(np.exp(a) ** 2),
        "no reciprocal": lambda a: np.sum(softmax(a) ** 2),
        "squares the sum": lambda a: 1 / np.sum(softmax(a)) ** 2,
        "sums the reciprocals": lambda a: np.sum(1 / softmax(a) ** 2),
        "mean in place of sum": lambda a: 1 / np.mean(softmax(a) ** 2),
        "returns the share": lambda a: 1 / np.sum(softmax(a) ** 2) / len(a),
        "log weights as weights": lambda a: np.sum(a) ** 2 / np.sum(a**2),
        "only shifts by the maximum": lambda a: 1 / np.sum(np.exp(a - a.max()) ** 2),
        "underflows": lambda a: np.exp(a).sum() ** 2 / np.sum(np.exp(a) ** 2),
        "returns the log": lambda a: 2 * lse(a) - lse(2 * a),
        "squares the normalised logs": lambda a: 1 / np.sum((a - lse(a)) ** 2),
        "truncates to an integer": lambda a: float(int(1 / np.sum(softmax(a) ** 2))),
        "sample variance of the weights": lambda a: (
            len(a) / (1 + np.var(len(a) * softmax(a), ddof=1))
        ),
        "changes its input in place": ess_in_place,
    },
    [
        lambda a: math.exp(2 * lse(a) - lse(2 * a)),
        lambda a: np.linalg.norm(softmax(a)) ** -2,
        lambda a: len(a) / (1 + np.var(len(a) * softmax(a))),
        lambda a: 1 / math.fsum(float(r) ** 2 for r in softmax(list(a))),
    ],
)


def predictor(combine):
    """Build an attempt from a function of the activations, log likelihoods and log priors."""
    return lambda w, x, log_likelihood, log_prior: combine(w @ x, log_likelihood(w), log_prior(w))


def predict_in_place(w, x, log_likelihood, log_prior):
    r = softmax(log_likelihood(w))
    w *= x
    return r @ expit(w.sum(axis=1))


ATTEMPTS += group(
    "4d",
    {
        "weights by the joint": predictor(lambda a, ll, lp: softmax(ll + lp) @ expit(a)),
        "likelihood over prior": predictor(lambda a, ll, lp: softmax(ll - lp) @ expit(a)),
        "weights by the prior": predictor(lambda a, ll, lp: softmax(lp) @ expit(a)),
        "no weights": predictor(lambda a, ll, lp: expit(a).mean()),
        "sigmoid of the mean": predictor(lambda a, ll, lp: expit(softmax(ll) @ a)),
        "no sigmoid": predictor(lambda a, ll, lp: softmax(ll) @ a),
        "probability of y = 0": predictor(lambda a, ll, lp: softmax(ll) @ (1 / (1 + np.exp(a)))),
        "no denominator": predictor(lambda a, ll, lp: np.mean(np.exp(ll) * expit(a))),
        "log likelihoods as weights": predictor(lambda a, ll, lp: ll @ expit(a) / ll.sum()),
        "underflows": predictor(lambda a, ll, lp: np.exp(ll) @ expit(a) / np.exp(ll).sum()),
        "best sample only": predictor(lambda a, ll, lp: expit(a[np.argmax(ll)])),
        "joint, and mean in place of sum": predictor(
            lambda a, ll, lp: np.mean(softmax(ll + lp) * expit(a))
        ),
        "the input for 31 F in place of x": lambda w, x, ll, lp: (
            softmax(ll(w)) @ expit(w @ [1, -3.9])
        ),
        "changes w in place": predict_in_place,
    },
    [
        predictor(lambda a, ll, lp: math.exp(lse(ll + log_expit(a)) - lse(ll))),
        predictor(lambda a, ll, lp: mean_by_loop(expit(a), ll + lp, lp)),
        predictor(lambda a, ll, lp: 1 - np.average(expit(-a), weights=np.exp(ll - ll.max()))),
        lambda w, x, ll, lp: float(
            sum(r * stats.logistic.cdf(v @ x) for r, v in zip(softmax(ll(w)), w, strict=True))
        ),
    ],
)


def walker(
    accept=lambda new, old, rng: np.log(rng.random()) < new - old,
    propose=lambda x, size, rng: x + size * rng.normal(),
    slip=None,
):
    def attempt(log_target, start, n_steps, step_size, rng):
        x, old = start, log_target(start)
        states = [start] if slip == "start" else []
        for _ in range(n_steps):
            before = x
            proposed = propose(start if slip == "anchored" else x, step_size, rng)
            new = log_target(proposed)
            accepted = accept(new, old, rng)
            if accepted:
                x = proposed
            if (accepted and slip != "stale") or slip == "always update":
                old = new
            if accepted or slip != "accepted only":
                states.append({"before": before, "proposals": proposed}.get(slip, x))
        return np.array(states, dtype=int if slip == "integers" else float)

    return attempt


def walk_drawn_ahead(uniforms):
    def attempt(log_target, start, n_steps, step_size, rng):
        u, steps = uniforms(n_steps, rng), rng.normal(0, step_size, n_steps)
        states = [start]
        for log_u, step in zip(np.log(u), steps, strict=True):
            x = states[-1]
            states.append(x + step if log_u < log_target(x + step) - log_target(x) else x)
        return np.array(states[1:], dtype=float)

    return attempt


ATTEMPTS += group(
    "5a",
    {
        "records only accepted moves": walker(slip="accepted only"),
        "includes the start as well": walker(slip="start"),
        "records before stepping": walker(slip="before"),
        "records the proposals": walker(slip="proposals"),
        "never updates the stored density": walker(slip="stale"),
        "updates the stored density on rejection": walker(slip="always update"),
        "always proposes from the start": walker(slip="anchored"),
        "stores the states as integers": walker(slip="integers"),
        "u against the log ratio": walker(lambda new, old, rng: rng.random() < new - old),
        "ratio upside down": walker(lambda new, old, rng: np.log(rng.random()) < old - new),
        "inequality reversed": walker(lambda new, old, rng: np.log(rng.random()) > new - old),
        "ratio of the logs": walker(lambda new, old, rng: rng.random() < np.divide(new, old)),
        "log u against the ratio": walker(
            lambda new, old, rng: np.log(rng.random()) < np.exp(new - old)
        ),
        "only goes uphill": walker(lambda new, old, rng: new > old),
        "densities underflow": walker(
            lambda new, old, rng: rng.random() < np.exp(new) / np.exp(old)
        ),
        "normal u": walker(lambda new, old, rng: rng.normal() < np.exp(new - old)),
        "base-ten log of u": walker(lambda new, old, rng: np.log10(rng.random()) < new - old),
        "step size as a variance": walker(propose=lambda x, s, rng: rng.normal(x, np.sqrt(s))),
        "step size applied twice": walker(propose=lambda x, s, rng: x + s * rng.normal(0, s)),
        "ignores the step size": walker(propose=lambda x, s, rng: x + rng.normal()),
        "uniform steps": walker(propose=lambda x, s, rng: x + rng.uniform(-s, s)),
        "step size as the mean": walker(propose=lambda x, s, rng: x + rng.normal(s)),
        "one u for every step": walk_drawn_ahead(lambda n, rng: np.full(n, rng.random())),
        "ignores rng": lambda f, x, n, s, rng: walker()(f, x, n, s, np.random.default_rng(2026)),
        "6.5 in place of start": lambda f, x, n, s, rng: walker()(f, 6.5, n, s, rng),
        "no log of u, and only accepted moves": walker(
            lambda new, old, rng: rng.random() < new - old, slip="accepted only"
        ),
    },
    [
        walker(),
        walker(lambda new, old, rng: new >= old or rng.uniform() < math.exp(new - old)),
        walker(lambda new, old, rng: rng.exponential() > old - new),
        walker(lambda new, old, rng: rng.binomial(1, math.exp(min(0, new - old))) == 1),
        walker(lambda new, old, rng: old + math.log1p(-rng.random()) <= new),
        walker(propose=lambda x, s, rng: float(norm.rvs(x, s, random_state=rng))),
        walker(propose=lambda x, s, rng: x - s * float(special.ndtri(rng.random()))),
        walk_drawn_ahead(lambda n, rng: rng.random(n)),
    ],
)


def jumps(chain):
    return np.diff(np.reshape(chain, (len(chain), -1)), axis=0)


def rate_in_place(chain):
    chain[1:] -= chain[:-1].copy()
    return np.reshape(chain[1:], (len(chain) - 1, -1)).any(axis=1).mean()


ATTEMPTS += group(
    "5b",
    {
        "divides by n": lambda c: jumps(c).any(axis=1).sum() / len(c),
        "rejection rate": lambda c: (jumps(c) == 0).all(axis=1).mean(),
        "every coordinate must move": lambda c: jumps(c).all(axis=1).mean(),
        "averages over coordinates": lambda c: np.mean(c[1:] != c[:-1]),
        "counts each coordinate": lambda c: np.count_nonzero(jumps(c)) / (len(c) - 1),
        "first coordinate only": lambda c: np.mean(jumps(c)[:, 0] != 0),
        "wrong axis": lambda c: jumps(c).any(axis=0).mean(),
        "only moves upwards": lambda c: (jumps(c) > 0).any(axis=1).mean(),
        "changes can cancel": lambda c: np.mean(jumps(c).sum(axis=1) != 0),
        "counts distinct states": lambda c: (len(np.unique(c, axis=0)) - 1) / (len(c) - 1),
        "a percentage": lambda c: 100 * jumps(c).any(axis=1).mean(),
        "wraps round at the start": lambda c: (
            sum(np.any(c[i] != c[i - 1]) for i in range(len(c))) / (len(c) - 1)
        ),
        "misses small moves": lambda c: np.mean(
            [not np.allclose(c[i], c[i - 1]) for i in range(1, len(c))]
        ),
        "changes the chain in place": rate_in_place,
    },
    [
        lambda c: float(jumps(c).any(axis=1).mean()),
        lambda c: 1 - sum(np.array_equal(c[i], c[i - 1]) for i in range(1, len(c))) / (len(c) - 1),
        lambda c: np.count_nonzero(np.abs(jumps(c)).max(axis=1)) / (len(c) - 1),
        lambda c: np.mean([a != b for a, b in zip(c[1:].tolist(), c[:-1].tolist(), strict=True)]),
    ],
)


def with_error(error):
    """Build an attempt from a function of the chains, their means and their number."""
    return lambda chains: (chains.mean(), error(chains, chains.mean(axis=1), len(chains)))


def error_in_place(chains):
    mean = chains.mean()
    chains -= mean
    return mean, stats.sem(chains.mean(axis=1))


def error_by_loop(chains):
    means = [math.fsum(row) / len(row) for row in chains]
    k = len(means)
    mean = sum(means) / k
    return mean, math.sqrt(sum((m - mean) ** 2 for m in means) / (k * (k - 1)))


ATTEMPTS += group(
    "5c",
    {
        "variance divides by K": with_error(lambda c, m, k: m.std() / k**0.5),
        "no root K": with_error(lambda c, m, k: m.std(ddof=1)),
        "K in place of root K": with_error(lambda c, m, k: m.std(ddof=1) / k),
        "corrects twice": with_error(lambda c, m, k: m.std(ddof=1) / (k - 1) ** 0.5),
        "no square root": with_error(lambda c, m, k: m.var(ddof=1) / k),
        "pools the states": with_error(lambda c, m, k: stats.sem(c.ravel())),
        "wrong axis": with_error(lambda c, m, k: stats.sem(c.mean(axis=0))),
        "root n in place of root K": with_error(lambda c, m, k: m.std(ddof=1) / c.shape[1] ** 0.5),
        "spread of the states over root K": with_error(lambda c, m, k: c.std(ddof=1) / k**0.5),
        "averages each chain's own error": with_error(lambda c, m, k: stats.sem(c, axis=1).mean()),
        "K fixed at 4": with_error(lambda c, m, k: m.std(ddof=1) / np.sqrt(4)),
        "two standard errors": with_error(lambda c, m, k: 2 * stats.sem(m)),
        "wrong axis, and divides by K": with_error(lambda c, m, k: c.mean(axis=0).std() / k**0.5),
        "changes the chains in place": error_in_place,
    },
    [
        error_by_loop,
        with_error(lambda c, m, k: stats.sem(m)),
        with_error(lambda c, m, k: m.std() / math.sqrt(k - 1)),
        with_error(lambda c, m, k: float(np.sqrt(np.cov(m) / k))),
    ],
)


def binomial(t):
    return DEATHS * log_expit(t) + (ANIMALS - DEATHS) * log_expit(-t)


def posterior(
    terms=binomial,
    prior=lambda w: -(w**2).sum(axis=1) / 200,
    activation=lambda w: w[:, :1] + w[:, 1:] * LOG_DOSES,
):
    return lambda w: terms(activation(w)).sum(axis=1) + prior(w)


def posterior_by_animal(w):
    out = []
    for a, b in w:
        total = -(a * a + b * b) / 200
        for dose, n, dead in zip(LOG_DOSES, ANIMALS, DEATHS, strict=True):
            total += sum(log_expit((1 if i < dead else -1) * (a + b * dose)) for i in range(n))
        out.append(total)
    return np.array(out)


ATTEMPTS += group(
    "5d",
    {
        "no prior": posterior(prior=lambda w: 0),
        "prior variance of 10": posterior(prior=lambda w: -(w**2).sum(axis=1) / 20),
        "prior deviation of 100": posterior(prior=lambda w: norm.logpdf(w, 0, 100).sum(axis=1)),
        "prior's sign": posterior(prior=lambda w: (w**2).sum(axis=1) / 200),
        "prior without the half": posterior(prior=lambda w: -(w**2).sum(axis=1) / 100),
        "prior summed over the batch": posterior(prior=lambda w: -(w**2).sum() / 200),
        "prior counted for each group": posterior(prior=lambda w: -4 * (w**2).sum(axis=1) / 200),
        "no survivors": posterior(lambda t: DEATHS * log_expit(t)),
        "every animal survives too": posterior(
            lambda t: DEATHS * log_expit(t) + ANIMALS * log_expit(-t)
        ),
        "one minus the log": posterior(
            lambda t: DEATHS * log_expit(t) + (ANIMALS - DEATHS) * (1 - log_expit(t))
        ),
        "deaths and survivors swapped": posterior(lambda t: binomial(-t)),
        "not in log space": posterior(
            lambda t: DEATHS * np.log(expit(t)) + (ANIMALS - DEATHS) * np.log(1 - expit(t))
        ),
        "a and b swapped": posterior(activation=lambda w: w[:, 1:] + w[:, :1] * LOG_DOSES),
        "dose in place of log dose, and no prior": posterior(
            prior=lambda w: 0, activation=lambda w: w[:, :1] + w[:, 1:] * np.exp(LOG_DOSES)
        ),
    },
    [
        posterior(),
        posterior_by_animal,
        posterior(lambda t: DEATHS * t - ANIMALS * np.logaddexp(0, t)),
        posterior(
            lambda t: binomial(t) + np.log(special.comb(ANIMALS, DEATHS)),
            lambda w: norm.logpdf(w, 0, 10).sum(axis=1),
        ),
    ],
)
