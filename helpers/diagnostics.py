"""How much a Markov chain has learned: autocorrelation, effective sample size and R-hat.

The split-chain estimators are those of Gelman et al., Bayesian Data Analysis (3rd edition,
chapter 11), with Geyer's (1992) rule for where to stop adding up autocorrelations.
"""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from helpers.internal.arguments import Array, as_finite
from helpers.internal.rounding import in_safe_units

MIN_DRAWS = 4


def autocorrelation(chain: ArrayLike) -> Array:
    """The correlation between draws 0, 1, 2, ... steps apart; shape (draw,).

    Several chains, shape (chain, draw), are averaged. A constant chain gives 1 at every lag.

    >>> autocorrelation([1, -1, 1, -1]).round(2)
    array([ 1.  , -0.75,  0.5 , -0.25])
    """
    z = _as_chains(chain)
    if (z == z[:, :1]).all():
        return np.ones(z.shape[1])
    covariance = mean_autocovariance(z)
    return covariance / covariance[0]


def ess(chains: ArrayLike) -> float:
    """How many independent samples would estimate the mean as well as these chains do.

    `chains` has shape (draw,) or (chain, draw). Draws that are all equal count as one.
    """
    return split_ess(_as_chains(chains))


def r_hat(chains: ArrayLike) -> float:
    """The spread of all the draws, over the spread within half a chain: near 1 if they agree.

    `chains` has shape (draw,) or (chain, draw). Chains that never move give infinity.

    >>> round(r_hat(range(1, 101)), 2)
    2.62
    """
    return split_r_hat(_as_chains(chains))


def _halves(chains: Array) -> tuple[Array, Array]:
    """Comparing the halves of each chain exposes drift, even in a single chain."""
    n = chains.shape[1] // 2
    return chains[:, :n], chains[:, -n:]


def _variances(chains: Array) -> tuple[float, float]:
    """The variance within a half chain, and an estimate of the target's that includes between."""
    halves = _halves(chains)
    n = halves[0].shape[1]
    within = float(np.mean([(half - half[:, :1]).var(axis=1, ddof=1) for half in halves]))
    between = float(np.var([half.mean(axis=1) for half in halves], ddof=1))
    return within, within * (n - 1) / n + between


def split_r_hat(chains: Array) -> float:
    """r_hat, for (chain, draw) values that are already checked."""
    within, overall = _variances(chains)
    return math.sqrt(overall / within) if within else math.inf


def split_ess(chains: Array) -> float:
    """ess, for (chain, draw) values that are already checked."""
    within, overall = _variances(chains)
    if within == 0:
        return float(len(np.unique(chains[:, 0])))
    halves = _halves(chains)
    n_draws = 2 * halves[0].size
    rho = 1 - (within - mean_autocovariance(*halves)) / overall
    tau = 1 + 2 * _before_the_noise(rho).sum()  # tau = 1 + 2 (rho_1 + rho_2 + ...)
    return float(n_draws / max(tau, 1 / math.log10(n_draws)))


def _before_the_noise(rho: Array) -> Array:
    """The terms of rho_1 + rho_2 + ... that are worth adding, in pairs.

    In truth the pairs are positive and falling. Where they stop being positive, noise is left.
    """
    rho[0] = 1
    pairs = rho[: 2 * max(1, (len(rho) - 1) // 2)].reshape(-1, 2).sum(axis=1)
    stop = int(np.argmax(pairs <= 0)) if pairs.min() <= 0 else len(pairs) - 1
    # The first pair holds rho_0, so -1 takes it out. Half of the next term allows for the rest.
    return np.r_[-1, np.minimum.accumulate(pairs[:stop]), max(rho[2 * stop], 0) / 2]


def tail_ess(chains: Array) -> float:
    """The smaller ESS of lying in the lowest 5%, or the highest (Vehtari et al., 2021)."""
    n_chains, n_draws = chains.shape
    block = max(1, min(chains.size // 2**12, n_draws // 16))  # averaging blocks first is quicker
    low, high = np.quantile(chains[:, ::block], [0.05, 0.95])
    found = []
    for is_outer in chains <= low, chains >= high:
        shares = is_outer[:, n_draws % block :].reshape(n_chains, -1, block).mean(axis=2)
        variance = shares.mean() * (1 - shares.mean())  # of one draw
        found.append(split_ess(shares) * variance / shares.var() if shares.var() else 1.0)
    return min(found)


def mean_autocovariance(*groups: Array) -> Array:
    """The autocovariance at every lag, by FFT, averaged over all the chains in all the groups."""
    n = groups[0].shape[1]
    padded = fft.next_fast_len(2 * n, real=True)  # the zeros stop the end wrapping round
    power = np.zeros(padded // 2 + 1)
    rows = max(1, 2**16 // padded)  # a few chains at a time, to bound the memory
    for chains in (group[k : k + rows] for group in groups for k in range(0, len(group), rows)):
        amplitude = np.abs(fft.rfft(chains - chains.mean(axis=1, keepdims=True), padded))
        power += np.einsum("ij,ij->j", amplitude, amplitude)
        del amplitude  # or a long chain's would still be held during the next FFT
    return fft.irfft(power, padded)[:n] / sum(group.size for group in groups)


def _as_chains(chains: ArrayLike) -> Array:
    values = np.atleast_2d(as_finite(chains, "chains"))
    if values.ndim > 2 or len(values) == 0 or values.shape[1] < MIN_DRAWS:
        raise ValueError(
            f"chains must have shape (draw,) or (chain, draw), with at least {MIN_DRAWS} draws, "
            f"not {np.shape(chains)}. For a vector, pass one coordinate: samples[..., 0]."
        )
    if _runs_down_columns(values[:1000, :100]):
        repeats = values[1:] == values[:-1]
        is_vector = repeats.any() and (repeats == repeats[:, :1]).all()  # rejected all together
        fix = "one coordinate, as in chains[:, 0]" if is_vector else "chains.T"
        raise ValueError(f"chains must have a row for each chain, but time runs down: pass {fix}.")
    return in_safe_units(values)[2]


def _runs_down_columns(values: Array) -> bool:
    """Whether draws are nearer their neighbours below than those beside them, beyond chance."""
    here = values[:-1, :-1]
    down, right, diagonal = (
        np.abs(there - here) for there in (values[1:, :-1], values[:-1, 1:], values[1:, 1:])
    )
    return all(np.sign(other - down).sum() > 6 * here.size**0.5 for other in (right, diagonal))
