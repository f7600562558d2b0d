"""The course's targets and models, such as `examples.Tail`. Read them in `notebooks/examples.py`.

Python calls a module's `__getattr__` for any name that the module does not have itself.
"""

from types import ModuleType
from typing import Any

from helpers.course import lessons


def __getattr__(name: str) -> Any:
    if name == "__all__":  # what `import *` gives
        return __dir__()
    # Python and its tools ask for special names, which are no reason to load anything.
    if not name.startswith("__") and hasattr(_examples(), name):
        return getattr(_examples(), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [name for name in dir(_examples()) if not name.startswith("_")]


def _examples() -> ModuleType:
    return lessons.load(lessons.FOLDER / "examples.py")
