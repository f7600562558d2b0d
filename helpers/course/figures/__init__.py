"""Figures. Each function draws what it is given, and shows it.

Besides these, every public function in `notebooks/figures/` is found here by its name.
"""

import inspect
from collections.abc import Callable, Iterator
from types import ModuleType

from helpers.course import lessons
from helpers.course.figures.runs import (
    repeated_bars,
    samples_and_density,
    traces,
    weight_diagnostics,
)
from helpers.course.figures.style import show_with_caption

__all__ = [
    "repeated_bars",
    "samples_and_density",
    "show_with_caption",
    "traces",
    "weight_diagnostics",
]


def _add_the_lessons_own() -> None:
    def drawn_in(module: ModuleType) -> Iterator[tuple[str, Callable]]:
        for name, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__ and name[0] != "_":
                if name in __all__:
                    raise lessons.LessonError(f"{module.__file__}: {name!r} is taken: rename it.")
                yield name, function

    own = lessons.gather("figures", drawn_in)
    globals().update(own)
    __all__.extend(own)
