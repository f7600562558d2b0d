"""A verdict's first line, which the checks write and the class report reads."""

import re
import textwrap

CORRECT = "correct"
PARTLY = "right so far"
WRONG = "not right yet"
DOUBTFUL = "worth a second look"  # a wrong prediction
UNCHECKED = "could not be checked"
UNCLEAR = "could not be checked yet"
BLANK = "not attempted yet"
# UNCLEAR comes before UNCHECKED, or FIRST_LINE would match only the start of it.
OPENINGS = CORRECT, PARTLY, WRONG, DOUBTFUL, UNCLEAR, UNCHECKED, BLANK

ID = r"[^\s:]{1,20}"  # up to 20 characters, with no space or colon
LABEL = rf"(Exercise|Problem|Explore) ({ID}): "
FIRST_LINE = re.compile(rf"{LABEL}({'|'.join(OPENINGS)})(.*)")
EXAMPLE = "example"  # starts the id of a check that is shown, and is no task
NEXT_MOVE = "Next move: "  # starts the help that comes after two misses

WIDTH = 88  # JupyterLab breaks a longer line wherever it reaches the edge, even inside a word


def labelled(kind: str, name: str, message: str) -> str:
    """`message` starts with one of the OPENINGS. Explore tasks and examples name themselves."""
    if name.startswith(("explore ", EXAMPLE)):
        return f"{name.capitalize()}: {message}"
    return f"{kind} {name}: {message}"


def wrapped(message: str) -> str:
    """Break long lines at spaces. A broken line keeps its last space, so `unwrapped` can tell."""
    lines = []
    for line in message.splitlines():
        n_spaces = len(line) - len(line.lstrip())
        indent = " " * n_spaces
        pieces = textwrap.wrap(
            line, WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
        )
        lines.append(" \n".join(pieces))
    return "\n".join(lines)


def unwrapped(printed: str) -> str:
    return re.sub(r" \n *", " ", printed)
