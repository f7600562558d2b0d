"""Notebook 2's practice questions, each solved from its printed numbers by another route."""

import re
from unittest.mock import Mock

import numpy as np
from pytest import approx
from scipy import optimize, stats

from helpers import errorbar_str, estimate_mean
from tests.course.practising import draw_on, listed_code, mended_line, printed, questions


def samples_with(mean, sd, size):
    """Numbers with exactly this mean and sample standard deviation."""
    return mean + sd * stats.zscore(np.arange(int(size)), ddof=1)


def test_standard_error_from_sums():
    for q in questions("standard error from sums"):
        S, *sums = printed(r"S = #.*x = #.*x\^2 = #.*x\^3 = #.*x\^4 = #", q)
        total, squares = (sums[1], sums[3]) if "E[x^2]" in q.text else sums[:2]
        shape = np.arange(S) - (S - 1) / 2
        terms = total / S + shape * np.sqrt((squares - total**2 / S) / (shape @ shape))
        assert [terms.sum(), terms @ terms] == approx([total, squares])
        assert q.value == approx(estimate_mean(terms).std_err)


def test_samples_for_an_accuracy():
    def excess(more, S, sd, reach):
        return 2 * sd / np.sqrt(S + more) - reach

    for q in questions("samples for an accuracy"):
        S, error, reach = printed("from # independent.*error of #.*only # either", q)
        more = optimize.brentq(excess, 0, 1e9, args=(S, error * np.sqrt(S), reach))
        cost = printed("takes # seconds", q)[0] / S if "seconds" in q.text else 1
        assert q.value == approx(more * cost)


def test_bars_that_miss_in_a_figure():
    axes = Mock()
    asked = questions("bars that miss in a figure")
    for q in asked:
        n, S, mean, sd, reach = printed("of # .*averages # .*mean # .*deviation #.*reaches #", q)
        draw_on(axes, q)
        _, estimates, drawn = axes.errorbar.call_args.args
        assert (len(estimates), drawn, axes.axhline.call_args.args) == (n, reach, (mean,))
        clearance = abs(estimates - mean) - reach
        assert q.value["seen"] == np.sum(clearance > 0)
        assert abs(clearance).min() > 0.02 * (np.ptp(estimates) + 2 * reach)
        miss = 2 * stats.norm.cdf(mean - reach, mean, sd / np.sqrt(S))
        assert q.value["expected"] == approx(n * miss, rel=1e-3)
        assert rf"\Phi({reach * np.sqrt(S) / sd:.1f}) = {1 - miss / 2:.4f}" in q.text


def test_rare_event_relative_error():
    for q in questions("rare event relative error"):
        odds, S = printed("1 in #.*fraction of #", q)
        assert q.value["chance"] == approx(stats.binom.pmf(0, S, 1 / odds))
        if "ratio" in q.value:
            trials, wanted = S, q.value["ratio"]
        else:
            trials, wanted = round(q.value["samples"]), printed("make it #%", q)[0] / 100
        mean, variance = stats.binom.stats(trials, 1 / odds)
        assert np.sqrt(variance) / mean == approx(wanted, rel=2e-4)


def test_whether_two_estimates_disagree():
    noise = np.random.default_rng(0).standard_normal((2, 100_000))
    for q in questions("whether two estimates disagree"):
        a, first, b, second = printed("report # ± # and # ± #", q)
        k = 2 if "is two standard" in q.text else 1
        distance = abs(a - b) / np.std(first / k * noise[0] - second / k * noise[1])
        assert q.value["distance"] == approx(distance, rel=4 / np.sqrt(2 * noise.shape[1]))
        assert q.value["disagree"] == ("yes" if distance > 2 else "no")


def test_reporting_to_the_right_figures():
    for q in questions("reporting to the right figures"):
        S, mean, variance = printed("from # independent.*mean, #, and their variance, #", q)
        error = stats.sem(samples_with(mean, np.sqrt(variance), 100)) * np.sqrt(100 / S)
        assert q.value["error"] == approx(error)
        options = dict(re.findall(r"\(([A-E])\) ([\d.]+)", q.text))
        assert options[q.value["report"]] == errorbar_str(mean, error).split()[0]


def test_faulty_line_in_an_error_bar():
    def run(lines, x):
        space = {"np": np}
        exec("\n".join(lines), space)
        with np.errstate(invalid="ignore"):
            return space["error_bar"](np.array(x))

    places = set()
    for q in questions("faulty line in an error bar"):
        power, k, *x = printed(r"E\[x\^#\].*reaches # standard.*samples #, #, #, #", q)
        lines = listed_code(q)
        estimate = estimate_mean(np.array(x) ** power)
        ends = estimate.value + k * estimate.std_err * np.array([-1, 1])
        assert run(lines, x) != approx(ends)
        lines[q.value["line"] - 1] = "    " + mended_line(q)
        assert run(lines, x) == approx(ends)
        assert q.value["upper"] == approx(ends[1])
        places.add(q.value["line"])
    assert len(places) >= 8
