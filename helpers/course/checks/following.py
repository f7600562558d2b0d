"""Follows a student's working until it ends, or until a line is false or cannot be read."""

import re
from dataclasses import dataclass, field
from itertools import islice

from helpers.course.checks.comparing import Comparer
from helpers.course.checks.derivations import Derivation
from helpers.course.checks.lines import Line, read_line
from helpers.course.maths.readings import other_readings
from helpers.course.maths.tree import Node, Unreadable, name

MAX_OTHER_READINGS = 12


@dataclass(frozen=True)
class Step:
    """A claim, made on one line, that a formula equals the one before it."""

    line_number: int
    before: Node
    after: Node


@dataclass
class Progress:
    """How far a working got. At most one of `false_step` and `unreadable` is set."""

    lines: list[Line] = field(default_factory=list)  # those that were read
    steps: list[Step] = field(default_factory=list)  # those that are true
    chains: list[list[Node]] = field(default_factory=list)  # runs of formulas joined by =
    false_step: Step | None = None
    unreadable: tuple[int, str] | None = None  # a line's number, and what is in the way


def follow(derivation: Derivation, typed_lines: list[str], comparer: Comparer) -> Progress:
    progress = Progress()
    abbreviations: dict[str, str] = {}
    for number, typed in enumerate(typed_lines, start=1):
        try:
            line = read_line(number, typed, derivation.vocabulary, abbreviations)
            for formula in line.formulas:
                _check_variables(formula, derivation)
                comparer.values(formula)
            if line.formulas:
                _follow_line(line, progress, derivation, comparer)
        except Unreadable as trouble:
            progress.unreadable = (number, str(trouble))
        if progress.unreadable or progress.false_step:
            break
    return progress


def _follow_line(
    line: Line, progress: Progress, derivation: Derivation, comparer: Comparer
) -> None:
    continues = line.continues or bool(progress.lines and progress.lines[-1].ends_with_equals)
    progress.lines.append(line)
    first, *rest = line.formulas

    before = _what_it_follows(line, continues, progress, derivation, comparer)
    if before is None:  # a new equation, such as a side calculation
        progress.chains.append([first])
    else:
        if not progress.chains or progress.chains[-1][-1] != before:
            progress.chains.append([before])
        rest = line.formulas

    chain = progress.chains[-1]
    for formula in rest:
        step = Step(line.number, chain[-1], formula)
        if not comparer.equal(step.before, step.after):
            _ask_if_misread(step, derivation, comparer)
            progress.false_step = step
            return
        progress.steps.append(step)
        chain.append(formula)


def _what_it_follows(
    line: Line, continues: bool, progress: Progress, derivation: Derivation, comparer: Comparer
) -> Node | None:
    """The formula that a line's first should equal, or None if it begins an equation of its own."""
    first = line.formulas[0]
    is_an_equation = len(line.formulas) > 1 or line.ends_with_equals
    if is_an_equation and not continues:
        is_main_chain = not progress.chains and comparer.equal(first, derivation.starts[0])
        if not is_main_chain or derivation.is_an_end(first):
            return None

    # After a side calculation, a line may take up an earlier chain again, or the start.
    candidates = [chain[-1] for chain in reversed(progress.chains)]
    if not candidates or not continues:
        candidates += derivation.starts
    for candidate in candidates:
        if comparer.equal(candidate, first):
            is_fresh_start = not continues and not progress.chains and derivation.is_an_end(first)
            return None if is_fresh_start else candidate
    return candidates[0]


def _check_variables(formula: Node, derivation: Derivation) -> None:
    variables = derivation.vocabulary.variables
    allowed = derivation.starts[0].free_names(variables) | {derivation.worlds[0].variable}
    strays = formula.without("average").free_names(variables) - allowed
    if strays:
        reminder = derivation.vocabulary.reminder()
        raise Unreadable(f"`{min(strays)}` has no meaning outside an integral over it. {reminder}")


def _ask_if_misread(step: Step, derivation: Derivation, comparer: Comparer) -> None:
    """A step that is true on another fair reading is asked for again, and not called wrong."""
    for written, other in (step.after, step.before), (step.before, step.after):
        for reading in islice(other_readings(written), MAX_OTHER_READINGS):
            if _equal_if_readable(reading, other, comparer):
                raise Unreadable(
                    "It has two readings. The usual one, shown below, does not follow, but the "
                    "other does. Please add brackets to show which you mean."
                )
    indices = derivation.vocabulary.indices
    for own in derivation.worlds[0].free_indices:
        for stray in step.after.free_names(indices) - {own}:
            renamed = step.after.substitute(name(stray), name(own))
            is_only_index = own not in step.after.free_names(indices)
            if is_only_index and _equal_if_readable(renamed, step.before, comparer):
                raise Unreadable(f"It has the index {stray}, where the question has {own}.")


def _equal_if_readable(first: Node, second: Node, comparer: Comparer) -> bool:
    try:
        return comparer.equal(first, second)
    except Unreadable:
        return False


def reaches_goal(progress: Progress, derivation: Derivation, comparer: Comparer) -> bool:
    """Whether the working goes from one end to the other, in either direction, by some step."""
    start_forms = {derivation.form(start) for start in derivation.starts}
    goal_forms = {derivation.form(goal) for goal in derivation.goals}
    for start in derivation.starts:
        path = "S"  # a letter for each formula: the Start, the Goal, or one in the Middle
        for chain in progress.chains:
            forms = [derivation.form(formula) for formula in chain]
            if not comparer.equal(chain[0], start):
                if len(set(forms)) > 2:  # a side calculation with a step of its own
                    path += "M"
                continue
            for written in forms:
                if written in start_forms:
                    path += "S"
                elif written in goal_forms:
                    path += "G"
                else:
                    path += "M"
        if re.search("M.*G|G.*M.*S", path):
            return True
    return False
