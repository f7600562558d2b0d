"""What the notebooks' prose says about random results, as tests on the notebooks' variables."""

from types import SimpleNamespace

import numpy as np
from scipy import special, stats

from helpers import (
    Estimate,
    estimate_mean,
    fit_laplace,
    fit_variational,
    importance_sample,
    metropolis,
)
from helpers.course import coverage
from tests.tolerances import agrees, share_margin


def covers(score, share):
    return abs(score.covered.value - share) <= share_margin(share, score.n_repeats)


def sigmas(estimate, truth):
    return abs(estimate.value - truth) / estimate.std_err


def misses(runs, truth):
    return [run for run in runs if abs(run.value - truth) > 2 * run.std_err]


def class_score(n, size):
    rows = np.random.default_rng(n.SEED).uniform(size=(120, size))
    return coverage(map(estimate_mean, rows), 0.5)


def width_runs(n, width):
    proposal = stats.expon(6, width)
    return [importance_sample(n.TAIL.log_target, proposal, 500, rng=k) for k in range(50)]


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


def log_z_error(n, panel):
    model, fit = list(n.FITS.values())["ABC".index(panel)]
    return fit.log_z - model.exact.log_z


def evidence(n, width):
    return n.examples.TinyNetwork(n.SEED, width).exact.log_z


CLAIMS = {
    1: {
        "A coin is tossed 2,000 times": lambda n: n.HEADS + n.TAILS == 2000,
        "We compare $K = 6$ models": lambda n: len(n.THETAS) == 6,
        "the prior $P(M_1) = 0.5$": lambda n: n.PRIORS[0] == n.THETAS[0] == 0.5,
        "Bayes' rule now asks for $0/0$": lambda n: not n.numerators.any(),
        "The safe version is right all the way": lambda n: np.ptp(n.safe) < 1e-12,
        "moved to the one or two models nearest": lambda n: (
            n.posterior[np.argsort(abs(n.THETAS - n.HEADS / 2000))[:2]].sum() > 0.5
        ),
        "2,000 tosses easily outweigh that": lambda n: n.posterior[0] < 0.05,
        "which gives 1.95 for a true 2": lambda n: round(np.exp(n.lopsided_fit.log_z), 2) == 1.95,
        "A is too big, by 43%": lambda n: round(np.exp(log_z_error(n, "A")), 2) == 1.43,
        "only 6% too small": lambda n: round(np.exp(log_z_error(n, "B")), 2) == 0.94,
        "too small, by a factor of about two": lambda n: 0.45 < np.exp(log_z_error(n, "C")) < 0.55,
        "Its $\\log p(D)$ is positive": lambda n: n.NETWORK.exact.log_z > 0,
        "odds of 15 to 1 for temperature, or slight odds against it": lambda n: (
            round(float(n.factors[0][1])) == 15 and 0.5 < float(n.factors[-1][1]) < 1
        ),
        "Width 1 wins": lambda n: evidence(n, 1) > max(evidence(n, 0.1), evidence(n, 10)),
        "The best width is between 1 and 2": lambda n: 0.99 < n.widths[n.by_grid.argmax()] < 2.01,
        "lowers the whole curve by about": lambda n: np.allclose(
            n.by_grid - n.by_laplace, 0.7, atol=0.1
        ),
        "to within a step of our list": lambda n: (
            abs(n.by_grid.argmax() - n.by_laplace.argmax()) <= 1
        ),
    },
    2: {
        "Draw 100 samples from the uniform": lambda n: len(n.SAMPLES) == 100,
        "Each of 120 students": lambda n: len(n.students) == 120,
        "the samples alone get close to it": lambda n: abs(n.std_err / 0.0289 - 1) < 0.2,
        "Those shares are close to 68% and 95%": lambda n: (
            abs(np.mean(n.distances < 1) - 0.68) < 0.015
            and abs(np.mean(n.distances < 2) - 0.95) < 0.01
        ),
        "about one in twenty misses at any large": lambda n: covers(class_score(n, 6400), 0.954),
        "Far more than one in twenty miss": lambda n: class_score(n, 2).covered.value < 0.85,
        "almost every miss is too low": lambda n: (
            np.mean([e.value < 3 for e in misses(n.heavy, 3)]) > 0.9
        ),
        "The longest bars run off the figure": lambda n: any(
            e.value + 2 * e.std_err > 5 for e in n.heavy[:120]
        ),
        "well short of 95% in both": lambda n: (
            max(coverage(n.rare, 0.002).covered.value, coverage(n.heavy, 3).covered.value) < 0.91
        ),
        "almost every miss came with a caveat": lambda n: all(
            score.n_silent_misses < 0.12 * score.n_misses
            for score in (coverage(n.rare, 0.002), coverage(n.heavy, 3))
        ),
        "miss with no warning": lambda n: (
            abs(n.spiked.n_silent_misses / 1000 - 0.37) < share_margin(0.37, 1000)
        ),
        "the plug-in is 14 times too small": lambda n: (
            round(n.safe["exact"] / n.safe["plug-in"]) == 14
        ),
        "gives about twice too much": lambda n: (
            1.8 < n.safe["Laplace samples"].value / n.safe["exact"] < 2.5
        ),
        "still many standard errors away": lambda n: (
            sigmas(n.safe["Laplace samples"], n.safe["exact"]) > 10
        ),
        "$-0.529$, at mean $-0.562$ and variance 0.30": lambda n: np.allclose(
            [(fit := n.ONE_OBS_FITS["variational"]).elbo.value, fit.mean[0], fit.cov[0, 0]],
            [-0.529, -0.562, 0.30],
            atol=0.006,
        ),
        "nearer the mean in both": lambda n: all(
            np.all(
                abs(fits["variational"].mean - exact.mean) < abs(fits["Laplace"].mean - exact.mean)
            )
            for exact, fits in n.PROBLEMS.values()
        ),
        "the variational fit is too narrow": lambda n: (
            n.ONE_OBS_FITS["variational"].cov[0, 0] < n.ONE_OBS.exact.sd**2
        ),
        "is a lower bound, up to its sampling error": lambda n: all(
            fits["variational"].elbo.value < exact.log_z for exact, fits in n.PROBLEMS.values()
        ),
    },
    3: {
        "is known to be greater than 1": lambda n: n.TAIL_1.t == 1,
        "known to be greater than 6": lambda n: n.TAIL_6.t == 6,
        "0.159$ of the proposals survives": lambda n: (
            abs(len(n.kept) / 1e6 - 0.1587) < share_margin(0.1587, 1e6)
        ),
        "The exact mean is 1.5251": lambda n: agrees(estimate_mean(n.kept), 1.5251),
        "That answers the first half": lambda n: agrees(n.near_run.estimate(), n.TAIL_1.mean),
        "almost certainly give nothing at all": lambda n: len(n.hopeless.samples) == 0,
        "from one in a billion to almost 99%": lambda n: 0.985 < n.far_run.acceptance_rate < 0.99,
        "only 0.158 beyond the boundary": lambda n: agrees(n.far_run.estimate(), 6.1585),
        "accepts 4.9%": lambda n: abs(n.posterior.acceptance_rate - 0.049) < 0.003,
        "The error bars account for all of the error": lambda n: all(
            agrees(e, truth) for _, e, truth in n.marks
        ),
        "The measured rates follow straight lines": lambda n: all(
            agrees(rate, -d / 2 * np.log(1 + size))
            for size, rates in n.measured.items()
            for d, rate in enumerate(rates, start=1)
        ),
        "It settles on the mode that it starts near": lambda n: (
            abs(n.mixture_fits["variational"].mean[0] - 6) < 0.01
        ),
    },
    4: {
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
            < 1
            - n.HEAVY.expect(np.square, lb=n.typical.samples.min(), ub=n.typical.samples.max()) / 3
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
            (
                score := coverage([run.estimate() for run in width_runs(n, 0.04)], n.TAIL.mean)
            ).n_misses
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
    },
    5: {
        "a standard normal beyond 6": lambda n: n.TAIL.t == 6,
        "standard deviation is 0.155": lambda n: abs(n.CHAIN.std() - 0.155) < 0.01,
        "their mean is close to the exact one": lambda n: abs(n.CHAIN.mean() - n.TAIL.mean) < 0.01,
        "acceptance rate is 0.124": lambda n: (
            abs(n.worked_acceptance_rate(n.CHAIN) - 0.124) < 0.005
        ),
        "less than half of the time": lambda n: (
            coverage(n.tempting, n.TAIL.mean).covered.value < 0.5
        ),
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
            n.WALK.r_hat < 1.01
            and 0.2 < n.WALK.acceptance_rate < 0.5
            and not n.WALK.estimate().caveat
        ),
        "an ESS of about 10,000": lambda n: 8000 < n.WALK.ess < 12_000,
        "The interval is wide": lambda n: (
            np.ptp(n.even_points.value) > 20 * n.even_points.std_err.max()
        ),
        "both lie many standard errors from the truth": lambda n: all(
            sigmas(n.answers[name][0], n.answers["exact"][0]) > 8
            for name in ("Laplace", "variational")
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
    },
}


def false_claims(number, variables):
    return [words for words, claim in CLAIMS.get(number, {}).items() if not holds(claim, variables)]


def holds(claim, variables):
    try:
        return claim(variables)
    except Exception:  # an edit may have removed what the claim rests on
        return False


def print_false(notebook_name, variables):
    """For `make refresh`, which calls this in the notebook's own kernel."""
    if notebook_name[:2].isdigit():
        print(*false_claims(int(notebook_name[:2]), SimpleNamespace(**variables)), sep="\n")
