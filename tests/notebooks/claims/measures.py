"""Ways to score a result, which several notebooks' claims use."""

from tests.tolerances import share_margin


def covers(score, share):
    return abs(score.covered.value - share) <= share_margin(share, score.n_repeats)


def sigmas(estimate, truth):
    return abs(estimate.value - truth) / estimate.std_err


def misses(runs, truth):
    return [run for run in runs if abs(run.value - truth) > 2 * run.std_err]
