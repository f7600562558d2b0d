"""A student steps through each sampler, and plays it, in JupyterLab."""

import re

import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from tests.browser.kernel import click_run_all, wait_for_kernel

expect.set_options(timeout=90_000)

SET_UP = """\
from scipy import stats
from helpers.course import play, record_metropolis, record_rejection
from helpers.course.examples import Tail
q, tilted = stats.norm(1.5, 1), stats.multivariate_normal([0, 0], [[1, 0.8], [0.8, 1]])"""
PLAYERS = [
    "play(record_rejection(Tail(1).log_target, q, -0.5 - q.logpdf(1), rng=1))",
    "play(record_metropolis(Tail(6).log_target, 6.5, 0.3, rng=1))",
    "play(record_metropolis(tilted.logpdf, (-2.5, 2.5), 0.8, rng=1))",
]


@pytest.fixture(scope="module")
def page(window, lab):
    kernel = {"name": "python3", "display_name": "Python 3"}
    cells = [new_code_cell(source) for source in [SET_UP, *PLAYERS]]
    notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
    page, address = window.new_page(), lab("play.ipynb")
    upload = address.replace("doc/tree", "api/contents")
    assert page.request.put(upload, data={"type": "notebook", "content": notebook}).ok
    page.goto(address)
    wait_for_kernel(page)
    click_run_all(page)
    expect(page.get_by_role("button", name="Next step")).to_have_count(len(PLAYERS))
    yield page
    page.close()


@pytest.mark.parametrize("index", range(3), ids=["rejection", "metropolis", "metropolis-2d"])
def test_a_student_steps_plays_and_pauses(page, index):
    player = page.locator(".jp-OutputArea .widget-vbox").nth(index)
    back, forward = (player.get_by_role("button", name=name) for name in ("Back", "Next step"))
    screen, toggle = player.locator(".widget-html-content"), player.locator(".widget-play button")
    expect(screen).to_contain_text("Nothing is proposed yet")
    height = player.bounding_box()["height"]

    for button, step in [(forward, 1), (forward, 2), (forward, 3), (back, 2)]:
        button.click()
        expect(screen).to_contain_text(f"Step {step}:")
        expect(screen.locator("svg")).to_contain_text(f"of {step} accepted")
    player.locator(".noUi-handle").press("ArrowRight")
    expect(screen).to_contain_text("Step 3:")

    toggle.first.click()
    expect(screen).to_contain_text(re.compile(r"Step \d\d+:"))
    toggle.first.click()
    expect(toggle.locator(".fa-play")).to_be_visible()
    paused = int(player.locator(".widget-readout").inner_text())
    back.click()
    expect(screen).to_contain_text(f"Step {paused - 1}:")

    toggle.first.click()
    expect(toggle.locator(".fa-pause")).to_be_visible()
    forward.click()  # while playing, a step button pauses
    expect(toggle.locator(".fa-play")).to_be_visible()
    assert player.bounding_box()["height"] == height
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
