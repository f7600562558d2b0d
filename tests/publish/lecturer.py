"""A copy of the project, to which a lecturer has added a lesson without leaving notebooks/."""

import shutil
from pathlib import Path

from tests.publish.forking import run_script
from tests.publish.making import code, save

ROOT = Path(__file__).parents[2]
OWN_FILES = {
    "checks/rain.py": """\
import numpy as np

from helpers.course.checks.marking import Case
from helpers.course.checks.problems import Number, Problem
from helpers.course.checks.reviews import Exact

PROBLEMS = {"6.1": Problem(Number(4, 0.1, {12: "That is the total."}))}
EXERCISES = {"6a": Exact(lambda x: np.mean(x > 0), cases=[Case(x=np.array([-1.0, 2, 3]))])}
""",
    "figures/rain.py": """\
from helpers.course.figures.style import ESTIMATE, panels


def rainfall(mm):
    with panels("The rain on each day.") as axes:
        axes.plot(mm, **ESTIMATE)
""",
    "data/rain.csv": "1\n3\n8\n",
}
LESSON = """\
import numpy as np
from helpers.course import check, figures
mm = np.loadtxt("data/rain.csv")
figures.rainfall(mm)
check("6.1", mm.mean())
check("6a", lambda x: (x > 0).mean())"""
VERDICTS = ["Problem 6.1: correct", "Exercise 6a: correct"]


def copy_project(folder):
    """The sixth notebook is the only one, since the other five are slow to typeset."""
    left_out = shutil.ignore_patterns("*.ipynb", ".ipynb_checkpoints")
    for name in ["helpers", "mc_tutorial", "notebooks"]:
        shutil.copytree(ROOT / name, folder / name, ignore=left_out)
    shutil.copy(ROOT / "LICENSE", folder)
    add_files(folder, OWN_FILES)
    lesson = code(LESSON, metadata={"tags": ["not-an-answer"]})  # its checks are filled in
    save(folder / "notebooks/06_rain.ipynb", "# Rain", lesson, "## Worked answer", "SECRET")
    return folder


def add_files(project, files):
    for name, text in files.items():
        path = project / "notebooks" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")


def mc_tutorial(project, *arguments):
    """The copy's own command, since the working folder comes first on the path."""
    script = f"from mc_tutorial.cli import main; raise SystemExit(main({[*map(str, arguments)]}))"
    return run_script(script, project)
