"""How every command ends: with a message and an exit status, never a traceback."""

import io
import sys
from collections.abc import Callable

from mc_tutorial.notebooks import PublishError


def run_command(name: str, action: Callable[[], int | None]) -> int:
    """Calls `action`, and returns the exit status: its own, if it gives one."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # whose encoding may lack a letter of some path
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return action() or 0
    except (PublishError, OSError, ImportError) as error:  # the last names a slip in a lesson
        print(f"{name}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130  # as a shell reports Ctrl-C
