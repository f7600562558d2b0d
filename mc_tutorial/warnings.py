"""The one path for warnings: each names its notebook and cell, and is printed once."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from mc_tutorial.notebooks import PublishError

_place: ContextVar[str] = ContextVar("place", default="")
_given: ContextVar[list[str]] = ContextVar("given")


@contextmanager
def collecting() -> Iterator[list[str]]:
    """Yields the warnings of one run, as they are given."""
    token = _given.set([])
    try:
        yield _given.get()
    finally:
        _given.reset(token)


@contextmanager
def at_cell(path: Path, number: int) -> Iterator[None]:
    """Warnings given inside name this cell, and so does a ValueError, which becomes a refusal."""
    token = _place.set(f"{path}, cell {number}: ")
    try:
        yield
    except ValueError as error:
        raise PublishError(f"{_place.get()}{error}") from error
    finally:
        _place.reset(token)


def warn(problem: str) -> None:
    text, given = _place.get() + problem, _given.get([])
    if text not in given:  # both editions meet the same cell
        given.append(text)
        print(f"Warning: {text}", file=sys.stderr)
