"""What an exercise is made of, and what comes of trying a function on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from helpers.course.checks.diagnosis import Evidence
from helpers.course.checks.running import Call


class Case:
    """Inputs for one call, in order. `if_failed` marks extreme ones, and says what is extreme."""

    def __init__(self, *, if_failed: str = "", **inputs: Any) -> None:
        self.inputs = inputs
        self.if_failed = if_failed

    def run(self, function: Callable) -> Any:
        return function(*self.inputs.values())


@dataclass
class Wrong(Exception):
    """What was seen to be wrong with one result, and what was expected."""

    nudge: str = ""
    expected: Any = None
    found: str = ""
    picture: Callable[[], None] | None = None


@dataclass(kw_only=True)
class Exercise:
    """Cases, with a small one first. `ready_made` names library calls that the task rules out."""

    cases: Sequence[Case]
    stub: str = ""
    ready_made: Sequence[str] = field(default_factory=list)
    next_move: str = ""  # said after two misses: what to do next, but not the answer

    def review(self, result: Any, case: Case, arguments: list[Any]) -> Evidence | None:
        """Raise Wrong, or return whatever can be compared exactly."""
        raise NotImplementedError

    def should_change(self, case: Case, changed: Sequence[Any]) -> bool:
        """Whether the right result differs when the case's inputs are replaced by these."""
        return True


class Verdict(NamedTuple):
    passed: bool
    message: str
    picture: Callable[[], None] | None = None
    next_move: str = ""  # in words, for a student who has missed more than once


@dataclass
class Trial:
    """One case, what the student's function did with it, and what the review made of that."""

    case: Case
    call: Call
    evidence: Evidence | None = None
    wrong: Wrong | None = None


def ordinary(trials: list[Trial]) -> list[Trial]:
    """The trials whose inputs are not extreme."""
    return [trial for trial in trials if not trial.case.if_failed]
