"""What the "show that" questions claim, read from their text and checked by another route."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy import integrate, linalg, special, stats

from helpers.course.lessons import LessonError
from helpers.course.questions import kinds
from helpers.course.written import written_kinds
from tests.course.practising import printed

SEEDS = range(12)


def claims(name, pattern):
    (kind,) = [kind for kind in written_kinds() if kind.name == name]
    return [printed(pattern, kind.draw(seed)) for seed in SEEDS]


def test_each_notebook_has_two_of_each_style_on_its_main_path():
    counts = Counter((k.notebook, k.style) for k in written_kinds() if not k.further)
    assert all(counts[n, style] >= 2 for n in kinds() for style in ("show that", "explain"))


def test_they_vary_and_stay_out_of_practice():
    practised = {kind.name for group in kinds().values() for kind in group}
    for kind in written_kinds():
        assert kind.name not in practised
        assert len({kind.draw(seed).text for seed in SEEDS}) > 1


def test_steps_that_do_not_add_up_are_refused():
    with pytest.raises(LessonError, match=r"written1\.py.*99 marks"):
        replace(written_kinds()[0], marks=99).draw(0)


def test_sigmoid():
    pattern = r"is # times.*by #\..*1 \+ # e\^\{#\}"
    for odds, gap, factor, power in claims("sigmoid from bayes rule", pattern):
        joint = np.array([np.exp(gap), odds])
        assert joint[0] / joint.sum() == pytest.approx(1 / (1 + factor * np.exp(power)))


def test_bounds_on_log_sum_exp_are_tight():
    pattern = r"are # models.*is \$#\$.*\$# \\le L \\le # \+ \\log #"
    for K, top, low, high, inside in claims("bounds on log sum exp", pattern):
        assert special.logsumexp([top] * int(K)) == pytest.approx(high + np.log(inside))
        assert special.logsumexp([top] + [top - 99] * int(K - 1)) == pytest.approx(low)


def test_standard_error_of_a_uniform():
    for end, top, bottom in claims("variance of an average", r"\[0, #\].*\$#/\\sqrt\{# S"):
        assert stats.uniform(0, end).std() == pytest.approx(top / bottom**0.5)


def test_cost_of_a_rare_event():
    for one_in, per_cent, S in claims("cost of a rare event", r"1/#\$.*most #%.*least #"):
        count = stats.binom(S, 1 / one_in)
        assert count.std() / count.mean() == pytest.approx(per_cent / 100)


def test_best_acceptance_rate():
    pattern = r"x\^#\$ on \$\[0, #\].*is \$1/#"
    for power, end, one_in in claims("kept proposals follow the target", pattern):
        heights = np.linspace(0, end, 100_001) ** power
        assert heights.mean() / heights.max() == pytest.approx(1 / one_in, rel=1e-3)


def test_inverse_cdf():
    pattern = r"x\^#\$ on \$\[0, #\].*x = #\\, u\^\{1/#"
    u = np.linspace(0.1, 0.9, 5)
    for power, end, factor, root in claims("why inverting a cdf works", pattern):
        assert stats.powerlaw(power + 1, scale=end).ppf(u) == pytest.approx(
            factor * u ** (1 / root)
        )


def test_tail_probabilities():
    for t, per_million in claims("why rejection fails far out", r"t = #\$.*average, # in"):
        assert 1e6 * stats.norm.sf(t) == pytest.approx(per_million, rel=0.02)


def test_heavy_tails_have_a_mean_and_no_variance():
    for (power,) in claims("why a heavy tail spoils the bar", r"x\^\{-#\}"):
        assert np.isfinite(stats.pareto(power - 1).stats("mv")).tolist() == [True, False]


def test_weights_under_a_shifted_normal():
    x = np.arange(4)
    for mean, slope in claims("where the weights come from", r"mean # and.*e\^\{#x\}"):
        assert np.diff(-(x**2) / 2 - stats.norm(mean).logpdf(x)) == pytest.approx(slope)


def test_variance_of_exponential_weights():
    def squared_weight_times_q(x, rate, lam):
        return np.exp(-2 * rate * x - stats.expon.logpdf(x, scale=1 / lam))

    pattern = r"e\^\{-#x\}.*lambda \(# - .*lambda = #\$"
    for rate, limit, best in claims("variance of exponential weights", pattern)[:4]:
        for lam in 1.5 * best, best:
            moment, _ = integrate.quad(squared_weight_times_q, 0, np.inf, args=(rate, lam))
            assert moment == pytest.approx(1 / (lam * (limit - lam)))
        assert moment == pytest.approx(1 / rate**2)


def test_detailed_balance():
    def T(x, y):
        return stats.norm.pdf(y, x) * min(1, stats.norm.pdf(y) / stats.norm.pdf(x))

    for x, y, power in claims("metropolis has detailed balance", r"T\(# \\to #\) = e\^\{#\}"):
        assert T(x, y) / T(y, x) == pytest.approx(np.exp(power))


def test_worth_of_a_chain():
    S = 1500
    for rho, tau in claims("variance of a chains average", r"= #\^k.*about \$S/#"):
        variance = linalg.toeplitz(rho ** np.arange(S)).mean()
        assert 1 / variance == pytest.approx(S / tau, rel=tau / S)
