"""The mc-tutorial command."""

import argparse
import importlib
import io
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from mc_tutorial.editions.make import EDITIONS
from mc_tutorial.notebooks import PublishError, course_notebooks


def main(argv: Sequence[str] | None = None) -> int:
    options = vars(_parser().parse_args(argv))
    return run_command("mc-tutorial", options.pop("run"), **options)


def run_command(name: str, action: Callable[..., int | None], **options: Any) -> int:
    """Calls `action`, and ends with a message and an exit status, never a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # whose encoding may lack a letter of some path
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return action(**options) or 0
    except (PublishError, OSError, ImportError) as error:  # the last names a slip in a lesson
        print(f"{name}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130  # as a shell reports Ctrl-C


def _start(folder: Path, edition: str, no_launch: bool) -> None:
    from mc_tutorial.start import copy_notebooks, launch

    first = copy_notebooks(folder, edition)
    if not no_launch:
        launch(folder, first)


def _handouts(notebooks: list[Path], edition: str | None, **options: Any) -> None:
    editions = [edition] if edition else list(EDITIONS)
    _typesetting("build").build_handouts(
        notebooks or course_notebooks(), editions=editions, **options
    )


def _report(**options: Any) -> None:
    # Imported here, as it loads the lessons' code, where a slip must end in a message.
    from mc_tutorial.report import write_report

    write_report(**options)


def _typesetting(module: str) -> Any:
    try:
        return importlib.import_module(f"mc_tutorial.handouts.{module}")
    except ModuleNotFoundError as error:
        raise PublishError(
            f"handouts need the 'handouts' extra ({error.name} is missing). In the project's "
            'folder, run: pip install ".[handouts]"'
        ) from error


def _numbers(text: str) -> list[int]:
    try:
        return [int(number) for number in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"give numbers with commas between them, such as 2,3, and not {text!r}"
        ) from None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mc-tutorial", description="Five notebooks on Monte Carlo inference."
    )
    commands = parser.add_subparsers(required=True, metavar="{start,handouts,exam,report}")

    about = "copy the notebooks into a folder, never overwriting, and open JupyterLab"
    start = commands.add_parser("start", help=about, description=about)
    start.add_argument("folder", metavar="DIR", type=Path, help="where your copies go")
    start.add_argument("--edition", choices=EDITIONS, default="answers", help="default: answers")
    start.add_argument("--no-launch", action="store_true", help="only copy the notebooks")
    start.set_defaults(run=_start)

    about = "write each notebook as PDF, HTML and .ipynb, with a booklet, a zip and a page to post"
    handouts = commands.add_parser("handouts", help=about, description=about)
    add = handouts.add_argument
    add("notebooks", metavar="NOTEBOOK", nargs="*", type=Path, help="default: the whole course")
    add("--out", metavar="DIR", type=Path, default=Path("handouts"), help="default: handouts")
    add("--edition", choices=EDITIONS, help="default: both")
    add("--short", action="store_true", help='leave out "Going further"')
    add("--course", metavar="TEXT", default="Monte Carlo inference", help="the line on every page")
    add("--url", metavar="ADDRESS", help="where DIR will be posted: notebooks fetch helpers there")
    add("--strict", action="store_true", help="write nothing if there is any warning")
    handouts.set_defaults(run=_handouts)

    about = "write a mock exam, and its answers with their marks"
    exam = commands.add_parser("exam", help=about, description=about)
    add = exam.add_argument
    add("--seed", metavar="N", type=int, required=True, help="a new seed gives a new paper")
    add("--notebooks", metavar="LIST", type=_numbers, help="such as 2,3; default: all")
    add("--marks", metavar="N", type=int, help="the exact total; default: 60 for five notebooks")
    add("--further", action="store_true", help="let optional topics in")
    add("--out", metavar="DIR", type=Path, default=Path("exam"), help="default: exam")
    add("--course", metavar="TEXT", default="Monte Carlo inference", help="the line on every page")
    exam.set_defaults(run=lambda **options: _typesetting("exam").write_exam(**options))

    about = "summarise the check results in students' saved notebooks, without running them"
    report = commands.add_parser("report", help=about, description=about)
    add = report.add_argument
    add("paths", metavar="PATH", nargs="+", type=Path, help="folders, notebooks or zip files")
    add("--out", metavar="DIR", type=Path, default=Path("report"), help="default: report")
    add("--student", metavar="PATTERN", help="a regex on each path: group 1 names the student")
    report.set_defaults(run=_report)
    return parser
