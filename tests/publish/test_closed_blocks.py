"""An answer, as the one Markdown cell that students get."""

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell

from mc_tutorial.editions import markdown
from mc_tutorial.editions.make import make_edition
from tests.publish.making import code, figure, notebook, png64, shown


def closed(*answer):
    """The answer's cell, and its <details> as rendered."""
    made = make_edition(notebook("# Task", "## Worked answer", *answer, "## Next"), "answers")
    nbformat.validate(nbformat.from_dict(made))
    _, _, cell, _ = made.cells
    page = BeautifulSoup(markdown.to_html(cell.source + "\n\nafter"), "html.parser")
    block, after = page.find_all(True, recursive=False)
    assert (block.name, block.attrs, block.summary.text) == ("details", {}, "Worked answer")
    assert after.text == "after"
    return cell, block


def test_code_and_output_stay_text_and_apart():
    nasty = '```\n# not a heading\n````\n</details> <b>$a$</b> *x*\n\n~~~\n"'
    _, block = closed("$x^2$", code(nasty, nasty), code("silent"), code(""))
    assert [pre.text.strip() for pre in block("pre")] == [nasty, nasty, "silent"]
    [output] = block("blockquote")
    assert output.pre is block("pre")[1]
    assert "course's seed" in output.text.replace("’", "'")
    assert [formula.text for formula in block(class_="tex")] == ["x^2"]


def test_figures_are_attached_and_described():
    released = shown("text/html", f'<img alt="old" src="data:image/png;base64,{png64("red")}">')
    pasted = [
        new_markdown_cell(
            f"![{colour}](attachment:image.png)",
            attachments={"image.png": {"image/png": png64(colour)}},
        )
        for colour in ("green", "blue")
    ]
    cell, block = closed(code("plot()", *figure('"$1 < $2"'), released), *pasted)
    pictures = {
        image["alt"]: cell.attachments[image["src"].removeprefix("attachment:")]["image/png"]
        for image in block("img")
    }
    colours = {'"$1 < $2"': "navy", "old": "red", "green": "green", "blue": "blue"}
    assert pictures == {alt: png64(colour) for alt, colour in colours.items()}
    assert block.img["width"] == "123"
    assert "FINGERPRINT" not in cell.source
    assert "CAPTION" not in cell.source


def test_a_table_stays_a_table_of_text():
    table = "<h3>Title</h3><table>\n\n    <tr><td>$a$ *b*</td></tr></table></details><script>x()"
    _, block = closed(code("frame", shown("text/html", table)), "last")
    assert block.td.text == "$a$ *b*"
    assert not block(["h3", "script", "em"], string=["Title", "x()", "b"])
    assert "last" in block.text


@pytest.mark.parametrize(
    "heading",
    ["### Part $a$", "### Part $a$ ###", "> ### Part $a$", "<h3 id='x'>Part $a$</h3>"],
)
def test_a_heading_inside_becomes_bold(heading):
    underlined = shown("text/markdown", "Result\n===\nmore")
    _, block = closed(f"before\n{heading}\nlast", code("x", underlined))
    assert not block(["h1", "h2", "h3"])
    assert [bold.text for bold in block("b")] == ["Worked answer", "Part a", "Result"]


@pytest.mark.parametrize(
    "inner",
    [
        "<details><summary>More</summary>\n\ninner\n\n</details>",
        "<details><summary>Never closed</summary>",
        "stray\n\n</details>",
        "`<details>`",
        "```python\nnever closed",
    ],
)
def test_an_answers_own_markup_ends_where_it_did(inner):
    _, block = closed(inner, "last")
    assert block.find("p", string="last").parent is block


def test_answers_within_one_cell_are_parted_from_their_tasks():
    cell = "# Title\n## A\n### Worked answer to A\none\n## B\n### Worked answer\ntwo"
    made = make_edition(notebook(cell), "answers")
    nbformat.validate(nbformat.from_dict(made))
    *_, task_a, answer_a, task_b, answer_b = (cell.source for cell in made.cells)
    assert (task_a, task_b) == ("## A", "## B")
    assert "to A" in answer_a and "one" in answer_a and "two" in answer_b
    assert len({cell.id for cell in made.cells}) == len(made.cells)
