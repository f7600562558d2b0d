"""Reads what a student typed, before any marking. None means that it has no certain reading."""

import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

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
        "inf infinity",
        "-inf -infinity",
        "metropolis mcmc",
    ]
    for word in words.split()
}


def read_number(answer: Any) -> float | None:
    """A number, or text such as " 3/4 ", "88%" or "1,000"."""
    with suppress(ValueError, TypeError, ZeroDivisionError, OverflowError):
        if isinstance(answer, str):
            text = re.sub(r"\s*([-/%])\s*", r"\1", _plain(answer))
            if re.fullmatch(r"[1-9]\d{0,2}([, ]\d{3})+", text):
                text = re.sub("[, ]", "", text)
            if re.search(r"e[-+]?\d{4}", text):  # Fraction would work it all out
                return None
            return float(Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1))
        number = as_floats(answer, "").item()
        return None if np.isnan(number) or np.asarray(answer).dtype == bool else number
    return None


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
    if (number := read_number(answer)) is not None:
        return (f"{number:g}",)
    found = re.findall(r"-?[^\W_]+|[<>!≠]+(?=.)", re.sub(r"(?<=\w)-", " ", _plain(str(answer))))
    return tuple(
        SYNONYMS.get(w, w) for w in [w for w in found if not FILLERS.fullmatch(w)] or found
    )


def _plain(text: str) -> str:
    text = text.strip().lower().replace("∞", "inf")
    return re.sub(r"^(minus|negative|[-−–])\s*", "-", text).replace("−", "-")
