"""For testing kinds of practice question against an independent route."""

import re

from helpers.course.practising import Practice
from helpers.course.questions import kinds

N_SEEDS = 200


def questions(name, n=N_SEEDS):
    """The questions of one kind, as students get them."""
    pool = kinds()
    (kind,) = [kind for group in pool.values() for kind in group if kind.name == name]
    return [Practice(kind, seed, pool) for seed in range(n)]


def printed(pattern, question):
    """The numbers that a pattern's groups find in the text. In it, # stands for a number."""
    found = re.search(pattern.replace("#", r"(-?\d[\d,]*(?<!,)(?:\.\d+)?)"), question.text, re.S)
    assert found, question.text
    return [float(group.replace(",", "")) for group in found.groups()]
