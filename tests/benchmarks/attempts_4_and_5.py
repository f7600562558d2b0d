"""Wrong and right attempts at exercises 4a to 5d.

A model wrote and labelled the attempts from the task text alone, without seeing
the checks. Each entry is (exercise, what is wrong or None if right, function).
"""

import math

import numpy as np
from scipy import special, stats

LOG_DOSES = np.array([-0.86, -0.30, -0.05, 0.73])
ANIMALS = np.array([5, 5, 5, 5])
DEATHS = np.array([0, 1, 3, 5])
LOG2 = math.log(2)
norm, softmax, expit = stats.norm, special.softmax, special.expit
log_expit, logsumexp = special.log_expit, special.logsumexp


def reflect(
    draw=lambda t, n, rng: t + abs(rng.normal(size=n)), log_q=lambda x, t: norm.logpdf(x, t) + LOG2
):
    def attempt(t, n, rng):
        x = draw(t, n, rng)
        return x, log_q(x, t)

    return attempt


def keep_above(t, n, rng):
    x = rng.normal(t, 1, n)
    return x[x > t]


def mirror(t, n, rng):
    x = rng.normal(t, 1, n)
    return np.where(x < t, 2 * t - x, x)


def shares(r):
    return r / np.sum(r)


def exp_list(logs):
    top = max(logs)
    return [math.exp(v - top) for v in logs]


def predict(
    log_r=lambda w, ll, lp: ll(w), g=lambda w, x: expit(w @ x), combine=lambda g, r: softmax(r) @ g
):
    return lambda w, x, ll, lp: combine(g(w, x), log_r(w, ll, lp))


def walk(
    propose=lambda x, s, rng: x + s * rng.normal(),
    accept=lambda new, old, rng: np.log(rng.random()) < new - old,
    slip="",
):
    def attempt(log_target, start, n_steps, step_size, rng):
        x, old = start, log_target(start)
        states = [x] if slip == "with start" else []
        for _ in range(n_steps):
            proposed = propose(start if slip == "from start" else x, step_size, rng)
            new, before = log_target(proposed), x
            accepted = accept(new, old, rng)
            if accepted:
                x = proposed
            if slip == "always cache" or (accepted and slip != "stale"):
                old = new
            if accepted or slip != "only accepted":
                states.append({"proposals": proposed, "before": before}.get(slip, x))
        return np.array(states)

    return attempt


def walk_predrawn(log_target, start, n_steps, step_size, rng):
    log_u = np.log(rng.random(n_steps))
    steps = rng.normal(0, step_size, n_steps)
    x, out = start, np.empty(n_steps)
    for i in range(n_steps):
        if log_target(x) + log_u[i] < log_target(x + steps[i]):
            x = x + steps[i]
        out[i] = x
    return out


def walk_list(log_target, start, n_steps, step_size, rng):
    states = [start]
    for _ in range(n_steps):
        x = states[-1]
        u, y = rng.uniform(), rng.normal(x, step_size)
        states.append(y if u < math.exp(min(0, log_target(y) - log_target(x))) else x)
    return states[1:]


def rows(chain):
    return np.reshape(chain, (len(chain), -1))


def jumps(chain):
    return np.diff(rows(chain), axis=0)


def moved(chain):
    return (jumps(chain) != 0).any(axis=1)


def runs(error):
    return lambda c: (c.mean(), error(c, c.mean(axis=1), len(c)))


def binomial(t):
    return DEATHS * log_expit(t) + (ANIMALS - DEATHS) * log_expit(-t)


def naive_binomial(t):
    return DEATHS * np.log(expit(t)) + (ANIMALS - DEATHS) * np.log(1 - expit(t))


def dose(
    terms=binomial,
    prior=lambda w: -(w**2).sum(axis=1) / 200,
    line=lambda a, b: a + b * LOG_DOSES,
    total=lambda v: v.sum(axis=1),
):
    return lambda w: total(terms(line(w[:, :1], w[:, 1:]))) + prior(w)


def dose_by_animal(w):
    out = []
    for a, b in w:
        total = -(a * a + b * b) / 200
        for x, n, deaths in zip(LOG_DOSES, ANIMALS, DEATHS, strict=True):
            for i in range(n):
                total += log_expit((1 if i < deaths else -1) * (a + b * x))
        out.append(total)
    return out


ATTEMPTS = [
    ("4a", "no factor of 2", reflect(log_q=norm.logpdf)),
    ("4a", "subtracts log 2", reflect(log_q=lambda x, t: norm.logpdf(x, t) - LOG2)),
    ("4a", "doubles the log density", reflect(log_q=lambda x, t: 2 * norm.logpdf(x, t))),
    ("4a", "density, not its log", reflect(log_q=lambda x, t: 2 * norm.pdf(x, t))),
    ("4a", "density centred on 0", reflect(log_q=lambda x, t: norm.logpdf(x) + LOG2)),
    ("4a", "no normal constant", reflect(log_q=lambda x, t: LOG2 - (x - t) ** 2 / 2)),
    ("4a", "moves, then reflects about 0", reflect(lambda t, n, r: abs(r.normal(t, 1, n)))),
    ("4a", "clips at t", reflect(lambda t, n, r: np.maximum(r.normal(t, 1, n), t))),
    ("4a", "drops draws below t", reflect(keep_above)),
    ("4a", "6 in place of t", lambda t, n, r: reflect()(6, n, r)),
    (
        "4a",
        "not moved, and no factor of 2",
        reflect(lambda t, n, r: abs(r.normal(size=n)), norm.logpdf),
    ),
    ("4a", "uniform draws", reflect(lambda t, n, r: t + abs(r.random(n)))),
    ("4a", None, reflect(mirror)),
    (
        "4a",
        None,
        reflect(
            lambda t, n, r: stats.halfnorm.rvs(t, size=n, random_state=r), stats.halfnorm.logpdf
        ),
    ),
    ("4a", None, reflect(lambda t, n, r: t + norm.isf(r.random(n) / 2))),
    (
        "4a",
        None,
        reflect(
            lambda t, n, r: [t + abs(r.normal()) for _ in range(n)],
            lambda x, t: [(math.log(2 / math.pi) - (v - t) ** 2) / 2 for v in x],
        ),
    ),
    ("4b", "underflows", lambda v, p, q: shares(np.exp(p - q)) @ v),
    ("4b", "q over p", lambda v, p, q: softmax(q - p) @ v),
    ("4b", "adds log q", lambda v, p, q: softmax(p + q) @ v),
    ("4b", "ignores q", lambda v, p, q: softmax(p) @ v),
    ("4b", "divides the logs", lambda v, p, q: softmax(p / q) @ v),
    ("4b", "mean in place of sum", lambda v, p, q: np.mean(softmax(p - q) * v)),
    ("4b", "not normalised", lambda v, p, q: np.mean(np.exp(p - q) * v)),
    ("4b", "logs used as weights", lambda v, p, q: shares(p - q) @ v),
    ("4b", "only shifts by the maximum", lambda v, p, q: np.mean(np.exp(p - q - max(p - q)) * v)),
    ("4b", "no sum", lambda v, p, q: softmax(p - q) * v),
    ("4b", "normalised logs not exponentiated", lambda v, p, q: (p - q - logsumexp(p - q)) @ v),
    (
        "4b",
        "takes logs of values that may be negative",
        lambda v, p, q: np.exp(logsumexp(np.log(v) + p - q) - logsumexp(p - q)),
    ),
    ("4b", None, lambda v, p, q: np.average(v, weights=exp_list(p - q))),
    ("4b", None, lambda v, p, q: math.fsum(softmax(p - q) * v)),
    ("4b", None, lambda v, p, q: np.exp(p - q - np.logaddexp.reduce(p - q)) @ v),
    (
        "4b",
        None,
        lambda v, p, q: sum(r * v[i] for i, r in enumerate(exp_list(p - q))) / sum(exp_list(p - q)),
    ),
    ("4c", "underflows", lambda r: 1 / np.sum(shares(np.exp(r)) ** 2)),
    ("4c", "not normalised", lambda r: 1 / np.sum(np.exp(r) ** 2)),
    ("4c", "only shifts by the maximum", lambda r: 1 / np.sum(np.exp(r - max(r)) ** 2)),
    ("4c", "no reciprocal", lambda r: np.sum(softmax(r) ** 2)),
    ("4c", "squares the sum", lambda r: 1 / np.sum(softmax(r)) ** 2),
    ("4c", "mean in place of sum", lambda r: 1 / np.mean(softmax(r) ** 2)),
    ("4c", "share, not count", lambda r: 1 / np.sum(softmax(r) ** 2) / len(r)),
    ("4c", "logs used as weights", lambda r: 1 / np.sum(shares(r) ** 2)),
    ("4c", "sums the reciprocals", lambda r: np.sum(1 / softmax(r) ** 2)),
    ("4c", "log of the answer", lambda r: 2 * logsumexp(r) - logsumexp(2 * r)),
    ("4c", "squares the logs", lambda r: np.exp(2 * logsumexp(r) - logsumexp(r**2))),
    ("4c", "squares normalised logs", lambda r: 1 / np.sum((r - logsumexp(r)) ** 2)),
    ("4c", None, lambda r: math.exp(2 * logsumexp(r) - logsumexp(2 * r))),
    ("4c", None, lambda r: sum(exp_list(r)) ** 2 / sum(v * v for v in exp_list(r))),
    ("4c", None, lambda r: len(r) / (1 + stats.variation(softmax(r)) ** 2)),
    ("4c", None, lambda r: np.linalg.norm(softmax(r)) ** -2),
    ("4d", "prior counted twice", predict(lambda w, ll, lp: ll(w) + lp(w))),
    ("4d", "likelihood over prior", predict(lambda w, ll, lp: ll(w) - lp(w))),
    ("4d", "weights by the prior", predict(lambda w, ll, lp: lp(w))),
    ("4d", "no weights", predict(combine=lambda g, r: g.mean())),
    ("4d", "no sigmoid", predict(g=lambda w, x: w @ x)),
    ("4d", "predicts y = 0", predict(g=lambda w, x: 1 / (1 + np.exp(w @ x)))),
    ("4d", "sigmoid of the mean", lambda w, x, ll, lp: expit(softmax(ll(w)) @ w @ x)),
    ("4d", "underflows", predict(combine=lambda g, r: shares(np.exp(r)) @ g)),
    ("4d", "no denominator", predict(combine=lambda g, r: np.mean(np.exp(r) * g))),
    ("4d", "logs used as weights", predict(combine=lambda g, r: shares(r) @ g)),
    ("4d", "elementwise product of w and x", predict(g=lambda w, x: expit(w * x))),
    (
        "4d",
        "prior counted twice, and mean in place of sum",
        predict(lambda w, ll, lp: ll(w) + lp(w), combine=lambda g, r: np.mean(softmax(r) * g)),
    ),
    ("4d", None, predict(lambda w, ll, lp: (ll(w) + lp(w)) - lp(w))),
    (
        "4d",
        None,
        predict(
            g=lambda w, x: log_expit(w @ x),
            combine=lambda g, r: math.exp(logsumexp(g + r) - logsumexp(r)),
        ),
    ),
    (
        "4d",
        None,
        predict(
            g=lambda w, x: [expit(sum(v * x)) for v in w],
            combine=lambda g, r: np.average(g, weights=exp_list(r)),
        ),
    ),
    ("4d", None, predict(g=lambda w, x: stats.logistic.cdf(x @ w.T))),
    ("5a", "records only accepted moves", walk(slip="only accepted")),
    ("5a", "includes the start: one state too many", walk(slip="with start")),
    ("5a", "records before the step", walk(slip="before")),
    ("5a", "records the proposals", walk(slip="proposals")),
    ("5a", "never updates the current log density", walk(slip="stale")),
    ("5a", "updates the log density on rejection too", walk(slip="always cache")),
    ("5a", "always proposes from the start", walk(slip="from start")),
    ("5a", "u, not log u", walk(accept=lambda n, o, r: r.random() < n - o)),
    ("5a", "ratio upside down", walk(accept=lambda n, o, r: np.log(r.random()) < o - n)),
    ("5a", "divides the logs", walk(accept=lambda n, o, r: r.random() < np.divide(n, o))),
    ("5a", "only goes uphill", walk(accept=lambda n, o, r: n > o)),
    (
        "5a",
        "log u against the ratio",
        walk(accept=lambda n, o, r: np.log(r.random()) < np.exp(n - o)),
    ),
    (
        "5a",
        "ratio of densities underflows",
        walk(accept=lambda n, o, r: r.random() < np.exp(n) / np.exp(o)),
    ),
    ("5a", "u is normal", walk(accept=lambda n, o, r: r.normal() < np.exp(n - o))),
    ("5a", "ignores step_size", walk(lambda x, s, r: x + r.normal())),
    ("5a", "step_size squared", walk(lambda x, s, r: r.normal(x, s**2))),
    ("5a", "steps uniform on (0, 1)", walk(lambda x, s, r: x + s * r.random())),
    (
        "5a",
        "proposes around 0, and u, not log u",
        walk(lambda x, s, r: r.normal(0, s), lambda n, o, r: r.random() < n - o),
    ),
    ("5a", None, walk()),
    ("5a", None, walk_predrawn),
    ("5a", None, walk_list),
    ("5a", None, walk(accept=lambda n, o, r: n >= o or r.random() < math.exp(n - o))),
    ("5a", None, walk(accept=lambda n, o, r: r.exponential() > o - n)),
    ("5a", None, walk(lambda x, s, r: norm.rvs(x, s, random_state=r))),
    (
        "5a",
        None,
        walk(
            lambda x, s, r: x - s * special.ndtri(r.random()),
            lambda n, o, r: r.binomial(1, math.exp(min(0, n - o))),
        ),
    ),
    ("5b", "divides by n", lambda c: moved(c).sum() / len(c)),
    ("5b", "rejection rate", lambda c: 1 - moved(c).mean()),
    ("5b", "all coordinates must change", lambda c: (jumps(c) != 0).all(axis=1).mean()),
    ("5b", "averages over coordinates", lambda c: (jumps(c) != 0).mean()),
    ("5b", "counts each coordinate", lambda c: np.count_nonzero(jumps(c)) / (len(c) - 1)),
    ("5b", "first coordinate only", lambda c: (jumps(c)[:, 0] != 0).mean()),
    ("5b", "only increases count", lambda c: (jumps(c) > 0).any(axis=1).mean()),
    ("5b", "count, not share", lambda c: float(moved(c).sum())),
    ("5b", "any over the wrong axis", lambda c: (jumps(c) != 0).any(axis=0).mean()),
    ("5b", "diff over the last axis", lambda c: np.mean(np.diff(c) != 0)),
    ("5b", "distinct states over n", lambda c: len(np.unique(c, axis=0)) / len(c)),
    ("5b", "changes that cancel are missed", lambda c: (jumps(c).sum(axis=1) != 0).mean()),
    (
        "5b",
        None,
        lambda c: sum(not np.array_equal(c[i], c[i - 1]) for i in range(1, len(c))) / (len(c) - 1),
    ),
    ("5b", None, lambda c: 1 - (rows(c)[1:] == rows(c)[:-1]).all(axis=1).mean()),
    ("5b", None, lambda c: np.mean(abs(jumps(c)).max(axis=1) > 0)),
    ("5b", None, lambda c: np.count_nonzero(np.linalg.norm(jumps(c), axis=1)) / (len(c) - 1)),
    ("5c", "variance divides by K", runs(lambda c, m, k: m.std() / k**0.5)),
    ("5c", "no root K", runs(lambda c, m, k: m.std(ddof=1))),
    ("5c", "K, not root K", runs(lambda c, m, k: m.std(ddof=1) / k)),
    ("5c", "root of K - 1 as well", runs(lambda c, m, k: m.std(ddof=1) / (k - 1) ** 0.5)),
    ("5c", "pools the states", runs(lambda c, m, k: c.std(ddof=1) / c.size**0.5)),
    ("5c", "wrong axis", runs(lambda c, m, k: stats.sem(c.mean(axis=0)))),
    ("5c", "root n", runs(lambda c, m, k: m.std(ddof=1) / c.shape[1] ** 0.5)),
    ("5c", "variance for standard deviation", runs(lambda c, m, k: m.var(ddof=1) / k**0.5)),
    ("5c", "spread of all states over root K", runs(lambda c, m, k: c.std(ddof=1) / k**0.5)),
    ("5c", "K fixed at 4", runs(lambda c, m, k: m.std(ddof=1) / 4**0.5)),
    ("5c", "variance divides by K, and no root K", runs(lambda c, m, k: m.std())),
    ("5c", "returns each chain's mean", lambda c: (c.mean(axis=1), stats.sem(c.mean(axis=1)))),
    ("5c", None, runs(lambda c, m, k: stats.sem(m))),
    ("5c", None, runs(lambda c, m, k: m.std() / math.sqrt(k - 1))),
    (
        "5c",
        None,
        runs(lambda c, m, k: math.sqrt(sum((v - sum(m) / k) ** 2 for v in m) / k / (k - 1))),
    ),
    ("5c", None, lambda c: [c.mean(), math.sqrt(np.cov([sum(r) / len(r) for r in c]) / len(c))]),
    ("5d", "no prior", dose(prior=lambda w: 0)),
    ("5d", "prior variance 10", dose(prior=lambda w: -(w**2).sum(axis=1) / 20)),
    ("5d", "prior lacks the half", dose(prior=lambda w: -(w**2).sum(axis=1) / 100)),
    ("5d", "prior has the wrong sign", dose(prior=lambda w: (w**2).sum(axis=1) / 200)),
    ("5d", "prior summed over the batch", dose(prior=lambda w: -(w**2).sum() / 200)),
    ("5d", "no survivors", dose(lambda t: DEATHS * log_expit(t))),
    (
        "5d",
        "all animals counted as survivors",
        dose(lambda t: DEATHS * log_expit(t) + ANIMALS * log_expit(-t)),
    ),
    ("5d", "log(1 - sigmoid) underflows", dose(naive_binomial)),
    (
        "5d",
        "1 - log sigmoid for survivors",
        dose(lambda t: DEATHS * log_expit(t) + (ANIMALS - DEATHS) * (1 - log_expit(t))),
    ),
    ("5d", "a and b swapped", dose(line=lambda a, b: b + a * LOG_DOSES)),
    ("5d", "mean over groups", dose(total=lambda v: v.mean(axis=1))),
    ("5d", "deaths and survivors swapped, and no prior", dose(lambda t: binomial(-t), lambda w: 0)),
    ("5d", None, dose_by_animal),
    ("5d", None, dose(prior=lambda w: norm.logpdf(w, 0, 10).sum(axis=1))),
    ("5d", None, dose(lambda t: DEATHS * t - ANIMALS * np.logaddexp(0, t))),
    (
        "5d",
        None,
        dose(
            lambda t: binomial(t) + np.log(special.comb(ANIMALS, DEATHS)),
            stats.multivariate_normal([0, 0], 100).logpdf,
        ),
    ),
]
