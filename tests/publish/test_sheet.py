"""The tutorial sheet, and what an earlier build leaves behind."""

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell

from mc_tutorial.handouts.typeset import Typesetter
from tests.publish.test_posting import handouts, topic


@pytest.fixture(autouse=True)
def without_typesetting(monkeypatch):
    monkeypatch.setattr(Typesetter, "_html", lambda _, handout: handout.html().encode())
    monkeypatch.setattr(Typesetter, "_pdf", lambda *_, **__: b"PDF")


def tagged(text):
    return new_markdown_cell(text, metadata={"tags": ["sheet"]})


@pytest.mark.parametrize("edition", ["questions", "answers"])
def test_the_sheet_is_linked_first_and_stays_whole(tmp_path, edition):
    a = topic(tmp_path, "a", tagged("FIRST\n\n**Worked answer.** SOLVED"), "## UNTAGGED")
    b = topic(tmp_path, "b", tagged("SECOND"))
    assert handouts(tmp_path, a, b, "--strict", edition=edition) == 0
    assert handouts(tmp_path, topic(tmp_path, "b", tagged("NEW")), "--strict", edition=edition) == 0
    sheet = (tmp_path / edition / "sheet.html").read_text("utf-8")
    assert sheet.index("FIRST") < sheet.index("NEW")
    assert "SECOND" not in sheet and "UNTAGGED" not in sheet
    assert ("SOLVED" in sheet) == (edition == "answers")
    index = BeautifulSoup((tmp_path / edition / "index.html").read_bytes(), "html.parser")
    assert index.a["href"] == "sheet.pdf"


def test_with_no_tag_a_notebook_may_be_called_sheet(tmp_path):
    assert handouts(tmp_path, topic(tmp_path, "a"), "--strict") == 0
    assert not list(tmp_path.glob("answers/sheet.*"))
    assert handouts(tmp_path, topic(tmp_path, "sheet"), "--strict") == 0
    assert "Topic sheet" in (tmp_path / "answers/sheet.html").read_text("utf-8")
    assert handouts(tmp_path, topic(tmp_path, "a", tagged("TASK"))) == 1


def test_an_old_sheet_gets_a_warning(tmp_path, capsys):
    assert handouts(tmp_path, topic(tmp_path, "a", tagged("TASK"))) == 0
    assert handouts(tmp_path, topic(tmp_path, "a")) == 0
    assert "delete sheet.html and sheet.pdf" in capsys.readouterr().err


def test_a_renamed_notebook_gets_a_warning_until_its_files_are_gone(tmp_path, capsys):
    old, elsewhere = topic(tmp_path, "old"), topic(tmp_path / "other", "b")
    assert handouts(tmp_path, old, elsewhere) == 0
    assert handouts(tmp_path, old, "--strict") == 0
    new = old.rename(tmp_path / "new.ipynb")
    assert handouts(tmp_path, new) == 0
    assert "delete old.pdf, old.html, old.ipynb" in capsys.readouterr().err
    for file in tmp_path.glob("answers/old.*"):
        assert handouts(tmp_path, new, "--strict") == 1
        file.unlink()
    assert handouts(tmp_path, new, "--strict") == 0
