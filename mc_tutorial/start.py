"""Gives a student their own copies of the notebooks, and opens JupyterLab on them."""

import os
from pathlib import Path

from helpers.publish.editions import edition_name, make_edition
from helpers.publish.notebooks import course_notebooks, notebook_bytes, read_notebook


def copy_notebooks(folder: Path, edition: str) -> list[Path]:
    """Copy in the notebooks that are missing, and return those. Nothing is ever overwritten."""
    folder.mkdir(parents=True, exist_ok=True)
    copied = []
    for source in course_notebooks():
        destination = folder / edition_name(source, edition)
        if os.path.lexists(destination):
            print(f"kept    {destination} (already there)")
            continue
        content = notebook_bytes(make_edition(read_notebook(source), edition))
        with destination.open("xb") as file:
            file.write(content)
        print(f"copied  {destination}")
        copied.append(destination)
    return copied


def launch(folder: Path, first: Path | None) -> None:
    from jupyterlab.labapp import LabApp  # slow to import, and only needed here

    arguments = [f"--ServerApp.root_dir={folder.resolve()}"]
    if first:
        arguments.append(f"--LabApp.default_url=/lab/tree/{first.name}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as is usual in a container
        arguments.append("--allow-root")
    LabApp.launch_instance(arguments)
