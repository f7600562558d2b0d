"""Checks for notebook 3: rejection sampling."""

import math
from typing import Any

import numpy as np
from scipy import stats

from helpers.course.checks.diagnosis import Evidence, form
from helpers.course.checks.marking import RNG, Case, Exercise, Wrong
from helpers.course.checks.problems import Choice, Formula, Number, Problem
from helpers.course.checks.reviews import Exact, Sampled, numbers, pair
from helpers.rejection import accepts

from .draws import FALSE_ALARM, require_draws


def review_tail(result: Any, t: float, n_proposals: int, rng: Any) -> None:
    share = stats.norm.sf(t)
    expected = f"about {n_proposals * share:.0f} samples, all above {t:g}"
    x = numbers(result, expected)
    if x.ndim != 1:
        raise Wrong(f"This is {form(x.shape)}. Return the kept samples, in a flat array.", expected)
    if len(x) > 1 and np.isin(x, [0, 1]).all():
        nudge = "This is a mask of True and False. How can you use it to pick out the values?"
        raise Wrong(nudge, expected)
    if len(x) > 1 and (x % 1 == 0).all():
        raise Wrong("These are whole numbers. Are they the samples, or their positions?", expected)
    for value, become in [(t, "been moved onto t"), (0, "become zeros")]:
        if (x == value).sum() > 1:
            raise Wrong(f"Many proposals have {become}. Should they be dropped instead?", expected)
    if (x < -abs(t)).any() and (np.abs(x) > t).all() and t > 0:
        raise Wrong("You keep both tails, as an absolute value would. Which is wanted?", expected)
    others = {
        "You keep the proposals below t. Which side is the tail?": stats.truncnorm(-np.inf, t),
        "These follow the whole normal. Is each value that you keep above t?": stats.norm(),
        "These are distributed as |z|, which is not the tail.": stats.halfnorm(),
        "These are distributed as t + |z|. Are your proposals from N(0, 1)?": stats.halfnorm(t),
        "Your proposals are uniform. Which distribution should they have?": stats.uniform(t, 1 - t),
    }
    require_draws(x, stats.truncnorm(t, np.inf), others, "samples")

    low, high = stats.binom.interval(1 - FALSE_ALARM, n_proposals, share)
    if low <= len(x) <= high:
        return
    if len(x) == n_proposals:
        nudge = "You return n_proposals samples. Is that the number to draw, or the number to keep?"
        raise Wrong(nudge, expected)
    raise Wrong(
        f"You keep {len(x) / n_proposals:.0%} of n_proposals, and a standard normal is above "
        f"t {share:.0%} of the time. Do you draw exactly that many, and test each as it is?",
        expected,
    )


def review_envelope(result: Any, t: float, rate: float, n: int, rng: Any) -> Evidence:
    log_c = rate**2 / 2 - rate * t - math.log(rate)
    expected = f"{n} proposals above {t:g}, and then a single number"
    first, second = pair(result, expected)
    if np.isscalar(first) and not np.isscalar(second):
        raise Wrong("The two results are in the wrong order.", expected)
    others = {
        "The proposals spread too far. Does your generator take a rate, or a scale?": (
            stats.expon(t, rate)
        ),
        "The proposals start at 0. Where should q start?": stats.expon(0, 1 / rate),
        "The proposals have rate 1, whatever rate you are given.": stats.expon(t),
    }
    require_draws(numbers(first, expected, (n,)), stats.expon(t, 1 / rate), others, "proposals")
    mistakes = {
        "Your envelope touches the target at x = t, and dips below it just beyond. At which x is "
        "the ratio of target to proposal largest?": [-(t**2) / 2 - math.log(rate)],
        "You have normalised the normal. Which target does the task give?": [
            log_c - math.log(2 * math.pi) / 2
        ],
    }
    terms = {
        "the term in the rate squared": rate**2 / 2,
        "the term in the rate times t": -rate * t,
        "the log of the rate": -math.log(rate),
    }
    subject = "The proposals are right, but log_c"
    return Evidence(numbers(second, expected), [log_c], mistakes, terms=terms, subject=subject)


def many_proposals(log_c: float, seed: int) -> Case:
    log_ratio, log_q, u = np.random.default_rng(seed).random((3, 200))
    log_q = 4 * log_q - 2
    return Case(log_p=log_c + log_q - 2 * log_ratio, log_q=log_q, log_c=log_c, u=u)


EXERCISES: dict[str, Exercise] = {
    "3a": Sampled(
        review_tail,
        stub="tail_by_rejection",
        cases=[
            *(
                Case(t=t, n_proposals=n, rng=RNG)
                for t, n in [(0.5, 2000), (-0.5, 10_000), (2.0, 10_000)]
            ),
            Case(
                t=-10.0,
                n_proposals=5,
                rng=RNG,
                if_failed="With t this low every proposal is kept, so n_proposals samples should "
                "come back. Do you draw exactly that many, and test every one?",
            ),
        ],
        next_move="Try t = 1 and ten proposals, in a cell of your own. Print the proposals, "
        "then their comparison with t, and then the proposals indexed by that "
        "comparison.",
    ),
    "3b": Exact(
        lambda p, q, c, u: accepts(p, q, c, np.log(u)),
        stub="accept",
        mistakes={
            "The constant c plays no part in your test. How high is the envelope?": [
                lambda p, q, c, u: accepts(p, q, 0, np.log(u))
            ],
            "Your test is reversed: it keeps just what should be rejected. Should the height "
            "be above the target's curve, or below it?": [
                lambda p, q, c, u: ~accepts(p, q, c, np.log(u))
            ],
            "Your ratio is upside down. Which density goes on top?": [
                lambda p, q, c, u: np.log(u) < q - p - c
            ],
            "A higher envelope makes you accept more. Which side does c belong on?": [
                lambda p, q, c, u: accepts(p, q, -c, np.log(u))
            ],
            "The proposal's density plays no part in your test. How high is the envelope?": [
                lambda p, q, c, u: accepts(p, 0 * q, c, np.log(u))
            ],
            "You multiply or divide logs. What do a product and a ratio become in log space?": [
                lambda p, q, c, u: np.log(u) * c * q < p,
                lambda p, q, c, u: u * c * q < p,
                lambda p, q, c, u: u * (c + q) < p,
                lambda p, q, c, u: np.log(u) + c * q < p,
                lambda p, q, c, u: u < p / (c * q),
                lambda p, q, c, u: u < p / (c + q),
                lambda p, q, c, u: np.log(u) < p / (c + q),
                lambda p, q, c, u: np.log(u) < p / (c * q),
            ],
        },
        symptoms={
            # Other mistakes can also accept nothing, so this asks and does not tell.
            "Nothing is accepted here. That happens if u itself stands among terms that are logs. "
            "Do you take the log of u? If so, print both sides of your test, and compare them.": (
                lambda found, *_: not found.any()
            ),
            "Everything is accepted here. Print both sides of your test, and compare them.": (
                lambda found, *_: found.all()
            ),
            "These are numbers, and not verdicts. Compare, to get True or False for each.": (
                lambda found, *_: not np.isin(found, [0, 1]).all()
            ),
        },
        cases=[
            Case(
                log_p=np.array([0.0, -1.2, -0.4, -2.1, -5.0, -np.inf]),
                log_q=np.array([-0.5, -2.0, -1.0, -1.0, -2.0, -1.0]),
                log_c=1.2,
                u=np.array([0.2, 0.5, 0.9, 0.6, 0.3, 0.1]),
            ),
            many_proposals(log_c=-0.7, seed=0),
            many_proposals(log_c=0.4, seed=1),
            Case(
                log_p=np.array([-1001.0, -1003.0, -1002.0]),
                log_q=np.array([-1.0, -1.0, -1.5]),
                log_c=-1000.0,
                u=np.array([0.9, 0.5, 0.4]),
                if_failed="It works on moderate numbers, but these densities underflow. "
                "Can you make the comparison without exponentiating them?",
            ),
        ],
        next_move="On paper, write step 3 as: height < target. The height is a product of three"
        " factors. Write the log of each, and note which of them you are given as "
        "logs already.",
    ),
    "3c": Sampled(
        review_envelope,
        stub="exponential_envelope",
        cases=[
            Case(t=t, rate=rate, n=n, rng=RNG)
            for t, rate, n in [(2.0, 3.0, 400), (6.0, 6.5, 4000), (0.5, 1.5, 4000)]
            + [(k + 0.2, 2.0 + k * k, 20) for k in range(3)]
        ],
        next_move="Take the two results in turn. The proposals' mean should be t + 1/rate, so "
        "print it. Then write log q(x) on paper, and subtract it from -x²/2 before "
        "you put in the peak.",
    ),
}

PROBLEMS = {
    "3.1": Problem(
        Formula(
            lambda Z, c: Z / c,
            [(0.4, 2.5), (3.0, 4.0), (0.1, 0.7)],
            {
                "That holds only if the target is normalised. What is its integral here?": [
                    lambda Z, c: 1 / c
                ],
                "That is the number of proposals for each sample. Can a probability exceed 1?": [
                    lambda Z, c: c / Z
                ],
                "Should a larger area under the target make acceptance rarer?": [
                    lambda Z, c: 1 / (Z * c)
                ],
                "Should a higher envelope make acceptance more likely?": [lambda Z, c: Z * c],
            },
        ),
        next_move="Write the integral of q(x) times the ratio. Cancel what you can, and take "
        "the constant outside. The integral that is left has a name.",
        unchecked="This checks part 2's result only. Parts 1 to 3 have their own cells, and "
        "part 4 is not checked.",
    ),
    "3.1-why": Problem(
        Choice(
            "B",
            {
                "A": "Densities and c are never negative, whatever the envelope. How large can the"
                " ratio be?",
                "C": "The envelope's area is c, which need not be 1. What does the condition do to"
                " the ratio?",
                "D": "A higher envelope accepts fewer proposals. What would a ratio of 2 mean?",
            },
        ),
        why="A uniform u is below r with probability r only if r is at most 1. Any x with"
        " a larger ratio would be kept too seldom.",
        next_move="Divide both sides of the condition by c q(x). Then find the chance that u is"
        " below 0.3, and the chance that it is below 2.",
    ),
    "3.2": Problem(
        {
            "proposals per sample": Number(
                1.01e9,
                0.015e9,
                {
                    9.9e-10: "That is the chance of one success. How many tries does one take?",
                    1e12: "That is for 1,000 samples. How many for one?",
                    1e10: "Check the power of ten: 9.9 × 10⁻¹⁰ is nearly 10⁻⁹.",
                    9.9e10: "One over 9.9 × 10⁻¹⁰ needs one over the 9.9 as well.",
                },
            ),
            "hours": Number(
                28,
                0.5,
                {
                    1e5: "Those are seconds. How many hours is that?",
                    1680: "Those are minutes. How many hours is that?",
                    0.028: "That is the time for one sample, and 1,000 are wanted.",
                    1.17: "Those are days. How many hours is that?",
                },
            ),
        },
        next_move="Go one unit at a time: proposals for a sample, proposals for 1,000 samples, "
        "seconds, and then hours. Write each power of ten down.",
        unchecked="This does not check what a million proposals give.",
    ),
    "3.3": Problem(
        Formula(
            lambda t: (t + (t**2 + 4) ** 0.5) / 2,
            [(2.5,), (6.0,), (4.0,), (3.0,)],
            {
                "That is the other root of your quadratic. Can a rate be negative?": [
                    lambda t: (t - (t**2 + 4) ** 0.5) / 2
                ],
                "That is close for large t. Did you differentiate the -log λ in log c?": [
                    lambda t: t
                ],
                "Check the sign of t in the quadratic formula.": [
                    lambda t: (-t + (t**2 + 4) ** 0.5) / 2
                ],
                "Check the sign of the constant in your quadratic, which comes from -log λ.": [
                    lambda t: (t + (t**2 - 4) ** 0.5) / 2
                ],
                "Check your brackets: the whole numerator is divided by 2.": [
                    lambda t: t + (t**2 + 4) ** 0.5 / 2
                ],
            },
        ),
        next_move="Put x = λ into the difference of logs, which leaves three terms in λ. "
        "Differentiate them, set the result to zero, and multiply through by λ.",
        unchecked="This checks part 3 only. Part 1 has its own cell, and Exercise 3c checks "
        "part 2.",
    ),
    "3.3-why": Problem(
        Choice(
            "C",
            {
                "A": "The mean of q is t + 1/λ. How do you find where a function is largest?",
                "B": "The target is highest at the boundary, t. It is the difference that matters.",
                "D": "Where they are equal the difference is 0, which need not be its largest "
                "value.",
            },
        ),
        why="The difference is a quadratic that opens downwards, and λ ≥ t puts its peak "
        "in the tail.",
        next_move="Write out both logs, subtract, and sketch the result against x for t = 1 and"
        " λ = 2.",
    ),
    "explore 3": Problem(
        {
            "no samples": Number(
                3,
                0.5,
                {6: "It happens well before that. Slide up from 2."},
                otherwise="Watch the count in the left title.",
            ),
            "worst": Number(
                0,
                0.25,
                {6: "That is where the normal is worst. See the right panel."},
                otherwise="Watch the count in the right title.",
            ),
        },
        next_move="Move the slider up from 0, one stop at a time. At each, write down how many "
        "proposals each panel's title says were kept.",
        unchecked="Where the rejected points lie, and question 3, are not checked.",
    ),
    "3.4": Problem(
        {
            "always valid c": Number(
                1,
                0,
                {
                    0.004: "That suits one data set. How large can any probability be?",
                    0.5: "Can the data be more probable than that, for some weights?",
                    2: "That is valid, but a smaller c is too. How large can a probability be?",
                },
            ),
            "p(D)": Number(
                0.0002,
                5e-6,
                {
                    12.5: "You divide by c. The acceptance rate is Z/c, so what is Z?",
                    0.08: "You divide by the acceptance rate. It is Z/c, so what is Z?",
                    0.02: "5% is 0.05.",
                    0.05: "That is the acceptance rate, which is p(D) only if c = 1.",
                },
            ),
        },
        next_move="For part 2, ask how large the probability of a whole data set could ever be."
        " For part 3, write the acceptance rate in terms of Z and c, and put in the "
        "two that you know.",
        unchecked="This checks parts 2 and 3. Part 1's key step has its own cell.",
    ),
    "3.4-why": Problem(
        Choice(
            "A",
            {
                "B": "The ratio is taken at one w, and nothing is integrated. Write out its top "
                "and bottom.",
                "C": "The result is exact for any prior, however narrow. Write out the ratio.",
                "D": "c is one number, and the prior changes with w. Write out the ratio.",
            },
        ),
        why="The target is the likelihood times the prior, and the envelope is c times the prior.",
        next_move="Write the ratio from step 3 of the algorithm. Put in this problem's "
        "unnormalised target, and its proposal.",
    ),
    "3.5": Problem(
        Formula(
            lambda N, d: (1 + N) ** (-d / 2),
            [(100, 10), (3, 3), (10, 1), (1, 4)],
            {
                "That is the rate for one weight. All d must be accepted together.": [
                    lambda N, d: (1 + N) ** -0.5
                ],
                "The prior has an exponent too. What is the coefficient of w² in the product?": [
                    lambda N, d: N ** (-d / 2),
                    lambda N, d: (2 * np.pi / N) ** (d / 2),
                ],
                "The prior's constant, 1/√(2π) for each weight, is missing.": [
                    lambda N, d: (2 * np.pi / (1 + N)) ** (d / 2)
                ],
                "Independent chances multiply. How does d enter?": [
                    lambda N, d: d * (1 + N) ** -0.5,
                    lambda N, d: (1 + N * d) ** -0.5,
                ],
            },
        ),
        next_move="Do d = 1 first. Multiply the prior's density, with its constant, by the "
        "likelihood, and collect the w² terms to find the hint's a. Then combine d "
        "independent weights.",
        unchecked="This checks the formula, and not its value for N = 100 and d = 10.",
    ),
    "3.7": Problem(
        Formula(
            lambda u: 2 * u ** (1 / 3),
            [(0.2,), (0.5,), (0.9,), (0.05,)],
            {
                "That is the CDF itself. Can you solve F(x) = u for x?": [lambda u: u**3 / 8],
                "Your CDF does not reach 1 at x = 2. Did you normalise the density?": [
                    lambda u: (3 * u) ** (1 / 3)
                ],
                "That gives samples between 0 and 1. Which x should u = 1 give?": [
                    lambda u: u ** (1 / 3)
                ],
                "You have inverted the density. What is its integral, the CDF?": [
                    lambda u: u**0.5,
                    lambda u: 2 * u**0.5,
                    lambda u: (8 * u / 3) ** 0.5,
                ],
                "The cube root applies to the constant too. Which x should u = 1 give?": [
                    lambda u: 8 * u ** (1 / 3),
                    lambda u: (2 * u) ** (1 / 3),
                ],
                "Python reads u ** 1 / 3 as (u ** 1) / 3. Put the power in brackets.": [
                    lambda u: 2 * u / 3,
                    lambda u: 8 * u / 3,
                ],
                "That does sample the density, but it solves F(x) = 1 - u. Solve F(x) = u.": [
                    lambda u: 2 * (1 - u) ** (1 / 3)
                ],
            },
        ),
        next_move="Integrate x² from 0 up to x, and divide by the same integral up to 2. That "
        "is F(x). Set it equal to u, and undo one operation at a time.",
    ),
    "3.8": Problem(
        {
            "smallest c": Number(
                6.75,
                0.05,
                {
                    2.25: "That is the height of the envelope, c q(x). How high is q?",
                    0.75: "You multiply the peak by q. Should you divide by it?",
                    1.5: "That is where the target peaks, or c for a normalised target. "
                    "How high is x(3 - x) there, and how high is q?",
                    4.5: "That is the area under the target. Does that envelope clear its peak?",
                },
            ),
            "acceptance rate": Number(
                2 / 3,
                0.005,
                {
                    4 / 27: "That is 1/c, which needs a normalised target. What is its area?",
                    1.5: "That is the number of proposals for each sample. What share is kept?",
                    2: "You divide by the height of the box. What is its area?",
                    1 / 3: "That is the share rejected. What share is kept?",
                    0.5: "The target is a parabola, and not a triangle. What is its area?",
                },
                is_probability=True,
            ),
        },
        next_move="Find the target's highest point, and the height of a uniform density on [0, "
        "3]. Which c lifts one to the other? Then integrate the target, and compare "
        "the two areas.",
    ),
}
