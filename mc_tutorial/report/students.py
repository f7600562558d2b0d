"""Tells from its path whose a file is."""

import os
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from mc_tutorial.notebooks import PublishError, course_notebooks
from mc_tutorial.report.files import HIDDEN, WANTED, Parts, is_work

# The rules that name a student, apart from the course sites'.
PATTERN = "--student"
FOLDER = "each student's folder or zip"
FILE = "the file's name"
NAMELESS = "the folder above"

# In a site's form, the groups together are the student's name.
Forms = dict[str, str]
# A site's folder is a student's own, however deep it lies.
SITE_FOLDERS = {
    "Moodle": r"(.+?)_(\d+)_assignsubmission_",
    "Brightspace": r"(?=\S+ - (.+?) - )(\d+)-\d+ - ",
    "nbgrader": r"([^+]+)\+[^+]+\+\d{4}",
}
BLACKBOARD_STAMP = re.compile(r"_attempt_\d{4}(-\d\d){5}")  # nothing else writes this
ANONYMOUS_CANVAS = r"(?:LATE_)?(anon_[^\W_]{5})(?:_LATE|_late)?_\d+_"
# A student's or a group's name in lower case, their id, and a number for the upload.
CANVAS = r"([^A-Z/]+?)(?:_LATE|_late)?_(\d+)_\d{3,}_"
# A short number for the upload could as well be a date or a week.
SHORT_CANVAS = r"([^A-Z/]+?)(?:_LATE|_late)?_(\d+)_[1-9]\d*_"


class Owner(NamedTuple):
    name: str  # empty if the path gives none
    rule: str


NOBODY = Owner("", FILE)


def name_pattern(text: str | None) -> re.Pattern[str] | None:
    """The lecturer's own rule, if they gave one."""
    if text is None:
        return None
    try:
        pattern = re.compile(text)
    except re.error as error:
        raise PublishError(f"--student '{text}' is not a regular expression: {error}.") from error
    if not pattern.groups:
        raise PublishError(f"--student '{text}' needs a group for the name, as in '^([^_]+)_'.")
    return pattern


def owners(files: Sequence[Parts], pattern: re.Pattern[str] | None = None) -> list[Owner]:
    """The student for each file of one class."""
    files = [tuple(unicodedata.normalize("NFC", part) for part in parts) for parts in files]
    if pattern:
        return [_by_pattern(parts, pattern) for parts in files]

    work = [parts for parts in files if is_work(parts)]
    wrapping = tuple(os.path.commonprefix([parts[:-1] for parts in work]))
    depth = len(wrapping)  # of the part of a path that is the student's own
    site_files = _site_file_forms([name for parts in work for name in _site_names(parts, depth)])

    def by_site(parts: Parts) -> Owner | None:
        return _by_form(SITE_FOLDERS, parts) or _by_form(site_files, _site_names(parts, depth))

    work_owners = {parts: by_site(parts) or _by_place(parts, depth) for parts in work}
    folders_are_students = any(owner.rule == FOLDER for owner in work_owners.values())

    def owner_of_other(parts: Parts) -> Owner:
        """Someone who handed in only a PDF is a student too, if their folder lies with the rest."""
        is_in_a_folder = len(parts) > depth + 1 and parts[:depth] == wrapping
        if folders_are_students and is_in_a_folder and not HIDDEN.match(parts[depth]):
            return _by_place(parts, depth)
        return NOBODY

    return [work_owners.get(parts) or by_site(parts) or owner_of_other(parts) for parts in files]


def chosen_part(path: str) -> str:
    """The path, less the course notebook's name and what programs add to a copy of it."""
    return _course_names().sub("", WANTED.sub("", path)).strip(" _-")


def _by_pattern(parts: Parts, pattern: re.Pattern[str]) -> Owner:
    below_given = "/".join(parts[1:] or parts)
    match = pattern.search(below_given)
    name = match[1] if match else None
    return Owner(name or "", PATTERN)


def _by_place(parts: Parts, depth: int) -> Owner:
    name = chosen_part(parts[depth])
    if not name:
        return Owner(WANTED.sub("", parts[depth - 1]), NAMELESS)
    is_the_file_itself = depth == len(parts) - 1
    return Owner(name, FILE if is_the_file_itself else FOLDER)


def _by_form(forms: Forms, names: Sequence[str]) -> Owner | None:
    # The first is tried last: the path given is likelier to be a class than a student.
    for name in (*names[1:], *names[:1]):
        for site, form in forms.items():
            if match := re.match(form, name):
                return Owner("_".join(match.groups()), site)
    return None


def _site_names(parts: Parts, depth: int) -> list[str]:
    """A file's name is read only where the student has no folder, or where it is sure."""
    stamped = [name for name in parts if BLACKBOARD_STAMP.search(name)]
    outermost = [name for name in parts[: depth + 1] if WANTED.search(name)]
    return stamped + outermost


def _site_file_forms(names: list[str]) -> Forms:
    """How the sites name files. Some of that can be told only from the whole class's names."""
    forms = {"Blackboard": _blackboard_form(names), "anonymous Canvas": ANONYMOUS_CANVAS}
    canvas = CANVAS
    if _all_fit(SHORT_CANVAS, names) and not _all_fit(CANVAS, names):
        canvas = SHORT_CANVAS
    if not _is_one_heading(canvas, names):
        forms["Canvas"] = canvas
    return forms


def _all_fit(form: str, names: list[str]) -> bool:
    return all(re.match(form, name) for name in names)


def _blackboard_form(names: list[str]) -> str:
    """A user's name may hold "_", so the assignment's title is what the files have in common."""
    titles_and_users = re.findall(r"(.+_).+_attempt_", "\n".join(names))
    title = os.path.commonprefix(titles_and_users).rpartition("_")[0]
    return rf"(?:{re.escape(title)}_|.+_)(.+?)_attempt_\d{{4}}-"


def _is_one_heading(form: str, names: list[str]) -> bool:
    """Whether the form finds just one student, whose files share a number: "hw_1_2026_ann"."""
    matches = [match for name in names if (match := re.match(form, name))]
    students = {match.groups() for match in matches}
    starts = {match[0] for match in matches}
    files = {(match[0], chosen_part(match.string[match.end() :])) for match in matches}
    return len(students) == 1 and len(files) > len(starts)


@cache
def _course_names() -> re.Pattern[str]:
    lessons = [re.escape(path.stem) for path in course_notebooks()]
    sheet = "(?<![a-z])sheet(?![a-z])"  # the one-week notebook, but not a student called Sheetal
    added = r"_questions|-checkpoint|-\d+|-Copy\d+|[ _]?\(\d+\)"
    return re.compile(rf"(Copy[ _]of[ _])*({'|'.join([*lessons, sheet])})({added})*", re.IGNORECASE)
