"""No edition mentions what it lacks."""

import re
from pathlib import Path

import pytest
from nbformat.v4 import new_markdown_cell

from mc_tutorial.editions.make import EDITIONS, make_edition
from mc_tutorial.editions.references import warn_of_missing_references
from mc_tutorial.notebooks import course_notebooks, read_notebook
from mc_tutorial.warnings import collecting
from tests.publish.making import code, notebook


def tagged(source, *tags):
    return new_markdown_cell(source, metadata={"tags": list(tags)})


LESSON = [
    "## Problem 2.1: dice",
    "### Worked answer",
    tagged("## Take-aways", "not-on-sheet"),
    tagged("## Watch it walk (5 minutes)", "screen-only"),
    "## Going further: tails",
    "### Problem 2.2: tails",
    "**Exercise 2a.** Code it.",
]


def warnings_of(*notebooks, editions=EDITIONS, short=False):
    named = {Path(f"{number}.ipynb"): one for number, one in enumerate(notebooks, start=1)}
    with collecting() as warnings:
        warn_of_missing_references(named, list(editions), short)
    return warnings


@pytest.mark.parametrize(
    ("cell", "short", "missing"),
    [
        ("See Problem 2.2 and Exercise 2a.", False, []),
        ("See Problems 2.1 and\n2.2, and exercise 2a.", True, ["Exercise 2a", "Problem 2.2"]),
        ("As in Problem 2.7.", False, ["Problem 2.7"]),
        ("The book's Problem 29.1, and its Exercise 2.7.", False, []),
        ("It is in the Take-aways.", False, ["Take-aways"]),
        (tagged("It is in the Take-aways.", "not-on-sheet"), False, []),
        ("Reread “Watch it walk”.", False, ["Watch it walk"]),
        ("Watch it walk, and then rest.", False, []),
        ("See [below](#going-further).", True, ["going-further"]),
        ("Before going further, rest. <!-- Going further -->", True, []),
        (tagged("Then try Going further.", "further"), True, []),
        ("Then compare it with ours.", False, ["with ours"]),
        (tagged("As in Problem 2.1.", "sheet"), False, ["Problem 2.1"]),
        (code("f()  # from Problem 2.2"), True, ["Problem 2.2"]),
    ],
)
def test_what_is_reported(cell, short, missing):
    warnings = warnings_of(notebook(cell, *LESSON), short=short)
    assert [re.match("1.ipynb, cell 1: this mentions '(.*)'", w)[1] for w in warnings] == missing


def test_the_warning_names_only_the_forms_that_lack_it():
    lesson = notebook("It is in the Take-aways.", *LESSON)
    assert warnings_of(lesson, editions=["answers"]) == []
    assert warnings_of(lesson) == [
        "1.ipynb, cell 1: this mentions 'Take-aways', which is missing from the printed questions."
    ]


def test_another_notebook_counts_only_if_it_is_built_too():
    later = notebook("Recall Problem 2.2.")
    assert warnings_of(later, short=True) == []
    assert warnings_of(notebook(*LESSON), later) == []
    (warning,) = warnings_of(notebook(*LESSON), later, short=True)
    assert warning.startswith("2.ipynb, cell 1: this mentions 'Problem 2.2'")


def test_the_one_week_notebook_is_read_too():
    sources = {Path("1.ipynb"): notebook(*LESSON)}
    with collecting() as warnings:
        warn_of_missing_references(sources, ["answers"], False, notebook("As in Problem 2.1."))
    (warning,) = warnings
    assert warning.endswith("'Problem 2.1', which is missing from the one-week answers.")


def test_short_leaves_out_a_cell_tagged_further():
    lesson = notebook("BEFORE", tagged("EXTRA", "further"), "AFTER")
    assert "EXTRA" in str(make_edition(lesson, "answers"))
    short = make_edition(lesson, "answers", short=True)
    assert [cell.source for cell in short.cells[1:]] == ["BEFORE", "AFTER"]


@pytest.mark.parametrize("short", [False, True])
def test_the_course_mentions_nothing_that_an_edition_lacks(short):
    assert warnings_of(*map(read_notebook, course_notebooks()), short=short) == []
