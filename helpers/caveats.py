"""When an error bar is doubtful, and what cures it. docs/error-bars.md measures these rules.

A rule returns what is wrong, or None. The terms z are each sample's part in the error bar, which
is proportional to sqrt(sum(z**2)).
"""

import math
from typing import Any, NamedTuple

import numpy as np

from helpers.diagnostics import mean_autocovariance, split_r_hat
from helpers.internal.arguments import Array
from helpers.internal.beyond import Beyond

MIN_TERMS = 25
MIN_TERMS_AFTER_LOOKING = 15  # fewer will do once we have looked beyond the samples
MAX_UNSEEN_SHIFT, MAX_UNSEEN_MASS = 0.4, 0.5  # standard errors
MIN_ESS = 200
MAX_R_HAT = 1.1
EARLY_SHARE = 0.02

MORE = "draw ten times as many samples"
HEAVIER = "use a proposal with heavier tails, centred on the target, such as a Student-t with df=1"
CHANGE_VARIABLE = (
    "sample log x or arcsinh x in place of x, or if that is not enough, use importance sampling "
    "from a Student-t with df=1"
)


def all_equal(z: Array) -> str | None:
    return None if z.any() else "Every sample gave the same value, so the error cannot be measured"


def few_terms(z: Array, minimum: int, worth: float = 1.0) -> str | None:
    """Too few of the terms matter. Each is `worth` less than one sample if they are dependent."""
    count = worth * effective_terms(z)
    if count + 1e-9 >= minimum:
        return None
    return (
        f"Too few samples decide this error bar (about {max(1, int(count + 1e-9))} of {z.size:,} "
        f"give most of its size, where {minimum} are wanted)"
    )


def effective_terms(z: Array) -> float:
    """How many of the terms in sum(z**2) matter: n if they are equal, 1 if one dominates."""
    squares = z.ravel() / max(z.max(), -z.min())
    squares *= squares
    return float(squares.sum() ** 2 / (squares @ squares))


def correlated(z: Array) -> str | None:
    """Samples some steps apart are alike, as in a chain, or in several chains interleaved."""
    z = z[: 2**14]
    if (np.diff(z) >= 0).all() or (np.diff(z) <= 0).all():  # merely sorted
        return None
    covariance = mean_autocovariance(z[None])
    lag = 1 + int(covariance[1:].argmax())
    correlation = covariance[lag] / covariance[0]
    if correlation < max(0.1, 5 / len(z) ** 0.5, 8 / effective_terms(z - z.mean())):
        return None
    return (
        f"Samples {lag} apart are correlated ({correlation:.2f}), so this error bar may be far "
        "too small: for a Markov chain, use the .estimate() of its result."
    )


def few_outcomes(accepted: int, rejected: int) -> str | None:
    if min(accepted, rejected) >= MIN_TERMS:
        return None
    return (
        f"With {accepted:,} proposals accepted and {rejected:,} rejected, where {MIN_TERMS} of "
        "each are wanted, this error bar may be too small: make more proposals."
    )


def few_weights(weight_ess: float) -> str | None:
    if weight_ess + 1e-9 >= MIN_TERMS:
        return None
    return f"Too few samples carry the weight (in effect {weight_ess:.0f})"


def unseen_shift(masses: Array, deviations: Array, std_err: float) -> str | None:
    """The target's mass beyond the samples would move the mean, by a good part of its error."""
    known = np.isfinite(deviations)
    shift = abs(masses[known] / (1 + masses.sum()) @ deviations[known])
    if shift <= MAX_UNSEEN_SHIFT * std_err:
        return None
    return "The target has mass where no sample went, enough to move this estimate"


def unseen_mass(excess: float, std_err: float) -> str | None:
    """The same for log Z. A shortfall counts for less, as weights cannot fall below zero."""
    if max(excess, -excess / 3) <= MAX_UNSEEN_MASS * std_err + 1e-10:
        return None
    return "The target differs from the proposal where no sample went, enough to move this estimate"


def never_moved(rates: Array) -> str | None:
    return None if rates.all() else f"{np.sum(rates == 0)} of {len(rates)} chains never moved"


def disagreement(r_hat: float) -> str | None:
    if r_hat <= MAX_R_HAT:
        return None
    return f"The chains, or their two halves, disagree (R-hat is {r_hat:.2f}, above {MAX_R_HAT})"


def low_ess(ess: float) -> str | None:
    if ess >= MIN_ESS:
        return None
    return f"The draws are worth only about {int(ess)} independent samples ({MIN_ESS} are wanted)"


def remembered_start(z: Array, ess: float) -> str | None:
    """A start shared by many short chains leaves a bias that more chains do not average away."""
    n_early = math.ceil(EARLY_SHARE * z.shape[1])
    early_std_err = z.std() / math.sqrt(max(len(z), EARLY_SHARE * ess))
    if abs(z[:, :n_early].mean() - z[:, n_early:].mean()) <= 3 * early_std_err:
        return None
    return "The first draws differ from the rest, so the chains may still remember their start"


def for_independent_samples(z: Array) -> str | None:
    if not (doubt := all_equal(z) or few_terms(z, MIN_TERMS)):
        return correlated(z)
    is_yes_or_no = ((z == z.min()) | (z == z.max())).all()
    if len(z) > 10 * MIN_TERMS and not is_yes_or_no:
        return (
            f"{doubt}: if a rare event decides it, {MORE}. If a heavy tail does, that will not "
            "help: average a log, or use importance sampling from a proposal with heavier tails."
        )
    return f"{doubt}: {MORE}."


def for_weights(z: Array, is_outer: Any, weight_ess: float, unseen: str | None) -> str | None:
    doubt = (
        few_weights(weight_ess) or unseen or all_equal(z) or few_terms(z, MIN_TERMS_AFTER_LOOKING)
    )
    if not doubt:
        return None
    if unseen or z[is_outer] @ z[is_outer] > z @ z / 2:  # the proposal's tails decide the error
        cure = HEAVIER
    elif weight_ess < len(z) / 5:
        cure = "most land where the target is low, so use a narrower proposal, centred on it"
    else:
        cure = MORE
    return f"{doubt}: {cure}."


class Chains(NamedTuple):
    coordinates: Array  # (d, chain, draw)
    rates: Array  # of acceptance, for each chain
    r_hat: float  # of the worst coordinate
    beyond: Beyond


def for_chains(z: Array, ess: float, unseen: str | None, run: Chains) -> str | None:
    doubt = (
        never_moved(run.rates)
        or disagreement(max(run.r_hat, split_r_hat(z) if z.any() else 0))
        or unseen
        or all_equal(z)
        or low_ess(ess)
        or few_terms(z, MIN_TERMS_AFTER_LOOKING, worth=ess / z.size)
    )
    if doubt:
        return f"{doubt}: {_cure_for_chains(run, doubt == unseen)}."
    doubt = remembered_start(z, ess)
    return doubt and f"{doubt}: raise n_warmup tenfold."


def _cure_for_chains(run: Chains, is_unseen: bool) -> str:
    d, rate, beyond = len(run.coordinates), float(run.rates.mean()), run.beyond
    or_fit = ", or pass a fit as step_size" if d > 1 else ""
    # On a normal, steps of s accept at the rate (2 / pi) arctan(2 / s), and s = 2.4 is best.
    factor = 1.2 * math.tan(math.pi / 2 * np.clip(rate, 1e-3, 1 - 1e-3))
    if rate > 0.85:
        return f"the steps are too short, so try a step_size {factor:.0f} times larger{or_fit}"
    if rate < 0.1 or not run.rates.all():
        factor = max(2, factor ** (-1 / d))
        return f"the steps are too long, so try a step_size {factor:.0f} times smaller{or_fit}"

    halves = [half.mean(axis=2) for half in np.array_split(run.coordinates, 2, axis=2)]
    gap, drift = np.ptp(halves[0], axis=1), np.abs(halves[0] - halves[1]).max(axis=1)
    if run.r_hat > MAX_R_HAT and (gap > 5 * drift).any():
        return f"they sit in separate modes, so take steps as long as the gap, {gap.max():.2g}"
    if is_unseen and beyond.mass(beyond.log_p).sum() > 0.02 and beyond.power.max() > 1:
        there = np.array2string(beyond.points[beyond.log_p.argmax()], precision=2)
        return f"start some chains near x = {there}, and take steps long enough to cross to it"
    powers = beyond.power[np.isfinite(beyond.power)]
    if len(powers) > 10 and powers.min() > -10:
        return f"the target's tails are too heavy for a random walk, so {CHANGE_VARIABLE}"
    if is_unseen:
        return f"run ten times longer. If this caveat stays, a tail is heavy: {CHANGE_VARIABLE}"
    return f"run ten times longer{or_fit}"
