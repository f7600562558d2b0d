"""Loads the lessons' own code: the only way from `helpers` up to `notebooks/`.

Each file is imported when it is first needed, and Python then keeps it. Its name is the same
wherever the folder lies: `notebooks/checks/walks.py` is `helpers.course.lessons.checks.walks`.
So the lessons' files import each other with dots, as in `from ..examples import Tail`.
"""

import importlib
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

PACKAGE = Path(__file__).parents[1]
FOLDER = PACKAGE / "notebooks"  # in a wheel or a student's zip
if not FOLDER.is_dir():
    FOLDER = PACKAGE.parent / "notebooks"  # in a clone

# Where Python looks for this module's submodules. Saved pickles name the examples' classes as
# `helpers.course.lessons.examples.Tail` and so on, and could not load without it.
__path__ = [str(FOLDER)]


class LessonError(ImportError):
    """A slip in the lessons' code. The message names the file."""


def load(file: Path) -> ModuleType:
    """The module of one file in `notebooks/`."""
    parts = file.relative_to(FOLDER).with_suffix("").parts
    name = ".".join([__name__, *parts])
    try:
        return importlib.import_module(name)
    except Exception as error:
        place = _place_of(error, file)
        raise LessonError(f"{place}: {type(error).__name__}: {error}") from error


def gather(
    folder: str, entries: Callable[[ModuleType], Iterable[tuple[str, Any]]]
) -> dict[str, Any]:
    """What all the files in a folder define, by name. Two things with one name are refused.

    `entries` picks the (name, thing) pairs out of one file's module.
    """
    found: dict[str, Any] = {}
    defined_in: dict[str, Path] = {}
    for file in _files_in(folder):
        for name, entry in entries(load(file)):
            if name not in found:
                found[name] = entry
                defined_in[name] = file
            elif found[name] is not entry:
                first_file = defined_in[name]
                raise LessonError(f"{first_file} and {file} both define {name!r}: rename one.")
    return found


def _files_in(folder: str) -> list[Path]:
    files = (FOLDER / folder).glob("[!.]*.py")  # editors leave hidden files behind
    # Python runs __init__.py itself, under the folder's name.
    return sorted(file for file in files if file.name != "__init__.py")


def _place_of(error: Exception, file: Path) -> str:
    """The file, and the last of its lines that ran before the error."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.filename == str(file):
            return f"{file}, line {frame.lineno}"
    return str(file)
