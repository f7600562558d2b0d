import functools
import inspect

import numpy as np
from scipy import special

from helpers import Estimate, ess, estimate_mean, metropolis
from helpers.course import coverage, examples, figures
from tests.notebooks.claims.measures import covers, sigmas
from tests.tolerances import agrees

# The module that holds the experiments whose code the notebook does not show.
chains = inspect.getmodule(figures.six_methods)
narrowed_errors = functools.cache(chains._narrowed_errors)
scan_steps = functools.cache(chains._scan_steps)


def slider_chain(n, step):
    return metropolis(
        n.TAIL.log_target_at, 6.5, 2000, step, n_chains=1, vectorized=False, rng=n.SEED
    )


def best_rate(n, n_unknowns):
    _, rates, efficiencies = scan_steps(n_unknowns, n.SEED).T
    return rates[efficiencies.argmax()]


def efficiency_at(n, n_unknowns, rate):
    _, rates, efficiencies = scan_steps(n_unknowns, n.SEED).T
    return np.interp(rate, rates[::-1], efficiencies[::-1])


def bar_coverage(n, name):
    return coverage(chains._chain_bars(n.groups.reshape(600, 4, 1500))[name], n.TAIL.mean)


def tail_run(n, method):
    return chains._tail_runs(n.TAIL, n.SEED)[method]


def tail_error(n, method):
    return tail_run(n, method).estimate().std_err


def answers(n):
    if not hasattr(n, "six_answers"):
        n.six_answers = chains._six_answers(n.O_RINGS, n.LAPLACE, n.WALK, n.SEED)
    return n.six_answers


def warning_from_one_mode(n, distance):
    run = metropolis(lambda x: examples.two_modes(x, distance), distance, 3000, 1.0, rng=n.SEED)
    return str(run.estimate().caveat)


CLAIMS = {
    "a standard normal beyond 6": lambda n: n.TAIL.t == 6,
    "standard deviation is 0.155": lambda n: abs(n.CHAIN.std() - 0.155) < 0.01,
    "acceptance rate is 0.124": lambda n: abs(n.worked_acceptance_rate(n.CHAIN) - 0.124) < 0.005,
    "less than half of the time": lambda n: coverage(n.usual, n.TAIL.mean).covered.value < 0.5,
    "scatter evenly about the truth": lambda n: agrees(
        estimate_mean(n.CHAINS.mean(axis=1)), n.TAIL.mean
    ),
    "only 86% of that lies within": lambda n: covers(
        bar_coverage(n, "separate runs"), 2 * special.stdtr(3, 2) - 1
    ),
    "covers close to 95% with only four chains": lambda n: covers(
        bar_coverage(n, "effective sample size"), 0.954
    ),
    "so the estimate is far too high": lambda n: n.hasty.samples.mean() > n.TAIL.mean + 0.3,
    "shows this without knowing the true mean": lambda n: n.hasty.r_hat > 1.1,
    "a longer run bring it below 1.01": lambda n: n.patient.r_hat < 1.01,
    "forgets its past within about 30 steps": lambda n: abs(n.curves["step size 0.5"][30]) < 0.06,
    "The other two remember for far longer": lambda n: (
        min(n.curves["step size 0.01"][30], n.curves["step size 10"][30]) > 0.5
    ),
    "the best rate is about 0.44": lambda n: abs(best_rate(n, 1) - 0.44) < 0.02,
    "already about right for 20": lambda n: abs(best_rate(n, 20) - 0.234) < 0.02,
    "loses about a third of the ESS": lambda n: 0.6 < efficiency_at(n, 1, 0.234) < 0.76,
    "about 6% of the time, and by more than 2.5 about 2%": lambda n: (
        np.round(2 * special.stdtr(n.K - 1, [-2, -2.5]), 2).tolist() == [0.06, 0.02]
    ),
    "while 4 would suggest a mistake": lambda n: (
        np.isclose(n.exact, n.TAIL.mean) and abs(n.mean - n.exact) < 4 * n.error
    ),
    "in a shuffled order": lambda n: list(n.TUNED) == [0.5, 0.01, 10],  # as its check has it
    "Almost every proposal misses the target": lambda n: n.TUNED[10].acceptance_rate < 0.03,
    "Almost every proposal is accepted": lambda n: n.TUNED[0.01].acceptance_rate > 0.9,
    "the largest ESS, although it rejects three proposals in four": lambda n: (
        max(n.TUNED.values(), key=lambda run: run.ess) is n.TUNED[0.5]
        and abs(n.TUNED[0.5].acceptance_rate - 0.25) < 0.03
    ),
    "the chain stays near its start": lambda n: slider_chain(n, 0.001).samples.mean() > 6.35,
    "three or four times as long as rejection's": lambda n: (
        2.8 < tail_error(n, "Metropolis") / tail_error(n, "rejection") < 4
    ),
    "about 11 steps to earn one independent sample": lambda n: (
        9.5 < (run := tail_run(n, "Metropolis")).samples.size / run.ess < 13.5
    ),
    "is about 11, so the usual bar is about a third": lambda n: (
        9.5 < n.kept.size / ess(n.kept.T) < 13.5
    ),
    "Importance sampling wins with one unknown": lambda n: (
        narrowed_errors(n.SEED)["importance sampling"][0] < narrowed_errors(n.SEED)["Metropolis"][0]
    ),
    "about ten times more accurate, or better": lambda n: (
        narrowed_errors(n.SEED)["importance sampling"][-1]
        > 9 * narrowed_errors(n.SEED)["Metropolis"][-1]
    ),
    "is below 1.01, and the acceptance rate is between 0.2 and 0.5": lambda n: (
        n.WALK.r_hat < 1.01 and 0.2 < n.WALK.acceptance_rate < 0.5 and not n.WALK.estimate().caveat
    ),
    "an ESS of about 10,000": lambda n: 8000 < n.WALK.ess < 12_000,
    "The interval is wide": lambda n: (
        np.ptp(n.even_points.value) > 20 * n.even_points.std_err.max()
    ),
    "both lie many standard errors from the truth": lambda n: all(
        sigmas(answers(n)[name][0], answers(n)["exact"][0]) > 8
        for name in ("Laplace", "variational")
    ),
    "The next three converge to the exact answer": lambda n: all(
        agrees(estimate, truth)
        for name in ("rejection", "importance", "Metropolis")
        for estimate, truth in zip(answers(n)[name], answers(n)["exact"], strict=True)
        if isinstance(estimate, Estimate)
    ),
    "Importance sampling has the shortest": lambda n: all(
        answers(n)["importance"][0].std_err < answers(n)[name][0].std_err
        for name in ("rejection", "Metropolis")
    ),
    "The estimate is wrong by 15, and there is no caveat": lambda n: (
        n.one_sided.r_hat < 1.01 and agrees(e := n.one_sided.estimate(), 0) and not e.caveat
    ),
    "the scattered starts find both modes": lambda n: (
        set(n.scattered.samples.mean(axis=1).round().flat) == {0, 30}
    ),
    "far above 1, but the estimate is not repaired": lambda n: n.scattered.r_hat > 2,
    "The second run passes every check": lambda n: (
        agrees(e := n.unaware.estimate(), 0) and not e.caveat
    ),
    "from a mode at 10 it finds one": lambda n: "x = -" in warning_from_one_mode(n, 10.0),
    "The mean comes out as 2, and nothing warns us": lambda n: (
        agrees(e := n.forgot.estimate(np.exp), 2) and not e.caveat
    ),
    "the three points are $-0.294$, $-0.106$ and 0.145": lambda n: agrees(
        n.lethal, [-0.294, -0.106, 0.145]
    ),
}
