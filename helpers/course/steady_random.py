"""Random numbers that a seed fixes for good, so that a question is the same for everyone.

NumPy may change what a Generator's methods draw in any release. It promises not to change
PCG64's raw stream, nor what the methods of the older RandomState make of that stream.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

# RandomState has no such options, so a call that uses one is left to the Generator.
GENERATOR_ONLY = {"axis", "dtype", "method", "out", "shuffle"}


def _steady(name: str) -> Callable[..., Any]:
    """The method of this name, as RandomState has it."""

    def method(self: "SteadyGenerator", *arguments: Any, **options: Any) -> Any:
        if GENERATOR_ONLY.isdisjoint(options):
            return getattr(self._frozen, name)(*arguments, **options)
        return getattr(np.random.Generator, name)(self, *arguments, **options)

    return method


class SteadyGenerator(np.random.Generator):
    """A Generator. The methods named here draw the same numbers in every version of NumPy."""

    def __init__(self, seed: int | Sequence[int]) -> None:
        bits = np.random.PCG64(seed)
        super().__init__(bits)
        self._frozen = np.random.RandomState(bits)

    beta = _steady("beta")
    binomial = _steady("binomial")
    dirichlet = _steady("dirichlet")
    exponential = _steady("exponential")
    gamma = _steady("gamma")
    multinomial = _steady("multinomial")
    normal = _steady("normal")
    permutation = _steady("permutation")
    poisson = _steady("poisson")
    random = _steady("random")
    shuffle = _steady("shuffle")
    standard_normal = _steady("standard_normal")
    uniform = _steady("uniform")

    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: Any = np.int64,  # on every platform, unlike RandomState's default
        endpoint: bool = False,
    ) -> Any:
        if high is None:
            low, high = 0, low
        if endpoint:
            high = np.add(high, 1)
        return self._frozen.randint(low, high, size, dtype)

    def choice(  # type: ignore[override]
        self, a: Any, size: Any = None, replace: bool = True, p: Any = None, **options: Any
    ) -> Any:
        if options:
            return super().choice(a, size, replace, p, **options)
        if np.ndim(a) == 0:
            return self._frozen.choice(a, size, replace, p)
        # By position, because RandomState cannot choose among the rows of a table.
        positions = self._frozen.choice(len(a), size, replace, p)
        return np.asarray(a)[positions]
