"""Measures whether values that were offered as independent depend on their order."""

from dataclasses import dataclass

import numpy as np

from helpers.internal.arguments import Array

PERIOD = 7**5  # quick for an FFT, and no round lag is a multiple of it


def is_sorted(values: Array) -> bool:
    """Sorting makes neighbours alike, yet does no harm to a mean."""
    steps = np.diff(values[:PERIOD])
    return bool((steps >= 0).all() or (steps <= 0).all())


@dataclass(frozen=True)
class Peak:
    """The highest correlation among terms that were wound round a circle of `period` places."""

    terms: Array
    period: int
    turn: int  # how many places apart on the circle
    correlation: float

    @property
    def n_lags(self) -> int:
        return min(len(self.terms), PERIOD)

    def lag(self) -> int:
        """Many lags are the same turn, in one direction or the other. This is the real one."""
        n = len(self.terms)
        forwards = range(self.turn, n, self.period)
        backwards = range(self.period - self.turn, n, self.period)
        return max([*forwards, *backwards], key=self._covariance_at)

    def _covariance_at(self, lag: int) -> float:
        later = self.terms[lag:][:PERIOD]
        earlier = self.terms[:-lag][:PERIOD]
        return float(later @ earlier)


def strongest_correlation(terms: Array) -> Peak:
    """Winding the terms round a circle tests every lag at once, for the cost of a short series."""
    period = min(PERIOD, 2 * len(terms))
    n_laps, n_left = divmod(len(terms), period)
    circle = terms[: n_laps * period].reshape(n_laps, period).sum(axis=0)
    circle[:n_left] += terms[n_laps * period :]
    power = np.abs(np.fft.rfft(circle)) ** 2
    covariances = np.fft.irfft(power, period)
    turn = 1 + int(covariances[1:].argmax())
    return Peak(terms, period, turn, covariances[turn] / covariances[0])


def batch_variance_ratio(terms: Array, n_batches: int) -> float:
    """The variance of the means of successive batches, over what independent terms would give."""
    size = len(terms) // n_batches
    means = terms[: n_batches * size].reshape(n_batches, size).mean(axis=1)
    variance_of_a_term = terms @ terms / len(terms)  # their mean is zero
    return float(means.var(ddof=1) / (variance_of_a_term / size))
