"""Looks inside a student's function: which names it uses, and which of its lines failed."""

import inspect
import traceback
from collections.abc import Callable, Container
from typing import Any


def own_frames(error: BaseException, function: Callable) -> traceback.StackSummary:
    """The student's own lines in a traceback, however deep in a library it failed."""
    namespace = _namespace_of(inspect.unwrap(function))
    own = []
    for frame, line_number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is namespace:
            own.append((frame, line_number))
    return traceback.StackSummary.extract(own)


def names_used(function: Any) -> dict[str, Any]:
    """The names that a function uses, through the student's helpers too, and what each holds."""
    if not inspect.isfunction(function):
        return {}
    namespace = function.__globals__
    module_name = namespace.get("__name__", "")
    if not namespace or module_name.startswith(("scipy", "numpy")):
        return {}

    found: dict[str, Any] = {}
    unread = [function.__code__]
    while unread:
        code = unread.pop(0)
        for constant in code.co_consts:
            if inspect.iscode(constant):  # a lambda, or a `def` inside this one
                unread.append(constant)
        for name in code.co_names:
            if name in found:
                continue
            found[name] = namespace.get(name)
            is_students_helper = _namespace_of(found[name]) is namespace
            if is_students_helper:
                unread.append(found[name].__code__)
    return found


def library_names(function: Any) -> set[str]:
    """The names used that the student did not define, as they were called before any `as`."""
    namespace = _namespace_of(function)
    names = set()
    for name, value in names_used(function).items():
        if _namespace_of(value) is not namespace:
            names.add(getattr(value, "__name__", name))
    if not names:  # the function may itself be a library's
        names.add(getattr(function, "__name__", ""))
    return names


def notebook_data(function: Any, arguments: Container[str]) -> list[str]:
    """The lesson's variables that a function reads although it has an argument of that name.

    The lessons write their data in capitals, so this finds `X` used in place of `x`.
    """
    if not inspect.isfunction(function):
        return []
    found = []
    for name in function.__code__.co_names:
        is_lesson_data = name.isupper() and name in function.__globals__
        if is_lesson_data and name.lower() in arguments:
            found.append(name)
    return found


def _namespace_of(value: Any) -> dict[str, Any] | None:
    """The variables of the notebook or module that defined a function. None for anything else."""
    return getattr(value, "__globals__", None)
