"""Runs a student's code safely: on copies, for a limited time, and with bounded output."""

import _thread
import copy
import inspect
import io
import signal
import sys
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
        with redirect_stdout(output), redirect_stderr(output), quiet():
            made.result = _in_time(function, made.arguments)
    except (Exception, SystemExit) as error:
        made.error = error
    made.printed, made.seconds = output.getvalue(), perf_counter() - start
    return made


@contextmanager
def quiet() -> Iterator[None]:
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        yield


def _in_time(function: Callable, arguments: list[Any]) -> Any:
    """Interrupt an endless loop, as the student's own stop button would. Works on Windows too."""
    usual, tracer, caller = signal.getsignal(signal.SIGINT), sys.gettrace(), sys._getframe()
    if threading.current_thread() is not threading.main_thread() or usual is None:
        return function(*arguments)
    expired = threading.Event()

    def interrupt() -> None:
        expired.set()
        _thread.interrupt_main()

    def again(frame: Any, event: str, _: Any) -> Any:
        if event == "line":  # if that is a bare `except:`, its own `try` no longer guards it
            raise KeyboardInterrupt
        return again

    def stop(number: int, frame: Any) -> Any:
        if not expired.is_set():
            return usual(number, frame) if callable(usual) else None
        stack = [f for f, _ in traceback.walk_stack(frame)]
        if inside := stack[: stack.index(caller)]:
            for f in inside:
                f.f_trace = again if f.f_globals is inside[-1].f_globals else None
            sys.settrace(lambda *_: None)
            raise KeyboardInterrupt

    timer = threading.Timer(TIME_LIMIT, interrupt)
    signal.signal(signal.SIGINT, stop)  # the kernel may be ignoring it
    try:
        with suppress(RuntimeError):  # where threads cannot be started, there is no limit
            timer.start()
        return function(*arguments)
    except KeyboardInterrupt:
        if expired.is_set():
            sys.settrace(tracer)
            raise TimeoutError from None
        raise
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, usual)


def own_frames(error: BaseException, function: Callable) -> traceback.StackSummary:
    """The student's own lines in a traceback, however deep in a library it failed."""
    namespace = getattr(inspect.unwrap(function), "__globals__", None)
    frames = traceback.walk_tb(error.__traceback__)
    return traceback.StackSummary.extract(f for f in frames if f[0].f_globals is namespace)


def names_used(function: Any) -> dict[str, Any]:
    """The names that a function uses, through the student's helpers too, and what each holds."""
    found: dict[str, Any] = {}
    namespace = function.__globals__ if inspect.isfunction(function) else {}
    if namespace and not namespace.get("__name__", "").startswith(("scipy", "numpy")):
        codes = [function.__code__]
        for code in codes:
            codes += filter(inspect.iscode, code.co_consts)
            for name in set(code.co_names) - set(found):
                found[name] = namespace.get(name)
                if getattr(found[name], "__globals__", None) is namespace:
                    codes.append(found[name].__code__)
    return found


def library_names(function: Any) -> set[str]:
    """Those that the student did not define, as they were called before any `as`."""
    own, used = getattr(function, "__globals__", {}), names_used(function).items()
    names = {getattr(v, "__name__", k) for k, v in used if getattr(v, "__globals__", 0) is not own}
    return names or {getattr(function, "__name__", "")}


def notebook_data(function: Any, arguments: Container[str]) -> list[str]:
    """The lesson's variables that a function reads although it has an argument of that name."""
    names = function.__code__.co_names if inspect.isfunction(function) else ()
    return [
        n for n in names if n.isupper() and n.lower() in arguments and n in function.__globals__
    ]
