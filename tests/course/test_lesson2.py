"""Notebook 2's checks and figures, against independent calculations. Its keys test the numbers."""

import numpy as np
import pytest
from scipy import optimize, stats

from helpers import fit_variational
from helpers.course import examples, figures
from helpers.course.checks import PROBLEMS
from helpers.course.figures import style
from helpers.course.lessons.checks.notebook2 import bars_that_miss

LOPSIDED = stats.gumbel_r(3, 2)


@pytest.mark.parametrize("class_size", [30, 100, 120, 200, 1000])
@pytest.mark.parametrize(("reach", "rough_share"), [(1, 0.32), (2, 0.05)])
def test_a_class_of_any_size_is_marked_by_its_own_count(class_size, reach, rough_share):
    part = bars_that_miss(class_size, reach, rough_share)
    exact = class_size * stats.chi2(1).sf(reach**2)
    rough = class_size * rough_share
    for answer in exact, round(exact), rough, round(rough):
        assert part.reply(answer).status == "right"
    for answer in round(exact) - 1, round(rough) + 1:
        assert part.reply(answer).status != "right"
    assert "contain the truth" in part.reply(round(class_size - exact)).text
    assert f"out of {class_size}?" in part.reply(rough_share).text


def integrated_cost(m, V):
    w = np.linspace(-15, 70, 8501)
    return -np.average(stats.norm.logpdf(w, m, np.sqrt(V)), weights=LOPSIDED.pdf(w))


@pytest.mark.parametrize(("m", "V"), [(0, 1), (5, 0.3), (-2, 9)])
def test_the_cost_holds_for_a_posterior_that_is_not_gaussian(m, V):
    formula = PROBLEMS["2.9-cost"].parts[""].value
    assert formula(m, V, LOPSIDED.mean(), LOPSIDED.std()) == pytest.approx(integrated_cost(m, V))


def test_the_matched_curve_is_the_gaussian_that_an_optimiser_finds(monkeypatch):
    shown = []
    monkeypatch.setattr(style, "show_with_caption", lambda figure, _: shown.append(figure))
    exact = examples.Grid(LOPSIDED.logpdf, (np.linspace(-15, 70, 8501),))
    figures.both_directions({"lopsided": (exact, fit_variational(LOPSIDED.logpdf, 3.0, rng=0))})
    (curve,) = [line for line in shown[0].axes[0].lines if "KL(p‖q)" in line.get_label()]

    best = optimize.minimize(lambda x: integrated_cost(x[0], np.exp(x[1])), [0, 0]).x
    w, heights = curve.get_data()
    assert heights == pytest.approx(stats.norm.pdf(w, best[0], np.exp(best[1] / 2)), abs=1e-4)
