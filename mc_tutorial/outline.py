"""The course's outline: which tasks each lesson sets, in what order, and under which headings.

It is read from the source notebooks, so adding or moving a task needs no change here.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from helpers.course.checks.verdicts import EXAMPLE, ID
from mc_tutorial.notebooks import course_notebooks, read_notebook

# The id is in quotes, or is a bare number. `q.check(...)` belongs to a practice question.
CHECK_CALL = re.compile(
    rf"""(?:(?<![\w.])|(?<=course\.)|(?<=checks\.))check\(\s*(?:exercise\s*=\s*)?
    (?:["']|(?=\d))((?i:explore\ )?{ID}?)["',)]""",
    re.VERBOSE,
)
COMMENT = re.compile("#.*")
FENCED_CODE = re.compile(r"^ *(`{3,}|~{3,}).*?(?:^ *\1|\Z)", re.MULTILINE | re.DOTALL)
HEADING = re.compile(r"^ {0,3}(#{1,6})[ \t]+(\S.{0,200})", re.MULTILINE)
DURATION = re.compile(r" \([^()]*\bminutes\)$")
# The start of a heading that says what kind of task follows, and not what it is about.
TASK_LABEL = re.compile(
    rf"(?:Exercise|Problem|Explore|Quick check|Your turn)(?: {ID}(?=:)| \d\S*)?(?:: +|\.?$)",
    re.IGNORECASE,
)
ANSWER = re.compile("Worked answer", re.IGNORECASE)
FURTHER = re.compile("Going further", re.IGNORECASE)

Cell = dict[str, Any]
Headings = tuple[str, ...]  # those that enclose a cell, from the outermost


@dataclass(frozen=True)
class Task:
    id: str  # as given to `check`, in lower case
    title: str
    is_further: bool  # under "Going further", and so off the main path


@dataclass(frozen=True)
class Lesson:
    name: str  # of its file, such as "02_simple_monte_carlo"
    title: str
    tasks: tuple[Task, ...]


@cache
def course_outline() -> tuple[Lesson, ...]:
    return outline_of(course_notebooks())


def outline_of(paths: Iterable[Path]) -> tuple[Lesson, ...]:
    """A task belongs to the place where it is first checked."""
    lessons = []
    seen = set()
    for path in paths:
        lesson_title = ""
        tasks = []
        for cell, headings in code_cells(read_notebook(path).cells):
            if headings and not lesson_title:
                lesson_title = headings[0]
            is_further = any(FURTHER.match(heading) for heading in headings)
            for task_id in checked_ids(cell.get("source", "")):
                if task_id not in seen and not task_id.startswith(EXAMPLE):
                    seen.add(task_id)
                    tasks.append(Task(task_id, title_under(headings), is_further))
        lessons.append(Lesson(path.stem, lesson_title or path.stem, tuple(tasks)))
    return tuple(lessons)


def code_cells(cells: Iterable[Cell]) -> Iterator[tuple[Cell, Headings]]:
    """Each code cell, with the headings that it lies under."""
    by_level: dict[int, str] = {}
    for cell in cells:
        if cell["cell_type"] == "code":
            yield cell, tuple(by_level.values())
        elif cell["cell_type"] == "markdown":
            for level, heading in _headings_in(joined(cell.get("source"))):
                by_level = {outer: text for outer, text in by_level.items() if outer < level}
                by_level[level] = heading


def title_under(headings: Headings) -> str:
    """The nearest heading that names a subject, which a bare "Quick check" does not."""
    for heading in reversed(headings):
        label = TASK_LABEL.match(heading)
        subject = heading[label.end() :] if label else heading
        if subject:
            return subject
    return ""


def checked_ids(code: str) -> list[str]:
    """The ids that this code passes to `check`."""
    return [task_id.lower() for task_id in CHECK_CALL.findall(COMMENT.sub("", code))]


def joined(text: str | list[str] | None) -> str:
    """A notebook's file holds text either whole or as a list of lines."""
    return "".join(text or "")


def _headings_in(markdown: str) -> Iterator[tuple[int, str]]:
    for hashes, line in HEADING.findall(FENCED_CODE.sub("", markdown)):
        heading = DURATION.sub("", line.strip())
        if not ANSWER.match(heading):  # an answer is part of the task above it
            yield len(hashes), heading
