"""The text of report.csv and students.csv."""

import csv
import io
import re
from collections.abc import Sequence

from helpers.course.checks.verdicts import CORRECT
from mc_tutorial.report.results import TRIED, Student
from mc_tutorial.report.tasks import Part

UTF8_MARK = "\ufeff"  # without it, Excel guesses another encoding
# Where ";" or a tab separates, our quotes protect nothing, and a cell can start in mid-text.
FORMULA_AFTER_SEPARATOR = re.compile(r"""[;\t\r\n](?=[\s"]*[=+\-@＝＋－＠])""")

Row = Sequence[str | int]


def results(everyone: list[Student], parts: list[Part]) -> str:
    """A row for each student and task, and for each file that was not counted."""
    tasks = [task for part in parts for task in part.tasks]
    rows: list[Row] = []
    for student in everyone:
        for file in student.uncounted:
            rows.append([student.name, "", "could not be read", file.reason, file.path, ""])
        if not student.name:
            continue
        for task in tasks:
            result = student.result(task.label)
            mistakes = " | ".join(result.mistakes)
            rows.append(
                [student.name, task.label, result.status, mistakes, result.file, task.title]
            )
    return _csv(["student", "task", "result", "mistake", "file", "title"], rows)


def participation(students: list[Student], parts: list[Part]) -> str:
    """A row for each student, with the tasks tried and passed in each part of the course."""
    header = ["student"]
    for part in parts:
        name = f"{part.lesson.name} {part.name}" if part.lesson else part.name
        header += [f"{name} tried", f"{name} passed"]
    header += ["notebooks read", "notebooks with no results", "files not counted"]

    rows: list[Row] = []
    for student in students:
        counts = []
        for part in parts:
            statuses = [student.result(task.label).status for task in part.tasks]
            n_tried = sum(status in TRIED for status in statuses)
            counts += [n_tried, statuses.count(CORRECT)]
        counts += [student.n_notebooks, student.n_cleared, len(student.uncounted)]
        rows.append([student.name, *counts])
    return _csv(header, rows)


def _csv(header: list[str], rows: list[Row]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(header)
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in row)
    return UTF8_MARK + text.getvalue()


def _as_text(cell: str) -> str:
    """A spreadsheet takes "=1+1" for a formula, and "007" for 7, unless a ' comes first."""
    cell = FORMULA_AFTER_SEPARATOR.sub(r"\g<0>'", cell)
    if cell and not cell[0].isalpha():
        return f"'{cell}"
    return cell
