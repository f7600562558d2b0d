"""What a player shows after n steps: one sentence, and a picture in SVG."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from helpers.course.figures.style import BLUE, FAILURE, GREY, PALE_BLUE, PROPOSAL
from helpers.course.recordings import MetropolisSteps, RejectionSteps
from helpers.course.scenes import CONTOURS
from helpers.course.svg import DASHED, DOTTED, Panel, markers, path, text
from helpers.internal.arguments import Array

Recording = RejectionSteps | MetropolisSteps
Drawing = Callable[[int], str]  # from the number of steps taken; what never moves is drawn once

WIDTH, HEIGHT = 700, 350
MAIN, SIDE = (58, 12, 340, 262), (468, 12, 218, 262)  # left, top, width and height
UPPER, LOWER = (468, 12, 218, 106), (468, 168, 218, 106)
EARLY = 30  # steps drawn on shorter axes, so that a single repeat or sample can be seen
ACCEPTED = ("o", BLUE)  # a marker's shape and colour
REJECTED = ("x", FAILURE["color"])
HEADROOM = 1.05  # an axis goes a little higher than the tallest thing on it
BARS_IN_BULK = 14  # across the middle 99% of the target
MAX_BARS = 80  # across the whole scene
MIN_TOP_COUNT = 5  # a histogram's axis goes at least this high


def sentence(steps: Recording, n: int) -> str:
    """What happened at step n, as HTML."""
    if n == 0:
        return "Nothing is proposed yet: press <b>Next step</b> for one proposal, or play them all."
    i = n - 1
    u, ratio = steps.comparison(i)
    where = steps.position(steps.proposed[i])
    if not steps.scene.contains(steps.proposed[i]):
        where += " (off the picture)"
    if isinstance(steps, RejectionSteps):
        proposal = f"x = {where}, where the ratio p̃(x)/(c q(x))"
        if_accepted = "x is kept"
        if_rejected = "x is thrown away"
    else:
        old = steps.position(steps.states[i])
        proposal = f"x′ = {where} from x = {old}, so the ratio p̃(x′)/p̃(x)"
        if_accepted = "the chain moves to x′"
        if_rejected = "the old state is recorded again"
    if steps.accepted[i]:
        verdict = f"below the ratio, so <b>accept</b>: {if_accepted}"
    else:
        verdict = f"not below the ratio, so <b>reject</b>: {if_rejected}"
    return f"<b>Step {n}:</b> propose {proposal} is {ratio};<br>u = {u} is {verdict}."


def picture(steps: Recording) -> Drawing:
    """A function that draws the whole picture after n steps: its panels, legend and tally."""
    key = [("target", "-", "black")]
    if isinstance(steps, RejectionSteps):
        parts = [_under_envelope(steps), _histogram(steps, SIDE, 0, "x")]
        key += [("envelope", "--", PROPOSAL["color"]), ("kept", *ACCEPTED)]
    else:
        if steps.states.ndim == 1:
            parts = [_on_curve(steps), _trace(steps), _histogram(steps, LOWER, 0, "x")]
        else:
            parts = [
                _over_contours(steps),
                _histogram(steps, UPPER, 0, "x₁"),
                _histogram(steps, LOWER, 1, "x₂"),
            ]
        key += [("current state x", "s", "black"), ("accepted", *ACCEPTED)]
    key.append(("rejected", *REJECTED))
    legend = _legend(key)

    def draw(n: int) -> str:
        tally = f"{steps.accepted[:n].sum():,} of {n:,} accepted"
        # On white, like the other figures, so that the colours read in a dark theme too.
        return (
            f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" font-family="sans-serif" '
            f'aria-label="The proposals and the histogram so far: {tally}." font-size="13" '
            'stroke-linejoin="round" style="display:block; width:100%; background:white">'
            f"{''.join(part(n) for part in parts)}{legend}"
            f"{text(WIDTH - 14, HEIGHT - 14, tally, 'end')}</svg>"
        )

    return draw


def _marker(is_accepted: bool) -> tuple[str, str]:
    return ACCEPTED if is_accepted else REJECTED


def _under_envelope(steps: RejectionSteps) -> Drawing:
    """Each proposal as a point under the envelope. Those under the target too are kept."""
    grid = steps.scene.axes[0]
    x, heights = steps.proposed, steps.heights
    panel = Panel(*MAIN, steps.scene.limits[0], (0, HEADROOM))
    fixed = panel.axes("x", "height (top of envelope = 1)")
    fixed += panel.line(grid, steps.scene.heights, "black")
    fixed += panel.line(grid, steps.envelope, PROPOSAL["color"], width=2, dashes=DASHED)

    def draw(n: int) -> str:
        if n == 0:
            return fixed
        i = n - 1
        kept = np.flatnonzero(steps.accepted[:i])
        thrown_away = np.flatnonzero(~steps.accepted[:i])
        earlier = panel.marks(x[kept], heights[kept], *ACCEPTED, radius=2)
        earlier += panel.marks(x[thrown_away], heights[thrown_away], *REJECTED, radius=2)
        stem = panel.line(x[i], [0, steps.ceilings[i]], "black", dashes=DOTTED)
        latest = panel.marks(x[i], heights[i], *_marker(steps.accepted[i]), radius=6)
        return f'<g opacity="0.6">{earlier}</g>{fixed}{stem}{latest}'

    return draw


def _on_curve(steps: MetropolisSteps) -> Drawing:
    """A 1-D chain's latest move, along the curve of its target."""
    scene = steps.scene
    panel = Panel(*MAIN, scene.limits[0], (-0.04, HEADROOM))
    fixed = panel.axes("x", "target p̃(x) (peak = 1)")
    fixed += panel.line(scene.axes[0], scene.heights, "black")
    states = np.column_stack([steps.states, scene.height_at(steps.states)])
    proposed = np.column_stack([steps.proposed, scene.height_at(steps.proposed)])

    def draw(n: int) -> str:
        return fixed + _move(panel, states, proposed, steps.accepted, n)

    return draw


def _over_contours(steps: MetropolisSteps) -> Drawing:
    """A 2-D chain's trail and latest move, over the contours of its target."""
    scene = steps.scene
    panel = Panel(*MAIN, scene.limits[0], scene.limits[1])
    fixed = panel.axes("x₁", "x₂")
    unseen_plot = Figure().add_subplot()  # matplotlib finds the contours, and we draw them
    contours = unseen_plot.contour(scene.axes[0], scene.axes[1], scene.heights.T, CONTOURS)
    for loops in contours.allsegs:
        for loop in loops:
            if len(loop) > 0:
                fixed += panel.line(loop[:, 0], loop[:, 1], "black", width=1)

    def draw(n: int) -> str:
        visited = steps.states[: max(n, 1)]
        x, y = visited[:, 0], visited[:, 1]
        trail = panel.line(x, y, PALE_BLUE) + panel.marks(x, y, "o", BLUE, radius=1)
        return trail + fixed + _move(panel, steps.states, steps.proposed, steps.accepted, n)

    return draw


def _move(panel: Panel, states: Any, proposed: Any, accepted: Any, n: int) -> str:
    """The state that step n leaves from, and an arrow to its proposal."""
    old_x, old_y = states[max(n - 1, 0)]
    current = panel.marks(old_x, old_y, "s", "black", radius=4.5)
    if n == 0:
        return current
    x, y = proposed[n - 1]
    shape, colour = _marker(accepted[n - 1])
    arrow = panel.arrow([old_x, x], [old_y, y], colour)
    return current + arrow + panel.marks(x, y, shape, colour, radius=4.5)


def _trace(steps: MetropolisSteps) -> Drawing:
    """A 1-D chain's state against the step number."""
    n_steps = len(steps.u)
    states = steps.states
    margin = 0.03 * np.ptp(steps.scene.limits[0])
    limits = (states.min() - margin, states.max() + margin)
    early = Panel(*UPPER, (0, min(EARLY, n_steps)), limits)
    late = Panel(*UPPER, (0, n_steps), limits)
    early_axes = early.axes("step", "state x")
    late_axes = late.axes("step", "state x")

    def draw(n: int) -> str:
        panel = early if n <= EARLY else late
        axes = early_axes if n <= EARLY else late_axes
        trace = panel.line(np.arange(n + 1), states[: n + 1], BLUE, width=1.2)
        return axes + trace + panel.marks(n, states[n], "o", BLUE, radius=2.5)

    return draw


def _histogram(steps: Recording, box: tuple[int, int, int, int], k: int, label: str) -> Drawing:
    """Counts of coordinate k, under the target scaled to the number of samples so far."""
    grid = steps.scene.axes[k]
    density = steps.scene.marginal(k)
    share_below = np.cumsum(density) / density.sum()
    low, high = grid[np.searchsorted(share_below, [0.005, 0.995])]
    bar_width = max((high - low) / BARS_IN_BULK, np.ptp(grid) / MAX_BARS)
    edges = _bar_edges(grid, density, bar_width)

    def counts_after(n: int | None) -> Any:
        samples = steps.samples(n)
        if samples.ndim == 2:
            samples = samples[:, k]
        counts, _ = np.histogram(samples, edges)
        return counts

    # Show the target's bulk, and every bar that will ever have a sample in it.
    final_counts = counts_after(None)
    is_used = final_counts > 0
    to_show = np.concatenate([[low, high], edges[:-1][is_used], edges[1:][is_used]])
    limits = (to_show.min() - bar_width, to_show.max() + bar_width)

    def panel_for(counts: Any) -> Panel:
        target_peak = counts.sum() * bar_width * density.max()
        top = max(MIN_TOP_COUNT, counts.max(), target_peak)
        return Panel(*box, limits, (0, HEADROOM * top))

    early = panel_for(counts_after(EARLY))
    late = panel_for(final_counts)
    early_axes = early.axes(label, "samples per bar")
    late_axes = late.axes(label, "samples per bar")

    def draw(n: int) -> str:
        panel = early if n <= EARLY else late
        axes = early_axes if n <= EARLY else late_axes
        counts = counts_after(n)
        # One line goes round all the bars. It has two corners at each edge, and ends on the floor.
        corner_heights = np.concatenate([[0], counts.repeat(2), [0]])
        bars = panel.line(edges.repeat(2), corner_heights, GREY, width=0.5, fill=PALE_BLUE)
        target = panel.line(grid, counts.sum() * bar_width * density, "black")
        return bars + target + axes

    return draw


def _bar_edges(grid: Array, density: Array, bar_width: float) -> Array:
    """Edges that cover the grid, with no bar straddling the point where the target begins."""
    first_positive = np.flatnonzero(density)[0]
    target_start = grid[max(first_positive - 1, 0)]
    bars_before = np.ceil((target_start - grid[0]) / bar_width)
    first_edge = target_start - bar_width * bars_before
    return np.arange(first_edge, grid[-1] + bar_width, bar_width)


def _legend(entries: list[tuple[str, str, str]]) -> str:
    """One row of (label, shape, colour). A shape is a marker's, or "-" or "--" for a line."""
    gap, letter_width = 46, 6  # in pixels
    x, y = 24, HEIGHT - 18
    drawn = ""
    for label, shape, colour in entries:
        if shape in ("-", "--"):
            dashes = DASHED if shape == "--" else "none"
            drawn += path(f"M{x - 10} {y}h20", colour, width=2, dashes=dashes)
        else:
            drawn += markers([(x + 4, y)], shape, colour, radius=4)
        drawn += text(x + 16, y + 4, label, "start")
        x += gap + letter_width * len(label)
    return drawn
