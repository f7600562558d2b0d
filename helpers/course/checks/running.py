"""Runs a student's code safely: on copies, for a limited time, and with bounded output."""

import _thread
import copy
import inspect
import io
import threading
import traceback
import warnings
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np

RNG = object()  # among a case's inputs, stands for a random number generator
TIME_LIMIT = 5.0  # seconds for one call
MAX_PRINTED = 300  # characters


@dataclass
class Call:
    """The `arguments` are the copies that the function got, as it left them."""

    arguments: list[Any]
    result: Any = None
    error: BaseException | None = None
    printed: str = ""
    seconds: float = 0.0


class _Bounded(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_PRINTED + 1 - self.tell())])
        return len(text)


def call(function: Callable, inputs: Sequence[Any], seed: Any = 0) -> Call:
    rng, output, start = np.random.default_rng(seed), _Bounded(), perf_counter()
    made = Call([rng if value is RNG else copy.deepcopy(value) for value in inputs])
    try:
        # The verdict explains an overflow better than a warning does.
        with redirect_stdout(output), redirect_stderr(output), quiet(), _time_limit():
            made.result = function(*made.arguments)
    except (Exception, SystemExit) as error:
        made.error = error
    made.printed, made.seconds = output.getvalue(), perf_counter() - start
    return made


@contextmanager
def quiet() -> Iterator[None]:
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        yield


@contextmanager
def _time_limit() -> Iterator[None]:
    """Interrupt an endless loop, as the student's own stop button would. Works on Windows too."""
    expired = threading.Event()

    def interrupt() -> None:
        expired.set()
        _thread.interrupt_main()

    timer = threading.Timer(TIME_LIMIT, interrupt)
    if threading.current_thread() is threading.main_thread():
        with suppress(RuntimeError):  # where threads cannot be started, there is no limit
            timer.start()
    try:
        yield
    except KeyboardInterrupt:
        if expired.is_set():
            raise TimeoutError from None
        raise
    finally:
        timer.cancel()


def own_frames(error: BaseException, function: Callable) -> traceback.StackSummary:
    """The student's own lines in a traceback, however deep in a library it failed."""
    namespace = getattr(inspect.unwrap(function), "__globals__", None)
    frames = traceback.walk_tb(error.__traceback__)
    return traceback.StackSummary.extract(f for f in frames if f[0].f_globals is namespace)


def library_names(function: Any) -> set[str]:
    """The names that a function uses and the student did not define, through their helpers too."""
    if not inspect.isfunction(function):
        return {getattr(function, "__name__", "")}
    names, codes, namespace = set(), [function.__code__], function.__globals__
    if not namespace.get("__name__", "").startswith(("scipy", "numpy")):
        for code in codes:
            codes += filter(inspect.iscode, code.co_consts)
            for name in code.co_names:
                value: Any = namespace.get(name)
                if getattr(value, "__globals__", None) is not namespace:
                    names.add(getattr(value, "__name__", name))  # the name before any `as`
                elif value.__code__ not in codes:
                    codes.append(value.__code__)
    return names or {function.__name__}


def notebook_data(function: Any, arguments: Container[str]) -> list[str]:
    """The lesson's variables that a function reads although it has an argument of that name."""
    names = function.__code__.co_names if inspect.isfunction(function) else ()
    return [
        n for n in names if n.isupper() and n.lower() in arguments and n in function.__globals__
    ]
