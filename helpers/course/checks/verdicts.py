"""A verdict's first line, which the checks write and the class report reads."""

import re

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


def labelled(kind: str, name: str, message: str) -> str:
    """`message` starts with one of the OPENINGS. An Explore task has its kind in its name."""
    if name.startswith("explore "):
        return f"{name.capitalize()}: {message}"
    return f"{kind} {name}: {message}"
