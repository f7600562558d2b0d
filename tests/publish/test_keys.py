"""A key is a call to `check` in a worked answer."""

from mc_tutorial.editions.doubts import doubts
from mc_tutorial.editions.make import make_edition
from mc_tutorial.handouts.layout import lay_out
from tests.publish.making import code, notebook, shown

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
