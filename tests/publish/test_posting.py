"""The files that hold every topic: the booklet, the zip and the page to post."""

import io
import os
import sys
import tomllib
import zipfile
from urllib.parse import unquote

import nbformat
import pypdf
import pytest
from bs4 import BeautifulSoup

from helpers.course.lessons import PACKAGE
from mc_tutorial import materials
from mc_tutorial.cli import main
from mc_tutorial.handouts import archive
from tests.publish.making import code, experiment, figure, save


def topic(folder, name, *cells):
    return save(folder / f"{name}.ipynb", f"# Topic {name}", *cells, "## Worked answer", "SECRET")


def handouts(folder, *arguments, edition="answers"):
    return main(["handouts", *map(str, arguments), "--out", str(folder), "--edition", edition])


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def listed(folder):
    """The topics in the page, the zip and the booklet, which must agree."""
    page = BeautifulSoup((folder / "index.html").read_bytes(), "html.parser")
    titles = [heading.text for heading in page("h3")]
    assert [item.title for item in pypdf.PdfReader(folder / "all.pdf").outline] == titles
    names = [title.removeprefix("Topic ") for title in titles]
    packed = {path.stem for path in zipfile.Path(folder / "course.zip").iterdir()}
    assert packed == {"helpers", *names}
    return names


def test_rebuilding_one_topic_keeps_the_others(tmp_path, capsys):
    c = topic(tmp_path, "c", *experiment(), code("plot()", *figure("dots")))
    a, folder = topic(tmp_path, "a"), tmp_path / "answers"
    assert handouts(tmp_path, c, a) == 0
    whole = contents(folder)
    c.unlink()
    assert handouts(tmp_path, a) == 0
    assert contents(folder) == whole
    assert listed(folder) == ["c", "a"]

    assert handouts(tmp_path, topic(tmp_path, "b", "![](attachment:gone.png)"), "--strict") == 1
    assert contents(folder) == whole

    (folder / "c.pdf").unlink()
    assert handouts(tmp_path, topic(tmp_path, "0")) == 0
    assert listed(folder) == ["0", "a"]
    assert "leaving out c" in capsys.readouterr().out
    assert b"Topic c" not in (folder / ".topics.json").read_bytes()

    (folder / ".topics.json").unlink()
    assert handouts(tmp_path, a) == 0
    assert listed(folder) == ["0", "a"]


def test_a_posted_folder(tmp_path):
    nasty, name = '<script>"$x" & {y}', "é #1 50%"
    path = save(
        tmp_path / f"{name}.ipynb", '# a < "b"', code("x = 1"), "## Worked answer", "SECRET"
    )
    url = ["--url", "https://example.org/stat/"]
    assert handouts(tmp_path, path, "--course", nasty, *url, edition="questions") == 0
    folder = tmp_path / "questions"
    page = BeautifulSoup((folder / "index.html").read_bytes(), "html.parser")
    assert (page.h1.text, page.h3.text) == (nasty, 'a < "b"')
    assert page.li.a["aria-label"] == 'Read a < "b"'
    links = {unquote(tag["href"].split("#")[0]) for tag in page(href=True)}
    assert links == set(os.listdir(folder)) - {"index.html", ".topics.json"}
    assert "Colab" in page.text

    copy = folder / f"{name}_questions.ipynb"
    assert zipfile.Path(folder / "course.zip", copy.name).read_bytes() == copy.read_bytes()
    first, second = (c.source for c in nbformat.read(copy, 4).cells if c.cell_type == "code")
    assert 'fetch_helpers("https://example.org/stat/questions/course.zip", ' in first
    assert second == "x = 1"

    # Fed back, the notebook loses its old address.
    assert handouts(tmp_path, copy) == 0
    for file in [*(tmp_path / "answers").iterdir(), folder / f"{name}.html"]:
        assert b"fetch_helpers" not in file.read_bytes()
    assert "Colab" not in (tmp_path / "answers/index.html").read_text("utf-8")


def test_the_zip_has_what_students_need_whatever_the_dates(tmp_path, monkeypatch):
    wanted = ["__init__.py", "course/data.csv", "course/mine.py"]
    unwanted = ["course/a.ipynb", "__pycache__/a.pyc", ".cache/a", "a.py~"]
    (tmp_path / "LICENSE").write_text("MIT", "utf-8")
    for name in wanted + unwanted:
        (tmp_path / "helpers" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "helpers" / name).touch()
    monkeypatch.setattr(archive, "PACKAGE", tmp_path / "helpers")
    monkeypatch.setattr(materials, "PACKAGE", tmp_path / "helpers")
    monkeypatch.setattr(materials, "FOLDER", tmp_path / "notebooks")
    packed = archive.course_zip({"a.ipynb": b"", "b.ipynb": b""})
    names = zipfile.ZipFile(io.BytesIO(packed)).namelist()
    assert names == ["a.ipynb", "b.ipynb", *(f"helpers/{name}" for name in ["LICENSE", *wanted])]
    os.utime(tmp_path / "helpers/course/mine.py", (10**9, 10**9))
    monkeypatch.setattr("time.time", lambda: 10**9)
    assert archive.course_zip({"b.ipynb": b"", "a.ipynb": b""}) == packed


def test_an_old_python_is_told_so(monkeypatch):
    project = tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text("utf-8"))["project"]
    oldest = project["requires-python"].removeprefix(">=")
    source = zipfile.ZipFile(io.BytesIO(archive.course_zip({}))).read("helpers/__init__.py")
    with pytest.raises(ImportError) as refusal, monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, 9, 1))
        exec(source, {})
    assert f"{oldest} or later, but this is Python 3.9" in str(refusal.value)
