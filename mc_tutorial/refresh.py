"""Executes notebooks and stores clean outputs: python -m mc_tutorial.refresh [NOTEBOOK ...]"""

import asyncio
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from mc_tutorial.cli import run_command
from mc_tutorial.editions.sections import fold_answers
from mc_tutorial.notebooks import (
    PublishError,
    course_notebooks,
    notebook_bytes,
    read_notebook,
    tags,
)
from mc_tutorial.warnings import collecting


def execute(notebook: NotebookNode, folder: Path) -> list[float]:
    """Run every cell in place, and return when each began. A failing cell raises ValueError."""
    starts: dict[int, float] = {}
    client = NotebookClient(
        notebook,
        resources={"metadata": {"path": folder}},
        coalesce_streams=True,
        record_timing=False,
        store_widget_state=False,
        timeout=600,
        extra_arguments=["--log-level=ERROR"],
        on_cell_execute=lambda cell, cell_index: starts.update({cell_index: time.perf_counter()}),
    )
    # nbclient's stand-in for output widgets writes to the socket on which it awaits the cell's
    # reply, and now and then loses that reply and hangs. Slider outputs are not stored anyway.
    client.comm_open_handlers.clear()
    try:
        _execute_in_a_thread(client)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        cause = f"{error.ename}: {error.evalue}" if isinstance(error, CellExecutionError) else error
        raise ValueError(f"cell {max(starts) + 1}: {cause}".splitlines()[0]) from error
    return list(starts.values())


def _execute_in_a_thread(client: NotebookClient) -> None:
    """In the main thread nbclient takes Ctrl-C for itself, and then ends with a traceback."""
    with ThreadPoolExecutor(1) as thread:
        try:
            # client.execute() would leave this thread's event loop open.
            thread.submit(asyncio.run, client.async_execute()).result()
        except KeyboardInterrupt:
            client.nb.cells.clear()  # so that no more are started
            if kernel := getattr(getattr(client.km, "provisioner", None), "process", None):
                kernel.kill()
            raise


def refresh(path: Path, epilogue: str = "pass") -> str:
    """Returns what `epilogue` prints. That code runs after the last cell, and is not stored."""
    before = path.read_bytes() if path.is_file() else None
    notebook = read_notebook(path)
    notebook.cells.append(new_code_cell(epilogue))
    try:
        seconds = [end - start for start, end in pairwise(execute(notebook, path.parent))]
    except ValueError as error:
        raise PublishError(f"{path}, {error}") from error
    printed = "".join(o.text for o in notebook.cells.pop().outputs if o.get("name") == "stdout")
    from mc_tutorial.keys import refuse_failing_keys  # it loads the lessons, which may have a slip

    refuse_failing_keys({path: notebook})

    # Whatever differs between runs or machines goes, so that a second refresh changes nothing.
    notebook.metadata.pop("widgets", None)
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        if "nbval-ignore-output" in tags(cell):
            cell.outputs = []
    fold_answers(notebook)
    _replace(path.resolve(), before, notebook_bytes(notebook))
    print(f"{path.name}: {sum(seconds):.1f} s, slowest cell {max(seconds, default=0):.1f} s")
    return printed


def _replace(path: Path, before: bytes | None, content: bytes) -> None:
    """Swap the new content in, in one step, unless someone has saved the file meanwhile."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".refreshing-") as folder:
        staged = Path(shutil.copy(path, folder))  # with its permissions
        staged.write_bytes(content)
        if path.read_bytes() != before:
            raise PublishError(
                f"{path} was saved while it ran. Your edit is kept: refresh again for its outputs."
            )
        staged.replace(path)


def main(paths: Sequence[Path], refresh: Callable[[Path], object] = refresh) -> int:
    """One notebook's failure does not stop the others."""
    n_failed = 0
    with collecting() as warnings:
        for path in paths:
            try:
                refresh(path)
            except (PublishError, OSError) as error:
                print(f"Not refreshed: {error}", file=sys.stderr)
                n_failed += 1
    print(f"Refreshed {len(paths) - n_failed} of {len(paths)}. Warnings: {len(warnings)}.")
    return int(n_failed > 0)


if __name__ == "__main__":
    given = [Path(name) for name in sys.argv[1:]] or course_notebooks()
    sys.exit(run_command("refresh", main, paths=given))
