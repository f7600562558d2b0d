"""Builds every handout, and puts them in place only once all have succeeded."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from nbformat import NotebookNode

from mc_tutorial.editions.attachments import attach_image_files
from mc_tutorial.editions.make import make_edition
from mc_tutorial.editions.sections import pieces
from mc_tutorial.handouts.archive import OLDEST_PYTHON, course_zip
from mc_tutorial.handouts.fetching import add_fetch_cell, folder_address, has_fetch_cell
from mc_tutorial.handouts.layout import lay_out, tutorial_sheet
from mc_tutorial.handouts.proofreading import proofread
from mc_tutorial.handouts.topics import RECORD, Topic, file_names, record, with_earlier
from mc_tutorial.handouts.typeset import Typesetter
from mc_tutorial.materials import announce_data
from mc_tutorial.notebooks import PublishError, course_notebooks, notebook_bytes, read_notebook
from mc_tutorial.pages import PAGES
from mc_tutorial.warnings import collecting, warn

BOOKLET, ZIP, INDEX = "all.pdf", "course.zip", "index.html"
SHEET = "sheet.html", "sheet.pdf"
SHARED = {BOOKLET: "the booklet", ZIP: "the zip", INDEX: "the page to post", RECORD: "the record"}


def build_handouts(
    paths: Sequence[Path],
    out: Path,
    editions: Sequence[str],
    short: bool,
    course: str,
    url: str | None = None,
    strict: bool = False,
) -> None:
    address = None if url is None else folder_address(url)
    with collecting() as warnings:
        announce_data()
        notebooks = {path: _read_for_handouts(path, editions, short) for path in paths}
        _check_destinations(list(notebooks), out, editions)
        files = {
            out / edition / name: content
            for edition in editions
            for name, content in _edition_files(notebooks, out, edition, short, course, address)
        }
    count = f"{len(warnings) or 'no'} warning{'' if len(warnings) == 1 else 's'}"
    if strict and warnings:
        raise PublishError(f"{count}, so with --strict nothing was written.")
    put_in_place(files, out)
    for edition in editions if address else []:
        print(f"Once posted, {address}/{edition}/{ZIP} must open without a login.")
    folders = " and ".join(str(out / edition) for edition in editions)
    print(f"Wrote {len(files)} files to {folders}, with {count}.")


def put_in_place(files: dict[Path, bytes], out: Path) -> None:
    for destination in files:
        destination.parent.mkdir(parents=True, exist_ok=True)
        try:  # Windows will not move an open file, even onto itself
            if destination.exists():
                destination.replace(destination)
        except PermissionError as error:
            raise PublishError(f"{destination} is open or read-only: nothing changed.") from error
    # On the same disk as its destination, a finished file moves into place in one step.
    with tempfile.TemporaryDirectory(dir=out, prefix=".building-") as staging:
        for number, content in enumerate(files.values()):
            Path(staging, str(number)).write_bytes(content)
        for number, destination in enumerate(files):
            Path(staging, str(number)).replace(destination)


def _edition_files(
    notebooks: dict[Path, NotebookNode],
    out: Path,
    edition: str,
    short: bool,
    course: str,
    address: str | None,
) -> Iterator[tuple[str, bytes]]:
    with tempfile.TemporaryDirectory() as folder:
        images = Path(folder)
        typesetter, built = Typesetter(images, edition, course), []
        for number, (path, notebook) in enumerate(notebooks.items(), start=1):
            print(f"{edition} {number}/{len(notebooks)}: {path.name}", flush=True)
            handout = lay_out(notebook, path, edition, short, images)
            page, pdf = typesetter.html_and_pdf(handout)
            copy = make_edition(notebook, edition, short)
            if address:
                add_fetch_cell(copy, f"{address}/{edition}/{ZIP}")
            topic = Topic(file_names(path, edition), handout, notebook_bytes(copy))
            built.append(topic)
            yield from zip(topic.files, (pdf, page, topic.notebook), strict=True)
        topics = with_earlier(built, out / edition, edition, images)
        kept = f", keeping {len(topics) - len(built)} from before" if topics != built else ""
        print(f"{edition}: {BOOKLET}, {ZIP} and {INDEX}{kept}", flush=True)
        yield BOOKLET, typesetter.booklet([topic.handout for topic in topics])
        is_taken = any(topic.files.pdf.lower() in SHEET for topic in topics)
        if sheet := tutorial_sheet([topic.handout for topic in topics]):
            if is_taken:
                raise PublishError(
                    "A notebook named 'sheet' would clash with the sheet: rename it."
                )
            yield from zip(SHEET, typesetter.html_and_pdf(sheet, warns=False), strict=True)
        elif not is_taken and (old := [n for n in SHEET if (out / edition / n).exists()]):
            warn(f"no cell is tagged 'sheet', so delete {' and '.join(old)} from {out / edition}.")
        yield ZIP, course_zip({topic.files.notebook: topic.notebook for topic in topics})
        names = [topic.files for topic in topics]  # the routes' times are for the five together
        index = PAGES.get_template("handouts/templates/index.html").render(
            topics=topics,
            sheet=sheet,
            short=short,
            routes=all(file_names(p, edition) in names for p in course_notebooks()[:5]),
            edition=edition,
            course=course,
            python=OLDEST_PYTHON,
            fetches=all(has_fetch_cell(topic.notebook) for topic in topics),
        )
        yield INDEX, index.encode()
        yield RECORD, record(topics, images)


def _read_for_handouts(path: Path, editions: Sequence[str], short: bool) -> NotebookNode:
    notebook = read_notebook(path)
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
    return notebook


def _check_destinations(paths: Sequence[Path], out: Path, editions: Sequence[str]) -> None:
    for edition in editions:
        wanted = [(name, str(path)) for path in paths for name in file_names(path, edition)]
        taken: dict[str, str] = {}
        for name, owner in [*SHARED.items(), *wanted]:
            destination = out / edition / name
            if destination.is_dir():
                raise PublishError(f"{destination} is a folder: move it, or choose another --out.")
            if destination.exists() and any(map(destination.samefile, paths)):
                raise PublishError(
                    f"This would overwrite {destination}, an input: choose another --out."
                )
            if name.lower() in taken:
                raise PublishError(
                    f"{owner} and {taken[name.lower()]} would both be {name}: rename one."
                )
            taken[name.lower()] = owner
