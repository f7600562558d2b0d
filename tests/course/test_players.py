"""The recorded samplers are correct, and their sentences and pictures say what happened."""

import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

from helpers.course import figures, play, players, record_metropolis, record_rejection
from helpers.course.examples import Tail
from helpers.course.figures.style import BLUE, FAILURE
from helpers.course.frames import picture, sentence
from tests.tolerances import SIGMAS, share_margin

Q, NORMAL = stats.norm(1.5, 1), stats.norm().logpdf
LOG_C = -0.5 - Q.logpdf(1)
TILTED = stats.multivariate_normal([0, 0], [[1, 0.8], [0.8, 1]])


def rejection(n_steps=300):
    return record_rejection(Tail(1).log_target, Q, LOG_C, n_steps, rng=2)


def walk(log_target, start, step_size, n_steps=300):
    return record_metropolis(log_target, start, step_size, n_steps, rng=1)


def two_peaks(x):
    return np.logaddexp(NORMAL(x - 5), NORMAL(x + 5))


def test_rejection_keeps_the_exact_distribution_at_the_exact_rate():
    steps, rate = rejection(5000), np.exp(Tail(1).log_z - LOG_C)
    assert abs(steps.accepted.mean() - rate) < share_margin(rate, 5000)
    kept = steps.samples()
    for share in (0.1, 0.5, 0.9):
        below = np.mean(kept < stats.truncnorm(1, np.inf).ppf(share))
        assert abs(below - share) < share_margin(share, len(kept))


@pytest.mark.parametrize(
    "log_target, start, step_size, g, truth",
    [
        (Tail(6).log_target, 6.5, 0.3, lambda x: x, Tail(6).mean),
        (TILTED.logpdf, (0, 0), 0.8, lambda x: x[:, 0] * x[:, 1], 0.8),
    ],
)
def test_metropolis_has_the_exact_moments(log_target, start, step_size, g, truth):
    means = g(walk(log_target, start, step_size, 5000).samples()).reshape(25, -1).mean(axis=1)
    assert abs(means.mean() - truth) < SIGMAS * stats.sem(means)


def test_metropolis_moves_if_u_is_below_the_ratio_and_otherwise_repeats():
    steps = walk(TILTED.logpdf, (-2.5, 2.5), 0.8)
    old = steps.states[:-1]
    assert np.allclose(steps.ratio, TILTED.pdf(steps.proposed) / TILTED.pdf(old))
    moved = steps.u < steps.ratio
    assert (steps.samples() == np.where(moved[:, None], steps.proposed, old)).all()
    for n in range(1, 301):
        assert ("recorded again" in sentence(steps, n)) == (not moved[n - 1])


def test_the_player_keeps_just_the_points_under_the_target():
    steps = rejection()
    draw, x = picture(steps), steps.proposed
    under = steps.u * np.exp(LOG_C) * Q.pdf(x) < np.exp(Tail(1).log_target(x))
    assert (under == (steps.heights < steps.scene.height_at(x))).all()
    for n in range(1, 301):
        words = sentence(steps, n)
        ratio, u = map(float, re.search(r"is (\S+);<br>u = (\S+)", words).groups())
        assert ("is kept" in words) == (u < ratio) == under[n - 1]
        marks = [p for p in ElementTree.fromstring(draw(n)).iter("path") if "m-" in p.get("d")]
        for colour, chosen in [(BLUE, under[:n]), (FAILURE["color"], ~under[:n])]:
            drawn = sum(p.get("d").count("M") for p in marks if p.get("stroke") == colour)
            assert drawn == chosen.sum() + 1  # and one in the legend


def test_the_strip_keeps_just_the_points_under_the_target(monkeypatch):
    all_axes = Figure().subplots(1, 4)
    monkeypatch.setitem(
        figures.first_steps.__globals__, "panels", contextmanager(lambda *_, **__: iter([all_axes]))
    )
    figures.first_steps(rejection())
    for axes in all_axes:
        target, *_, point = axes.lines
        x, height = point.get_xydata()[0]
        under = height < np.interp(x, *target.get_data())
        assert point.get_label() == ("kept" if under else "rejected")
        assert axes.get_title().endswith("accept" if under else "reject")
    assert {axes.lines[-1].get_label() for axes in all_axes} == {"kept", "rejected"}


def test_a_close_call_is_given_more_digits():
    steps = replace(rejection(1), u=np.array([0.4312]), ratio=np.array([0.4314]))
    assert steps.comparison(0) == ("0.4312", "0.4314")


@pytest.mark.parametrize(
    "record, must_show",
    [
        (lambda: rejection(1), [1, 3]),
        (lambda: record_rejection(NORMAL, stats.cauchy(), 0.5, rng=1), [-3, 3]),
        (lambda: record_rejection(Tail(6).log_target, *Tail(6).normal_envelope(), rng=1), [0, 6.5]),
        (lambda: walk(Tail(6).log_target, 6.5, 1e-6), [6, 6.7]),
        (lambda: walk(Tail(6).log_target, 6.5, 1e4), [6, 6.7]),
        (lambda: walk(lambda x: NORMAL(x) - 1e6, 50, 20), [-3, 50]),
        (lambda: walk(stats.norm(1e3, 1e-3).logpdf, 1e3, 1e-3), [999.997, 1000.003]),
        (lambda: walk(stats.beta(0.5, 0.5).logpdf, 0.5, 0.3), [0.01, 0.99]),
        (lambda: walk(two_peaks, 5, 0.5), [-7, 7]),
        (lambda: walk(TILTED.logpdf, (-2.5, 2.5), 1e3), [-3, 3]),
        (lambda: walk(lambda x: np.log((x**2).sum(axis=1) < 1), (0, 0), 0.5), [-1, 1]),
    ],
)
def test_an_awkward_run_is_framed_and_drawn(record, must_show):
    steps = record()
    low, high = steps.scene.limits[0]
    assert low <= must_show[0] and must_show[1] <= high and high - low < 5 * np.ptp(must_show)
    figures.first_steps(steps)
    for n in (0, 1, len(steps.u)):
        assert not re.search("nan|inf", picture(steps)(n) + sentence(steps, n))


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: record_rejection(Tail(1).log_target, Q, LOG_C - 1, rng=1), "log_c is .* must"),
        (lambda: record_rejection(TILTED.logpdf, TILTED, 0), "single numbers"),
        (lambda: record_rejection(NORMAL, NORMAL, 0), "proposal must be"),
        (lambda: record_rejection(lambda x: x - np.inf, Q, 0), "no peak"),
        (lambda: walk(lambda x: x**2, 0, 1), "no peak"),
        (lambda: walk(Tail(6).log_target, 5, 1), "zero at the start"),
        (lambda: walk(NORMAL, (0, 0, 0), 1), "a number, or a pair"),
        (lambda: walk(NORMAL, (0, 0), 1), "several numbers a point"),
        (lambda: walk(lambda x: -np.sum(x**2), (1, 0), 1), "for each"),
        (lambda: walk(np.log, 1, 5), "NaN"),
        (lambda: walk(NORMAL, 0, 0), "step_size must be positive"),
        (lambda: rejection(5001), "at most 5,000"),
        (lambda: play([1, 2]), "record_rejection or"),
        (lambda: figures.first_steps(None), "record_rejection or"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_buttons_move_one_step_and_stop_at_the_ends(monkeypatch):
    shown, steps = [], rejection(2)
    monkeypatch.setattr(players, "display", shown.append)
    play(steps)
    controls, screen = shown[0].children
    back, forward = controls.children[:2]
    for button, n in [(back, 0), (forward, 1), (forward, 2), (forward, 2), (back, 1)]:
        button.click()
        assert sentence(steps, n) in screen.value


def test_without_ipywidgets_each_widget_says_so():
    code = (
        "import sys; sys.modules['ipywidgets'] = None\n"
        "from helpers.course import play, record_metropolis, slider\n"
        "play(record_metropolis(lambda x: -x * x, 0, 1)); slider(print, 'n', [1, 2], 2)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).splitlines() == [
        "This player needs the ipywidgets package, which is not installed.",
        "This slider needs the ipywidgets package, which is not installed.",
        "2",
    ]


def test_a_discrete_proposal_is_not_drawn_as_a_curve():
    with pytest.raises(ValueError, match="continuous"):
        record_rejection(stats.binom(10, 0.3).logpmf, stats.randint(0, 11), 2)
