"""The tutorial sheet."""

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
def test_the_sheet_is_linked_first(tmp_path, edition):
    a = topic(tmp_path, "a", tagged("FIRST\n\n**Worked answer.** SOLVED"), "## UNTAGGED")
    b = topic(tmp_path, "b", tagged("SECOND"), "## Another task")
    assert handouts(tmp_path, a, b, "--strict", edition=edition) == 0
    sheet = (tmp_path / edition / "sheet.html").read_text("utf-8")
    assert sheet.index("FIRST") < sheet.index("SECOND")
    assert "UNTAGGED" not in sheet
    assert ("SOLVED" in sheet) == (edition == "answers")
    index = BeautifulSoup((tmp_path / edition / "index.html").read_bytes(), "html.parser")
    assert index.a["href"] == "sheet.pdf"


def test_with_no_tag_a_notebook_may_be_called_sheet(tmp_path):
    assert handouts(tmp_path, topic(tmp_path, "a"), "--strict") == 0
    assert not list(tmp_path.glob("answers/sheet.*"))
    assert handouts(tmp_path, topic(tmp_path, "sheet"), "--strict") == 0
    assert "Topic sheet" in (tmp_path / "answers/sheet.html").read_text("utf-8")
    assert handouts(tmp_path, topic(tmp_path, "a", tagged("TASK")), tmp_path / "sheet.ipynb") == 1


def test_an_old_sheet_is_removed(tmp_path):
    assert handouts(tmp_path, topic(tmp_path, "a", tagged("TASK"))) == 0
    assert list(tmp_path.glob("answers/sheet.*"))
    assert handouts(tmp_path, topic(tmp_path, "a")) == 0
    assert not list(tmp_path.glob("answers/sheet.*"))


def test_an_answer_left_off_the_sheet_is_named(tmp_path, capsys):
    assert handouts(tmp_path, topic(tmp_path, "a", tagged("TASK"), "A hint.")) == 0
    said = capsys.readouterr()
    assert "cell 4: the sheet has this answer's question" in said.err
    assert (said.out + said.err).count("'sheet' too") == 1


def test_tagging_only_the_answers_heading_is_not_enough(tmp_path):
    path = topic(tmp_path, "a", tagged("TASK"), tagged("## Worked answer"), "So.", "## Next")
    assert handouts(tmp_path, path, "--strict") == 1
