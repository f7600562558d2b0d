"""Checks on problems, where the student commits to a number, a formula or a choice."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np

from helpers.course.checks import verdicts
from helpers.course.checks.diagnosis import RELATIONS, Evidence, explain
from helpers.course.checks.marking import RUN_ABOVE, Verdict
from helpers.course.checks.reading import n_figures, read_number, read_option, read_selection
from helpers.course.checks.running import call, quiet

EXPERIMENT = "Now run the experiment below, and see what happens."


class Reply(NamedTuple):
    status: str  # "right", "wrong", "unclear" or "blank"
    text: str = ""


RIGHT, BLANK = Reply("right", "right."), Reply("blank", "not answered yet.")


@dataclass
class Number:
    """Right if `within` of `value`. `replies` maps each likely wrong number to its own reply."""

    value: float
    within: float
    replies: Mapping[float, str] = field(default_factory=dict)
    is_probability: bool = False
    otherwise: str = ""  # follows "too high" or "too low"

    def reply(self, answer: Any) -> Reply:
        if (number := read_number(answer)) is None:
            return Reply("unclear", "Please give one number, such as 0.25, 1/4 or 2.5e-1.")
        if abs(number - self.value) <= self.within * (1 + 1e-9):
            return RIGHT
        named = [text for wrong, text in self.replies.items() if self._is(number, wrong)]
        if len(set(named)) == 1:
            return Reply("wrong", named[0])
        is_share = self.is_probability or abs(number / 100 - self.value) <= self.within < 0.1
        if is_share and 1 < number <= 100:
            return Reply("unclear", f"Do you mean {number:g}%? Give a number between 0 and 1.")
        if self._is_close(number):
            how = "Work to more figures, and give as many as are asked for."
            return Reply("unclear", f"That is close. {how}")
        if type(answer) is int and abs(answer) < 1e4 and self.value > 1e8:
            return Reply("unclear", "Did you write ^? In Python, 3 × 10⁷ is written 3e7.")
        for relation, change in RELATIONS.items():
            # One number fits one of these by chance, unless it does so to three figures.
            fits = n_figures(number) > 2 and self._is(number, change(np.float64(self.value)))
            if fits and (self.is_probability or "percentage" not in relation):
                return Reply("wrong", f"Your number {relation}")
        side = "high" if number > self.value else "low"
        return Reply("wrong", f"Your number is too {side}. {self.otherwise}".strip())

    def _is_close(self, number: float) -> bool:
        """Nearly right, or right but rounded too soon."""
        gap, is_rounded = abs(number - self.value), _rounds_to(self.value, number)
        near = min(abs(self.value) / 100, 20 * self.within)
        return gap <= (abs(self.value) / 4 if is_rounded else near)

    def _is(self, number: float, wrong: float) -> bool:
        """Whether a number shows this mistake. One figure is too few to tell it from a guess."""
        share = min(1e-3, self.within / abs(self.value)) if self.within and self.value else 1e-3
        if math.isclose(number, wrong, rel_tol=share * (n_figures(wrong) > 1)):
            return number == wrong or n_figures(number) > 1
        return n_figures(number) > 1 and _rounds_to(wrong, number)


def _rounds_to(value: float, number: float) -> bool:
    return float(f"{value:.{n_figures(number)}g}") == number


@dataclass
class Choice:
    """`replies` maps each wrong option to its own reply. Options are words or numbers."""

    value: Any
    replies: Mapping[Any, str]

    def reply(self, answer: Any) -> Reply:
        options = sorted([self.value, *self.replies], key=str)
        if (chosen := read_option(answer, options)) is not None:
            return RIGHT if chosen == self.value else Reply("wrong", self.replies[chosen])
        listed = ", ".join(map(repr, options))
        spelt = {str(option).lower(): option for option in options if isinstance(option, str)}
        if len(near := get_close_matches(str(answer).lower(), spelt, cutoff=0.8)) == 1:
            return Reply("unclear", f"Do you mean {spelt[near[0]]!r}? The options are {listed}.")
        return Reply("unclear", f"Which of these do you mean: {listed}?")


@dataclass
class Selection:
    """Some of the numbered options. `replies` has a reply for each, if it is wrongly in or out."""

    value: set[int]
    replies: Mapping[int, str]

    def reply(self, answer: Any) -> Reply:
        if (chosen := read_selection(answer, self.replies)) is None:
            return Reply("unclear", f"Please list numbers from 1 to {max(self.replies)}: [1, 2].")
        if chosen == self.value:
            return RIGHT
        return Reply("wrong", " ".join(self.replies[k] for k in sorted(chosen ^ self.value)[:2]))


@dataclass
class Formula:
    """A function, compared with `value` at each of the `points`."""

    value: Callable
    points: Sequence[tuple[float, ...]]
    replies: Mapping[str, Sequence[Callable]] = field(default_factory=dict)

    def reply(self, answer: Any) -> Reply:
        names = list(inspect.signature(self.value).parameters)
        form = f"Give a formula with no quotes, after `lambda {', '.join(names)}:`."
        if not callable(answer):
            return Reply("unclear", form)
        order = names
        with suppress(TypeError, ValueError):  # the student may list the arguments in any order
            if set(own := inspect.signature(answer).parameters) == set(names):
                order = list(own)
        evidence = []
        for point in self.points:
            inputs = [point[names.index(name)] for name in order]
            if isinstance((made := call(answer, inputs)).error, TypeError | OverflowError):
                # NumPy cannot take a huge integer, and range cannot take a float.
                again = call(answer, list(map(np.float64, inputs)))
                made = made if again.error else again
            if made.result is ...:
                return BLANK
            if made.error:
                cure = "Write ** for a power. " if "for ^" in str(made.error) else ""
                if isinstance(made.error, NameError):
                    cure = f"Use {', '.join(names)} and NumPy's functions, such as np.sqrt. "
                    cure += f"To import NumPy, {RUN_ABOVE}. " * (made.error.name == "np")
                return Reply("unclear", f"{cure}Your formula raised {made.error!r:.120}.")
            if isinstance(made.result, str) or (found := read_number(made.result)) is None:
                return Reply("unclear", f"{form} It must give one real number.")
            wrong = {text: [f(*point) for f in fs] for text, fs in self.replies.items()}
            sizes = dict(zip(names, point, strict=True))
            evidence.append(
                Evidence(found, [self.value(*point)], wrong, sizes=sizes, subject="Your formula")
            )
        if all(case.is_right for case in evidence):
            return RIGHT
        case = next(case for case in evidence if not case.is_right)
        at = ", ".join(f"{name} = {value:g}" for name, value in case.sizes.items())
        seen = f"Your formula gives {case.found:.4g} at {at}, which is not right."
        return Reply(
            "wrong", "".join(explain(evidence)).removesuffix("Your formula is wrong.") or seen
        )


Part = Number | Choice | Selection | Formula


class Problem:
    """One part, or named parts. A wrong `prediction` is sent to the experiment that follows.

    `why` gives the reason once every part is right, so that a lucky guess still teaches.
    """

    def __init__(
        self, parts: Part | Mapping[str, Part], *, prediction: bool = False, why: str = ""
    ) -> None:
        self.parts = dict(parts) if isinstance(parts, Mapping) else {"": parts}
        self.prediction, self.why = prediction, why

    def mark(self, answer: Any) -> Verdict:
        if (replies := self.replies(answer)) is None:
            form = ", ".join(f'"{name}": ...' for name in self.parts)
            form = f"Keep the form {{{form}}}." if len(self.parts) > 1 else "Give just one answer."
            return Verdict(False, f"{verdicts.UNCHECKED}.\n{form}")
        statuses = {reply.status for reply in replies.values()}
        if statuses == {"blank"}:
            return Verdict(False, f"{verdicts.BLANK}. Put your answer in place of the three dots.")
        if statuses == {"right"}:
            first = f"{verdicts.CORRECT}." + f" {EXPERIMENT}" * self.prediction
            return Verdict(True, f"{first}\n{self.why}".strip())
        if "wrong" in statuses:
            opening = verdicts.DOUBTFUL if self.prediction else verdicts.WRONG
        else:
            opening = verdicts.UNCLEAR if "unclear" in statuses else verdicts.PARTLY
        lines = [f"  {name}: {r.text}" if name else r.text for name, r in replies.items()]
        closing = [EXPERIMENT] if self.prediction and "wrong" in statuses else []
        return Verdict(False, "\n".join([f"{opening}.", *lines, *closing]))

    def replies(self, answer: Any) -> dict[str, Reply] | None:
        """Each part's reply, or None if the answer does not have the parts."""
        if (answers := self._by_part(answer)) is None:
            return None
        with quiet():
            return {
                name: BLANK if answers.get(name, ...) is ... else part.reply(answers[name])
                for name, part in self.parts.items()
            }

    def _by_part(self, answer: Any) -> dict[str, Any] | None:
        if answer is ... or list(self.parts) == [""]:
            return {"": answer}
        if isinstance(answer, list | tuple) and len(answer) == len(self.parts):
            return dict(zip(self.parts, answer, strict=True))
        if isinstance(answer, Mapping):
            named = {read_option(key, self.parts): value for key, value in answer.items()}
            return None if None in named else named
        return None
