"""Notebook 2's checks, against independent calculations."""

import numpy as np
import pytest
from scipy import stats

from helpers.course.checks import PROBLEMS

DIE = stats.randint(1, 7)


def test_the_standard_error_of_25_dice():
    assert PROBLEMS["2.8"].mark(DIE.std() / 5).passed
    assert PROBLEMS["2.8"].mark(0.34).passed


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (DIE.std(), "spread of one roll"),
        (DIE.var() / 25, "variance of the average"),
        (DIE.std() / 25, "divided σ by S"),
        (DIE.var() / 5, "σ² where σ belongs"),
        (DIE.moment(2) ** 0.5 / 5, "subtracted"),
        (np.std(range(1, 7), ddof=1) / 5, "each face"),
    ],
)
def test_each_slip_with_the_dice_is_named(answer, words):
    assert words in PROBLEMS["2.8"].parts[""].reply(round(answer, 3)).text


def test_the_bound_and_its_slips():
    q, likelihood = stats.norm(-0.5, 0.5), -0.087
    prior = q.expect(stats.norm.logpdf)
    bound = likelihood + prior + q.entropy()
    assert PROBLEMS["2.6"].mark([bound, -0.37 - bound]).passed
    slips = {
        "entropy's sign": bound - 2 * q.entropy(),
        "prior is missing": bound - prior,
        "a constant": bound - stats.norm.logpdf(0),
        "at the mean of q": bound - prior + stats.norm.logpdf(q.mean()),
        "about the entropy": bound - q.entropy(),
    }
    for words, answer in slips.items():
        assert words in PROBLEMS["2.6"].parts["bound"].reply(answer).text
