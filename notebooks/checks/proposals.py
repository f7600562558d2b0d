"""Judges a proposal that a student invents for the normal's tail, by how its runs turn out."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from scipy import stats
from scipy.special import logsumexp

from helpers import importance_sample
from helpers.course.checks.diagnosis import Evidence
from helpers.course.checks.marking import Case, Exercise, Wrong
from helpers.internal.arguments import Array
from helpers.internal.proposals import draw, is_distribution

from ..examples import Tail

EXPECTED = "a frozen, continuous distribution, in the form stats.NAME(loc=..., scale=...)"
DISCRETE = "This distribution is discrete, so it never lands between its separate values."

N_DRAWS = 10_000  # in one run, as the notebook's question asks
N_SIMULATED_RUNS = 2000  # which measure a coverage to within about 1%
N_REAL_RUNS = 15  # enough to tell whether a caveat is the rule or the exception
LEAST_COVERAGE = 0.9  # of bars that promise 95%
CLEAR_GAIN = 1.15  # a change is advised only if it multiplies a draw's worth by this

# Thin cells, measured from the boundary. Beyond them is under a ten-millionth of the target.
EDGES = 2.5 * np.linspace(0, 1, 501) ** 2
CENTRES = (EDGES[:-1] + EDGES[1:]) / 2
WIDTHS = np.diff(EDGES)

LogDensity = Callable[[Array], Array]


class Invented(Exercise):
    """Any sound proposal passes. The first case is scored, and the rest need only be covered."""

    def review(self, result: Any, case: Case, arguments: list[Any]) -> Evidence | None:
        tail = Tail(case.inputs["t"])
        require_distribution(result)
        require_cover(result, tail)
        if case is not self.cases[0]:
            return None
        return Evidence(True, [True], remark=account(result, tail))

    def should_change(self, case: Case, changed: Sequence[Any]) -> bool:
        return False  # one wide proposal can be sound for every boundary


def require_distribution(q: Any) -> None:
    family = getattr(q, "dist", q)
    if isinstance(q, stats.rv_continuous | type):
        nudge = "This is a whole family. Freeze one member, by giving its parameters in brackets."
    elif isinstance(q, np.ndarray | float | int):
        nudge = "These are numbers. Return the distribution itself, with no `.rvs` or `.pdf`."
    elif isinstance(family, stats.rv_discrete):
        nudge = DISCRETE
    elif not (is_distribution(q) and hasattr(q, "support")):
        nudge = "This is not one of SciPy's distributions for a single number."
    elif np.shape(q.support()) != (2,):
        nudge = "This is an array of distributions. Give one number for each parameter."
    elif np.isnan(q.support()).any():
        nudge = "SciPy does not allow these parameters. Is the scale positive?"
    elif hasattr(q, "sample") and np.issubdtype(draw(q, 3, rng=0).dtype, np.integer):
        nudge = DISCRETE  # SciPy's newer distributions show their kind only by their draws
    else:
        return
    raise Wrong(nudge, EXPECTED)


def require_cover(q: Any, tail: Tail) -> None:
    low, high = q.support()
    if low <= tail.t and high == np.inf:
        return
    if high <= tail.t:
        raise Wrong(f"It never draws above {high:g}, so every weight would be zero.")
    below = 1 - stats.norm.sf(max(low, tail.t)) / tail.probability
    missed = below + stats.norm.sf(high) / tail.probability
    gaps = [f"between {tail.t:g} and {low:.10g}"] * int(low > tail.t)
    gaps += [f"above {high:g}"] * int(high < np.inf)
    size = f"{100 * missed:.3g}%" if missed > 1e-5 else "less than 0.001%"
    harm = (
        "No number of samples would remove the bias."
        if missed > 1e-5
        else "That is little, but for most targets you could not know that it was."
    )
    raise Wrong(
        f"It does not cover the whole tail. It never draws {' or '.join(gaps)}, where the target "
        f"has {size} of its mass. {harm} Where does the target start, and does it ever end?"
    )


def falls_too_fast(q: Any, tail: Tail) -> bool:
    """Whether p² / q, whose integral is the mean square weight, grows again far out."""
    x = tail.t + np.geomspace(1e-10, 1e4, 701)
    log_q = q.logpdf(x)
    # Some of SciPy's log densities are logs of densities, which lose digits and then underflow.
    known = np.isfinite(log_q) & ((log_q > -700) | (log_q < -746))
    x, logs = x[known][-3:], (-x * x - log_q)[known][-3:]
    if len(x) < 3:
        return False
    before, slope = np.diff(logs) / np.diff(x)
    bend = (slope - before) / (x[2] - x[0])  # the coefficient of x²
    return bool(bend > 0 if abs(bend) > 1e-6 else slope > 0)


def vanishes_at(q: Any, x: float) -> bool:
    """Whether q goes to zero at x linearly or faster, so that 1 / q has no integral there."""
    near, further = q.logpdf(x + np.array([1e-8, 1e-7]))
    return bool(further - near > 0.999 * np.log(10) or (near == -np.inf and x == q.support()[0]))


def simulated_runs(q: Any, tail: Tail) -> tuple[Array, Array]:
    """The error in each run's estimate of the mean, and the standard error that it reports.

    A run needs only how many of its draws land in each cell, so thousands of runs are quick.
    """
    x = tail.t + CENTRES
    q_masses = np.exp(q.logpdf(x)) * WIDTHS
    q_masses /= max(1, q_masses.sum())
    is_reached = q_masses > 1e-15
    x, q_masses = x[is_reached], q_masses[is_reached]
    weights = tail.pdf(x) * WIDTHS[is_reached] / q_masses

    elsewhere = 0  # NumPy gives the last outcome whatever probability is left
    rng = np.random.default_rng(0)
    counts = rng.multinomial(N_DRAWS, [*q_masses, elsewhere], N_SIMULATED_RUNS)[:, :-1]
    counts = counts[counts.any(axis=1)]  # a run with no draw in the cells has no estimate
    totals = counts @ weights
    means = counts @ (weights * x) / totals
    std_errs = np.sqrt((counts * (x - means[:, None]) ** 2) @ weights**2) / totals
    return means - tail.mean, std_errs


def usually_has_caveat(q: Any, tail: Tail) -> bool:
    """Whether `importance_sample` itself doubts most of its runs."""
    rng = np.random.default_rng(0)
    runs = (importance_sample(tail.log_target, q, N_DRAWS, rng=rng) for _ in range(N_REAL_RUNS))
    try:
        n_caveats = sum(bool(run.estimate().caveat) for run in runs)
    except ValueError as refusal:
        raise Wrong(f"A run with this proposal fails. {refusal}") from None
    return n_caveats > N_REAL_RUNS / 2


def log_worth(log_q: LogDensity, tail: Tail) -> float:
    """The log of how many samples from the target one draw is worth, for the mean of a long run.

    S times the estimate's variance tends to the integral of (x - mean)² p² / q.
    """
    x = tail.t + CENTRES
    log_p = tail.log_target(x) - tail.log_z
    log_terms = 2 * (log_p + np.log(np.abs(x - tail.mean))) - log_q(x)
    return math.log(tail.variance) - float(logsumexp(log_terms, b=WIDTHS))


def changes(q: Any, t: float) -> Iterator[tuple[str, LogDensity]]:
    """What a student could do to a proposal, in words, with the log density that would result."""
    low, _ = q.support()
    median = q.median()
    pivot = low if np.isfinite(low) else median  # the point that `scale` leaves where it is

    def stretched(factor: float) -> LogDensity:
        return lambda x: q.logpdf(pivot + (x - pivot) / factor) - math.log(factor)

    def moved_left(distance: float) -> LogDensity:
        return lambda x: q.logpdf(x + distance)

    for factor in (1.5, 4):
        yield "widen it: it lands too seldom in part of the target.", stretched(factor)
        yield "narrow it: it spreads its draws further than the target does.", stretched(1 / factor)
    if median > t:
        for share in (0.25, 0.5, 1):
            words = f"move it towards {t:g}: too many of its draws land further right."
            yield words, moved_left(share * (median - t))
    words = f"waste fewer draws. Could it start at {t:g}?"
    yield words, lambda x: q.logpdf(x) - math.log1p(-q.cdf(t))


def advice(q: Any, tail: Tail) -> str:
    """Each change is tried, and the best is named, so that the advice cannot point backwards."""
    best = f"match the target's shape. How fast does that fall just above {tail.t:g}?"
    to_beat = log_worth(q.logpdf, tail) + math.log(CLEAR_GAIN)
    for words, log_q in changes(q, tail.t):
        changed = log_worth(log_q, tail)
        if changed > to_beat:
            best, to_beat = words, changed
    return f"To do better, {best}"


def why_variance_is_infinite(q: Any, tail: Tail) -> str:
    """The reason, or "" if the weights' variance is finite."""
    if falls_too_fast(q, tail):
        return "far to the right it falls much faster than the target"
    for x in (tail.t, q.median()):
        if x >= tail.t and vanishes_at(q, x):
            return f"its density falls to zero at {x:g}, and the target's does not"
    return ""


def account(q: Any, tail: Tail) -> str:
    """How well a proposal that covers the tail does, and why. Raises Wrong if it is unsound."""
    t = tail.t
    wasted = q.cdf(t)
    useful = 1 - wasted
    if useful < 1 / N_DRAWS:
        share = f"only 1 draw in {1 / useful:.2g}" if useful > 1e-14 else "practically no draw"
        raise Wrong(
            f"It covers the tail in principle, but {share} lands above {t:g}. The rest have "
            "weight zero. Can you move it to where the target is?"
        )

    errors, std_errs = simulated_runs(q, tail)
    covered = np.count_nonzero(np.abs(errors) < 2 * std_errs) / N_SIMULATED_RUNS
    record = f"In runs of {N_DRAWS:,} draws, about {covered:.0%} of its error bars hold the truth"
    reason = why_variance_is_infinite(q, tail)
    theory = f"The weights' variance is infinite, because {reason}. " if reason else ""
    if covered < LEAST_COVERAGE:
        raise Wrong(f"{record}, where 95% should. {theory}{advice(q, tail)}")
    if usually_has_caveat(q, tail):
        raise Wrong(
            f"{record}. But most runs come with a warning about their weights, so without the "
            f"exact answer you could not trust them. {theory}{advice(q, tail)}"
        )

    if theory:  # the integral would count weights that no run of this length meets
        worth = tail.variance / (N_DRAWS * np.mean(errors**2))
    else:
        worth = math.exp(log_worth(q.logpdf, tail))
    lines = [f"  It covers the whole tail, and wastes {wasted:.1%} of its draws below {t:g}."]
    lines.append(f"  {record}.")
    if theory:
        lines.append(f"  {theory}That does little harm in runs of this length.")
    lines.append(f"  For the mean, each draw is worth {worth:#.2g} samples from the target.")
    if worth > 0.9:
        lines.append("That rivals sampling the target itself. Can you get further above 1?")
    else:
        lines.append(advice(q, tail))
    return "\n".join(lines)
