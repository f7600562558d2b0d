"""Interrupts an endless loop, as the student's own stop button would. It works on Windows too.

A timer in another thread presses "stop" for us: it sends the signal SIGINT, which we turn into a
KeyboardInterrupt inside the student's code.
"""

import _thread
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import FrameType
from typing import Any


def call_within(seconds: float, function: Callable, arguments: Sequence[Any]) -> Any:
    """Return function(*arguments), or raise TimeoutError if that takes longer than `seconds`."""
    usual_handler = signal.getsignal(signal.SIGINT)
    is_main_thread = threading.current_thread() is threading.main_thread()
    if not is_main_thread or usual_handler is None:
        # Only the main thread gets signals, and a handler from outside Python cannot be put back.
        return function(*arguments)

    usual_tracer = sys.gettrace()
    alarm = _Alarm(usual_handler, caller=sys._getframe())
    timer = threading.Timer(seconds, alarm.ring)
    signal.signal(signal.SIGINT, alarm.handle_signal)  # the kernel may be ignoring the signal
    try:
        with suppress(RuntimeError):  # where threads cannot be started, there is no limit
            timer.start()
        return function(*arguments)
    except KeyboardInterrupt:
        if alarm.has_rung:
            sys.settrace(usual_tracer)
            raise TimeoutError from None
        raise  # the student really pressed stop
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, usual_handler)


class _Alarm:
    """Stops whatever the frame `caller` has called. A frame is Python's record of one call."""

    def __init__(self, usual_handler: Any, caller: FrameType) -> None:
        self.usual_handler = usual_handler
        self.caller = caller
        self.has_rung = False

    def ring(self) -> None:
        self.has_rung = True
        _thread.interrupt_main()

    def handle_signal(self, number: int, frame: FrameType | None) -> None:
        if not self.has_rung:  # the signal is not ours
            if callable(self.usual_handler):
                self.usual_handler(number, frame)
            return
        unfinished = _frames_inside(self.caller, frame)
        if unfinished:  # otherwise the function returned just in time
            _keep_interrupting(unfinished)
            raise KeyboardInterrupt


def _frames_inside(caller: FrameType, frame: FrameType | None) -> list[FrameType]:
    """The calls that lead from `caller` to `frame`, with the innermost first."""
    frames = []
    while frame is not None and frame is not caller:
        frames.append(frame)
        frame = frame.f_back
    return frames


def _keep_interrupting(frames: list[FrameType]) -> None:
    """Interrupt the student's next line too, in case a bare `except:` catches the first interrupt.

    This uses tracing, the means by which a debugger stops at each line. A library's lines are
    left alone, so that it can tidy up.
    """
    students_globals = frames[-1].f_globals
    for frame in frames:
        if frame.f_globals is students_globals:
            frame.f_trace = _interrupt_at_next_line
        else:
            frame.f_trace = None
    sys.settrace(_ignore_new_calls)  # a frame's f_trace is used only while tracing is on


def _interrupt_at_next_line(frame: FrameType, event: str, argument: Any) -> Any:
    if event == "line":  # if that is a bare `except:`, its own `try` no longer guards it
        raise KeyboardInterrupt
    return _interrupt_at_next_line


def _ignore_new_calls(frame: FrameType, event: str, argument: Any) -> None:
    return None
