"""Stands for `notebooks/examples.py`, the course's targets and models."""

import sys

from helpers.course import lessons

sys.modules[__name__] = lessons.load(lessons.FOLDER / "examples.py")
