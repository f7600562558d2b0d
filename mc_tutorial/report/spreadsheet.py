"""Writes report.csv, with a row for each student and task."""

import csv
from pathlib import Path

from mc_tutorial.report.results import Result, Student, all_tasks

START = "\ufeffstudent,task,result,mistake,file"  # the mark tells Excel that this is UTF-8


def write(students: list[Student], path: Path) -> None:
    tasks = all_tasks(students)
    with path.open("w", encoding="utf-8", errors="replace", newline="") as stream:
        stream.write(f"{START}\r\n")
        writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
        for student in students:
            rows = [("", "could not be read", why, file) for file, why in student.broken.items()]
            for task in tasks if student.name else []:
                result = student.results.get(task, Result())
                rows.append((task, result.status, " | ".join(result.mistakes), result.file))
            writer.writerows(map(_as_text, (student.name, *row)) for row in rows)


def _as_text(cell: str) -> str:
    """A spreadsheet takes "=1+1" for a formula, and "007" for 7."""
    return cell if not cell or cell[0].isalpha() else f"'{cell}"
