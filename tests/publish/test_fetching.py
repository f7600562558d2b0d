"""The cell that --url adds, run in a Python that has no packages."""

import ast
import os
import socket
import subprocess
import sys
import zipfile

import pytest

from mc_tutorial.cli import main
from mc_tutorial.handouts.archive import course_zip
from mc_tutorial.handouts.fetching import add_fetch_cell, folder_address
from tests.publish.making import notebook
from tests.publish.serving import serve


def cell(address):
    empty = notebook()
    add_fetch_cell(empty, address)
    return empty.cells[0].source


def run(source, folder):
    """The error's last line, if there is one."""
    command = [sys.executable, "-SEB", "-c", source]
    environment = os.environ | {"no_proxy": "*"}
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=15
    )
    return done.stderr.splitlines()[-1] if done.returncode else ""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "course.zip").write_bytes(course_zip({"mine.ipynb": b"blank", "other.ipynb": b""}))
    (folder / "login").write_text("<html>Please log in</html>", "utf-8")
    with zipfile.ZipFile(folder / "other.zip", "w") as other:
        other.writestr("helpers/other.py", "")
    with serve(folder) as address:
        yield address


def test_only_helpers_arrives_and_only_once(site, tmp_path):
    (tmp_path / "mine.ipynb").write_text("my work", "utf-8")
    assert not run(cell(f"{site}/course.zip"), tmp_path)
    assert sorted(os.listdir(tmp_path)) == ["helpers", "mine.ipynb"]
    assert (tmp_path / "mine.ipynb").read_text("utf-8") == "my work"
    assert not run(cell(f"{site}/gone.zip"), tmp_path)


@pytest.mark.parametrize(
    ("name", "cause"), [("gone.zip", "404"), ("login", "login page"), ("other.zip", "other than")]
)
def test_a_wrong_address_is_explained(site, tmp_path, name, cause):
    message = run(cell(f"{site}/{name}"), tmp_path)
    assert cause in message
    assert f"{site}/{name}" in message
    assert not os.listdir(tmp_path)


def test_a_silent_server_is_given_up_on(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        source = cell(f"http://127.0.0.1:{silent.getsockname()[1]}/course.zip")
        message = run(source.replace("timeout=20", "timeout=0.1"), tmp_path)
    assert "Could not reach" in message
    assert "timed out" in message


@pytest.mark.parametrize(
    ("other", "before"),
    [
        ("helpers.py", ""),
        ("helpers", ""),
        ("helpers/", ""),
        ("helpers/", "import helpers"),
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
    assert other.removesuffix("__init__.py").rstrip("/") in message.replace(os.sep, "/")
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
