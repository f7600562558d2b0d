"""Adds up the results for report.html, keeping only words that students have in common."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from helpers.course import checks
from helpers.course.checks.verdicts import CORRECT, PARTLY, UNCHECKED, WRONG
from mc_tutorial.pages import PAGES
from mc_tutorial.report.results import CRASH, STATUSES, Result, Student, all_tasks

START = "<!doctype html><!-- mc-tutorial report -->"
SHARED = 2  # words that fewer students have may be someone's own, and identify them
NUMBER = re.compile(r"((?<![\w.])-?(?:\d+(?:[.,]\d+)*(?:e[-+]?\d+)?|nan\b|inf\b))")


class Task(NamedTuple):
    name: str
    title: str
    counts: Counter[str]
    mistakes: list[tuple[int, str]]  # the commonest first
    n_crashed: int

    @property
    def stuck(self) -> int:
        return self.counts[WRONG] + self.counts[UNCHECKED]

    @property
    def tried(self) -> int:
        return self.stuck + self.counts[PARTLY] + self.counts[CORRECT]


def render(students: list[Student]) -> str:
    tasks = _summarise(students)
    return START + PAGES.get_template("report/page.html").render(
        students=students,
        tasks=tasks,
        hardest=sorted((task for task in tasks if task.stuck), key=lambda task: -task.stuck),
        statuses=STATUSES[::-1],
        with_code=re.compile("`([^`]+)`").split,
    )


def _summarise(students: list[Student]) -> list[Task]:
    tasks = []
    for name in all_tasks(students):
        results = [student.results.get(name, Result()) for student in students]
        is_shared = sum(name in student.results for student in students) >= SHARED
        is_numbered = re.fullmatch(r"\w+ \d\d?(\.\d\d?|[a-z])?", name)
        if is_shared or is_numbered or name.split()[1] in checks.tasks():
            titles = Counter(result.title for result in results if result.title)
            title = next((text for text, n in titles.most_common(1) if n >= SHARED), "")
            counts = Counter(result.status for result in results)
            n_crashed = sum(any(map(CRASH.search, result.mistakes)) for result in results)
            tasks.append(Task(name, title, counts, _common_mistakes(results), n_crashed))
    return tasks


def _common_mistakes(results: list[Result]) -> list[tuple[int, str]]:
    """Replies that differ only in their numbers are one mistake."""
    groups = defaultdict(list)
    for result in results:
        replies = (NUMBER.split(reply) for reply in result.mistakes if not CRASH.search(reply))
        own = {tuple(pieces[::2]): pieces for pieces in replies}
        for words, pieces in own.items():
            groups[words].append(pieces)
    common = [
        (len(group), "".join(map(_shared, zip(*group, strict=True))))
        for group in groups.values()
        if len(group) >= SHARED
    ]
    return sorted(common, key=lambda mistake: (-mistake[0], mistake[1]))


def _shared(versions: tuple[str, ...]) -> str:
    """The commonest few, and dots for the rest."""
    counts = Counter(versions)
    kept = [text for text, n in counts.most_common(3) if n >= SHARED]
    return " or ".join(kept + ["…"] * (len(kept) < len(counts)))
