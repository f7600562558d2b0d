"""What notebooks are made with: checks, figures, tables and widgets. It knows no lesson."""

from helpers.course import examples, figures
from helpers.course.checks import check
from helpers.course.players import play
from helpers.course.practising import practice
from helpers.course.recordings import record_metropolis, record_rejection
from helpers.course.reports import coverage, table
from helpers.course.revising import revise
from helpers.course.sliders import slider

__all__ = [
    "check",
    "coverage",
    "examples",
    "figures",
    "play",
    "practice",
    "record_metropolis",
    "record_rejection",
    "revise",
    "slider",
    "table",
]
