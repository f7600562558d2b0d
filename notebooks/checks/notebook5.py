"""Checks for notebook 5: Metropolis."""

import math
from typing import Any

import numpy as np
from scipy.special import expit, log_expit

from helpers.course.checks.diagnosis import Evidence
from helpers.course.checks.marking import RNG, Case, Exercise
from helpers.course.checks.problems import Choice, Formula, Number, Problem, Selection
from helpers.course.checks.reviews import Exact, Sampled, numbers
from helpers.internal.arguments import Array

from ..examples import Bioassay
from .draws import Spy
from .walks import review_walk


def flat(x: Any) -> Any:
    """0 everywhere"""
    return 0.0 * x


def normal(x: Any) -> Any:
    """-x^2 / 2"""
    return -x * x / 2


def tail(x: Any) -> Any:
    """-x^2 / 2 above 1, and -inf below"""
    return np.where(x > 1, -x * x / 2, -np.inf)[()]


def faint(x: Any) -> Any:
    """-1000 - x^2 / 2"""
    return -1000 - x * x / 2


def walk(log_target: Any, start: float, n_steps: int, step_size: float, extreme: str = "") -> Case:
    inputs = {"start": start, "n_steps": n_steps, "step_size": step_size, "rng": RNG}
    return Case(log_target=Spy(log_target), **inputs, if_failed=extreme)


def n_moves(chain: Array) -> int:
    return np.sum(np.diff(chain) != 0)


def run_means_error(chains: Array, ddof: int, divisor: float) -> tuple[float, float]:
    return chains.mean(), chains.mean(axis=1).std(ddof=ddof) / math.sqrt(divisor)


def review_dose(result: Any, w: Array) -> Evidence:
    """Any constant is allowed, so everything is measured from its value at the first row."""
    model, found = Bioassay(), numbers(result, "a number for each row of w", (len(w),))
    t, deaths = w[:, :1] + w[:, 1:] * model.log_doses, model.deaths
    died, lived, prior = log_expit(t), log_expit(-t), model.log_prior(w)
    fit = model.log_likelihood(w)
    mistakes = {
        "The prior makes no difference between rows. Is it missing, or summed over them all?": [
            fit
        ],
        "You count all five animals of a group as survivors.": [
            died @ deaths + 5 * lived.sum(1) + prior
        ],
        "Deaths and survivors are swapped, or the sigmoid has the wrong sign.": [
            lived @ deaths + died @ (5 - deaths) + prior
        ],
        "You have multiplied two logs. What does a product become?": [fit * prior],
        "You add up probabilities, and not their logs.": [
            expit(t) @ deaths + expit(-t) @ (5 - deaths) + prior
        ],
        "The intercept and the slope are swapped.": [model.log_joint(w[:, ::-1])],
    }
    relative = {nudge: [v - v[0] for v in values] for nudge, values in mistakes.items()}
    truth, subject = fit + prior, "Measured from its first value, the result"
    parts = {
        "the deaths' term": died @ deaths,
        "the survivors' term": lived @ (5 - deaths),
        "the prior on a": -(w[:, 0] ** 2) / 200,
        "the prior on b": -(w[:, 1] ** 2) / 200,
    }
    terms = {name: part - part[0] for name, part in parts.items()}
    return Evidence(
        found - found[0], [truth - truth[0]], relative, terms=terms, subject=subject, shown=truth
    )


EXERCISES: dict[str, Exercise] = {
    "5a": Sampled(
        review_walk,
        stub="random_walk",
        cases=[
            walk(normal, 1.5, 600, 2.0),
            walk(flat, 5.0, 600, 0.3),
            walk(tail, 1.5, 1000, 0.8),
            walk(normal, 2.5, 3000, 1.5),
            walk(
                faint,
                0.5,
                400,
                1.0,
                "It works on ordinary targets, but this density is so tiny that it underflows. "
                "Do you subtract the logs before you exponentiate anything?",
            ),
        ],
        next_move="Write one step first, with no loop: propose, find the two log densities, and"
        " compare their difference with log u. Then loop, and record the state "
        "outside the `if`.",
    ),
    "5b": Exact(
        lambda chain: n_moves(chain) / (len(chain) - 1),
        stub="acceptance_rate",
        mistakes={
            "You divide by the number of states. How many steps lie between n states?": [
                lambda chain: n_moves(chain) / len(chain),
            ],
            "You count the different states. Is the first one reached by an accepted step?": [
                lambda chain, k=k, m=m: (len(np.unique(chain)) - k) / (len(chain) - m)
                for k, m in [(0, 0), (0, 1)]
            ],
            "That is the number of accepted steps. What makes it a share?": [n_moves],
            "You count only the steps that go up. Can an accepted step go down?": [
                lambda chain: np.mean(np.diff(chain) > 0)
            ],
            "This is the share of steps that were rejected. What does it mean when a state "
            "equals the one before?": [
                lambda chain: 1 - n_moves(chain) / (len(chain) - 1),
                lambda chain: (len(chain) - 1 - n_moves(chain)) / len(chain),
            ],
        },
        cases=[
            Case(chain=np.array([6.5, 6.5, 6.2, 6.2, 6.2, 6.2, 6.4, 6.4])),
            Case(chain=np.array([1.0, 2.0, 3.0, 3.0, 0.5, 4.0, 4.5])),
            Case(chain=np.array([0.3, 0.1, 0.1, -0.2, 0.7, 0.7, 0.7, 0.1, 0.3, 0.3])),
            Case(
                chain=np.array([1.0, 1.0, 4.0, 4.0 + 1e-9]),
                if_failed="It fails only when a step is tiny. A rejected step repeats the state "
                "exactly, so does the comparison need a tolerance?",
            ),
        ],
        next_move="Take the states 1, 1, 2, 2, 3, and count the steps and the moves by hand. "
        "Then print chain[1:] above chain[:-1].",
    ),
    "5c": Exact(
        lambda chains: run_means_error(chains, 1, len(chains)),
        stub="error_from_runs",
        mistakes={
            "Your error comes from all the states pooled. Which K numbers are independent?": [
                lambda chains, ddof=ddof, axes=axes: (
                    chains.mean(),
                    chains.std(ddof=ddof) / math.sqrt(math.prod(chains.shape[:axes])),
                )
                for ddof in (0, 1)
                for axes in (1, 2)
            ],
            "Nearly: your variance divides by K, and with so few runs that is noticeably too "
            "small. What does the unbiased estimate divide by?": [
                lambda chains: run_means_error(chains, 0, len(chains))
            ],
            "That is the error of one run's mean. How much better is the average of K?": [
                lambda chains, ddof=ddof: run_means_error(chains, ddof, 1) for ddof in (0, 1)
            ],
            "You have averaged across the chains at each step. Which axis runs along one?": [
                lambda chains, ddof=ddof, n=n: run_means_error(chains.T, ddof, n(chains))
                for ddof in (0, 1)
                for n in (len, np.size, lambda chains: chains.shape[1], lambda _: 1)
            ],
            "You take the spread across the chains at each step. What one number sums up a "
            "whole chain?": [
                lambda chains, ddof=ddof, n=n: (
                    chains.mean(),
                    chains.std(axis=0, ddof=ddof).mean() / math.sqrt(n(chains)),
                )
                for ddof in (0, 1)
                for n in (len, np.size, lambda chains: chains.shape[1])
            ],
            "You divide by the square root of the wrong count. How many means are there?": [
                lambda chains, n=n: run_means_error(chains, 1, n(chains))
                for n in (np.size, lambda chains: chains.shape[1], lambda chains: len(chains) - 1)
            ],
            "Your error comes from the spread within each chain, whose states are dependent. "
            "Which K numbers are independent?": [
                lambda chains, ddof=ddof, n=n: (
                    chains.mean(),
                    chains.std(axis=1, ddof=ddof).mean() / math.sqrt(n(chains)),
                )
                for ddof in (0, 1)
                for n in (len, np.size, lambda chains: chains.shape[1])
            ],
        },
        cases=[
            Case(chains=np.array([[1.0, 1, 2, 2], [4, 4, 4, 3], [2, 3, 3, 3]])),
            Case(chains=np.random.default_rng(0).normal(size=(5, 40)).cumsum(axis=1)),
            Case(chains=np.random.default_rng(1).normal(size=(4, 7))),
        ],
        next_move="First make an array of K numbers, one for each chain, and print its shape. "
        "Then treat those as you would any independent samples.",
    ),
    "5d": Sampled(
        review_dose,
        stub="dose_log_posterior",
        cases=[
            Case(w=np.array([[0.0, 1], [1, 5], [-1, 2]])),
            Case(w=np.array([[0.5, 1], [2, 12], [-3, -1], [1, -2], [0, 0], [3, 4], [-2, 7]])),
            Case(
                w=np.array([[0.0, 1], [8, 45], [-5, 60]]),
                if_failed="It works on moderate weights, but with a steep slope 1 - σ rounds to "
                "zero. Which function gives the log of a sigmoid directly?",
            ),
        ],
        next_move="Work out the log likelihood of one group for one (a, b): a term for its "
        "deaths, and one for its survivors. Then add up the groups, and add a log "
        "prior for each of a and b.",
    ),
}

INDEPENDENT = "Each state is much like the last. Is it worth as much as a fresh sample?"
CHAIN_LOSES = "Its samples are independent, and nearly all are kept. Whose are not?"
TRACE = "Does this trace creep, wait on long shelves, or cross the target often?"
SLOPE = "Which function of (a, b) makes a + b × log dose zero? Check its sign."
NO_Z = "Does method {} ever use or estimate the target's integral?"


def dose(value: float, within: float, flipped: float) -> Number:
    return Number(
        value, within, {flipped: SLOPE, math.exp(value): "That is the dose, not its log."}
    )


PROBLEMS = {
    "5.1": Problem(
        {
            "accept A to B": Number(
                1 / 3,
                0.005,
                {
                    1: "That is for B to A, which is uphill. Which density goes on top?",
                    3: "That is the ratio for B to A. Which density goes on top?",
                    0.25: "The ratio compares B with A, and not with their total.",
                },
                is_probability=True,
            ),
            "share of A": Number(
                0.75,
                0.005,
                {
                    0.5: "The visits alternate, but how many steps does a visit to A last?",
                    2 / 3: "That is the chance of staying at A. How long is a visit, in all?",
                    0.25: "That is the share of B.",
                },
                is_probability=True,
            ),
            "only accepted moves": Number(
                0.5,
                0.005,
                {
                    1: "Accepted moves go both ways. Write out a record with no repeats.",
                    0.75: "Write out the record with no repeats. What can follow an A?",
                    0.25: "Can there be more moves into A than out of it?",
                },
                is_probability=True,
            ),
        },
        next_move="Write out a typical record of a dozen steps, starting at B, in which every "
        "third try to leave A succeeds. Count the As. Then cross out the repeats, and"
        " count again.",
        unchecked="This checks part 1 only. The proofs have their own cells.",
    ),
    "5.2": Problem(
        Choice("too small", {"too large": INDEPENDENT, "about right": INDEPENDENT}),
        prediction=True,
        why="Neighbouring states are alike, so S of them tell us less than S fresh samples would.",
        next_move="Imagine a chain that repeats each of 10 independent samples 100 times. What "
        "S goes into the formula, and how many samples is the average really worth?",
        unchecked="This does not check your reason.",
    ),
    "5.2-why": Problem(
        Choice(
            "D",
            {
                "A": "After warm-up each state has the target's distribution, and so its mean.",
                "B": "After warm-up each state has the target's distribution, and so its variance.",
                "C": "Each one does. Was that all that Problem 2.1 assumed?",
            },
        ),
        why="The variance of a sum also has a covariance for each pair, and only independence "
        "made those zero.",
        next_move="Write out var[x₁ + x₂] in full, for a chain in which x₂ usually equals x₁. "
        "Compare it with what Problem 2.1 used.",
    ),
    "5.3": Problem(
        {
            "A": Choice(0.5, dict.fromkeys([0.01, 10], TRACE)),
            "B": Choice(0.01, dict.fromkeys([0.5, 10], TRACE)),
            "C": Choice(10, dict.fromkeys([0.01, 0.5], TRACE)),
            "highest acceptance rate": Choice(
                0.01,
                dict.fromkeys([0.5, 10], "Which trace has the fewest flat stretches, up close?"),
            ),
            "best estimate": Choice(
                0.5,
                {
                    0.01: "It accepts the most, but how much of the target does it cover?",
                    10: "It can jump far, but how many different states does it visit?",
                },
            ),
        },
        prediction=True,
        why="Tiny steps are nearly all accepted but creep, and huge ones are nearly all rejected. "
        "Steps near the target's own width cross it most often.",
        next_move="The target is about 0.15 wide. For each step size, ask how often a proposal "
        "lands inside it, and how far the chain moves when one does.",
    ),
    "explore 5": Problem(
        {
            "good step": Number(
                0.55,
                0.45,
                {0.03: "That trace still wanders. Try longer steps."},
                otherwise="Look for a trace with no slow drifts and no long flat stretches.",
            ),
            "fooled": Choice("yes", {"no": "Try 0.001, and imagine that the line were not drawn."}),
        },
        why="A chain with tiny steps stays near its start, and its trace can look settled there.",
        next_move="Start at the smallest step and move up, until the trace crosses the line "
        "many times. Go on until flat stretches appear, and choose a step in between.",
    ),
    "5.4": Problem(
        Number(
            1000,
            5,
            {
                1900: "Each pair of states appears twice in the sum. Where is that 2?",
                19_000 / 9: "You have left out lag 0, and each pair appears twice.",
                19_000 / 18: "You have left out the S terms with lag 0.",
                19_000 / 21: "Lag 0 is counted once, and is not part of the sum that you double.",
                250: "That is one chain. What are all four worth?",
                19: "That is the number of steps for each independent sample.",
            },
        ),
        next_move="Draw the 4 × 4 table of covariances, and count the entries on each diagonal."
        " In a long chain every row has nearly the same sum: find it, as a multiple "
        "of σ².",
        unchecked="This checks part 3 only, and not your formulas in parts 1 and 2.",
    ),
    "5.5": Problem(
        Number(
            0.44,
            0.06,
            {
                0.234: "That is the advised rate. Where does the curve for one unknown peak?",
                2.4: "That is the best step size. Look at the right panel.",
                1: "That is the height of the peak. Which acceptance rate lies below it?",
            },
        ),
        next_move="In the right panel, find the highest point of the curve for one unknown, and "
        "read the acceptance rate off the axis below it.",
        unchecked="This checks the best rate only, and not what you make of the advice.",
    ),
    "5.6": Problem(
        {
            "longest bar on the tail": Choice(
                "Metropolis",
                {
                    "rejection": CHAIN_LOSES,
                    "importance": "Its samples are weighted, but independent. Whose are not?",
                },
            ),
            "better in 50 dimensions": Choice(
                "Metropolis",
                dict.fromkeys(
                    ["importance", "rejection"], "How often will all 50 coordinates land well?"
                ),
            ),
        },
        prediction=True,
        why="A chain's states are correlated, which costs it on an easy problem. In many "
        "dimensions independent proposals all miss, while a chain stays where the mass is.",
        next_move="On the tail, ask which method's samples repeat each other. For part 2, "
        "suppose that one coordinate lands well a third of the time, and work out the"
        " chance for all 50.",
    ),
    "5.7": Problem(
        {
            "passes": Choice("yes", {"no": "Which fails: R-hat, the ESS, the rate or the traces?"}),
            "steps per sample": Number(
                8.5,
                1.6,
                {
                    0.52: "There are 16 chains. How many states is that in all?",
                    0.12: "That is the number of samples for each step.",
                    2.7: "That is the steps for each move. Does one move forget the past?",
                },
            ),
        },
        why="The chains agree and their ESS is large. The steps for each independent sample are "
        "all the states divided by the ESS.",
        next_move="Hold R-hat and the acceptance rate against the advice earlier in this "
        "notebook. Then count the states of all the chains together, and compare that"
        " with the ESS.",
        unchecked="This does not check your list of what to look at.",
    ),
    "5.8": Problem(
        {
            "reach the exact prediction": Selection(
                {4, 5, 6},
                {
                    1: "Would more samples change the plug-in at all?",
                    **{k: f"Which distribution does method {k} average over?" for k in range(2, 7)},
                },
            ),
            "give log p(D)": Selection(
                {2, 3, 4, 5},
                {k: NO_Z.format(k) for k in (1, 4, 5, 6)}
                | {
                    k: f"An approximation or a bound counts. What does fit {k} give?"
                    for k in (2, 3)
                },
            ),
        },
        prediction=True,
        why="Only rejection, importance and Metropolis average over the posterior itself. The "
        "plug-in never uses its integral, and in Metropolis it cancels.",
        next_move="Beside each method, write the distribution that its samples follow after any"
        " weighting. Then write where Z, or a stand-in for it, enters its formulas.",
        unchecked="This does not check what kind of value each method gives for log p(D).",
    ),
    "5.9": Problem(
        {
            "R-hat shows it": Choice("yes", {"no": "Will the chains all settle in one place?"}),
            "shares are right": Choice("no", {"yes": "What decides which mode a chain is in?"}),
            "warned of 200": Choice("no", {"yes": "What is the density like on the way there?"}),
        },
        prediction=True,
        why="R-hat compares the chains, so it shows only modes that some chain has found. A chain "
        "that cannot cross stays where it started, whatever the modes' masses.",
        next_move="Mark the eight starts on a sketch of each target, and send each one uphill. "
        "What would R-hat see? Would anything change if one mode were a hundred times"
        " lower?",
    ),
    "5.10": Problem(
        {
            "correction": Formula(
                lambda x, proposed: proposed / x,
                [(1.0, 2.0), (3.0, 0.5), (0.2, 0.7)],
                {
                    "That is upside down. The move back goes on top.": [
                        lambda x, proposed: x / proposed
                    ],
                    "The Gaussian factor cancels, but the density has another.": [
                        lambda x, proposed: 1.0
                    ],
                },
            ),
            "without it": Choice(
                "too low", {"too high": "The correction favours some moves. Are they up, or down?"}
            ),
        },
        why="Gaussian steps in log x are symmetric in log x. Uncorrected, the chain samples "
        "p(x)/x, which favours small x.",
        next_move="Write q(x' | x) as a Gaussian in log x', times the Jacobian. Swap x and x' "
        "to get the move back, divide that by the move forward, and cancel.",
        unchecked="This does not check your q(x' | x) itself.",
    ),
    "5.11": Problem(
        {
            "low": dose(-0.294, 0.02, flipped=-0.145),
            "median": dose(-0.106, 0.01, flipped=0.106),
            "high": dose(0.145, 0.025, flipped=0.294),
        },
        next_move="Solve a + b × log dose = 0 for the log dose. Make that a function of w, like"
        " `even_odds` above, and give it to your run's `.quantile`.",
        unchecked="This checks part 4 only, and not your judgement of the run or of its shape.",
    ),
}
