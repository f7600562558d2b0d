"""A verdict's first line, which the checks write and the class report reads."""

import re

CORRECT, PARTLY = "correct", "right so far"
WRONG, DOUBTFUL = "not right yet", "worth a second look"  # the second is for a prediction
UNCHECKED, UNCLEAR = "could not be checked", "could not be checked yet"
BLANK = "not attempted yet"
OPENINGS = CORRECT, PARTLY, WRONG, DOUBTFUL, UNCLEAR, UNCHECKED, BLANK

ID = r"[^\s:]{1,20}"
LABEL = rf"(Exercise|Problem|Explore) ({ID}): "
FIRST_LINE = re.compile(rf"{LABEL}({'|'.join(OPENINGS)})(.*)")


def labelled(kind: str, name: str, message: str) -> str:
    """`message` starts with one of the OPENINGS. An Explore task has its kind in its name."""
    return f"{name.capitalize() if name.startswith('explore ') else f'{kind} {name}'}: {message}"
