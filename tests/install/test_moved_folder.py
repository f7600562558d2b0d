"""The make targets, after the project's folder has been renamed."""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def unwanted(folder, names):
    """What make has generated. mc_tutorial has folders of the same names, which must be copied."""
    generated = ("work", "handouts", "report") if Path(folder) == ROOT else ()
    return [name for name in names if name.startswith(".") or name in (*generated, "__pycache__")]


def test_make_works_after_a_move(tmp_path, monkeypatch):
    def run(*command, folder):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    before, after = tmp_path / "before", tmp_path / "my wörk"
    monkeypatch.setenv("BYTECODE", "")  # compiling every package would take most of the time
    shutil.copytree(ROOT, before, ignore=unwanted)
    run("make", ".venv/has-lab", f"PYTHON={sys.executable}", folder=before)
    before.rename(after)

    # With --help, the target runs its program without starting a server.
    lab = ["make", "lab", "EDITION=answers --help"]
    assert "usage: mc-tutorial start" in run(*lab, folder=after)
    run(after / ".venv/bin/jupyter-lab", "--version", folder=tmp_path)
    where = run(after / ".venv/bin/python", "-c", "import helpers; print(helpers)", folder=tmp_path)
    assert str(after) in where
    assert "pip install" not in run(*lab, folder=after)
