"""Practice on simple Monte Carlo."""

from math import erf, floor, log10, sqrt

import numpy as np
from numpy.random import Generator

from helpers.course.figures import style
from helpers.course.questions import Choice, Question, Value, kind, listing

from .drawing import pick

QUANTITIES = [
    "the mean waiting time in a queue",
    "the expected cost of an insurance claim",
    "the posterior mean of a weight",
    "the expected score of a game-playing program",
    "the mean lifetime of a component",
]
ONE_SAMPLE = "That is the spread of a single term. How much does their average vary?"
OVER_S = "You divided the standard deviation by S. What is it that falls as 1/S?"


@kind(2, "An average and its error", marks=4, central=True)
def standard_error_from_sums(rng: Generator) -> Question | None:
    S, power = int(rng.integers(6, 21)), int(rng.integers(1, 3))
    x = rng.gamma(4, rng.uniform(0.3, 0.6), size=S)
    sums = {k: round(float(np.sum(x**k)), 1) for k in (1, 2, 3, 4)}
    g = "x" if power == 1 else "x^2"
    total, squares = sums[power], sums[2 * power]
    scatter = squares - total**2 / S
    if scatter < 0.15 * squares:  # rounding along the way would spoil the difference
        return None
    variance = scatter / (S - 1)
    mistakes = {
        ONE_SAMPLE: sqrt(variance),
        OVER_S: sqrt(variance) / S,
        "That is the variance of the average. One step remains.": variance / S,
        "You estimated the variance with the divisor S, and not S − 1.": sqrt(scatter) / S,
    }
    if power == 2:
        reply = "That is the error of the average of x. Which numbers are being averaged here?"
        mistakes[reply] = sqrt((sums[2] - sums[1] ** 2 / S) / (S - 1) / S)
    error = Value(sqrt(variance / S), mistakes)
    return Question(
        rf"A simulation draws $S = {S}$ independent samples, and keeps only these sums: "
        rf"$\sum x = {sums[1]}$, $\sum x^2 = {sums[2]}$, $\sum x^3 = {sums[3]}$ and "
        rf"$\sum x^4 = {sums[4]}$. What is the standard error of the simple Monte Carlo estimate "
        rf"of $\mathbb E[{g}]$? Use the divisor $S - 1$ when you estimate a variance.",
        error,
        rf"The terms being averaged are $g = {g}$, so $\sum g = {total}$ and $\sum g^2 = {squares}$"
        rf". The estimate is $\hat\mu = {total} / {S} = {total / S:.3f}$. Multiplying out the "
        rf"square, $$\sum (g - \hat\mu)^2 = \sum g^2 - S \hat\mu^2 = {squares} - {total}^2 / {S} "
        rf"= {scatter:.3f}.$$ So one term has estimated variance $\hat\sigma^2 = {scatter:.3f} / "
        rf"{S - 1} = {variance:.4f}$, and the average has standard error "
        rf"$\sqrt{{{variance:.4f} / {S}}} = {error.shown}$.",
    )


@kind(2, "The price of accuracy", marks=4)
def samples_for_an_accuracy(rng: Generator) -> Question | None:
    S, error = 100 * int(rng.integers(2, 30)), int(rng.integers(20, 91)) / 1000
    reach = int(rng.integers(12, 61)) / 1000
    ratio = 2 * error / reach
    if not 2.3 < ratio < 8:
        return None
    size, unit, took = S, "samples", ""
    if rng.random() < 0.5:
        size, unit = int(rng.integers(3, 50)), "seconds"
        took = f" It takes {size} seconds, and every sample costs the same."
    more = Value(
        size * (ratio**2 - 1),
        {
            "That would do if the error fell as 1/S. How does it fall?": size * (ratio - 1),
            "That is the total. Some of the work is already done.": size * ratio**2,
            "That makes one standard error as long as the reach. How many should fit in it?": (
                size * (ratio**2 / 4 - 1)
            ),
        },
    )
    return Question(
        f"A pilot run estimates {pick(rng, QUANTITIES)} from {S:,} independent samples, with a "
        f"standard error of {error}.{took} You need a bar that reaches only {reach} either side of "
        "the estimate and covers the truth about 95% of the time (take that as ±2 standard "
        f"errors). You keep the pilot's samples. How many *more* {unit} do you expect to need?",
        more,
        rf"The standard error must fall to ${reach} / 2 = {reach / 2:g}$. It falls as $1/\sqrt S$, "
        rf"so the work grows by a factor of $({error} / {reach / 2:g})^2 = {ratio**2:.3f}$. That "
        f"makes {size * ratio**2:,.1f} {unit} in all. The pilot has supplied {size:,} of them, "
        f"which leaves about {more.shown}.",
    )


@kind(2, "What an error bar promises", marks=5)
def bars_that_miss_in_a_figure(rng: Generator) -> Question | None:
    n, root = int(rng.integers(14, 27)), pick(rng, [10, 20, 25, 40, 50])
    sd, z = int(rng.integers(2, 13)), int(rng.integers(7, 17)) / 10
    truth, error = int(rng.integers(5, 40)), sd / root
    reach = round(z * error, 4)
    offsets = rng.standard_normal(6 * n)
    offsets = offsets[abs(abs(offsets) - z) > 0.25][:n]  # no bar ends too near the line to call
    above, below = int(np.sum(offsets > z)), int(np.sum(offsets < -z))
    if min(above, below) < 1:
        return None

    def cdf(at: float) -> float:
        return round((1 + erf(at / sqrt(2))) / 2, 4)

    def picture() -> None:
        description = "An estimate and its bar for each run, and the true mean."
        with style.panels(description, height=2.4) as axes:
            runs = np.arange(1, n + 1)
            axes.errorbar(
                runs, truth + error * offsets, reach, ls="none", capsize=2, **style.ESTIMATE
            )
            style.mark_truth(axes.axhline, truth)
            axes.set(xlabel="run", ylabel="estimate", xticks=runs)

    first, tail = round(10 * z) - int(rng.integers(5)), 1 - cdf(z)
    table = ", ".join(rf"$\Phi({k / 10}) = {cdf(k / 10):.4f}$" for k in range(first, first + 5))
    seen = Value(
        above + below,
        {"That is how many bars cross the line. Which ones miss it?": n - above - below},
        places=0,
    )
    expected = Value(
        2 * n * tail,
        {
            "That counts one tail. On how many sides can a bar miss?": n * tail,
            "That is how many should contain the truth.": n * (1 - 2 * tail),
            "That is the chance that one bar misses. How many runs are there?": 2 * tail,
        },
    )
    return Question(
        f"Each of {n} independent runs averages {root**2:,} independent samples from a "
        f"distribution with mean {truth} and standard deviation {sd}. The figure gives every "
        f"estimate a bar that reaches {reach} either side. How many of these bars miss the true "
        "mean? How many would miss on average, if the whole experiment were repeated "
        "many times?\n\nTreat the averages as Gaussian. The standard Gaussian's "
        f"cumulative distribution function has {table}.",
        {"seen": seen, "expected": expected},
        f"Counting bars, we find {above} wholly above the line and {below} wholly below it, so "
        rf"{seen.shown} miss. Each estimate has standard error ${sd} / \sqrt{{{root**2}}} = "
        f"{error:.4g}$, so a bar reaches ${reach} / {error:.4g} = {z}$ standard errors. It misses "
        "when the estimate is further out than that, on either side, which has probability "
        rf"$2(1 - {cdf(z):.4f}) = {2 * tail:.4f}$. So we expect ${n} \times {2 * tail:.4f} = "
        f"{expected.shown}$ misses. The number seen is random, and varies around that.",
        picture,
        labels={
            "seen": "the count of misses in the figure",
            "expected": "the expected number of misses",
        },
    )


@kind(2, "Where the recipe fails", marks=5, title="A rare event's relative error")
def rare_event_relative_error(rng: Generator) -> Question | None:
    odds, S = 100 * int(rng.integers(4, 60)), 100 * int(rng.integers(3, 90))
    hits, percent = S / odds, pick(rng, [8, 10, 12, 15, 20, 25, 30])
    if not 0.3 < hits < 3.5:
        return None
    event = pick(rng, ["A link drops a packet", "A part fails its test", "A buffer overflows"])
    none = (1 - 1 / odds) ** S
    chance = Value(
        none,
        {
            "That is the chance of seeing the event at least once.": 1 - none,
            "That is the expected number of events. When is the spread zero?": hits,
        },
    )
    if rng.random() < 0.5:
        name, label = "samples", "the number of trials"
        ask = f"How many trials would make it {percent}%?"
        r = percent / 100
        part = Value(
            (odds - 1) / r**2,
            {
                "That would do if the relative error fell as 1/S. How does it fall?": (
                    (odds - 1) / r
                ),
                "That is about how many events you must see. How many trials is that?": (
                    (1 - 1 / odds) / r**2
                ),
            },
        )
        last = f"Setting that to {r} gives $S = {odds - 1} / {r}^2$, or about {part.shown}."
    else:
        name, label = "ratio", "the relative error"
        ask = "What is it for this run, as a number and not a percentage?"
        ratio = sqrt((odds - 1) / S)
        part = Value(
            ratio,
            {
                "That is the standard error itself. How does it compare with P?": ratio / odds,
                "That is the square of the relative error. One step remains.": ratio**2,
            },
        )
        last = rf"Here that is $\sqrt{{{odds - 1} / {S}}} = {part.shown}$."
    return Question(
        f"{event} with probability $P$, which is in fact 1 in {odds:,}. An engineer estimates $P$ "
        f"by the fraction of {S:,} independent simulated trials in which this happens, and "
        "estimates the standard error from the same trials. What is the probability that the "
        "report is 0 ± 0?\n\nThe relative error is the true standard error divided "
        f"by $P$. {ask}",
        {"chance": chance, name: part},
        "The report is 0 ± 0 when no trial shows the event. The trials are independent, so that "
        f"has probability $(1 - 1/{odds})^{{{S}}} = {chance.shown}$.\n\nEach term is 0 or 1, with "
        r"variance $P(1 - P)$. So the standard error is $\sqrt{P(1 - P)/S}$, and the relative "
        rf"error is $\sqrt{{(1 - P)/(SP)}} = \sqrt{{{odds - 1}/S}}$. {last}",
        labels={"chance": "the probability of 0 ± 0", name: label},
    )


@kind(2, "What an error bar promises", marks=4)
def whether_two_estimates_disagree(rng: Generator) -> Question | None:
    first, second = (int(k) / 1000 for k in rng.integers(12, 60, size=2))
    spread, a = sqrt(first**2 + second**2), round(rng.uniform(2, 9), 3)
    b = round(a + pick(rng, [-1, 1]) * rng.uniform(0.6, 3.6) * spread, 3)
    gap = abs(a - b)
    if abs(gap / spread - 2) < 0.2:
        return None
    k, bar = pick(rng, [(1, "one standard error"), (2, "two standard errors")])
    mistakes = {
        "You added the standard errors. What adds, for independent estimates?": (
            gap / (first + second)
        ),
        "You used only the first error, but both estimates are noisy.": gap / first,
        "You used only the second error, but both estimates are noisy.": gap / second,
    }
    if k == 2:
        mistakes["You took each bar for one standard error. Read what they are."] = gap / spread / 2
    distance = Value(gap / spread, mistakes)
    if distance.value > 2:
        verdict = Choice("yes", {"no": "Compare the distance with 2. Overlap is not the test."})
        moral = "Chance seldom gives a gap of over 2, so yes, they disagree: look for a fault."
    else:
        verdict = Choice("no", {"yes": "Two right programs differ too. Is this gap unusual?"})
        moral = "That is under 2, so no: chance explains it. This does not prove either right."
    halved = ""
    if k == 2:
        halved = f"Halving the bars gives standard errors of {first} and {second}. "
    return Question(
        f"Two programs estimate {pick(rng, QUANTITIES)}, each from its own large set of "
        f"independent samples. They report {a:.3f} ± {k * first:.3f} and {b:.3f} ± "
        f"{k * second:.3f}, where each ± is {bar}. "
        "How far apart are the estimates, in standard errors of their difference? Give a positive "
        "number. If more than 2 counts as a disagreement, do they disagree (yes or no)?",
        {"distance": distance, "disagree": verdict},
        f"{halved}The estimates are independent, so the variance of their difference is the sum of "
        rf"their variances. Its standard error is $\sqrt{{{first}^2 + {second}^2}} = {spread:.5f}$."
        f" The gap is {gap:.3f}, so the distance is ${gap:.3f} / {spread:.5f} = {distance.shown}$."
        f" {moral}",
        labels={"distance": "the distance in standard errors", "disagree": "whether they disagree"},
    )


@kind(2, "What an error bar promises", marks=3)
def reporting_to_the_right_figures(rng: Generator) -> Question | None:
    S = int(rng.integers(2, 10)) * 10 ** int(rng.integers(2, 6))
    variance, mean = float(f"{10 ** rng.uniform(-0.5, 3):.3g}"), round(rng.uniform(10, 99), 7)
    std_err = sqrt(variance / S)
    places = 1 - floor(log10(std_err))
    if not (2 <= places <= 4 and 10.5 < std_err * 10**places < 98):
        return None
    if round(std_err * 10 ** (places + 1)) % 10 == 5:  # 0.245 could round either way
        return None
    error = Value(
        std_err,
        {
            ONE_SAMPLE: sqrt(variance),
            OVER_S: sqrt(variance) / S,
            "You were given a variance, and used it as a standard deviation.": variance / sqrt(S),
        },
    )
    fewest = int(rng.integers(max(0, places - 4), min(places, 2) + 1))
    options = dict(zip("ABCDE", range(fewest, fewest + 5), strict=True))
    (right,) = [letter for letter, n in options.items() if n == places]
    replies = {
        letter: f"That stops too {'soon' if n < places else 'late'}. In which decimal place is the "
        "error's second significant figure?"
        for letter, n in options.items()
        if n != places
    }
    listed = "\n".join(f"- ({letter}) {mean:.{n}f}" for letter, n in options.items())
    return Question(
        f"A program estimates {pick(rng, QUANTITIES)} from {S:,} independent samples. It prints "
        f"their mean, {mean:.7f}, and their variance, {variance:g}. Find the estimate's standard "
        "error. A report should round that error to two significant figures, and the "
        f"estimate to the same decimal place. Which of these belongs in the report?"
        f"\n\n{listed}",
        {"error": error, "report": Choice(right, replies)},
        rf"The standard error is $\sqrt{{{variance:g} / {S}}} = {error.shown}$. Its second "
        f"significant figure is in decimal place {places}, so we report {mean:.{places}f} ± "
        f"{std_err:.{places}f}, which is option {right}. Further digits would be noise.",
        labels={"error": "the standard error", "report": "the option to report"},
    )


@kind(2, "An average and its error", marks=5)
def faulty_line_in_an_error_bar(rng: Generator) -> Question | None:
    x, power = rng.integers(1, 8, size=4), int(rng.integers(2, 4))
    values, k = x**power, pick(rng, [2, 3])
    mean, sd = float(values.mean()), float(values.std(ddof=1))
    if len(set(x)) < 3:
        return None
    # Each step: its line, what it does, and its faulty forms.
    steps = [
        ("S = len(x)", "counts the samples", ["S = len(x) - 1"]),
        (f"g = x**{power}", "raises each sample to the power", [f"g = np.mean(x)**{power}"]),
        ("mean = np.sum(g) / S", "averages the terms", [f"mean = (np.sum(x) / S)**{power}"]),
        ("d = g - mean", "measures each term from the terms' average", ["d = x - mean"]),
        (
            "variance = np.sum(d**2) / (S - 1)",
            "estimates the variance of one term",
            ["variance = np.sum(d)**2 / (S - 1)", "variance = np.sum(d**2) / S - 1"],
        ),
        ("sd = np.sqrt(variance)", "finds the spread of one term", ["sd = np.sqrt(variance / 2)"]),
        (
            "std_err = sd / np.sqrt(S)",
            "turns the spread of one term into that of the average",
            ["std_err = sd / S", "std_err = variance / np.sqrt(S)", "std_err = sd * np.sqrt(S)"],
        ),
        (
            f"reach = {k} * std_err",
            f"makes the bar reach {k} standard errors each way",
            [f"reach = {k} * sd", f"reach = std_err / {k}"],
        ),
        ("return mean - reach, mean + reach", "returns the two ends of the bar", []),
    ]
    at, fault = pick(rng, [(i, form) for i, step in enumerate(steps) for form in step[2]])
    body = [fault if i == at else step[0] for i, step in enumerate(steps)]
    replies = {i + 2: f"That line is sound: it {s[1]}." for i, s in enumerate(steps) if i != at}
    line = Choice(at + 2, {1: "That line only names the function and its input.", **replies})
    upper = Value(
        mean + k * sd / 2,
        {
            "That is only one standard error above the estimate.": mean + sd / 2,
            "That uses the spread of one term. How much does the average vary?": mean + k * sd,
            "You estimated the variance with the divisor S.": mean + k * values.std() / 2,
            OVER_S: mean + k * sd / 4,
        },
    )
    code = listing(["def error_bar(x):", *(f"    {text}" for text in body)])
    return Question(
        "Given an array of $S$ independent samples, this function should estimate "
        rf"$\mathbb E[x^{power}]$, and return the ends of a bar that reaches {k} standard errors "
        "either side. It should estimate the variance of one term with the divisor $S - 1$. "
        f"Exactly one line is wrong.\n\n{code}\n\nWhich line is it (1 to 10)? Once it is "
        f"mended, what is the upper end of the bar for the samples {', '.join(map(str, x))}?",
        {"line": line, "upper": upper},
        f"Line {at + 2} is wrong. It should be `{steps[at][0]}`, which {steps[at][1]}. The terms "
        f"are {', '.join(map(str, values))}, with mean {mean:g}. Their squared deviations sum to "
        f"{3 * sd**2:.2f}, and dividing by 3 gives a variance of {sd**2:.2f}. The standard error "
        rf"is $\sqrt{{{sd**2:.2f} / 4}} = {sd / 2:.3f}$, so the upper end is "
        rf"${mean:g} + {k} \times {sd / 2:.3f}$, or about {upper.shown}.",
        labels={"line": "the faulty line", "upper": "the upper end of the bar"},
    )
