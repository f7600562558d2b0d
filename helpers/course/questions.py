"""What a kind of practice question is written with. The kinds are in `notebooks/practice/`."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

import numpy as np

from helpers.course import lessons
from helpers.course.checks.problems import Choice
from helpers.course.checks.running import quiet
from helpers.course.steady_random import SteadyGenerator
from helpers.course.values import Value

__all__ = ["Choice", "Question", "Value", "kind", "listing"]

MAX_DRAWS = 300


@dataclass
class Question:
    """`text` and `worked` are Markdown. `answer` is one part, or a dict of named parts.

    `labels` says what each named part is, in words such as "the chance of staying".
    """

    text: str
    answer: Value | Choice | Mapping[str, Value | Choice]
    worked: str
    picture: Callable[[], None] | None = None
    labels: Mapping[str, str] = field(default_factory=dict)

    @property
    def parts(self) -> dict[str, Any]:
        return dict(self.answer) if isinstance(self.answer, Mapping) else {"": self.answer}

    def is_telling(self) -> bool:
        """Whether every number that is asked for tells its mistakes apart."""
        values = [part for part in self.parts.values() if isinstance(part, Value)]
        return all(value.is_telling() for value in values)


@dataclass(frozen=True)
class Kind:
    """A family of questions: `make` draws one, with new numbers each time."""

    make: Callable[[np.random.Generator], Question | None]
    notebook: int
    section: str
    marks: int
    further: bool = False
    central: bool = False
    heading: str = ""

    @property
    def name(self) -> str:
        return self.make.__name__.replace("_", " ")

    @property
    def title(self) -> str:
        title = self.heading or self.name[0].upper() + self.name[1:]
        return f"{title} (optional topic)" if self.further else title

    @property
    def place(self) -> str:
        """Where it is taught."""
        return f"“{self.section}” in notebook {self.notebook}"

    def draw(self, seed: int) -> Question:
        """Draws again until a question is made whose answer tells each mistake from the rest."""
        name_as_number = zlib.crc32(self.name.encode())  # so that each kind gets its own numbers
        rng = SteadyGenerator([seed, name_as_number])
        with quiet():
            for _ in range(MAX_DRAWS):
                question = self.make(rng)
                if question is not None and question.is_telling():
                    return question
        raise lessons.LessonError(
            f"{self.make.__code__.co_filename}: in {MAX_DRAWS} draws, the mistakes of "
            f"{self.make.__name__} were never all well apart from each other and from the answer."
        )


def kind(
    notebook: int,
    section: str,
    marks: int = 4,
    *,
    further: bool = False,
    central: bool = False,
    title: str = "",
) -> Callable[[Callable], Kind]:
    """Marks a function from a generator to a Question, or to None for numbers that will not do.

    `section` is the heading to reread, and `marks` is its worth in an exam. `further` says that
    it is an optional topic, which is off until it is asked for. `central` says that it tests its
    notebook's central idea, which an exam must cover. `title` is by default the function's name.
    """

    def as_kind(make: Callable) -> Kind:
        return Kind(make, notebook, section, marks, further, central, title)

    return as_kind


def kinds() -> dict[int, list[Kind]]:
    """Every kind in `notebooks/practice/`, by notebook."""
    found = lessons.gather("practice", _kinds_in)
    by_notebook: dict[int, list[Kind]] = {}
    for each in found.values():
        by_notebook.setdefault(each.notebook, []).append(each)
    return dict(sorted(by_notebook.items()))


def _kinds_in(file: ModuleType) -> list[tuple[str, Kind]]:
    """Each kind that a file defines, with its name."""
    return [(value.name, value) for value in vars(file).values() if isinstance(value, Kind)]


def listing(lines: Sequence[str]) -> str:
    """Code with numbered lines, as Markdown."""
    numbered = "\n".join(f"{number:2}  {line}" for number, line in enumerate(lines, start=1))
    return f"```\n{numbered}\n```"
