"""Signs that two students were taken for one, or one for two."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from mc_tutorial.report.students import (
    CANVAS,
    FILE,
    FOLDER,
    NAMELESS,
    PATTERN,
    Owner,
    chosen_part,
)

MAX_COPIES = 2  # more of one task than this suggests a group that was taken for one student
# These also fit a student's own "STAT_401_2026_week2", so they can only cast doubt.
LOOKALIKES = {
    "Canvas": rf"(?:^|/)(?:{CANVAS.replace('[^A-Z/]', '[^/]')}|(anon_[^\W_]{{5}})_)",
    "Blackboard": r"_([^_/]+)_attempt_\d{4}-",
}

Copies = dict[tuple[Owner, str], list[str]]  # the files that hold each student's each task


def doubts(copies: Copies, rules: set[str]) -> Iterator[str]:
    """`rules` are those that named the students."""
    names = {owner.name for owner, _ in copies}
    if PATTERN not in rules:
        yield from _other_readings(copies)
    yield from _merged(copies, n_students=len(names))
    yield from _split(names)
    students_by_task = Counter(task for _, task in copies)
    if len(names) > 1 and max(students_by_task.values()) <= len(names) / 2:
        yield f"there are {len(names):,} students, but no task is shared by more than half of them"
    if len(rules) > 1 and not rules <= {FOLDER, FILE}:
        yield "more than one rule named the students, so someone may count twice"


def _other_readings(copies: Copies) -> Iterator[str]:
    """A site's names would sort the files into other students."""
    name_by_path = {path: owner.name for (owner, _), paths in copies.items() for path in paths}
    for site, form in LOOKALIKES.items():
        pairs = set()
        for path, our_name in name_by_path.items():
            if match := re.search(form, path):
                their_name = "_".join(group for group in match.groups() if group)
                pairs.add((our_name, their_name))
        ours = {our_name for our_name, _ in pairs}
        theirs = {their_name for _, their_name in pairs}
        is_one_to_one = len(pairs) == len(ours) == len(theirs)
        if len(theirs) > 1 and not is_one_to_one:
            yield (
                f"files with names like {site}'s count as {len(ours):,} students, such as "
                f"{min(ours)!r}, but those names give {len(theirs):,}, such as {min(theirs)!r}"
            )


def _merged(copies: Copies, n_students: int) -> Iterator[str]:
    by_owner = defaultdict(list)
    for (owner, _), paths in copies.items():
        by_owner[owner].append(paths)
    for owner, path_lists in by_owner.items():
        paths = max(path_lists, key=lambda paths: (len(paths), _are_named_apart(paths)))
        allowed = 1 if owner.rule == NAMELESS or n_students == 1 else MAX_COPIES
        if len(paths) > allowed:
            yield f"{owner.name!r} counts as one student, but has {len(paths)} copies of a notebook"
        elif owner.rule == FOLDER and _are_named_apart(paths):
            yield f"{paths[0]!r} and {paths[1]!r} hold the same task, and count as one student"


def _split(names: set[str]) -> Iterator[str]:
    """One name extends another, as "ann_final" does "ann"."""
    for name in sorted(names):
        for gap in re.finditer("[ _(-]", name):
            stem = name[: gap.start()]
            if stem in names:
                yield f"{stem!r} and {name!r} count as two students"


def _are_named_apart(paths: list[str]) -> bool:
    """Whether someone named them differently, so that they are not merely copies."""
    return len(paths) > 1 and len({chosen_part(path) for path in paths}) > 1
