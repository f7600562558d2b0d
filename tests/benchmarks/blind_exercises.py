"""Attempts at the course's Exercises, for measuring the checks.

A model wrote and labelled the attempts from the task text alone, without seeing the
checks. Each is (task id, what is wrong or None if right, answer).
"""

import math

import numpy as np
from scipy import special, stats

LOG_DOSES = np.array([-0.86, -0.30, -0.05, 0.73])
DEATHS = np.array([0, 1, 3, 5])


def attempt_1a_1(a):
    c = np.max(a)
    return c + np.log(np.sum(np.exp(a - c)))


def attempt_1a_2(a):
    c = max(a)
    return c + math.log(math.fsum(math.exp(x - c) for x in a))


def attempt_1a_3(a):
    b = np.sort(a)
    return float(b[-1] + np.log1p(np.exp(b[:-1] - b[-1]).sum()))


def attempt_1a_4(a):
    return np.log(np.exp(a).sum())


def attempt_1a_5(a):
    return np.log(np.exp(a - a.max()).sum())


def attempt_1a_6(a):
    c = a.min()
    return c + np.log(np.exp(a - c).sum())


def attempt_1a_7(a):
    c = a.mean()
    return c + np.log(np.exp(a - c).sum())


def attempt_1a_8(a):
    c = a.max()
    return np.log(np.exp(a - c).sum()) - c


def attempt_1a_9(a):
    c = a.max()
    return c + np.log(np.exp(a - c).mean())


def attempt_1a_10(a):
    c = np.abs(a).max()
    return c + np.log(np.exp(a - c).sum())


def attempt_1a_11(a):
    c = a.max()
    return c + np.exp(a - c).sum()


def attempt_1b_1(ll, lp):
    a = ll + lp
    return a - special.logsumexp(a)


def attempt_1b_2(ll, lp):
    return special.log_softmax(ll + lp)


def attempt_1b_3(ll, lp):
    a = ll + lp
    return [x - np.logaddexp.reduce(a) for x in a]


def attempt_1b_4(ll, lp):
    return special.softmax(ll + lp)


def attempt_1b_5(ll, lp):
    return ll - special.logsumexp(ll)


def attempt_1b_6(ll, lp):
    return ll + lp


def attempt_1b_7(ll, lp):
    return np.log(special.softmax(ll + lp))


def attempt_1b_8(ll, lp):
    a = ll + lp
    return a - a.max()


def attempt_1b_9(ll, lp):
    a = ll * lp
    return a - special.logsumexp(a)


def attempt_1b_10(ll, lp):
    a = ll + lp
    return a / special.logsumexp(a)


def attempt_1b_11(ll, lp):
    return ll + lp - special.logsumexp(ll)


def attempt_1c_1(j, h):
    return j + len(h) / 2 * np.log(2 * np.pi) - np.linalg.slogdet(h)[1] / 2


def attempt_1c_2(j, h):
    return j - 0.5 * np.log(np.linalg.eigvalsh(h / (2 * np.pi))).sum()


def attempt_1c_3(j, h):
    return j + len(h) * np.log(2 * np.pi) / 2 - np.log(np.diag(np.linalg.cholesky(h))).sum()


def attempt_1c_4(j, h):
    return j + len(h) / 2 * np.log(2 * np.pi) + np.linalg.slogdet(h)[1] / 2


def attempt_1c_5(j, h):
    return j + np.log(2 * np.pi) / 2 - np.linalg.slogdet(h)[1] / 2


def attempt_1c_6(j, h):
    return j + len(h) / 2 * np.log(2 * np.pi) - np.linalg.slogdet(h)[1]


def attempt_1c_7(j, h):
    return j + len(h) / 2 * np.log(2 * np.pi) - np.log(np.diag(h)).sum() / 2


def attempt_1c_8(j, h):
    return j + h.size / 2 * np.log(2 * np.pi) - np.linalg.slogdet(h)[1] / 2


def attempt_1c_9(j, h):
    return j + len(h) // 2 * np.log(2 * np.pi) - np.linalg.slogdet(h)[1] / 2


def attempt_1c_10(j, h):
    return j + len(h) / 2 * np.log(2 * np.pi) - np.linalg.slogdet(h)[0] / 2


def attempt_2a_1(x):
    return x.mean(), x.std(ddof=1) / np.sqrt(len(x))


def attempt_2a_2(x):
    return [np.mean(x), stats.sem(x)]


def attempt_2a_3(x):
    return x.mean(), np.sqrt(x.var() / (x.size - 1))


def attempt_2a_4(x):
    return x.mean(), x.std() / np.sqrt(len(x))


def attempt_2a_5(x):
    return x.mean(), x.std(ddof=1)


def attempt_2a_6(x):
    return x.mean(), x.std(ddof=1) / len(x)


def attempt_2a_7(x):
    return x.mean(), x.var(ddof=1) / len(x)


def attempt_2a_8(x):
    return x.mean(), x.std(ddof=1) / 10


def attempt_2a_9(x):
    return round(x.mean(), 3), round(stats.sem(x), 3)


def attempt_2a_10(x):
    return x.mean(), x.std(ddof=1) / np.sqrt(len(x) - 1)


def attempt_2b_1(x):
    return np.mean(x**2), stats.sem(x**2)


def attempt_2b_2(x):
    y = np.square(x)
    return np.array([y.mean(), np.sqrt(y.var(ddof=1) / len(y))])


def attempt_2b_3(x):
    y = [v * v for v in x]
    return sum(y) / len(y), np.std(y, ddof=1) / len(y) ** 0.5


def attempt_2b_4(x):
    return x.mean() ** 2, stats.sem(x**2)


def attempt_2b_5(x):
    return np.mean(x**2), stats.sem(x)


def attempt_2b_6(x):
    return np.mean(x**2), stats.sem(x) ** 2


def attempt_2b_7(x):
    return np.mean(x**2), np.std(x**2) / np.sqrt(len(x))


def attempt_2b_8(x):
    return np.mean(x**2), 2 * x.mean() * stats.sem(x)


def attempt_2b_9(x):
    return x.mean(), stats.sem(x)


def attempt_2c_1(w, x):
    return special.expit(w @ x.T).mean(axis=0)


def attempt_2c_2(w, x):
    return [np.mean(special.expit(w @ v)) for v in x]


def attempt_2c_3(w, x):
    return (0.5 + 0.5 * np.tanh(np.einsum("sd,md->ms", w, x) / 2)).mean(1)


def attempt_2c_4(w, x):
    return special.expit((w @ x.T).mean(axis=0))


def attempt_2c_5(w, x):
    return special.expit(w @ x.T).mean(axis=1)


def attempt_2c_6(w, x):
    return special.expit(w @ x.T).sum(axis=0)


def attempt_2c_7(w, x):
    return (w @ x.T).mean(axis=0)


def attempt_2c_8(w, x):
    return (1 / (1 + np.exp(w @ x.T))).mean(axis=0)


def attempt_2c_9(w, x):
    return np.median(special.expit(w @ x.T), axis=0)


def attempt_2c_10(w, x):
    return special.expit(w @ x.T).sum(axis=0) / len(x)


def attempt_2d_1(ll, lp, m, v, n, rng):
    w = rng.normal(m, np.sqrt(v), n)
    return np.mean(ll(w) + lp(w)) + 0.5 * np.log(2 * np.pi * np.e * v)


def attempt_2d_2(ll, lp, m, v, n, rng):
    q = stats.norm(m, v**0.5)
    w = q.rvs(n, rng)
    return np.mean(ll(w) + lp(w) - q.logpdf(w))


def attempt_2d_3(ll, lp, m, v, n, rng):
    w = m - v**0.5 * rng.standard_normal(n)
    return ll(w).mean() + lp(w).mean() + stats.norm(m, v**0.5).entropy()


def attempt_2d_4(ll, lp, m, v, n, rng):
    w = rng.normal(m, v, n)
    return np.mean(ll(w) + lp(w)) + 0.5 * np.log(2 * np.pi * np.e * v)


def attempt_2d_5(ll, lp, m, v, n, rng):
    w = rng.normal(m, v**0.5, n)
    return np.mean(ll(w) + lp(w))


def attempt_2d_6(ll, lp, m, v, n, rng):
    w = rng.normal(m, v**0.5, n)
    return np.mean(ll(w) + lp(w)) - 0.5 * np.log(2 * np.pi * np.e * v)


def attempt_2d_7(ll, lp, m, v, n, rng):
    w = rng.normal(m, v**0.5, n)
    return np.mean(ll(w) + lp(w)) + 0.5 * np.log(2 * np.pi * v)


def attempt_2d_8(ll, lp, m, v, n, rng):
    w = rng.normal(m, v**0.5, n)
    return np.mean(ll(w)) + 0.5 * np.log(2 * np.pi * np.e * v)


def attempt_2d_9(ll, lp, m, v, n, rng):
    w = rng.normal(m, v**0.5, n)
    return np.mean(ll(w) + lp(w)) + 0.5 * np.log(2 * np.pi * np.e * v**0.5)


def attempt_2d_10(ll, lp, m, v, n, rng):
    q = stats.norm(m, v**0.5)
    w = q.rvs(n, rng)
    return special.logsumexp(ll(w) + lp(w) - q.logpdf(w)) - np.log(n)


def attempt_3a_1(t, n, rng):
    x = rng.standard_normal(n)
    return x[x > t]


def attempt_3a_2(t, n, rng):
    return np.array([x for x in rng.normal(0, 1, n) if x >= t])


def attempt_3a_3(t, n, rng):
    x = stats.norm.rvs(size=n, random_state=rng)
    return np.sort(x[x > t])


def attempt_3a_4(t, n, rng):
    x = rng.standard_normal(n)
    return x[x < t]


def attempt_3a_5(t, n, rng):
    x = rng.standard_normal(n)
    return x > t


def attempt_3a_6(t, n, rng):
    x = rng.standard_normal(n)
    return x[abs(x) > t]


def attempt_3a_7(t, n, rng):
    x = rng.standard_normal(n)
    return x[x > 1]


def attempt_3a_8(t, n, rng):
    x = rng.standard_normal(n)
    return x * (x > t)


def attempt_3a_9(t, n, rng):
    return rng.standard_normal(n)[rng.standard_normal(n) > t]


def attempt_3a_10(t, n, rng):
    x = rng.normal(t, 1, n)
    return x[x > t]


def attempt_3b_1(p, q, c, u):
    return np.log(u) < p - q - c


def attempt_3b_2(p, q, c, u):
    return ~(np.log(u) + c + q > p)


def attempt_3b_3(p, q, c, u):
    return u <= np.exp(np.minimum(0, p - q - c))


def attempt_3b_4(p, q, c, u):
    return u < p - q - c


def attempt_3b_5(p, q, c, u):
    return np.log(u) > p - q - c


def attempt_3b_6(p, q, c, u):
    return np.log(u) < p - q


def attempt_3b_7(p, q, c, u):
    return np.log(u) < p - q + c


def attempt_3b_8(p, q, c, u):
    return u * np.exp(c) * np.exp(q) < np.exp(p)


def attempt_3b_9(p, q, c, u):
    return np.log(u) < p - c


def attempt_3b_10(p, q, c, u):
    return np.log10(u) < p - q - c


def attempt_3c_1(t, r, n, rng):
    return t + rng.exponential(1 / r, n), r * r / 2 - r * t - np.log(r)


def attempt_3c_2(t, r, n, rng):
    return t - np.log(rng.random(n)) / r, -r * r / 2 - stats.expon(t, 1 / r).logpdf(r)


def attempt_3c_3(t, r, n, rng):
    return stats.expon(t, 1 / r).rvs(n, rng), r * (r / 2 - t) - math.log(r)


def attempt_3c_4(t, r, n, rng):
    return t + rng.exponential(r, n), r * r / 2 - r * t - np.log(r)


def attempt_3c_5(t, r, n, rng):
    return rng.exponential(1 / r, n), r * r / 2 - r * t - np.log(r)


def attempt_3c_6(t, r, n, rng):
    return t + rng.exponential(1 / r, n), r * r / 2 - r * t


def attempt_3c_7(t, r, n, rng):
    return t + rng.exponential(1 / r, n), -t * t / 2 - np.log(r)


def attempt_3c_8(t, r, n, rng):
    return t + rng.exponential(1 / r, n), np.exp(r * r / 2 - r * t) / r


def attempt_3c_9(t, r, n, rng):
    return t + rng.exponential(1 / r, n), r * r / 2 - r * t + np.log(r)


def attempt_3c_10(t, r, n, rng):
    return t + rng.exponential(1 / r, n), stats.norm.logpdf(r) - stats.expon(t, 1 / r).logpdf(r)


def attempt_4e_1(t):
    return stats.expon(loc=t, scale=1 / t)


def attempt_4e_2(t):
    return stats.halfnorm(t, 0.5)


def attempt_4e_3(t):
    return stats.lomax(5, loc=t, scale=5 / t)


def attempt_4e_4(t):
    return stats.norm(t, 0.5)


def attempt_4e_5(t):
    return stats.norm(0, 1)


def attempt_4e_6(t):
    return stats.uniform(t, 0.5)


def attempt_4e_7(t):
    return stats.expon(scale=1 / t)


def attempt_4e_8(t):
    return stats.expon(t, 1 / 50)


def attempt_4e_9(t):
    return stats.expon(t + 0.1, 1 / t)


def attempt_4e_10(t):
    return stats.expon


def attempt_4e_11(t):
    return stats.norm(t, 100)


def attempt_4b_1(v, p, q):
    return special.softmax(p - q) @ v


def attempt_4b_2(v, p, q):
    r = p - q
    return np.average(v, weights=np.exp(r - r.max()))


def attempt_4b_3(v, p, q):
    r = p - q
    return sum(v * np.exp(r - special.logsumexp(r)))


def attempt_4b_4(v, p, q):
    r = np.exp(p - q)
    return r @ v / r.sum()


def attempt_4b_5(v, p, q):
    return special.softmax(q - p) @ v


def attempt_4b_6(v, p, q):
    return special.softmax(p) @ v


def attempt_4b_7(v, p, q):
    r = p - q
    return np.mean(np.exp(r - r.max()) * v)


def attempt_4b_8(v, p, q):
    return np.mean(special.softmax(p - q) * v)


def attempt_4b_9(v, p, q):
    return np.average(v, weights=p - q)


def attempt_4b_10(v, p, q):
    r = p - q
    return np.exp(special.logsumexp(r + np.log(v)) - special.logsumexp(r))


def attempt_4c_1(r):
    return 1 / np.sum(special.softmax(r) ** 2)


def attempt_4c_2(r):
    return np.exp(2 * special.logsumexp(r) - special.logsumexp(2 * r))


def attempt_4c_3(r):
    w = np.exp(r - max(r))
    return len(w) / (1 + w.var() / w.mean() ** 2)


def attempt_4c_4(r):
    w = np.exp(r)
    return w.sum() ** 2 / (w**2).sum()


def attempt_4c_5(r):
    return 1 / np.sum(np.exp(r - r.max()) ** 2)


def attempt_4c_6(r):
    return np.sum(special.softmax(r) ** 2)


def attempt_4c_7(r):
    return 1 / np.sum(special.softmax(r) ** 2) / len(r)


def attempt_4c_8(r):
    return 1 / np.sum(special.softmax(r)) ** 2


def attempt_4c_9(r):
    return int(1 / np.sum(special.softmax(r) ** 2))


def attempt_4c_10(r):
    return r.sum() ** 2 / (r**2).sum()


def attempt_4d_1(w, x, ll, lp):
    return special.softmax(ll(w)) @ special.expit(w @ x)


def attempt_4d_2(w, x, ll, lp):
    r = ll(w)
    return np.exp(special.logsumexp(r + special.log_expit(w @ x)) - special.logsumexp(r))


def attempt_4d_3(w, x, ll, lp):
    return special.softmax(ll(w) + lp(w) - lp(w)) @ special.expit(w @ x)


def attempt_4d_4(w, x, ll, lp):
    return special.softmax(ll(w) + lp(w)) @ special.expit(w @ x)


def attempt_4d_5(w, x, ll, lp):
    return special.softmax(ll(w) - lp(w)) @ special.expit(w @ x)


def attempt_4d_6(w, x, ll, lp):
    return special.expit(w @ x).mean()


def attempt_4d_7(w, x, ll, lp):
    return special.expit(special.softmax(ll(w)) @ (w @ x))


def attempt_4d_8(w, x, ll, lp):
    r = np.exp(ll(w))
    return r @ special.expit(w @ x) / r.sum()


def attempt_4d_9(w, x, ll, lp):
    return np.mean(np.exp(ll(w)) * special.expit(w @ x))


def attempt_5a_1(f, x, n, e, rng):
    out = []
    for _ in range(n):
        y = x + e * rng.normal()
        if np.log(rng.random()) < f(y) - f(x):
            x = y
        out.append(x)
    return np.array(out)


def attempt_5a_2(f, x, n, e, rng):
    out = []
    for z, u in zip(rng.normal(0, e, n), rng.exponential(size=n), strict=True):
        x = x + z if f(x) - f(x + z) < u else x
        out.append(x)
    return out


def attempt_5a_3(f, x, n, e, rng):
    out = np.empty(n)
    for i in range(n):
        y = rng.normal(x, e)
        if f(y) >= f(x) or rng.uniform() < np.exp(f(y) - f(x)):
            x = y
        out[i] = x
    return out


def attempt_5a_4(f, x, n, e, rng):
    out = []
    for _ in range(n):
        y = x + e * rng.normal()
        if np.log(rng.random()) < f(y) - f(x):
            x = y
            out.append(x)
    return np.array(out)


def attempt_5a_5(f, x, n, e, rng):
    out = []
    for _ in range(n):
        y = x + e * rng.normal()
        if rng.random() < f(y) - f(x):
            x = y
        out.append(x)
    return np.array(out)


def attempt_5a_6(f, x, n, e, rng):
    out, old = [], f(x)
    for _ in range(n):
        y = x + e * rng.normal()
        if np.log(rng.random()) < f(y) - old:
            x = y
        out.append(x)
    return np.array(out)


def attempt_5a_7(f, x, n, e, rng):
    out = []
    for _ in range(n):
        y = x + e * rng.normal()
        if np.log(rng.random()) < f(y) - f(x):
            x = y
        out.append(y)
    return np.array(out)


def attempt_5a_8(f, x, n, e, rng):
    out = [x]
    for _ in range(n):
        y = x + e * rng.normal()
        if np.log(rng.random()) < f(y) - f(x):
            x = y
        out.append(x)
    return np.array(out)


def attempt_5a_9(f, x, n, e, rng):
    out = []
    for _ in range(n):
        y = x + rng.normal()
        if np.log(rng.random()) < f(y) - f(x):
            x = y
        out.append(x)
    return np.array(out)


def attempt_5a_10(f, x, n, e, rng):
    out, u = [], rng.random()
    for _ in range(n):
        y = x + e * rng.normal()
        if np.log(u) < f(y) - f(x):
            x = y
        out.append(x)
    return np.array(out)


def attempt_5a_11(f, x, n, e, rng):
    out = []
    for _ in range(n):
        y = x + e * rng.uniform(-1, 1)
        if np.log(rng.random()) < f(y) - f(x):
            x = y
        out.append(x)
    return np.array(out)


def attempt_5a_12(f, x, n, e, rng):
    out, s = [], x
    for _ in range(n):
        y = s + e * rng.normal()
        if np.log(rng.random()) < f(y) - f(x):
            x = y
        out.append(x)
    return np.array(out)


def attempt_5b_1(c):
    return np.mean(np.diff(c) != 0)


def attempt_5b_2(c):
    return 1 - sum(c[i] == c[i - 1] for i in range(1, len(c))) / (len(c) - 1)


def attempt_5b_3(c):
    return np.count_nonzero(np.diff(c)) / (c.size - 1)


def attempt_5b_4(c):
    return np.mean(np.diff(c) == 0)


def attempt_5b_5(c):
    return np.mean(np.diff(c) > 0)


def attempt_5b_6(c):
    return np.sum(np.diff(c) != 0)


def attempt_5b_7(c):
    return 100 * np.mean(np.diff(c) != 0)


def attempt_5b_8(c):
    return np.sum(np.diff(c) != 0) / len(c)


def attempt_5b_9(c):
    return len(set(c)) / len(c)


def attempt_5c_1(c):
    m = c.mean(axis=1)
    return m.mean(), m.std(ddof=1) / np.sqrt(len(m))


def attempt_5c_2(c):
    return c.mean(), stats.sem([np.mean(r) for r in c])


def attempt_5c_3(c):
    m = c.mean(1)
    return [m.mean(), (m.var() / (len(m) - 1)) ** 0.5]


def attempt_5c_4(c):
    return c.mean(), c.mean(1).std() / np.sqrt(len(c))


def attempt_5c_5(c):
    return c.mean(), stats.sem(c.ravel())


def attempt_5c_6(c):
    return c.mean(), c.mean(1).std(ddof=1)


def attempt_5c_7(c):
    return c.mean(), stats.sem(c.mean(0))


def attempt_5c_8(c):
    return c.mean(), c.mean(1).std(ddof=1) / np.sqrt(c.shape[1])


def attempt_5c_9(c):
    return c.mean(), c.mean(1).std(ddof=1) / len(c)


def attempt_5d_1(w):
    t = w[:, :1] + w[:, 1:] * LOG_DOSES
    return (DEATHS * special.log_expit(t) + (5 - DEATHS) * special.log_expit(-t)).sum(1) - (
        w**2
    ).sum(1) / 200


def attempt_5d_2(w):
    t = w[:, :1] + w[:, 1:] * LOG_DOSES
    return (DEATHS * t - 5 * np.logaddexp(0, t)).sum(1) + stats.norm(0, 10).logpdf(w).sum(1)


def attempt_5d_3(w):
    t = w[:, :1] + w[:, 1:] * LOG_DOSES
    return (
        special.log_expit(t) @ DEATHS
        + special.log_expit(-t) @ (5 - DEATHS)
        - 0.005 * (w * w).sum(1)
        + 7
    )


def attempt_5d_4(w):
    t = w[:, :1] + w[:, 1:] * LOG_DOSES
    return (DEATHS * t - 5 * np.logaddexp(0, t)).sum(1)


def attempt_5d_5(w):
    t = w[:, :1] + w[:, 1:] * LOG_DOSES
    return (DEATHS * t - 5 * np.logaddexp(0, t)).sum(1) - (w**2).sum(1) / 20


def attempt_5d_6(w):
    t = w[:, :1] + w[:, 1:] * LOG_DOSES
    return (DEATHS * t - 5 * np.logaddexp(0, t)).sum(1) - (w**2).sum(1) / 100


def attempt_5d_7(w):
    t = w[:, :1] + w[:, 1:] * LOG_DOSES
    return special.log_expit(t) @ DEATHS - (w**2).sum(1) / 200


def attempt_5d_8(w):
    t = w[:, :1] + w[:, 1:] * LOG_DOSES
    p = special.expit(t)
    return (DEATHS * np.log(p) + (5 - DEATHS) * np.log(1 - p)).sum(1) - (w**2).sum(1) / 200


def attempt_5d_9(w):
    t = w[:, :1] + w[:, 1:] * LOG_DOSES
    return (DEATHS * special.log_expit(t) + 5 * special.log_expit(-t)).sum(1) - (w**2).sum(1) / 200


def attempt_5d_10(w):
    t = w[:, :1] + w[:, 1:] * LOG_DOSES
    return (DEATHS * t - 5 * np.logaddexp(0, t)).sum(1) - (w**2).sum() / 200


def attempt_5d_11(w):
    t = w[:, :1] + w[:, 1:] * LOG_DOSES
    return (DEATHS * t - 5 * np.logaddexp(0, t) - (w[:, :1] ** 2 + w[:, 1:] ** 2) / 200).sum(1)


ATTEMPTS = [
    ("1a", None, attempt_1a_1),
    ("1a", None, attempt_1a_2),
    ("1a", None, attempt_1a_3),
    ("1a", "naive", attempt_1a_4),
    ("1a", "shift not undone", attempt_1a_5),
    ("1a", "minimum", attempt_1a_6),
    ("1a", "mean", attempt_1a_7),
    ("1a", "shift subtracted", attempt_1a_8),
    ("1a", "mean for sum", attempt_1a_9),
    ("1a", "largest magnitude", attempt_1a_10),
    ("1a", "no log", attempt_1a_11),
    ("1b", None, attempt_1b_1),
    ("1b", None, attempt_1b_2),
    ("1b", None, attempt_1b_3),
    ("1b", "not logged", attempt_1b_4),
    ("1b", "no prior", attempt_1b_5),
    ("1b", "unnormalised", attempt_1b_6),
    ("1b", "log of softmax underflows", attempt_1b_7),
    ("1b", "maximum only", attempt_1b_8),
    ("1b", "logs multiplied", attempt_1b_9),
    ("1b", "divided", attempt_1b_10),
    ("1b", "normaliser lacks prior", attempt_1b_11),
    ("1c", None, attempt_1c_1),
    ("1c", None, attempt_1c_2),
    ("1c", None, attempt_1c_3),
    ("1c", "determinant sign", attempt_1c_4),
    ("1c", "no d", attempt_1c_5),
    ("1c", "no half", attempt_1c_6),
    ("1c", "diagonal only", attempt_1c_7),
    ("1c", "size for d", attempt_1c_8),
    ("1c", "floor division", attempt_1c_9),
    ("1c", "slogdet's sign", attempt_1c_10),
    ("2a", None, attempt_2a_1),
    ("2a", None, attempt_2a_2),
    ("2a", None, attempt_2a_3),
    ("2a", "ddof 0", attempt_2a_4),
    ("2a", "sd", attempt_2a_5),
    ("2a", "over S", attempt_2a_6),
    ("2a", "variance of mean", attempt_2a_7),
    ("2a", "fixed 100", attempt_2a_8),
    ("2a", "rounded", attempt_2a_9),
    ("2a", "corrected twice", attempt_2a_10),
    ("2b", None, attempt_2b_1),
    ("2b", None, attempt_2b_2),
    ("2b", None, attempt_2b_3),
    ("2b", "square of mean", attempt_2b_4),
    ("2b", "error of x", attempt_2b_5),
    ("2b", "error squared", attempt_2b_6),
    ("2b", "ddof 0", attempt_2b_7),
    ("2b", "delta method", attempt_2b_8),
    ("2b", "not squared", attempt_2b_9),
    ("2c", None, attempt_2c_1),
    ("2c", None, attempt_2c_2),
    ("2c", None, attempt_2c_3),
    ("2c", "averaged first", attempt_2c_4),
    ("2c", "axis", attempt_2c_5),
    ("2c", "sum", attempt_2c_6),
    ("2c", "no sigmoid", attempt_2c_7),
    ("2c", "sign", attempt_2c_8),
    ("2c", "median", attempt_2c_9),
    ("2c", "divided by M", attempt_2c_10),
    ("2d", None, attempt_2d_1),
    ("2d", None, attempt_2d_2),
    ("2d", None, attempt_2d_3),
    ("2d", "variance as sd", attempt_2d_4),
    ("2d", "no entropy", attempt_2d_5),
    ("2d", "entropy sign", attempt_2d_6),
    ("2d", "no e", attempt_2d_7),
    ("2d", "no prior", attempt_2d_8),
    ("2d", "sd in entropy", attempt_2d_9),
    ("2d", "log of mean", attempt_2d_10),
    ("3a", None, attempt_3a_1),
    ("3a", None, attempt_3a_2),
    ("3a", None, attempt_3a_3),
    ("3a", "wrong side", attempt_3a_4),
    ("3a", "mask", attempt_3a_5),
    ("3a", "both tails", attempt_3a_6),
    ("3a", "fixed t", attempt_3a_7),
    ("3a", "zeros kept", attempt_3a_8),
    ("3a", "mask from other draws", attempt_3a_9),
    ("3a", "centred at t", attempt_3a_10),
    ("3b", None, attempt_3b_1),
    ("3b", None, attempt_3b_2),
    ("3b", None, attempt_3b_3),
    ("3b", "u not logged", attempt_3b_4),
    ("3b", "reversed", attempt_3b_5),
    ("3b", "no c", attempt_3b_6),
    ("3b", "sign of c", attempt_3b_7),
    ("3b", "underflows", attempt_3b_8),
    ("3b", "no q", attempt_3b_9),
    ("3b", "base ten", attempt_3b_10),
    ("3c", None, attempt_3c_1),
    ("3c", None, attempt_3c_2),
    ("3c", None, attempt_3c_3),
    ("3c", "rate as scale", attempt_3c_4),
    ("3c", "no shift", attempt_3c_5),
    ("3c", "no log rate", attempt_3c_6),
    ("3c", "at t", attempt_3c_7),
    ("3c", "c not logged", attempt_3c_8),
    ("3c", "log rate sign", attempt_3c_9),
    ("3c", "normalised", attempt_3c_10),
    ("4e", None, attempt_4e_1),
    ("4e", None, attempt_4e_2),
    ("4e", None, attempt_4e_3),
    ("4e", None, attempt_4e_4),
    ("4e", "standard normal", attempt_4e_5),
    ("4e", "bounded", attempt_4e_6),
    ("4e", "not shifted", attempt_4e_7),
    ("4e", "too narrow", attempt_4e_8),
    ("4e", "gap at the start", attempt_4e_9),
    ("4e", "not frozen", attempt_4e_10),
    ("4e", "far too wide", attempt_4e_11),
    ("4b", None, attempt_4b_1),
    ("4b", None, attempt_4b_2),
    ("4b", None, attempt_4b_3),
    ("4b", "underflows", attempt_4b_4),
    ("4b", "inverted", attempt_4b_5),
    ("4b", "no q", attempt_4b_6),
    ("4b", "not normalised", attempt_4b_7),
    ("4b", "mean for sum", attempt_4b_8),
    ("4b", "log weights", attempt_4b_9),
    ("4b", "log of the values", attempt_4b_10),
    ("4c", None, attempt_4c_1),
    ("4c", None, attempt_4c_2),
    ("4c", None, attempt_4c_3),
    ("4c", "underflows", attempt_4c_4),
    ("4c", "not normalised", attempt_4c_5),
    ("4c", "no reciprocal", attempt_4c_6),
    ("4c", "share", attempt_4c_7),
    ("4c", "square outside", attempt_4c_8),
    ("4c", "truncated", attempt_4c_9),
    ("4c", "log weights", attempt_4c_10),
    ("4d", None, attempt_4d_1),
    ("4d", None, attempt_4d_2),
    ("4d", None, attempt_4d_3),
    ("4d", "prior twice", attempt_4d_4),
    ("4d", "over the prior", attempt_4d_5),
    ("4d", "unweighted", attempt_4d_6),
    ("4d", "sigmoid last", attempt_4d_7),
    ("4d", "underflows", attempt_4d_8),
    ("4d", "numerator", attempt_4d_9),
    ("5a", None, attempt_5a_1),
    ("5a", None, attempt_5a_2),
    ("5a", None, attempt_5a_3),
    ("5a", "only accepted", attempt_5a_4),
    ("5a", "u not logged", attempt_5a_5),
    ("5a", "stale density", attempt_5a_6),
    ("5a", "records proposals", attempt_5a_7),
    ("5a", "start included", attempt_5a_8),
    ("5a", "step ignored", attempt_5a_9),
    ("5a", "one u", attempt_5a_10),
    ("5a", "uniform steps", attempt_5a_11),
    ("5a", "proposes from the start", attempt_5a_12),
    ("5b", None, attempt_5b_1),
    ("5b", None, attempt_5b_2),
    ("5b", None, attempt_5b_3),
    ("5b", "rejections", attempt_5b_4),
    ("5b", "upward only", attempt_5b_5),
    ("5b", "count", attempt_5b_6),
    ("5b", "percent", attempt_5b_7),
    ("5b", "over n", attempt_5b_8),
    ("5b", "distinct values", attempt_5b_9),
    ("5c", None, attempt_5c_1),
    ("5c", None, attempt_5c_2),
    ("5c", None, attempt_5c_3),
    ("5c", "ddof 0", attempt_5c_4),
    ("5c", "pooled", attempt_5c_5),
    ("5c", "no root K", attempt_5c_6),
    ("5c", "axis", attempt_5c_7),
    ("5c", "root n", attempt_5c_8),
    ("5c", "over K", attempt_5c_9),
    ("5d", None, attempt_5d_1),
    ("5d", None, attempt_5d_2),
    ("5d", None, attempt_5d_3),
    ("5d", "no prior", attempt_5d_4),
    ("5d", "variance 10", attempt_5d_5),
    ("5d", "no half", attempt_5d_6),
    ("5d", "no survivors", attempt_5d_7),
    ("5d", "underflows", attempt_5d_8),
    ("5d", "all five survive", attempt_5d_9),
    ("5d", "prior summed over batch", attempt_5d_10),
    ("5d", "prior for each group", attempt_5d_11),
]
