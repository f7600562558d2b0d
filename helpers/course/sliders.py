"""A slider that redraws a figure."""

from collections.abc import Callable, Sequence
from typing import Any

from IPython.display import display


def load_widgets(needed_for: str) -> Any:
    """The ipywidgets module or, after saying that it is missing, None."""
    try:
        import ipywidgets
    except ImportError:
        print(f"This {needed_for} needs the ipywidgets package, which is not installed.")
        return None
    return ipywidgets


def slider(draw: Callable[[Any], None], label: str, values: Sequence[float], start: float) -> None:
    """Show a slider over `values`, and call `draw(value)` whenever it is let go."""
    widgets = load_widgets("slider")
    if widgets is None:
        draw(start)
        return
    control = widgets.SelectionSlider(
        options=[(f"{value:,g}", value) for value in values],
        value=start,
        description=label,
        continuous_update=False,
        style={"description_width": "initial"},
        layout={"width": "min(36em, 100%)"},
    )

    def redraw(value: float) -> None:  # ipywidgets passes it by name, which `draw` may not share
        # With its kernel gone the slider still moves, and nothing can redraw or clear the figure.
        print(f"Drawn at {value:,g}. If the slider differs, run the first cell, then this one.")
        draw(value)

    figure = widgets.interactive_output(redraw, {"value": control})
    display(control, figure)
