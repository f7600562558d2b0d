"""Installs a built wheel into a clean environment, away from the checkout, and uses it."""

import functools
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
UV = [sys.executable, "-m", "uv"]


def run_in(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A copy of the project, with the litter that working in it leaves."""
    folder = tmp_path_factory.mktemp("project")
    for name in ("helpers", "mc_tutorial", "notebooks"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    for name in (".ipynb_checkpoints/01-checkpoint.ipynb", "checks/__pycache__/old.pyc"):
        (folder / "notebooks" / name).parent.mkdir(exist_ok=True)
        (folder / "notebooks" / name).write_text("{}")
    return folder


@pytest.fixture(scope="module")
def wheel(project, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run_in(project, *UV, "build", "--out-dir", folder)  # the wheel is built from the sdist
    return next(folder.glob("*.whl"))


def test_a_wheel_and_a_git_url_give_every_source_file_and_no_litter(project, wheel, tmp_path):
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--no-verify", "-m", "All"]):
        run_in(project, *git, *step)
    install = [*UV, "pip", "install", "--python", sys.executable, "--no-deps", "--target"]
    places = {"helpers": "helpers", "mc_tutorial": "mc_tutorial", "notebooks": "helpers/notebooks"}
    expected = {
        f"{place}/{name}"
        for source, place in places.items()
        for name in files_in(project / source)
        if not re.search(r"__pycache__|(^|/)\.(ipynb_checkpoints|\w+_cache)", name)
    }
    for name, source in {"wheel": wheel, "git": f"git+{project.as_uri()}"}.items():
        run_in(tmp_path, *install, name, source)
        installed = files_in(tmp_path / name)
        assert {f for f in installed if not re.match(r"bin/|\.lock|.*\.dist-info/", f)} == expected


def test_start_and_handouts_from_a_wheel(wheel, tmp_path):
    run, programs = functools.partial(run_in, tmp_path), tmp_path / "env" / "bin"
    run(*UV, "venv", "--python", sys.executable, "env")
    pins = ROOT / "constraints.txt"
    run(*UV, "pip", "install", "--python", "env", "-c", pins, f"{wheel}[handouts]")

    run(programs / "mc-tutorial", "start", "work", "--no-launch")
    notebooks = sorted(tmp_path.glob("work/*.ipynb"))
    assert [path.name for path in notebooks] == [
        *sorted(p.name for p in ROOT.glob("notebooks/*.ipynb")),
        "sheet.ipynb",
    ]
    run(programs / "python", "-m", "mc_tutorial.refresh", notebooks[1])
    run(programs / "mc-tutorial", "handouts", "--short", "--edition", "questions")
    assert len(list(tmp_path.glob("handouts/questions/[!.]*"))) == 22
    # A wheel keeps the source notebooks inside the package, and the licence outside it.
    with zipfile.ZipFile(tmp_path / "handouts/questions/course.zip") as course:
        assert course.read("helpers/LICENSE") == (ROOT / "LICENSE").read_bytes()
        assert "helpers/notebooks/checks/notebook2.py" in course.namelist()
        assert not [name for name in course.namelist() if name.startswith("mc_tutorial")]
        packed = [name for name in course.namelist() if name.endswith(".ipynb")]
    assert packed == [f"{path.stem}_questions.ipynb" for path in notebooks]
