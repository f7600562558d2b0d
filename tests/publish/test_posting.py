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
from mc_tutorial.writing import RECORD
from tests.publish.making import code, experiment, figure, notebook, save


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


def test_a_folder_holds_just_what_was_named(tmp_path, capsys):
    midterm = topic(tmp_path, "midterm", *experiment(), code("plot()", *figure("dots")))
    a, folder = topic(tmp_path, "a"), tmp_path / "answers"
    assert handouts(tmp_path, midterm, a) == 0
    assert listed(folder) == ["midterm", "a"]
    whole = contents(folder)
    assert handouts(tmp_path, topic(tmp_path, "b", "![](attachment:gone.png)"), "--strict") == 1
    assert contents(folder) == whole

    capsys.readouterr()
    assert handouts(tmp_path, a) == 0
    assert listed(folder) == ["a"]
    said = capsys.readouterr().out
    assert all(f"midterm.{ending}" in said for ending in ["pdf", "html", "ipynb"])
    assert handouts(tmp_path / "fresh", a) == 0
    assert contents(folder).keys() == contents(tmp_path / "fresh/answers").keys()
    assert not [name for name, content in contents(folder).items() if b"midterm" in content]


@pytest.mark.parametrize(("name", "sign"), [("index.html",) * 2, (".topics.json", "version 1")])
def test_a_file_that_is_not_ours_stops_the_build(tmp_path, capsys, name, sign):
    (tmp_path / "answers").mkdir()
    (tmp_path / "answers" / name).write_bytes(b"mine")
    assert handouts(tmp_path, topic(tmp_path, "a")) == 1
    assert sign in capsys.readouterr().err
    assert contents(tmp_path / "answers") == {name: b"mine"}


def test_other_files_in_the_questions_are_listed_or_refused(tmp_path, capsys):
    source, folder = topic(tmp_path, "a"), tmp_path / "questions"
    copy = topic(folder / "old", "copy")
    for name in ["my_solutions.txt", "timetable.txt"]:
        (folder / name).touch()
    assert handouts(tmp_path, source, edition="questions") == 1
    said = capsys.readouterr().err
    assert "my_solutions.txt" in said and "copy.ipynb" in said and "timetable" not in said
    assert not (folder / "index.html").exists()

    copy.unlink()
    (folder / "my_solutions.txt").unlink()
    assert handouts(tmp_path, source, edition="questions") == 0
    [kept] = [line for line in capsys.readouterr().out.splitlines() if line.startswith("Kept")]
    assert "timetable.txt" in kept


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
    assert links == set(os.listdir(folder)) - {"index.html", RECORD}
    assert "Colab" in page.text

    copy = folder / f"{name}_questions.ipynb"
    assert zipfile.Path(folder / "course.zip", copy.name).read_bytes() == copy.read_bytes()
    first, second = (c.source for c in nbformat.read(copy, 4).cells if c.cell_type == "code")
    assert 'fetch_helpers("https://example.org/stat/questions/course.zip")' in first
    assert f"version {page.header.code.text}." in first
    assert second == "x = 1"

    # Fed back, the notebook loses its old address.
    assert handouts(tmp_path, copy) == 0
    for file in [*(tmp_path / "answers").iterdir(), folder / f"{name}.html"]:
        assert b"fetch_helpers" not in file.read_bytes()
    assert "Colab" not in (tmp_path / "answers/index.html").read_text("utf-8")


def test_the_zip_has_what_students_need_whatever_the_dates(tmp_path, monkeypatch):
    wanted = ["__init__.py", "course/mine.py"]
    unwanted = ["marks.csv", "course/a.ipynb", "__pycache__/a.pyc", ".cache/a", "a.py~"]
    (tmp_path / "LICENSE").write_text("MIT", "utf-8")
    for name in wanted + unwanted:
        (tmp_path / "helpers" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "helpers" / name).touch()
    monkeypatch.setattr(archive, "PACKAGE", tmp_path / "helpers")
    monkeypatch.setattr(materials, "PACKAGE", tmp_path / "helpers")
    monkeypatch.setattr(materials, "FOLDER", tmp_path / "notebooks")

    def packed(notebooks):
        code = archive.student_code()
        return archive.course_zip(code | notebooks, archive.describe("answers", code, notebooks))

    first = packed({"a.ipynb": b"", "b.ipynb": b""})
    inside = [f"helpers/{name}" for name in ["LICENSE", "VERSION", "history.json", *wanted]]
    assert set(zipfile.ZipFile(io.BytesIO(first)).namelist()) == {"a.ipynb", "b.ipynb", *inside}
    os.utime(tmp_path / "helpers/course/mine.py", (10**9, 10**9))
    monkeypatch.setattr("time.time", lambda: 10**9)
    assert packed({"b.ipynb": b"", "a.ipynb": b""}) == first


@pytest.mark.parametrize(
    ("source", "sent"),
    [
        ('np.loadtxt("data/rain.csv")', ["rain.csv"]),
        ("See [the data](./data/rain.csv).", ["rain.csv"]),
        ('os.path.join("data", "old", "rain.csv")', ["old/rain.csv"]),
        ("Path('data') / 'old/rain.csv'", ["old/rain.csv"]),
        ('DATA = Path("data")\nDATA / "rain.csv"', ["rain.csv"]),
        ("[the data](data/sea%20level.csv)", ["sea level.csv"]),
        ('"rain.csv", "data/rain.csv.gz", "metadata/rain.csv", "data/brain.csv"', []),
        (code('# np.loadtxt("data/rain.csv")'), []),
        ('```python\n# np.loadtxt("data/rain.csv")\n```', []),
        (code('# data/rain.csv\nopen(f"data/{name}.csv")'), ["rain.csv"]),
    ],
)
def test_data_goes_only_when_its_whole_path_is_named(tmp_path, monkeypatch, capsys, source, sent):
    (tmp_path / "data/old").mkdir(parents=True)
    for name in ["rain.csv", "old/rain.csv", "sea level.csv"]:
        (tmp_path / "data" / name).touch()
    monkeypatch.setattr(materials, "FOLDER", tmp_path)
    data = materials.edition_data("questions", {tmp_path / "a.ipynb": notebook(source)}, [])
    assert list(data) == [f"data/{name}" for name in sent]
    assert capsys.readouterr().out.count("Left out") == 3 - len(sent)


def test_an_old_python_is_told_so(monkeypatch):
    project = tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text("utf-8"))["project"]
    oldest = project["requires-python"].removeprefix(">=")
    source = archive.student_code()["helpers/__init__.py"]
    with pytest.raises(ImportError) as refusal, monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, 9, 1))
        exec(source, {})
    assert f"{oldest} or later, but this is Python 3.9" in str(refusal.value)
