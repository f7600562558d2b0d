import json

import pytest
from nbformat.v4 import new_markdown_cell

from mc_tutorial.editions.make import make_edition
from tests.publish.making import code, experiment, notebook, png64


def sources(edition):
    return [cell.source.strip() for cell in edition.cells if cell.id != "edition-line"]


@pytest.mark.parametrize(
    "heading",
    [
        "## Worked answer",
        "## Worked Answer",
        "## worked answers:",
        "  ## **Worked  answer** to part (a) ##",
        "Worked answer\n---",
        "<h2>Worked answer</h2>",
        "## <a id='x'></a>Worked&nbsp;answer",
        "> ## Worked answer",
        "## 1.2 Worked answer",
        "## (a) Worked answer",
        "## Q1: Worked answer",
        "<center><h2>\nWorked answer\n</h2></center>",
    ],
)
def test_ways_to_write_the_heading(heading):
    whole = notebook(f"## Task\n\n{heading}\nSECRET", code("SECRET"), "### SECRET\n## Next", "end")
    assert sources(make_edition(whole, "questions")) == ["## Task", "## Next", "end"]


def test_a_heading_straight_after_a_hint_counts():
    whole = notebook("<details>hint</details>\n## Worked answer\nSECRET", "## Next")
    assert sources(make_edition(whole, "questions")) == ["<details>hint</details>", "## Next"]


@pytest.mark.parametrize(
    "lookalike",
    [
        "```python\n# comment\n```",
        "    # comment",
        "$$\na\n=\nb\n$$",
        "#hashtag",
        "<!--\n## old\n-->",
        "<pre>\n# comment\n</pre>",
        "`<h1>x</h1>`",
    ],
)
def test_what_only_looks_like_a_heading_does_not_end_an_answer(lookalike):
    whole = notebook("task", "## Worked answer", f"{lookalike}\n\nSECRET", code("# SECRET"))
    assert sources(make_edition(whole, "questions")) == ["task"]


def test_tagged_cells_attachments_and_metadata_do_not_leak():
    attachments = {"keep.png": {"image/png": png64()}, "SECRET.png": {"image/png": png64("red")}}
    text = (
        "![a](attachment:keep.png) <!-- SECRET -->\n## Worked answer\n![b](attachment:SECRET.png)"
    )
    whole = notebook(
        code("SECRET", metadata={"tags": ["solution"]}),
        new_markdown_cell(text, attachments=attachments, metadata={"note": "SECRET"}),
    )
    whole.metadata.widgets = {"state": "SECRET"}
    questions = make_edition(whole, "questions")
    assert "SECRET" not in json.dumps(questions)
    assert list(questions.cells[-1].attachments) == ["keep.png"]


@pytest.mark.parametrize("edition", ["answers", "questions"])
@pytest.mark.parametrize(
    ("cells", "above", "below"),
    [
        (["# Title", "text"], ["# Title"], ["text"]),
        (["Title\n===\n\ntext"], ["Title\n==="], ["text"]),
        (["logo", "# Title"], ["logo", "# Title"], []),
        (["## Part", "# Late"], [], ["## Part", "# Late"]),
    ],
)
def test_the_edition_is_named_under_the_title(edition, cells, above, below):
    once = make_edition(notebook(*cells), "answers")
    made = make_edition(once, edition)  # the old line must go
    texts = [cell.source for cell in made.cells]
    assert texts.pop(len(above)).startswith(f"**{edition.capitalize()} edition.**")
    assert texts == above + below
    assert len({cell.id for cell in made.cells}) == len(made.cells)


@pytest.mark.parametrize("edition", ["answers", "questions"])
def test_an_experiment_is_left_for_the_student_to_run(edition):
    whole = notebook(code("lesson()", "shown"), *experiment())
    _, lesson, run, notice = make_edition(whole, edition).cells
    assert lesson == whole.cells[0]
    assert (run.source, run.outputs, run.execution_count) == ("EXPERIMENT()", [], None)
    assert notice == whole.cells[2]
    assert whole.cells[1].outputs


def test_short_leaves_out_going_further_and_nothing_else():
    whole = notebook("## Task", "## Going further: more", "### Part", code("x"), "## Take-aways")
    assert sources(make_edition(whole, "answers", short=True)) == ["## Task", "## Take-aways"]
