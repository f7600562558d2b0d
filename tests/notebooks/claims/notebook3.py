import numpy as np

from helpers import (
    estimate_mean,
)
from tests.tolerances import agrees, share_margin

CLAIMS = {
    "0.159$ of the proposals survives": lambda n: (
        abs(len(n.kept) / 1e6 - 0.1587) < share_margin(0.1587, 1e6)
    ),
    "The exact mean is 1.5251": lambda n: agrees(estimate_mean(n.kept), 1.5251),
    "The histogram follows the target": lambda n: agrees(n.run_1.estimate(), n.TAIL_1.mean),
    "almost certainly give nothing at all": lambda n: len(n.run_6.samples) == 0,
    "About 16% of the proposals lie beyond 1": lambda n: (
        abs(np.mean(n.draws > 1) - 0.1587) < share_margin(0.1587, 1e6)
    ),
    "Four would suggest a bug": lambda n: n.distance < 4,
    "almost certainly leave no samples to average": lambda n: not np.any(n.draws > 6),
    "from one in a billion to almost 99%": lambda n: 0.985 < n.far_run.acceptance_rate < 0.99,
    "only 0.158 beyond the boundary": lambda n: agrees(n.far_run.estimate(), 6.1585),
    "A rate of 7 has an acceptance rate of 69%": lambda n: (
        round(np.exp(n.TAIL_6.log_z - n.TAIL_6.log_target(7) + np.log(7) - 7), 2) == 0.69
    ),
    "accepts 4.9%": lambda n: abs(n.posterior.acceptance_rate - 0.049) < 0.003,
    "The error bars account for all of the error": lambda n: all(
        agrees(e, truth) for _, e, truth in n.marks
    ),
    "The measured rates follow straight lines": lambda n: all(
        agrees(rate, -d / 2 * np.log(1 + size))
        for size, rates in n.measured.items()
        for d, rate in enumerate(rates, start=1)
    ),
}
