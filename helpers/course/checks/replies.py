"""What is said about one part of a problem."""

from typing import NamedTuple


class Reply(NamedTuple):
    status: str  # "right", "wrong", "unclear" or "blank"
    text: str = ""


RIGHT = Reply("right", "right.")
BLANK = Reply("blank", "not answered yet.")
