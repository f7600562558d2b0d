"""Reads a class's files, and says in the terminal what became of each."""

import re
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from mc_tutorial.notebooks import PublishError
from mc_tutorial.report.doubts import Copies, doubts
from mc_tutorial.report.files import UNREADABLE, File, Walk
from mc_tutorial.report.results import Student, Uncounted, read_results
from mc_tutorial.report.students import Owner, owners
from mc_tutorial.warnings import warn

N_EXAMPLES = 3
NOTEBOOKS_PER_PROGRESS_LINE = 100


def read_class(
    paths: Sequence[Path], pattern: re.Pattern[str] | None, ignored: Sequence[Path]
) -> list[Student]:
    """The students, and a nameless one who holds any files that are nobody's."""
    # List everything first, so that a refusal comes before any notebook is read.
    listing = Walk(ignored)
    file_owners = []
    for path in paths:
        file_owners += owners([file.parts for file in listing.of(path)], pattern)
    if not any(owner.name for owner in file_owners):
        which = " whose path --student finds a name in" if pattern else ""
        raise PublishError(f"there are no notebooks in {', '.join(map(str, paths))}{which}.")

    students = {owner.name: Student(owner.name) for owner in sorted(file_owners)}
    copies: Copies = defaultdict(list)
    named_files = []
    n_read = 0
    files = (file for path in paths for file in Walk(ignored).of(path))
    for owner, file in zip(file_owners, files, strict=True):
        if owner.name:
            named_files.append((owner, file.path))
        elif pattern and not file.fault:
            file.fault = "--student finds no name in its path"
        for task in _read_into(students[owner.name], file):
            copies[owner, task].append(file.path)
        if not file.fault:
            n_read += 1
            if n_read % NOTEBOOKS_PER_PROGRESS_LINE == 0:
                print(f"Read {n_read:,} notebooks", file=sys.stderr)

    everyone = list(students.values())
    for student in everyone:
        _list_uncounted(student)
    _show_totals(everyone, listing.n_litter)
    _show_rules(named_files)
    for doubt in doubts(copies, {owner.rule for owner, _ in named_files}):
        warn(f"{doubt}. If that is wrong, name the students with --student PATTERN.")
    return everyone


def _read_into(student: Student, file: File) -> list[str]:
    """Count the file for this student, or else list it. Returns the tasks that it holds."""
    try:
        results = read_results(file.read(), file.path)
    except UNREADABLE as error:
        student.uncounted.append(Uncounted(file.path, f"{error!s:.120}", file.may_be_work))
        return []
    student.add(results)
    return list(results)


def _list_uncounted(student: Student) -> None:
    """A line for each file that may be lost work, and one line for all the others."""
    for file in student.unreadable:
        print(f"Not counted: {file.path!r}: {file.reason}", file=sys.stderr)
    others = student.other_files
    if len(others) == 1:
        print(f"Not counted: {others[0].path!r}: {others[0].reason}", file=sys.stderr)
    elif others:
        examples = ", ".join(repr(file.path) for file in others[:N_EXAMPLES])
        print(
            f"Not counted: {len(others):,} files that are hidden or not notebooks, such as "
            f"{examples}. report.csv lists them all.",
            file=sys.stderr,
        )


def _show_totals(everyone: list[Student], n_litter: int) -> None:
    n_notebooks = sum(student.n_notebooks for student in everyone)
    n_cleared = sum(student.n_cleared for student in everyone)
    n_uncounted = sum(len(student.uncounted) for student in everyone)
    print(f"Notebooks counted: {n_notebooks:,}, of which {n_cleared:,} hold no saved results.")
    print(f"Other files, listed in report.csv: {n_uncounted:,}.")
    if n_litter:
        print(f"Left by programs, such as Jupyter's checkpoints, and passed over: {n_litter:,}.")


def _show_rules(named_files: list[tuple[Owner, str]]) -> None:
    first_paths: dict[str, dict[str, str]] = defaultdict(dict)  # by rule, then by name
    for owner, path in named_files:
        first_paths[owner.rule].setdefault(owner.name, path)
    for rule, by_name in first_paths.items():
        print(f"Named by {rule}: {len(by_name):,}, such as")
        for name, path in list(by_name.items())[:N_EXAMPLES]:
            print(f"  {path!r} -> {name!r}")
