"""The notebooks and the core, on the lowest versions that pyproject.toml allows."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
DIRECT = {canonicalize_name(r.name): r for r in map(Requirement, PROJECT["dependencies"])}
UV = [sys.executable, "-m", "uv"]
SETTINGS = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONUTF8": "1",
    "PYTHONDONTWRITEBYTECODE": "",  # or every kernel would compile SciPy afresh
}

# Quick tests that need no reference library, which could demand a newer NumPy.
CORE = ["caveats", "gaussian_fits", "importance", "package", "quantiles", "rejection"]
TOOLS = ["nbval", "pytest-timeout", "pytest-xdist", "hypothesis", "mpmath"]


def run(*command: str | Path) -> str:
    done = subprocess.run(
        command, cwd=ROOT, env=os.environ | SETTINGS, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def python(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("lowest")
    env, pins = folder / "env", folder / "pins.txt"
    # The rest stay pinned, so that someone else's new release cannot fail this test.
    lines = (ROOT / "constraints.txt").read_text("utf-8").splitlines(keepends=True)
    pins.write_text("".join(s for s in lines if s.partition("==")[0] not in DIRECT), "utf-8")

    run(*UV, "venv", "--python", sys.executable, env)
    install = [*UV, "pip", "install", f"--python={env}", "-c", str(pins), "--only-binary=:all:"]
    run(*install, "--resolution=lowest-direct", "-r", "pyproject.toml", *TOOLS)
    run(*install, "--no-deps", "--no-binary", PROJECT["name"], "--editable", ROOT)
    return env / ("Scripts" if os.name == "nt" else "bin") / "python"


@pytest.mark.skipif(
    PROJECT["requires-python"] != ">={}.{}".format(*sys.version_info),
    reason="a newer Python gets the lowest versions that have wheels for it",
)
def test_each_lower_bound_is_what_gets_installed(python: Path) -> None:
    listed = json.loads(run(*UV, "pip", "list", "--python", python.parents[1], "--format=json"))
    installed = {canonicalize_name(row["name"]): Version(row["version"]) for row in listed}
    for name, requirement in DIRECT.items():
        [bound] = [Version(s.version) for s in requirement.specifier if s.operator == ">="]
        # A later patch will do, since a first release is sometimes withdrawn.
        assert (installed[name].major, installed[name].minor) == (bound.major, bound.minor), name


@pytest.mark.timeout(900)
def test_notebooks_give_their_stored_outputs_and_the_core_passes(python: Path) -> None:
    tests = ["notebooks", *(f"tests/test_{name}.py" for name in CORE)]
    run(python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests)
