"""Practice on the inverse CDF and rejection sampling."""

from math import ceil, exp, log, pi, sqrt
from typing import Any

import numpy as np
from numpy.random import Generator

from helpers.course.figures import style
from helpers.course.questions import Choice, Question, Value, kind, listing

from .drawing import between


def _power(k: int, base: str = "x") -> str:
    return base if k == 1 else f"{base}^{k}"


def _times(k: int, term: str) -> str:
    return term if k == 1 else f"{k} {term}"


@kind(3, "Choosing the constant", marks=5, central=True)
def smallest_envelope_constant(rng: Generator) -> Question | None:
    family, k, rate = rng.integers(3), int(rng.integers(1, 4)), between(rng, 0.3, 1.8)
    proposal = rf"the exponential density with rate {rate}, $q(x) = {rate}\, e^{{-{rate} x}}$"
    no_q = "That is the target's own peak. It is c q(x), and not c, that must cover the target."
    at_mode = "That covers the target at its own peak. Is that where target / q is largest?"
    no_factor = "You have dropped the constant factor in q, which makes its area 1."
    if family == 0:
        width, m = between(rng, 1.2, 6), int(rng.integers(1, 3))
        power = "^2" if m == 2 else ""
        target = rf"{_power(k)} ({width} - x){power}$ on $[0, {width}]"
        proposal = "uniform on that interval"
        x = k * width / (k + m)
        peak, middle = x**k * (width - x) ** m, (width / 2) ** (k + m)
        value = peak * width
        mistakes = {no_q: peak, "You multiplied by q. Solve c q ≥ target for c.": peak / width}
        if k != m:
            mistakes["The target is not symmetric. Where is its peak?"] = middle * width
        quotient, slope = (
            rf"{width}\, {_power(k)} ({width} - x){power}",
            f"{k}/x - {m}/({width} - x)",
        )
        log_quotient = _times(k, r"\log x") + " + " + _times(m, rf"\log({width} - x)")
    elif family == 1:
        gap = between(rng, 0.3, 1.6)
        a, x = round(rate + gap, 1), k / gap
        target = rf"{_power(k)} e^{{-{a} x}}$ for $x > 0"
        value, peak = x**k * exp(-k) / rate, (k / a) ** k * exp(-k)
        mistakes = {no_q: peak, at_mode: peak * exp(rate * k / a) / rate, no_factor: value * rate}
        quotient, slope = f"{_power(k)} e^{{-{gap} x}} / {rate}", f"{k}/x - {gap}"
        log_quotient = _times(k, r"\log x") + f" - {gap} x"
    else:
        a = between(rng, 0.2, 1.5, 2)
        target, x = rf"e^{{-{a} x^2}}$ for $x \ge 0", rate / (2 * a)
        value = exp(rate * x / 2) / rate
        mistakes = {no_q: 1, at_mode: 1 / rate, no_factor: value * rate}
        quotient, slope = f"e^{{{rate} x - {a} x^2}} / {rate}", f"{rate} - {2 * a:g} x"
        log_quotient = f"{rate} x - {a} x^2"
    c = Value(value, mistakes)
    if not 0.05 < value < 900:
        return None
    return Question(
        rf"A rejection sampler has the unnormalised target $\tilde p(x) = {target}$, and zero "
        rf"elsewhere. Its proposal is {proposal}. What is the smallest $c$ for which $c\, q(x)$ "
        "is a valid envelope?",
        c,
        rf"We need $c \ge \tilde p(x)/q(x)$ at every $x$, so the smallest $c$ is the largest value "
        rf"of $$\frac{{\tilde p(x)}}{{q(x)}} = {quotient}.$$ Its log is easier to "
        f"differentiate, and apart from a constant it is ${log_quotient}$. The derivative is "
        f"${slope}$, which falls through zero at $x = {x:.4g}$, so the maximum is there. Putting "
        f"that $x$ into the quotient gives $c = {c.shown}$.",
    )


@kind(3, "Why it works", marks=4, central=True)
def acceptance_rate_and_area(rng: Generator) -> Question | None:
    n, c, unknown = 1000 * int(rng.integers(2, 40)), between(rng, 2.5, 30), rng.integers(3)
    kept, wanted = int(n * rng.uniform(0.04, 0.4)), 100 * int(rng.integers(3, 60))
    rate, Z = kept / n, c * kept / n
    run = (
        rf"A rejection sampler for an unnormalised target $\tilde p$ uses a valid envelope "
        rf"$c\, q(x)$, where $q$ is a density and $c = {c}$. It accepts {kept:,} proposals and "
        f"rejects {n - kept:,}. "
    )
    first = (
        f"The acceptance rate is the area under the target over the area under the envelope, "
        rf"$Z/c$. There were {n} proposals, so $Z \approx {c} \times {kept}/{n} = {Z:.5g}$. "
    )
    odds = "The acceptance rate is a share of all the proposals, and not of the rejected ones."
    if unknown == 0:
        height = between(rng, 0.4, 0.9 * Z + 0.5, 2)
        part = Value(
            height / Z,
            {
                "You divided by the area under the envelope. Which area normalises?": height / c,
                "You divided by the acceptance rate. How is that related to Z?": height / rate,
                odds: height * (n - kept) / (c * kept),
            },
        )
        ask = rf"At one point, $\tilde p(x) = {height}$. Estimate the normalised density there."
        last = rf"The density is $\tilde p(x)/Z = {height}/{Z:.5g} = {part.shown}$."
    elif unknown == 1:
        new = between(rng, 1.15 * Z + 0.1, 0.85 * c)
        part = Value(
            wanted * new / Z,
            {
                "That is the old sampler's cost. What does the new c change?": wanted / rate,
                "A lower envelope wastes fewer proposals, and not more.": wanted * c / new / rate,
                "You multiplied by the rate. A sample takes more than one try.": wanted * Z / new,
            },
        )
        ask = (
            f"A better proposal density gives a valid envelope for the same target with "
            f"$c = {new}$. Estimate how many of its proposals you need for {wanted:,} samples."
        )
        last = (
            f"The target is the same, so $Z$ is too. Each sample now costs $c/Z$ proposals on "
            rf"average, which makes ${wanted} \times {new}/{Z:.5g}$, or about {part.shown}."
        )
        if part.value >= 9e5:
            return None
    else:
        goal = int(rng.integers(55, 96))
        part = Value(
            Z * 100 / goal,
            {
                "That is Z, the c of a sampler that rejects nothing.": Z,
                "That is less than Z. Can an envelope have less area than its target?": (
                    Z * goal / 100
                ),
                "A higher envelope accepts less often, and not more.": c * goal / 100 / rate,
            },
        )
        ask = (
            f"A friend's sampler for the same $\\tilde p$ has another proposal density and a valid "
            f"envelope, and accepts {goal}% of its proposals. Estimate your friend's $c$."
        )
        last = f"Your friend has the same $Z$, so $c = {Z:.5g}/{goal / 100} = {part.shown}$."
    return Question(run + ask, part, first + last)


@kind(3, "The general algorithm", marks=4)
def verdict_on_a_proposal(rng: Generator) -> Question | None:
    a, u, x = between(rng, 0.3, 1.6), between(rng, 0.05, 0.95, 2), between(rng, 0.2, 3)
    if rng.integers(2):
        sd = between(rng, 1.1, 2.5)
        target, p = rf"e^{{-{a} x^2}}$ for all $x", exp(-a * x**2)
        proposal = f"normal, with mean 0 and standard deviation {sd}"
        factor, shape = 1 / (sd * sqrt(2 * pi)), exp(-(x**2) / (2 * sd**2))
        formula = rf"e^{{-{x}^2/(2 \times {sd}^2)}} / ({sd} \sqrt{{2\pi}})"
        least = 1 / factor
        if 2 * a * sd**2 <= 1:
            return None
    else:
        factor = between(rng, 0.2, 0.9)
        target, p = rf"x\, e^{{-{a} x}}$ for $x > 0", x * exp(-a * x)
        proposal = f"exponential, with rate {factor} (so its mean is 1/{factor})"
        shape, formula = exp(-factor * x), rf"{factor}\, e^{{-{factor} \times {x}}}"
        if a <= factor:
            return None
        least = 1 / (exp(1) * factor * (a - factor))
    c, q = ceil(10 * least * rng.uniform(1.01, 1.4)) / 10, factor * shape
    r = p / (c * q)
    if r < 0.1 or abs(r - u) < 0.04:
        return None
    chance = Value(
        r,
        {
            "You have left out c. How high is the envelope at this x?": p / q,
            "You have left out q(x). How high is the envelope at this x?": p / c,
            "You have dropped the constant factor in q, which makes its area 1.": r * factor,
        },
    )
    right, wrong = ("accept", "reject") if u < r else ("reject", "accept")
    return Question(
        rf"A rejection sampler has the unnormalised target $\tilde p(x) = {target}$. Its proposal "
        rf"density $q$ is {proposal}, and $c = {c}$ makes a valid envelope. It proposes $x = {x}$."
        "\n\nWhat is the probability that this proposal will be accepted? The sampler then "
        rf"draws $u = {u}$, which sets the height $u\, c\, q(x)$. Does it accept or reject?",
        {
            "probability": chance,
            "verdict": Choice(right, {wrong: "Is the random height under the target, or over it?"}),
        },
        rf"The target's height is $\tilde p({x}) = {p:.4g}$. The proposal's density is "
        rf"$q({x}) = {formula} = {q:.4g}$, so the envelope's height is {c * q:.4g}. A uniform "
        f"height under the envelope is below the target with probability "
        f"${p:.4g}/{c * q:.4g} = {chance.shown}$. Here $u = {u}$ is "
        f"{'below' if u < r else 'above'} that ratio, so we {right}.",
        labels={
            "probability": "the probability of acceptance",
            "verdict": "the sampler's decision",
        },
    )


@kind(3, "Why it works", marks=5)
def rejection_on_a_discrete_target(rng: Generator) -> Question | None:
    size = int(rng.integers(3, 6))
    p = rng.integers(1, 13, size)
    q = (1 + rng.multinomial(20 - size, rng.dirichlet(np.full(size, 3)))) / 20
    Z, quotients = int(p.sum()), p / q
    least = float(quotients.max())

    def row(name: str, cells: Any) -> str:
        return f"| {name} | " + " | ".join(f"{cell:.4g}" for cell in cells) + " |\n"

    head = row("$x$", range(1, size + 1)) + "|---" * (size + 1) + "|\n"
    text = (
        r"A rejection sampler has the unnormalised target $\tilde p$ and the proposal $q$ below."
        + f"\n\n{head}"
        + row(r"$\tilde p(x)$", p)
        + row("$q(x)$", q)
        + "\n"
    )
    if rng.integers(2):
        mistakes = {
            "That is the largest weight. It is c q(x) that must cover the target.": p.max(),
            "That c is for the normalised target. Use the weights as they are given.": least / Z,
            "That is the smallest quotient. The envelope must cover every x.": quotients.min(),
        }
        c = Value(least, mistakes)
        rate = Value(
            Z / least,
            {
                "The rate is 1/c only if the target adds up to 1.": 1 / least,
                "Average the chances of acceptance over q: the values are not proposed equally "
                "often.": quotients.mean() / least,
            },
        )
        return Question(
            text + "Find the smallest valid $c$, and the acceptance rate that it gives.",
            {"c": c, "rate": rate},
            rf"The quotients $\tilde p/q$ are {', '.join(f'{r:.4g}' for r in quotients)}. The "
            f"envelope must cover every value, so $c$ is the largest, {c.shown}. A proposal is "
            rf"$x$ and is accepted with probability $\tilde p(x)/c$. Adding over $x$ gives the "
            f"rate, $Z/c = {Z}/{least:.4g} = {rate.shown}$.",
            labels={"c": "the smallest valid c", "rate": "the acceptance rate"},
        )
    low, i = int(least * rng.uniform(0.4, 0.8)), int(rng.integers(size))
    if low <= quotients.min():
        return None
    kept = np.minimum(p, low * q)
    share = Value(
        kept[i] / kept.sum(),
        {
            "That is the target's probability. Does this envelope cover the target?": p[i] / Z,
            "That is a share of all the proposals. What share of those kept?": kept[i] / low,
        },
    )
    return Question(
        text + rf"It accepts $x$ if a uniform $u$ is less than $\tilde p(x)/(c\, q(x))$, with "
        f"$c = {low}$, which nobody has checked. In the long run, what share of the accepted "
        f"samples have $x = {i + 1}$?",
        share,
        rf"The envelope's heights $c\, q(x)$ are {', '.join(f'{h:.4g}' for h in low * q)}, so it "
        "does not cover the target. Where the ratio exceeds 1, the chance of acceptance is only "
        r"1. So the kept values follow the smaller of $\tilde p(x)$ and $c\, q(x)$: "
        f"{', '.join(f'{h:.4g}' for h in kept)}. The share with $x = {i + 1}$ is "
        f"${kept[i]:.4g}/{kept.sum():.4g} = {share.shown}$, where the target has {p[i] / Z:.3g}.",
    )


@kind(3, "Sampling by the inverse CDF", marks=4, title="Sample by inverting a CDF")
def sample_by_inverting_a_cdf(rng: Generator) -> Question:
    family, u, low = rng.integers(3), between(rng, 0.08, 0.92, 2), between(rng, 0.5, 3)
    high, k = round(low + between(rng, 1, 4), 1), int(rng.integers(1, 4))
    flipped = "That solves F(x) = 1 − u. It is a fair sample, but not the one asked for."
    if family == 0:
        density, m = f"{_power(k)}$ on $[{low}, {high}]", k + 1
        start, span = low**m, high**m - low**m
        value = (start + u * span) ** (1 / m)
        mistakes = {
            flipped: (start + (1 - u) * span) ** (1 / m),
            "That would do if the density began at 0. Where is F zero?": high * u ** (1 / m),
            "Normalise the density first, so that F ends at 1.": (start + m * u) ** (1 / m),
        }
        integrand = _power(k, "t")
        integral = rf"\int_{{{low}}}^x {integrand}\, dt = \frac{{x^{m} - {low}^{m}}}{{{m}}}"
        whole = rf"At $x = {high}$ that is $({high}^{m} - {low}^{m})/{m}$"
        rearranged = rf"x^{m} = {low}^{m} + {u}\, ({high}^{m} - {low}^{m})"
        cdf = rf"\frac{{x^{m} - {low}^{m}}}{{{high}^{m} - {low}^{m}}}"
        solved = rf"({start:.5g} + {u} \times {span:.5g})^{{1/{m}}}"
    elif family == 1:
        density, value = f"1/x^{k + 2}$ for $x > {low}", low * (1 - u) ** (-1 / (k + 1))
        mistakes = {
            flipped: low * u ** (-1 / (k + 1)),
            "Integrating changes the power of x. Invert the CDF, and not the density.": (
                low * (1 - u) ** (-1 / (k + 2))
            ),
        }
        m = k + 1
        integral = rf"\int_{{{low}}}^x t^{{-{k + 2}}}\, dt"
        integral += rf" = \frac{{{low}^{{-{m}}} - x^{{-{m}}}}}{{{m}}}"
        whole = f"As $x$ grows, that tends to ${low}^{{-{m}}}/{m}$"
        rearranged = f"({low}/x)^{m} = 1 - {u}"
        cdf, solved = f"1 - ({low}/x)^{k + 1}", rf"{low} \times (1 - {u})^{{-1/{k + 1}}}"
    else:
        rate = between(rng, 0.2, 0.9)
        density, mass = f"e^{{-{rate} x}}$ on $[0, {high}]", 1 - exp(-rate * high)
        value = -log(1 - u * mass) / rate
        mistakes = {
            flipped: -log(1 - (1 - u) * mass) / rate,
            "That is for an exponential with no upper limit. Where must F reach 1?": (
                -log(1 - u) / rate
            ),
        }
        integral = rf"\int_0^x e^{{-{rate} t}}\, dt = \frac{{1 - e^{{-{rate} x}}}}{{{rate}}}"
        whole = f"At $x = {high}$ that is ${mass:.4f}/{rate}$"
        rearranged = rf"e^{{-{rate} x}} = 1 - {u} \times {mass:.4f}"
        cdf = rf"\frac{{1 - e^{{-{rate} x}}}}{{1 - e^{{-{rate} \times {high}}}}}"
        solved = rf"-\log(1 - {u} \times {mass:.4f})/{rate}"
    x = Value(value, mistakes)
    return Question(
        f"A density is proportional to ${density}$, and is zero elsewhere. You sample it by "
        "solving $F(x) = u$, where $F$ is its cumulative distribution function and $u$ is uniform "
        f"on $[0, 1]$. Which sample does $u = {u}$ give?",
        x,
        f"The area from the lower limit up to $x$ is $${integral}.$$ {whole}, the whole area. "
        f"Dividing by it makes $F$ run from 0 to 1: $$F(x) = {cdf}.$$ Setting $F(x) = {u}$ gives "
        f"${rearranged}$, so $x = {solved} = {x.shown}$.",
    )


@kind(3, "Choosing the constant", marks=4)
def best_envelope_in_a_figure(rng: Generator) -> Question | None:
    x, Z = np.linspace(-2, 8, 251), between(rng, 2, 9)
    centres, widths = rng.uniform([1.3, 3.3], [2.7, 4.7]), rng.uniform(0.4, 0.9, (2, 1))
    p = rng.uniform(0.4, 1, 2) @ np.exp(-(((x - centres[:, None]) / widths) ** 2) / 2)
    p *= np.clip(x * (6 - x), 0, None)
    p *= Z / (p.sum() * (x[1] - x[0]))
    means, sds = rng.uniform(2, 4, (4, 1)), rng.uniform(1.1, 2.4, (4, 1))
    q = np.exp(-(((x - means) / sds) ** 2) / 2) / (sds * sqrt(2 * pi))
    valid = rng.permutation(4) < rng.integers(2, 4)
    slack = np.where(valid, rng.uniform(1.15, 1.6, 4), rng.uniform(0.55, 0.75, 4))
    c = np.round(slack * (p / q).max(axis=1), 1)
    envelopes, names = c[:, None] * q, "ABCD"
    best = int(np.where(valid, c, np.inf).argmin())
    # Every gap that decides the answer must be plain to see at the panels' shared scale.
    top, excess = max(envelopes.max(), p.max()), (p - envelopes)[:, p > 0.1 * p.max()].max(axis=1)
    is_plain = np.where(valid, excess < -0.04 * top, excess > 0.12 * top).all()
    if not is_plain or len(set(c)) < 4 or not Z < c.min() < c[best]:
        return None
    rate = Value(
        Z / c[best],
        {
            "That uses the smallest c of all. Does its curve cover the target?": Z / c.min(),
            "That is the number of proposals for each sample.": c[best] / Z,
            "The rate is 1/c only if the target's area is 1.": 1 / c[best],
        },
    )
    replies = {
        names[i]: "That envelope is valid, but another valid one has less area."
        if valid[i]
        else "That curve dips below the target, so its samples would be wrong."
        for i in range(4)
        if i != best
    }

    def picture() -> None:
        description = "A target, with a different candidate for its envelope in each panel."
        with style.panels(description, 1, 4, height=2.2, sharey=True) as axes:
            for ax, name, constant, envelope in zip(axes, names, c, envelopes, strict=True):
                ax.plot(x, p, label="target", **style.TRUTH)
                ax.plot(x, envelope, label="c q(x)", **style.PROPOSAL)
                ax.set(title=f"{name}: c = {constant}", xlabel="x", xticks=[0, 3, 6], yticks=[])

    low = " and ".join(names[i] for i in np.flatnonzero(~valid))
    return Question(
        rf"Each panel shows the same unnormalised target, whose area is {Z} and which is zero "
        r"outside $[0, 6]$. The dashed curves are $c\, q(x)$ for four normal densities $q$. Which "
        "panel, A, B, C or D, gives correct samples by rejection with the fewest proposals? "
        "What is its acceptance rate?",
        {"panel": Choice(names[best], replies), "rate": rate},
        f"In {low} the dashed curve dips below the target, so too few samples would land there. "
        "The others are valid. The area under an envelope is $c$, and the acceptance rate is "
        f"$Z/c$, so we want the valid one with the smallest $c$. That is {names[best]}, with a "
        f"rate of ${Z}/{c[best]} = {rate.shown}$.",
        picture,
        labels={"panel": "the best panel", "rate": "the acceptance rate"},
    )


def _sampler(a: float, rate: float, c: float) -> list[tuple[str, str, list[str]]]:
    """Each line of a sampler, with what it must do and the ways of getting it wrong."""
    test = "keep = np.log(u) + log_c + log_q < log_p"
    return [
        (
            f"x = rng.exponential(scale=1 / {rate}, size=n)",
            "an exponential's scale is its mean, which is one over its rate",
            [f"x = rng.exponential(scale={rate}, size=n)"],
        ),
        (
            "u = rng.uniform(0, 1, size=n)",
            "each proposal needs a number that is uniform between 0 and 1",
            ["u = rng.normal(0, 1, size=n)", f"u = rng.uniform(0, {c}, size=n)"],
        ),
        (
            f"log_p = np.log(x) - {a} * x",
            "the log of the target is the sum of the logs of its two factors",
            [f"log_p = np.log(x) * (-{a} * x)", f"log_p = x - {a} * x"],
        ),
        (
            f"log_q = np.log({rate}) - {rate} * x",
            "the log of q includes the log of its constant factor",
            [f"log_q = -{rate} * x", f"log_q = {rate} - {rate} * x"],
        ),
        (f"log_c = np.log({c})", "the test needs the natural log of c", [f"log_c = {c}"]),
        (
            test,
            "a proposal is kept if the log of the height u c q(x) is below the log of the target",
            [test.replace(*s) for s in [("np.log(u)", "u"), ("<", ">"), ("+ log_c", "- log_c")]],
        ),
        ("kept = x[keep]", "the samples are the proposals that passed", ["kept = u[keep]"]),
        (
            "mean = kept.mean()",
            "the mean is an average over just the accepted proposals",
            ["mean = kept.sum() / n", "mean = x.mean()"],
        ),
        (
            "std_err = kept.std(ddof=1) / np.sqrt(len(kept))",
            "the standard error divides by the square root of the number kept",
            ["std_err = kept.std(ddof=1) / np.sqrt(n)", "std_err = kept.std(ddof=1) / len(kept)"],
        ),
        (
            f"Z = {c} * len(kept) / n",
            "the share that is kept estimates Z/c",
            ["Z = len(kept) / n", f"Z = len(kept) / n / {c}"],
        ),
    ]


@kind(3, "Building a sampler", marks=5)
def faulty_rejection_sampler(rng: Generator) -> Question | None:
    a, rate, n = between(rng, 0.6, 1.8), between(rng, 0.2, 0.6), 1000 * int(rng.integers(2, 20))
    # If q had the target's mean, averaging all the proposals would do no harm.
    if a < rate + 0.25 or abs(a / (2 * rate) - 1) < 0.15:
        return None
    c = ceil(10 * rng.uniform(1.05, 1.6) / (exp(1) * rate * (a - rate))) / 10
    if c < 1.5:
        return None
    steps = _sampler(a, rate, c)
    # Any order will do that draws x before using it.
    start = [int(i) for i in rng.permutation(5)]
    first = min((0, 2, 3), key=start.index)
    start = [{0: first, first: 0}.get(i, i) for i in start]
    steps = [steps[i] for i in [*start, 5, 6, *(7 + rng.permutation(3))]]
    lines, bad = [step[0] for step in steps], int(rng.integers(len(steps)))
    mended, reason, faults = steps[bad]
    lines[bad] = faults[rng.integers(len(faults))]
    replies = {i + 1: f"That line is right: {s[1]}." for i, s in enumerate(steps) if i != bad}
    count = Value(
        n / (a**2 * c),
        {
            "The acceptance rate is 1/c only if the target's area is 1.": n / c,
            "That is how many are rejected.": n - n / (a**2 * c),
        },
        places=0,
    )
    return Question(
        rf"This code should make $n$ proposals from $q(x) = {rate}\, e^{{-{rate} x}}$, and use the "
        rf"valid constant $c = {c}$ to keep samples of $\tilde p(x) = x\, e^{{-{a} x}}$ on "
        "$x > 0$. It should then estimate the target's mean, the standard error of that estimate, "
        r"and the area $Z$ under $\tilde p$. An exponential's `scale` is its mean."
        f"\n\n{listing(lines)}\n\nWhich one line, from 1 to {len(lines)}, is wrong? Once it is "
        f"mended, what is the expected number kept out of {n:,} proposals? You may use "
        r"$\int_0^\infty x\, e^{-a x}\, dx = 1/a^2$.",
        {"line": Choice(bad + 1, replies), "number": count},
        f"Line {bad + 1} is wrong. It should be `{mended}`, because {reason}.\n\nThe target's area "
        f"is $Z = 1/{a}^2 = {1 / a**2:.6g}$, and the acceptance rate is $Z/c$. So on average the "
        rf"mended code keeps ${n} \times {1 / a**2:.6g}/{c}$ proposals, or about {count.shown}.",
        labels={"line": "the faulty line", "number": "the expected number kept"},
    )
