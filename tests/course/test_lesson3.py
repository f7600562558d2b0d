"""Notebook 3's problems and quoted values, against independent calculations."""

import numpy as np
import pytest
from scipy import integrate, stats

from helpers.course.checks import PROBLEMS


def test_the_inverse_cdf_is_that_of_a_stretched_beta():
    assert PROBLEMS["3.7"].mark(lambda u: stats.beta(3, 1, scale=2).ppf(u)).passed
    assert not PROBLEMS["3.7"].mark(lambda u: stats.beta(3, 1).ppf(u)).passed


def test_the_box_has_the_constant_and_rate_that_a_grid_gives():
    x, q = np.linspace(0, 3, 3001), stats.uniform(0, 3)
    quotient = x * (3 - x) / q.pdf(x)
    assert PROBLEMS["3.8"].mark([quotient.max(), quotient.mean() / quotient.max()]).passed
    assert PROBLEMS["3.8"].mark([6.8, 0.67]).passed


@pytest.mark.parametrize("task", ["3.4", "3.7", "3.8"])
def test_each_likely_mistake_gets_its_own_reply(task):
    for part in PROBLEMS[task].parts.values():
        for key, value in part.replies.items():
            text, mistakes = (key, value) if isinstance(key, str) else (value, [key])
            assert {part.reply(mistake) for mistake in mistakes} == {("wrong", text)}


def test_an_exponential_of_rate_7_accepts_69_percent_beyond_6():
    x = np.linspace(6, 12, 6001)
    c = np.max(np.exp(-x * x / 2) / stats.expon(6, 1 / 7).pdf(x))
    assert integrate.simpson(np.exp(-x * x / 2), x=x) / c == pytest.approx(0.69, abs=0.005)
