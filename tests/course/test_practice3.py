"""Notebook 3's practice questions, solved again from what the student is shown."""

import re
import warnings
from unittest.mock import Mock

import numpy as np
from pytest import approx
from scipy import integrate, stats

from tests.course.practising import draw_on, listed_code, mended_line, printed, questions


def as_function(tex):
    """A printed product of powers and exponentials, as a function of x."""
    code = re.sub(r"e\^\{(.*?)\}", r"exp(\1)", tex.replace(r"\,", "")).replace("^", "**")
    code = compile(re.sub(r"(?<=[\dx)]) +(?=[xe(])", "*", code), "question", "eval")
    return lambda x: eval(code, {"x": x, "exp": np.exp})


def formula(start, q):
    return as_function(re.search(re.escape(start) + r"(.*?)\$", q.text)[1])


def test_the_smallest_constant_is_the_largest_quotient_on_a_grid():
    for q in questions("smallest envelope constant"):
        if "uniform" in q.text:
            (width,) = printed(r"\[0, #\]", q)
            x, proposal = np.linspace(0, width, 5000), 1 / width
        else:
            x = np.linspace(0, 15, 15000)
            proposal = formula("q(x) = ", q)(x)
        assert q.value == approx((formula("p(x) = ", q)(x) / proposal).max(), rel=1e-4)


def test_the_answer_from_a_run_reproduces_its_counts():
    rng = np.random.default_rng(0)
    for q in questions("acceptance rate and area"):
        c, kept, rejected = printed(r"c = #\$. It accepts # proposals and rejects #", q)
        if "At one point" in q.text:
            area = printed(r"p\(x\) = #", q)[0] / q.value
        elif "friend" in q.text:
            area = q.value * printed("accepts #%", q)[0] / 100
        else:
            new, wanted = printed(r"with \$c = #\$. Estimate .* for # samples", q)
            area = new * wanted / q.value
            assert area < new
        # Throw points at an envelope of area c, with a target of the implied area beneath it.
        counts = rng.binomial(int(kept + rejected), area / c, 400)
        assert abs(counts.mean() - kept) < 4.5 * stats.sem(counts)


def test_the_verdict_compares_heights_under_a_valid_envelope():
    for q in questions("verdict on a proposal"):
        c, x, u = printed(r"\$c = #.*\$x = #.*\$u = #", q)
        target, points = formula("p(x) = ", q), np.append(np.linspace(0, 12, 500), x)
        if "deviation" in q.text:
            envelope = c * stats.norm.pdf(points, 0, *printed("deviation #", q))
        else:
            envelope = c * stats.expon.pdf(points, scale=1 / printed("rate #", q)[0])
        assert (envelope >= target(points)).all()
        assert q.value["probability"] == approx(target(x) / envelope[-1])
        assert q.value["verdict"] == ("accept" if u * envelope[-1] < target(x) else "reject")


def test_a_discrete_sampler_run_over_an_even_grid_of_heights():
    u = (np.arange(20_000) + 0.5) / 20_000
    for q in questions("rejection on a discrete target"):
        rows = [line.split("|")[2:-1] for line in q.text.splitlines() if line.startswith("|")]
        target, proposal = np.array(rows[2:], dtype=float)
        assert proposal.sum() == approx(1)
        is_given = "nobody" in q.text
        c = printed(r"\$c = #", q)[0] if is_given else q.value["c"]
        kept = proposal * (u * c * proposal[:, None] < target[:, None]).mean(axis=1)
        if is_given:
            (x,) = printed(r"have \$x = #", q)
            assert q.value == approx(kept[int(x) - 1] / kept.sum(), rel=2e-3)
        else:
            assert (c * proposal - target).min() == approx(0, abs=1e-9)
            assert q.value["rate"] == approx(kept.sum(), rel=2e-3)


def test_the_area_up_to_the_sample_is_u():
    for q in questions("sample by inverting a cdf"):
        density = formula("proportional to $", q)
        low, high = (*printed("x > #", q), np.inf) if "x >" in q.text else printed(r"\[#, #\]", q)
        below, whole = (integrate.quad(density, low, end)[0] for end in (q.value, high))
        assert below / whole == approx(printed(r"does \$u = #", q)[0])


def test_the_best_envelope_follows_from_the_plotted_curves():
    axes = [Mock(spec=["plot", "set"]) for _ in range(4)]
    for q in questions("best envelope in a figure"):
        draw_on(axes, q)
        rates = {}
        for ax in axes:
            (x, target), (_, envelope) = (call.args for call in ax.plot.call_args_list[-2:])
            name, c = ax.set.call_args.kwargs["title"].split(": c = ")
            a, b, level = np.polyfit(x, np.log(envelope), 2)
            assert np.sqrt(-np.pi / a) * np.exp(level - b**2 / (4 * a)) == approx(float(c))
            area = integrate.trapezoid(target, x)
            assert area == approx(printed("area is #", q)[0])
            if (envelope >= target).all():
                rates[name] = area / float(c)
        assert len(rates) >= 2
        assert q.value["panel"] == max(rates, key=rates.get)
        assert q.value["rate"] == approx(max(rates.values()))


def test_the_listed_sampler_fails_and_its_mended_form_works():
    n, places = 20_000, set()
    for q in questions("faulty rejection sampler"):
        lines = listed_code(q)
        target, proposal = formula("p(x) = ", q), formula("q(x) = ", q)
        c, asked = printed(r"\$c = #.*out of # proposals", q)
        x = np.linspace(0, 60, 6001)
        assert (c * proposal(x) >= target(x)).all()
        Z, first, second = (integrate.simpson(x**k * target(x), x=x) for k in range(3))
        assert q.value["number"] == approx(asked * Z / c, rel=1e-4)
        error = np.sqrt((second / Z - (first / Z) ** 2) / (n * Z / c))
        exact = np.array([first / Z, error, Z])
        allowed = [5 * error, 0.1 * error, 5 * np.sqrt(Z * (c - Z) / n)]
        mended = list(lines)
        mended[q.value["line"] - 1] = mended_line(q)
        for code in lines, mended:
            names = {"np": np, "n": n, "rng": np.random.default_rng(q.seed)}
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                exec("\n".join(code), names)
            found = [names[name] for name in ("mean", "std_err", "Z")]
            assert (abs(found - exact) < allowed).all() == (code is mended), q.text
        places.add(q.value["line"])
    assert len(places) == 10
