"""One look for every figure, and how a figure reaches the notebook."""

import base64
import html
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from helpers.course.figures.fingerprint import fingerprint
from helpers.course.reports import show

Style = dict[str, Any]

# Okabe and Ito's colours, each with its own line or marker so that greyscale loses nothing.
BLUE, PALE_BLUE, GREY = "#0072B2", "#A9CFE8", "#6E6E6E"
TRUTH: Style = {"color": "black", "linestyle": "-", "linewidth": 1.3}
ESTIMATE: Style = {"color": BLUE, "marker": "o", "markersize": 3.5}
FAILURE: Style = {"color": "#D55E00", "marker": "x", "markersize": 4.5}
PROPOSAL: Style = {"color": "#A8508A", "linestyle": (0, (5, 2))}
REFERENCE: Style = {"color": GREY, "linestyle": ":", "linewidth": 1.5}
LAPLACE: Style = {"color": "#D99000", "linestyle": (0, (3, 1.5)), "linewidth": 1.9}
VARIATIONAL: Style = {"color": "#009E73", "linestyle": "-.", "linewidth": 1.9}
MATCHED: Style = {"color": BLUE, "linestyle": (0, (1, 1)), "linewidth": 2.1}
# For several runs of one method, which have no standing colour.
SERIES: list[Style] = [
    {"color": BLUE, "linestyle": "-"},
    {"color": "#2B2B6B", "linestyle": "--"},
    {"color": "#56B4E9", "linestyle": "-."},
    {"color": GREY, "linestyle": ":"},
]
MARKERS = "os^vD"

WIDTH = 7.2  # inches
DPI = 170
SCREEN_PIXELS_PER_INCH = 96
LEGEND_WIDTH = 104  # characters that fit on one row
LEGEND_KEY_WIDTH = 8  # characters' worth of space that an entry's line or marker takes
SETTINGS: Any = {
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "legend.frameon": False,
    "legend.fontsize": 9.5,
    "legend.handlelength": 2.4,
    "legend.columnspacing": 1.4,
}


@contextmanager
def panels(
    description: str, rows: int = 1, columns: int = 1, *, height: float = 3.0, **options: Any
) -> Iterator[Any]:
    """Yield axes to draw on, then show the figure with the description as its caption."""
    if rows == 0 or columns == 0:
        raise ValueError("There is nothing to plot.")
    with matplotlib.style.context(["default", SETTINGS]):
        figure = Figure(figsize=(WIDTH, height), dpi=DPI, layout="constrained")
        FigureCanvasAgg(figure)
        yield figure.subplots(rows, columns, **options)
        _add_legend(figure)
        # Laying out here spares savefig a whole trial drawing, which a slider would feel.
        ConstrainedLayoutEngine(wspace=0.05).execute(figure)
        figure.set_layout_engine(None)
        show_with_caption(figure, description)


def show_with_caption(figure: Figure, description: str) -> None:
    """Show any matplotlib figure, with a description that a screen reader can read."""
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=DPI, metadata={"Software": None})
    if figure.canvas.manager:  # pyplot made it, and would show it again at the end of the cell
        from matplotlib import pyplot

        pyplot.close(figure)
    width = round(figure.get_figwidth() * SCREEN_PIXELS_PER_INCH)
    # nbval ignores pixels, but compares text/plain.
    show(
        {
            "image/png": base64.b64encode(png.getvalue()).decode(),
            "text/plain": f"{description}\n{fingerprint(figure)}",
        },
        {"image/png": {"width": width, "alt": description}, "alt": description},
    )
    # JupyterLab drops a PNG's alt text, so it is the caption that reaches a screen reader.
    caption = f'<p style="font-size: 0.85em; opacity: 0.75">{html.escape(description)}</p>'
    show({"text/html": caption, "text/plain": description}, {"caption": True})


def _add_legend(figure: Figure) -> None:
    """One legend under all the panels, where it cannot hide data whatever the seed."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    if entries:
        width = sum(len(label) + LEGEND_KEY_WIDTH for label in entries)
        n_columns = len(entries) if width < LEGEND_WIDTH else 3
        figure.legend(entries.values(), entries, loc="outside lower center", ncols=n_columns)


def series(index: int, *, marked: bool = False) -> Style:
    """The look of one of any number of curves. After the first few, markers tell them apart."""
    line = SERIES[index % len(SERIES)]
    markers = {"marker": MARKERS[index % len(MARKERS)], "markersize": 4}
    if marked:
        return line | markers | {"markevery": None}  # at every point
    if index >= len(SERIES):
        return line | markers | {"markevery": 0.1}  # a tenth of the panel apart
    return line


def listed(axes: Any) -> list[Any]:
    """The panels as a list, even if there is only one."""
    return list(np.atleast_1d(axes))


def mark_truth(draw_line: Callable[..., Any], truth: Any, label: str = "true mean") -> None:
    """A line, from `axhline` or `axvline`, at the truth if it is known."""
    if truth is not None:
        draw_line(truth, **TRUTH, label=label)
