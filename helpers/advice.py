"""What to try when an error bar is doubtful.

Where that depends on what the user meant, the advice gives both readings.
"""

import math

import numpy as np

from helpers.internal.arguments import Array
from helpers.internal.facts import ChainFacts, WeightFacts

SMALL_RUN = 250  # samples: so few explain a doubt by themselves
MIN_USEFUL_SHARE = 0.2  # of the proposals: with fewer, the proposal is too wide
LOW_ACCEPTANCE = 0.1
HIGH_ACCEPTANCE = 0.85
BEST_STEP = 2.4  # standard deviations, on a normal in one dimension
SEPARATE_MODES = 5  # chains that are this many times further apart than they drift
MASS_OF_A_MODE = 0.05  # less than this beyond the samples is more likely to be a tail

MORE = "draw ten times as many samples"
USE_THE_CHAIN = "for a Markov chain, use the .estimate() of its result"
RARE_OR_HEAVY = (
    f"if a rare event decides it, {MORE}. If a heavy tail does, that will not help: use importance "
    "sampling from a proposal with heavier tails, or ask about a log instead"
)
HEAVIER = "use a proposal with heavier tails, centred on the target, such as a Student-t with df=1"
FURTHER = "use a discrete proposal that reaches further, and is centred on the target"
NARROWER = "most land where the target is low, so use a narrower proposal, centred on it"
COVER_BOTH = "use a proposal that covers both places, such as a mixture, or one with heavier tails"
START_THERE = "start some chains there, and take steps long enough to cross"
DISCRETE = (
    "if the target is discrete, these continuous steps cannot sample it, so use rejection or "
    "importance sampling with a discrete proposal"
)
SPIKE = (
    "the target has a spike or a neck, far narrower than the steps. If it is at a boundary, sample "
    "the log of the distance from there, adding the log Jacobian to log_target. If not, use "
    "importance sampling, with part of the proposal as narrow as the spike"
)
HEAVY_TAIL = (
    "If this caveat stays, a tail is too heavy for a random walk: sample log x or arcsinh x, "
    "adding the log Jacobian to log_target, or use importance sampling"
)


def place(point: Array) -> str:
    """A point, short enough for a message."""
    return np.array2string(point, precision=2, threshold=8)


def for_few_terms(terms: Array) -> str:
    is_yes_or_no = ((terms == terms.min()) | (terms == terms.max())).all()
    if is_yes_or_no or len(terms) <= SMALL_RUN:
        return MORE
    return RARE_OR_HEAVY


def for_weights(facts: WeightFacts, n_terms: int, tails_decide: bool) -> str:
    """`tails_decide` says whether the error comes from the edge of the proposal, or beyond it."""
    if tails_decide:
        return FURTHER if facts.is_discrete else HEAVIER
    if facts.weight_ess < MIN_USEFUL_SHARE * n_terms:
        return NARROWER
    return RARE_OR_HEAVY


def for_chains(facts: ChainFacts, *, disagree: bool, missed_mass: bool, got_stuck: bool) -> str:
    rate_is_fair = LOW_ACCEPTANCE <= facts.acceptance_rate <= HIGH_ACCEPTANCE
    if not rate_is_fair or facts.n_still > 0:
        cure = _better_step(facts) + _or_a_fit(facts)
        if facts.acceptance_rate == 0 and facts.starts_are_whole:
            return f"{DISCRETE}. If it is not, {cure}"
        return cure
    if disagree and (facts.gaps > SEPARATE_MODES * facts.drifts).any():
        return (
            f"they sit in separate modes, so take steps as long as the gap, {facts.gaps.max():.2g}"
        )
    if missed_mass and facts.mass_beyond > MASS_OF_A_MODE:
        return START_THERE
    if got_stuck:
        return SPIKE
    cure = "run ten times longer" + _or_a_fit(facts)
    if missed_mass:
        return f"{cure}. {HEAVY_TAIL}"
    return cure


def _better_step(facts: ChainFacts) -> str:
    """On a normal, steps of s are accepted at the rate (2 / pi) arctan(2 / s). Solve for s."""
    rate = np.clip(facts.acceptance_rate, 0.001, 0.999)
    best_over_present = BEST_STEP / 2 * math.tan(math.pi / 2 * rate)
    if facts.acceptance_rate > HIGH_ACCEPTANCE:
        change = f"{best_over_present:.0f} times larger"
    else:
        # In d dimensions, the rate of steps that are too long falls as their length to the power d.
        factor = max(2, best_over_present ** (-1 / facts.dimension))
        change = f"{factor:.0f} times smaller"
    if facts.has_shaped_steps:
        change += " (in standard deviation, as multivariate_normal(cov=...))"
    return f"{facts.acceptance_rate:.1%} of steps are accepted, so try a step_size {change}"


def _or_a_fit(facts: ChainFacts) -> str:
    if facts.dimension > 1 and not facts.has_shaped_steps:
        return ", or pass a fit as step_size"
    return ""
