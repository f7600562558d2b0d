"""Installs a built wheel into a clean environment, away from the checkout, and uses it."""

import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_start_and_handouts_from_a_wheel(tmp_path):
    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    uv, programs = [sys.executable, "-m", "uv"], tmp_path / "env" / "bin"
    run(*uv, "build", ROOT, "--out-dir", "dist")  # the wheel is built from the sdist
    run(*uv, "venv", "--python", sys.executable, "env")
    wheel = next(tmp_path.glob("dist/*.whl"))
    run(
        *uv,
        "pip",
        "install",
        "--python",
        "env",
        "-c",
        ROOT / "constraints.txt",
        f"{wheel}[handouts]",
    )

    run(programs / "mc-tutorial", "start", "work", "--no-launch")
    notebooks = sorted(tmp_path.glob("work/*.ipynb"))
    assert [path.name for path in notebooks] == sorted(
        p.name for p in ROOT.glob("notebooks/*.ipynb")
    )
    run(programs / "python", "-m", "mc_tutorial.refresh", notebooks[1])
    run(programs / "mc-tutorial", "handouts", "--short", "--edition", "questions")
    assert len(list(tmp_path.glob("handouts/questions/[!.]*"))) == 18
    # A wheel keeps the source notebooks inside the package, and the licence outside it.
    with zipfile.ZipFile(tmp_path / "handouts/questions/course.zip") as course:
        assert course.read("helpers/LICENSE") == (ROOT / "LICENSE").read_bytes()
        packed = [name for name in course.namelist() if name.endswith(".ipynb")]
    assert packed == [f"{path.stem}_questions.ipynb" for path in notebooks]
