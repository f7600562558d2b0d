"""The class report: what the checks in students' saved notebooks said."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from mc_tutorial.notebooks import PublishError
from mc_tutorial.report import spreadsheet, summary
from mc_tutorial.report.files import UNREADABLE, Walk
from mc_tutorial.report.results import Student, read_results
from mc_tutorial.report.students import Owner, doubts, other_readings, owners
from mc_tutorial.warnings import warn


def write_report(paths: Sequence[Path], out: Path, student: str | None = None) -> None:
    html, csv = out / "report.html", out / "report.csv"
    for target, start in [(html, summary.START), (csv, spreadsheet.START)]:
        is_others = target.exists() and not target.read_bytes().startswith(start.encode())
        if is_others or (target.exists() and target.resolve() in map(Path.resolve, paths)):
            raise PublishError(f"{target} would be overwritten: choose another --out.")
    everyone = _read_class(paths, _pattern(student))
    students = [each for each in everyone if each.name]
    if not any(each.results for each in students):
        raise PublishError("no check results were found. Were the notebooks saved with outputs?")
    out.mkdir(parents=True, exist_ok=True)
    html.write_text(summary.render(students), encoding="utf-8", errors="replace", newline="")
    spreadsheet.write(everyone, csv)
    print(f"Students: {len(students):,}.\nWrote {html} and {csv}.")


def _pattern(text: str | None) -> re.Pattern[str] | None:
    try:
        pattern = None if text is None else re.compile(text)
    except re.error as error:
        raise PublishError(f"--student '{text}' is not a regular expression: {error}.") from error
    if pattern and not pattern.groups:
        raise PublishError(f"--student '{text}' needs a group for the name, as in '^([^_]+)_'.")
    return pattern


def _read_class(paths: Sequence[Path], pattern: re.Pattern[str] | None) -> list[Student]:
    """The students, and a nameless one who holds the files that are nobody's."""
    # List everything first, so that a refusal comes before any notebook is read.
    walk = Walk()
    named = [each for path in paths for each in owners([f.parts for f in walk.of(path)], pattern)]
    if not any(name for name, _ in named):
        which = " whose path --student finds a name in" if pattern else ""
        raise PublishError(f"there are no notebooks in {', '.join(map(str, paths))}{which}.")
    students = {name: Student(name) for name, _ in sorted(named)}
    examples: dict[str, dict[str, str]] = {}
    copies: dict[tuple[Owner, str], list[str]] = {}
    guessed: dict[str, str] = {}
    files = (file for path in paths for file in Walk().of(path))
    for done, ((name, rule), file) in enumerate(zip(named, files, strict=True), start=1):
        where = "/".join(file.parts)
        if name:
            examples.setdefault(rule, {}).setdefault(name, where)
        elif pattern:
            file.fault = "--student finds no name in its path"
        try:
            results = read_results(file.read(), where)
        except UNREADABLE as error:
            students[name].broken[where] = f"{error!s:.120}"
            print(f"Not counted: {where!r}: {error!s:.120}", file=sys.stderr)
        else:
            students[name].add(results)
            if not pattern:
                guessed[where] = name
            for task in results:
                copies.setdefault(((name, rule), task), []).append(where)
        if done % 100 == 0 or done == len(named):
            print(f"Read {done:,} of {len(named):,} files", file=sys.stderr)
    for rule, homes in examples.items():
        print(f"Named by {rule}: {len(homes):,}, such as")
        print(*[f"  {where!r} -> {name!r}" for name, where in homes.items()][:3], sep="\n")
    for doubt in [*other_readings(guessed), *doubts(copies, list(examples))]:
        warn(f"{doubt}. If that is wrong, name the students with --student PATTERN.")
    return list(students.values())
