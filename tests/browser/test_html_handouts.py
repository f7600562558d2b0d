import io

import pypdf
import pytest

from mc_tutorial.cli import main
from mc_tutorial.notebooks import course_notebooks
from tests.publish.making import save

WIDTH = "element => element.getBoundingClientRect().width"


@pytest.fixture(scope="module")
def visit(browser, tmp_path_factory):
    """Opens one of the course's handouts, or a lecturer's own, offline on a small phone."""
    folder = tmp_path_factory.mktemp("handouts")
    own = save(
        folder / "own.ipynb",
        r"$V^2$ $\tanh x$ $\cancel{x}$ $\boxed{y}$",
        f"Long: ${'+'.join('abcdefghijklmnopqrstuvwxyz')}$.",
        "## Worked answer",
        "SECRET",
    )
    paths = {"course": course_notebooks()[3], "own": own}
    options = ["--out", str(folder / "out"), "--edition", "answers"]
    assert main(["handouts", *map(str, paths.values()), *options]) == 0

    def open_page(name):
        page = browser.new_page(viewport={"width": 320, "height": 740}, offline=True)
        page.goto((folder / "out/answers" / f"{paths[name].stem}.html").as_uri())
        assert page.evaluate("document.fonts.ready.then(f => [...f][0].status)") == "loaded"
        return page

    return open_page


def test_a_handout_works_offline_on_a_phone(visit):
    page = visit("course")
    answer = page.locator("details.answer", has=page.locator("math")).first
    assert not answer.locator("math").first.is_visible()
    answer.locator("summary").first.click()
    assert answer.locator("math").first.is_visible()
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    for figure in page.locator("img").all():  # labels of 13 pixels must keep 10
        assert figure.evaluate(WIDTH) / int(figure.get_attribute("width")) > 10 / 13


def test_a_long_formula_does_not_widen_the_page(visit):
    assert visit("own").evaluate("document.documentElement.scrollWidth") <= 320


def test_printing_shows_the_answers_and_then_folds_them_again(visit):
    page = visit("own")
    assert "SECRET" in pypdf.PdfReader(io.BytesIO(page.pdf())).pages[0].extract_text()
    assert not page.get_by_text("SECRET").is_visible()


def test_chromium_gets_the_marks_and_spaces_that_it_leaves_out(visit):
    page = visit("own")
    cancel, box = page.locator("menclose").all()
    assert "gradient" in cancel.evaluate("e => getComputedStyle(e).backgroundImage")
    assert box.evaluate("e => getComputedStyle(e).borderTopWidth") == "1px"
    name, argument = (mi.bounding_box() for mi in page.locator("math").nth(1).locator("mi").all())
    assert argument["x"] - name["x"] - name["width"] > 2
    letter = page.locator("msup > mi")
    assert letter.evaluate("e => parseFloat(getComputedStyle(e).paddingRight)") > 2
