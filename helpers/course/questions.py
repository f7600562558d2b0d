"""What a kind of practice question is written with. The kinds are in `notebooks/practice/`."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.course import lessons
from helpers.course.checks.problems import Choice, Number
from helpers.course.checks.running import quiet

__all__ = ["Choice", "Question", "Value", "kind", "listing"]

MAX_DRAWS = 300


class Value(Number):
    """A number to work out, to three significant figures or to `places` decimal places.

    `mistakes` maps each reply to the number that its mistake gives.
    """

    def __init__(
        self, value: float, mistakes: Mapping[str, float], places: int | None = None
    ) -> None:
        within = 0.006 * abs(value) if places is None else 0.6 * 10.0**-places
        replies = {float(wrong): reply for reply, wrong in mistakes.items()}
        super().__init__(float(value), 0.5 if places == 0 else within, replies)
        self.mistakes, self.places = mistakes, places

    def written(self, number: float) -> str:
        if self.places is not None:
            return f"{number:z.{self.places}f}"
        rounded = f"{number:z#.3g}"
        return f"{float(rounded):.0f}" if 100 <= abs(float(rounded)) < 1e6 else rounded

    @property
    def shown(self) -> str:
        return self.written(self.value)

    @property
    def precision(self) -> str:
        named = {None: "three significant figures", 0: "the nearest whole number"}
        return named.get(self.places, f"{self.places} decimal place" + "s" * (self.places != 1))

    def is_telling(self) -> bool:
        """Whether the right answer and every mistake are well apart, as a student writes them."""
        return all(np.isfinite([self.value, *self.replies])) and all(
            abs(wrong - self.value) > 3 * self.within
            and self.reply(self.written(wrong)) == self.reply(wrong) == ("wrong", reply)
            for reply, wrong in self.mistakes.items()
        )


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


@dataclass(frozen=True)
class Kind:
    make: Callable[[np.random.Generator], Question | None]
    notebook: int
    section: str
    marks: int

    @property
    def name(self) -> str:
        return self.make.__name__.replace("_", " ")

    def draw(self, seed: int) -> Question:
        """Draws again until a question is made whose answer tells each mistake from the rest."""
        rng = np.random.default_rng([seed, zlib.crc32(self.name.encode())])
        with quiet():
            for question in filter(None, (self.make(rng) for _ in range(MAX_DRAWS))):
                if all(p.is_telling() for p in question.parts.values() if isinstance(p, Value)):
                    return question
        raise lessons.LessonError(
            f"{self.make.__code__.co_filename}: in {MAX_DRAWS} draws, the mistakes of "
            f"{self.make.__name__} were never all well apart from each other and from the answer."
        )


def kind(notebook: int, section: str, marks: int = 4) -> Callable[[Callable], Kind]:
    """Marks a function from a generator to a Question, or to None for numbers that will not do.

    `section` is the heading to reread, and `marks` is its worth in an exam.
    """
    return lambda make: Kind(make, notebook, section, marks)


def kinds() -> dict[int, list[Kind]]:
    """Every kind in `notebooks/practice/`, by notebook."""
    found = lessons.gather(
        "practice", lambda file: [(k.name, k) for k in vars(file).values() if isinstance(k, Kind)]
    ).values()
    numbers = sorted({kind.notebook for kind in found})
    return {number: [kind for kind in found if kind.notebook == number] for number in numbers}


def listing(lines: Sequence[str]) -> str:
    """Code with numbered lines, as Markdown."""
    numbered = "\n".join(f"{number:2}  {line}" for number, line in enumerate(lines, start=1))
    return f"```\n{numbered}\n```"
