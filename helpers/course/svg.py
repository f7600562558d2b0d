"""Just enough plotting in SVG text: matplotlib is too slow to draw ten frames a second."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from helpers.internal.arguments import Array

DASHED, DOTTED = "7 3", "2 3"
# Each marker is a path from its centre, for a radius r.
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
    return path(d, colour, radius / 2, fill=colour if shape == "o" else "none")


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

    def line(self, x: Any, y: Any, colour: str, *style: Any, **more: Any) -> str:
        corners = " ".join(f"{a:.1f},{b:.1f}" for a, b in self.pixels(x, y).tolist())
        return path(f"M{corners}", colour, *style, **more)

    def marks(self, x: Any, y: Any, shape: str, colour: str, radius: float) -> str:
        return markers(self.pixels(x, y).tolist(), shape, colour, radius)

    def arrow(self, x: Any, y: Any, colour: str) -> str:
        """From the first of two points to just short of the second, which has a marker."""
        tail, tip = self.pixels(x, y) @ [1, 1j]
        if abs(tip - tail) < 10:
            return ""
        along = (tip - tail) / abs(tip - tail)
        tip -= 7 * along
        corners = [tail, tip, tip - (8 + 4j) * along, tip - (8 - 4j) * along, tip]
        d = " ".join(f"{z.real:.1f},{z.imag:.1f}" for z in corners)
        return path(f"M{d}", colour, 2, fill=colour)

    def axes(self, x_label: str, y_label: str) -> str:
        left, bottom, middle = self.left, self.top + self.height, self.top + self.height / 2
        d, words = f"M{left} {self.top}V{bottom}h{self.width}", ""
        for value, label in _ticks(self.x_limits, self.width // 42):
            x = self.pixels(value, 0)[0, 0]
            d, words = d + f"M{x:.1f} {bottom}v4", words + text(x, bottom + 17, label)
        for value, label in _ticks(self.y_limits, max(3, self.height // 50)):
            y = self.pixels(0, value)[0, 1]
            d, words = d + f"M{left} {y:.1f}h-4", words + text(left - 6, y + 4, label, "end")
        words += text(left + self.width / 2, bottom + 33, x_label)
        words += text(-middle, left - 42, y_label, extra='transform="rotate(-90)"')
        return path(d, "black", 1) + words


def _ticks(limits: Any, n: int) -> list[tuple[float, str]]:
    values = np.array(MaxNLocator(n, steps=[1, 2, 5, 10]).tick_values(*limits))
    inside = values[(limits[0] <= values) & (values <= limits[1])]
    return [(value, f"{value:z.8g}".replace("-", "−")) for value in inside]
