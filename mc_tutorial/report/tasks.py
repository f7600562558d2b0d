"""Puts the tasks that a class has results for in the course's order, and gives them titles."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from helpers.course import checks
from mc_tutorial.outline import Lesson
from mc_tutorial.report.results import Student

SHARED = 2  # words that fewer students have may be someone's own, and identify them
MAIN_PATH, FURTHER, OTHER = "main path", "going further", "other tasks"
NUMBERED_LABEL = re.compile(r"\w+ \d\d?(\.\d\d?|[a-z])?(-proof)?")


class Task(NamedTuple):
    label: str  # as its verdict starts, such as "Exercise 2a"
    title: str
    is_public: bool = True  # false if the label may be one student's own words


class Part(NamedTuple):
    """A lesson's main path, or its "Going further", or the tasks that no lesson has."""

    lesson: Lesson | None
    name: str
    tasks: list[Task]


def arrange(students: list[Student], lessons: Sequence[Lesson]) -> list[Part]:
    """Two parts for each lesson and then one for the rest, even where they are empty."""
    labels_by_id = defaultdict(list)
    for label in sorted({label for student in students for label in student.results}):
        labels_by_id[_id_of(label)].append(label)

    parts = []
    for lesson in lessons:
        main_path, further = Part(lesson, MAIN_PATH, []), Part(lesson, FURTHER, [])
        for task in lesson.tasks:
            part = further if task.is_further else main_path
            for label in labels_by_id.pop(task.id, []):
                part.tasks.append(Task(label, task.title))
        parts += [main_path, further]

    left_over = [label for labels in labels_by_id.values() for label in labels]
    others = [_other_task(label, students) for label in sorted(left_over, key=_by_number)]
    return [*parts, Part(None, OTHER, others)]


def _id_of(label: str) -> str:
    kind, _, name = label.partition(" ")
    return label.lower() if kind == "Explore" else name


def _by_number(label: str) -> tuple[list[int], str]:
    """So that 6.9 comes before 6.10."""
    return [int(number) for number in re.findall(r"\d+", label)], label


def _other_task(label: str, students: list[Student]) -> Task:
    """With no source to go by, its title is the one that students' notebooks agree on."""
    results = [student.results[label] for student in students if label in student.results]
    titles = Counter(result.title for result in results if result.title)
    shared_titles = [title for title, count in titles.most_common() if count >= SHARED]
    is_known = bool(NUMBERED_LABEL.fullmatch(label)) or _id_of(label) in checks.tasks()
    title = shared_titles[0] if shared_titles else ""
    return Task(label, title, is_public=is_known or len(results) >= SHARED)
