"""Gives a student their own copies of the notebooks, and opens JupyterLab on them."""

import os
from pathlib import Path
from urllib.parse import quote

from mc_tutorial.editions.doubts import refuse_doubtful
from mc_tutorial.editions.make import edition_name, make_edition
from mc_tutorial.editions.proofreading import proofread
from mc_tutorial.materials import edition_data
from mc_tutorial.notebooks import course_notebooks, notebook_bytes, read_notebook
from mc_tutorial.week import SHEET, week_notebook
from mc_tutorial.writing import add_files, is_as_written


def copy_notebooks(folder: Path, edition: str) -> Path | None:
    """Copy in what is missing, and return the notebook to open. No one's work is overwritten."""
    sources = {source: read_notebook(source) for source in course_notebooks()}
    week = week_notebook(sources)
    to_copy = sources | ({SHEET: week} if week else {})
    if edition == "questions":
        refuse_doubtful(sources)
        if week:
            refuse_doubtful({SHEET: week})
    for source, notebook in sources.items():
        proofread(notebook, source, [edition], short=False)
    copies, missing = {}, {}
    for source, notebook in to_copy.items():
        copies[source] = make_edition(notebook, edition)
        name = edition_name(source, edition)
        # Even an untouched copy stays, since it may be open in JupyterLab with unsaved work.
        if os.path.lexists(folder / name):
            print(f"kept    {folder / name} (already there)")
        else:
            missing[name] = notebook_bytes(copies[source])
    data = edition_data(edition, copies, sources.values())

    own_first = _last_saved_notebook(folder)
    written = add_files(folder, missing | data, owner="start")
    for name in written:
        print(f"copied  {folder / name}")
    for name in data.keys() - written:
        print(f"kept    {folder / name} (already there)")
    if own_first:
        return own_first
    new_lessons = [name for name in missing if name != edition_name(SHEET, edition)]
    return folder / new_lessons[0] if new_lessons else None


def _last_saved_notebook(folder: Path) -> Path | None:
    """Where a student left off."""
    notebooks = sorted(folder.glob("[!.]*.ipynb"))
    worked_on = [path for path in notebooks if path.is_file() and not is_as_written(path, "start")]
    if not worked_on:
        return None
    return max(worked_on, key=lambda path: path.stat().st_mtime)


def launch(folder: Path, first: Path | None) -> None:
    from jupyterlab.labapp import LabApp  # slow to import, and only needed here

    arguments = [f"--ServerApp.root_dir={folder.resolve()}"]
    if first:
        arguments.append(f"--LabApp.default_url=/lab/tree/{quote(first.name)}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as is usual in a container
        arguments.append("--allow-root")
    LabApp.launch_instance(arguments)
