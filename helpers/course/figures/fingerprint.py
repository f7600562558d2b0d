"""A rounded summary of what a figure says and plots, so that a regression test can see it.

What matplotlib chooses for itself, such as automatic limits and ticks, is left out.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle, StepPatch
from matplotlib.text import Annotation
from matplotlib.ticker import FixedLocator, FuncFormatter


def fingerprint(figure: Figure) -> str:
    """A line for each panel, and under it a line for each series or text."""
    lines = [repr(text.get_text()) for text in figure.texts]
    with_insets: list[Any] = [panel for axes in figure.axes for panel in (axes, *axes.child_axes)]
    for number, axes in enumerate(with_insets, start=1):
        title = "".join(map(axes.get_title, ["left", "center", "right"]))
        x, y = (
            _axis(axes.xaxis, axes.get_autoscalex_on()),
            _axis(axes.yaxis, axes.get_autoscaley_on()),
        )
        lines += [f"panel {number} {title!r}; x {x}; y {y}", *_contents(axes)]
    for legend in figure.legends:
        lines.append(f"legend {sorted(text.get_text() for text in legend.get_texts())}")
    return "\n".join(lines)


def _axis(axis: Any, is_automatic: bool) -> str:
    words = [repr(axis.get_label_text()), axis.get_scale()]
    if not is_automatic:
        ends = axis.get_view_interval()
        sizes = ends if axis.get_scale() == "log" else [np.ptp(ends)] * 2
        words.append(" to ".join(map(_rounded, ends, sizes)))
    elif axis.get_inverted():
        words.append("inverted")
    locator, formatter = axis.get_major_locator(), axis.get_major_formatter()
    if isinstance(locator, FixedLocator) and isinstance(formatter, FuncFormatter):  # named ticks
        words.append(str(formatter.format_ticks(list(locator()))))
    return " ".join(words)


def _contents(axes: Any) -> Iterator[str]:
    is_log = np.array([axes.get_xscale(), axes.get_yscale()]) == "log"
    series = [(name, _as_drawn(points, is_log)) for name, points in _series(axes)]
    # What is far too small to see is rounding noise, which differs between processors.
    floors = 1e-4 * np.abs(np.vstack([(0, 0), *(points for _, points in series)])).max(axis=0)
    for name, points in series:
        if len(points):
            x, y = map(_summarise, points.T, floors)
            yield f"  {name}: n {len(points)}; x {x}; y {y}"


def _as_drawn(points: Any, is_log: Any) -> Any:
    """The finite points, with their logs taken on a log axis."""
    points = np.ma.filled(np.ma.array(points, dtype=float, copy=True), np.nan).reshape(-1, 2)
    points = points[np.isfinite(points).all(axis=1)]
    for values in (points[:, k] for k in np.flatnonzero(is_log)):
        noise = max(1e-12 * values.max(initial=0), 1e-300)
        values[:] = np.log10(values.clip(noise))
    return points


def _series(axes: Any) -> Iterator[tuple[str, Any]]:
    """Each thing drawn, as its legend label or its kind, and its points."""
    groups = {part: group for group in axes.containers for part in group.get_children()}

    def name(artist: Any, kind: str) -> str:
        label = str(groups.get(artist, artist).get_label() or "_")
        return kind if label.startswith("_") else f"{kind} {label!r}"

    for line in axes.lines:
        yield name(line, "line"), line.get_xydata()
    for item in axes.collections:
        if isinstance(item, LineCollection):
            yield name(item, "segments"), _vertices(item.get_paths())
        elif isinstance(item, PathCollection):
            yield name(item, "scatter"), item.get_offsets()
            for kind, values in ("sizes", item.get_sizes()), ("colours", item.get_array()):
                if values is not None and values.size > 1:
                    yield name(item, kind), list(enumerate(np.ravel(values)))
        elif isinstance(item, ContourSet):
            # Only each contour's extent: where its path starts is the library's choice.
            paths = [_vertices([path]) for path in item.get_paths() if len(path)]
            yield "contours", [(path.min(axis=0), path.max(axis=0)) for path in paths]
        else:
            yield name(item, "area"), _vertices(item.get_paths())
    bars: dict[str, list[Any]] = {}
    for patch in axes.patches:
        if isinstance(patch, StepPatch):
            heights, edges, _ = patch.get_data()
            yield name(patch, "histogram"), np.column_stack([edges[:-1], heights])
        # The frame around a close-up is a Rectangle only before matplotlib 3.10.
        elif isinstance(patch, Rectangle) and patch.get_label() != "_indicate_inset":
            bars.setdefault(name(patch, "bars"), []).extend(patch.get_bbox().get_points())
    yield from bars.items()
    for text in axes.texts:
        pointed_at = [text.xy] if isinstance(text, Annotation) else []
        yield f"text {text.get_text()!r}", [*pointed_at, text.get_position()]


def _vertices(paths: Any) -> Any:
    return np.vstack([np.empty((0, 2)), *(path.vertices for path in paths)])


def _summarise(values: Any, floor: float) -> str:
    """The mean, the spread, and a checksum, all to three figures of the spread."""
    mean, sd = values.mean(), values.std()
    size = max(sd, 1e-2 * abs(mean), floor)
    if len(values) == 1:
        return _rounded(mean, size)
    # A sum with scrambled weights notices one point in thousands moving, or a change of order.
    weights = np.arange(1.0, len(values) + 1) ** 2 * 0.6180339887 % 1 - 0.5
    checksum = (values - mean) @ (weights + np.sign(weights) / 2)
    return "{} sd {} sum {}".format(*(_rounded(v, size) for v in (mean, sd, checksum)))


def _rounded(value: float, size: float) -> str:
    decimals = 2 - math.floor(math.log10(max(size, 1e-300)) + 1e-6)
    # Rounding twice keeps a tie, such as 0.125, from depending on its last bit.
    return f"{round(round(float(value), decimals + 5), decimals) + 0.0:.8g}"
