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

TOO_SMALL_TO_SEE = 1e-4  # as a share of the largest coordinate in a panel
ZERO_ON_A_LOG_AXIS = 1e-12  # as a share of the largest value in a series
TINY = 1e-300  # stands in for zero, which has no log
GOLDEN_FRACTION = 0.6180339887  # whose multiples spread evenly between whole numbers

Series = tuple[str, Any]  # a name, and points (x, y)


def fingerprint(figure: Figure) -> str:
    """A line for each panel, and under it a line for each series or text."""
    lines = [repr(text.get_text()) for text in figure.texts]
    panels: list[Any] = []
    for outer in figure.axes:
        panels.append(outer)
        panels.extend(outer.child_axes)  # its insets
    for number, axes in enumerate(panels, start=1):
        title = "".join(axes.get_title(place) for place in ["left", "center", "right"])
        x = _axis(axes.xaxis, axes.get_autoscalex_on())
        y = _axis(axes.yaxis, axes.get_autoscaley_on())
        lines.append(f"panel {number} {title!r}; x {x}; y {y}")
        lines.extend(_contents(axes))
    for legend in figure.legends:
        labels = sorted(text.get_text() for text in legend.get_texts())
        lines.append(f"legend {labels}")
    return "\n".join(lines)


def _axis(axis: Any, is_automatic: bool) -> str:
    words = [repr(axis.get_label_text()), axis.get_scale()]
    if not is_automatic:
        words.append(_limits(axis))
    elif axis.get_inverted():
        words.append("inverted")
    locator = axis.get_major_locator()
    formatter = axis.get_major_formatter()
    if isinstance(locator, FixedLocator) and isinstance(formatter, FuncFormatter):  # named ticks
        words.append(str(formatter.format_ticks(list(locator()))))
    return " ".join(words)


def _limits(axis: Any) -> str:
    start, end = axis.get_view_interval()
    if axis.get_scale() == "log":
        return f"{_rounded(start, start)} to {_rounded(end, end)}"
    width = abs(end - start)
    return f"{_rounded(start, width)} to {_rounded(end, width)}"


def _contents(axes: Any) -> Iterator[str]:
    series = [(name, _as_drawn(points, axes)) for name, points in _series(axes)]
    largest = np.zeros(2)
    for _, points in series:
        largest = np.maximum(largest, np.abs(points).max(axis=0, initial=0))
    # What is far too small to see is rounding noise, which differs between processors.
    x_floor, y_floor = TOO_SMALL_TO_SEE * largest
    for name, points in series:
        if len(points):
            x = _summarise(points[:, 0], x_floor)
            y = _summarise(points[:, 1], y_floor)
            yield f"  {name}: n {len(points)}; x {x}; y {y}"


def _as_drawn(points: Any, axes: Any) -> Any:
    """The finite points, with their logs taken on a log axis."""
    masked: Any = np.ma.array(points, dtype=float, copy=True)
    points = np.ma.filled(masked, np.nan).reshape(-1, 2)
    points = points[np.isfinite(points).all(axis=1)]
    for k, scale in enumerate([axes.get_xscale(), axes.get_yscale()]):
        if scale == "log":
            values = points[:, k]
            noise = max(ZERO_ON_A_LOG_AXIS * values.max(initial=0), TINY)
            points[:, k] = np.log10(values.clip(noise))
    return points


def _series(axes: Any) -> Iterator[Series]:
    """Each thing drawn, as its kind and its legend label, and its points."""
    labels = _labels(axes)
    for line in axes.lines:
        yield _name("line", labels[line]), line.get_xydata()
    for collection in axes.collections:
        yield from _collection_series(collection, labels[collection])
    yield from _patch_series(axes.patches, labels)
    for text in axes.texts:
        points = [text.get_position()]
        if isinstance(text, Annotation):
            points.insert(0, text.xy)  # where its arrow points
        yield f"text {text.get_text()!r}", points


def _labels(axes: Any) -> dict[Any, Any]:
    """The label of each thing drawn. A part of a group, such as a bar chart, has the group's."""
    labels = {}
    for artist in [*axes.lines, *axes.collections, *axes.patches]:
        labels[artist] = artist.get_label()
    for group in axes.containers:
        for part in group.get_children():
            labels[part] = group.get_label()
    return labels


def _name(kind: str, label: Any) -> str:
    if not label or str(label).startswith("_"):  # matplotlib keeps these out of the legend
        return kind
    return f"{kind} {str(label)!r}"


def _collection_series(collection: Any, label: Any) -> Iterator[Series]:
    if isinstance(collection, LineCollection):
        yield _name("segments", label), _vertices(collection.get_paths())
    elif isinstance(collection, PathCollection):
        yield _name("scatter", label), collection.get_offsets()
        looks = {"sizes": collection.get_sizes(), "colours": collection.get_array()}
        for kind, values in looks.items():
            if values is not None and values.size > 1:
                yield _name(kind, label), list(enumerate(np.ravel(values)))
    elif isinstance(collection, ContourSet):
        # Only each contour's extent: where its path starts is the library's choice.
        contours = [_vertices([path]) for path in collection.get_paths() if len(path)]
        yield "contours", [(points.min(axis=0), points.max(axis=0)) for points in contours]
    else:
        yield _name("area", label), _vertices(collection.get_paths())


def _patch_series(patches: Any, labels: dict[Any, Any]) -> Iterator[Series]:
    corners_of_bars: dict[str, list[Any]] = {}
    for patch in patches:
        if isinstance(patch, StepPatch):
            heights, edges, _ = patch.get_data()
            yield _name("histogram", labels[patch]), np.column_stack([edges[:-1], heights])
        # The frame around a close-up is a Rectangle only before matplotlib 3.10.
        elif isinstance(patch, Rectangle) and patch.get_label() != "_indicate_inset":
            corners = corners_of_bars.setdefault(_name("bars", labels[patch]), [])
            corners.extend(patch.get_bbox().get_points())
    yield from corners_of_bars.items()


def _vertices(paths: Any) -> Any:
    if len(paths) == 0:
        return np.empty((0, 2))
    return np.vstack([path.vertices for path in paths])


def _summarise(values: Any, floor: float) -> str:
    """The mean, the spread, and a checksum, all to three figures of the spread."""
    mean, sd = values.mean(), values.std()
    size = max(sd, 0.01 * abs(mean), floor)
    if len(values) == 1:
        return _rounded(mean, size)
    # A sum with scrambled weights notices one point in thousands moving, or a change of order.
    places = np.arange(1.0, len(values) + 1)
    scrambled = (places**2 * GOLDEN_FRACTION) % 1 - 0.5
    weights = scrambled + np.sign(scrambled) / 2  # none is near zero, so every point counts
    checksum = (values - mean) @ weights
    return f"{_rounded(mean, size)} sd {_rounded(sd, size)} sum {_rounded(checksum, size)}"


def _rounded(value: float, size: float) -> str:
    """The value, to the decimal place of the third figure of `size`."""
    power = math.floor(math.log10(max(size, TINY)) + 1e-6)  # so that 0.9999999 counts as 1
    decimals = 2 - power
    # Rounding twice keeps a tie, such as 0.125, from depending on its last bit.
    without_noise = round(float(value), decimals + 5)
    return f"{round(without_noise, decimals):z.8g}"  # z prints -0 as 0
