"""The class report: what the checks in students' saved notebooks said."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mc_tutorial.notebooks import PublishError
from mc_tutorial.report import spreadsheet, summary
from mc_tutorial.report.files import UNREADABLE, Walk
from mc_tutorial.report.results import Student, read_results
from mc_tutorial.report.students import owners
from mc_tutorial.warnings import warn

MAX_COPIES = 4  # more of one task than this suggests a group that was taken for one student


def write_report(paths: Sequence[Path], out: Path) -> None:
    html, csv = out / "report.html", out / "report.csv"
    for target, start in [(html, summary.START), (csv, spreadsheet.START)]:
        is_others = target.exists() and not target.read_bytes().startswith(start.encode())
        if is_others or (target.exists() and target.resolve() in map(Path.resolve, paths)):
            raise PublishError(f"{target} would be overwritten: choose another --out.")
    students = _read_class(paths)
    if not any(student.results for student in students):
        raise PublishError("no check results were found. Were the notebooks saved with outputs?")
    out.mkdir(parents=True, exist_ok=True)
    html.write_text(summary.render(students), encoding="utf-8", errors="replace", newline="")
    spreadsheet.write(students, csv)
    examples = ", ".join(repr(student.name) for student in students[:3])
    print(f"Students: {len(students):,}, such as {examples}.\nWrote {html} and {csv}.")


def _read_class(paths: Sequence[Path]) -> list[Student]:
    # List everything first, so that a refusal comes before any notebook is read.
    walk = Walk()
    names = [name for path in paths for name in owners([file.parts for file in walk.of(path)])]
    if not names:
        raise PublishError(f"there are no notebooks in {', '.join(map(str, paths))}.")
    students = {name: Student(name) for name in sorted(names)}
    copies: Counter[tuple[str, str]] = Counter()
    files = (file for path in paths for file in Walk().of(path))
    for done, (name, file) in enumerate(zip(names, files, strict=True), start=1):
        where = "/".join(file.parts)
        try:
            results = read_results(file.read(), where)
        except UNREADABLE as error:
            students[name].broken[where] = f"{error!s:.120}"
            print(f"Could not read {where!r}: {error!s:.120}", file=sys.stderr)
        else:
            students[name].add(results)
            copies.update((name, task) for task in results)
        if done % 100 == 0 or done == len(names):
            print(f"Read {done:,} of {len(names):,} files", file=sys.stderr)
    for name in sorted({name for (name, _), count in copies.items() if count > MAX_COPIES}):
        warn(
            f"{name!r} counts as one student, but has many copies of a notebook. If it is a "
            "group of students, give each group's folder as a PATH of its own."
        )
    return list(students.values())
