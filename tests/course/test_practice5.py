"""The practice on Metropolis, solved again from the questions as they are printed."""

import re
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from tests.course.practising import draw_on, listed_code, mended_line, printed, questions


def accepted_share(ratio):
    """The share of an even grid of uniform draws that lie below the ratio."""
    return np.mean((np.arange(20_000) + 0.5) / 20_000 < ratio)


def target_in(q):
    if "lvert" in q.text:
        return lambda x: stats.laplace.pdf(x, scale=1 / printed(r"exp\(-# ", q)[0])
    if "exp" in q.text:
        return lambda x: stats.norm.pdf(x, scale=np.sqrt(printed(r"x\^2 / #", q)[0] / 2))
    return lambda x: stats.t.pdf(x, 3, scale=np.sqrt(printed(r"\(# \+ x", q)[0] / 3))


def test_steps_by_hand():
    for q in questions("metropolis steps by hand"):
        p, (x, step) = target_in(q), printed(r"starts at \$x = #.*?x \+ # z", q)
        pairs = np.reshape(printed(", ".join([r"\$\(#, #\)\$"] * 4), q), (4, 2))
        assert q.value["probability"] == pytest.approx(p(x + step * pairs[0, 0]) / p(x))
        states = []
        for z, u in pairs:
            here, there = p([x, x + step * z])
            x += step * z * (u * here < there)
            states.append(x)
        assert q.value["average"] == pytest.approx(np.mean(states))


def test_the_hastings_probability_balances_the_flows():
    for q in questions("hastings corrected acceptance"):
        a, b, x, new = printed(r"x\^# \\exp\(-# x.*is at # and proposes #", q)
        ends = np.array([x, new])
        if "with rate" in q.text:
            proposing = stats.expon.pdf(ends[::-1], scale=1 / printed("rate #", q)[0])
        elif "uniformly" in q.text:
            proposing = stats.uniform.pdf(ends[::-1], 0, 2 * ends)
        else:
            proposing = stats.expon.pdf(ends[::-1], scale=ends)
        out, back = stats.gamma.pdf(ends, a + 1, scale=1 / b) * proposing
        assert "not symmetric" in q.text
        assert q.value < 1
        assert out * q.value == pytest.approx(back)


def test_three_states_by_simulation():
    rng, n = np.random.default_rng(0), 4000
    for q in questions("three state metropolis chain"):
        weights = np.array(printed("probabilities #, # and #", q))
        start = "ABC".index(re.search(r"now at (\w)", q.text)[1])
        path = [np.full(n, start)]
        for _ in range(12 if "rate" in q.value else 2):
            x = path[-1]
            new = (x + rng.integers(1, 3, n)) % 3
            path.append(np.where(rng.random(n) * weights[x] < weights[new], new, x))
        found = {"stay": path[1] == start, "rate": path[-1] != path[-2]}
        if end := re.search(r"at (\w) two steps", q.text):
            found["later"] = path[2] == "ABC".index(end[1])
        for name, p in q.value.items():
            assert abs(found[name].mean() - p) < 4.5 * np.sqrt(p * (1 - p) / n)


def test_autocorrelations_by_adding_every_covariance():
    for q in questions("chain worth from autocorrelations"):
        (sd,) = printed("deviation is #", q)
        if "^k" in q.text:
            rhos = printed(r"\$#\^k", q)[0] ** np.arange(1, 500)
        else:
            rhos = np.array(printed("correlations #, #, # and #", q))
        if "How many" in q.text:
            S, (error,) = q.value, printed("standard error #", q)
        else:
            (S,), error = printed("average of #", q), q.value
        pairs = 2 * (S - np.arange(1, len(rhos) + 1))
        assert sd * np.sqrt(S + pairs @ rhos) / S == pytest.approx(error, rel=0.006)


def test_separate_chains_by_pairwise_differences():
    for q in questions("bar from separate chains"):
        K, sd = printed("run # separate.*deviation #", q)
        means = printed("are " + ", ".join("#" * int(K)), q)
        variance = sum((a - b) ** 2 for a, b in product(means, means)) / (2 * K * (K - 1))
        assert q.value["error"] ** 2 * K == pytest.approx(variance)
        assert sd**2 / q.value["worth"] == pytest.approx(variance)


def test_traces_from_the_plotted_states():
    plotted = []
    ax = SimpleNamespace(plot=lambda y, **_: plotted.append(y), set=dict, set_ylabel=str)
    for q in questions("step sizes behind traces"):
        draw_on([ax] * 3, q)
        jumps = np.diff(plotted[-3:])
        rates, travel = np.mean(jumps != 0, axis=1), np.mean(jumps**2, axis=1)
        assert q.value["highest"] == "ABC"[rates.argmax()]
        assert q.value["best"] == "ABC"[travel.argmax()]
        assert np.diff(np.sort(rates)).min() > 0.15
        step, distance = printed("deviations #,.*its start #", q)
        assert jumps[rates.argmax()].std() == pytest.approx(step, rel=0.2)
        assert step * np.sqrt(q.value["steps"]) == pytest.approx(distance)


def run_listing(lines):
    names = {"np": np}
    exec("\n".join(lines), names)
    rng = np.random.default_rng(1)
    return names["estimate"](lambda x: -((x - 3) ** 2) / 2 - 5, 1.0, 20, 200, 1.5, rng)


def test_only_the_named_line_needs_mending():
    rng, states = np.random.default_rng(1), [1.0]
    for _ in range(220):
        new = rng.normal(states[-1], 1.5)
        here, there = stats.norm.pdf([states[-1], new], 3)
        states.append(new if rng.random() * here < there else states[-1])
    right = pytest.approx(np.mean(states[21:]))
    for q in questions("faulty metropolis line"):
        lines = listed_code(q)
        assert run_listing(lines) != right
        n = q.value["line"] - 1
        indent = 8 if "level with" in q.worked else len(lines[n]) - len(lines[n].lstrip())
        lines[n] = " " * indent + mended_line(q)
        assert run_listing(lines) == right
        now, new = printed(r"log density \$#\$ and the proposal \$#", q)
        assert q.value["repeat"] == pytest.approx(1 - accepted_share(np.exp(new - now)), abs=1e-4)
