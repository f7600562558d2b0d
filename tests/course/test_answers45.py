"""The keys of notebooks 4 and 5, and the mistakes that their checks name."""

import numpy as np
import pytest
from scipy import optimize, special, stats

from helpers import Estimate
from helpers.course import examples
from helpers.course.checks import EXERCISES, PROBLEMS
from helpers.course.checks.marking import mark
from tests.course.solutions import CORRECT


def test_the_weights_variance_turns_finite_where_the_key_says():
    model, far_left = examples.OneObservation(), np.array([-1000.0, -2000.0])

    def growth(variance):
        log_q = stats.norm(-0.3, np.sqrt(variance)).logpdf(far_left)
        near, far = 2 * model.log_joint(far_left) - log_q
        return far - near

    threshold = optimize.brentq(growth, 0.1, 5)
    assert PROBLEMS["4.7"].mark(threshold).passed
    assert not PROBLEMS["4.7"].mark(threshold + 0.01).passed
    assert not PROBLEMS["4.7"].mark(threshold - 0.01).passed


@pytest.mark.parametrize("task", ["4.4", "5.4"])
def test_a_count_that_is_a_tenth_out_is_refused(task):
    (part,) = PROBLEMS[task].parts.values()
    assert PROBLEMS[task].mark(part.value).passed
    assert not PROBLEMS[task].mark(0.9 * part.value).passed
    assert not PROBLEMS[task].mark(1.1 * part.value).passed


def test_entries_of_an_estimate_are_read_as_their_values():
    values = [part.value for part in PROBLEMS["5.11"].parts.values()]
    points = Estimate(np.array(values), np.full(3, 0.003))
    assert PROBLEMS["5.11"].mark([points[0], points[1], points[2]]).passed


def test_a_prediction_from_the_lessons_model_is_named():
    def predict(w, x, log_likelihood, log_prior):
        return special.softmax(examples.ORings().log_likelihood(w)) @ special.expit(w @ x)

    assert "never calls its argument `log_likelihood`" in mark(EXERCISES["4d"], predict).message


@pytest.mark.parametrize("fixed", [examples.Tail(6).log_target_at, lambda x: -x * x / 2])
def test_a_walk_on_a_fixed_target_is_named(fixed):
    def walk(log_target, start, n_steps, step_size, rng):
        return CORRECT["5a"](fixed, start, n_steps, step_size, rng)

    assert "never calls its argument `log_target`" in mark(EXERCISES["5a"], walk).message
