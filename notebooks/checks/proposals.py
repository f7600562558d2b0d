"""Judges a proposal that a student invents for the normal's tail, by quadrature."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from helpers.course.checks.diagnosis import Evidence
from helpers.course.checks.marking import Case, Exercise, Wrong

from ..examples import Tail

EXPECTED = "a frozen, continuous distribution, in the form stats.NAME(loc=..., scale=...)"
OFFSETS = np.geomspace(1e-10, 1e4, 14_001)  # from the boundary: dense there, yet reaching far
RARE = 1e-4  # a run of ordinary length hardly sees what happens less often than this
NO_MASS = 2.5  # this far past the boundary, the target has under a ten-millionth of its mass left


class Score(NamedTuple):
    wasted: float  # the share of draws below the boundary
    worth: float  # target samples per draw, for the self-normalised mean of a long run
    far: float  # the share of that mean's variance from beyond 99% of the useful draws
    unseen: float  # the same, from beyond all but RARE of them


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
    if isinstance(family, stats.rv_discrete):
        nudge = "This distribution is discrete, so it never lands between its separate values."
    elif isinstance(q, stats.rv_continuous):
        nudge = "This is a whole family. Freeze one member, by giving its parameters in brackets."
    elif isinstance(q, np.ndarray | float | int):
        nudge = "These are numbers. Return the distribution itself, with no `.rvs` or `.pdf`."
    elif not isinstance(family, stats.rv_continuous):
        nudge = "This is not one of SciPy's frozen distributions, whose names are in lower case."
    elif np.shape(q.support()) != (2,):
        nudge = "This is an array of distributions. Give one number for each parameter."
    elif np.isnan(q.support()).any():
        nudge = "SciPy does not allow these parameters. Is the scale positive?"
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
    x = tail.t + OFFSETS[::20]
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


def score(q: Any, tail: Tail, reach: float = np.inf) -> Score:
    """S times the estimate's variance tends to the integral of (x - mean)² p² / q."""
    x = tail.t + OFFSETS
    log_q = np.nan_to_num(q.logpdf(x), nan=-np.inf, neginf=-np.inf)
    log_p = tail.log_target(x) - tail.log_z
    logs = 2 * (log_p + np.log(np.abs(x - tail.mean))) - log_q + np.log(OFFSETS)
    logs[np.isinf(log_q) & (OFFSETS > 1)] = -np.inf  # underflow, which `falls_too_fast` judges
    terms = np.exp(np.minimum(logs, 600)) * (reach > OFFSETS)
    variance = np.trapezoid(terms, np.log(OFFSETS))
    far, unseen = (terms[x > q.isf(k * q.sf(tail.t))].sum() / terms.sum() for k in (0.01, RARE))
    return Score(q.cdf(tail.t), tail.variance / variance, far, unseen)


def account(q: Any, tail: Tail) -> str:
    """How well a proposal that covers the tail does, and why. Raises Wrong if it is unsound."""
    t = tail.t
    if (useful := q.sf(t)) < RARE:
        share = f"only 1 draw in {1 / useful:.2g}" if useful > 1e-99 else "practically no draw"
        raise Wrong(
            f"It covers the tail in principle, but {share} lands above {t:g}. The rest have "
            "weight zero. Can you move it to where the target is?"
        )
    is_light = falls_too_fast(q, tail)
    wasted, worth, far, unseen = score(q, tail, NO_MASS if is_light else np.inf)
    if is_light and unseen > 0.5:
        raise Wrong(
            "It covers the tail, but the weights' variance is infinite. Far to the right it falls "
            "much faster than the target, so p̃ / q grows without limit. A run may look fine, but "
            "its error bar has no guarantee. Widen it, or try a shape that falls more slowly."
        )
    for x in (t, q.median()):
        if x >= t and vanishes_at(q, x):
            raise Wrong(
                f"The weights' variance is infinite. Your density falls to zero at {x:g}, and the "
                "target's does not, so a rare draw there has a huge weight. Where is the target "
                "highest?"
            )
    if unseen > 0.5:
        raise Wrong(
            "It covers the tail, and the weights' variance is finite, but it is too narrow. Most "
            f"of the estimate's variance comes from beyond {q.isf(RARE * useful):.3g}, where only "
            f"1 useful draw in {1 / RARE:,.0f} lands. A typical run would see none of those huge "
            "weights, and its error bar would be too short. Widen it."
        )
    if not worth >= RARE:
        raise Wrong(
            f"It covers the tail, but so few draws land just above {t:g} that {1 / RARE:,.0f} of "
            "them are worth less than one sample from the target. Where is the target's mass?"
        )
    if worth > 0.9:
        nudge = "That rivals sampling the target itself. Can you get further above 1?"
    elif q.sf(t + 1) > useful / 2:
        nudge = "To do better, narrow it: most draws land where the target has almost no mass."
    elif wasted > 0.2:
        nudge = f"To do better, waste fewer draws. Could it start at {t:g}?"
    elif far > 0.5:
        nudge = "To do better, widen it: a few large weights on the right cause most of the error."
    else:
        nudge = f"To do better, match the target's shape. How fast does that fall just above {t:g}?"
    trust = (
        "Very far out it falls faster than the target, so in theory the weights' variance is "
        "infinite. The target has too little mass there for that to matter here."
        if is_light
        else "The weights' variance is finite, so a long run's error bar can be trusted."
    )
    return (
        f"  It covers the whole tail, and wastes {wasted:.1%} of its draws below {t:g}.\n"
        f"  {trust}\n"
        f"  For the mean, each draw is worth {worth:#.2g} samples from the target.\n{nudge}"
    )
