"""The questions never show an answer, or an output that may depend on one."""

import contextlib
import io
import json
import random

import pytest
from nbformat.v4 import new_markdown_cell, new_raw_cell

from mc_tutorial import cli, start
from mc_tutorial.editions.doubts import doubts
from mc_tutorial.editions.influence import Code, influenced_cells
from mc_tutorial.editions.make import make_edition
from mc_tutorial.editions.sections import cells_that_depend_on_answers
from mc_tutorial.notebooks import PublishError, course_notebooks, read_notebook
from tests.publish.making import code, notebook, save
from tests.publish.test_lecturers_edits import handout  # noqa: F401

# ruff: noqa: F811


def answer(source):
    return code(source, metadata={"tags": ["solution"]})


@pytest.mark.parametrize("command", ["handouts", "start"])
def test_one_refusal_names_every_cell_and_only_stops_questions(
    command, tmp_path, monkeypatch, capsys
):
    paths = [
        save(tmp_path / "a.ipynb", "# A", "### Solution", "## B", code('check("1.1", 0.881)')),
        save(tmp_path / "b.ipynb", "# B", "## Worked answer", "1", "## Part (b)"),
    ]
    monkeypatch.setattr(start, "course_notebooks", lambda: paths)
    out = tmp_path / "out"
    arguments = [*paths, "--out", out] if command == "handouts" else [out, "--no-launch"]
    arguments = [command, *map(str, arguments), "--edition"]
    assert cli.main([*arguments, "questions"]) == 1
    said = capsys.readouterr().err
    assert all(at in said for at in ["a.ipynb, cell 2", "a.ipynb, cell 4", "b.ipynb, cell 4"])
    assert not out.exists()
    assert cli.main([*arguments, "answers"]) == 0


@pytest.mark.parametrize("path", course_notebooks(), ids=lambda path: path.stem)
def test_the_course_is_not_in_doubt_and_keeps_its_outputs(path):
    whole = read_notebook(path)
    assert not doubts(whole)
    assert not [n for n in cells_that_depend_on_answers(whole) if whole.cells[n - 1].outputs]


def test_a_label_is_refused_however_it_is_dressed_but_a_sentence_is_not():
    rng = random.Random(0)
    forms = ["## {}", "**{}.** 42", "_{}:_ 42", "{}: 42", "<h3>{}</h3>", "<p class='{}'>42</p>"]
    for _ in range(60):
        word = list(rng.choice(["answer", "solution"]))
        slip = rng.randrange(1, len(word) - 1)
        if rng.random() < 0.5:
            word[slip : slip + 2] = word[slip + 1], word[slip]
        words = rng.choice(["Full {}", "The {}", "{} sketch", "My own {}"]).format("".join(word))
        label = rng.choice([str.upper, str.title, str.capitalize])(words)
        prose, comment = rng.choice(forms).format(label), code(f"# {label}\nx = 42")
        assert [n for n, _ in doubts(notebook(prose, comment))] == [1, 2], prose
        assert not doubts(notebook(f"We compare {words.lower()} with the truth."))


@pytest.mark.parametrize(
    ("before", "removed", "after"),
    [
        ("", "m = 42", "print(m)"),
        ("m = 0", "m += 42", "print(f'{m}')"),
        ("def f(): return m", "m = 42", "f()"),
        ("ROWS = []", "ROWS.append(42)", "ROWS"),
        ("A = np.ones(3)", "view = A[:2]\nview[0] = 42", "A"),
        ("A = []\ndef add(x): A.append(x)", "add(42)", "A"),
        ("a = [1]\nb = a", "n = grow(a)", "b"),
        ("rng = np.random.default_rng(1)", "x = rng.normal()", "rng.normal()"),
        ("import numpy as np", "np.save('m', 42)", "np.load('m.npy')"),
        ("", "6 * 7", "print(_)"),
        ("", "m = 42", "%whos"),
        ("", "%%time\nm = 42", "print(m)"),
        ("", "from key import *", "print(m)"),
        ("", "m = 42", "if False:\n    m = 0\nprint(m)"),
    ],
)
def test_an_output_that_may_depend_on_an_answer_is_dropped(handout, before, removed, after):
    cells = [code(before), answer(removed), code(after, "SECRET")]
    page, copy, _ = handout(*cells)
    assert "SECRET" not in page.text + copy
    assert "SECRET" in handout(*cells, edition="answers")[1]


def test_a_cell_above_that_was_run_after_the_answer():
    cells = [code("m = 0"), code("print(m)", "SECRET"), answer("m = 42")]
    for cell, count in zip(cells, [1, 3, 2], strict=True):
        cell.execution_count = count
    assert cells_that_depend_on_answers(notebook(*cells)) == {2}


def test_a_stubs_passing_check_is_dropped_and_not_refused():
    stub = code("def f():\n    # BEGIN SOLUTION\n    return 1\n    # END SOLUTION")
    whole = notebook(stub, code('check("1a", f)', "Exercise 1a: correct."))
    assert not doubts(whole)
    assert not make_edition(whole, "questions").cells[-1].outputs


def test_a_kept_output_is_the_same_when_the_answers_are_not_run():
    def outputs(sources):
        printed, names = {}, {}
        for number, source in sources.items():
            with contextlib.redirect_stdout(io.StringIO()) as text:
                exec(source, names)
            printed[number] = text.getvalue()
        return printed

    rng = random.Random(0)
    steps = ["{0} = [{2}]", "{0} = {1}", "{0} = {1} + [{2}]", "{0}.append({2})", "{0}[0] = {2}"]
    steps += ["{0} += [{2}]", "def f(): return {0}", "{0} = f()", "print({0})", "print(f())"]
    steps += ["if len({1}) > 1: {0} = [{2}]", "for x in {1}[:2]: {0}.append(x)", "print({1})"]
    n_kept = 0
    for _ in range(500):
        sources = {1: "a, b, C, D = [1], [2], [3], [4]\ndef f(): return [0]"}
        for number in range(2, 10):
            sources[number] = rng.choice(steps).format(*rng.sample("abCD", 2), 10 * number)
        removed = rng.sample(range(2, 8), 2)
        dropped = influenced_cells([Code(n, s, n, n in removed) for n, s in sources.items()])
        with_answers = outputs(sources)
        without = outputs({n: s for n, s in sources.items() if n not in removed})
        for number in without.keys() - dropped:
            assert with_answers[number] == without[number], (sources, removed, number)
            n_kept += bool(without[number])
    assert n_kept > 300  # dropping everything would be safe, and useless


@pytest.mark.parametrize(
    "cell",
    [
        new_raw_cell("KEPT <!-- Answer: SECRET -->"),
        new_raw_cell("KEPT <!--\nSECRET\n-->", metadata={"format": "text/html"}),
        "KEPT`s\n\n<!-- SECRET -->\n\n`code`",
    ],
)
def test_an_html_comment_is_dropped(handout, cell):
    page, copy, _ = handout(cell)
    assert "KEPT" in copy and "SECRET" not in str(page) + copy
    assert not doubts(notebook(cell))


@pytest.mark.parametrize(
    ("near_mark", "reason"),
    [("**Worked answer** first", "a sentence runs on"), ("####Worked answer", "no space after")],
)
def test_a_near_mark_is_explained_and_the_advice_is_safe(near_mark, reason):
    [(_, message)] = doubts(notebook(near_mark, "So it is 42"))
    assert reason in message
    tagged = new_markdown_cell(near_mark, metadata={"tags": ["solution"]})
    assert [number for number, _ in doubts(notebook(tagged, "So it is 42"))] == [2]


PROBLEM = "#### Problem 1\nShow that it is so."
ANSWERED = [PROBLEM, "#### Worked answer", "It is 42."]


@pytest.mark.parametrize(
    "cells",
    [
        ["<details><summary>Click to reveal</summary>42</details>"],
        ["**Q:** How many?", "**A:** 42"],
        ["**Q:** How many?\n\n**A:** 42"],
        [PROBLEM, "*Proof.* By symmetry."],
        [code('# Try it.\n# check("1.1", 0.731)\ncheck("1.1", ...)')],
        [code('# check(\n#     "1.1", 0.731\n# )')],
        ["**Suggested response:** 42"],
        ["### How to solve it"],
        ["**Marking.** One for 42."],
        [*ANSWERED, "Q2. What is the chance?"],
        [*ANSWERED, "**(b)** Find the variance."],
        [*ANSWERED, "Take three dice. What is the chance?"],
        [*ANSWERED, "Now try it with three dice. What is the chance?"],
    ],
)
def test_the_last_cell_is_in_doubt(cells):
    assert [number for number, _ in doubts(notebook(*cells))] == [len(cells)]


@pytest.mark.parametrize(
    "cells",
    [
        ["<details><summary>Click to reveal a hint</summary>Add.</details>"],
        ["**Q:** Which?", "**A:** this\n\n**B:** that"],
        [PROBLEM, "## A theorem", "*Proof.* By symmetry."],
        [PROBLEM, "A proof is enough. Marking is on Friday, and we show how to solve it."],
        [code('# check("1.1", ...)')],
        [*ANSWERED, "Why is that?", "By symmetry."],
        [*ANSWERED, "**(b)** The variance is 3."],
    ],
)
def test_an_ordinary_lesson_is_not_in_doubt(cells):
    assert not doubts(notebook(*cells))


def test_a_version_written_as_a_float_and_too_many_cells(tmp_path):
    path, cell = tmp_path / "a.ipynb", {"cell_type": "markdown", "source": "A"}
    path.write_text(json.dumps({"nbformat": 4.0, "nbformat_minor": 5.0, "cells": [cell]}), "utf-8")
    assert read_notebook(path).cells[0].source == "A"
    path.write_text(json.dumps({"nbformat": 4, "cells": [{}] * 150_000}), "utf-8")
    with pytest.raises(PublishError, match="limit of 2,000 cells"):
        read_notebook(path)
