"""Only a documented mark removes anything, and what is in doubt is refused."""

import mimetypes
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output, new_raw_cell
from PIL import Image

from mc_tutorial.handouts import typeset
from mc_tutorial.handouts.fetching import folder_address
from mc_tutorial.notebooks import PublishError
from mc_tutorial.writing import write_files
from tests.publish.making import code, shown
from tests.publish.test_lecturers_edits import IMPORTS, handout, refusal  # noqa: F401

# ruff: noqa: F811


@pytest.mark.parametrize(
    ("new", "source"),
    [
        (code, "# Worked answer is below: try first!\nKEPT"),
        (code, "# SOLUTION of the normal equations\nKEPT"),
        (code, "KEPT = '''\n# SOLUTION\n'''"),
        (code, "#@title Solution\nKEPT"),
        (code, "# to_remove solution\nKEPT"),
        (code, "# begin solution\nKEPT\n# end solution"),
        (new_markdown_cell, "**Worked answers** are released on Friday. KEPT"),
        (new_markdown_cell, "**Model answer below.** KEPT"),
        (new_markdown_cell, "## Marking: model answers and grades\nKEPT"),
        (new_markdown_cell, "## Worked answers come on Friday\nKEPT"),
        (code, 'check("1.1", 0.881)  # KEPT'),
        (code, 'check("1.3", {"KEPT": ..., "c": "largest"})'),
        (code, 'check("2.1", lambda KEPT: 1 / KEPT)'),
    ],
)
def test_a_lookalike_is_refused_until_it_is_tagged(handout, new, source):
    assert "tag the cell 'not-an-answer'" in refusal("# Title", new(source))
    tagged = new(source, metadata={"tags": ["not-an-answer"]})
    assert not refusal("# Title", tagged)
    assert "KEPT" in handout("# Title", tagged)[1]


@pytest.mark.parametrize(
    ("new", "source"),
    [
        (new_markdown_cell, "### A. Model answer\nSECRET"),
        (new_markdown_cell, "### Week 3 Worked solution\nSECRET"),
        (new_markdown_cell, "### Bayes factors - worked solution\nSECRET"),
        (new_markdown_cell, "### Bonus: Worked answer to (a)\nSECRET"),
        (new_markdown_cell, "### Model answer, part 2\nSECRET"),
        (new_markdown_cell, "**Worked answer to the above.** SECRET"),
        (new_markdown_cell, "**Worked answer**\nwe take SECRET"),
        (code, "# SOLUTION:\nSECRET"),
        (code, "# SOLUTION 2\r\nSECRET"),
        (code, "# BEGIN SOLUTION (a)\nSECRET\n# END SOLUTION (a)"),
    ],
)
def test_a_mark_may_have_a_label(handout, new, source):
    _, copy, _ = handout("# Title", new(source))
    assert "SECRET" not in copy
    assert not refusal("# Title", new(source))


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["#### Worked answer", "42", "**Problem 2.9.** Why?"], "'Problem 2.9' is inside"),
        (["#### Worked answer", "Problem 2.9. Why?"], "'Problem 2.9' is inside"),
        (["**Problem 2.9.** Why?", "#### Worked answer", "**Problem 2.9.** So."], ""),
        (["#### Worked answer", code('check("1.1", ...)')], "the questions would lack it"),
        ([code('check("1a", f)'), "#### Worked answer", code('check("1a", g)')], ""),
        (["#### Worked answer", "#### Part (a)\n42"], "more of the answer above"),
        ([IMPORTS, code('check("1a", f)', "Exercise 1a: correct.")], "already filled in"),
        ([code('check("1.3", {"a": ..., "b": [..., ...]})\ncheck("2.1", lambda S: ...)')], ""),
        (
            [new_raw_cell("# BEGIN SOLUTION"), code("42"), new_raw_cell("# END SOLUTION")],
            "no partner",
        ),
        ([code('print("mean", x)', "median 3")], "edited after it was run"),
        ([code("# your code here", "42")], "edited after it was run"),
        ([code('print("mean", x)', "mean 3")], ""),
        ([new_code_cell("f()", outputs=[new_output("stream", text="3")])], ""),
    ],
)
def test_warnings_and_refusals(handout, cells, message):
    said = handout(*cells)[2] + refusal(*cells)
    assert message in said if message else not said


def test_outputs_are_shown_as_in_jupyterlab(handout):
    table = r"<table><tr><td>$a &lt; b$</td><td>\(c\)</td><td>$5 to $6</td></tr></table>"
    outputs = ["10%\b\b\b99%", shown("text/html", table), shown("text/html", "<style>p{}</style>")]
    page, _, warned = handout(code("f()", *outputs))
    assert [pre.text for pre in page.select("pre.output")] == ["99%"]
    assert [span["data-tex"] for span in page.select(".tex")] == ["a < b", "c"]
    assert "$5 to $6" in page.text and not warned


def test_a_script_sits_on_a_big_bracket():
    bracket = '<mo minsize="120%" maxsize="120%" stretchy="true" form="postfix">)</mo>'
    polished = typeset.polish_mathml(f"<math><msup>{bracket}<mn>2</mn></msup></math>")
    assert "<msup><mrow><mo " in polished and "</mrow><mn>2" in polished


def test_a_webp_image_where_the_system_does_not_know_the_type(handout, tmp_path, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_: (None, None))
    Image.new("RGB", (4, 4)).save(tmp_path / "a.webp")
    page, _, warned = handout("![A](a.webp)")
    assert page.img and not warned


@pytest.mark.parametrize("name", ["index.html", "questions/course.zip", "a.PDF/"])
def test_the_address_of_a_file_is_refused(name):
    with pytest.raises(PublishError, match="not a file"):
        folder_address(f"https://example.org/week5/{name}")


def test_an_open_file_changes_nothing(tmp_path, monkeypatch):
    def as_on_windows(file, destination, replace=Path.replace):
        if destination.name == "all.pdf":
            raise PermissionError
        return replace(file, destination)

    files = ["a.pdf", "all.pdf"]
    write_files(tmp_path, dict.fromkeys(files, b"old"), owner="handouts")
    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(PublishError, match="all.pdf is open"):
        write_files(tmp_path, dict.fromkeys(files, b"new"), owner="handouts")
    assert [file.read_bytes() for file in tmp_path.glob("*.pdf")] == [b"old", b"old"]
