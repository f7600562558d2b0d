"""Checks on problems, where the student commits to a number, a formula or a choice."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, Protocol

import numpy as np

from helpers.course.checks import verdicts
from helpers.course.checks.diagnosis import RELATIONS
from helpers.course.checks.exercises import Verdict
from helpers.course.checks.formulas import Formula
from helpers.course.checks.reading import n_figures, read_number, read_option, read_selection
from helpers.course.checks.replies import BLANK, RIGHT, Reply
from helpers.course.checks.running import quiet

__all__ = ["Choice", "Formula", "Number", "Problem", "Selection"]

# It names no place, since the one-week notebook has a prediction but not its experiment.
EXPERIMENT = "Now see whether an experiment agrees."

ROUNDING_SLACK = 1e-9  # so that an answer on the very edge of its tolerance is right
SAME_NUMBER = 1e-3  # the largest relative gap between an answer and a mistake that it shows
SIMILAR_SPELLING = 0.8  # on difflib's scale, where 1 is identical
MAX_REPLIES = 2  # to one selection, so that the answer is not given away


@dataclass
class Number:
    """Right if `within` of `value`. `replies` maps each likely wrong number to its own reply."""

    value: float
    within: float
    replies: Mapping[float, str] = field(default_factory=dict)
    is_probability: bool = False
    otherwise: str = ""  # follows "too high" or "too low"

    def reply(self, answer: Any) -> Reply:
        number = read_number(answer)
        if number is None:
            return Reply("unclear", "Please give one number, such as 0.25, 1/4 or 2.5e-1.")
        if self._is_right(number):
            return RIGHT
        if self._is_right_with_a_decimal_comma(answer):
            return Reply("unclear", "Is that comma a decimal point? Write one as a dot, as in 2.5.")
        fitting = {text for wrong, text in self.replies.items() if self._shows(number, wrong)}
        if len(fitting) == 1:
            return Reply("wrong", fitting.pop())
        if self._may_be_percentage(number):
            return Reply("unclear", f"Do you mean {number:g}%? Give a number between 0 and 1.")
        if self._is_close(number):
            how = "Work to more figures, and give as many as are asked for."
            return Reply("unclear", f"That is close. {how}")
        if self._may_have_used_caret(answer):
            return Reply("unclear", "Did you write ^? In Python, 3 × 10⁷ is written 3e7.")
        relation = self._relation(number)
        if relation:
            return Reply("wrong", f"Your number {relation}")
        side = "high" if number > self.value else "low"
        return Reply("wrong", f"Your number is too {side}. {self.otherwise}".strip())

    def _is_right(self, number: float) -> bool:
        rounding = ROUNDING_SLACK * max(self.within, abs(self.value))
        return abs(number - self.value) <= self.within + rounding

    def _is_right_with_a_decimal_comma(self, answer: Any) -> bool:
        """In much of the world, 6,750 is six and three quarters."""
        if not isinstance(answer, str) or answer.count(",") != 1:
            return False
        number = read_number(answer.replace(",", "."))
        return number is not None and self._is_right(number)

    def _may_be_percentage(self, number: float) -> bool:
        if not 1 < number <= 100:
            return False
        if self.is_probability:
            return True
        is_right_as_share = abs(number / 100 - self.value) <= self.within
        is_tolerance_tight = self.within < 0.1  # or most numbers would be right as shares
        return is_right_as_share and is_tolerance_tight

    def _is_close(self, number: float) -> bool:
        """Nearly right, or right but rounded too soon."""
        if _rounds_to(self.value, number):
            allowed_gap = abs(self.value) / 4
        else:
            one_percent = abs(self.value) / 100
            allowed_gap = min(one_percent, 20 * self.within)
        return abs(number - self.value) <= allowed_gap

    def _may_have_used_caret(self, answer: Any) -> bool:
        """In Python ^ is not a power: 10^9 is 3, a small integer where a huge number was meant."""
        is_small_integer = type(answer) is int and abs(answer) < 1e4
        return is_small_integer and self.value > 1e8

    def _relation(self, number: float) -> str | None:
        """The words for a general slip, such as a wrong sign, that gives this number."""
        if n_figures(number) < 3:  # with fewer figures, one of the slips would fit by chance
            return None
        for words, change in RELATIONS.items():
            if "percentage" in words and not self.is_probability:
                continue
            if self._shows(number, change(np.float64(self.value))):
                return words
        return None

    def _shows(self, number: float, wrong: float) -> bool:
        """Whether a number shows this mistake. One figure is too few to tell it from a guess."""
        if number == wrong:
            return True
        if n_figures(number) <= 1:
            return False
        tolerance = SAME_NUMBER
        if self.within != 0 and self.value != 0:
            tolerance = min(SAME_NUMBER, self.within / abs(self.value))
        if n_figures(wrong) > 1 and math.isclose(number, wrong, rel_tol=tolerance):
            return True
        return _rounds_to(wrong, number)


def _rounds_to(value: float, number: float) -> bool:
    """Whether `value`, rounded to as many figures as `number` has, is that number."""
    figures = n_figures(number)
    return float(f"{value:.{figures}g}") == number


@dataclass
class Choice:
    """`replies` maps each wrong option to its own reply. Options are words or numbers."""

    value: Any
    replies: Mapping[Any, str]

    @property
    def options(self) -> list[Any]:
        """In an order that gives nothing away: numbers by size, and then words."""
        everything = [self.value, *self.replies]
        numbers = [option for option in everything if not isinstance(option, str)]
        return sorted(numbers) + sorted(option for option in everything if option not in numbers)

    def reply(self, answer: Any) -> Reply:
        options = self.options
        chosen = read_option(answer, options)
        if chosen is not None:
            if chosen == self.value:
                return RIGHT
            return Reply("wrong", self.replies[chosen])
        listed = ", ".join(repr(option) for option in options)
        words = {option.lower(): option for option in options if isinstance(option, str)}
        similar = get_close_matches(str(answer).lower(), words, cutoff=SIMILAR_SPELLING)
        if len(similar) == 1:
            guess = words[similar[0]]
            return Reply("unclear", f"Do you mean {guess!r}? The options are {listed}.")
        return Reply("unclear", f"Which of these do you mean: {listed}?")


@dataclass
class Selection:
    """Some of the numbered options. `replies` has a reply for each, if it is wrongly in or out."""

    value: set[int]
    replies: Mapping[int, str]

    def reply(self, answer: Any) -> Reply:
        chosen = read_selection(answer, self.replies)
        if chosen is None:
            return Reply("unclear", f"Please list numbers from 1 to {max(self.replies)}: [1, 2].")
        if chosen == self.value:
            return RIGHT
        misplaced = sorted(chosen.symmetric_difference(self.value))
        texts = [self.replies[option] for option in misplaced[:MAX_REPLIES]]
        return Reply("wrong", " ".join(texts))


class Part(Protocol):
    """Anything that replies to an answer, as a Number, Choice, Selection or Formula does."""

    def reply(self, answer: Any) -> Reply: ...


class Problem:
    """One part, or named parts. A wrong `prediction` is sent to an experiment.

    `why` gives the reason once every part is right, so that a lucky guess still teaches.
    `next_move` is said after two misses: what to do next, or a smaller step, but not the answer.
    `unchecked` follows "correct", and says what the problem asks for that this does not check.
    """

    def __init__(
        self,
        parts: Part | Mapping[str, Part],
        *,
        prediction: bool = False,
        why: str = "",
        next_move: str = "",
        unchecked: str = "",
    ) -> None:
        self.parts = dict(parts) if isinstance(parts, Mapping) else {"": parts}
        self.prediction = prediction
        self.why = why
        self.next_move = next_move
        self.unchecked = unchecked

    def mark(self, answer: Any) -> Verdict:
        replies = self.replies(answer)
        if replies is None:
            return Verdict(False, f"{verdicts.UNCHECKED}.\n{self._form_wanted()}")
        statuses = {reply.status for reply in replies.values()}
        if statuses == {"blank"}:
            return Verdict(False, f"{verdicts.BLANK}. Put your answer in place of the three dots.")
        if statuses == {"right"}:
            first_line = f"{verdicts.CORRECT}."
            if self.prediction:
                first_line += f" {EXPERIMENT}"
            said = [text for text in (first_line, self.why, self.unchecked) if text]
            return Verdict(True, "\n".join(said))

        lines = [f"{self._opening(statuses)}."]
        for name, reply in replies.items():
            lines.append(f"  {name}: {reply.text}" if name else reply.text)
        if self.prediction and "wrong" in statuses:
            lines.append(EXPERIMENT)
        return Verdict(False, "\n".join(lines))

    def _form_wanted(self) -> str:
        if len(self.parts) <= 1:
            return "Give just one answer."
        entries = ", ".join(f'"{name}": ...' for name in self.parts)
        return "Keep the form {" + entries + "}."

    def _opening(self, statuses: set[str]) -> str:
        """The first words of the verdict on an answer that is begun, but not all right."""
        if "wrong" in statuses:
            return verdicts.DOUBTFUL if self.prediction else verdicts.WRONG
        if "unclear" in statuses:
            return verdicts.UNCLEAR
        return verdicts.PARTLY

    def replies(self, answer: Any) -> dict[str, Reply] | None:
        """Each part's reply, or None if the answer does not have the parts."""
        answers = self._by_part(answer)
        if answers is None:
            return None
        replies = {}
        with quiet():
            for name, part in self.parts.items():
                given = answers.get(name, ...)
                replies[name] = BLANK if given is ... else part.reply(given)
        return replies

    def _by_part(self, answer: Any) -> dict[str, Any] | None:
        """The answer to each part, by name. A lone part has an empty name."""
        if answer is ... or list(self.parts) == [""]:
            return {"": answer}
        if isinstance(answer, list | tuple) and len(answer) == len(self.parts):
            return dict(zip(self.parts, answer, strict=True))
        if isinstance(answer, Mapping):
            named = {read_option(key, self.parts): value for key, value in answer.items()}
            has_unknown_part = None in named
            return None if has_unknown_part else named
        return None
