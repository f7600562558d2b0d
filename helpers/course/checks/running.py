"""Runs a student's code safely: on copies, for a limited time, and with bounded output."""

import copy
import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np

from helpers.course.checks.time_limit import call_within

RNG = object()  # among a case's inputs, stands for a random number generator
TIME_LIMIT = 5.0  # seconds for one call
MAX_PRINTED = 300  # characters


@dataclass
class Call:
    """What came of one call. `arguments` are the copies that the function got, as it left them."""

    arguments: list[Any]
    result: Any = None
    error: BaseException | None = None
    printed: str = ""
    seconds: float = 0.0


class _BoundedOutput(io.StringIO):
    """Keeps one character more than can be shown, so that a verdict can tell that some was cut."""

    def write(self, text: str) -> int:
        room = max(0, MAX_PRINTED + 1 - self.tell())
        super().write(text[:room])
        return len(text)


def call(function: Callable, inputs: Sequence[Any], seed: Any = 0) -> Call:
    """Call the function on copies of the inputs. An error is recorded, and not raised."""
    rng = np.random.default_rng(seed)
    output = _BoundedOutput()
    start = perf_counter()
    arguments = [rng if value is RNG else copy.deepcopy(value) for value in inputs]
    outcome = Call(arguments)
    try:
        with redirect_stdout(output), redirect_stderr(output), quiet():
            outcome.result = _with_plain_arrays(call_within(TIME_LIMIT, function, arguments))
    except (Exception, SystemExit) as error:
        outcome.error = error
    outcome.printed = output.getvalue()
    outcome.seconds = perf_counter() - start
    return outcome


def _with_plain_arrays(result: Any) -> Any:
    """Other libraries' arrays, such as a pandas Series, become NumPy's, which we can compare."""
    if type(result) in (tuple, list):
        return type(result)(_with_plain_arrays(part) for part in result)
    is_numpy = isinstance(result, np.ndarray | np.generic)
    if is_numpy or not hasattr(type(result), "__array__"):
        return result
    array = np.asarray(result)
    if array.dtype == object:  # not numbers: an Estimate, say, which the review should see as it is
        return result
    return array


@contextmanager
def quiet() -> Iterator[None]:
    """Hide warnings, since a verdict explains an overflow better than they do."""
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        yield
