"""practice.html, opened as a file at a phone's width."""

import time

import numpy as np
import pytest
from playwright.sync_api import expect

from helpers.course import schedule
from helpers.course.practice_record import Event
from helpers.course.practising import Practice, kinds_for
from helpers.course.questions import Choice
from mc_tutorial.handouts.practice_page import practice_page

KINDS = kinds_for(None, further=True)
FIRST = Practice(kinds_for(3, further=False)[0], 0)
UNREADABLE = ["", " ", "abc", "1,5", "1 1/2", "1/0", "1e999", "sqrt(2)", "<b>1</b>", "٣", "1" * 70]

# Opens a question by its address, and gives the page's verdict on each set of answers.
TRY_ALL = """async ([address, attempts]) => {
    const form = document.getElementById("form");
    const shown = new Promise(done =>
        new MutationObserver(done).observe(document.getElementById("parts"), {childList: true}));
    location.hash = address;
    await shown;
    const verdicts = attempts.map(answers => {
        form.reset();
        answers.forEach((typed, k) => {
            const part = document.getElementById("parts").children[k];
            const options = [...part.querySelectorAll("fieldset label")];
            if (options.length) options.find(option => option.textContent === typed)?.click();
            else part.querySelector("input").value = typed;
        });
        form.requestSubmit();
        return document.querySelector("[role=status]").textContent;
    });
    const inTables = [...document.querySelectorAll("td .formula")];
    const cut = inTables.some(f => f.scrollWidth > f.clientWidth + 1);
    return [verdicts, cut, document.documentElement.scrollWidth];
}"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "practice.html"
    path.write_bytes(practice_page(KINDS, "</script> & <b>Monte Carlo</b>"))
    return path.as_uri()


@pytest.fixture
def phone(browser):
    context = browser.new_context(viewport={"width": 360, "height": 740})
    faults = []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
    yield context
    context.close()
    assert faults == []


def opened(phone, address):
    page = phone.new_page()
    page.goto(address)
    expect(page.locator("#parts input").first).to_be_visible()
    return page


def slug(question):
    return f"#{question.kind.replace(' ', '-')}/{question.seed}"


def things_to_type(part):
    if isinstance(part, Choice):
        return ["", *map(str, part.options)]
    x = part.value
    near = [x + k * part.within for k in (-25, -3, -1.01, -0.99, 0.99, 1.01, 3, 25)]
    numbers = [*part.mistakes.values(), *near, -x, 100 * x, 1000 * x, 0]
    spellings = [
        f"{x:.1g}",
        f"{x:.2g}",
        f"{x:,.3f}",
        f"{100 * x:.5f} %",
        f" {x:+.4e}",
        f"{x:.5f}/1",
    ]
    spellings += [f"{x:.4e}".replace("e", " × 10^").replace("-", "−")]
    mistakes = [part.written(wrong) for wrong in part.mistakes.values()]
    return [part.shown, *mistakes, *(repr(float(n)) for n in numbers), *spellings, *UNREADABLE]


def test_the_page_and_python_agree_on_every_kind_and_each_fits_a_phone(phone, address):
    page = opened(phone, address)
    for kind in KINDS:
        question = Practice(kind, seed=1)
        right = {name: str(part.value) for name, part in question.parts.items()}
        attempts = [
            right | {name: typed}
            for name, part in question.parts.items()
            for typed in things_to_type(part)
        ]
        typed = [list(attempt.values()) for attempt in attempts]
        verdicts, is_cut, width = page.evaluate(TRY_ALL, [slug(question), typed])
        assert width <= 360 and not is_cut, kind.name
        assert page.locator("#question img").count() == bool(question.picture)
        for attempt, verdict in zip(attempts, verdicts, strict=True):
            expected = question.mark(attempt)[0].message
            found = verdict.removesuffix("\nPress Enter or Next for another.")
            assert found[0].lower() + found[1:] == expected, (kind.name, attempt)


def test_by_keyboard_over_two_sittings(phone, address):
    page = opened(phone, address + slug(FIRST))
    assert page.locator("header").inner_text().startswith("</script> & <b>")
    page.get_by_label("Topic", exact=False).first.select_option("3")
    page.get_by_label("Your answer").fill("1e9")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("too high")
    page.get_by_label("Your answer").fill(f"{FIRST.value:.3g}")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Correct")
    page.keyboard.press("Enter")
    second = Practice(kinds_for(3, further=False)[1], 0)
    expect(page).to_have_url(address + slug(second))
    page.keyboard.type(f"{second.value:.4g}\n")
    expect(page.locator("#score")).to_contain_text("1 of 2")
    page.close()

    page = opened(phone, address)
    expect(page).to_have_url(address + slug(FIRST).replace("/0", "/1"))
    page.get_by_text("Your record", exact=True).click()
    expect(page.get_by_role("row").nth(1)).to_contain_text("Reread")
    expect(page.get_by_role("row").nth(2)).to_contain_text("solid")
    page.get_by_role("button", name="Show answer").click()
    expect(page.locator("#worked math").first).to_be_visible()
    page.reload()
    expect(page.locator("#score")).to_contain_text("1 of 3")
    expect(page).not_to_have_url(address + slug(FIRST).replace("/0", "/1"))
    page.get_by_text("Your record", exact=True).click()
    page.locator("#clear").dblclick()
    expect(page.locator("#score")).to_contain_text("0 of 0")


def test_the_page_follows_pythons_schedule_across_two_tabs_and_a_damaged_entry(phone, address):
    tabs = [opened(phone, address)]
    tabs[0].evaluate("localStorage.setItem('mc-tutorial practice event 1', '{cut')")
    tabs[0].locator("#notebook").select_option("3")
    kinds = {kind.name: kind for kind in kinds_for(3, further=False)}
    events, rng = [], np.random.default_rng(0)
    for turn in range(20):
        if turn == 10:
            tabs.append(opened(phone, address))
        page = tabs[-1]
        name = schedule.next_kind(list(kinds), events, time.time())
        question = Practice(kinds[name], schedule.next_seed(name, events))
        expect(page).to_have_url(address + slug(question))
        result = "missed" if rng.random() < 0.3 else "skipped"
        if result == "missed":
            page.get_by_role("button", name="Show answer").click()
        page.get_by_role("button", name="Next").click()
        events.append(Event(name, question.seed, result, time.time()))
    n_missed = sum(event.result == "missed" for event in events)
    expect(tabs[0].locator("#score")).to_contain_text(f"0 of {n_missed}")


def test_practice_goes_on_if_nothing_can_be_stored(phone, address):
    phone.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    page = opened(phone, address)
    page.get_by_role("button", name="Show answer").click()
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#score")).to_contain_text("0 of 1")
    expect(page.get_by_role("alert")).to_contain_text("cannot store your record")
