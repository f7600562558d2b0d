"""What a lecturer writes is never leaked, dropped or refused in silence."""

import base64
import io
import json
import re
import sys

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output, new_raw_cell

from mc_tutorial import cli
from mc_tutorial.editions.attachments import attach_image_files
from mc_tutorial.editions.doubts import doubts
from mc_tutorial.editions.make import make_edition
from mc_tutorial.editions.proofreading import proofread
from mc_tutorial.handouts.layout import lay_out
from mc_tutorial.notebooks import notebook_bytes, read_notebook
from mc_tutorial.warnings import collecting
from tests.publish.making import code, notebook, png, png64, save, shown

IMPORTS = code("from helpers.course import check, figures, table")
GRADED = {"nbgrader": {"solution": True}}
STUB = "def f():\n    ### BEGIN SOLUTION\n    return SECRET\n    ### END SOLUTION\nKEPT = 1"


def refusal(*cells):
    return "\n".join(f"cell {number}: {problem}" for number, problem in doubts(notebook(*cells)))


@pytest.fixture
def handout(tmp_path):
    """Gives the page, the students' notebook as text, and the warnings, without typesetting."""

    def make(*cells, edition="questions", short=False):
        path = tmp_path / "a.ipynb"
        whole = read_notebook(save(path, *cells))
        with collecting() as warnings:
            proofread(whole, path, [edition], short)
            attach_image_files(whole, path)
            page = lay_out(whole, path, edition, short, tmp_path).html()
            copy = notebook_bytes(make_edition(whole, edition, short)).decode()
        nbformat.validate(json.loads(copy))
        warned = "\n".join(warnings).replace(f"{path}, ", "")
        return BeautifulSoup(page, "html.parser"), copy, warned

    return make


@pytest.mark.parametrize(
    "answer",
    [
        "**Worked answer.** SECRET\n\nSECRET",
        "KEPT\n<b>Model answer:</b> SECRET\n\n**Problem 2.** KEPT",
        "*Solution (b).* SECRET\n### KEPT",
        "#### Exercise 2e worked answer\nSECRET",
        "#### Problem 12.3 (b): worked solution\nSECRET",
        "#### Solution (a)\nSECRET",
        "#### Answer to question 3\nSECRET",
        "#### Exercise 2: solution\nSECRET",
        "#### Worked answer\n> ## Theorem\n> SECRET\n\nSECRET",
        "#### Worked answer\n- ## Step\n\nSECRET",
        "#### Worked answer\n<blockquote>\n\n## Theorem\n\n</blockquote>\n\nSECRET",
        "KEPT <details><summary>Answer</summary>SECRET</details> KEPT",
        "<details open>\n<summary><b>Click to see the solution</b></summary>\n\n# SECRET\n"
        "<details>SECRET</details>\n```\n</details>\n```\nSECRET\n</details>\n\nKEPT",
        "<details><summary>Solution</summary>\n\nSECRET",
        "KEPT\n### BEGIN SOLUTION\nSECRET\n### END SOLUTION\nKEPT",
        "<!-- BEGIN SOLUTION -->\nSECRET\n<!-- END SOLUTION -->",
        new_markdown_cell("SECRET", metadata=GRADED),
        code("SECRET", "SECRET", metadata=GRADED),
        code(STUB, "SECRET", metadata=GRADED),
        code("KEPT\n### BEGIN HIDDEN TESTS\nSECRET\n### END HIDDEN TESTS"),
        code("# SOLUTION\nSECRET", "SECRET"),
        code("x = SECRET  # SOLUTION"),
    ],
)
def test_a_sure_answer_is_only_in_the_answers(handout, answer):
    source = getattr(answer, "source", answer)
    page, copy, warned = handout("### Problem 1", answer, "### Next")
    for seen in (page.text, copy):
        assert (seen.count("SECRET"), seen.count("KEPT")) == (0, source.count("KEPT"))
        assert "Next" in seen
    assert not warned + refusal("### Problem 1", answer, "### Next")
    page, copy, _ = handout("### Problem 1", answer, "### Next", edition="answers")
    assert "SECRET" in page.find(class_="answer").text
    secret = [cell for cell in nbformat.reads(copy, 4).cells if "SECRET" in str(cell)]
    assert [cell.source.count("<summary><b>Worked answer") for cell in secret] == [1]


def test_a_stub_still_runs_and_may_be_called(handout):
    _, copy, warned = handout(code(STUB), code("f()"))
    stub = "def f():\n    ...  # your code here\nKEPT = 1"
    assert [cell.source for cell in nbformat.reads(copy, 4).cells[1:]] == [stub, "f()"]
    assert not warned


@pytest.mark.parametrize(
    "cell",
    [
        "### Solution",
        "## The exact solution",
        "## The answer to the question",
        "### Full solution",
        "**Final answer:** 42",
        "### Worked anwser",
        '<div class="solution">42</div>',
        "<!-- start solution -->\n42",
        code("### START SOLUTION\nx = 42"),
        code("x", metadata={"tags": ["instructor-only"]}),
        "## Solution 1: use a loop",
        "**Answer.** 42",
        "What is it? **Answer:** 42",
        "> _Solution_: 42",
        "Ans: 42",
        "## Notes on the worked answer",
        "```{solution}\n42\n```",
        "<details><summary>Stuck? The answer is here</summary>42</details>",
        code("# Solution\nx = 42"),
        code("x = 42  # answer"),
        code("x", metadata={"tags": ["hide-answer"]}),
        code("x", metadata={"solution2": "hidden"}),
    ],
)
def test_a_possible_answer_is_refused(cell):
    assert re.fullmatch("cell 2: '.*' looks like an answer.*", refusal("# Title", cell))


@pytest.mark.parametrize(
    "cell",
    [
        "## Answer these questions",
        "**Your answer:**",
        "<details><summary>Hint</summary>Think</details>",
        "Write `<details><summary>Hint</summary>` or `### BEGIN SOLUTION`.",
        code("answer = 42\nsolution: int = 3  # we round each solution to three places"),
        code("x", metadata={"nbgrader": {"solution": False}}),
    ],
)
def test_a_lesson_is_not_taken_for_an_answer(handout, cell):
    _, copy, warned = handout("# Title", cell)
    assert nbformat.reads(copy, 4).cells[-1].source == getattr(cell, "source", cell)
    assert not warned + refusal("# Title", cell)


@pytest.mark.parametrize(
    ("cells", "problem"),
    [
        (["### Problem 1", "## Worked answer", "### Problem 2"], "cell 3: 'Problem 2' is inside"),
        (["### Dice", "## Worked answer", "### Coins"], "cell 3: 'Coins' is inside"),
        (["## Part", "### Worked answer", "#### Exercise 2: pi"], "cell 3: 'Exercise 2' is"),
        (["### Problem 1", "## Worked answers", "### Problem 1"], ""),
        (["### Problem 1", "#### Worked answer", "##### Method"], ""),
        (["**Worked answer.** So:", code("42")], "cell 2: this may be more of the answer"),
        (["**Worked answer.** 42", "**Problem 2.** Why?"], ""),
        (["#### Worked answer", "1", "#### Part (b)", "2"], "cell 3: this may be more"),
        (["#### Worked answer", "1", "#### Part (b)", "Why?", "#### Worked answer", "2"], ""),
        (["#### Worked answer", "1", "Say why.", "#### Worked answer", "2"], "cell 4: two answers"),
        (["**Worked answer.** 1\n\nNow why?\n\n**Worked answer.** 2"], "cell 1: two answers"),
        (["#### Worked answer", "1", "**Extra question.** Why?"], "cell 3: 'Extra question.' is"),
        (["#### Solution (a)", "1", "#### Solution (b)", "2"], ""),
        (["#### Worked answer", code('check("1.1", 0.881)', "Problem 1.1: correct.")], ""),
        ([code("### BEGIN SOLUTION\n42")], "cell 1: a BEGIN or END line has no partner"),
    ],
)
def test_an_answer_whose_end_is_in_doubt(cells, problem):
    assert refusal(*cells).startswith(problem) if problem else not refusal(*cells)


def test_a_cell_that_needs_an_answers_code_gets_a_warning(handout):
    *_, warned = handout(
        code("import math\ndef stub(): ..."),
        "## Worked answer",
        code("import math, os\ndef stub(): return 1\nx = y = 2"),
        code("print(x)"),
        "## Next",
        code("%time pass\nprint(stub(), os)"),
        code("def f(): return x"),
        code("def g(x): return math.sqrt(x)\ny = 3\nprint(y)"),
        code("fill in = ???"),
    )
    assert re.findall(r"(\d): this needs (.*) from an", warned) == [("6", "os, stub"), ("7", "x")]


def test_a_traceback_and_a_cell_never_run(handout):
    error = new_output("error", ename="NameError", evalue="", traceback=["NameError"])
    *_, warned = handout(
        code("x", error),
        new_code_cell("y"),
        code("x", error, metadata={"tags": ["raises-exception"]}),
        new_code_cell("y", metadata={"tags": ["after-predicting"]}),
        new_code_cell("# only a comment"),
    )
    traceback, never_run = warned.splitlines()
    assert traceback.startswith("cell 1: its stored output is a traceback (NameError)")
    assert never_run.startswith("cell 2: this was never run")


@pytest.mark.parametrize(
    "source",
    [
        "figures.append(fig)",
        "table(rows); y = f(x)",
        "θθθθθθθθ = f(x); table(rows)",
        "table(rows).sort()",
        "table(a) + f(b)",
        'check("1"); y = f(x)',
        'text = """\ntable(rows)\n"""',
        "if x:\n    table(rows)",
        "table = dict\ntable(rows)",
        "from pandas.plotting import table\ntable(rows)",
        "import os; y = f(x)",
        "%%bash\ntable(rows)",
        "%time f(1, \\\n  2)\ny = f(x)\ntable(rows)",
        "table(???)",
    ],
)
def test_a_lecturers_own_code_is_printed(handout, source):
    page, *_ = handout(IMPORTS, code(source))
    assert [pre.text for pre in page("pre")] == [source]


@pytest.mark.parametrize(
    ("source", "printed"),
    [
        ("\n%time y = 1\n!ls\ntable(\nrows,\n\n  θ);\ny", "%time y = 1\n!ls\ny"),
        ("y = 1\nfigures.traces(y)", "y = 1"),
        (
            'def f():\n    """Do."""\n    raise NotImplementedError  # fill',
            'def f():\n    """Do."""',
        ),
    ],
)
def test_our_own_calls_are_left_out(handout, source, printed):
    page, *_ = handout(IMPORTS, code(source))
    assert [pre.text for pre in page("pre")] == [printed]


def test_a_raw_cell_is_shown_only_in_its_own_format(handout):
    cells = [
        new_raw_cell("PLAIN"),
        new_raw_cell("<b>BOLD</b>", metadata={"format": "text/html"}),
        new_raw_cell("OTHER", metadata={"format": "text/latex"}),
        new_raw_cell("OTHER", metadata={"raw_mimetype": "text/restructuredtext"}),
    ]
    page, copy, _ = handout("## Worked answer", *cells, edition="answers")
    assert (page.pre.text, page.b.text) == ("PLAIN", "BOLD")
    assert "PLAIN" in copy
    assert "OTHER" not in page.text + copy


@pytest.mark.parametrize(
    ("cell", "text", "link"),
    [
        ("![A](https://a.invalid/a.png)", "[Image: A]", "https://a.invalid/a.png"),
        ('<img src="//a.invalid/a.png">', "[Image: Figure]", "https://a.invalid/a.png"),
        ("[![A](https://a.invalid/a.svg)](https://b.invalid)", "[Image: A]", "https://b.invalid"),
        ("![A](missing.png)", "[Image: A]", None),
        ("![A](a.ipynb)", "[Image: A]", None),
        ("![A](attachment:gone.png)", "[Image: A]", None),
        (code("f()", shown("image/png", png64()[:80])), "[Image: Figure]", None),
        (code("f()", shown("image/svg+xml", "<svg")), "[Image: Figure]", None),
        ('<video src="a.mp4"></video>', "[video not shown]", None),
        (code("f()", shown("text/html", "<iframe></iframe>")), "output not shown]", None),
        (code("f()", shown("text/html", "<script>f()</script>")), "output not shown]", None),
    ],
)
def test_what_cannot_be_shown_gets_a_placeholder_and_one_warning(handout, cell, text, link):
    page, _, warned = handout("# Title", cell)
    assert text in page.text
    assert [a["href"] for a in page("a")] == ([link] if link else [])
    assert not page(src=True)
    assert re.fullmatch("cell 2: .*", warned)


@pytest.mark.parametrize("key", ["my%20plot.png", "my plot.png"])
@pytest.mark.parametrize("heading", ["## Lesson", "## Worked answer"])
def test_an_attachment_with_a_space(handout, key, heading):
    pasted = {key: {"image/png": png64()}}
    cell = new_markdown_cell("![A](attachment:my%20plot.png)", attachments=pasted)
    page, copy, warned = handout(heading, cell, edition="answers")
    assert page.img and png64() in copy and not warned


def test_an_image_file_with_the_wrong_suffix_and_a_query(handout, tmp_path):
    (tmp_path / "a.jpg").write_bytes(png())
    page, copy, _ = handout("![A](a.jpg?raw=true)")
    assert page.img["src"].endswith(".png")
    assert base64.b64encode(png()).decode() in copy


def test_slips_that_jupyterlab_does_not_mind(tmp_path):
    outputs = [{"output_type": "display_data", "data": {"text/plain": "1"}, "transient": {}}]
    cells = [
        {"cell_type": "markdown", "source": "A", "outputs": [], "execution_count": None, "id": "?"},
        {"cell_type": "code", "source": "B", "metadata": {"tags": ["solution", "solution", ""]}},
        {"cell_type": "code", "source": "C", "metadata": {"collapsed": "no"}, "outputs": outputs},
    ]
    metadata = {"kernelspec": {"name": "python3"}, "language_info": {"name": "python"}}
    path = tmp_path / "a.ipynb"
    path.write_text(json.dumps({"nbformat": 4, "cells": cells, "metadata": metadata}), "utf-8")
    read = read_notebook(path)
    nbformat.validate(read)
    assert [cell.source for cell in read.cells] == ["A", "B", "C"]
    assert read.cells[1].metadata.tags == ["solution"]
    assert read.cells[2].outputs[0].data == {"text/plain": "1"}
    assert read.metadata.language_info.name == "python"


def test_strict_leaves_earlier_output_whole_and_warnings_are_counted(tmp_path, capsys):
    def files():
        return {file: file.read_bytes() for file in out.rglob("*") if file.is_file()}

    path, out = save(tmp_path / "a.ipynb", "![A](https://a.invalid/a.png)"), tmp_path / "out"
    command = ["handouts", str(path), "--out", str(out), "--edition", "answers"]
    assert cli.main(command) == 0
    assert capsys.readouterr().out.endswith("with 1 warning.\n")
    earlier = files()
    save(path, "![A](a.png) ![B](b.png)")
    assert cli.main([*command, "--strict"]) == 1
    assert "2 warnings" in capsys.readouterr().err.splitlines()[-1]
    assert files() == earlier


def test_a_path_that_the_console_cannot_spell(tmp_path, monkeypatch):
    printed = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(printed, "cp1252", write_through=True))
    source = tmp_path / "θ.ipynb"
    nbformat.write(notebook("text"), source)
    monkeypatch.setattr("mc_tutorial.start.course_notebooks", lambda: [source])
    assert cli.main(["start", str(tmp_path / "work"), "--no-launch"]) == 0
    assert rb"\u03b8.ipynb" in printed.getvalue()


def test_ctrl_c_stops_quietly(tmp_path, monkeypatch, capsys):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("mc_tutorial.start.copy_notebooks", interrupt)
    assert cli.main(["start", str(tmp_path)]) == 130
    assert not capsys.readouterr().err
