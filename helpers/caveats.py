"""When an error bar is doubtful. docs/error-bars.md lists these rules, and their limits.

A rule takes plain numbers and arrays, and returns what is wrong, or None. The functions named
`for_...` apply the rules in turn, and add what to try from `advice.py`.

Many rules look at `terms`: each sample's part in the error bar, whose size is proportional to
sqrt(sum(terms**2)). For a plain average, a term is a value minus the mean.
"""

import math
from typing import Any

import numpy as np
from scipy import special

from helpers import advice
from helpers.internal.arguments import Array
from helpers.internal.correlation import batch_variance_ratio, is_sorted, strongest_correlation
from helpers.internal.facts import ChainFacts, WeightFacts

MIN_TERMS = 25
MIN_TERMS_AFTER_LOOKING = 15  # fewer will do once we have looked beyond the samples
MAX_UNSEEN_SHIFT = 0.4  # standard errors of a mean
MAX_UNSEEN_MASS = 0.5  # standard errors of log Z
MAX_UNSEEN_SHORTFALL = 1.5  # more, because weights cannot fall below zero
MIN_CORRELATION = 0.1
N_BATCHES = 100
MIN_BATCHES = 10
MIN_BATCH_SIZE = 20
FALSE_DRIFT_RATE = 0.002

# Weights have a spike if their effective number is large, yet few terms matter and they rise fast.
SPIKE_MIN_WEIGHT_ESS = 100
SPIKE_MAX_TERMS = 50
N_HEAVIEST = 30
MAX_TAIL_INDEX = 0.4

MIN_ESS = 200
MIN_TAIL_ESS = 400
MAX_R_HAT = 1.1
MAX_STAY = 4  # times the longest that chance would give
EARLY_SHARE = 0.02
MAX_EARLY_GAP = 3  # standard errors


def for_independent_samples(terms: Array) -> str | None:
    doubt = few_terms(terms)
    if doubt:
        return f"{doubt}: {advice.for_few_terms(terms)}."
    if is_sorted(terms):
        return None
    doubt = first_of(correlated(terms), drifting(terms))
    if doubt:
        return f"{doubt}, so this error bar may be far too small: {advice.USE_THE_CHAIN}."
    return None


def for_rejection(unseen: str | None, usual: str | None) -> str | None:
    """A doubt about the target's mass above the envelope comes before the `usual` caveat."""
    if unseen:
        return f"{unseen}: use a proposal that reaches there."
    return usual


def for_acceptance_rate(n_accepted: int, n_rejected: int) -> str | None:
    """A share is poorly known unless both outcomes have been seen often."""
    if min(n_accepted, n_rejected) >= MIN_TERMS:
        return None
    if n_accepted <= n_rejected:
        too_few = f"{n_accepted} proposals accepted"
    else:
        too_few = f"{n_rejected} proposals rejected"
    return f"With {too_few}, this bar may be too small: make more proposals."


def for_weights(terms: Array, unseen: str | None, facts: WeightFacts) -> str | None:
    """`unseen` is any doubt about mass where no sample went."""
    if facts.mirror is not None and not unseen and not few_weights(facts.weight_ess):
        return f"{mirror_image(facts.mirror)}, {advice.COVER_BOTH}."
    doubt = first_of(few_weights(facts.weight_ess), unseen, few_terms(terms, facts.has_looked))
    tails_decide = unseen is not None or facts.heaviest_is_outermost
    if not tails_decide and has_spike(terms, facts.weights, facts.weight_ess):
        return "The heaviest weights rise steeply, as at a spike: make more proposals land there."
    if doubt is None:
        return None
    return f"{doubt}: {advice.for_weights(facts, len(terms), tails_decide)}."


def for_equal_weights(unseen: str | None, facts: WeightFacts) -> str | None:
    """These give log Z with no error, which we believe only after looking beyond the samples."""
    n = len(facts.weights)
    if facts.has_looked:
        return for_weights(np.ones(n), unseen, facts)  # every sample counts, and counts alike
    return for_weights(np.zeros(n), unseen, facts)  # there is no spread to measure


def for_chains(terms: Array, ess: float, unseen: str | None, facts: ChainFacts) -> str | None:
    """`terms` has shape (chain, draw), and `ess` is their effective sample size."""
    apart = disagreement(facts.r_hat)
    stuck = long_stay(facts.longest_stay, facts.mean_stay, facts.n_stays)
    doubt = first_of(
        never_moved(facts.n_still, facts.n_chains),
        apart,
        unseen,
        low_ess(terms, ess),
        stuck,
        seldom_in_tails(facts.tail_ess),
        few_terms(terms, facts.has_looked, worth=ess / terms.size),
    )
    if doubt:
        cure = advice.for_chains(
            facts, disagree=bool(apart), missed_mass=doubt == unseen, got_stuck=bool(stuck)
        )
        return f"{doubt}: {cure}."
    if facts.mirror is not None:
        return f"{mirror_image(facts.mirror)}, {advice.START_THERE}."
    doubt = remembered_start(terms, ess)
    if doubt:
        return f"{doubt}: raise n_warmup tenfold."
    return None


def for_all_entries(entry_caveats: Any) -> str | None:
    """One caveat for an array of estimates, which quotes the first doubtful entry's."""
    doubtful = np.argwhere(entry_caveats)
    if len(doubtful) == 0:
        return None
    first = tuple(doubtful[0])
    caveat = entry_caveats[first]
    if entry_caveats.size == 1:
        return caveat
    which = ", ".join(str(index) for index in first)
    if len(doubtful) > 1:
        which += f" (and {len(doubtful) - 1} more)"
    return f"For entry {which}, {caveat[0].lower()}{caveat[1:]}"


def first_of(*doubts: str | None) -> str | None:
    for doubt in doubts:
        if doubt:
            return doubt
    return None


# Rules for any average


def few_terms(terms: Array, has_looked: bool = False, worth: float = 1.0) -> str | None:
    """Too few of the terms matter. Each is `worth` less than one sample if they are dependent."""
    if not terms.any():
        return "Every sample gave the same value, so the error cannot be measured"
    count = whole_count(worth * effective_terms(terms))
    wanted = MIN_TERMS_AFTER_LOOKING if has_looked else MIN_TERMS
    if count >= wanted:
        return None
    return (
        f"Too few samples decide this error bar (about {count} of {terms.size:,} give most of "
        f"its size, where {wanted} are wanted)"
    )


def effective_terms(terms: Array) -> float:
    """How many of the terms in sum(terms**2) matter: n if they are equal, 1 if one dominates."""
    largest = max(terms.max(), -terms.min())
    squares = terms.ravel() / largest
    squares *= squares
    return float(squares.sum() ** 2 / (squares @ squares))


def whole_count(count: float) -> int:
    """Round down, but not below 1, and not for a rounding error."""
    return max(1, int(count + 1e-9))


def correlated(terms: Array) -> str | None:
    """Samples some steps apart are alike, as in a chain, or in several chains interleaved."""
    peak = strongest_correlation(terms)
    # Among so many lags, chance alone gives about 4 / sqrt(n), or more if a few terms dominate.
    by_chance = max(5 / math.sqrt(peak.n_lags), 8 / effective_terms(terms[: peak.n_lags]))
    if peak.correlation < max(MIN_CORRELATION, by_chance):
        return None
    return f"Samples {peak.lag()} apart are correlated ({peak.correlation:.2f})"


def drifting(terms: Array) -> str | None:
    """Batches of samples differ more than they should, as under a weak but lasting correlation."""
    n_batches = min(N_BATCHES, len(terms) // MIN_BATCH_SIZE)
    if n_batches < MIN_BATCHES:
        return None
    ratio = batch_variance_ratio(terms, n_batches)
    degrees = n_batches - 1
    if ratio * degrees <= special.chdtri(degrees, FALSE_DRIFT_RATE):  # a point of the chi-squared
        return None
    return (
        "Nearby samples are correlated (the means of successive batches vary "
        f"{ratio:.1f} times as much as independent ones would)"
    )


def too_far_out(q: float, quantile: float, values: Array) -> str | None:
    """Hardly any samples lie past a quantile, and hardly any would be expected to."""
    is_past = values > quantile if q > 0.5 else values < quantile
    n_expected = min(q, 1 - q) * len(values)
    if is_past.sum() > 1 or n_expected > 2:
        return None
    return f"q = {q} is beyond the samples, and this is only their edge: draw more out there."


# Rules for mass where no sample went. Each mass is relative to what the samples cover, and `peak`
# is where the target is highest out there.


def unseen_shift(peak: Array, masses: Array, deviations: Array, std_err: float) -> str | None:
    """Mass beyond the samples would move a mean. `deviations` are g - mean where the masses are."""
    is_known = np.isfinite(deviations)
    shares = masses / (1 + masses.sum())
    shift = shares[is_known] @ deviations[is_known]
    if abs(shift) <= MAX_UNSEEN_SHIFT * std_err:
        return None
    return mass_near(peak)


def unseen_mass(peak: Array, masses: Array, expected_mass: float, std_err: float) -> str | None:
    """The mass beyond the samples is not what the run took it to be, which would move log Z."""
    excess = masses.sum() - expected_mass
    rounding = 1e-10
    if excess > MAX_UNSEEN_MASS * std_err + rounding:
        return mass_near(peak)
    if -excess > MAX_UNSEEN_SHORTFALL * std_err + rounding:
        return "The target falls below the proposal where no sample went, enough to move log Z"
    return None


def mass_near(point: Array) -> str:
    return (
        f"The target has mass near x = {advice.place(point)}, where no sample went, enough to move "
        "this estimate. If your model rules such values out, make log_target return -inf there. "
        "If it allows them"
    )


def mirror_image(point: Array) -> str:
    return (
        f"The target has mass near x = {advice.place(point)}, a mirror image of the samples, where "
        "none went. If that only relabels the same model, or your model rules it out, make "
        "log_target return -inf there. If not"
    )


# Rules for importance weights


def few_weights(weight_ess: float) -> str | None:
    count = whole_count(weight_ess)
    if count >= MIN_TERMS:
        return None
    return f"Too few samples carry the weight (about {count}, where {MIN_TERMS} are wanted)"


def has_spike(terms: Array, weights: Array, weight_ess: float) -> bool:
    if weight_ess <= SPIKE_MIN_WEIGHT_ESS or not terms.any():
        return False
    return effective_terms(terms) < SPIKE_MAX_TERMS and tail_index(weights) > MAX_TAIL_INDEX


def tail_index(weights: Array) -> float:
    """How steeply the heaviest weights rise (Hill, 1975). Above 1/2, the variance is infinite."""
    n_lighter = len(weights) - N_HEAVIEST
    ordered = np.partition(weights, n_lighter - 1)
    next_heaviest = ordered[n_lighter - 1]
    return float(np.log(ordered[n_lighter:] / next_heaviest).mean())


# Rules for chains


def never_moved(n_still: int, n_chains: int) -> str | None:
    if n_still == 0:
        return None
    return f"{n_still} of {n_chains} chains never moved"


def disagreement(r_hat: float) -> str | None:
    if r_hat <= MAX_R_HAT:
        return None
    return f"The chains, or their two halves, disagree (R-hat is {r_hat:.2f}, above {MAX_R_HAT})"


def low_ess(terms: Array, ess: float) -> str | None:
    count = whole_count(ess)
    if count >= MIN_ESS or not terms.any():  # `few_terms` says more about equal values
        return None
    return (
        f"The draws are too alike (they are worth only about {count} independent samples, "
        f"where {MIN_ESS} are wanted)"
    )


def long_stay(longest: int, mean: float, n_stays: int) -> str | None:
    """The longest of n stays is about log n times their mean, unless the target has a spike."""
    if longest <= MAX_STAY * mean * math.log(1 + n_stays):
        return None
    return f"A chain stuck at one point for {longest:,} steps ({mean:.0f} is usual)"


def seldom_in_tails(tail_ess: float) -> str | None:
    count = whole_count(tail_ess)
    if count >= MIN_TAIL_ESS:
        return None
    return (
        f"The tails are seldom crossed (the draws place them as well as {count} independent "
        f"samples, where {MIN_TAIL_ESS} are wanted)"
    )


def remembered_start(terms: Array, ess: float) -> str | None:
    """A start shared by many short chains leaves a bias that more chains do not average away."""
    n_chains, n_draws = terms.shape
    n_early = math.ceil(EARLY_SHARE * n_draws)
    gap = terms[:, :n_early].mean() - terms[:, n_early:].mean()
    early_ess = max(n_chains, EARLY_SHARE * ess)
    if abs(gap) <= MAX_EARLY_GAP * terms.std() / math.sqrt(early_ess):
        return None
    return "The first draws differ from the rest, so the chains may still remember their start"
