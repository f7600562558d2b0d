"""The class report: what the checks in students' saved notebooks said."""

from collections.abc import Sequence
from pathlib import Path

from mc_tutorial.notebooks import PublishError
from mc_tutorial.outline import course_outline
from mc_tutorial.report import spreadsheets, summary
from mc_tutorial.report.reading import read_class
from mc_tutorial.report.students import name_pattern
from mc_tutorial.report.tasks import arrange
from mc_tutorial.writing import write_files

PAGE, RESULTS, PARTICIPATION = "report.html", "report.csv", "students.csv"


def write_report(paths: Sequence[Path], out: Path, student: str | None = None) -> None:
    earlier_report = [out / name for name in (PAGE, RESULTS, PARTICIPATION)]
    everyone = read_class(paths, name_pattern(student), earlier_report)
    students = [each for each in everyone if each.name]
    if not any(each.results for each in students):
        raise PublishError("no check results were found. Were the notebooks saved with outputs?")
    parts = arrange(students, course_outline())
    texts = {
        PAGE: summary.render(students, parts),
        RESULTS: spreadsheets.results(everyone, parts),
        PARTICIPATION: spreadsheets.participation(students, parts),
    }
    files = {name: text.encode(errors="replace") for name, text in texts.items()}
    write_files(out, files, owner="report")
    print(f"Students: {len(students):,}.")
    print(f"Wrote {out / PAGE}, {out / RESULTS} and {out / PARTICIPATION}.")
