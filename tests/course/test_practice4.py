"""Notebook 4's practice, worked again from the printed numbers by other routes."""

import re
from statistics import NormalDist
from unittest.mock import Mock

import mpmath
import numpy as np
from pytest import approx
from scipy import optimize, special, stats

from tests.course.practising import draw_on, listed_code, mended_line, printed, questions


def row(name, q):
    return np.array(printed(re.escape(f"| {name} |") + r" \$#\$ \|" * 4, q))


def listed(start, n, q):
    return np.array(printed(start + r" \$" + r",\\ ".join("#" * n), q))


def test_the_weighted_mean_minimises_the_weighted_squares():
    for q in questions("weighted mean from a table"):
        x, root = row("$x$", q), np.sqrt(row(r"$\tilde p(x)$", q) / row("$q(x)$", q))
        g = x**2 if "x^2" in q.text else x
        if "probability" in q.text:
            g = x > printed("x > #", q)[0]
        assert q.value == approx(np.linalg.lstsq(root[:, None], root * g)[0][0])


def test_the_normaliser_agrees_with_scipys_densities():
    for q in questions("normaliser with wasted draws"):
        x, (c, end) = listed("it are", 5, q), printed(r"\(x\) = #.*0 < x < #", q)
        p = c + x * x if "x^2" in q.text else c * x**0.5 if "sqrt" in q.text else c / (1 + x)
        if "uniform" in q.text:
            density = stats.uniform.pdf(x, 0, *printed("between 0 and #", q))
        else:
            density = stats.expon.pdf(x, 0, 1 / printed("rate #", q)[0])
        assert q.value == approx(np.mean(np.where(x < end, p, 0) / density))


def test_the_error_bar_is_the_delta_methods_for_a_ratio():
    for q in questions("error bar from a few weights"):
        g, r = row("$g$", q), row("unnormalised weight", q)
        top, bottom = np.mean(r * g), np.mean(r)
        slope = np.array([1 / bottom, -top / bottom**2])
        variance = slope @ np.cov(r * g, r, ddof=0) @ slope / 4
        assert q.value == approx({"mean": top / bottom, "error": variance**0.5})


def test_the_effective_size_agrees_with_every_weight_written_out():
    for q in questions("effective size of grouped weights"):
        S, *groups = printed(r"makes #.*these, # each.*?\$#\$, # have \$#\$, and # have \$#", q)
        given = np.repeat(groups[1::2], np.array(groups[::2], int))
        r = special.softmax(given) if "log weight" in q.text else given
        assert len(r) == S
        assert q.value == approx(S / (1 + r.var() / r.mean() ** 2))


def far_slope(q, b, power):
    """How log(target**power / proposal) changes with log x, far out."""
    x = np.array([1e6, np.e * 1e6])
    if "Gaussian" in q.text:
        log_p, log_q = -(x**2) / printed(r"x\^2 / #", q)[0], -((x / b) ** 2) / 2
    else:
        t = np.log(x) if "x > 1" in q.text else x
        log_p, log_q = printed(r"\^\{#", q)[0] * t, -b * t
    return np.diff(power * log_p - log_q)[0]


def test_the_variance_is_finite_when_its_integrand_falls_faster_than_one_over_x():
    for q in questions("when the weights have finite variance"):
        (b,) = printed(r"take \$b = #", q)
        limit = optimize.brentq(lambda b, q=q: far_slope(q, b, 2) + 1, 0.1, 30)
        unbounded = "finite variance" if far_slope(q, b, 2) < -1 else "infinite variance"
        assert q.value["limit"] == approx(limit, rel=1e-4)
        assert q.value["weights"] == ("bounded" if far_slope(q, b, 1) <= 0 else unbounded)


def test_only_the_right_proposal_gives_the_plotted_curve():
    axes = Mock()
    for q in questions("proposal behind a weight curve"):
        draw_on(axes, q)
        x, y = axes.plot.call_args.args
        options = {n: printed(n + r": mean \$#\$, standard deviation \$#", q) for n in "ABCD"}
        gaps = stats.norm.logpdf(x[:, None], *np.transpose([(0, 1), *options.values()]))
        fits = np.ptp(gaps[:, :1] - gaps[:, 1:] - y[:, None], axis=0) < 1e-9
        (name,) = np.array(list(options))[fits]
        (x0,) = printed(r"at \$x = #", q)
        assert q.value["proposal"] == name
        assert q.value["weight"] == approx(
            NormalDist().pdf(x0) / NormalDist(*options[name]).pdf(x0)
        )


def summarise(lines, *inputs):
    names = {"np": np}
    exec("\n".join(lines), names)
    with np.errstate(all="ignore"):
        return names["summarise"](*inputs)


def test_the_listed_code_is_wrong_until_its_one_line_is_mended():
    x = np.array([0.3, 1.1, 2.9])
    for q in questions("faulty importance sampler"):
        lines = listed_code(q)
        log_p, log_q = listed("log_p` equal to", 3, q), listed("log_q` equal to", 3, q)
        r = [mpmath.exp(a) / mpmath.exp(b) for a, b in zip(log_p, log_q, strict=True)]
        w = np.array([float(weight / sum(r)) for weight in r])
        log_Z = float(mpmath.log(sum(r) / 3))
        truth = approx((w @ x, np.linalg.norm(w * (x - w @ x)), 1 / (w @ w), log_Z))
        assert q.value["log_Z"] == approx(log_Z)
        assert summarise(lines, x, log_p, log_q) != truth
        lines[q.value["line"] - 1] = "    " + mended_line(q)
        assert summarise(lines, x, log_p, log_q) == truth
