"""What a check says of each kind of slip, whichever exercise it is made in."""

import itertools
import math
import signal
import sys
import threading
import time

import numpy as np
import pytest
from scipy import special, stats

from helpers.course import check
from helpers.course.checks import EXERCISES, running
from helpers.course.checks.marking import Case, mark
from helpers.course.checks.reviews import Exact
from helpers.errorbars import Estimate
from tests.course.solutions import CORRECT, walk


def said(exercise, function):
    return mark(EXERCISES[exercise], function).message


NEW = Exact(
    lambda x, c: np.mean(x) * c**2 + 1,
    cases=[
        *(Case(x=np.arange(1.0, n), c=c) for n, c in [(4, 0.3), (6, 0.7), (9, 1.3)]),
        Case(x=np.full(2, 1e3), c=1.0, if_failed="It fails on large numbers."),
    ],
)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda truth, x, c: -truth, "minus the right value"),
        (lambda truth, x, c: np.exp(truth), "exponential of the right value"),
        (lambda truth, x, c: np.log(truth), "log of the right value"),
        (lambda truth, x, c: truth**2, "square of the right value"),
        (lambda truth, x, c: 100 * truth, "percentage"),
        (lambda truth, x, c: 3 * truth, "always 3 times"),
        (lambda truth, x, c: truth - 0.25, "too low by 0.25"),
        (lambda truth, x, c: truth * len(x), "too large by a factor of len(x)"),
        (lambda truth, x, c: round(truth, 2), "rounded"),
        (lambda truth, x, c: np.mean(x) * c**4 + 1, "square of `c`"),
        (lambda truth, x, c: np.mean(x) + 1, "ignores `c`"),
        (lambda truth, x, c: truth + 0 * np.exp(x).sum(), "fails on large numbers"),
        (lambda truth, x, c: x.fill(0) or truth, "changes its input `x`"),
        (lambda truth, x, c: truth + np.sin(9 * c), "not what was expected"),
        (lambda truth, x, c: -truth if c < 0.5 else truth, "On 2 of the trials it is right"),
    ],
)
def test_relations_need_no_list(change, words):
    verdict = mark(NEW, lambda x, c: change(NEW.solutions[0](x, c), x, c))
    assert not verdict.passed
    assert words in verdict.message


def squares_in_place(samples):
    samples **= 2
    return samples.mean(), stats.sem(samples)


def bound_of_multiplied_logs(log_likelihood, log_prior, mean, variance, n, rng):
    q = stats.norm(mean, variance**0.5)
    w = q.rvs(n, rng)
    return np.mean(log_likelihood(w) * log_prior(w)) + q.entropy()


def walk_with(accepts, retries=False):
    def sampler(log_target, x, n_steps, step_size, rng):
        states = []
        for _ in range(n_steps):
            proposed = rng.normal(x, step_size)
            while retries and log_target(proposed) == -np.inf:
                proposed = rng.normal(x, step_size)
            if accepts(rng.random(), log_target(proposed), log_target(x)):
                x = proposed
            states.append(x)
        return states

    return sampler


def own_logsumexp(a):
    return a.max() + np.log(np.exp(a - a.max()).sum())


borrowed = special.logsumexp


@pytest.mark.parametrize(
    ("exercise", "function", "words"),
    [
        ("1a", special.logsumexp, "Build it yourself"),
        ("1a", lambda a: borrowed(a), "Build it yourself"),
        ("1a", lambda a: np.logaddexp.reduce(a), "Build it yourself"),
        ("1a", lambda a: own_logsumexp(a), "correct"),
        ("2a", lambda x: (stats.sem(x), x.mean()), "wrong order"),
        ("2a", lambda x: (x.mean(), 2 * stats.sem(x)), "first result is right, but the second is"),
        ("2a", lambda x: CORRECT["2a"](np.arange(5.0)), "ignores `samples`"),
        ("2b", squares_in_place, "changes its input `samples`"),
        ("2d", bound_of_multiplied_logs, "multiplied two logs"),
        ("3a", lambda t, n, _: CORRECT["3a"](t, n, np.random.default_rng(1)), "Every run gives"),
        (
            "3a",
            lambda t, n, _: CORRECT["3a"](t, n, np.random),
            "correct. It passed all 4 trials.\nIt",
        ),
        ("3b", lambda p, q, c, u: np.log(u) < p - c + q, "-log_q in place of `log_q`"),
        ("4a", lambda *given: CORRECT["4a"](*given)[::-1], "wrong order"),
        ("5a", walk_with(lambda u, new, old: u < np.exp(new) / np.exp(old)), "underflows"),
        ("5a", walk_with(lambda u, new, old: np.log(u) < new - old, True), "Proposing again"),
        ("5a", walk_with(lambda u, new, old: u < np.divide(new, old)), "divide one log"),
        ("5a", walk_with(lambda u, new, old: np.log(u) < old - new), "upside down"),
        ("5a", walk_with(lambda u, new, old: np.log(u) < 2 * (new - old)), "Your test accepts"),
        ("5b", lambda c: CORRECT["5b"](c) * (len(c) - 1) / len(c), "number of states"),
        ("5b", 0.124, "rerun the `def` cell"),
        ("5c", lambda chains: FROM_ABOVE, "Run All Above"),  # noqa: F821
    ],
)
def test_slips_in_the_course(exercise, function, words):
    assert words in said(exercise, function)


def log_sum_exp(a):
    raise NotImplementedError


def test_an_unfinished_helper_is_named(capsys):
    check("1b", lambda a, b: a + b - log_sum_exp(a + b))
    assert "finish Exercise 1a" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("exercise", "function", "figure"),
    [
        ("3c", lambda t, rate, n, rng: (t + rng.exponential(rate, n), 0.0), "histogram"),
        ("5a", lambda *given: walk(*given, slip="never refreshed"), "histogram"),
        ("5a", lambda *given: walk(*given, slip="never refreshed"), "against the step number"),
    ],
)
def test_a_wrong_sampler_is_shown(exercise, function, figure, capsys):
    check(exercise, function)
    assert figure in capsys.readouterr().out


def test_an_endless_loop_that_prints_is_stopped_and_bounded(monkeypatch, capsys):
    def endless(a):
        while True:
            print(a)

    monkeypatch.setattr(running, "TIME_LIMIT", 0.05)
    check("1a", endless)
    printed = capsys.readouterr().out
    assert "Does every loop come to an end?" in printed
    assert len(printed) < 1000


def test_slow_is_told_from_endless(monkeypatch):
    def stops_at_10_000(t, n, rng):
        if n == 10_000:
            raise TimeoutError
        return CORRECT["3a"](t, n, rng)

    for seconds, words in [(2.0, "too slow"), (0.001, "every loop")]:
        monkeypatch.setattr(running, "perf_counter", itertools.count(step=seconds).__next__)
        assert words in said("3a", stops_at_10_000)


def test_checks_work_where_threads_cannot_start(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert said("1a", own_logsumexp).startswith("correct")


@pytest.mark.parametrize(
    ("exercise", "function", "words"),
    [
        ("2d", lambda *given: CORRECT["2d"](*given[:4], 5000, given[5]), "ignores `n_samples`"),
        ("4c", lambda logs: 1 / special.softmax(logs).sum() ** 2, "always 1"),
        ("5a", lambda f, _, *rest: walk(f, 6.5, *rest), "ignores `start`"),
    ],
)
def test_an_ignored_argument_is_named_only_when_it_is_the_cause(exercise, function, words):
    assert words in said(exercise, function)


@pytest.mark.parametrize(
    ("solution", "case"),
    [
        (lambda x, how: getattr(np, how)(x), Case(x=np.array([1.0, 4]), how="mean")),
        (lambda x, rows: x[rows], Case(x=np.array([1.0, 4, 9]), rows=np.array([2, 0]))),
        (lambda x, k: x[k], Case(x=np.array([1.0, 4, 9]), k=1)),
        (lambda x: 1 / (math.exp(x) - 1), Case(x=30.0)),
        (lambda x: 2 * x, Case(x=3.0, if_failed="Is it doubled?")),
    ],
    ids=["text", "indices", "an index", "overflow", "only extreme cases"],
)
def test_a_lecturers_exercise_may_have_any_inputs(solution, case):
    entry = Exact(solution, mistakes={}, cases=[case])
    assert mark(entry, solution).passed
    assert not mark(entry, lambda *inputs: solution(*inputs) + 1).passed


def test_a_symptom_can_be_seen_in_the_case_shown():
    def logged_twice(peak, h):
        return peak + len(h) / 2 * np.log(2 * np.pi) - np.log(np.linalg.slogdet(h)[1]) / 2

    message = said("1c", logged_twice)
    assert "holds NaN" in message
    assert "returned: nan" in message
    message = said("1b", lambda a, b: np.resize(a - b, 3))
    assert "shape (3,), where an array of shape (2,)" in message
    assert "log_likelihoods=[-3.5, -0.5]" in message


@pytest.mark.parametrize(
    ("helper", "posterior", "is_blamed"),
    [
        ("np.log(np.exp(a - a.max()).sum())", "a + b - log_sum_exp(a + b)", True),
        ("np.log(np.exp(a).sum())", "normalise(a + b)", True),
        ("a.nothing", "normalise(a + b)", True),
        ("own_logsumexp(a)", "normalise(a)", False),
        ("special.logsumexp(a)", "normalise(a)", False),
        ("a.max()", "a + b", False),
    ],
)
def test_a_wrong_earlier_answer_is_pointed_to(helper, posterior, is_blamed, capsys):
    names = {"np": np, "special": special, "own_logsumexp": own_logsumexp}
    exec(f"log_sum_exp = lambda a: {helper}\nnormalise = lambda a: a - log_sum_exp(a)", names)
    check("1b", eval(f"lambda a, b: {posterior}", names))
    assert ("finish Exercise 1a" in capsys.readouterr().out) == is_blamed


@pytest.mark.parametrize(
    ("fit", "words"),
    [
        (lambda f, g, w, v: np.mean(f(w) + g(w.mean())), "prior was evaluated at only one"),
        (lambda f, g, w, v: np.mean(f(w) + g(w[0])), "prior was evaluated at only one"),
        (lambda f, g, w, v: np.mean(f(w) + g(w)[0]), "not right yet"),
        (lambda f, g, w, v: np.median(f(w) + g(w)), "median"),
        (lambda f, g, w, v: np.mean(f(w)) + np.median(g(w)), "median"),
        (lambda f, g, w, v: np.mean(f(w) + g(v)), "correct"),
    ],
)
@pytest.mark.parametrize("is_sampled", [False, True])
def test_near_misses_of_the_bound_fail_but_fresh_draws_pass(fit, words, is_sampled):
    def bound(f, g, mean, variance, n, rng):
        q = stats.norm(mean, variance**0.5)
        w, v, fresh = q.rvs((3, n), rng)
        entropy = -q.logpdf(fresh).mean() if is_sampled and words != "median" else q.entropy()
        return fit(f, g, w, v) + entropy

    assert words in said("2d", bound)


@pytest.mark.parametrize(
    ("exercise", "function", "words", "not_said"),
    [
        ("3b", lambda p, q, c, u: np.log(u) < q + c - p, "Everything is accepted", "logs"),
        ("3b", lambda p, q, c, u: np.log(u) < q - p - c, "upside down", "logs"),
        ("3b", lambda p, q, c, u: np.log(u) < p - q - c + 0.1, "differs:  first at [", "logs"),
        ("5a", walk_with(lambda u, new, old: False), "Every state is the same", "`step_size`"),
        ("5a", lambda f, x, n, *_: np.full(n, x), "never calls", "ignores"),
        ("5a", lambda f, x, *_: f - f(x), "'function' and 'float'", "Spy"),
        ("5a", lambda f, x, *_: f[x], "'function' object", "Spy"),
        ("5a", lambda f, x, *_: f(x, x), "log_target() takes 1 ", "Spy"),
        ("5b", lambda c: np.mean(~np.isclose(c[1:], c[:-1])), "4, 4.000000001]", "not what"),
        ("5c", lambda c: Estimate(*CORRECT["5c"](c)), "`.value` and `.std_err`", "a Estimate"),
    ],
)
def test_only_what_was_seen_is_said_and_in_the_students_words(exercise, function, words, not_said):
    message = said(exercise, function)
    assert words in message
    assert not_said not in message.splitlines()[1]


@pytest.mark.parametrize("handler", [signal.default_int_handler, signal.SIG_IGN, signal.SIG_DFL])
def test_a_loop_that_swallows_errors_is_stopped_whatever_the_kernel_does(handler, monkeypatch):
    def stubborn(a):
        for _ in range(300):  # endless enough, and a failure does not hang the tests
            try:  # noqa: SIM105
                time.sleep(0.01)
            except:  # noqa: E722
                pass

    monkeypatch.setattr(running, "TIME_LIMIT", 0.05)
    usual, tracer = signal.signal(signal.SIGINT, handler), sys.gettrace()
    try:
        assert "Does every loop come to an end?" in said("1a", stubborn)
        assert (signal.getsignal(signal.SIGINT), sys.gettrace()) == (handler, tracer)
    finally:
        signal.signal(signal.SIGINT, usual)


def test_the_students_own_stop_button_still_works():
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            said("1a", lambda a: signal.raise_signal(signal.SIGINT))
    finally:
        signal.signal(signal.SIGINT, usual)
