"""The verdict on a student's working: the first line that fails, or what each line used."""

from functools import partial
from typing import Any

from helpers.course.checks import verdicts
from helpers.course.checks.comparing import Comparer
from helpers.course.checks.derivations import Derivation
from helpers.course.checks.exercises import Verdict
from helpers.course.checks.following import Progress, Step, follow, reaches_goal
from helpers.course.checks.lines import Line, is_untouched, typed_lines
from helpers.course.maths.tree import Unreadable, chain, group
from helpers.course.maths.typesetting import tex
from helpers.course.reports import show

BLANK = f"{verdicts.BLANK}. Type your steps in place of the three dots."
# Slips that are tried with each symbol, when no listed mistake fits.
SLIPS = [
    ("multiply", "*", "times"),
    ("multiply", "/", "divided by"),
    ("add", "+", "plus"),
    ("add", "-", "minus"),
]


def mark_working(derivation: Derivation, working: Any) -> Verdict:
    if working is ...:
        return Verdict(False, BLANK)
    if isinstance(working, list | tuple) and all(isinstance(line, str) for line in working):
        working = "\n".join(working)
    if not isinstance(working, str):
        how = 'Put your working between triple quotes, """like this""", one step to a line.'
        return Verdict(False, f"{verdicts.UNCLEAR}.\n{how}")
    try:
        lines = typed_lines(working)
    except Unreadable as trouble:
        return Verdict(False, f"{verdicts.UNCLEAR}.\n{trouble}")
    if is_untouched(working):
        return Verdict(False, BLANK)

    comparer = Comparer(derivation.worlds)
    progress = follow(derivation, lines, comparer)
    if not progress.lines and not progress.unreadable:
        return Verdict(False, BLANK)
    passed, message = _judge(progress, derivation, comparer)
    picture = partial(_show_as_read, progress) if progress.lines else None
    return Verdict(passed, message, picture, next_move=_next_move(progress, derivation))


def _judge(progress: Progress, derivation: Derivation, comparer: Comparer) -> tuple[bool, str]:
    if progress.unreadable:
        number, trouble = progress.unreadable
        return False, f"{verdicts.UNCLEAR}.\nLine {number} could not be read. {trouble}"
    if progress.false_step:
        step = progress.false_step
        reason = _what_went_wrong(step, derivation, comparer)
        return False, f"{verdicts.WRONG}.\nLine {step.line_number} does not follow. {reason}"

    if not reaches_goal(progress, derivation, comparer):
        goal_forms = {derivation.form(goal) for goal in derivation.goals}
        if derivation.form(progress.lines[-1].formulas[-1]) in goal_forms:
            lack = "That is true, but it is what you are asked to show. Put in the steps between."
        else:
            lack = (
                "Every line is true. Carry on: simplify the last, or put it in the form asked for."
            )
        return False, f"{verdicts.PARTLY}.\n{lack}"
    lines = [f"{verdicts.CORRECT}.", "Every line is true, and together they reach the goal."]
    return True, "\n".join(lines + _assumptions_used(progress, derivation))


def _assumptions_used(progress: Progress, derivation: Derivation) -> list[str]:
    """A step uses an assumption if it is false in a world where that assumption fails."""
    broken = {words: Comparer(worlds) for words, worlds in derivation.broken_worlds.items()}
    used_by_line: dict[int, list[str]] = {}
    leaps = []
    for step in progress.steps:
        used = [words for words in broken if broken[words].differ(step.before, step.after)]
        if len(used) > 1:
            leaps.append(step.line_number)
        so_far = used_by_line.setdefault(step.line_number, [])
        so_far += [words for words in used if words not in so_far]

    remarks = []
    for number, used in used_by_line.items():
        if used:
            remarks.append(f"Line {number} uses {', and '.join(used)}.")
        if number in leaps:
            remarks[-1] += " That is a big step: on paper, take it in parts."
    return remarks


def _what_went_wrong(step: Step, derivation: Derivation, comparer: Comparer) -> str:
    if not comparer.has_a_value(step.after):
        return "It can divide by zero, or take the log or the root of a negative number."
    is_main_chain = any(comparer.equal(step.before, start) for start in derivation.starts)
    if is_main_chain:
        for reply, formulas in derivation.mistakes.items():
            if any(comparer.equal(step.after, derivation.read(text)) for text in formulas):
                return reply

    before = group(step.before)
    if comparer.equal(step.after, chain("add", ["-"], [before])):
        return "Its sign is the opposite of the line before."
    for symbol in sorted(derivation.plain_numbers):
        for kind, mark, words in SLIPS:
            slipped = chain(kind, ["+", mark], [before, derivation.read(symbol)])
            if comparer.equal(step.after, slipped):
                return f"It is what came before, {words} {symbol}."
    if step.line_number == 1 and step.before == derivation.starts[0]:
        return "It is not equal to the start that the cell came with. Try a smaller first step."
    return "It is not equal to what came before. Try taking that step in smaller parts."


def _next_move(progress: Progress, derivation: Derivation) -> str:
    """The move after the furthest line of our own route that the student has written."""
    written = {derivation.form(formula) for formulas in progress.chains for formula in formulas}
    moves = [words for words, _ in derivation.route]
    n_made = 0
    for position, (_, line) in enumerate(derivation.route[:-1], start=1):
        if derivation.form(derivation.read(line)) in written:
            n_made = position
    return moves[n_made] if moves else ""


def _show_as_read(progress: Progress) -> None:
    rows = [_row(line, progress) for line in progress.lines]
    table = r"\begin{array}{rll}" + r" \\[1ex] ".join(rows) + r"\end{array}"
    count = "1 line" if len(rows) == 1 else f"{len(rows)} lines"
    plain = f"Your working, as it was read: {count}, typeset in a notebook."
    show(
        {"text/markdown": f"Your working, as it was read:\n\n$${table}$$", "text/plain": plain}, {}
    )


def _row(line: Line, progress: Progress) -> str:
    formulas = " = ".join(tex(formula) for formula in line.formulas)
    if line.continues:
        formulas = f"= {formulas}"
    note = ""
    if progress.false_step and progress.false_step.line_number == line.number:
        note = r"\quad \leftarrow \text{does not follow}"
    return rf"\text{{Line {line.number}}} & \displaystyle {formulas} & {note}"
