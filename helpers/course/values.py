"""A number that a practice question asks for, and the one marker of such numbers.

Marking is a look-up in a list of ranges, so the practice page can do it with no Python.
"""

import math
import re
import unicodedata
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from helpers.course.checks.diagnosis import RELATIONS
from helpers.course.checks.reading import read_number
from helpers.course.checks.replies import RIGHT, Reply

WELL_APART = 3  # a mistake must be more than this many tolerances from the right answer
ROUNDING_SLACK = 1 + 1e-9  # so that an answer on the very edge of its tolerance is right
NEAR = 0.01  # an answer within this share of the right one is close,
MAX_NEAR = 20  # unless that is more than this many tolerances

# Practice is for a calculator, so an answer is a number and not a formula. The page uses these
# two patterns as well, so they keep to what Python and JavaScript read alike.
DASH = "[\u2010-\u2015\u2212]"
PLAIN_NUMBER = (
    r"^([-+]?) *(?:"
    r"([1-9][0-9]{0,2}(?:[, ][0-9]{3})+(?:\.[0-9]+)?)"  # 1,000
    r"|([0-9]+(?:\.[0-9]+)?|\.[0-9]+)"  # or 2.5, and then perhaps
    r"(?:(?:[eE]| *[xX×*] *10 *(?:\^|\*\*) *)([-+]?[0-9]{1,3})"  # a power of ten,
    r"| */ *([0-9]+(?:\.[0-9]+)?)"  # a denominator,
    r"| *(%)|\.)?)$"  # a per cent sign, or a last point
)
LONGEST_ANSWER = 60
UNREADABLE = Reply(
    "unclear", "Please give one number, such as 0.25, 1/4 or 2.5e-1. A decimal point is a dot."
)
CLOSE = Reply("unclear", "That is close. Work to more figures, and give as many as are asked for.")
PER_CENT = Reply("unclear", "Is that a percentage? Add the % sign, or give it as a decimal.")
COMMA = Reply("unclear", "Check where the decimal point goes. Write it as a dot, and not a comma.")


class Range(NamedTuple):
    low: float
    high: float
    reply: Reply


class Value:
    """A number to work out, to three significant figures or to `places` decimal places.

    `mistakes` maps each reply to the number that its mistake gives.
    """

    def __init__(
        self, value: float, mistakes: Mapping[str, float], places: int | None = None
    ) -> None:
        self.value = float(value)
        self.mistakes = {reply: float(wrong) for reply, wrong in mistakes.items()}
        self.places = places
        self.within = self._tolerance(self.value)

    def reply(self, answer: Any) -> Reply:
        if isinstance(answer, str):
            answer = _tidied(answer)
            if len(answer) > LONGEST_ANSWER or not re.fullmatch(PLAIN_NUMBER, answer):
                return UNREADABLE
        number = read_number(answer)
        if number is None or math.isinf(number):
            return UNREADABLE
        return self._look_up(number)

    def _look_up(self, number: float) -> Reply:
        for low, high, reply in self.ranges:
            if low <= number <= high:
                return reply
        return UNREADABLE

    @cached_property
    def ranges(self) -> list[Range]:
        """A number gets the reply of the first range that holds it."""
        ranges = [self._around(self.value, RIGHT)]
        for rounded in self._rounded_too_soon():
            slack = abs(rounded) * (ROUNDING_SLACK - 1)
            ranges.append(Range(rounded - slack, rounded + slack, CLOSE))
        for text, wrong in self.mistakes.items():
            ranges.append(self._around(wrong, Reply("wrong", text)))

        near = min(NEAR * abs(self.value), MAX_NEAR * self.within)
        ranges.append(Range(self.value - near, self.value + near, CLOSE))
        low, high, _ = ranges[0]
        if 0 < self.value < 1:
            ranges.append(Range(100 * low, 100 * high, PER_CENT))
        if 1 <= abs(self.value) < 1000:  # "6,750" is read as thousands
            ranges.append(Range(1000 * low, 1000 * high, COMMA))
        for words, change in RELATIONS.items():
            with np.errstate(all="ignore"):
                slipped = float(change(np.float64(self.value)))
            if math.isfinite(slipped) and "percentage" not in words:
                ranges.append(self._around(slipped, Reply("wrong", f"Your number {words}"), 1 / 3))

        ranges.append(Range(-math.inf, self.value, Reply("wrong", "Your number is too low.")))
        ranges.append(Range(self.value, math.inf, Reply("wrong", "Your number is too high.")))
        return ranges

    def _around(self, centre: float, reply: Reply, share: float = 1) -> Range:
        """The numbers that are `centre` to the precision asked for, or to a share of that."""
        within = share * self._tolerance(centre) * ROUNDING_SLACK
        return Range(centre - within, centre + within, reply)

    def _rounded_too_soon(self) -> set[float]:
        """The right answer to fewer figures, as long as it is still much the same number."""
        roundings = {float(f"{self.value:.{figures}g}") for figures in range(1, 10)}
        gaps = {rounded: abs(rounded - self.value) for rounded in roundings}
        # With one figure, a guess or a listed mistake could be the same number by chance.
        largest_gap = abs(self.value) / 20
        return {rounded for rounded, gap in gaps.items() if self.within < gap <= largest_gap}

    def _tolerance(self, number: float) -> float:
        """A little more than rounding can change a number by, or just that for a whole number."""
        if self.places is None:
            return 0.006 * abs(number)
        if self.places == 0:
            return 0.5
        return 0.6 * 10.0**-self.places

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

    @property
    def replies(self) -> dict[float, str]:
        """Each mistake's number, with its reply."""
        return {wrong: text for text, wrong in self.mistakes.items()}

    def is_telling(self) -> bool:
        """Whether the right answer and every mistake are well apart, as a student writes them."""
        if not np.isfinite([self.value, *self.mistakes.values()]).all():
            return False
        for text, wrong in self.mistakes.items():
            if abs(wrong - self.value) <= WELL_APART * self.within:
                return False
            for number in (float(self.written(wrong)), wrong):
                if self._look_up(number) != Reply("wrong", text):
                    return False
        return True


def _tidied(text: str) -> str:
    return re.sub(DASH, "-", unicodedata.normalize("NFKC", text)).strip()
