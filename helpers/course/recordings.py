"""Short runs of a sampler with every proposal written down, for `play` and `first_steps`."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.course.scenes import Scene, find_scene
from helpers.internal.arguments import Array, as_count, as_finite, as_number
from helpers.internal.calling import Function, LogDensity
from helpers.internal.proposals import Proposal, draw
from helpers.mcmc import walk
from helpers.rejection import accepts, check_envelope

MAX_STEPS = 5000  # every frame redraws all the earlier steps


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
        decimals = max(0, 2 - int(np.floor(np.log10(np.ptp(self.scene.limits, axis=1).min()))))
        text = ", ".join(f"{value:z.{decimals}f}" for value in np.atleast_1d(x)).replace("-", "−")
        return f"({text})" if np.ndim(x) else text

    def comparison(self, i: int) -> tuple[str, str]:
        """Step i's u and ratio in words, with enough digits to show which is larger."""
        u, ratio = self.u[i], self.ratio[i]
        digits = next((d for d in range(2, 17) if f"{u:.{d}f}" != f"{ratio:.{d}f}"), 2)
        if ratio > 1000:
            return f"{u:.{digits}f}", "over 1,000"
        return f"{u:.{digits}f}", f"{ratio:.1g}" if ratio < 10**-digits else f"{ratio:.{digits}f}"

    def __repr__(self) -> str:
        return f"{len(self.u):,} recorded steps, {self.accepted.sum():,} accepted"


@dataclass(frozen=True, repr=False, eq=False)
class RejectionSteps(Steps):
    """Also c q(x) along the scene's axis and at each proposal, in the scene's units of height."""

    envelope: Array
    ceilings: Array

    @property
    def heights(self) -> Array:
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
    n, log_c, rng = _count(n_steps), as_number(log_c, "log_c"), np.random.default_rng(rng)
    target, q = _batch_density(log_target), Proposal(proposal, rng)
    if q.point_shape or q.method == "logpmf":
        raise ValueError("proposal must be continuous and draw single numbers, as stats.norm does.")

    x, u = q.draw(n), rng.random(n)
    log_p, log_q = target(x), q.logpdf(x)
    check_envelope(x, log_p - log_q, log_c, "log_c")
    accepted, log_envelope = accepts(log_p, log_q, log_c, np.log(u)), log_c + log_q

    typical = np.quantile(draw(proposal, 200, rng=0), [0.1, 0.9])
    scene = find_scene(target, np.append(x[accepted], typical), x)
    log_curve = log_c + q.density.or_zero(scene.axes[0])
    scene = scene.under(log_curve.max())
    envelope, ceilings = np.exp(log_curve - scene.log_top), np.exp(log_envelope - scene.log_top)
    return RejectionSteps(x, np.exp(log_p - log_envelope), u, accepted, scene, envelope, ceilings)


def record_metropolis(
    log_target: Function, start: Any, step_size: float, n_steps: int = 300, *, rng: Any = None
) -> MetropolisSteps:
    """Walk n_steps from a number or a pair. log_target maps (n,) or (n, 2) points to (n,)."""
    n, target, rng = _count(n_steps), _batch_density(log_target), np.random.default_rng(rng)
    x, step_size = as_finite(start, "start"), as_number(step_size, "step_size")
    if x.shape not in ((), (2,)):
        raise ValueError(f"start must be a number, or a pair for a 2-D target, not {start!r:.60}.")
    if step_size <= 0:
        raise ValueError(f"step_size must be positive, not {step_size:g}.")
    try:
        log_p = target.at_starts(x[None])[0]
    except Exception as error:
        error.add_note(f"From start = {x}, log_target gets a batch of shape {x[None].shape}.")
        raise

    jumps, u = step_size * rng.standard_normal((n, *x.shape)), rng.random(n)
    states, _ = walk(lambda point: target(point[None])[0], x, log_p, jumps, np.log(u))
    path = np.array([x, *states])
    proposed = path[:-1] + jumps
    ratio = np.exp(np.minimum(target(proposed) - target(path[:-1]), 700))  # more would overflow
    accepted = (path[1:] == proposed).reshape(n, -1).all(axis=1)
    return MetropolisSteps(proposed, ratio, u, accepted, find_scene(target, path, proposed), path)


def check_recorded(steps: Any) -> None:
    if not isinstance(steps, Steps):
        raise ValueError(
            f"steps must come from record_rejection or record_metropolis, not {steps!r:.60}."
        )


def _batch_density(log_target: Function) -> LogDensity:
    # The usual advice is to pass vectorized=False, which these functions do not take.
    return LogDensity(log_target, "log_target", vectorized=True, advises=False)


def _count(n_steps: Any) -> int:
    n = as_count(n_steps, "n_steps", minimum=1)
    if n > MAX_STEPS:
        raise ValueError(f"n_steps must be at most {MAX_STEPS:,} to play smoothly, not {n:,}.")
    return n
