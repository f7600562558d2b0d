"""The tutorial sheet."""

import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell

from helpers.course import checks
from helpers.course.checks.problems import EXPERIMENT
from mc_tutorial.handouts.typeset import Typesetter
from mc_tutorial.notebooks import course_notebooks, read_notebook
from mc_tutorial.outline import checked_ids
from mc_tutorial.week import week_notebook
from tests.publish.making import code
from tests.publish.test_posting import handouts, topic


@pytest.fixture(autouse=True)
def without_typesetting(monkeypatch):
    monkeypatch.setattr(Typesetter, "_html", lambda _, handout: handout.html().encode())
    monkeypatch.setattr(Typesetter, "_pdf", lambda *_, **__: b"PDF")


QUESTION = "STEM\n\n**(a)** FIRST\n\n**(b)** SECOND"


def tagged(text, *tags):
    return new_markdown_cell(text, metadata={"tags": list(tags or ["sheet"])})


def tagged_code(source, *tags):
    cell = code(source)
    cell.metadata.tags = list(tags)
    return cell


def text_of(path):
    return "\n".join(cell.source for cell in nbformat.read(path, 4).cells)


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
    name = {"questions": "sheet_questions.ipynb", "answers": "sheet.ipynb"}[edition]
    assert index.a["href"] == name
    assert index.find(href="sheet.pdf")
    notebook = text_of(tmp_path / edition / name)
    assert notebook.index("FIRST") < notebook.index("Your answer") < notebook.index("SECOND")
    assert "UNTAGGED" not in notebook
    closed = "<details><summary><b>Worked answer</b></summary>\n\nSOLVED\n\n</details>"
    assert notebook.count(closed) == notebook.count("SOLVED") == (edition == "answers")


def test_each_cell_goes_under_its_part_and_a_task_gives_only_its_hint(tmp_path):
    task = tagged(
        "## Problem 1\n\nWORDING\n\n<details><summary>Hint</summary>NUDGE</details>", "week-b"
    )
    cells = [task, tagged_code("LATE = 1", "week-b"), tagged("EXTRA", "week-a", "week-only")]
    path = topic(tmp_path, "a", tagged(QUESTION), *cells)
    assert handouts(tmp_path, path, "--strict", edition="questions") == 0
    folder = tmp_path / "questions"
    notebook = text_of(folder / "sheet_questions.ipynb")
    order = ["STEM", "FIRST", "EXTRA", "code for (a)", "SECOND", "NUDGE", "LATE", "Your answers"]
    assert sorted(order, key=notebook.index) == order
    assert "WORDING" not in notebook
    for name in ["a_questions.ipynb", "a.html", "sheet.html"]:
        assert "EXTRA" not in (folder / name).read_text("utf-8")
    assert "NUDGE" not in (folder / "sheet.html").read_text("utf-8")


def test_a_cell_that_only_the_sheets_notebook_has_cannot_leak(tmp_path, capsys):
    path = topic(tmp_path, "a", tagged(QUESTION), tagged("Final answer: 42", "week-only"))
    assert handouts(tmp_path, path, edition="questions") == 1
    assert "'Final answer' looks like an answer" in capsys.readouterr().err
    assert not (tmp_path / "questions").exists()


def test_a_tag_for_a_part_that_is_not_there_is_named(tmp_path, capsys):
    path = topic(tmp_path, "a", tagged(QUESTION), tagged("LOST", "week-c"), "## Next")
    assert handouts(tmp_path, path, "--strict") == 1
    assert "cell 3: its tag 'week-c' needs one line" in capsys.readouterr().err


def test_a_name_that_the_sheets_notebook_lacks_is_named(tmp_path, capsys):
    cells = [code("RAIN = [1]"), tagged(QUESTION), tagged_code("np.mean(RAIN)", "week-a")]
    path = topic(tmp_path, "a", code("import numpy as np"), *cells, "## Next")
    assert handouts(tmp_path, path, "--strict") == 1
    assert "cell 5: this needs RAIN, which sheet.ipynb" in capsys.readouterr().err
    cells = [tagged_code("RAIN = [1]", "week"), tagged(QUESTION), tagged_code("RAIN", "week-a")]
    assert handouts(tmp_path, topic(tmp_path, "a", *cells, "## Next"), "--strict") == 0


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


def week_of(*paths):
    return week_notebook({path: read_notebook(path) for path in paths}).cells


def test_a_part_that_ends_with_a_proof_has_no_empty_cell(tmp_path):
    proof = tagged_code('check("1.1-proof", """\n    = ...\n""")', "week-a")
    cells = week_of(topic(tmp_path, "a", tagged(QUESTION), proof, "## Next"))
    assert re.findall(r"Your code for \((.)\)", "".join(cell.source for cell in cells)) == ["b"]


def test_the_opening_adds_up_the_times_only_if_every_question_has_one(tmp_path):
    a = topic(tmp_path, "a", tagged("Allow 70 minutes, or 30 for (a)."), "## Next")
    b = topic(tmp_path, "b", tagged("Allow 75 minutes, or 20 for (b)."), "## Next")
    untimed = topic(tmp_path, "c", tagged(QUESTION), "## Next")
    opening = week_of(a, b)[0].source
    assert re.findall(r"about ([\d.]+ \w+)", opening) == ["2.5 hours", "50 minutes"]
    assert "Allow" not in week_of(a, untimed)[0].source


def texts_in(thing):
    """Every string that a task holds, however deep."""
    if isinstance(thing, str):
        return [thing]
    if isinstance(thing, dict):
        return texts_in(list(thing.items()))
    if isinstance(thing, list | tuple):
        return [text for item in thing for text in texts_in(item)]
    if hasattr(thing, "__dict__") and not callable(thing):
        return texts_in(list(vars(thing).values()))
    return []


def test_no_check_on_the_sheet_points_to_what_only_a_lesson_has():
    elsewhere = re.compile(
        r"(notebook|problem|exercise|parts?) \d|own cell|slider|the (experiment|figure|lesson)"
        r"|(cell|table|plot) (above|below)",
        re.IGNORECASE,
    )
    source = "\n".join(cell.source for cell in week_of(*course_notebooks()))
    ids = set(checked_ids(source)) - {"example"}
    assert 10 <= len(ids) <= 14  # more would not fit the time that the sheet states
    said = [EXPERIMENT, *texts_in([checks.tasks()[task_id] for task_id in ids])]
    assert len(said) > 100
    assert [text for text in said if elsewhere.search(text)] == []
