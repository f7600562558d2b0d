"""What a student sees and does in JupyterLab, with its default settings."""

import itertools
import re

import nbformat
import pytest
from playwright.sync_api import expect

from helpers.course import practice
from helpers.course.questions import kinds
from mc_tutorial.editions.make import make_edition
from mc_tutorial.notebooks import course_notebooks, notebook_bytes
from tests.browser.kernel import click_run_all, wait_for_kernel
from tests.publish.making import code, figure, notebook, shown

expect.set_options(timeout=60_000)
ERRORS = "[data-mime-type='application/vnd.jupyter.stderr'], mjx-merror"

# Records every block that opens, and the position after every scroll.
WATCH = """() => {
    window.opened = [];
    window.positions = [];
    const note = event => event.target.open && opened.push(event.target.innerText);
    document.addEventListener("toggle", note, true);
    const view = document.querySelector(".jp-Notebook .jp-WindowedPanel-outer");
    view.addEventListener("scroll", () => positions.push(view.scrollTop));
}"""


@pytest.fixture
def open_notebook(window, lab):
    page = window.new_page()

    def opened(name):
        page.goto(lab(name))
        expect(page.locator(".jp-Notebook h1:visible")).to_be_visible()
        wait_for_kernel(page)
        return page

    yield opened
    page.close()


def wait_until_idle(page):
    expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
    expect(
        page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]:visible")
    ).to_be_visible()


def cell_at(page, index):
    return page.locator(f".jp-Cell[data-windowed-list-index='{index}']")


def rewrite(page, cell, source):
    cell.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(source)


def run_all(page):
    click_run_all(page)
    expect(page.locator(".jp-InputPrompt", has_text="*").first).to_be_attached()
    wait_until_idle(page)


def test_shift_enter_through_a_notebook_opens_nothing_and_never_jumps_back(open_notebook, work):
    name = course_notebooks()[0].name
    page, cells = open_notebook(name), nbformat.read(work / name, 4).cells
    stub = next(i for i, cell in enumerate(cells) if "raise NotImplementedError" in cell.source)
    cell_at(page, 0).locator(".jp-InputPrompt").click()
    page.evaluate(WATCH)

    for index, cell in enumerate(cells):
        expect(cell_at(page, index)).to_have_class(re.compile("jp-mod-active"))
        if index == stub:
            wrong = cell.source.replace("raise NotImplementedError", "return 12345.0")
            rewrite(page, cell_at(page, index), wrong)
        page.keyboard.press("Shift+Enter")
        if cell.cell_type == "code":
            wait_until_idle(page)
        if index == stub + 1:
            expect(cell_at(page, index).locator(".jp-OutputArea")).to_contain_text("not right yet")
    wait_until_idle(page)

    assert page.locator(".jp-Notebook details").count() >= 5
    assert page.evaluate("opened") == []
    expect(page.locator(".jp-Notebook details[open]")).to_have_count(0)
    expect(page.locator(ERRORS)).to_have_count(0)
    positions = page.evaluate("positions")
    assert positions[-1] > 5000
    # The view shifts a little while a stored output is being replaced.
    highest = itertools.accumulate(positions, max)
    assert max(high - now for high, now in zip(highest, positions, strict=True)) < 500


@pytest.mark.parametrize("path", course_notebooks(), ids=lambda path: path.stem)
def test_a_notebook_opens_with_its_answers_shut_and_runs(open_notebook, work, path):
    page = open_notebook(path.name)
    n_answers = path.read_text("utf-8").count("# Worked answer")
    expect(page.locator("summary", has_text="Worked answer")).to_have_count(n_answers)
    stored = page.locator(".jp-OutputArea img").first  # and not yet trusted
    expect(stored).not_to_have_js_property("naturalWidth", 0)

    run_all(page)
    expect(page.locator(".jp-Notebook details[open]")).to_have_count(0)
    expect(page.locator(ERRORS)).to_have_count(0)
    expect(page.locator(".jp-RenderedMarkdown", has_text="$")).to_have_count(0)


def test_an_opened_answer_shows_maths_code_and_outputs(open_notebook, work):
    text = "$a$ <b>and</b> ``` $b$"
    table = shown("text/html", "<table><tr><th>cost</th></tr><tr><td>$a$ *b* `c`</td></tr></table>")
    source = notebook(
        "# Title",
        "## Worked answer",
        "### Inner\nSo $x^2$.\n\n<details><summary>More</summary>\n\ndeeper\n\n</details>",
        code("# comment\ndef f():\n    return '''\n```\n# <h1>x</h1>\n'''", text, table),
        code("plot()", *figure("A navy square")),
        "## Next",
    )
    (work / "small.ipynb").write_bytes(notebook_bytes(make_edition(source, "answers")))
    page = open_notebook("small.ipynb")
    block = page.locator(".jp-Notebook details").first
    inside = [
        block.locator("mjx-container"),
        block.locator("code.language-python span", has_text="def"),
        block.locator("blockquote code").get_by_text(text, exact=True),
        block.locator("td").get_by_text("$a$ *b* `c`", exact=True),
        block.get_by_alt_text("A navy square"),
    ]
    for part in inside:
        expect(part).to_be_attached()
        expect(part).to_be_hidden()
    block.locator("summary").first.click()
    for part in inside:
        expect(part).to_be_visible()
    expect(inside[-1]).to_have_js_property("naturalWidth", 40)
    expect(block.get_by_text("deeper")).to_be_hidden()

    page.get_by_role("tab", name="Table of Contents").click()
    expect(page.locator(".jp-tocItem-content")).to_have_text(["Title", "Next"])


def test_a_student_mends_an_exercise_and_moves_a_slider(open_notebook, work):
    cells = [
        "# Title",
        code("from scipy import stats\nfrom helpers.course import check, slider"),
        code("def mean_and_error(x):\n    raise NotImplementedError"),
        code('check("2a", mean_and_error)'),
        code('slider(lambda n: print("drawn", n), "n", [100, 400], start=100)'),
    ]
    (work / "exercise.ipynb").write_bytes(notebook_bytes(notebook(*cells)))
    page = open_notebook("exercise.ipynb")
    run_all(page)
    verdict = cell_at(page, 3).locator(".jp-OutputArea")
    expect(verdict).to_contain_text("not attempted yet")

    for error, reply in [("x.std()", "not right yet"), ("stats.sem(x)", "2a: correct")]:
        rewrite(page, cell_at(page, 2), f"def mean_and_error(x):\n    return x.mean(), {error}")
        page.keyboard.press("Shift+Enter")
        page.keyboard.press("Shift+Enter")
        expect(verdict).to_contain_text(reply)

    cell_at(page, 4).locator(".noUi-handle").press("ArrowRight")
    expect(cell_at(page, 4)).to_contain_text("drawn 400")


def test_a_student_revises_with_enter_and_run_all_keeps_the_record(open_notebook, work):
    cell = code("from helpers.course import revise\nrevise(3)")
    (work / "practice.ipynb").write_bytes(notebook_bytes(notebook("# Title", cell)))
    page = open_notebook("practice.ipynb")
    cell_at(page, 1).locator(".cm-content").click()
    page.keyboard.press("Shift+Enter")
    panel = cell_at(page, 1).locator(".jp-OutputArea").first
    expect(panel.locator("mjx-container").first).to_be_visible()

    question = practice(kind=kinds()[3][0].name, seed=0)
    box = panel.get_by_role("textbox")
    box.click()
    page.keyboard.type(f"{question.value:.3g}\n")
    expect(panel.get_by_role("status")).to_contain_text("Correct")
    page.keyboard.press("Enter")
    expect(panel).to_contain_text(kinds()[3][1].title)
    expect(box).to_have_value("")
    expect(box).to_be_focused()

    record = (work / "practice.jsonl").read_bytes()
    click_run_all(page)
    expect(cell_at(page, 1).locator(".jp-InputPrompt")).to_contain_text("[2]")
    expect(panel).to_contain_text("Right first time: 1 of 1")
    expect(panel).to_contain_text(kinds()[3][1].title)
    assert (work / "practice.jsonl").read_bytes() == record
