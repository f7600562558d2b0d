"""The cell that --url adds, run in a Python that has no packages."""

import ast
import io
import os
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from helpers import update
from mc_tutorial.cli import main
from mc_tutorial.handouts.archive import course_zip, describe
from mc_tutorial.handouts.fetching import add_fetch_cell, folder_address
from tests.publish.making import notebook
from tests.publish.serving import serve


def cell(address):
    empty = notebook()
    add_fetch_cell(empty, address, "0123abcd")
    return empty.cells[0].source


def run(source, folder):
    """The error's last line if there is one, or else what was printed."""
    command = [sys.executable, "-SEB", "-c", source]
    environment = os.environ | {"no_proxy": "*"}
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=60
    )
    return done.stderr.splitlines()[-1] if done.returncode else done.stdout


CHECK, DATA = "helpers/course/checks/rain.py", "data/rain.csv"
FIRST, SECOND = {CHECK: b"one", DATA: b"1"}, {CHECK: b"two", DATA: b"2"}


def packed(files, source="questions", notebook=b"blank"):
    files = files | {update.UPDATER: Path(update.__file__).read_bytes()}
    notebooks = {"mine.ipynb": notebook}
    return course_zip(files | notebooks, describe(source, files, notebooks))


def held(folder):
    return {name: (folder / name).read_bytes() for name in FIRST if (folder / name).exists()}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "course.zip").write_bytes(packed(FIRST))
    (folder / "login").write_text("<html>Please log in</html>", "utf-8")
    with zipfile.ZipFile(folder / "other.zip", "w") as other:
        other.writestr("helpers/other.py", "")
    with serve(folder) as address:
        yield address


@pytest.fixture
def post(tmp_path_factory):
    """Posts files as an edition, and gives that edition's first cell."""
    folder = tmp_path_factory.mktemp("site")
    with serve(folder) as address:

        def post(files, edition="questions"):
            (folder / edition).write_bytes(packed(files, f"{address}/{edition}"))
            return cell(f"{address}/{edition}")

        yield post


def test_a_correction_reaches_an_earlier_notebook(post, tmp_path):
    (tmp_path / "mine.ipynb").write_text("my work", "utf-8")
    earlier = post(FIRST | {"helpers/withdrawn.py": b""})
    run(earlier, tmp_path)
    assert held(tmp_path) == FIRST
    assert "current course" in run(earlier, tmp_path)
    post(SECOND)
    assert "You now have" in run(earlier, tmp_path)
    assert held(tmp_path) == SECOND
    assert not (tmp_path / "helpers/withdrawn.py").exists()
    assert sorted(os.listdir(tmp_path)) == ["data", "helpers", "mine.ipynb"]
    assert (tmp_path / "mine.ipynb").read_text("utf-8") == "my work"
    run(post(FIRST), tmp_path)  # the lecturer takes the correction back
    assert held(tmp_path) == FIRST


@pytest.mark.parametrize("edited", [CHECK, DATA])
def test_an_edited_file_is_kept_until_it_is_moved(post, tmp_path, edited):
    run(post(FIRST), tmp_path)
    for name in [edited, "helpers/mine.py"]:
        (tmp_path / name).write_bytes(b"mine")
    assert f"Kept your own {edited}" in run(post(SECOND), tmp_path)
    assert held(tmp_path) == SECOND | {edited: b"mine"}
    (tmp_path / edited).unlink()
    run(post(SECOND), tmp_path)
    assert held(tmp_path) == SECOND
    assert (tmp_path / "helpers/mine.py").exists()


@pytest.mark.parametrize("answers_seen_before", [True, False])
def test_an_edition_that_was_not_reposted_undoes_nothing(post, tmp_path, answers_seen_before):
    answers = post(FIRST | {"data/key.csv": b""}, "answers")
    run(post(FIRST), tmp_path)
    if answers_seen_before:
        run(answers, tmp_path)
    questions = post(SECOND)
    for source in [questions, answers, questions, answers]:
        run(source, tmp_path)
        assert held(tmp_path) == SECOND
    assert (tmp_path / "data/key.csv").exists()


def test_an_edition_that_was_not_reposted_keeps_a_new_file_of_checks(post, tmp_path):
    run(post(FIRST), tmp_path)
    run(post(FIRST | {"helpers/new.py": b""}), tmp_path)
    run(post(FIRST, "answers"), tmp_path)
    assert (tmp_path / "helpers/new.py").exists()


def test_with_no_course_in_reach_it_goes_on(site, tmp_path):
    run(cell(f"{site}/course.zip"), tmp_path)
    updater = tmp_path / update.UPDATER
    updater.write_bytes(updater.read_bytes().replace(b"TO_REPLY = 4", b"TO_REPLY = 0.5"))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        never = f"http://127.0.0.1:{silent.getsockname()[1]}/course.zip"
        for address in [f"{site}/gone.zip", f"{site}/login", never]:
            assert "Going on" in run(cell(address), tmp_path)
    assert held(tmp_path) == FIRST


@pytest.mark.parametrize("n_moved", range(5))
@pytest.mark.parametrize("stop", ["raise KeyboardInterrupt", "os._exit(0)"])
def test_an_interrupted_update_is_finished_with_no_network(site, post, tmp_path, stop, n_moved):
    run(post(FIRST), tmp_path)
    stopping = f"""
import itertools, os
replace, count = os.replace, itertools.count()
def stopping(*paths):
    if next(count) == {n_moved}:
        {stop}
    replace(*paths)
os.replace = stopping
"""
    assert "You now have" not in run(stopping + post(SECOND), tmp_path)
    if "Keyboard" in stop:
        assert held(tmp_path) == SECOND
    run(cell(f"{site}/gone.zip"), tmp_path)
    assert held(tmp_path) in (FIRST, SECOND)


def test_updating_from_a_zip_keeps_a_students_notebook(tmp_path):
    zipfile.ZipFile(io.BytesIO(packed(FIRST))).extractall(tmp_path)
    (tmp_path / "mine.ipynb").write_bytes(b"my work")
    for notebook_now, copies in [(b"blank", []), (b"corrected", [b"corrected"])]:
        (tmp_path / "course.zip").write_bytes(packed(SECOND, notebook=notebook_now))
        subprocess.run([sys.executable, update.UPDATER, "course.zip"], cwd=tmp_path, check=True)
        assert held(tmp_path) == SECOND
        assert (tmp_path / "mine.ipynb").read_bytes() == b"my work"
        assert [path.read_bytes() for path in tmp_path.glob("mine_*.ipynb")] == copies


@pytest.mark.parametrize(
    ("name", "cause"), [("gone.zip", "404"), ("login", "login page"), ("other.zip", "no item")]
)
def test_a_wrong_address_is_explained(site, tmp_path, name, cause):
    message = run(cell(f"{site}/{name}"), tmp_path)
    assert cause in message
    assert f"{site}/{name}" in message
    assert not os.listdir(tmp_path)


def test_a_silent_server_is_given_up_on(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        source = cell(f"http://127.0.0.1:{silent.getsockname()[1]}/course.zip")
        message = run(source.replace("else 20", "else 0.1"), tmp_path)
    assert "Could not get" in message
    assert "timed out" in message


@pytest.mark.parametrize(
    ("other", "before"),
    [
        ("helpers.py", ""),
        ("helpers", ""),
        ("helpers/mine.py", ""),
        ("helpers/mine.py", "import helpers"),
        ("lib/helpers/__init__.py", "sys.path.append('lib')"),
        ("lib/helpers.py", "sys.path.append('lib'); import helpers; sys.path.pop()"),
    ],
)
def test_another_helpers_is_named_and_left_alone(site, tmp_path, other, before):
    (tmp_path / os.path.dirname(other)).mkdir(parents=True, exist_ok=True)
    (tmp_path / other).touch()
    files = set(tmp_path.rglob("*"))
    message = run(f"import sys\n{before}\n" + cell(f"{site}/course.zip"), tmp_path)
    assert "in the way" in message
    assert other.removesuffix("/__init__.py").removesuffix("/mine.py") in message.replace(
        os.sep, "/"
    )
    assert set(tmp_path.rglob("*")) == files


def test_the_address_stays_text():
    address = folder_address('https://example.org/é "$x"\\/a%20b/')
    assert address == "https://example.org/%C3%A9%20%22%24x%22%5C/a%20b"
    nasty = '"); print("$address\\\n'
    assert ast.parse(cell(nasty)).body[-1].value.args[0].value == nasty


@pytest.mark.parametrize(
    "url",
    ["", "example.org", "file:///a", "ftp://example.org", "https://", "http://example.org:x"]
    + ["https://example.org/?id=1", "https://me:word@example.org"],
)
def test_an_unusable_address_is_refused(tmp_path, capsys, url):
    assert main(["handouts", "--out", str(tmp_path), "--url", url]) == 1
    assert "--url" in capsys.readouterr().err
    assert not os.listdir(tmp_path)
