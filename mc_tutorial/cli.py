"""The mc-tutorial command."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from mc_tutorial.console import run_command
from mc_tutorial.editions.make import EDITIONS
from mc_tutorial.notebooks import PublishError, course_notebooks


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    return run_command("mc-tutorial", lambda: arguments.run(arguments))


def _start(arguments: argparse.Namespace) -> None:
    from mc_tutorial.start import copy_notebooks, launch

    copied = copy_notebooks(arguments.folder, arguments.edition)
    if not arguments.no_launch:
        launch(arguments.folder, first=copied[0] if copied else None)


def _handouts(arguments: argparse.Namespace) -> None:
    try:
        from mc_tutorial.handouts.build import build_handouts
    except ModuleNotFoundError as error:
        raise PublishError(
            f"handouts need the 'handouts' extra ({error.name} is missing). In the project's "
            'folder, run: pip install ".[handouts]"'
        ) from error
    editions = [arguments.edition] if arguments.edition else list(EDITIONS)
    notebooks = arguments.notebooks or course_notebooks()
    build_handouts(
        notebooks,
        arguments.out,
        editions,
        arguments.short,
        arguments.course,
        arguments.url,
        arguments.strict,
    )


def _report(arguments: argparse.Namespace) -> None:
    from mc_tutorial.report import write_report

    write_report(arguments.paths, arguments.out)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mc-tutorial", description="Five notebooks on Monte Carlo inference."
    )
    commands = parser.add_subparsers(required=True, metavar="{start,handouts,report}")

    about = "copy the notebooks into a folder, never overwriting, and open JupyterLab"
    start = commands.add_parser("start", help=about, description=about)
    start.add_argument("folder", metavar="DIR", type=Path, help="where your copies go")
    start.add_argument("--edition", choices=EDITIONS, default="answers", help="default: answers")
    start.add_argument("--no-launch", action="store_true", help="only copy the notebooks")
    start.set_defaults(run=_start)

    about = "write each notebook as PDF, HTML and .ipynb, with a booklet, a zip and a page to post"
    handouts = commands.add_parser("handouts", help=about, description=about)
    add = handouts.add_argument
    add("notebooks", metavar="NOTEBOOK", nargs="*", type=Path, help="default: the course's five")
    add("--out", metavar="DIR", type=Path, default=Path("handouts"), help="default: handouts")
    add("--edition", choices=EDITIONS, help="default: both")
    add("--short", action="store_true", help='leave out "Going further"')
    add("--course", metavar="TEXT", default="Monte Carlo inference", help="the line on every page")
    add("--url", metavar="ADDRESS", help="where DIR will be posted: notebooks fetch helpers there")
    add("--strict", action="store_true", help="write nothing if there is any warning")
    handouts.set_defaults(run=_handouts)

    about = "summarise the check results in students' saved notebooks, without running them"
    report = commands.add_parser("report", help=about, description=about)
    add = report.add_argument
    add("paths", metavar="PATH", nargs="+", type=Path, help="folders, notebooks or zip files")
    add("--out", metavar="DIR", type=Path, default=Path("report"), help="default: report")
    report.set_defaults(run=_report)
    return parser
