"""What goes to students beside the notebooks: `helpers`, the lessons' code and their data."""

import json
import re
from fnmatch import fnmatch
from pathlib import Path

from helpers.course import examples, figures
from helpers.course.checks import tasks
from helpers.course.lessons import FOLDER, PACKAGE
from helpers.course.questions import kinds
from mc_tutorial.warnings import warn

CODE = ["__init__.py", "examples.py", "checks", "figures", "practice"]
LEFT_OUT = ["notebooks"]  # an installed package has the sources, with their answers
JUNK = [".*", "__pycache__", "*.pyc", "*~", "~$*", "Thumbs.db"]
LARGE_BYTES = 5 * 10**6


def code_files() -> dict[str, Path]:
    """By their names in the zip, where the lessons' code lies inside `helpers`."""
    _load_the_lessons()
    package = [p for p in _below(PACKAGE) if p.relative_to(PACKAGE).parts[0] not in LEFT_OUT]
    package = [path for path in package if path.suffix != ".ipynb"]  # one may hold answers
    lessons = [path for name in CODE for path in _below(FOLDER / name) if path.suffix == ".py"]
    return _named("helpers", PACKAGE, package) | _named("helpers/notebooks", FOLDER, lessons)


def data_files() -> dict[str, Path]:
    return _named("data", FOLDER / "data", _below(FOLDER / "data"))


def announce_data() -> None:
    """Everything in data/ goes out, so a file that may not be meant to gets a warning."""
    sources = [*FOLDER.glob("*.ipynb"), *(p for p in code_files().values() if FOLDER in p.parents)]
    text = "".join(path.read_text("utf-8", "replace") for path in sources)
    for name, path in data_files().items():
        size = path.stat().st_size
        print(f"Students get {name} ({size:,} bytes).")
        if size > LARGE_BYTES:
            warn(f"{path} is {size / 10**6:.0f} MB, and every student will download it.")
        spellings = "|".join(map(re.escape, [path.name, json.dumps(path.name)[1:-1]]))
        if not re.search(rf"(?<![\w.-])({spellings})(?!\w)", text):
            warn(f"{path} goes to students, but no lesson names it. If it is private, move it.")


def _load_the_lessons() -> None:
    """So that a slip is refused here, and not met by a whole class."""
    dir(examples)
    dir(figures)
    tasks()
    kinds()


def _below(path: Path) -> list[Path]:
    if any(fnmatch(path.name, pattern) for pattern in JUNK) or not path.exists():
        return []
    return sorted(p for inner in path.iterdir() for p in _below(inner)) if path.is_dir() else [path]


def _named(prefix: str, root: Path, paths: list[Path]) -> dict[str, Path]:
    return {f"{prefix}/{path.relative_to(root).as_posix()}": path for path in paths}
