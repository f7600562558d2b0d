"""Reads what a student typed, before any marking. None means that it has no certain reading."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import Any

import numpy as np

from helpers.course.maths.numbers import value_at
from helpers.course.maths.parsing import parse
from helpers.course.maths.readings import other_readings
from helpers.course.maths.tree import Unreadable, name
from helpers.errorbars import Estimate
from helpers.internal.arguments import as_floats

# Words that never change which option is meant.
FILLERS = re.compile(r"(too|the|it|its|is|be|will|would|about|roughly|much|far|sampling|side|on)")
SYNONYMS = {
    word: words.split()[0]
    for words in [
        "high higher large larger big bigger greater overestimate overestimates",
        "low lower small smaller underestimate underestimates",
        "wide wider broad broader",
        "narrow narrower",
        "largest max maximum biggest highest greatest",
        "smallest min minimum lowest",
        "mean average",
        "same equal unchanged",
        "yes y true",
        "no n false",
        "metropolis mcmc",
    ]
    for word in words.split()
}


def read_number(answer: Any) -> float | None:
    """A number, an estimate's value, or text such as "3/4", "88%", "1,000" or "sqrt(2 pi)"."""
    if isinstance(answer, Estimate):
        answer = answer.value
    if isinstance(answer, str):
        return _value_of_text(answer)
    try:
        number = as_floats(answer, "").item()
    except (ValueError, TypeError, OverflowError):
        return None
    if np.isnan(number) or np.asarray(answer).dtype == bool:
        return None
    return number


@lru_cache(maxsize=1024)  # a choice's options are read again for every answer
def _value_of_text(text: str) -> float | None:
    try:
        formula = parse(text)
        number = value_at(formula, {})
        has_one_reading = all(value_at(other, {}) == number for other in other_readings(formula))
    except Unreadable:
        return None
    has_overflowed = np.isinf(number) and name("inf") not in formula.walk()
    if np.isnan(number) or has_overflowed or not has_one_reading:
        return None
    return number


def n_figures(number: float) -> int:
    """How many significant figures it shows, not counting zeros at the end."""
    return len(Decimal(f"{number:.10g}").normalize().as_tuple().digits)


def read_option(answer: Any, options: Iterable[Any]) -> Any:
    found = [option for option in options if words(option) == words(answer)]
    return found[0] if len(found) == 1 else None


def read_selection(answer: Any, options: Iterable[int]) -> set[int] | None:
    """Some of the numbers, in a collection or in text such as "1, 2 and 4"."""
    if isinstance(answer, str):
        answer = re.sub(r"\band\b|[][(){},;&]", " ", answer).split()
    numbers = {read_number(item) for item in (answer if np.iterable(answer) else [answer])}
    chosen = {option for option in options if option in numbers}
    return chosen if chosen and chosen == numbers else None


def words(answer: Any) -> tuple[str, ...]:
    """What is left when case, punctuation, fillers and synonyms make no difference."""
    number = read_number(answer)
    if number is not None:
        return (f"{number:g}",)
    text = unicodedata.normalize("NFKC", str(answer)).lower()
    text = re.sub(r"(?<=\w)-", " ", text)  # a hyphen, and not a minus sign
    found = re.findall(r"-?[^\W_]+|[<>!≠]+(?=.)", text)
    meaningful = [word for word in found if not FILLERS.fullmatch(word)]
    return tuple(SYNONYMS.get(word, word) for word in meaningful or found)
