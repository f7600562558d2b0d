"""Checks on problems, where the student commits to a number, a formula or a choice."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from helpers.course.checks.diagnosis import RELATIONS, Evidence, explain
from helpers.course.checks.marking import RUN_ABOVE, Verdict
from helpers.course.checks.running import call, quiet
from helpers.internal.arguments import as_floats

EXPERIMENT = "Now run the experiment below, and see what happens."


SYNONYMS = {
    word: meaning
    for meaning, words in {
        "large": "big bigger larger",
        "small": "smaller",
        "high": "higher",
        "low": "lower",
        "wide": "wider",
        "narrow": "narrower",
        "largest": "max maximum biggest",
        "smallest": "min minimum",
        "inf": "infinity",
        "-inf": "-infinity",
        "metropolis": "mcmc",
    }.items()
    for word in words.split()
}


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
        for wrong, text in self.replies.items():
            if self._is_near(number, wrong):
                return Reply("wrong", text)
        if self.is_probability and 1 < number <= 100:
            return Reply("unclear", f"Do you mean {number:g}%? Give a number between 0 and 1.")
        if number and any(number == float(f"{self.value:.{n}g}") for n in (1, 2)):
            return Reply("unclear", "That is close. Can you give one more figure?")
        if type(answer) is int and abs(answer) < 1e4 and self.value > 1e8:
            return Reply("unclear", "Did you write ^? In Python, 3 × 10⁷ is written 3e7.")
        for words, change in RELATIONS.items():
            # One number fits a relation easily by chance, so only a close fit is mentioned.
            if abs(number) not in (0, 1) and np.isclose(
                number, change(np.float64(self.value)), 0.01, 0
            ):
                return Reply("wrong", f"Your number {words}")
        side = "high" if number > self.value else "low"
        return Reply("wrong", f"Your number is too {side}. {self.otherwise}".strip())

    def _is_near(self, number: float, wrong: float) -> bool:
        share = min(self.within / abs(self.value), 0.1) if self.value else 0.01
        return number == wrong or abs(number - wrong) <= max(share, 0.01) * abs(wrong) < np.inf


@dataclass
class Choice:
    """`replies` maps each wrong option to its own reply. Options are words or numbers."""

    value: Any
    replies: Mapping[Any, str]

    def reply(self, answer: Any) -> Reply:
        options = sorted([self.value, *self.replies], key=str)
        chosen = [option for option in options if _words(option) == _words(answer)]
        # "big" will do for "too big", and "importance sampling" for "importance".
        given = set(_words(answer)) - {"too"}
        if not chosen and given and not given & {"not", "no", "or", "and"}:
            chosen = [o for o in options if given <= set(_words(o)) or set(_words(o)) <= given]
        if len(chosen) != 1:
            return Reply("unclear", f"Which of these do you mean: {', '.join(map(repr, options))}?")
        return RIGHT if chosen[0] == self.value else Reply("wrong", self.replies[chosen[0]])


@dataclass
class Selection:
    """Some of the numbered options. `replies` has a reply for each, if it is wrongly in or out."""

    value: set[int]
    replies: Mapping[int, str]

    def reply(self, answer: Any) -> Reply:
        chosen = {int(number) for number in re.findall(r"\b\d+\b(?!\()", _listed(answer))}
        if not chosen or not chosen <= set(self.replies) or re.search(r"\d ?(-|to)", str(answer)):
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
            made = call(answer, [point[names.index(name)] for name in order])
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
    """One part, or named parts. A wrong `prediction` is sent to the experiment that follows."""

    def __init__(self, parts: Part | Mapping[str, Part], *, prediction: bool = False) -> None:
        self.parts = dict(parts) if isinstance(parts, Mapping) else {"": parts}
        self.prediction = prediction

    def mark(self, answer: Any) -> Verdict:
        if (answers := self._by_part(answer)) is None:
            form = ", ".join(f'"{name}": ...' for name in self.parts)
            form = f"Keep the form {{{form}}}." if len(self.parts) > 1 else "Give just one answer."
            return Verdict(False, f"could not be checked.\n{form}")
        with quiet():
            replies = {
                name: BLANK if answers.get(name, ...) is ... else part.reply(answers[name])
                for name, part in self.parts.items()
            }
        statuses = {reply.status for reply in replies.values()}
        if statuses == {"blank"}:
            return Verdict(False, "not attempted yet. Put your answer in place of the three dots.")
        if statuses == {"right"}:
            return Verdict(True, "correct." + f" {EXPERIMENT}" * self.prediction)
        if "wrong" in statuses:
            opening = "worth a second look." if self.prediction else "not right yet."
        else:
            opening = "could not be checked yet." if "unclear" in statuses else "right so far."
        lines = [f"  {name}: {r.text}" if name else r.text for name, r in replies.items()]
        closing = [EXPERIMENT] if self.prediction and "wrong" in statuses else []
        return Verdict(False, "\n".join([opening, *lines, *closing]))

    def _by_part(self, answer: Any) -> dict[str, Any] | None:
        if answer is ... or list(self.parts) == [""]:
            return {"": answer}
        if isinstance(answer, list | tuple) and len(answer) == len(self.parts):
            return dict(zip(self.parts, answer, strict=True))
        names = {_words(name): name for name in self.parts}
        if isinstance(answer, Mapping) and all(_words(key) in names for key in answer):
            return {names[_words(key)]: value for key, value in answer.items()}
        return None


def read_number(answer: Any) -> float | None:
    """A number, or text such as " 3/4 ", "88%" or "1,000". None if it is neither."""
    with suppress(ValueError, TypeError, ZeroDivisionError, OverflowError):
        if isinstance(answer, str):
            text = re.sub(r"\s", "", answer).replace("−", "-")
            if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", text):
                text = text.replace(",", "")
            if re.search(r"e[-+]?\d{4}", text, re.IGNORECASE):  # Fraction would work it all out
                return None
            return float(Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1))
        if not isinstance(answer, bool | np.bool_) and not np.isnan(
            number := as_floats(answer, "").item()
        ):
            return number
    return None


def _words(answer: Any) -> tuple[str, ...]:
    if isinstance(answer, bool | np.bool_):
        return ("yes" if answer else "no",)
    if (number := read_number(answer)) is not None:
        return (f"{number:g}",)
    words = re.findall(r"-?[^\W_]+", re.sub(r"(?<=\w)-", " ", str(answer).lower()))
    return tuple(SYNONYMS.get(word, word) for word in words)


def _listed(answer: Any) -> str:
    return (
        answer
        if isinstance(answer, str)
        else " ".join(map(str, np.ravel([*answer] if np.iterable(answer) else answer)))
    )
