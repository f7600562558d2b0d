"""Tells from its path whose a notebook is."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain

from mc_tutorial.notebooks import course_notebooks
from mc_tutorial.report.files import WANTED, Parts

MAX_COPIES = 2  # more of one task than this suggests a group that was taken for one student
FOLDER, FILE, NAMELESS = "each student's folder or zip", "the file's name", "the folder above"
# A site's folder is a student's own, however deep it lies.
SITE_FOLDERS = {
    "Moodle": r"(.+?)_(\d+)_assignsubmission_",
    "Brightspace": r"(?=\S+ - (.+?) - )(\d+)-\d+ - ",
    "nbgrader": r"([^+]+)\+[^+]+\+\d{4}",
}
SITE_FILES = {
    "Blackboard": r"(?:TITLE|.+_)(.+?)_attempt_\d{4}-",
    "anonymous Canvas": r"(?:LATE_)?(anon_[^\W_]{5})(?:_LATE|_late)?_\d+_",
    "Canvas": r"([^_A-Z]+)(?:_LATE|_late)?_(\d{3,})_\d{3,}_",
}
STAMPED = re.compile(r"_attempt_\d{4}(-\d\d){5}")  # only Blackboard writes this, so it is sure
# These also fit a student's own "STAT_401_2026_week2", so they can only cast doubt.
LOOKALIKES = {
    "Canvas": r"(?i)(?:^|/)([^_/]+(?:_late)?_\d{3,}(?=_\d{3,}_)|anon_[^\W_]{5}(?=_))",
    "Blackboard": r"_([^_/]+)_attempt_\d{4}-",
}

Owner = tuple[str, str]  # a name, which is empty if the path gives none, and the rule that gave it


def owners(files: Sequence[Parts], pattern: re.Pattern[str] | None = None) -> list[Owner]:
    """The student for each file of one class."""
    files = [tuple(unicodedata.normalize("NFC", part) for part in parts) for parts in files]
    if pattern:
        matches = (pattern.search("/".join(parts[1:] or parts)) for parts in files)
        return [((match and match[1]) or "", "--student") for match in matches]
    notebooks = [parts for parts in files if WANTED.search(parts[-1])]
    wrapping = len(os.path.commonprefix([parts[:-1] for parts in notebooks]))

    def site_named(parts: Parts) -> list[str]:
        """A file's name is read only where the student has no folder, or where it is sure."""
        return [*filter(STAMPED.search, parts), *filter(WANTED.search, parts[: wrapping + 1])]

    titles = re.findall(r"(.+_).+_attempt_", "\n".join(chain(*map(site_named, notebooks))))
    title = re.escape(os.path.commonprefix(titles).rpartition("_")[0] + "_")
    site_files = {site: form.replace("TITLE", title) for site, form in SITE_FILES.items()}

    def owner(parts: Parts) -> Owner:
        own = parts[: wrapping + 1]
        site = _site(SITE_FOLDERS, parts) or _site(site_files, site_named(parts))
        if site or not WANTED.search(parts[-1]):
            return site or ("", FILE)
        if name := _chosen_part(own[-1]):
            return name, FILE if own == parts else FOLDER
        return WANTED.sub("", parts[wrapping - 1]), NAMELESS

    return list(map(owner, files))


def doubts(copies: dict[tuple[Owner, str], list[str]], rules: list[str]) -> Iterator[str]:
    """Signs that students were merged or split. `copies` lists the files that hold each task."""
    names = {name for (name, _), _ in copies}
    worst_last = sorted(copies.items(), key=lambda item: (len(item[1]), _differ(item[1])))
    for (name, rule), paths in {owner: paths for (owner, _), paths in worst_last}.items():
        if len(paths) > (1 if rule == NAMELESS or len(names) == 1 else MAX_COPIES):
            yield f"{name!r} counts as one student, but has {len(paths)} copies of a notebook"
        elif rule == FOLDER and _differ(paths):
            yield f"{paths[0]!r} and {paths[1]!r} hold the same task, and count as one student"
    for name in sorted(names):
        for stem in sorted(names & {name[: gap.start()] for gap in re.finditer("[ _(-]", name)}):
            yield f"{stem!r} and {name!r} count as two students"
    if len(names) > 1 and 2 * max(Counter(task for _, task in copies).values()) <= len(names):
        yield f"there are {len(names):,} students, but no task is shared by more than half of them"
    if len(rules) > 1 and not {FOLDER, FILE}.issuperset(rules):
        yield "more than one rule named the students, so someone may count twice"


def other_readings(named: dict[str, str]) -> Iterator[str]:
    """Signs that a site's names would sort the files differently. `named` gives paths' students."""
    for site, form in LOOKALIKES.items():
        found = ((name, re.search(form, path)) for path, name in named.items())
        pairs = {(name, re.sub("(?i)_late_", "_", match[1])) for name, match in found if match}
        ours, theirs = {name for name, _ in pairs}, {name for _, name in pairs}
        if len(theirs) > 1 and len(pairs) > min(len(ours), len(theirs)):
            yield (
                f"files with names like {site}'s count as {len(ours):,} students, such as "
                f"{min(ours)!r}, but those names give {len(theirs):,}, such as {min(theirs)!r}"
            )


def _differ(paths: list[str]) -> bool:
    """Whether someone named them differently, so that they are not merely copies."""
    return len(paths) > 1 and len(set(map(_chosen_part, paths))) > 1


def _chosen_part(path: str) -> str:
    """The path, less the course notebook's name and what programs add to a copy of it."""
    return _course_names().sub("", WANTED.sub("", path)).strip(" _-")


@cache
def _course_names() -> re.Pattern[str]:
    stems = "|".join(re.escape(path.stem) for path in course_notebooks())
    added = r"_questions|-checkpoint|-\d+|-Copy\d+|[ _]?\(\d+\)"
    return re.compile(rf"(Copy[ _]of[ _])*({stems})({added})*", re.IGNORECASE)


def _site(sites: dict[str, str], parts: Sequence[str]) -> Owner | None:
    for part in (*parts[1:], *parts[:1]):  # the path given is likelier to be a class than a student
        for site, form in sites.items():
            if match := re.match(form, part):
                return "_".join(match.groups()), site
    return None
