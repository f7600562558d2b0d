import numpy as np
from scipy import stats

from helpers import (
    importance_sample,
)
from helpers.course import coverage
from tests.notebooks.claims.measures import covers, misses
from tests.tolerances import agrees


def width_runs(n, width):
    proposal = stats.expon(6, width)
    return [importance_sample(n.TAIL.log_target, proposal, 500, rng=k) for k in range(50)]


CLAIMS = {
    "known to be greater than 6": lambda n: n.TAIL.t == 6,
    "give about 6.158 for the mean": lambda n: abs(n.MILLION.estimate().value - 6.158) < 0.002,
    "so their plain average is too high": lambda n: n.few.samples.mean() > n.TAIL.mean + 0.1,
    "within a thousandth of the exact mean": lambda n: (
        abs(n.MILLION.estimate().value - n.TAIL.mean) < 1e-3
    ),
    "dozens of times too large": lambda n: 24 < np.mean(n.tempting) / n.bars[0].std_err < 100,
    "It agrees with the real spread, and its coverage is near 95%": lambda n: (
        covers(coverage(n.bars, n.TAIL.mean), 0.954)
        and abs(np.std([e.value for e in n.bars]) / n.bars[0].std_err - 1) < 0.2
    ),
    "The bias shrinks as $1/S$": lambda n: (
        agrees(n.biases[0][1], 0.046) and all(agrees(e, 0.32 / S) for S, e, *_ in n.biases[1:])
    ),
    "right on average at every size, while its log is too low": lambda n: (
        all(agrees(row[2], 1) for row in n.biases) and n.biases[1][3].value < 0
    ),
    "A wastes three samples in four": lambda n: n.rows[0][1].startswith(("24", "25")),
    "no weight can be more than about eight times": lambda n: (
        20_000 * n.RUNS["A. Half-normal"].weights.max() < 8.5
    ),
    "nearly every sample counts": lambda n: n.rows[2][1] == "99.9%",
    "The figure repeats B, and most of its bars miss": lambda n: (
        n.worst.startswith("B") and n.rows[1][2] > 60
    ),
    "Over a thousand samples are effective, yet the estimate is too low, and most": lambda n: (
        n.typical.weight_ess > 1000
        and n.typical.estimate(np.square).value < 2.9
        and len(misses([run.estimate(np.square) for run in n.tries], 3)) > 10
    ),
    "hold about a tenth of it": lambda n: (
        0.08
        < 1 - n.HEAVY.expect(np.square, lb=n.typical.samples.min(), ub=n.typical.samples.max()) / 3
        < 0.15
    ),
    "it adds a caveat, as it did here": lambda n: (
        "no sample went" in str(n.typical.estimate(np.square).caveat)
    ),
    "The first estimate is cured": lambda n: (
        agrees(e := n.cured.estimate(np.square), 3) and not e.caveat
    ),
    "hopelessly wrong, and has no caveat": lambda n: (
        agrees(e := n.fooled.estimate(), 0) and not e.caveat
    ),
    "misses in about half of the repeats or more, and nearly always": lambda n: (
        (score := coverage([run.estimate() for run in width_runs(n, 0.04)], n.TAIL.mean)).n_misses
        >= 20
        and score.n_caveats >= 47
    ),
    "better than 1% from 100,000": lambda n: (
        n.log_z.std_err < 0.01 and agrees(n.log_z, np.log(n.TAIL.probability))
    ),
    "That worked, although most of the samples were wasted": lambda n: (
        all(agrees(e, truth) for _, e, truth in n.marks) and n.FROM_PRIOR.weight_ess < 20_000
    ),
    "The least bad takes nearly all of the weight": lambda n: n.lost.weight_ess < 2.5,
    "The variational fit has $V = 0.30$": lambda n: round(n.VARIATIONAL.cov[0, 0], 2) == 0.30,
    "cover less than 95% of the time, and nearly every run says so": lambda n: (
        n.gaussian_score.covered.value < 0.94 and n.gaussian_score.n_caveats > 280
    ),
    "Its bars keep their promise": lambda n: covers(n.t_score, 0.954),
    "several times shorter": lambda n: (
        n.FROM_PRIOR.estimate_log_z().std_err > 3 * n.from_t.estimate_log_z().std_err
    ),
}
