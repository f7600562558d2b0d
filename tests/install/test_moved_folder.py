"""The make targets, after the project's folder has been renamed."""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_make_works_after_a_move(tmp_path):
    def run(*command, folder):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    before, after = tmp_path / "before", tmp_path / "my wörk"
    shutil.copytree(ROOT, before, ignore=shutil.ignore_patterns(".*", "work", "handouts"))
    run("make", ".venv/has-lab", f"PYTHON={sys.executable}", folder=before)
    before.rename(after)

    # With --help, the target runs its program without starting a server.
    lab = ["make", "lab", "EDITION=answers --help"]
    assert "usage: mc-tutorial start" in run(*lab, folder=after)
    run(after / ".venv/bin/jupyter-lab", "--version", folder=tmp_path)
    where = run(after / ".venv/bin/python", "-c", "import helpers; print(helpers)", folder=tmp_path)
    assert str(after) in where
    assert "pip install" not in run(*lab, folder=after)
