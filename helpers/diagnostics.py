"""How much a Markov chain has learned: autocorrelation, effective sample size and R-hat.

The split-chain estimators are those of Gelman et al., Bayesian Data Analysis (3rd edition,
chapter 11), with Geyer's (1992) rule for where to stop adding up autocorrelations.
"""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from helpers.internal.arguments import Array
from helpers.internal.chain_arrays import as_chains

TAIL_SHARE = 0.05
# tail_ess averages blocks of draws first, which is quicker, but keeps this many blocks:
MIN_BLOCKS_IN_ALL = 2**12
MIN_BLOCKS_IN_A_CHAIN = 16
NUMBERS_PER_FFT = 2**16  # a few chains at a time, to bound the memory


def autocorrelation(chain: ArrayLike) -> Array:
    """The correlation between draws 0, 1, 2, ... steps apart; shape (draw,).

    Several chains, shape (chain, draw), are averaged. A constant chain gives 1 at every lag.

    >>> autocorrelation([1, -1, 1, -1]).round(2)
    array([ 1.  , -0.75,  0.5 , -0.25])
    """
    chains = as_chains(chain)
    if (chains == chains[:, :1]).all():
        return np.ones(chains.shape[1])
    covariance = mean_autocovariance(chains)
    return covariance / covariance[0]


def ess(chains: ArrayLike) -> float:
    """How many independent samples would estimate the mean as well as these chains do.

    `chains` has shape (draw,) or (chain, draw). Draws that are all equal count as one.
    """
    return split_ess(as_chains(chains))


def r_hat(chains: ArrayLike) -> float:
    """The spread of all the draws, over the spread within half a chain: near 1 if they agree.

    `chains` has shape (draw,) or (chain, draw). Chains that never move give infinity.

    >>> round(r_hat(range(1, 101)), 2)
    2.62
    """
    return split_r_hat(as_chains(chains))


def _halves(chains: Array) -> tuple[Array, Array]:
    """Comparing the halves of each chain exposes drift, even in a single chain."""
    n = chains.shape[1] // 2
    return chains[:, :n], chains[:, -n:]


def _variances(chains: Array) -> tuple[float, float]:
    """The variance within a half chain, and an estimate of the target's that includes between."""
    halves = _halves(chains)
    n = halves[0].shape[1]
    variances, means = [], []
    for half in halves:
        # Measuring from the first draw makes the variance of a constant chain exactly zero.
        variances.append((half - half[:, :1]).var(axis=1, ddof=1))
        means.append(half.mean(axis=1))
    within = float(np.mean(variances))
    between = float(np.var(means, ddof=1))
    return within, within * (n - 1) / n + between


def split_r_hat(chains: Array) -> float:
    """r_hat, for (chain, draw) values that are already checked."""
    within, overall = _variances(chains)
    if within == 0:
        return math.inf
    return math.sqrt(overall / within)


def split_ess(chains: Array) -> float:
    """ess, for (chain, draw) values that are already checked."""
    within, overall = _variances(chains)
    if within == 0:
        return float(len(np.unique(chains[:, 0])))
    first, second = _halves(chains)
    n_draws = first.size + second.size
    # The correlation at each lag. Chains that disagree raise `overall`, and so raise this too.
    rho = 1 - (within - mean_autocovariance(first, second)) / overall
    rho[0] = 1
    smallest_tau = 1 / math.log10(n_draws)  # noise could otherwise make it zero
    return float(n_draws / max(_autocorrelation_time(rho), smallest_tau))


def _autocorrelation_time(rho: Array) -> float:
    """tau = 1 + 2 (rho_1 + rho_2 + ...), added up only until noise takes over.

    In truth the pairs rho_0 + rho_1, rho_2 + rho_3, ... are positive and falling. So we stop at
    the first that is not positive, and let none be larger than the one before.
    """
    n_pairs = max(1, (len(rho) - 1) // 2)
    pairs = rho[: 2 * n_pairs].reshape(n_pairs, 2).sum(axis=1)
    is_noise = pairs <= 0
    stop = int(is_noise.argmax()) if is_noise.any() else n_pairs - 1
    total = np.minimum.accumulate(pairs[:stop]).sum() - rho[0]
    total += max(rho[2 * stop], 0) / 2  # half of the next term allows for the rest
    return 1 + 2 * total


def tail_ess(chains: Array) -> float:
    """The smaller ESS of lying in the lowest 5%, or the highest (Vehtari et al., 2021)."""
    n_draws = chains.shape[1]
    block = min(chains.size // MIN_BLOCKS_IN_ALL, n_draws // MIN_BLOCKS_IN_A_CHAIN)
    block = max(1, block)
    low, high = np.quantile(chains[:, ::block], [TAIL_SHARE, 1 - TAIL_SHARE])
    return min(_ess_of_a_share(chains <= low, block), _ess_of_a_share(chains >= high, block))


def _ess_of_a_share(is_counted: Array, block: int) -> float:
    """The ESS of (chain, draw) truth values, from their averages over blocks of draws."""
    n_chains, n_draws = is_counted.shape
    whole_blocks = is_counted[:, n_draws % block :].reshape(n_chains, -1, block)
    shares = whole_blocks.mean(axis=2)
    if shares.var() == 0:
        return 1.0
    variance_of_one_draw = shares.mean() * (1 - shares.mean())
    return split_ess(shares) * variance_of_one_draw / shares.var()


def mean_autocovariance(*groups: Array) -> Array:
    """The autocovariance at every lag, by FFT, averaged over all the chains in all the groups."""
    n_draws = groups[0].shape[1]
    length = fft.next_fast_len(2 * n_draws, real=True)  # added zeros stop the end wrapping round
    chains_at_once = max(1, NUMBERS_PER_FFT // length)
    power = np.zeros(length // 2 + 1)
    for group in groups:
        for start in range(0, len(group), chains_at_once):
            power += _total_power(group[start : start + chains_at_once], length)
    n_values = sum(group.size for group in groups)
    return fft.irfft(power, length)[:n_draws] / n_values


def _total_power(chains: Array, length: int) -> Array:
    """The squared amplitude at each frequency, added up over the chains."""
    amplitudes = np.abs(fft.rfft(chains - chains.mean(axis=1, keepdims=True), length))
    return np.einsum("ij,ij->j", amplitudes, amplitudes)  # sums the squares without storing them
