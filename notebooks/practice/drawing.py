"""Drawing a question's setting and numbers, with the same result on every computer."""

from collections.abc import Iterable
from math import fsum
from typing import Any

from numpy.random import Generator


def pick(rng: Generator, options: Any) -> Any:
    return options[rng.integers(len(options))]


def between(rng: Generator, low: float, high: float, places: int = 1) -> float:
    """Already rounded as it will be printed, and never -0.0."""
    return round(float(rng.uniform(low, high)), places) + 0.0


def dot(first: Iterable[float], second: Iterable[float]) -> float:
    """The sum of the products.

    The last bit of `first @ second` depends on the processor, and that of `sum` on the version
    of Python. That bit decides how a number such as 0.125 is rounded. `fsum` has one answer.
    """
    return fsum(a * b for a, b in zip(first, second, strict=True))
