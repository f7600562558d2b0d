"""For testing kinds of practice question against an independent route."""

import re
from contextlib import nullcontext
from functools import cache
from unittest.mock import patch

from helpers.course.figures import style
from helpers.course.practising import Practice
from helpers.course.questions import kinds

N_SEEDS = 200


@cache
def question(name, seed):
    """Drawn once, however many tests read it."""
    return Practice(kinds_by_name()[name], seed)


@cache
def kinds_by_name():
    return {kind.name: kind for group in kinds().values() for kind in group}


def questions(name, n=N_SEEDS):
    """The questions of one kind, as students get them."""
    return [question(name, seed) for seed in range(n)]


def printed(pattern, question):
    """The numbers that a pattern's groups find in the text. In it, # stands for a number."""
    found = re.search(pattern.replace("#", r"(-?\d[\d,]*(?<!,)(?:\.\d+)?)"), question.text, re.S)
    assert found, question.text
    return [float(group.replace(",", "")) for group in found.groups()]


def listed_code(question):
    """The lines of its listing, without their numbers."""
    return [line[4:] for line in question.text.split("```")[1].strip("\n").splitlines()]


def mended_line(question):
    return re.search("should be `(.*?)`", question.worked)[1]


def draw_on(axes, question):
    """Draws its picture on stand-ins for the axes, which record what is plotted."""
    with patch.object(style, "panels", return_value=nullcontext(axes)):
        question.picture()
