"""Sees what a student's sampler drew, and judges whether it has the right distribution."""

import functools
import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from scipy import stats

from helpers.course import figures
from helpers.course.checks.marking import Wrong
from helpers.internal.arguments import Array

# A right answer trips one statistical test about this often, and a check makes under 40 of them.
FALSE_ALARM = 1e-7
MAX_SIGMAS = 6


class Spy:
    """Among a case's inputs, becomes a plain function that lists in `seen` each number it gets."""

    def __init__(self, function: Callable) -> None:
        self.function, self.__doc__ = function, function.__doc__
        self.seen: list[float] = []

    def __call__(self, x: Any) -> Any:
        self.seen += [x] if isinstance(x, float) else np.ravel(x).tolist()
        return self.function(x)

    def __deepcopy__(self, memo: dict) -> Callable:
        spy = Spy(self.function)
        plain = functools.wraps(self.function)(lambda x: spy(x))
        vars(plain).update(vars(spy))
        return plain


def follows(samples: Array, cdf: Callable[[Array], Array]) -> bool:
    """Whether independent samples could come from this distribution (the DKW inequality)."""
    n = len(samples)
    if n == 0:
        return True
    gap = np.abs(cdf(np.sort(samples)) - (np.arange(n) + 0.5) / n).max()
    return bool(gap <= math.sqrt(math.log(2 / FALSE_ALARM) / (2 * n)))


def require_draws(x: Array, right: Any, mistakes: Mapping[str, Any], name: str) -> None:
    """Raise Wrong, with a histogram, unless x follows the distribution `right`.

    `mistakes` maps nudges to other distributions. A few draws fit too many to name one.
    """
    low, high = right.support()
    if follows(x, right.cdf) and not (x < low).any() and len(np.unique(x)) > 0.9 * len(x) - 1:
        return
    expected = f"{name} with mean {right.mean():.3g} and standard deviation {right.std():.2g}"
    if not np.isfinite(x).all():
        raise Wrong(f"Some of the {name} are NaN or infinite.", expected)
    is_enough = len(x) > 200
    fits = [k for k, q in mistakes.items() if is_enough and stats.kstest(x, q.cdf).pvalue > 1e-3]
    if np.ptp(x) == 0:
        nudge = f"All the {name} are the same number. Do you draw a new one for each?"
    elif len(fits) == 1:
        nudge = fits[0]
    elif (x < low).any():
        nudge = f"Some of the {name} are below {low:g}, where their density should be zero."
    elif follows(x, right.cdf):
        nudge = f"Many of the {name} are repeats of each other. Each should be a fresh draw."
    elif follows(x - x.mean() + right.mean(), right.cdf):
        nudge = (
            f"The {name} have the right shape, but are shifted by {x.mean() - right.mean():.2g}."
        )
    else:
        nudge = f"The {name} have the wrong distribution, with the spread or shape in the picture."
    found = f"{name} with mean {x.mean():.3g} and standard deviation {x.std():.2g}"
    raise Wrong(nudge, expected, found, lambda: figures.samples_and_density(x, right))
