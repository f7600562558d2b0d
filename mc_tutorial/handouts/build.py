"""Builds each edition's folder, to hold exactly the notebooks that the command named."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from helpers.course.questions import Kind, kinds
from mc_tutorial.editions.attachments import attach_image_files
from mc_tutorial.editions.doubts import refuse_doubtful
from mc_tutorial.editions.make import EDITIONS, edition_name, make_edition
from mc_tutorial.editions.proofreading import proofread
from mc_tutorial.editions.references import warn_of_missing_references
from mc_tutorial.editions.sections import pieces
from mc_tutorial.handouts.archive import OLDEST_PYTHON, course_zip, describe, student_code
from mc_tutorial.handouts.extras import list_extras, refuse_extra_answers
from mc_tutorial.handouts.fetching import add_fetch_cell, folder_address
from mc_tutorial.handouts.layout import Handout, lay_out, tutorial_sheet
from mc_tutorial.handouts.practice_page import practice_page
from mc_tutorial.handouts.typeset import Typesetter
from mc_tutorial.keys import refuse_failing_keys
from mc_tutorial.materials import edition_data, list_strays, list_uncalled_code
from mc_tutorial.notebooks import PublishError, course_notebooks, notebook_bytes, read_notebook
from mc_tutorial.pages import PAGES
from mc_tutorial.warnings import collecting
from mc_tutorial.week import SHEET, week_notebook
from mc_tutorial.writing import write_folders

BOOKLET, ZIP, INDEX = "all.pdf", "course.zip", "index.html"
SHEET_HTML, SHEET_PDF = "sheet.html", "sheet.pdf"
PRACTICE = "practice.html"
SHARED = {
    PRACTICE: "the practice page",
    BOOKLET: "the booklet",
    ZIP: "the zip",
    INDEX: "the page to post",
}
SIGN_OF_VERSION_1 = ".topics.json"


@dataclass(frozen=True)
class Options:
    short: bool
    course: str
    address: str | None  # where the folder that holds the editions is posted


class FileNames(NamedTuple):
    pdf: str
    html: str
    notebook: str


class Topic(NamedTuple):
    files: FileNames
    handout: Handout


def build_handouts(
    paths: Sequence[Path],
    out: Path,
    editions: Sequence[str],
    short: bool,
    course: str,
    url: str | None = None,
    strict: bool = False,
) -> None:
    options = Options(short, course, address=None if url is None else folder_address(url))
    with collecting() as warnings:
        notebooks = {path: read_notebook(path) for path in paths}
        if "questions" in editions:
            refuse_doubtful(notebooks, short)
        for path, notebook in notebooks.items():
            _prepare(notebook, path, editions, short)
        refuse_failing_keys(notebooks)
        week = week_notebook(notebooks, short)
        if week and "questions" in editions:
            refuse_doubtful({SHEET: week})
        warn_of_missing_references(notebooks, editions, short, week)
        for edition in editions:
            _check_folder(out / edition, list(notebooks))
            _check_names(list(notebooks), edition, has_sheet=bool(week))
        if "questions" in editions:
            refuse_extra_answers(out / "questions")
        folders = {out / name: _edition_files(notebooks, week, name, options) for name in editions}
        list_strays(built=notebooks)
    count = "1 warning" if len(warnings) == 1 else f"{len(warnings) or 'no'} warnings"
    if strict and warnings:
        raise PublishError(f"{count}, so with --strict nothing was written.")
    write_folders(folders, owner="handouts")
    list_extras(folders)

    for edition in EDITIONS:
        if edition not in editions and (out / edition / INDEX).exists():
            print(f"{out / edition} was not rebuilt, so it has none of your changes.")
        elif edition in editions and options.address:
            print(f"Once posted, {options.address}/{edition}/{ZIP} must open without a login.")
    n_files = sum(len(files) for files in folders.values())
    print(f"Wrote {n_files} files to {' and '.join(map(str, folders))}, with {count}.")


def _file_names(path: Path, edition: str) -> FileNames:
    return FileNames(f"{path.stem}.pdf", f"{path.stem}.html", edition_name(path, edition))


def _edition_files(
    notebooks: dict[Path, NotebookNode], week: NotebookNode | None, edition: str, options: Options
) -> dict[str, bytes]:
    to_run = notebooks | ({SHEET: week} if week else {})
    version, for_running = _files_to_run(to_run, edition, options)
    topics, for_reading = _files_to_read(notebooks, edition, options)
    names = [topic.files for topic in topics]
    # The routes' times are for the course's five notebooks together.
    has_all_five = all(_file_names(path, edition) in names for path in course_notebooks()[:5])
    to_practise = _kinds_to_practise(list(notebooks), has_all_five, options.short)
    if to_practise:
        for_reading[PRACTICE] = practice_page(to_practise, options.course)
    index = PAGES.get_template("handouts/templates/index.html").render(
        topics=topics,
        sheet=any(topic.handout.sheet for topic in topics),
        sheet_notebook=edition_name(SHEET, edition) if week else None,
        practice=PRACTICE if to_practise else None,
        short=options.short,
        routes=has_all_five,
        edition=edition,
        course=options.course,
        version=version,
        python=OLDEST_PYTHON,
        fetches=options.address is not None,
    )
    print(f"{edition}: {BOOKLET}, {ZIP} and {INDEX}, version {version}", flush=True)
    return for_running | for_reading | {INDEX: index.encode()}


def _kinds_to_practise(paths: list[Path], has_all_five: bool, short: bool) -> list[Kind]:
    """Every kind goes with the whole course. Part of it gets just its own notebooks' kinds."""
    built = [path.resolve() for path in paths]
    numbers = [int(path.name[:2]) for path in course_notebooks() if path.resolve() in built]
    left_out = [int(path.name[:2]) for path in course_notebooks() if path.resolve() not in built]
    chosen = []
    for number, group in kinds().items():
        if number in numbers or (has_all_five and number not in left_out):
            chosen += [kind for kind in group if not (short and kind.further)]
    return chosen


def _files_to_run(
    notebooks: dict[Path, NotebookNode], edition: str, options: Options
) -> tuple[str, dict[str, bytes]]:
    """The build's version, with the students' notebooks and the zip."""
    copies = {path: make_edition(notebooks[path], edition, options.short) for path in notebooks}
    list_uncalled_code(edition, copies.values())
    code_and_data = student_code() | edition_data(edition, copies, notebooks.values())

    def saved() -> dict[str, bytes]:
        return {edition_name(path, edition): notebook_bytes(copies[path]) for path in copies}

    zip_address = options.address and f"{options.address}/{edition}/{ZIP}"
    files = saved()
    build = describe(zip_address or edition, code_and_data, files)
    if zip_address:  # only now, as the cell shows the version
        for copy in copies.values():
            add_fetch_cell(copy, zip_address, build["version"])
        files = saved()
    return build["version"], files | {ZIP: course_zip(code_and_data | files, build)}


def _files_to_read(
    notebooks: dict[Path, NotebookNode], edition: str, options: Options
) -> tuple[list[Topic], dict[str, bytes]]:
    """The topics, with every PDF and HTML handout."""
    topics, files = [], {}
    with tempfile.TemporaryDirectory() as folder:
        images = Path(folder)
        typesetter = Typesetter(images, edition, options.course)
        for number, (path, notebook) in enumerate(notebooks.items(), start=1):
            print(f"{edition} {number}/{len(notebooks)}: {path.name}", flush=True)
            names = _file_names(path, edition)
            handout = lay_out(notebook, path, edition, options.short, images)
            files[names.html], files[names.pdf] = typesetter.html_and_pdf(handout)
            topics.append(Topic(names, handout))
        handouts = [topic.handout for topic in topics]
        files[BOOKLET] = typesetter.booklet(handouts)
        if sheet := tutorial_sheet(handouts):
            files[SHEET_HTML], files[SHEET_PDF] = typesetter.html_and_pdf(sheet, warns=False)
    return topics, files


def _prepare(notebook: NotebookNode, path: Path, editions: Sequence[str], short: bool) -> None:
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    if code and not any(cell.execution_count or cell.outputs for cell in code):
        raise PublishError(
            f"{path} was never executed, or its outputs were cleared, and handouts show only "
            "stored outputs. Run all its cells and save it."
        )
    proofread(notebook, path, editions, short)
    if "questions" in editions and not any(piece.answer for piece in pieces(notebook)):
        raise PublishError(
            f"{path} has no answers, so its questions edition would hide nothing. Put each answer "
            "under a heading that starts 'Worked answer', or pass --edition answers."
        )
    attach_image_files(notebook, path)


def _check_folder(folder: Path, inputs: Sequence[Path]) -> None:
    if (folder / SIGN_OF_VERSION_1).exists():
        raise PublishError(
            f"{folder} was built by version 1, which kept no record of which files are its own. "
            "Move out any of yours, delete the folder, and build again."
        )
    for path in inputs:
        if path.resolve().parent == folder.resolve():
            raise PublishError(
                f"This would overwrite or post {path}, an input: choose another --out."
            )


def _check_names(paths: Sequence[Path], edition: str, has_sheet: bool) -> None:
    taken = dict(SHARED)  # in lower case, as a disk may ignore case
    if has_sheet:
        taken |= dict.fromkeys(_file_names(SHEET, edition), "the sheet")
    for path in paths:
        for name in _file_names(path, edition):
            if other := taken.get(name.lower()):
                raise PublishError(f"{path} and {other} would both be {name}: rename one.")
            taken[name.lower()] = str(path)
