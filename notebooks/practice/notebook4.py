"""Practice on importance sampling."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.random import Generator

from helpers.course.figures import style
from helpers.course.questions import Choice, Question, Value, kind, listing

from .drawing import dot


def _listed(numbers: Iterable[Any], form: str = ".5g") -> str:
    return "$" + r",\ ".join(f"{number:z{form}}" for number in numbers) + "$"


def _table(rows: Mapping[str, Any]) -> str:
    cells = [[name, *(f"${number:g}$" for number in row)] for name, row in rows.items()]
    n = len(cells[0])
    head = [["draw", *map(str, range(1, n))], ["---"] * n]
    return "\n".join(f"| {' | '.join(row)} |" for row in head + cells)


@kind(4, "Samples from the wrong distribution", marks=4, central=True)
def weighted_mean_from_a_table(rng: Generator) -> Question | None:
    x = rng.choice(np.arange(2, 50), 4, replace=False) / 10
    p, q = rng.integers(2, 60, 4) / 10, rng.integers(4, 36, 4) / 100
    cut = int(rng.integers(2, 4))
    wanted, g = [
        ("the mean of $x$", x),
        ("the mean of $x^2$", x**2),
        (f"the probability that $x > {cut}$", 1.0 * (x > cut)),
    ][rng.integers(3)]
    if np.ptp(g) == 0 or cut in x:
        return None
    r = p / q
    weighted_sum, by_target = dot(r, g), dot(p, g) / p.sum()
    mean = Value(
        weighted_sum / r.sum(),
        {
            "That is the plain average, which describes the proposal. Weight the draws.": g.mean(),
            "You weighted by the target alone. What decided where the draws fell?": by_target,
            "Your weights are upside down. Should a draw that q favours count for more?": (
                np.average(g, weights=1 / r)
            ),
            "Dividing by the number of draws needs a normalised target. Is this one?": (
                weighted_sum / 4
            ),
        },
    )
    table = _table({"$x$": x, r"$\tilde p(x)$": p, "$q(x)$": q})
    return Question(
        r"A target density $p$ is proportional to $\tilde p$. Here are four draws from a proposal "
        f"density $q$.\n\n{table}\n\nFind the self-normalised importance sampling estimate of "
        f"{wanted} under $p$.",
        mean,
        rf"The weights $r = \tilde p / q$ are {_listed(r)}, and add up to {r.sum():.5g}. We want "
        f"{wanted}, which is the expectation of a function $g$ whose values at the draws are "
        rf"{_listed(g)}. Dividing by the total weight cancels the unknown normaliser: "
        rf"$\sum r g / \sum r = {weighted_sum:.5g} / {r.sum():.5g} = {mean.shown}$.",
    )


@kind(4, "Samples from the wrong distribution", marks=4)
def normaliser_with_wasted_draws(rng: Generator) -> Question | None:
    end, c = int(rng.integers(2, 6)), int(rng.integers(2, 10))
    if rng.random() < 0.5:
        width = end + int(rng.integers(1, 4))
        x = rng.uniform(0, width, 5).round(1)
        proposal, density = f"uniform between 0 and {width}", f"1/{width}"
        q = np.full(5, 1 / width)
    else:
        rate = int(rng.integers(2, 7)) / 10
        x = rng.exponential(1 / rate, 5).round(1)
        proposal, density = f"exponential with rate {rate}", f"{rate} e^{{-{rate} x}}"
        q = rate * np.exp(-rate * x)
    formula, f = [
        (f"{c} + x^2", c + x**2),
        (f"{c} / (1 + x)", c / (1 + x)),
        (rf"{c} \sqrt{{x}}", c * np.sqrt(x)),
    ][rng.integers(3)]
    inside = x < end
    if inside.sum() not in (3, 4) or end in x or 0 in x:
        return None
    r = inside * f / q
    Z = Value(
        r.mean(),
        {
            "You left out the draws with no weight. They are still draws.": r[inside].mean(),
            "You used the formula at every draw. Where is the target zero?": np.mean(f / q),
            "That is the total weight, which grows with the number of draws.": r.sum(),
            "That is the average of the target. What must each term be divided by?": (
                np.mean(inside * f)
            ),
        },
    )
    return Question(
        rf"A target density is $\tilde p(x) / Z$, where $\tilde p(x) = {formula}$ for "
        f"$0 < x < {end}$, and is zero elsewhere. The proposal is {proposal}, and five draws from "
        f"it are {_listed(x)}. What is the importance sampling estimate of $Z$ from these draws?",
        Z,
        rf"The proposal's density is $q(x) = {density}$. The weights $\tilde p / q$ are "
        f"{_listed(r)}, since a draw beyond {end} has no weight. $Z$ is the expected weight under "
        rf"$q$, so we average over all five, zeros included: $\hat Z = {r.sum():.5g} / 5 = "
        f"{Z.shown}$.",
    )


@kind(4, "The error bar", marks=5)
def error_bar_from_a_few_weights(rng: Generator) -> Question:
    g, r = rng.choice(np.arange(1, 20), 4, replace=False), rng.integers(1, 13, 4)
    name = rng.choice(["a waiting time", "a repair cost", "a day's rainfall", "a queue's length"])
    w = r / r.sum()
    mu = (r @ g) / r.sum()  # whole numbers, so the sums are exact
    variance = np.sum(w**2 * (g - mu) ** 2)
    spread = np.sqrt(dot(w, (g - mu) ** 2))
    mean = Value(mu, {"That is the plain average. The draws do not count equally.": g.mean()})
    error = Value(
        np.sqrt(variance),
        {
            "That is the estimate's variance. One step remains.": variance,
            "That is the spread of g under the target, and not the error of its mean. What "
            "happens to a term's weight when you take its variance?": spread,
            "You treated the terms of the weighted mean as independent, but they share one "
            "denominator. Would your bar be zero for a constant g?": np.std(4 * w * g) / 2,
        },
    )
    table = _table({"$g$": g, "unnormalised weight": r})
    return Question(
        f"An importance sampler is used to estimate the expectation of {name}, $g$. To test the "
        f"program by hand, you run it with four draws.\n\n{table}\n\nFind the self-normalised "
        "estimate and its standard error. Use the usual large-sample "
        "formula for a self-normalised estimate, with no $S - 1$ correction.",
        {"mean": mean, "error": error},
        rf"The weights add up to {r.sum()}, so the normalised weights $\bar r$ are "
        rf"{_listed(w, '.4g')}, and $\hat\mu = {r @ g} / {r.sum()} = {mean.shown}$."
        "\n\n"
        r"The standard error is $\sqrt{\sum \bar r^2 (g - \hat\mu)^2}$. The four values of "
        rf"$\bar r (g - \hat\mu)$ are {_listed(w * (g - mu), '.4f')}. "
        f"Their squares add up to {variance:.5g}, whose square root is "
        f"{error.shown}. A real run needs far more draws for this bar to be honest.",
        labels={"mean": "the estimate", "error": "the standard error"},
    )


@kind(4, "Look at the weights", marks=4)
def effective_size_of_grouped_weights(rng: Generator) -> Question:
    n = np.array([50 * rng.integers(4, 20), 5 * rng.integers(2, 12), rng.integers(2, 7)])
    if rng.random() < 0.5:
        steps = np.array([0, rng.integers(10, 26), rng.integers(30, 56)]) / 10
        given, r = steps - int(rng.integers(800, 1500)), np.exp(steps)
        what = "a natural log weight"
        start = "Only ratios of weights matter, so subtract the smallest log weight from each. "
    else:
        given = r = np.array([rng.integers(1, 4), rng.integers(5, 20), 10 * rng.integers(4, 30)])
        what, start = "an unnormalised weight", ""
    total, squares = dot(n, r), dot(n, r**2)
    ess = Value(
        total**2 / squares,
        {
            "You counted each group once. How many draws have each weight?": (
                r.sum() ** 2 / dot(r, r)
            ),
            "You squared each group's total weight. Each draw has a square of its own.": (
                total**2 / np.sum((n * r) ** 2)
            ),
            "That is one over the largest normalised weight. Every weight counts.": total / r[2],
            "That is the share of the draws that is effective. How many draws is that?": (
                total**2 / squares / n.sum()
            ),
        },
    )
    return Question(
        f"An importance sampler on a discrete space makes {n.sum()} draws. Of these, {n[0]} each "
        f"have {what} of ${given[0]:g}$, {n[1]} have ${given[1]:g}$, and {n[2]} have "
        f"${given[2]:g}$. What is the effective sample size?",
        ess,
        f"{start}The three weights are {_listed(r)}. Counting every draw, they add up to "
        rf"{total:.6g}, and their squares to {squares:.0f}. Normalising divides each by the total, "
        rf"so the effective size is $1 / \sum \bar r^2 = {total:.6g}^2 / {squares:.0f} = "
        f"{ess.shown}$. The {n[2]} heaviest draws carry "
        f"{n[2] * r[2] / total:.0%} of the weight.",
    )


@kind(4, "The error bar", marks=5)
def when_the_weights_have_finite_variance(rng: Generator) -> Question | None:
    a, family = int(rng.integers(16, 70)) / 10, rng.integers(3)
    if family == 0:
        target, proposal = f"e^{{-{a} x}}$ for $x > 0", "e^{-b x}$ for $x > 0"
        even, limit, slip = a, 2 * a, a / 2
        slipped = "The factor of 2 is on the wrong side. Which density is squared?"
        ratio, square = f"e^{{(b - {a}) x}}", f"e^{{(b - {2 * a:g}) x}}"
        condition = "the exponent is negative"
    elif family == 1:
        target, proposal = f"x^{{-{a}}}$ for $x > 1", "x^{-b}$ for $x > 1$, with $b > 1"
        even, limit, slip = a, 2 * a - 1, 2 * a
        slipped = "Falling to zero is not enough. Which powers of x have a finite integral?"
        ratio, square = f"x^{{b - {a}}}", f"x^{{b - {2 * a:g}}}"
        condition = "the power is below $-1$"
    else:
        target = f"e^{{-x^2 / {a}}}$ for all real $x"
        proposal = "e^{-x^2 / (2 b^2)}$, a Gaussian with standard deviation $b"
        even, limit, slip = np.sqrt(a / 2), np.sqrt(a / 4), a / 4
        slipped = "That is the proposal's variance at the limit. What is b?"
        ratio, square = (f"e^{{x^2 (1 / (2 b^2) - {k} / {a})}}" for k in (1, 2))
        condition = f"the exponent is negative, or $b^2 > {a} / 4$"
    place = int(rng.integers(3))
    b = round(even + (limit - even) * (place - 1 + rng.uniform(0.25, 0.75)), 2)
    if family == 1 and b < 1.1:
        return None
    verdict = ["bounded", "finite variance", "infinite variance"][place]
    growth = "Look at the ratio of target to proposal far out. Does it grow or shrink?"
    integral = "For this b, is the integral of the squared target over the proposal finite?"
    replies = {
        "bounded": growth,
        "finite variance": growth if verdict == "bounded" else integral,
        "infinite variance": integral,
    }
    del replies[verdict]
    edge = Value(
        limit,
        {
            "That is where the weights stop being bounded. Can unbounded weights still have a "
            "finite variance?": even,
            slipped: slip,
        },
    )
    safe, within = (r"\ge", ">") if family == 2 else (r"\le", "<")
    return Question(
        rf"An importance sampler has the target $\tilde p(x) = {target}$. Its proposal is "
        rf"$q(x) \propto {proposal}$. At what value of $b$ does the weights' variance "
        f"change between finite and infinite?\n\nNow take $b = {b:g}$. Which describes the "
        "weights: “bounded”, unbounded but with “finite variance”, or “infinite variance”?",
        {"limit": edge, "weights": Choice(verdict, replies)},
        r"The variance is finite if $\mathbb E_q[r^2] = \int \tilde p^2 / q\, dx$ is. Squaring "
        f"the target and dividing by the proposal gives a multiple of ${square}$, whose integral "
        f"is finite when {condition}. That means $b {within} {edge.shown}$.\n\nThe weight itself, "
        rf"$r = \tilde p / q$, is proportional to ${ratio}$. It is bounded if it does not grow far "
        f"out, which means $b {safe} {even:.3g}$. So for $b = {b:g}$ we answer “{verdict}”.",
        labels={"limit": "the limiting value of b", "weights": "the description of the weights"},
    )


@kind(4, "Look at the weights", marks=5)
def proposal_behind_a_weight_curve(rng: Generator) -> Question:
    shift, x0 = int(rng.integers(5, 9)) / 10, int(rng.choice([-1, 1]) * rng.integers(8, 21)) / 10
    widths = int(rng.integers(55, 76)) / 100, int(rng.integers(14, 21)) / 10
    pairs = [(side * shift, width) for side in (-1, 1) for width in widths]
    options = {name: pairs[k] for name, k in zip("ABCD", rng.permutation(4), strict=True)}
    right = "ABCD"[rng.integers(4)]
    m, s = options[right]

    def weight_at(x: Any) -> Any:
        return s * np.exp((x - m) ** 2 / (2 * s**2) - x**2 / 2)

    def picture() -> None:
        x = np.linspace(-4, 4, 161)
        with style.panels("A curve of the log weight against x.", height=2.2) as axes:
            axes.plot(x, np.log(weight_at(x)), color="black")
            axes.axvline(0, **style.REFERENCE)
            axes.set(xlabel="x", ylabel="log weight", yticks=[])

    replies = {
        name: "That proposal has the wrong width. Where its tails are too light, what do the "
        "weights do?"
        if width != s
        else "That proposal is on the wrong side. Is the weight higher on the side that a "
        "proposal favours, or on the side that it neglects?"
        for name, (_, width) in options.items()
        if name != right
    }
    r = weight_at(x0)
    weight = Value(
        r,
        {
            "That is the proposal over the target. Which way up is a weight?": 1 / r,
            "You left out the proposal's constant. How does a Gaussian's height depend on its "
            "width?": r / s,
            "That is the log of the weight. One step remains.": np.log(r),
        },
    )
    listed = "\n".join(
        f"- {name}: mean ${mean}$, standard deviation ${width}$"
        for name, (mean, width) in options.items()
    )
    bend, sign, size = ("down", "negative", "wider") if s > 1 else ("up", "positive", "narrower")
    slope, side = ("falls", "positive") if m > 0 else ("rises", "negative")
    terms = [-(x0**2) / 2, (x0 - m) ** 2 / (2 * s**2), np.log(s)]
    return Question(
        "An importance sampler's target $p$ is the standard normal density. The figure shows the "
        "log of the weight that a draw at $x$ would get, with no vertical scale. Which of these "
        f"Gaussians is the proposal $q$?\n\n{listed}\n\nWith both densities normalised, "
        f"calculate the weight of a draw at $x = {x0}$.",
        {"proposal": Choice(right, replies), "weight": weight},
        r"Let $q$ have mean $m$ and standard deviation $s$. The two factors of $\sqrt{2\pi}$ "
        r"cancel, so the log weight is $$\log p - \log q = -\frac{x^2}{2} + "
        r"\frac{(x - m)^2}{2 s^2} + \log s.$$ This is a parabola, in which $x^2$ has the "
        f"coefficient $(1/s^2 - 1)/2$. The curve bends {bend}, so that is {sign}, and $q$ is "
        f"{size} than $p$. The slope at $x = 0$ is $-m/s^2$. The curve {slope} there, so $m$ is "
        f"{side}. That makes it proposal {right}.\n\nWith $x = {x0}$, $m = {m}$ and $s = {s}$, "
        f"the three terms are {_listed(terms, '.4f')}. They add up to ${np.log(r):z.4f}$, so the "
        f"weight is $e^{{{np.log(r):z.4f}}} = {weight.shown}$.",
        picture,
        labels={"proposal": "the proposal", "weight": "the weight of the draw"},
    )


# For each name: its right code, what that does, and its faults.
STEPS = {
    "S": ("len(x)", "counts the draws", []),
    "log_r": (
        "log_p - log_q",
        "divides the target by the proposal, in logs",
        ["log_q - log_p", "log_p + log_q", "log_p / log_q"],
    ),
    "top": ("np.max(log_r)", "finds the largest log weight", []),
    "r": (
        "np.exp(log_r - top)",
        "scales the largest weight to 1, so that the total cannot underflow",
        ["np.exp(log_r + top)", "np.exp(log_r) - top"],
    ),
    "w": ("r / np.sum(r)", "makes the weights add up to 1", ["r / S", "r / np.mean(r)"]),
    "mean": (
        "np.sum(w * x)",
        "averages x with weights that already add up to 1",
        ["np.mean(w * x)", "np.sum(r * x) / S"],
    ),
    "var": (
        "np.sum(w**2 * (x - mean)**2)",
        "adds the squares of the weighted deviations from the mean",
        ["np.sum(w * (x - mean)**2)", "np.sum(w**2 * x**2)", "np.sum(w**2 * (x - mean)**2) / S"],
    ),
    "ess": (
        "1 / np.sum(w**2)",
        "takes one over the sum of the squared normalised weights",
        ["1 / np.sum(r**2)", "1 / np.sum(w)**2", "S / np.sum(w**2)"],
    ),
    "log_Z": (
        "top + np.log(np.sum(r) / S)",
        "takes the log of the average weight, and undoes the scaling",
        ["np.log(np.sum(r) / S)", "top + np.log(np.sum(r))", "top + np.log(np.sum(w) / S)"],
    ),
}


@kind(4, "Look at the weights", marks=5)
def faulty_importance_sampler(rng: Generator) -> Question:
    order = ["log_r", "top", "r", "w", "mean", "var"]
    order.insert(int(rng.integers(4, 7)), "ess")
    order.insert(int(rng.integers(4, 8)), "log_Z")
    order.insert(int(rng.integers(4)), "S")
    broken = str(rng.choice([name for name in order if STEPS[name][2]]))
    mended, purpose, faults = STEPS[broken]
    fault, line = rng.choice(faults), order.index(broken) + 2
    code = [
        "def summarise(x, log_p, log_q):",
        *(f"    {name} = {fault if name == broken else STEPS[name][0]}" for name in order),
        "    return mean, np.sqrt(var), ess, log_Z",
    ]
    jobs = ["names the inputs", *(STEPS[name][1] for name in order), "returns the four results"]
    replies = {
        number: f"Line {number} is sound, given sound lines above it: it {job}."
        for number, job in enumerate(jobs, start=1)
        if number != line
    }
    log_p = -(10 * int(rng.integers(900, 1500)) + rng.integers(0, 30, 3)) / 10
    log_q = -rng.integers(5, 30, 3) / 10
    log_r = log_p - log_q
    top = log_r.max()
    r = np.exp(log_r - top)
    log_Z = Value(
        top + np.log(r.mean()),
        {
            "That is the log of the total weight. Which summary estimates Z?": (
                top + np.log(r.sum())
            ),
            "That is the average of the logs, which is not the log of the average.": log_r.mean(),
            "You scaled the weights, but did not undo it.": np.log(r.mean()),
        },
        places=2,
    )
    return Question(
        r"This function takes arrays of draws $x$ from a proposal $q$, and of the natural logs of "
        r"an unnormalised target $\tilde p$ and of $q$ at those draws. It should return the "
        "self-normalised estimate of the target's mean, its standard error, the effective sample "
        r"size, and the log of the estimate of $Z = \int \tilde p\, dx$."
        f"\n\n{listing(code)}\n\nExactly one line is wrong: which, from 1 to {len(code)}? "
        f"Once it is mended, what is `log_Z` for three draws with `log_p` equal to "
        f"{_listed(log_p, '.1f')} and `log_q` equal to {_listed(log_q, '.1f')}?",
        {"line": Choice(line, replies), "log_Z": log_Z},
        f"Line {line} should be `{broken} = {mended}`, which {purpose}. The log weights are "
        f"{_listed(log_r, '.1f')}. Subtracting the largest and exponentiating gives "
        f"{_listed(r, '.4f')}, whose average is {r.mean():.4f}. Undoing the scaling, "
        rf"$\log \hat Z = {top:.1f} + \log {r.mean():.4f} = {log_Z.shown}$.",
        labels={"line": "the faulty line", "log_Z": "the log of the estimate of Z"},
    )
