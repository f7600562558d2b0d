import numpy as np


def log_z_error(n, panel):
    model, fit = list(n.FITS.values())["ABC".index(panel)]
    return fit.log_z - model.exact.log_z


def curves_agree(n):
    """The mean curves differ by less than the noise, which limits any prediction."""
    both = n.laplace_draws, n.exact_draws
    laplace, exact = (n.NETWORK.predict(draws, n.NETWORK.x).mean(axis=0) for draws in both)
    return abs(laplace - exact).max() < n.NETWORK.NOISE_SD


CLAIMS = {
    "A coin is tossed 2,000 times": lambda n: n.HEADS + n.TAILS == 2000,
    "We compare $K = 6$ models": lambda n: len(n.THETAS) == 6,
    "the prior $P(M_1) = 0.5$": lambda n: n.PRIORS[0] == n.THETAS[0] == 0.5,
    "Bayes' rule now asks for $0/0$": lambda n: not n.numerators.any(),
    "The safe version is right all the way": lambda n: np.ptp(n.safe) < 1e-12,
    "believable but wrong probabilities": lambda n: np.any(
        (abs(n.naive - n.safe) > 0.02) & (n.naive > 0) & (n.naive < 1)
    ),
    "moved to the one or two models nearest": lambda n: (
        n.posterior[np.argsort(abs(n.THETAS - n.HEADS / 2000))[:2]].sum() > 0.5
    ),
    "2,000 tosses easily outweigh that": lambda n: n.posterior[0] < 0.05,
    "The shift recovers the posterior": lambda n: (
        n.as_written == -np.inf and np.allclose(np.exp(n.a - n.shifted), n.special.softmax(n.a))
    ),
    "which gives 1.95 for a true 2": lambda n: round(np.exp(n.lopsided_fit.log_z), 2) == 1.95,
    "A is too big, by 43%": lambda n: round(np.exp(log_z_error(n, "A")), 2) == 1.43,
    "only 6% too small": lambda n: round(np.exp(log_z_error(n, "B")), 2) == 0.94,
    "too small, by a factor of about two": lambda n: 0.45 < np.exp(log_z_error(n, "C")) < 0.55,
    "odds of 15 to 1 for temperature, or slight odds against it": lambda n: (
        round(float(n.factors[0][1])) == 15 and 0.5 < float(n.factors[-1][1]) < 1
    ),
    "misses about half of $p(D)$ at every width": lambda n: np.allclose(
        np.exp(n.by_laplace - n.by_grid), 0.5, atol=0.1
    ),
    "barely moves the maximum": lambda n: abs(n.by_laplace.argmax() - n.by_grid.argmax()) <= 1,
    "Near 1, the size of the true weights": lambda n: 0.5 < n.widths[n.by_grid.argmax()] < 2,
    "one predicts about as well as two": curves_agree,
}
