"""Tells from its path whose a notebook is."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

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

Owner = tuple[str, str]  # a name, which is empty if the path gives none, and the rule that gave it


def owners(files: Sequence[Parts], pattern: re.Pattern[str] | None = None) -> list[Owner]:
    """The student for each file of one class."""
    files = [tuple(unicodedata.normalize("NFC", part) for part in parts) for parts in files]
    if pattern:
        matches = (pattern.search("/".join(parts[1:] or parts)) for parts in files)
        return [((match and match[1]) or "", "--student") for match in matches]
    notebooks = [parts for parts in files if WANTED.search(parts[-1])]
    wrapping = len(os.path.commonprefix([parts[:-1] for parts in notebooks]))
    titles = re.findall(r"(.+_).+_attempt_", "\n".join(parts[wrapping] for parts in notebooks))
    title = re.escape(os.path.commonprefix(titles).rpartition("_")[0] + "_")
    site_files = {site: form.replace("TITLE", title) for site, form in SITE_FILES.items()}
    stems = "|".join(re.escape(path.stem) for path in course_notebooks())
    added = r"_questions|-checkpoint|-\d+|-Copy\d+|[ _]?\(\d+\)"
    not_a_name = re.compile(rf"(Copy[ _]of[ _])*({stems})({added})*", re.IGNORECASE)

    def owner(parts: Parts) -> Owner:
        own = parts[: wrapping + 1]
        # A file's name is read only where the student has no folder.
        site = _site(SITE_FOLDERS, parts) or _site(site_files, list(filter(WANTED.search, own)))
        if site or not WANTED.search(parts[-1]):
            return site or ("", FILE)
        if name := not_a_name.sub("", WANTED.sub("", own[-1])).strip(" _-"):
            return name, FILE if own == parts else FOLDER
        return WANTED.sub("", parts[wrapping - 1]), NAMELESS

    return list(map(owner, files))


def doubts(copies: Counter[tuple[Owner, str]], rules: list[str]) -> Iterator[str]:
    """Signs that students were merged or split. `copies` counts the files that hold each task."""
    names = {name for (name, _), _ in copies}
    for (name, rule), n in {owner: n for (owner, _), n in copies.most_common()[::-1]}.items():
        if n > (1 if rule == NAMELESS or len(names) == 1 else MAX_COPIES):
            yield f"{name!r} counts as one student, but has {n} copies of a notebook"
    for name in sorted(names):
        for stem in sorted(names & {name[: gap.start()] for gap in re.finditer("[ _(-]", name)}):
            yield f"{stem!r} and {name!r} count as two students"
    if len(names) > 1 and 2 * max(Counter(task for _, task in copies).values()) <= len(names):
        yield f"there are {len(names):,} students, but no task is shared by more than half of them"
    if len(rules) > 1 and not {FOLDER, FILE}.issuperset(rules):
        yield "more than one rule named the students, so someone may count twice"


def _site(sites: dict[str, str], parts: Sequence[str]) -> Owner | None:
    for part in (*parts[1:], *parts[:1]):  # the path given is likelier to be a class than a student
        for site, form in sites.items():
            if match := re.match(form, part):
                return "_".join(match.groups()), site
    return None
