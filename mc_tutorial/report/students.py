"""Tells from its path whose a notebook is."""

import os
import re
import unicodedata
from collections.abc import Sequence

from mc_tutorial.notebooks import course_notebooks
from mc_tutorial.report.files import WANTED, Parts

SITES = [
    re.compile(r"(.+?_\d+)_assignsubmission_"),  # Moodle
    re.compile(r"([^_]+?)(?:_late)?(_\d{3,})_\d{3,}_", re.IGNORECASE),  # Canvas
    re.compile(r".+_([^_]+)_attempt_\d{4}-"),  # Blackboard
]


def owners(files: Sequence[Parts]) -> list[str]:
    """The student for each file of one class."""
    wrapping = len(os.path.commonprefix([parts[:-1] for parts in files]))
    stems = "|".join(re.escape(path.stem) for path in course_notebooks())
    not_a_name = re.compile(rf"(Copy of )?({stems})(_questions)?(-\d+|-Copy\d+| ?\(\d+\))*")
    names = []
    for parts in files:
        matches = (site.match(part) for part in (*parts[1:], parts[0]) for site in SITES)
        if match := next(filter(None, matches), None):
            name = "".join(match.groups())
        else:
            name = not_a_name.sub("", WANTED.sub("", parts[wrapping])).strip(" _-")
        names.append(unicodedata.normalize("NFC", name or WANTED.sub("", parts[wrapping - 1])))
    return names
