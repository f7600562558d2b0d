"""Finds the lessons' own code: the only way from `helpers` up to `notebooks/`."""

import importlib
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

PACKAGE = Path(__file__).parents[1]
# A wheel or a student's zip carries that code inside the package.
FOLDER = (PACKAGE if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent) / "notebooks"
__path__ = [str(FOLDER)]  # so that the files there are this module's submodules


class LessonError(ImportError):
    """A slip in the lessons' code. The message names the file."""


def load(file: Path) -> ModuleType:
    name = ".".join([__name__, *file.relative_to(FOLDER).with_suffix("").parts])
    try:
        return importlib.import_module(name)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(file)]
        where = f", line {lines[-1]}" if lines else ""
        raise LessonError(f"{file}{where}: {type(error).__name__}: {error}") from error


def gather(
    folder: str, entries: Callable[[ModuleType], Iterable[tuple[str, Any]]]
) -> dict[str, Any]:
    """What all the files in a folder define, by name. Two things with one name are refused."""
    found: dict[str, Any] = {}
    homes: dict[str, Path] = {}
    for file in sorted((FOLDER / folder).glob("[!.]*.py")):
        for name, entry in entries(load(file)):
            if found.setdefault(name, entry) is not entry:
                raise LessonError(f"{homes[name]} and {file} both define {name!r}: rename one.")
            homes.setdefault(name, file)
    return found
