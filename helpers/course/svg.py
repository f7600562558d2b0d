"""Just enough plotting in SVG text: matplotlib is too slow to draw ten frames a second.

An SVG path is a list of moves, in pixels from the top left: "M x y" jumps to a point, "l", "h" and
"v" draw a line by so much (any way, across or down), "a" draws an arc, and "z" closes the shape.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from helpers.internal.arguments import Array

DASHED, DOTTED = "7 3", "2 3"
SHORTEST_ARROW = 10  # this and the sizes below are in pixels
ARROW_GAP = 7  # between an arrow's tip and the point that it shows
HEAD_LENGTH, HEAD_HALF_WIDTH = 8, 4
X_TICK_ROOM, Y_TICK_ROOM = 42, 50  # for each tick's label
# Each marker is a path from its centre, for a radius r and a diameter d.
MARKERS = {
    "o": "m-{r} 0a{r} {r} 0 1 0 {d} 0a{r} {r} 0 1 0-{d} 0",
    "x": "m-{r}-{r}l{d} {d}m0-{d}l-{d} {d}",
    "s": "m-{r}-{r}h{d}v{d}h-{d}z",
}


def text(x: float, y: float, words: str, anchor: str = "middle", extra: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" {extra}>{words}</text>'


def path(d: str, colour: str, width: float = 1.5, dashes: str = "none", fill: str = "none") -> str:
    return (
        f'<path d="{d}" stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}" '
        f'fill="{fill}"/>'
    )


def markers(pixels: Any, shape: str, colour: str, radius: float) -> str:
    outline = MARKERS[shape].format(r=radius, d=2 * radius)
    d = "".join(f"M{x:.1f} {y:.1f}{outline}" for x, y in pixels)
    fill = colour if shape == "o" else "none"
    return path(d, colour, width=radius / 2, fill=fill)


@dataclass(frozen=True)
class Panel:
    """A rectangle of the picture, in pixels, and the data's limits within it."""

    left: int
    top: int
    width: int
    height: int
    x_limits: Any
    y_limits: Any

    def pixels(self, x: Any, y: Any) -> Array:
        """Shape (n, 2). What lies beyond the limits is drawn on the edge."""
        across = np.interp(x, self.x_limits, [self.left, self.left + self.width])
        down = np.interp(y, self.y_limits, [self.top + self.height, self.top])
        return np.column_stack(np.broadcast_arrays(across, down))

    def line(
        self,
        x: Any,
        y: Any,
        colour: str,
        width: float = 1.5,
        dashes: str = "none",
        fill: str = "none",
    ) -> str:
        return path(_through(self.pixels(x, y)), colour, width, dashes, fill)

    def marks(self, x: Any, y: Any, shape: str, colour: str, radius: float) -> str:
        return markers(self.pixels(x, y).tolist(), shape, colour, radius)

    def arrow(self, x: Any, y: Any, colour: str) -> str:
        """From the first of two points to just short of the second, which has a marker."""
        tail, end = self.pixels(x, y)
        length = np.linalg.norm(end - tail)
        if length < SHORTEST_ARROW:
            return ""
        along = (end - tail) / length
        sideways = np.array([-along[1], along[0]])
        tip = end - ARROW_GAP * along
        neck = tip - HEAD_LENGTH * along
        barb = HEAD_HALF_WIDTH * sideways
        corners = np.array([tail, tip, neck - barb, neck + barb, tip])
        return path(_through(corners), colour, width=2, fill=colour)

    def axes(self, x_label: str, y_label: str) -> str:
        """The left and bottom edges, with their ticks and labels."""
        left = self.left
        bottom = self.top + self.height
        lines = f"M{left} {self.top}V{bottom}h{self.width}"
        words = ""
        for value, label in _ticks(self.x_limits, self.width // X_TICK_ROOM):
            x, _ = self.pixels(value, 0)[0]
            lines += f"M{x:.1f} {bottom}v4"
            words += text(x, bottom + 17, label)
        for value, label in _ticks(self.y_limits, max(3, self.height // Y_TICK_ROOM)):
            _, y = self.pixels(0, value)[0]
            lines += f"M{left} {y:.1f}h-4"
            words += text(left - 6, y + 4, label, "end")
        words += text(left + self.width / 2, bottom + 33, x_label)
        # Turning the label turns its coordinates too: (x, y) becomes (-y, x).
        middle = self.top + self.height / 2
        words += text(-middle, left - 42, y_label, extra='transform="rotate(-90)"')
        return path(lines, "black", width=1) + words


def _through(corners: Array) -> str:
    """The path that joins up these pixels, of shape (n, 2)."""
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in corners.tolist())


def _ticks(limits: Any, n: int) -> list[tuple[float, str]]:
    """About n round numbers between the limits, each with its label."""
    low, high = limits
    ticks = []
    for value in MaxNLocator(n, steps=[1, 2, 5, 10]).tick_values(low, high):
        if low <= value <= high:
            label = f"{value:z.8g}".replace("-", "−")
            ticks.append((value, label))
    return ticks
