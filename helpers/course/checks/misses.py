"""Counts a student's misses at each task, so that help can grow. A new kernel starts afresh."""

from collections import Counter
from typing import Any

from helpers.course.checks import verdicts
from helpers.course.checks.exercises import Verdict

MISSES_BEFORE_HELP = 2
IF_NO_OTHER = "Open the hint, if there is one, and work the smallest example you can by hand."

misses: Counter[str] = Counter()


def help_after(name: str, verdict: Verdict, task: Any) -> str:
    """Record a verdict, and return whatever more there now is to say."""
    if verdict.passed:
        del misses[name]
    if not _is_a_miss(verdict):
        return ""
    misses[name] += 1
    if misses[name] < MISSES_BEFORE_HELP:
        return ""
    next_move = verdict.next_move or getattr(task, "next_move", "") or IF_NO_OTHER
    return verdicts.NEXT_MOVE + next_move


def _is_a_miss(verdict: Verdict) -> bool:
    """A blank, or an answer that could not be read, is not one. A proof that stops short is."""
    if verdict.message.startswith(verdicts.PARTLY):
        return bool(verdict.next_move)
    return not verdict.message.startswith((verdicts.CORRECT, verdicts.BLANK, verdicts.UNCLEAR))
