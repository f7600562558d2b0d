"""A lecturer's edited course, on a host that has Colab's versions and not our package."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest

from mc_tutorial.cli import main
from tests.publish.lecturer import ROOT, VERDICTS, copy_project, mc_tutorial
from tests.publish.serving import serve

COLAB = [
    *("numpy==2.1.3", "scipy==1.16.3", "matplotlib==3.10.0"),
    *("ipython==7.34.0", "ipykernel==6.17.1", "ipywidgets==7.7.1"),
]
OWN = "06_rain"
LESSON = "03_rejection_sampling"  # it has both a slider and a player
WIDGET = "application/vnd.jupyter.widget-view+json"
# Output widgets can hang nbclient: see mc_tutorial/refresh.py.
EXECUTE = """
import sys, nbclient, nbformat
client = nbclient.NotebookClient(nbformat.read(sys.argv[1], 4), timeout=120)
client.comm_open_handlers.clear()
nbformat.write(client.execute(), sys.argv[1])
"""


def run(*command, folder, **settings):
    environment = os.environ | {"OMP_NUM_THREADS": "1"} | settings
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def execute(tmp_path_factory):
    """Runs a notebook on the host, and gives its outputs as text."""
    host, uv = tmp_path_factory.mktemp("host"), [sys.executable, "-m", "uv"]
    run(*uv, "venv", "--python", sys.executable, "env", folder=host)
    run(*uv, "pip", "install", "--python", "env", *COLAB, "nbclient", folder=host)
    python = next(filter(Path.exists, [host / "env/bin/python", host / "env/Scripts/python.exe"]))
    settings = {"PYTHONPATH": "", "JUPYTER_DATA_DIR": str(host), "no_proxy": "*"}
    absent = "import importlib.util; assert not importlib.util.find_spec('helpers')"
    run(python, "-c", absent, folder=host, **settings)

    def outputs(path):
        run(python, "-c", EXECUTE, path.name, folder=path.parent, **settings)
        return str([cell.get("outputs") for cell in nbformat.read(path, 4).cells])

    return outputs


@pytest.fixture(scope="module")
def posted(tmp_path_factory):
    """The questions folder, which stays on the web while the tests run."""
    project = copy_project(tmp_path_factory.mktemp("lecturer"))
    shutil.copy(ROOT / "notebooks" / f"{LESSON}.ipynb", project / "notebooks")
    with serve(project) as address:
        options = ["--edition", "questions", "--url", f"{address}/handouts/"]
        done = mc_tutorial(project, "handouts", *options)
        assert done.returncode == 0, done.stderr
        yield project / "handouts" / "questions"


def test_the_zip_runs_without_ipywidgets(execute, posted, tmp_path):
    zipfile.ZipFile(posted / "course.zip").extractall(tmp_path)
    (tmp_path / "ipywidgets.py").write_text("raise ModuleNotFoundError")  # hides the host's
    outputs = execute(tmp_path / f"{LESSON}_questions.ipynb")
    assert "This slider needs the ipywidgets package" in outputs
    assert "This player needs the ipywidgets package" in outputs
    assert "image/png" in outputs


def test_an_own_notebook_runs_from_the_zip_and_is_counted(execute, posted, tmp_path):
    zipfile.ZipFile(posted / "course.zip").extractall(tmp_path)
    (tmp_path / "ipywidgets.py").write_text("raise ModuleNotFoundError")
    outputs = execute(handed_in := tmp_path / f"{OWN}_questions.ipynb")
    assert all(sign in outputs for sign in [*VERDICTS, "image/png"])
    assert main(["report", str(handed_in), "--out", str(tmp_path / "report")]) == 0
    sheet = (tmp_path / "report" / "report.csv").read_text("utf-8")
    assert "Problem 6.1" in sheet
    assert sheet.count("correct") >= 2


@pytest.mark.parametrize(("name", "sign"), [(LESSON, WIDGET), (OWN, VERDICTS[0])])
def test_a_notebook_runs_alone(execute, posted, tmp_path, name, sign):
    path = Path(shutil.copy(posted / f"{name}_questions.ipynb", tmp_path))
    assert sign in execute(path)
    assert set(os.listdir(tmp_path)) == {path.name, "helpers", "data"}
