import numpy as np
from scipy import stats

from helpers import importance_sample
from helpers.course import coverage
from tests.notebooks.claims.measures import covers


def width_runs(n, width):
    proposal = n.TAIL.proposal_of_width(width)
    return [importance_sample(n.TAIL.log_target, proposal, 500, rng=k) for k in range(50)]


def worth(n, q):
    """Target samples per draw, for the tail's mean."""
    x = np.linspace(6 + 1e-9, 10, 40_001)
    return n.TAIL.variance / np.trapezoid(((x - n.TAIL.mean) * n.TAIL.pdf(x)) ** 2 / q.pdf(x), x)


def tail_chance(n):
    weights = np.exp(n.run.log_weights) / np.sqrt(2 * np.pi)
    return weights.mean(), stats.sem(weights)


CLAIMS = {
    "is known to exceed 6": lambda n: n.TAIL.t == 6,
    "Their plain average is too high": lambda n: n.few.samples.mean() > 0.3,
    "dozens of times too large": lambda n: 24 < n.tempting[0] / n.bars[0].std_err < 100,
    "our formula agrees with the real spread": lambda n: (
        abs(np.std([e.value for e in n.bars]) / n.bars[0].std_err - 1) < 0.2
    ),
    "and its bars are honest": lambda n: covers(coverage(n.scores["A"], n.TAIL.mean), 0.954),
    "Its ESS is a quarter of $S$": lambda n: n.rows[0][1].startswith(("24", "25")),
    "each draw is worth 0.49 samples": lambda n: round(worth(n, n.PROPOSALS["A"]), 2) == 0.49,
    "nearly every sample counts": lambda n: n.rows[2][1] == "99.9%",
    "The figure repeats B, and most of its bars miss": lambda n: (
        n.worst == "B" and n.rows[1][2] > 60
    ),
    "The Gaussian's ESS looks healthy, yet its bars miss far more often": lambda n: (
        int(n.trials[0][1][:-1]) > 10 and n.trials[0][2] > 60
    ),
    "whose weights are all equal, misses too often": lambda n: (
        n.trials[1][1] == "100%" and n.trials[1][2] > 22
    ),
    "as `df=1` has here": lambda n: n.trials[2][2] < 24,
    "hold over a twentieth of it": lambda n: (
        n.heavy.expect(np.square, lb=n.visited.min(), ub=n.visited.max()) < 0.95 * 3
    ),
    "hopelessly wrong, and has no caveat": lambda n: (
        abs((e := n.fooled.estimate()).value) < 1 and not e.caveat
    ),
    "while 4 would suggest a mistake": lambda n: (
        np.isclose(n.exact, n.TAIL.mean) and abs(n.mean - n.exact) < 4 * n.error
    ),
    "Here it is almost $S$": lambda n: (
        importance_sample(n.TAIL.log_target, stats.expon(6, 1 / 6), 10_000, rng=n.SEED).weight_ess
        > 9900
    ),
    "misses in about half of the repeats or more, and nearly always": lambda n: (
        (score := coverage([run.estimate() for run in width_runs(n, 0.04)], n.TAIL.mean)).n_misses
        >= 20
        and score.n_caveats >= 47
    ),
    "better than 1% from 100,000": lambda n: (
        (z := tail_chance(n))[1] < 0.01 * z[0] and abs(z[0] - n.TAIL.probability) < 4 * z[1]
    ),
    "The least bad takes nearly all of the weight": lambda n: n.twenty.weight_ess < 2.5,
    "The variational fit has $V = 0.30$": lambda n: round(n.VARIATIONAL.cov[0, 0], 2) == 0.30,
    "cover less than 95% of the time, and nearly every run says so": lambda n: (
        (score := n.fit_scores["Gaussian"]).covered.value < 0.94 and score.n_caveats > 280
    ),
    "Its bars keep their promise": lambda n: covers(n.fit_scores["Student-t"], 0.954),
}
