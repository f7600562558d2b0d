"""Adds up the results for report.html, keeping only words that students have in common."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from helpers.course import checks
from helpers.course.checks.verdicts import WRONG
from mc_tutorial.pages import PAGES
from mc_tutorial.report.results import CRASH, STATUSES, STUCK, TRIED, Result, Student
from mc_tutorial.report.tasks import SHARED, Part, Task

MAX_VERSIONS = 3  # of a number, within one mistake
NUMBER = re.compile(r"((?<![\w.])-?(?:\d+(?:[.,]\d+)*(?:e[-+]?\d+)?|nan\b|inf\b))")
CODE = re.compile("`([^`]+)`")


class Mistake(NamedTuple):
    n_students: int
    reply: str


class Tally(NamedTuple):
    """How the class did on one task."""

    label: str
    title: str
    counts: Counter[str]
    mistakes: list[Mistake]  # the commonest first
    n_crashed: int

    @property
    def stuck(self) -> int:
        return sum(self.counts[status] for status in STUCK)

    @property
    def is_proof(self) -> bool:
        return self.label.removeprefix("Problem ") in checks.DERIVATIONS

    @property
    def tried(self) -> int:
        return sum(self.counts[status] for status in TRIED)


def render(students: list[Student], parts: list[Part]) -> str:
    sections = []
    all_tallies = []
    for part in parts:
        tallies = [_tally(task, students) for task in part.tasks if task.is_public]
        if tallies:
            sections.append((part, tallies))
            all_tallies += tallies
    troubled = [tally for tally in all_tallies if tally.stuck]
    proofs = [tally for tally in all_tallies if tally.is_proof and tally.counts[WRONG]]
    return PAGES.get_template("report/page.html").render(
        students=students,
        sections=sections,
        tasks=all_tallies,
        hardest=sorted(troubled, key=lambda tally: -tally.stuck),
        proofs=sorted(proofs, key=lambda tally: -tally.counts[WRONG]),
        statuses=STATUSES[::-1],
        n_unreadable=sum(len(student.unreadable) for student in students),
        n_other_files=sum(len(student.other_files) for student in students),
        with_code=CODE.split,
    )


def _tally(task: Task, students: list[Student]) -> Tally:
    results = [student.result(task.label) for student in students]
    counts = Counter(result.status for result in results)
    crashed = [result for result in results if any(map(CRASH.search, result.mistakes))]
    return Tally(task.label, task.title, counts, _common_mistakes(results), len(crashed))


def _common_mistakes(results: list[Result]) -> list[Mistake]:
    """Replies that differ only in their numbers are one mistake."""
    by_wording = defaultdict(list)
    for result in results:
        own = {}  # so that a student counts once for each wording
        for reply in result.mistakes:
            if not CRASH.search(reply):
                pieces = NUMBER.split(reply)  # words and numbers in turn
                own[tuple(pieces[::2])] = pieces
        for wording, pieces in own.items():
            by_wording[wording].append(pieces)

    mistakes = []
    for replies in by_wording.values():
        if len(replies) >= SHARED:
            merged = [_in_common(versions) for versions in zip(*replies, strict=True)]
            mistakes.append(Mistake(len(replies), "".join(merged)))
    return sorted(mistakes, key=lambda mistake: (-mistake.n_students, mistake.reply))


def _in_common(versions: tuple[str, ...]) -> str:
    """The commonest few, and dots for the rest."""
    counts = Counter(versions)
    shown = [text for text, count in counts.most_common(MAX_VERSIONS) if count >= SHARED]
    if len(shown) < len(counts):
        shown.append("…")
    return " or ".join(shown)
