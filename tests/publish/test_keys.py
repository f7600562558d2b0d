"""A key is a call to `check` in a worked answer."""

import pytest

from helpers.course import checks
from helpers.course.checks.problems import Number, Problem
from mc_tutorial import refresh
from mc_tutorial.cli import main
from mc_tutorial.editions.doubts import doubts
from mc_tutorial.editions.make import make_edition
from mc_tutorial.handouts.layout import lay_out
from mc_tutorial.keys import keys, refuse_failing_keys
from mc_tutorial.notebooks import PublishError, read_notebook
from mc_tutorial.warnings import collecting
from tests.publish.making import code, notebook, save, shown

SET_UP = code("from helpers.course import check")


def test_editions_leave_out_a_keys_verdict_and_nothing_else(tmp_path):
    source = notebook(
        SET_UP,
        "## Problem 9.1: prove it",
        code('check("9.1", ...)', "Problem 9.1: not attempted yet."),
        "### Worked answer",
        code('check("9.1", "a = b")', "Problem 9.1: correct.\nREMARK", shown("text/latex", "SET")),
        code(
            'print(x)\ncheck("9.1", 2)\nprint(y)',
            "BEFORE\nProblem 9.1: correct. A long \nREMARK\nAFTER\n",
        ),
        "## Next",
        code("print(2 + 2)", "LESSON"),
    )
    on_screen = str(make_edition(source, "answers"))
    in_print = lay_out(source, tmp_path / "a.ipynb", "answers", False, tmp_path).html()
    for text in (on_screen, in_print):
        assert [word for word in ("correct", "REMARK", "SET") if word in text] == []
        assert all(word in text for word in ("BEFORE", "AFTER", "LESSON"))
    assert "a = b" in on_screen
    assert "a = b" not in in_print
    assert doubts(source) == []
    assert "LESSON" in str(make_edition(source, "questions"))


def test_a_notebooks_own_check_keeps_its_output():
    own = [code("def check(a, b): ..."), "## Worked answer", code('check("q1", 2)', "ALL GOOD")]
    assert "ALL GOOD" in str(make_edition(notebook(*own), "answers"))
    assert keys(notebook(*own)) == []


@pytest.fixture
def class_of(monkeypatch):
    """Sets the size of the class in the check of Problem 9.1, which asks for 5% of it."""

    def edit(size):
        monkeypatch.setattr(checks, "tasks", lambda: {"9.1": Problem(Number(size / 20, 0.5))})

    return edit


def lesson(path, key, stored="Problem 9.1: correct."):
    asking = code('check("9.1", ...)', "Problem 9.1: not attempted yet.")
    answer = ["### Worked answer", "Five per cent.", code(key, stored)]
    return save(path, SET_UP, "## Problem 9.1: a class", asking, *answer)


def handouts(path, *options):
    return main(["handouts", str(path), "--out", str(path.parent / "out"), *options])


@pytest.mark.parametrize(("size", "answer", "side"), [(120, 10, "high"), (200, 6, "low")])
def test_editing_only_the_answer_or_only_the_check_stops_a_build(
    tmp_path, capsys, class_of, size, answer, side
):
    class_of(size)
    path = lesson(tmp_path / "a.ipynb", f'check("9.1", {answer})')  # its stored verdict is stale
    assert handouts(path) == 1
    said = capsys.readouterr().err
    assert f"{path}, cell 6: 9.1: not right yet" in said
    assert f"too {side}" in said
    assert not (tmp_path / "out").exists()

    class_of(20 * answer)
    assert handouts(path, "--strict", "--edition", "answers") == 0


@pytest.mark.parametrize(
    ("key", "stored", "words"),
    [
        ('check("9.2", 6)', "Problem 9.2: correct.", "no file in notebooks/checks/ has this id"),
        ('check("9.1", 6,0)', "Problem 9.1: correct.", "A comma has split"),
        ('check("9.1", n / 20)', "Problem 9.1: not right yet.", "9.1: not right yet"),
        ('check("9.1", n / 20)', "Problem 9.10: correct.", "no stored verdict"),
    ],
)
def test_other_keys_that_are_refused(tmp_path, class_of, key, stored, words):
    class_of(120)
    path = lesson(tmp_path / "a.ipynb", key, stored)
    with pytest.raises(PublishError, match=words):
        refuse_failing_keys({path: read_notebook(path)})


def test_a_key_that_is_not_a_literal_is_never_run_and_gets_a_warning(tmp_path, class_of):
    class_of(120)
    path = lesson(tmp_path / "a.ipynb", 'check("9.1", 1 / 0)')
    with collecting() as warnings:
        refuse_failing_keys({path: read_notebook(path)})
    (warning,) = warnings
    assert warning.startswith(f"{path}, cell 6: the key of 9.1 is worked out by code")


def test_a_problem_with_no_key_prints_with_a_warning(tmp_path, capsys, class_of):
    class_of(120)
    path = lesson(tmp_path / "a.ipynb", "6", "6")
    assert handouts(path, "--edition", "answers") == 0
    assert f"Warning: {path}, cell 3: 9.1 has no key" in capsys.readouterr().err


def test_refresh_leaves_a_notebook_as_it_was_if_a_key_fails(tmp_path, capsys, class_of):
    class_of(200)
    kernels_check = code("def check(task, answer): pass")  # the real one is slow to import
    path = save(tmp_path / "a.ipynb", kernels_check, "## Worked answer", code('check("9.1", 6)'))
    before = path.read_bytes()
    assert refresh.main([path]) == 1
    assert "cell 3: 9.1: not right yet" in capsys.readouterr().err
    assert path.read_bytes() == before
