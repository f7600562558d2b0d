"""Runs written after the caveat rules were tuned, by a model that had not seen the rules."""

from dataclasses import replace

import numpy as np
from scipy import integrate, special, stats

from helpers import fit_laplace
from tests.benchmarks.more_runs import walked, weighted

DOSES, DEATHS = np.array([[-0.86, -0.3, -0.05, 0.73], [0, 1, 3, 5]])  # five animals at each
ACCIDENTS = np.array([4, 5, 4, 1, 3, 4, 2, 5, 3, 2, 3, 1, 2, 0, 1, 2, 0, 1, 1, 0])
FLASHES = np.array([-4.2, -3.7, 3.4, 4.4])
AR_COV = 0.9 ** abs(np.arange(4) - np.arange(4)[:, None])
AR_PRECISION = np.linalg.inv(AR_COV)


def shaped(name, log_target, start, cov, truth, g, **options):
    run = walked(name, log_target, start, stats.multivariate_normal(cov=cov), truth, g, **options)
    return replace(run, name=run.name.replace("from the Laplace fit", "shaped by a covariance"))


def column(k):
    return lambda w: w[:, k]


def area(f, low, high):
    return integrate.quad(f, low, high, epsabs=0, limit=200)[0]


def bioassay(w):  # a logistic regression, with N(0, 2²) and N(0, 10²) priors
    odds = w[:, :1] + w[:, 1:] * DOSES
    log_prior = -(w[:, 0] ** 2) / 8 - w[:, 1] ** 2 / 200
    return log_prior + odds @ DEATHS - 5 * np.logaddexp(0, odds).sum(axis=1)


def bioassay_truths():  # log Z and the mean slope, by the trapezoid rule
    grid = np.mgrid[-12:12:0.1, -20:70:0.2].reshape(2, -1).T
    density = np.exp(bioassay(grid))
    return np.log(density.sum() * 0.1 * 0.2), density @ grid[:, 1] / density.sum()


def change_point(k):  # k years at one Poisson rate and the rest at another; Exp(1) priors
    years = np.clip(k, 1, 19)
    before = ACCIDENTS.cumsum()[years - 1] + 1
    after = ACCIDENTS.sum() + 2 - before
    log_p = special.gammaln(before) + special.gammaln(after)
    return np.where(
        k == years, log_p - before * np.log(years + 1) - after * np.log(21 - years), -np.inf
    )


def tanks(n):  # five serial numbers, the largest 60, and a flat prior: the mean is 59 × 4 / 3
    m = np.maximum(n, 60)
    return np.where(n >= 60, special.gammaln(m - 4) - special.gammaln(m + 1), -np.inf)


def hemisphere(w):
    return np.where(((w * w).sum(axis=1) < 1) & (w[:, 2] > 0), 0.0, -np.inf)


def chi(df):
    return lambda x: np.where(x > 0, special.xlogy(df - 1, abs(x)) - x * x / 2, -np.inf)


def chi_squared_1(x):
    return np.where(x > 0, -np.log(abs(x)) / 2 - x / 2, -np.inf)


def voigt(x):  # a N(0, 1) prior, and one Cauchy observation at 1.5
    return -x * x / 2 - np.log1p((x - 1.5) ** 2) - np.log(np.pi * np.sqrt(2 * np.pi))


def measurements(n):  # μ and log σ, flat priors, after n values of mean 0 and variance 1
    return lambda w: -n * w[:, 1] - (n - 1 + n * w[:, 0] ** 2) * np.exp(-2 * w[:, 1]) / 2


def autoregression(w):
    return -((w @ AR_PRECISION) * w).sum(axis=1) / 2


def skewed(x):
    return -x * x / 2 + special.log_ndtr(4 * x)


def spectral_line(x):  # 0.95 Laplace(0, 1) + 0.05 Laplace(2, 0.002)
    return np.logaddexp(np.log(0.475) - abs(x), np.log(12.5) - 500 * abs(x - 2))


def early_failures(x):  # lifetimes: 0.9 of mean 1, and 0.1 of mean 0.0005
    return np.where(x > 0, np.logaddexp(np.log(0.9) - x, np.log(200) - 2000 * x), -np.inf)


def kumaraswamy(x):  # a = 2 and b = 0.4, so it is unbounded at 1
    return np.where((x > 0) & (x < 1), np.log(abs(x)) - 0.6 * np.log(abs(1 - x * x)), -np.inf)


def lomax(x):  # shape 2.2, so the mean is 1 / 1.2
    return np.where(x > 0, -3.2 * np.log1p(abs(x)), -np.inf)


def shrinkage(w):  # log τ and four effects N(0, τ²), where τ is Exp(1)
    return -3 * w[:, 0] - np.exp(w[:, 0]) - (w[:, 1:] ** 2).sum(axis=1) * np.exp(-2 * w[:, 0]) / 2


def wave(w):  # x ~ N(0, 1.5²) and y ~ N(2 sin x, 0.15²)
    return -(w[:, 0] ** 2) / 4.5 - (w[:, 1] - 2 * np.sin(w[:, 0])) ** 2 / 0.045


def lighthouse(x):  # a Cauchy location, with scale 0.3 and a flat prior
    return -np.log(0.09 + np.subtract.outer(x, FLASHES) ** 2).sum(axis=-1)


def two_clusters(w):  # 0.75 N((0, 0), I) + 0.25 N((4, 3), 0.4² I)
    near = np.log(0.75) - (w * w).sum(axis=1) / 2
    return np.logaddexp(near, np.log(0.25 / 0.16) - ((w - [4, 3]) ** 2).sum(axis=1) / 0.32)


BIOASSAY_FIT = fit_laplace(bioassay, [0, 5])
BIOASSAY_LOG_Z, SLOPE = bioassay_truths()
YEARS = np.arange(1, 20)
CHANGE = special.softmax(change_point(YEARS)) @ YEARS
LIGHT = area(lambda x: np.exp(lighthouse(x)), -np.inf, np.inf)
EAST = area(lambda x: np.exp(lighthouse(x)), 0, np.inf) / LIGHT
KUMARASWAMY_MEAN = 0.4 * special.beta(1.5, 0.4)
CLAIMS = stats.nbinom(5, 0.4)
WAVE_COV = [[2.25, 1.46], [1.46, 2.0]]  # about the target's own

# fmt: off
RUNS = {
    "Fresh healthy": [
        weighted("a bioassay from the t₄ fit: log Z", bioassay, BIOASSAY_FIT.student_t(4),
                 log_z=BIOASSAY_LOG_Z),
        weighted("a change point from the uniform prior", change_point, stats.randint(1, 20),
                 CHANGE),
        weighted("centroid of a hemisphere from a box", hemisphere,
                 stats.uniform([-1, -1, 0], [2, 2, 1]), 3 / 8, column(2)),
        weighted("75% point of a negative binomial from a geometric", CLAIMS.logpmf,
                 stats.geom(0.12, loc=-1), CLAIMS.ppf(0.75), q=0.75),
        weighted("90% point of a Rayleigh from an exponential", chi(2), stats.expon(0, 1.3),
                 stats.rayleigh.ppf(0.9), q=0.9),
        weighted("one Cauchy datum from the normal prior: log Z", voigt, stats.norm(),
                 log_z=np.log(special.voigt_profile(1.5, 1, 1)), n=2000),
        weighted("χ²(1) from Gamma(0.5) of scale 3", chi_squared_1, stats.gamma(0.5, scale=3), 1),
        walked("slope of a bioassay", bioassay, [0, 5], BIOASSAY_FIT, SLOPE, column(1)),
        walked("σ² after 25 measurements", measurements(25), [0, 0], 0.3, 24 / 22,
               lambda w: np.exp(2 * w[:, 1])),
        walked("Maxwell's mean speed", chi(3), 1, 1.6, np.sqrt(8 / np.pi), n=2000),
        shaped("E[x₁x₄] of an AR(1)", autoregression, np.zeros(4), AR_COV, 0.9**3,
               lambda w: w[:, 0] * w[:, 3], n=2000),
        walked("lower quartile of a skew normal", skewed, 0.5, 1.5, stats.skewnorm.ppf(0.25, 4),
               n=2000, q=0.25),
        walked("median of a Rayleigh in whole thirds", chi(2), 1, 1.5, 3,
               lambda x: np.floor(3 * x), q=0.5),
    ],
    "Fresh risky": [
        weighted("a narrow line on a Laplace background, from a t₃", spectral_line,
                 stats.t(3, 0, 1.2), 0.1),
        weighted("lifetimes with early failures from an exponential: log Z", early_failures,
                 stats.expon(), log_z=0, n=2000),
        weighted("χ²(1) from an exponential", chi_squared_1, stats.expon(0, 2), 1),
        weighted("German tanks from 60 to 200", tanks, stats.randint(60, 201), 59 * 4 / 3),
        weighted("99% point of a negative binomial from Poisson(8)", CLAIMS.logpmf,
                 stats.poisson(8), CLAIMS.ppf(0.99), q=0.99),
        weighted("a bioassay's slope from a tight box", bioassay, stats.uniform([-3, 0], [7, 18]),
                 SLOPE, column(1)),
        weighted("Lomax(2.2) from a lognormal", lomax, stats.lognorm(1.3, scale=0.5), 1 / 1.2),
        weighted("σ after 5 measurements, from the t₄ fit", measurements(5),
                 fit_laplace(measurements(5), [0, 0]).student_t(4), np.sqrt(np.pi / 2),
                 lambda w: np.exp(w[:, 1])),
        weighted("a lighthouse with two modes, from one's t₄ fit: log Z", lighthouse,
                 fit_laplace(lighthouse, -4.0).student_t(4), log_z=np.log(LIGHT)),
        weighted("E[x²] of a wavy ridge from a matched normal", wave,
                 stats.multivariate_normal(cov=WAVE_COV), 2.25, lambda w: w[:, 0] ** 2),
        walked("a narrow line on a Laplace background", spectral_line, 0, 2.5, 0.1, n=2000),
        walked("lifetimes with early failures", early_failures, 1, 1.5, 0.90005, n=2000),
        walked("Kumaraswamy(2, 0.4)", kumaraswamy, 0.5, 0.3, KUMARASWAMY_MEAN, n=2000),
        walked("Lomax(2.2)", lomax, 0.5, 1, 1 / 1.2, n=2000),
        walked("99% point of Lomax(2.2), rounded up", lomax, 0.5, 1.5, 8, np.ceil, n=2000, q=0.99),
        walked("log τ of four centred effects", shrinkage, np.zeros(5), 0.5, -np.euler_gamma,
               column(0), n=2000),
        shaped("E[x²] of a wavy ridge", wave, [0, 0], np.divide(WAVE_COV, 10), 2.25,
               lambda w: w[:, 0] ** 2, n=2000),
        walked("P(x > 0) of a lighthouse with two modes", lighthouse, -4, 1.5, EAST,
               lambda x: x > 0, n=2000),
        shaped("a small second cluster", two_clusters, [0, 0], np.eye(2) / 2, 1, column(0)),
    ],
}
# fmt: on
