"""Short runs of a sampler with every proposal written down, for `play` and `first_steps`."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.course.figures.ranges import check_drawable
from helpers.course.scenes import Scene, find_scene
from helpers.internal.arguments import Array, as_count, as_finite, as_number
from helpers.internal.calling import Function, LogDensity
from helpers.internal.proposals import Proposal, draw
from helpers.mcmc import walk
from helpers.rejection import accepts, check_envelope

MAX_STEPS = 5000  # every frame redraws all the earlier steps
MAX_LOG_RATIO = 700  # the exponential of much more would overflow
MAX_DECIMALS = 16  # about all that a float holds


@dataclass(frozen=True, repr=False, eq=False)
class Steps:
    """For each step the point `proposed`, as (n,) or (n, 2), its `ratio`, `u` and verdict."""

    proposed: Array
    ratio: Array
    u: Array
    accepted: Any
    scene: Scene

    def position(self, x: Any) -> str:
        """A point in words, to about a hundredth of the picture's width."""
        narrowest = np.ptp(self.scene.limits, axis=1).min()
        power_of_ten = int(np.floor(np.log10(narrowest)))
        decimals = max(0, 2 - power_of_ten)
        coordinates = [f"{value:z.{decimals}f}" for value in np.atleast_1d(x)]  # z: never -0.0
        text = ", ".join(coordinates).replace("-", "−")
        return text if np.ndim(x) == 0 else f"({text})"

    def comparison(self, i: int) -> tuple[str, str]:
        """Step i's u and ratio in words, with enough digits to show which is larger."""
        u, ratio = self.u[i], self.ratio[i]
        decimals = _decimals_to_tell_apart(u, ratio)
        if ratio > 1000:
            ratio_text = "over 1,000"
        elif ratio < 10**-decimals:  # it would look like zero
            ratio_text = f"{ratio:.1g}"
        else:
            ratio_text = f"{ratio:.{decimals}f}"
        return f"{u:.{decimals}f}", ratio_text

    def __repr__(self) -> str:
        return f"{len(self.u):,} recorded steps, {self.accepted.sum():,} accepted"


@dataclass(frozen=True, repr=False, eq=False)
class RejectionSteps(Steps):
    """Also c q(x) along the scene's axis and at each proposal, in the scene's units of height."""

    envelope: Array
    ceilings: Array

    @property
    def heights(self) -> Array:
        """How high each proposal is drawn: a share u of the way up to the envelope."""
        return self.u * self.ceilings

    def samples(self, n_steps: int | None = None) -> Array:
        """What the first n_steps kept."""
        return self.proposed[:n_steps][self.accepted[:n_steps]]


@dataclass(frozen=True, repr=False, eq=False)
class MetropolisSteps(Steps):
    """Also the start and then the state after each step, so that step i leaves states[i]."""

    states: Array

    def samples(self, n_steps: int | None = None) -> Array:
        """What the first n_steps recorded, repeats included."""
        return self.states[1:][:n_steps]


def record_rejection(
    log_target: Function, proposal: Any, log_c: float, n_steps: int = 300, *, rng: Any = None
) -> RejectionSteps:
    """Make n_steps proposals under the envelope c q(x). log_target maps (n,) points to (n,)."""
    n = _count(n_steps)
    log_c = as_number(log_c, "log_c")
    rng = np.random.default_rng(rng)
    target = _batch_density(log_target)
    q = Proposal(proposal, rng)
    check_drawable(proposal, "proposal")

    x = q.draw(n)
    u = rng.random(n)
    log_p = target(x)
    log_q = q.logpdf(x)
    check_envelope(x, log_p - log_q, log_c, "log_c")
    accepted = accepts(log_p, log_q, log_c, np.log(u))
    log_ceilings = log_c + log_q
    ratio = np.exp(log_p - log_ceilings)

    # The picture shows what was kept and the middle of the proposal, with room for the envelope.
    middle_of_q = np.quantile(draw(proposal, 200, rng=0), [0.1, 0.9])
    scene = find_scene(target, required=np.append(x[accepted], middle_of_q), wanted=x)
    log_envelope = log_c + q.density.or_zero(scene.axes[0])
    scene = scene.under(log_envelope.max())
    envelope = np.exp(log_envelope - scene.log_top)
    ceilings = np.exp(log_ceilings - scene.log_top)
    return RejectionSteps(x, ratio, u, accepted, scene, envelope, ceilings)


def record_metropolis(
    log_target: Function, start: Any, step_size: float, n_steps: int = 300, *, rng: Any = None
) -> MetropolisSteps:
    """Walk n_steps from a number or a pair. log_target maps (n,) or (n, 2) points to (n,)."""
    n = _count(n_steps)
    target = _batch_density(log_target)
    rng = np.random.default_rng(rng)
    x = as_finite(start, "start")
    step_size = as_number(step_size, "step_size")
    if x.shape not in ((), (2,)):
        raise ValueError(f"start must be a number, or a pair for a 2-D target, not {start!r:.60}.")
    if step_size <= 0:
        raise ValueError(f"step_size must be positive, not {step_size:g}.")
    batch = x[np.newaxis]
    try:
        log_p = target.at_starts(batch)[0]
    except Exception as error:
        error.add_note(f"From start = {x}, log_target gets a batch of shape {batch.shape}.")
        raise

    def log_p_at(point: Array) -> float:
        return target(point[np.newaxis])[0]

    jumps = step_size * rng.standard_normal((n, *x.shape))
    u = rng.random(n)
    states, _ = walk(log_p_at, x, log_p, jumps, np.log(u))

    # The walk gives only its states, so work out again what it proposed and decided.
    path = np.array([x, *states])
    before, after = path[:-1], path[1:]
    proposed = before + jumps
    log_ratio = target(proposed) - target(before)
    ratio = np.exp(np.minimum(log_ratio, MAX_LOG_RATIO))
    coordinates_agree = (after == proposed).reshape(n, -1)
    accepted = coordinates_agree.all(axis=1)
    scene = find_scene(target, required=path, wanted=proposed)
    return MetropolisSteps(proposed, ratio, u, accepted, scene, path)


def check_recorded(steps: Any) -> None:
    if not isinstance(steps, Steps):
        raise ValueError(
            f"steps must come from record_rejection or record_metropolis, not {steps!r:.60}."
        )


def _decimals_to_tell_apart(first: float, second: float) -> int:
    """Two decimal places, or more if two unequal numbers would look the same."""
    for decimals in range(2, MAX_DECIMALS + 1):
        if f"{first:.{decimals}f}" != f"{second:.{decimals}f}":
            return decimals
    return 2


def _batch_density(log_target: Function) -> LogDensity:
    # The usual advice is to pass vectorized=False, which these functions do not take.
    return LogDensity(log_target, "log_target", vectorized=True, advises=False)


def _count(n_steps: Any) -> int:
    n = as_count(n_steps, "n_steps", minimum=1)
    if n > MAX_STEPS:
        raise ValueError(f"n_steps must be at most {MAX_STEPS:,} to play smoothly, not {n:,}.")
    return n
