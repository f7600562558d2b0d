"""Gives a student their own copies of the notebooks, and opens JupyterLab on them."""

import os
from pathlib import Path

from mc_tutorial.editions.make import edition_name, make_edition
from mc_tutorial.handouts.proofreading import proofread
from mc_tutorial.materials import announce_data, data_files
from mc_tutorial.notebooks import course_notebooks, notebook_bytes, read_notebook


def copy_notebooks(folder: Path, edition: str) -> list[Path]:
    """Copy in what is missing, and return the new notebooks. Nothing is ever overwritten."""
    announce_data()
    copied = []
    for source in course_notebooks():
        notebook = read_notebook(source)
        proofread(notebook, source, [edition], short=False)
        content = notebook_bytes(make_edition(notebook, edition))
        if _copy(content, destination := folder / edition_name(source, edition)):
            copied.append(destination)
    for name, source in data_files().items():
        _copy(source.read_bytes(), folder / name)
    return copied


def _copy(content: bytes, destination: Path) -> bool:
    if os.path.lexists(destination):
        print(f"kept    {destination} (already there)")
        return False
    destination.parent.mkdir(parents=True, exist_ok=True)
    with destination.open("xb") as file:
        file.write(content)
    print(f"copied  {destination}")
    return True


def launch(folder: Path, first: Path | None) -> None:
    from jupyterlab.labapp import LabApp  # slow to import, and only needed here

    arguments = [f"--ServerApp.root_dir={folder.resolve()}"]
    if first:
        arguments.append(f"--LabApp.default_url=/lab/tree/{first.name}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as is usual in a container
        arguments.append("--allow-root")
    LabApp.launch_instance(arguments)
