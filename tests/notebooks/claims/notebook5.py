import numpy as np
from scipy import special

from helpers import (
    Estimate,
    estimate_mean,
    fit_laplace,
    fit_variational,
    metropolis,
)
from helpers.course import coverage
from tests.notebooks.claims.measures import covers, sigmas
from tests.tolerances import agrees


def slider_chain(n, step):
    return metropolis(
        n.TAIL.log_target_at, 6.5, 2000, step, n_chains=1, vectorized=False, rng=n.SEED
    )


def best(scan):
    return max(scan, key=lambda row: row[2])


def loss_when_twice_off(scan):
    steps, _, efficiency = np.transpose(scan)
    off = np.interp(np.log(best(scan)[0] * np.array([0.5, 2])), np.log(steps), efficiency)
    return 1 - off.mean() / efficiency.max()


def evaluations(fit, log_target, **options):
    sizes = []
    fit(lambda w: sizes.append(len(w)) or log_target(w), [0, 0], **options)
    return sum(sizes)


CLAIMS = {
    "a standard normal beyond 6": lambda n: n.TAIL.t == 6,
    "standard deviation is 0.155": lambda n: abs(n.CHAIN.std() - 0.155) < 0.01,
    "their mean is close to the exact one": lambda n: abs(n.CHAIN.mean() - n.TAIL.mean) < 0.01,
    "acceptance rate is 0.124": lambda n: abs(n.worked_acceptance_rate(n.CHAIN) - 0.124) < 0.005,
    "less than half of the time": lambda n: coverage(n.tempting, n.TAIL.mean).covered.value < 0.5,
    "scatter evenly about the truth": lambda n: agrees(
        estimate_mean(n.CHAINS.mean(axis=1)), n.TAIL.mean
    ),
    "only 86% of that lies within": lambda n: covers(
        coverage(n.from_runs, n.TAIL.mean), 2 * special.stdtr(3, 2) - 1
    ),
    "covers close to 95% with only four chains": lambda n: covers(
        coverage(n.from_ess, n.TAIL.mean), 0.954
    ),
    "in a shuffled order": lambda n: list(n.TUNED) == [0.5, 0.01, 10],  # as its check has it
    "Almost every proposal misses the target": lambda n: n.TUNED[10].acceptance_rate < 0.03,
    "Almost every proposal is accepted": lambda n: n.TUNED[0.01].acceptance_rate > 0.9,
    "the largest ESS, although it rejects three proposals in four": lambda n: (
        max(n.TUNED.values(), key=lambda run: run.ess) is n.TUNED[0.5]
        and abs(n.TUNED[0.5].acceptance_rate - 0.25) < 0.03
    ),
    "From about 0.6 down to about 0.12": lambda n: np.allclose(
        [slider_chain(n, step).acceptance_rate for step in (0.1, 1)], [0.63, 0.12], atol=0.08
    ),
    "the chain stays near its start": lambda n: slider_chain(n, 0.001).samples.mean() > 6.35,
    "the best rate is about 0.44": lambda n: best(n.scans["a standard normal"])[0] == 2.4,
    "does best with steps from 0.3 to 0.5, where $\\tau$ is about 11": lambda n: (
        (top := best(n.scans["the tail x > 6"]))[0] in (0.3, 0.5) and 9.5 < 1 / top[2] < 12.5
    ),
    "loses roughly a quarter": lambda n: all(
        0.15 < loss_when_twice_off(scan) < 0.4 for scan in n.scans.values()
    ),
    "far too high, and the caveat says": lambda n: (
        n.hasty.estimate().value[0] > 6.4 and n.hasty.estimate().caveat
    ),
    "agree with each other and with the exact mean": lambda n: (
        agrees(n.patient.estimate(), n.TAIL.mean) and n.patient.r_hat < 1.02
    ),
    "three or four times as long as rejection's": lambda n: (
        2.8 < n.on_the_tail["Metropolis"].std_err / n.on_the_tail["rejection"].std_err < 4
    ),
    "does better than its 25% of effective samples": lambda n: (
        n.on_the_tail["importance"].std_err < 0.9 * np.sqrt(n.TAIL.variance / 25_000)
    ),
    "Importance sampling wins with one unknown": lambda n: (
        n.errors["importance sampling"][0] < n.errors["Metropolis"][0]
    ),
    "about ten times more accurate, or better": lambda n: (
        n.errors["importance sampling"][-1] > 9 * n.errors["Metropolis"][-1]
    ),
    "is below 1.01, the acceptance rate is between 0.2 and 0.5, and there is no": lambda n: (
        n.WALK.r_hat < 1.01 and 0.2 < n.WALK.acceptance_rate < 0.5 and not n.WALK.estimate().caveat
    ),
    "an ESS of about 10,000": lambda n: 8000 < n.WALK.ess < 12_000,
    "The interval is wide": lambda n: (
        np.ptp(n.even_points.value) > 20 * n.even_points.std_err.max()
    ),
    "both lie many standard errors from the truth": lambda n: all(
        sigmas(n.answers[name][0], n.answers["exact"][0]) > 8 for name in ("Laplace", "variational")
    ),
    "The next three converge to the exact answer": lambda n: all(
        agrees(estimate, truth)
        for name in ("rejection", "importance", "Metropolis")
        for estimate, truth in zip(n.answers[name], n.answers["exact"], strict=True)
        if isinstance(estimate, Estimate)
    ),
    "a Laplace fit that took under a thousand": lambda n: (
        evaluations(fit_laplace, n.O_RINGS.log_joint) < 1000
    ),
    "The variational fit took hundreds of thousands": lambda n: (
        2e5 < evaluations(fit_variational, n.O_RINGS.log_joint, rng=n.SEED) < 1e6
    ),
    "Importance sampling has the shortest": lambda n: all(
        n.answers["importance"][0].std_err < n.answers[name][0].std_err
        for name in ("rejection", "Metropolis")
    ),
    "here that found the other mode": lambda n: (
        n.one_sided.r_hat < 1.01 and "near x = -" in str(n.one_sided.estimate().caveat)
    ),
    "far above 1, and there is a caveat": lambda n: (
        n.scattered.r_hat > 2 and n.scattered.estimate().caveat
    ),
    "The second run passes every check": lambda n: (
        agrees(e := n.unaware.estimate(), 0) and not e.caveat
    ),
    "Without it the mean is 2, and nothing warns us": lambda n: (
        agrees(e := n.forgot.estimate(np.exp), 2)
        and not e.caveat
        and agrees(n.corrected.estimate(np.exp), 3)
    ),
    "the three points are $-0.294$, $-0.106$ and 0.145": lambda n: agrees(
        n.lethal, [-0.294, -0.106, 0.145]
    ),
    "dozens of times smaller": lambda n: np.ptp(n.lethal.value) > 24 * n.lethal.std_err.max(),
}
