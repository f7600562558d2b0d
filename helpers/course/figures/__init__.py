"""Figures. Each function draws what it is given, and shows it.

Every public function in `notebooks/figures/` is found here too, by its name: Python calls a
module's `__getattr__` for any name that the module does not have itself.
"""

import inspect
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from helpers.course import lessons
from helpers.course.figures.runs import (
    repeated_bars,
    samples_and_density,
    traces,
    weight_diagnostics,
)
from helpers.course.figures.style import show_with_caption

_FOR_ANY_RUN: list[Callable] = [
    repeated_bars,
    samples_and_density,
    show_with_caption,
    traces,
    weight_diagnostics,
]


def __getattr__(name: str) -> Any:
    if name == "__all__":  # what `import *` gives
        return __dir__()
    # Python and its tools ask for special names, which are no reason to load anything.
    if not name.startswith("_"):
        own_figures = lessons.gather("figures", _figures_in)
        if name in own_figures:
            return own_figures[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    names = [function.__name__ for function in _FOR_ANY_RUN]
    names.extend(lessons.gather("figures", _figures_in))
    return names


def _figures_in(module: ModuleType) -> Iterator[tuple[str, Callable]]:
    """The public functions that one of the lessons' files defines, with their names."""
    for name, function in inspect.getmembers(module, inspect.isfunction):
        is_imported = function.__module__ != module.__name__
        if is_imported or name.startswith("_"):
            continue
        if name in globals():  # then Python would never ask __getattr__ for it
            raise lessons.LessonError(f"{module.__file__}: {name!r} is taken: rename it.")
        yield name, function
