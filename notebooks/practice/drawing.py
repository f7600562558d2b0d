"""Drawing a question's setting and numbers."""

from typing import Any

from numpy.random import Generator


def pick(rng: Generator, options: Any) -> Any:
    return options[rng.integers(len(options))]


def between(rng: Generator, low: float, high: float, places: int = 1) -> float:
    """Already rounded as it will be printed, and never -0.0."""
    return round(float(rng.uniform(low, high)), places) + 0.0
