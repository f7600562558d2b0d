"""An experiment on which error bars are calibrated, with its true answer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers import estimate_mean


@dataclass(frozen=True)
class Run:
    name: str
    sample: Callable[[np.random.Generator], Any]  # an array of draws, or a sampler's result
    truth: float | None  # None asks for the run's log Z, which is then `log_z`
    g: Callable | None = None
    log_z: float | None = None
    repeats: int = 2000
    q: float | None = None  # asks for this quantile of g, and not its mean

    def estimate(self, result):
        if isinstance(result, np.ndarray):
            return estimate_mean(result)
        if self.q:
            return result.quantile(self.q, self.g)
        return result.estimate_log_z() if self.truth is None else result.estimate(self.g)

    def misses(self, value, std_err):
        return not abs(value - (self.log_z if self.truth is None else self.truth)) <= 2 * std_err
