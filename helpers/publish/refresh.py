"""Executes notebooks and stores clean outputs: python -m helpers.publish.refresh [NOTEBOOK ...]"""

import sys
import time
from pathlib import Path
from typing import Any

from nbclient import NotebookClient
from nbformat import NotebookNode

from helpers.publish.notebooks import course_notebooks, notebook_bytes, read_notebook, tags
from helpers.publish.sections import fold_answers


def execute(notebook: NotebookNode, folder: Path) -> list[float]:
    """Run every cell in place, and return how long each took. A failing cell raises."""
    starts: list[float] = []
    seconds: list[float] = []

    def started(**_: Any) -> None:
        starts.append(time.perf_counter())

    def finished(**_: Any) -> None:
        seconds.append(time.perf_counter() - starts[-1])

    client = NotebookClient(
        notebook,
        resources={"metadata": {"path": folder}},
        coalesce_streams=True,
        record_timing=False,
        store_widget_state=False,
        timeout=600,
        on_cell_execute=started,
        on_cell_executed=finished,
    )
    # nbclient's stand-in for output widgets writes to the socket on which it awaits the cell's
    # reply, and now and then loses that reply and hangs. Slider outputs are not stored anyway.
    client.comm_open_handlers.clear()
    client.execute()
    return seconds


def refresh(path: Path) -> None:
    notebook = read_notebook(path)
    seconds = execute(notebook, path.parent)
    # Whatever differs between runs or machines goes, so that a second refresh changes nothing.
    notebook.metadata.pop("widgets", None)
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        if "nbval-ignore-output" in tags(cell):
            cell.outputs = []
    fold_answers(notebook)
    path.write_bytes(notebook_bytes(notebook))
    print(f"{path.name}: {sum(seconds):.1f} s, slowest cell {max(seconds, default=0):.1f} s")


if __name__ == "__main__":
    for notebook_path in map(Path, sys.argv[1:]) if sys.argv[1:] else course_notebooks():
        refresh(notebook_path)
