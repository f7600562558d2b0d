"""When an error bar is doubtful, and what to try. docs/error-bars.md measures these rules.

A rule returns what is wrong, or None. The terms z are each sample's part in the error bar, which
is proportional to sqrt(sum(z**2)). Advice that depends on what the user meant gives both readings.
"""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from helpers.diagnostics import tail_ess
from helpers.internal.arguments import Array
from helpers.internal.beyond import Beyond

if TYPE_CHECKING:
    from helpers.importance import ImportanceResult
    from helpers.mcmc import MetropolisResult

MIN_TERMS, MIN_TERMS_AFTER_LOOKING = 25, 15  # fewer will do once we have looked beyond the samples
MAX_UNSEEN_SHIFT, MAX_UNSEEN_MASS = 0.4, 0.5  # standard errors
MIN_ESS, MIN_TAIL_ESS = 200, 400
MAX_R_HAT, MAX_TAIL_INDEX = 1.1, 0.4
MAX_STAY = 4  # times the longest that chance would give
EARLY_SHARE = 0.02
PERIOD = 7**5  # quick for an FFT, and no round lag is a multiple of it

MORE = "draw ten times as many samples"
HEAVIER = "use a proposal with heavier tails, centred on the target, such as a Student-t with df=1"
FURTHER = "use a discrete proposal that reaches further, and is centred on the target"
RARE_OR_HEAVY = (
    f"if a rare event decides it, {MORE}. If a heavy tail does, that will not help: use importance "
    "sampling from a proposal with heavier tails, or ask about a log instead"
)
JACOBIAN = "adding the log Jacobian to log_target"
LOW_ESS = "The draws are too alike (they are worth only about {} independent samples"
DISCRETE = (
    "if the target is discrete, these continuous steps cannot sample it, so use rejection or "
    "importance sampling with a discrete proposal. If it is not, "
)
UNSEEN = (
    "The target has mass near x = {}, where no sample went, enough to move this estimate. If your "
    "model rules such values out, make log_target return -inf there. If it allows them"
)


def too_few(count: float, minimum: int, complaint: str) -> str | None:
    found = max(1, int(count + 1e-9))
    return None if found >= minimum else f"{complaint.format(found)}, where {minimum} are wanted)"


def few_terms(z: Array, has_looked: bool = False, worth: float = 1.0) -> str | None:
    """Too few of the terms matter. Each is `worth` less than one sample if they are dependent."""
    if not z.any():
        return "Every sample gave the same value, so the error cannot be measured"
    return too_few(
        worth * effective_terms(z),
        MIN_TERMS_AFTER_LOOKING if has_looked else MIN_TERMS,
        f"Too few samples decide this error bar (about {{}} of {z.size:,} give most of its size",
    )


def effective_terms(z: Array) -> float:
    """How many of the terms in sum(z**2) matter: n if they are equal, 1 if one dominates."""
    squares = z.ravel() / max(z.max(), -z.min())
    squares *= squares
    return float(squares.sum() ** 2 / (squares @ squares))


def correlated(z: Array) -> str | None:
    """Samples some steps apart are alike, as in a chain, or in several chains interleaved."""
    if (np.diff(z[:PERIOD]) >= 0).all() or (np.diff(z[:PERIOD]) <= 0).all():  # merely sorted
        return None
    # Winding the samples round a circle tests every lag at once, at the cost of a short series.
    period = min(PERIOD, 2 * len(z))
    wound = np.pad(z, (0, -len(z) % period)).reshape(-1, period).sum(axis=0)
    covariance = np.fft.irfft(np.abs(np.fft.rfft(wound)) ** 2, period)
    turn = 1 + int(covariance[1:].argmax())
    correlation = covariance[turn] / covariance[0]
    if correlation < max(0.1, 5 / min(len(z), PERIOD) ** 0.5, 8 / effective_terms(z[:PERIOD])):
        return None
    lags = [*range(turn, len(z), period), *range(period - turn, len(z), period)]
    lag = max(lags, key=lambda lag: z[lag:][:PERIOD] @ z[:-lag][:PERIOD])
    return (
        f"Samples {lag} apart are correlated ({correlation:.2f}), so this error bar may be far "
        "too small: for a Markov chain, use the .estimate() of its result."
    )


def too_far_out(q: float, value: float, values: Array) -> str | None:
    if (values > value if q > 0.5 else values < value).sum() > 1 or min(q, 1 - q) * len(values) > 2:
        return None
    return f"q = {q} is beyond the samples, and this is only their edge: draw more out there."


def unseen_shift(beyond: Beyond, log_z: float, deviations: Array, std_err: float) -> str | None:
    """The target's mass beyond the samples would move the mean, by a good part of its error."""
    masses, known = beyond.mass(log_z), np.isfinite(deviations)
    shift = abs(masses[known] / (1 + masses.sum()) @ deviations[known])
    return None if shift <= MAX_UNSEEN_SHIFT * std_err else UNSEEN.format(beyond.place)


def unseen_mass(beyond: Beyond, log_z: float, q_beyond: float, std_err: float) -> str | None:
    """The same for log Z. A shortfall counts for less, as weights cannot fall below zero."""
    excess = beyond.mass(log_z).sum() - q_beyond
    if max(excess, -excess / 3) <= MAX_UNSEEN_MASS * std_err + 1e-10:
        return None
    shortfall = "The target falls below the proposal where no sample went, enough to move log Z"
    return UNSEEN.format(beyond.place) if excess > 0 else shortfall


def disagreement(moved: Any, r_hat: float) -> str | None:
    if n_still := np.sum(~moved.any(axis=1)):
        return f"{n_still} of {len(moved)} chains never moved"
    apart = f"The chains, or their two halves, disagree (R-hat is {r_hat:.2f}, above {MAX_R_HAT})"
    return apart if r_hat > MAX_R_HAT else None


def sticky(coordinates: Array, moved: Any) -> str | None:
    """The longest of n stays is about log n times their mean, unless the target has a spike."""
    is_last = np.column_stack([moved, np.ones(len(moved), bool)])
    stays = np.diff(np.flatnonzero(is_last), prepend=-1)
    if stays.max() > MAX_STAY * stays.mean() * math.log(1 + len(stays)):
        return f"A chain stuck at one point for {stays.max():,} steps ({stays.mean():.0f} is usual)"
    tails = "The tails are seldom crossed (the draws place them as well as {} independent samples"
    return too_few(min(map(tail_ess, coordinates)), MIN_TAIL_ESS, tails)


def is_steep(weights: Array) -> bool:
    """Hill's (1975) tail index of the 30 heaviest. Above 1/2, their variance would be infinite."""
    top = np.partition(weights, max(0, len(weights) - 31))[-31:].clip(1e-300)
    return np.log(top[1:] / top[0]).mean() > MAX_TAIL_INDEX


def remembered_start(z: Array, ess: float) -> str | None:
    """A start shared by many short chains leaves a bias that more chains do not average away."""
    n_early = math.ceil(EARLY_SHARE * z.shape[1])
    early_std_err = z.std() / math.sqrt(max(len(z), EARLY_SHARE * ess))
    if abs(z[:, :n_early].mean() - z[:, n_early:].mean()) <= 3 * early_std_err:
        return None
    return "The first draws differ from the rest, so the chains may still remember their start"


def for_independent_samples(z: Array) -> str | None:
    if not (doubt := few_terms(z)):
        return correlated(z)
    is_yes_or_no = ((z == z.min()) | (z == z.max())).all()
    return f"{doubt}: {MORE if is_yes_or_no or len(z) <= 10 * MIN_TERMS else RARE_OR_HEAVY}."


def for_weights(z: Array, unseen: str | None, run: "ImportanceResult") -> str | None:
    few_weights = too_few(run.weight_ess, MIN_TERMS, "Too few samples carry the weight (about {}")
    doubt = few_weights or unseen or few_terms(z, run._beyond.has_looked)
    if unseen or run.heaviest_is_outermost:  # the proposal's tails decide the error
        return doubt and f"{doubt}: {FURTHER if run.samples.dtype.kind == 'i' else HEAVIER}."
    if run.weight_ess > 100 and z.any() and effective_terms(z) < 50 and is_steep(run.weights):
        return "The heaviest weights rise steeply, as at a spike: make more proposals land there."
    narrower = "most land where the target is low, so use a narrower proposal, centred on it"
    return doubt and f"{doubt}: {narrower if run.weight_ess < len(z) / 5 else RARE_OR_HEAVY}."


def for_chains(z: Array, ess: float, unseen: str | None, run: "MetropolisResult") -> str | None:
    doubt = (
        disagreement(run._moved, run.r_hat)
        or unseen
        or (z.any() and too_few(ess, MIN_ESS, LOW_ESS))
        or run._sticky
        or few_terms(z, run._beyond.has_looked, worth=ess / z.size)
    )
    if doubt:
        return f"{doubt}: {_cure_for_chains(run, doubt == unseen)}."
    doubt = remembered_start(z, ess)
    return doubt and f"{doubt}: raise n_warmup tenfold."


def _cure_for_chains(run: "MetropolisResult", is_unseen: bool) -> str:
    d, rate = len(run._coordinates), run.acceptance_rate
    or_fit = ", or pass a fit as step_size" * (d > 1 and not run._has_shaped_steps)
    if not (0.1 <= rate <= 0.85 and run._moved.any(axis=1).all()):
        # On a normal, steps of s accept at the rate (2 / pi) arctan(2 / s), and s = 2.4 is best.
        ratio = 1.2 * math.tan(math.pi / 2 * np.clip(rate, 1e-3, 1 - 1e-3))
        factor, way = (ratio, "larger") if rate > 0.85 else (max(2, ratio ** (-1 / d)), "smaller")
        cure = f"{rate:.1%} of steps are accepted, so try a step_size {factor:.0f} times {way}"
        cure += " (in standard deviation, as multivariate_normal(cov=...))" * run._has_shaped_steps
        return DISCRETE * (not rate and not (run.samples[:, 0] % 1).any()) + cure + or_fit
    halves = [half.mean(axis=2) for half in np.array_split(run._coordinates, 2, axis=2)]
    gap, drift = np.ptp(halves[0], axis=1), np.abs(halves[0] - halves[1]).max(axis=1)
    if run.r_hat > MAX_R_HAT and (gap > 5 * drift).any():
        return f"they sit in separate modes, so take steps as long as the gap, {gap.max():.2g}"
    if is_unseen and run._beyond.mass().sum() > 0.05:
        return "start some chains there, and take steps long enough to cross"
    if "stuck" in str(run._sticky):
        return (
            "the target has a spike or a neck, far narrower than the steps. If it is at a "
            f"boundary, sample the log of the distance from there, {JACOBIAN}. If not, use "
            "importance sampling, with part of the proposal as narrow as the spike"
        )
    return f"run ten times longer{or_fit}" + is_unseen * (
        ". If this caveat stays, a tail is too heavy for a random walk: sample log x or arcsinh x, "
        f"{JACOBIAN}, or use importance sampling"
    )
