"""More experiments that were in view when the caveat rules were tuned, on varied models."""

import numpy as np
from scipy import integrate, special, stats

from helpers import fit_laplace, importance_sample, metropolis
from tests.benchmarks.run import Run

COUNTS = np.array([12, 7, 20, 5])
EFFECTS = np.array([28, 8, -3, 7, -1, 1, 18, 12])  # the eight schools
VARIANCES = np.array([15, 10, 16, 11, 9, 11, 10, 18]) ** 2


def weighted(name, log_target, proposal, truth=None, g=None, n=4000, **asked):
    def sample(rng):
        return importance_sample(log_target, proposal, n, rng=rng)

    return Run(f"Importance, {name}, S = {n:,}", sample, truth, g, repeats=1000, **asked)


def walked(name, log_target, start, step, truth, g=None, n=1500, q=None):
    def sample(rng):
        return metropolis(log_target, start, n, step, rng=rng)

    steps = f"step {step:g}" if np.isscalar(step) else "steps from the Laplace fit"
    return Run(f"Metropolis, {name}, 8 × {n:,}, {steps}", sample, truth, g, repeats=300, q=q)


def average(g, density, low, high):
    total = integrate.quad(lambda x: g(x) * density(x), low, high, epsabs=0)[0]
    return total / integrate.quad(density, low, high, epsabs=0)[0]


def positive(log_density):
    return lambda x: np.where(x > 0, log_density(abs(x)), -np.inf)


def beta(a, b):
    return positive(
        lambda x: np.where(x < 1, np.log(x ** (a - 1) * abs(1 - x) ** (b - 1)), -np.inf)
    )


def von_mises(x):
    return np.where(abs(x) <= np.pi, 2 * np.cos(x), -np.inf)


def spike(x):  # 0.8 N(1, 1) + 0.2 N(0, 0.001²)
    return np.logaddexp(np.log(0.8) - (x - 1) ** 2 / 2, np.log(200) - (1000 * x) ** 2 / 2)


def curved(w):  # x ~ N(0, 1) and y ~ N(x², 0.5²)
    return -(w[:, 0] ** 2) / 2 - 2 * (w[:, 1] - w[:, 0] ** 2) ** 2


def funnel(w):  # v ~ N(0, 1.5²) and x ~ N(0, exp(v))
    return -(w[:, 0] ** 2) / 4.5 - w[:, 0] / 2 - w[:, 1] ** 2 * np.exp(-w[:, 0]) / 2


def squares(w):
    return (w * w).sum(axis=1)


def first(w):
    return w[:, 0]


def gumbel(x):
    return -x - np.exp(-x)


def logistics(w):
    return -2 * np.logaddexp(w / 2, -w / 2).sum(axis=1)


def log_odds(w):  # a Dirichlet(COUNTS), as log odds against the last category
    return w @ COUNTS[:3] - COUNTS.sum() * np.log1p(np.exp(w).sum(axis=1))


def ring(w):
    return -(((np.hypot(w[:, 0], w[:, 1]) - 3) / 0.2) ** 2) / 2


def wells(x):
    return -4 * (x * x - 1) ** 2 + 0.7 * x


def three_modes(x):  # unit logistics: 0.7 at 0, 0.2 at 14 and 0.1 at -20
    return np.log(np.cosh((x[:, None] - [0, 14, -20]) / 2) ** -2 @ [0.7, 0.2, 0.1] / 4)


def product(w):  # 60 successes in 200 trials with chance ab, and uniform priors
    p = w[:, 0] * w[:, 1]
    inside = ((w > 0) & (w < 1)).all(axis=1)
    return np.where(inside, 60 * np.log(abs(p)) + 140 * np.log(abs(1 - p)), -np.inf)


def schools(w):  # w is τ, μ and the effects; τ is half-normal with scale 10, and μ is flat
    tau, mu, theta = abs(w[:, :1]), w[:, 1:2], w[:, 2:]
    squares = (((theta - mu) / tau) ** 2 + (EFFECTS - theta) ** 2 / VARIANCES).sum(axis=1)
    return np.where(w[:, 0] > 0, -squares / 2 - 8 * np.log(tau[:, 0]) - w[:, 0] ** 2 / 200, -np.inf)


def schools_marginal(tau):
    p = 1 / (VARIANCES + tau**2)
    squares = p @ (EFFECTS - p @ EFFECTS / p.sum()) ** 2
    return np.sqrt(p.prod() / p.sum()) * np.exp(-squares / 2 - tau**2 / 200)


weibull = positive(lambda x: -np.log(x) / 2 - np.sqrt(x))
wald = positive(lambda x: -1.5 * np.log(x) - (x - 1) ** 2 / (2 * x))
log_logistic = positive(lambda x: 1.5 * np.log(x) - 2 * np.log1p(x**2.5))

ODDS_FIT = fit_laplace(log_odds, np.zeros(3))
FIT_5, FIT_10 = (fit_laplace(logistics, np.zeros(d)) for d in (5, 10))
MODE_FIT = fit_laplace(three_modes, 0.0)
ODDS_LOG_Z = special.gammaln(COUNTS).sum() - special.gammaln(COUNTS.sum())
ODDS_MEAN = special.digamma(COUNTS[0]) - special.digamma(COUNTS[3])
WELLS_MEAN = average(lambda x: x, lambda x: np.exp(wells(x)), -4, 4)
SCHOOLS_TAU = average(lambda tau: tau, schools_marginal, 0, 100)
PRODUCT_MEAN = (140 + 1) / 202 / (special.digamma(202) - special.digamma(61))
UNIFORM = stats.uniform()

# fmt: off
RUNS = {
    "Healthy": [
        weighted("a coin after 7 heads in 20, from the prior", beta(8, 14), UNIFORM, 8 / 22),
        weighted("a Dirichlet's log odds from the t₄ fit: log Z", log_odds, ODDS_FIT.student_t(4),
                 log_z=ODDS_LOG_Z),
        weighted("a Gumbel from a wide logistic: 90% point", gumbel, stats.logistic(0.5, 1.5),
                 stats.gumbel_r.ppf(0.9), q=0.9),
        weighted("E[cos x] of a von Mises from a uniform", von_mises,
                 stats.uniform(-np.pi, 2 * np.pi), special.i1(2) / special.i0(2), np.cos, n=1000),
        weighted("5 logistics from the t₄ fit: log Z", logistics, FIT_5.student_t(4), log_z=0),
        walked("a coin after 7 heads in 20", beta(8, 14), 0.5, 0.25, 8 / 22),
        walked("median of a Gumbel", gumbel, 0, 2.5, -np.log(np.log(2)), n=2000, q=0.5),
        walked("a Dirichlet's log odds", log_odds, np.zeros(3), ODDS_FIT, ODDS_MEAN, first),
        walked("E[x²] of exp(−x⁴)", lambda x: -(x**4), 0, 1.5,
               special.gamma(0.75) / special.gamma(0.25), np.square, n=2000),
        walked("P(x > 0) of 2 logistics", logistics, [1, -1], 3, 0.5, lambda w: w[:, 0] > 0),
        weighted("Poisson(4) from a geometric", stats.poisson(4).logpmf, stats.geom(0.25, loc=-1),
                 4),
    ],
    "Fine": [
        weighted("E[x·x] of a 20-D normal from sd 1.3", lambda w: -squares(w) / 2,
                 stats.multivariate_normal(np.zeros(20), 1.69), 20, squares),
    ],
    "Unhealthy": [
        weighted("a Gumbel from the Laplace fit", gumbel, fit_laplace(gumbel, 0.0), np.euler_gamma),
        weighted("10 logistics from the Laplace fit: log Z", logistics, FIT_10, log_z=0),
        weighted("a coin after 2 heads in 500, from the prior", beta(3, 499), UNIFORM, 3 / 502,
                 n=1000),
        weighted("Weibull(0.5) from an exponential of mean 2", weibull, stats.expon(0, 2), 2),
        weighted("three unequal modes from one's t₄ fit: log Z", three_modes,
                 MODE_FIT.student_t(4), log_z=0),
        weighted("a Wald from Uniform(0, 6): 97.5% point", wald, stats.uniform(0, 6),
                 stats.wald.ppf(0.975), q=0.975),
        weighted("Beta(0.4, 3) from a uniform: log Z", beta(0.4, 3), UNIFORM,
                 log_z=special.betaln(0.4, 3)),
        weighted("E[x] of a ring from N((1, 0), I)", ring, stats.multivariate_normal([1, 0]), 0,
                 first),
        weighted("a Dirichlet's log odds from N(0, 3² I)", log_odds,
                 stats.multivariate_normal(np.zeros(3), 9), ODDS_MEAN, first),
        weighted("log-logistic(2.5) from a half-Cauchy", log_logistic, stats.halfcauchy(),
                 1 / np.sinc(0.4)),
        walked("τ of the eight schools, centred", schools, [5, 8, *EFFECTS / 2], 2, SCHOOLS_TAU,
               first, n=1000),
        walked("E[x] of a ring", ring, [3, 0], 0.5, 0, first),
        walked("a tilted double well", wells, -1, 0.4, WELLS_MEAN, n=2000),
        walked("a, when only ab is identified", product, [0.5, 0.5], 0.05, PRODUCT_MEAN, first,
               n=1000),
        walked("mean of log-logistic(2.5)", log_logistic, 1, 1.5, 1 / np.sinc(0.4)),
        walked("95% point of Weibull(0.5)", weibull, 1, 2, np.log(20) ** 2, n=2000, q=0.95),
        walked("mean of Beta(0.4, 3)", beta(0.4, 3), 0.5, 0.2, 0.4 / 3.4),
        walked("E[x²] of 10 logistics", logistics, np.zeros(10), FIT_10, np.pi**2 / 3,
               lambda w: w[:, 0] ** 2),
        walked("three unequal modes", three_modes, 0, 4, 0.8),
        walked("2.5% point of a Wald", wald, 3, 1, stats.wald.ppf(0.025), q=0.025),
        walked("0.8 N(1, 1) + 0.2 N(0, 0.001²)", spike, 1, 2.4, 0.8, n=2000),
        walked("E[y] of a banana", curved, [0, 0], 1, 1, lambda w: w[:, 1], n=3000),
        walked("E[x²] of a funnel", funnel, [0, 0], 1.5, np.exp(1.125), lambda w: w[:, 1] ** 2,
               n=3000),
        walked("84% point of ceil(x) of a normal", lambda x: -x * x / 2, 0, 2.4, 1, np.ceil,
               q=0.84),
        weighted("E[x²] of a funnel from N(0, 3² I)", funnel, stats.multivariate_normal([0, 0], 9),
                 np.exp(1.125), lambda w: w[:, 1] ** 2),
        weighted("mean of Beta(0.3, 2) from a uniform", beta(0.3, 2), UNIFORM, 0.3 / 2.3),
        weighted("Beta(0.5, 0.5) from a uniform: log Z", beta(0.5, 0.5), UNIFORM,
                 log_z=np.log(np.pi)),
        weighted("E[log x] of Beta(0.6, 2) from a uniform", beta(0.6, 2), UNIFORM,
                 special.digamma(0.6) - special.digamma(2.6), np.log),
        weighted("Poisson(4) from 0 to 10", stats.poisson(4).logpmf, stats.randint(0, 11), 4),
    ],
}
# fmt: on
