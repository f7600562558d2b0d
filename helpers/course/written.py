"""What "show that" and "explain" questions are written with. They are in `notebooks/practice/`.

A person must mark them, so they are set in exams and never in practice.
"""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import NamedTuple

import numpy as np

from helpers.course import lessons
from helpers.course.steady_random import SteadyGenerator

__all__ = ["Step", "Written", "explain", "show_that"]

SHOW_THAT, EXPLAIN = "show that", "explain"


class Step(NamedTuple):
    """One step of a model answer, in Markdown, and the marks that it earns."""

    marks: int
    text: str


class Written:
    """A question in Markdown, and the steps of its model answer."""

    def __init__(self, text: str, *steps: Step) -> None:
        self.text = text
        self.steps: Sequence[Step] = steps


Maker = Callable[[np.random.Generator], Written]


@dataclass(frozen=True)
class WrittenKind:
    """A family of written questions: `make` draws one."""

    make: Maker
    style: str
    notebook: int
    section: str
    marks: int
    further: bool

    @property
    def name(self) -> str:
        return self.make.__name__.replace("_", " ")

    def draw(self, seed: int) -> Written:
        question = self.make(SteadyGenerator([seed, zlib.crc32(self.name.encode())]))
        earned = sum(step.marks for step in question.steps)
        if earned != self.marks:
            raise lessons.LessonError(
                f"{self.make.__code__.co_filename}: {self.make.__name__} is worth {self.marks} "
                f"marks, but its steps add up to {earned}."
            )
        return question


def show_that(
    notebook: int, section: str, marks: int, *, further: bool = False
) -> Callable[[Maker], WrittenKind]:
    """Marks a function that draws a question which asks for a proof. The rest is as for `kind`."""
    return lambda make: WrittenKind(make, SHOW_THAT, notebook, section, marks, further)


def explain(
    notebook: int, section: str, marks: int, *, further: bool = False
) -> Callable[[Maker], WrittenKind]:
    """Marks a function that draws a question which asks for reasons, in words."""
    return lambda make: WrittenKind(make, EXPLAIN, notebook, section, marks, further)


def written_kinds() -> list[WrittenKind]:
    """Every written kind in `notebooks/practice/`."""
    return list(lessons.gather("practice", _written_in).values())


def _written_in(file: ModuleType) -> list[tuple[str, WrittenKind]]:
    return [(value.name, value) for value in vars(file).values() if isinstance(value, WrittenKind)]
