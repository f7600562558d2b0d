"""Runs a script as `python -c` would, without importing the slow libraries anew each time."""

import multiprocessing
import os
import sys
import tempfile
from pathlib import Path
from subprocess import CompletedProcess

LIBRARIES = ["nbformat", "scipy.stats", "matplotlib.figure", "IPython", "pytest", "bs4", "jinja2"]
PROCESSES = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
if os.name != "nt":
    PROCESSES.set_forkserver_preload(LIBRARIES)


def run_script(script, folder):
    with tempfile.TemporaryDirectory() as scratch:
        logs = Path(scratch, "out"), Path(scratch, "err")
        process = PROCESSES.Process(target=_as_main, args=[script, folder, logs], daemon=True)
        process.start()
        process.join()
        return CompletedProcess(script, process.exitcode, *(log.read_text("utf-8") for log in logs))


def _as_main(script, folder, logs):
    sys.stdout, sys.stderr = (log.open("w", encoding="utf-8") for log in logs)
    assert "helpers" not in sys.modules, "the script must find the folder's own copy"
    os.chdir(folder)
    sys.path.insert(0, os.getcwd())
    exec(script, {"__name__": "__main__"})
