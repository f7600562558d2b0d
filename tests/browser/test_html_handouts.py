from helpers.publish.cli import main
from helpers.publish.notebooks import course_notebooks


def test_a_handout_works_offline_on_a_phone(browser, tmp_path):
    path = course_notebooks()[3]
    assert main(["handouts", str(path), "--out", str(tmp_path), "--edition", "answers"]) == 0
    page = browser.new_page(viewport={"width": 360, "height": 740}, offline=True)
    page.goto((tmp_path / "answers" / f"{path.stem}.html").as_uri())

    answer = page.locator("details.answer", has=page.locator("math")).first
    assert not answer.locator("math").first.is_visible()
    answer.locator("summary").first.click()
    assert answer.locator("math").first.is_visible()
    assert page.evaluate("document.fonts.ready.then(f => [...f][0].status)") == "loaded"
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
