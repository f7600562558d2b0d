"""Notebook 1's practice questions, solved from their text with numbers that cannot underflow."""

import re
from types import SimpleNamespace
from unittest.mock import Mock

import mpmath as mp
import numpy as np
from pytest import approx
from scipy import optimize

from tests.course.practising import draw_on, listed_code, mended_line, printed, questions


def row(q, after=""):
    found = re.search(after + r"\((-?\d[-\d., ]+)\)", q.text)
    return [float(number) for number in found[1].split(",")]


def test_posterior_from_activations():
    for q in questions("posterior from activations"):
        joint = dict(enumerate(map(mp.exp, row(q)), start=1))
        if "impossible" in q.text:
            del joint[printed(r"learn that \$M_#", q)[0]]
        (k,) = printed(r"probability of \$M_#", q)
        assert q.value == approx(float(joint[k] / sum(joint.values())))


def test_log_sum_exp_by_hand():
    for q in questions("log sum exp by hand"):
        p = [mp.exp(a) for a in row(q)]
        total = p[0] - p[1] if "M_2" in q.text else sum(p)
        total /= len(p) if "machines" in q.text else 1
        assert q.value == approx(float(mp.log(total)), abs=1e-8)


def test_what_underflowing_code_returns():
    for q in questions("what underflowing code returns"):
        a, b = printed(r"a = #\$ and \$b = #", q)
        code = q.text.split("```")[1].strip()
        exact = float(eval(code, {"np": mp, "a": a, "b": b}))
        with np.errstate(all="ignore"):
            found = eval(code, {"np": np, "a": a, "b": b})
        verdict = "right" if found == approx(exact, rel=1e-10) else str(found)
        assert q.value["returns"].lower() == verdict
        assert q.parts["returns"].reply(verdict).status == "right"
        assert q.value["value"] == approx(exact, abs=1e-8)


def test_bayes_factor_with_unequal_priors():
    for q in questions("bayes factor with unequal priors"):
        first, second = map(mp.exp, printed(r"M_1\) = #.*M_2\) = #", q))
        if "What prior" in q.text:
            prior, posterior = q.value, *printed("posterior probability #", q)
        else:
            prior, posterior = *printed(r"M_1\$ is #", q), q.value
        assert posterior == approx(float(prior * first / (prior * first + (1 - prior) * second)))


def test_laplace_in_one_dimension():
    forms = {
        "a rate": (r"w\^\{#\} e\^\{-#w", lambda w, k, m: w**k * np.exp(-m * w), (0, 20)),
        "a log rate": (r"exp\(#w - #e", lambda w, k, m: np.exp(k * w - m * np.exp(w)), (-3, 3)),
        "a chance": (r"w\^\{#\} \(1 - w\)\^\{#", lambda w, k, m: w**k * (1 - w) ** m, (0, 1)),
    }
    for q in questions("laplace in one dimension"):
        ((pattern, joint, bounds),) = [form for name, form in forms.items() if name in q.text]
        powers, (constant,) = printed(pattern, q), printed(r"D\) = e\^\{#", q)

        def energy(w, joint=joint, powers=powers):
            return -np.log(joint(w, *powers))

        w = optimize.fminbound(energy, *bounds, xtol=1e-8)
        H = (energy(w + 1e-4) - 2 * energy(w) + energy(w - 1e-4)) / 1e-8
        evidence = constant - energy(w) + np.log(2 * np.pi / H) / 2
        assert q.value == {"sd": approx(H**-0.5, rel=1e-3), "evidence": approx(evidence, abs=1e-3)}


def test_faulty_line_in_a_log_posterior():
    def run(lines, *inputs):
        exec("\n".join(lines), space := {"np": np})
        with np.errstate(all="ignore"):
            return space["log_posterior"](*inputs)

    def exact(heads, tails, thetas, priors):
        pairs = zip(map(mp.mpf, thetas), priors, strict=True)
        joint = [theta**heads * (1 - theta) ** tails * prior for theta, prior in pairs]
        return [float(mp.log(p / sum(joint))) for p in joint]

    hard = (50_000, 49_000, np.array([0.5, 0.51, 0.9]), np.array([0.2, 0.5, 0.3]))
    truth, places = approx(exact(*hard), abs=1e-6), set()
    for q in questions("faulty line in a log posterior"):
        lines = listed_code(q)
        assert run(lines, *hard) != truth
        lines[q.value["line"] - 1] = "    " + mended_line(q)
        assert run(lines, *hard) == truth
        arrays = [np.array(row(q, rf"`{name}` \$= ")) for name in ["thetas", "priors"]]
        inputs = [*printed("for # heads and # tails", q), *arrays]
        assert q.value["output"] == approx(exact(*inputs)[0]) == run(lines, *inputs)[0]
        places.add(q.value["line"])
    assert len(places) >= 8


def test_posterior_from_plotted_likelihoods():
    for q in questions("posterior from plotted likelihoods"):
        axes = SimpleNamespace(plot=Mock(), set_yticks=Mock(), set=Mock(), grid=Mock())
        draw_on(axes, q)
        fits, priors = axes.plot.call_args.args[0], printed("are #, #, #, #, in", q)
        joint = [mp.exp(int(fit)) * prior for fit, prior in zip(fits, priors, strict=True)]
        assert sum(priors) == approx(1)
        assert q.value["model"] == "ABCD"[joint.index(max(joint))]
        assert q.value["probability"] == approx(float(max(joint) / sum(joint)))
