"""What a player shows after n steps: one sentence, and a picture in SVG."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from helpers.course.figures.style import BLUE, FAILURE, GREY, PALE_BLUE, PROPOSAL
from helpers.course.recordings import MetropolisSteps, RejectionSteps
from helpers.course.scenes import CONTOURS
from helpers.course.svg import DASHED, DOTTED, Panel, markers, path, text

Recording = RejectionSteps | MetropolisSteps
Drawing = Callable[[int], str]  # from the number of steps taken; what never moves is drawn once

WIDTH, HEIGHT = 700, 350
MAIN, SIDE = (58, 12, 340, 262), (468, 12, 218, 262)  # left, top, width and height
UPPER, LOWER = (468, 12, 218, 106), (468, 168, 218, 106)
EARLY = 30  # steps drawn on shorter axes, so that a single repeat or sample can be seen
VERDICT = {True: ("o", BLUE), False: ("x", FAILURE["color"])}


def sentence(steps: Recording, n: int) -> str:
    if n == 0:
        return "Nothing is proposed yet: press <b>Next step</b> for one proposal, or play them all."
    i, (u, ratio) = n - 1, steps.comparison(n - 1)
    x, limits = steps.proposed[i], steps.scene.limits
    is_shown = ((limits[:, 0] <= x) & (x <= limits[:, 1])).all()
    where = steps.position(x) + ("" if is_shown else " (off the picture)")
    if isinstance(steps, RejectionSteps):
        proposal = f"x = {where}, where the ratio p̃(x)/(c q(x))"
        if_accepted, if_rejected = "x is kept", "x is thrown away"
    else:
        old = steps.position(steps.states[i])
        proposal = f"x′ = {where} from x = {old}, so the ratio p̃(x′)/p̃(x)"
        if_accepted, if_rejected = "the chain moves to x′", "the old state is recorded again"
    verdict = f"below the ratio, so <b>accept</b>: {if_accepted}"
    if not steps.accepted[i]:
        verdict = f"not below the ratio, so <b>reject</b>: {if_rejected}"
    return f"<b>Step {n}:</b> propose {proposal} is {ratio};<br>u = {u} is {verdict}."


def picture(steps: Recording) -> Drawing:
    key = [("target", "-", "black")]
    if isinstance(steps, RejectionSteps):
        parts = [_under_envelope(steps), _histogram(steps, SIDE, 0, "x")]
        key += [("envelope", "--", PROPOSAL["color"]), ("kept", *VERDICT[True])]
    else:
        if steps.states.ndim == 1:
            parts = [_on_curve(steps), _trace(steps), _histogram(steps, LOWER, 0, "x")]
        else:
            parts = [_over_contours(steps), _histogram(steps, UPPER, 0, "x₁")]
            parts.append(_histogram(steps, LOWER, 1, "x₂"))
        key += [("current state x", "s", "black"), ("accepted", *VERDICT[True])]
    legend = _legend([*key, ("rejected", *VERDICT[False])])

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


def _under_envelope(steps: RejectionSteps) -> Drawing:
    grid, x, heights, kept = steps.scene.axes[0], steps.proposed, steps.heights, steps.accepted
    panel = Panel(*MAIN, grid[[0, -1]], (0, 1.05))
    fixed = panel.axes("x", "height (top of envelope = 1)")
    fixed += panel.line(grid, steps.scene.heights, "black")
    fixed += panel.line(grid, steps.envelope, PROPOSAL["color"], 2, DASHED)

    def draw(n: int) -> str:
        if n == 0:
            return fixed
        i, earlier = n - 1, ""
        for verdict, style in VERDICT.items():
            chosen = np.flatnonzero(kept[:i] == verdict)
            earlier += panel.marks(x[chosen], heights[chosen], *style, 2)
        stem = panel.line(x[i], [0, steps.ceilings[i]], "black", 1.5, DOTTED)
        latest = panel.marks(x[i], heights[i], *VERDICT[kept[i]], 6)
        return f'<g opacity="0.6">{earlier}</g>{fixed}{stem}{latest}'

    return draw


def _on_curve(steps: MetropolisSteps) -> Drawing:
    scene = steps.scene
    panel = Panel(*MAIN, scene.limits[0], (-0.04, 1.05))
    fixed = panel.axes("x", "target p̃(x) (peak = 1)")
    fixed += panel.line(scene.axes[0], scene.heights, "black")
    states, proposed = (np.c_[x, scene.height_at(x)] for x in (steps.states, steps.proposed))
    return lambda n: fixed + _move(panel, states, proposed, steps.accepted, n)


def _over_contours(steps: MetropolisSteps) -> Drawing:
    panel = Panel(*MAIN, *steps.scene.limits)
    contours = Figure().add_subplot().contour(*steps.scene.axes, steps.scene.heights.T, CONTOURS)
    loops = [loop for level in contours.allsegs for loop in level if len(loop)]
    fixed = panel.axes("x₁", "x₂") + "".join(panel.line(*loop.T, "black", 1) for loop in loops)

    def draw(n: int) -> str:
        x, y = steps.states[: max(n, 1)].T
        trail = panel.line(x, y, PALE_BLUE) + panel.marks(x, y, "o", BLUE, 1)
        return trail + fixed + _move(panel, steps.states, steps.proposed, steps.accepted, n)

    return draw


def _move(panel: Panel, states: Any, proposed: Any, accepted: Any, n: int) -> str:
    """The state that step n leaves from, and an arrow to its proposal."""
    old = states[max(n - 1, 0)]
    current = panel.marks(old[0], old[1], "s", "black", 4.5)
    if n == 0:
        return current
    (x, y), (shape, colour) = proposed[n - 1], VERDICT[accepted[n - 1]]
    arrow = panel.arrow([old[0], x], [old[1], y], colour)
    return current + arrow + panel.marks(x, y, shape, colour, 4.5)


def _trace(steps: MetropolisSteps) -> Drawing:
    total, states = len(steps.u), steps.states
    margin = 0.03 * np.ptp(steps.scene.limits[0])
    limits = (states.min() - margin, states.max() + margin)
    panels = [Panel(*UPPER, (0, end), limits) for end in (min(EARLY, total), total)]
    axes = [panel.axes("step", "state x") for panel in panels]

    def draw(n: int) -> str:
        panel = panels[n > EARLY]
        trace = panel.line(np.arange(n + 1), states[: n + 1], BLUE, 1.2)
        return axes[n > EARLY] + trace + panel.marks(n, states[n], "o", BLUE, 2.5)

    return draw


def _histogram(steps: Recording, box: tuple[int, int, int, int], k: int, label: str) -> Drawing:
    """Counts of coordinate k, under the target scaled to the number of samples so far."""
    grid, density = steps.scene.axes[k], steps.scene.marginal(k)
    low, high = grid[np.searchsorted(np.cumsum(density) / density.sum(), [0.005, 0.995])]
    width = max((high - low) / 14, np.ptp(grid) / 80)
    # No bar should straddle the point where the target begins.
    first = grid[max(np.flatnonzero(density)[0] - 1, 0)]
    edges = np.arange(first - width * np.ceil((first - grid[0]) / width), grid[-1] + width, width)

    def counts(n: int | None) -> Any:
        samples = steps.samples(n)
        return np.histogram(samples if samples.ndim == 1 else samples[:, k], edges)[0]

    final = counts(None)
    used = np.r_[low, high, edges[:-1][final > 0], edges[1:][final > 0]]
    limits = (used.min() - width, used.max() + width)
    tops = [max(5, c.max(), c.sum() * width * density.max()) for c in (counts(EARLY), final)]
    panels = [Panel(*box, limits, (0, 1.05 * top)) for top in tops]
    axes = [panel.axes(label, "samples per bar") for panel in panels]

    def draw(n: int) -> str:
        panel, bars = panels[n > EARLY], counts(n)
        tops = np.r_[0, bars.repeat(2), 0]
        outline = panel.line(edges.repeat(2), tops, GREY, 0.5, fill=PALE_BLUE)
        return outline + panel.line(grid, bars.sum() * width * density, "black") + axes[n > EARLY]

    return draw


def _legend(entries: list[tuple[str, str, str]]) -> str:
    x, y, drawn = 24, HEIGHT - 18, ""
    for label, shape, colour in entries:
        if shape.startswith("-"):
            drawn += path(f"M{x - 10} {y}h20", colour, 2, DASHED if shape == "--" else "none")
        else:
            drawn += markers([(x + 4, y)], shape, colour, 4)
        drawn += text(x + 16, y + 4, label, "start")
        x += 46 + 6 * len(label)
    return drawn
