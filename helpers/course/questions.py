"""What a kind of practice question is written with. The kinds are in `notebooks/practice/`."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

from helpers.course import lessons
from helpers.course.checks.problems import Choice, Number, Reply
from helpers.course.checks.running import quiet

__all__ = ["Choice", "Question", "Value", "kind", "listing"]

MAX_DRAWS = 300
WELL_APART = 3  # a mistake must be more than this many tolerances from the right answer


class Value(Number):
    """A number to work out, to three significant figures or to `places` decimal places.

    `mistakes` maps each reply to the number that its mistake gives.
    """

    def __init__(
        self, value: float, mistakes: Mapping[str, float], places: int | None = None
    ) -> None:
        replies = {float(wrong): reply for reply, wrong in mistakes.items()}
        super().__init__(float(value), _tolerance(value, places), replies)
        self.mistakes = mistakes
        self.places = places

    def written(self, number: float) -> str:
        """The number, to the precision that the question asks for."""
        if self.places is not None:
            return f"{number:z.{self.places}f}"  # z: never -0.0
        three_figures = f"{number:z#.3g}"  # the # keeps zeros at the end
        rounded = float(three_figures)
        if 100 <= abs(rounded) < 1e6:  # 1230 reads better than 1.23e+03
            return f"{rounded:.0f}"
        return three_figures

    @property
    def shown(self) -> str:
        return self.written(self.value)

    @property
    def precision(self) -> str:
        if self.places is None:
            return "three significant figures"
        if self.places == 0:
            return "the nearest whole number"
        if self.places == 1:
            return "1 decimal place"
        return f"{self.places} decimal places"

    def is_telling(self) -> bool:
        """Whether the right answer and every mistake are well apart, as a student writes them."""
        if not np.isfinite([self.value, *self.replies]).all():
            return False
        for text, wrong in self.mistakes.items():
            if abs(wrong - self.value) <= WELL_APART * self.within:
                return False
            its_own_reply = Reply("wrong", text)
            for answer in (self.written(wrong), wrong):
                if self.reply(answer) != its_own_reply:
                    return False
        return True


def _tolerance(value: float, places: int | None) -> float:
    """A little more than rounding can change a value by, or just that for a whole number."""
    if places is None:
        return 0.006 * abs(value)
    if places == 0:
        return 0.5
    return 0.6 * 10.0**-places


@dataclass
class Question:
    """`text` and `worked` are Markdown. `answer` is one part, or a dict of named parts."""

    text: str
    answer: Value | Choice | Mapping[str, Value | Choice]
    worked: str
    picture: Callable[[], None] | None = None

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

    @property
    def name(self) -> str:
        return self.make.__name__.replace("_", " ")

    def draw(self, seed: int) -> Question:
        """Draws again until a question is made whose answer tells each mistake from the rest."""
        name_as_number = zlib.crc32(self.name.encode())  # so that each kind gets its own numbers
        rng = np.random.default_rng([seed, name_as_number])
        with quiet():
            for _ in range(MAX_DRAWS):
                question = self.make(rng)
                if question is not None and question.is_telling():
                    return question
        raise lessons.LessonError(
            f"{self.make.__code__.co_filename}: in {MAX_DRAWS} draws, the mistakes of "
            f"{self.make.__name__} were never all well apart from each other and from the answer."
        )


def kind(notebook: int, section: str, marks: int = 4) -> Callable[[Callable], Kind]:
    """Marks a function from a generator to a Question, or to None for numbers that will not do.

    `section` is the heading to reread, and `marks` is its worth in an exam.
    """

    def as_kind(make: Callable) -> Kind:
        return Kind(make, notebook, section, marks)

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
