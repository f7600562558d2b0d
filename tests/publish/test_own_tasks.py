"""A lecturer's own task, figure and data reach students by the zip, by `start` and by `--url`."""

import os
import re
import subprocess
import sys
import zipfile

import nbformat
import pytest

from helpers.update import HISTORY, VERSION
from mc_tutorial import materials
from mc_tutorial.cli import main
from mc_tutorial.writing import RECORD
from tests.publish.forking import run_script
from tests.publish.lecturer import (
    LESSON,
    OWN_FILES,
    ROOT,
    VERDICTS,
    add_files,
    copy_project,
    mc_tutorial,
)
from tests.publish.making import code, save
from tests.publish.serving import serve

NOTEBOOK = "06_rain_questions.ipynb"
JUNK = ["data/.DS_Store", "data/~$rain.xlsx", "data/rain.csv~", "checks/notes.txt", "marks.csv"]
JUNK += ["checks/.#rain.py", "checks/.ipynb_checkpoints/rain-checkpoint.py"]
FROM_HERE = """
import os, sys, helpers
assert os.path.samefile(helpers.__path__[0], "helpers") and "mc_tutorial" not in sys.modules
"""


@pytest.fixture(scope="module")
def posted(tmp_path_factory):
    """The questions folder, which stays on the web while the tests run."""
    project = copy_project(tmp_path_factory.mktemp("lecturer"))
    add_files(project, dict.fromkeys(JUNK, "not for students"))
    with serve(project) as address:
        options = ["--strict", "--edition", "questions", "--url", f"{address}/handouts"]
        done = mc_tutorial(project, "handouts", *options)
        assert done.returncode == 0, done.stderr
        assert "Students get data/rain.csv" in done.stdout
        yield project / "handouts" / "questions"


def fetch_cell(posted):
    return next(c.source for c in nbformat.read(posted / NOTEBOOK, 4).cells if "outputs" in c)


def study(folder, before="", after=FROM_HERE):
    """What the lesson prints."""
    done = run_script(f"{before}\n{LESSON}\n{after}", folder)
    assert done.returncode == 0, done.stderr
    assert all(verdict in done.stdout for verdict in VERDICTS)
    return done.stdout


def test_from_the_zip_to_the_report(posted, tmp_path):
    zipfile.ZipFile(posted / "course.zip").extractall(tmp_path)
    save(tmp_path / "class" / "ada" / NOTEBOOK, code(LESSON, study(tmp_path)))
    assert main(["report", str(tmp_path / "class"), "--out", str(tmp_path / "report")]) == 0
    sheet = (tmp_path / "report" / "report.csv").read_text("utf-8")
    assert "Problem 6.1" in sheet
    assert "Exercise 6a" in sheet
    assert sheet.count("correct") >= 2


def test_the_zip_holds_only_what_students_need(posted):
    course = zipfile.ZipFile(posted / "course.zip")
    names = course.namelist()
    others = {name for name in names if not (name.startswith("helpers/") and name.endswith(".py"))}
    assert others == {NOTEBOOK, "data/rain.csv", "helpers/LICENSE", VERSION, HISTORY}
    assert not [name for name in names if "mc_tutorial" in name or "/." in name]
    assert not [name for name in names if b"SECRET" in course.read(name)]


def test_by_start(posted, tmp_path):
    project = posted.parents[1]
    done = mc_tutorial(project, "start", tmp_path, "--edition", "questions", "--no-launch")
    assert (done.returncode, done.stderr) == (0, "")
    assert sorted(os.listdir(tmp_path)) == [RECORD, NOTEBOOK, "data"]
    assert os.listdir(tmp_path / "data") == ["rain.csv"]
    study(tmp_path, before=f"import sys; sys.path.insert(0, {str(project)!r})", after="")


def fetch(source, folder):
    """In a Python with no packages, so that ours is not found."""
    command, settings = [sys.executable, "-SEc", source], os.environ | {"no_proxy": "*"}
    done = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_by_url(posted, tmp_path):
    fetch(fetch_cell(posted), tmp_path)
    assert sorted(os.listdir(tmp_path)) == ["data", "helpers"]
    study(tmp_path)


def test_an_older_helpers_is_updated_and_kept(posted, tmp_path):
    zipfile.ZipFile(posted / "course.zip").extractall(tmp_path)
    (tmp_path / "helpers/notebooks/checks/rain.py").unlink()
    (tmp_path / HISTORY).unlink()
    (tmp_path / "helpers/update.py").unlink()
    (tmp_path / "helpers/mine.py").touch()
    assert "older than this notebook" in fetch(fetch_cell(posted), tmp_path)
    assert "current course" in fetch(fetch_cell(posted), tmp_path)
    assert len(list(tmp_path.glob("old_*/helpers/mine.py"))) == 1
    study(tmp_path)


def test_a_clone_is_never_taken_for_an_older_helpers(posted, tmp_path):
    assert "project itself" in fetch(fetch_cell(posted), copy_project(tmp_path))
    assert not (tmp_path / "helpers/notebooks").exists()


RAIN = OWN_FILES["checks/rain.py"]
START, HANDOUTS = ["start", "out", "--no-launch"], ["handouts", "--out", "out"]


@pytest.mark.parametrize(
    ("name", "text", "command", "signs"),
    [
        ("checks/slip.py", "PROBLEMS = {", HANDOUTS, ["SyntaxError", "line 1"]),
        ("checks/slip.py", "\nPROBLEMS = Problme", START, ["NameError", "line 2"]),
        ("checks/slip.py", "PROBLEMS = [1]", START, ["PROBLEMS must be a dict"]),
        ("checks/slip.py", RAIN, START, ["rain.py", "both define '6a'"]),
        ("checks/slip.py", RAIN.replace("6a", "week 6"), START, ["'week 6'", "no space"]),
        ("figures/slip.py", "def broken(:", START, ["SyntaxError"]),
        ("figures/slip.py", "def traces(): ...", START, ["'traces' is taken"]),
    ],
    ids=["syntax", "name", "type", "duplicate", "id", "figure", "taken"],
)
def test_a_slip_is_named(tmp_path, name, text, command, signs):
    add_files(copy_project(tmp_path), {name: text})
    done = mc_tutorial(tmp_path, *command)
    assert done.returncode == 1
    assert all(sign in done.stderr for sign in ["slip.py", *signs]), done.stderr
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "out").exists()


def test_code_named_as_answers_stops_the_questions(tmp_path):
    add_files(copy_project(tmp_path), {"figures/week5_solutions.py": ""})
    done = mc_tutorial(tmp_path, *HANDOUTS)
    assert done.returncode == 1
    assert "week5_solutions.py would go in the zip" in done.stderr


def test_the_guides_examples_can_be_pasted(tmp_path):
    guide = (ROOT / "docs/own-tasks.md").read_text("utf-8")
    problem, exercise, figure = re.findall(r"(?s)```python\n(.*?)```", guide)
    files = {"checks/rain.py": problem + exercise, "figures/rain.py": figure}
    add_files(copy_project(tmp_path), files)
    calls, replies = zip(
        *re.findall(r"`(check.*)` then says:\s+```text\n([^`]*)", guide), strict=True
    )
    opposite = 'check("6a", lambda x: np.mean(x <= 0))'
    said = study(
        tmp_path / "notebooks",
        f"import sys; sys.path.insert(0, {str(tmp_path)!r})",
        "\n".join([*calls, opposite]),
    )
    assert len(replies) == 2
    for reply in [*replies, "counts the opposite event"]:
        assert " ".join(reply.split()) in " ".join(said.split())


def test_what_is_left_out_is_named(tmp_path):
    strays = ["data/key.csv", "data/private/rain.csv", "../helpers/marks.csv", "wind.csv"]
    add_files(copy_project(tmp_path), dict.fromkeys([*strays, "7_wind.ipynb"], "private"))
    add_files(tmp_path, {"checks/exam_2027.py": RAIN.replace('"6', '"9')})
    add_files(tmp_path, {"figures/week5.py": "def unused(): ..."})
    add_files(tmp_path, {"data/rain.csv": "1" * (materials.LARGE_BYTES + 1)})
    cells = ["# Wind", code('open("wind.csv")'), "## Worked answer", code('open("data/key.csv")')]
    save(tmp_path / "notebooks/08_wind.ipynb", *cells)
    done = mc_tutorial(tmp_path, *HANDOUTS)
    assert done.returncode == 0, done.stderr

    def data_in(edition):
        folder = zipfile.Path(tmp_path / "out" / edition / "course.zip")
        assert not (folder / "helpers/marks.csv").exists()
        return sorted(path.name for path in (folder / "data").iterdir())

    assert data_in("questions") == ["rain.csv"]
    assert data_in("answers") == ["key.csv", "rain.csv"]
    left_out = [line for line in done.stdout.splitlines() if line.startswith("Left out")]
    for name in [*strays, "7_wind.ipynb"]:
        assert any(f"{os.path.normpath(name.removeprefix('../'))}:" in line for line in left_out)
    assert any("key.csv: only an answer names it" in line for line in left_out)
    [uncalled] = [line for line in done.stdout.splitlines() if "in the questions calls" in line]
    assert "checks/exam_2027.py" in uncalled and "figures/week5.py" in uncalled
    assert "rain.py" not in uncalled
    assert "names wind.csv, which students do not get" in done.stderr
    assert "rain.csv is 5 MB" in done.stderr
