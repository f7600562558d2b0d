"""Warns of what an author probably did not mean to hand out, or to hold back."""

import re
from collections.abc import Sequence
from pathlib import Path

from nbformat import NotebookNode

from mc_tutorial.editions import answer_marks as marks
from mc_tutorial.editions import markdown
from mc_tutorial.editions.dependencies import needs_of_answers
from mc_tutorial.editions.sections import AFTER_PREDICTING, Piece, select
from mc_tutorial.editions.statements import is_comment
from mc_tutorial.notebooks import tags
from mc_tutorial.warnings import at_cell, warn

HOW_TO_MARK = "To remove it, put it under a 'Worked answer' heading or tag it 'solution'."
MENTION = re.compile(r"Going\s+[Ff]urther|[\"“'‘*#]going[\s-]further")


def proofread(notebook: NotebookNode, path: Path, editions: Sequence[str], short: bool) -> None:
    whole = [piece for piece in select(notebook, "answers", short) if piece.source.strip()]
    needs = dict(needs_of_answers(whole))
    for index, piece in enumerate(whole):
        is_shown = "answers" in editions or not piece.answer
        with at_cell(path, piece.number):
            if "questions" in editions:
                _warn_of_leak(piece, whole[:index])
            if piece.answer and piece.level and not piece.starts_answer and not piece.is_marked:
                _warn_of_swallowed_task(piece, whole[:index])
            if is_shown and piece.cell.cell_type == "code":
                _warn_of_bad_run(piece)
            if is_shown and short and MENTION.search(markdown.without_comments(piece.source)):
                warn("this mentions 'Going further', which --short leaves out.")
            if names := needs.pop(piece.number, None):
                warn(
                    f"this needs {', '.join(names)} from an answer, but an answer's code does not "
                    "run in students' notebooks. Move what it needs out of the answer."
                )


def _warn_of_leak(piece: Piece, earlier: Sequence[Piece]) -> None:
    if marks.has_broken_region(piece.cell):
        warn("a BEGIN or END line has no partner, so all of this cell is removed, but no other.")
    if not piece.answer and marks.may_be_answer(piece.cell, piece.source):
        warn(f"this looks like an answer, but stays in the questions. {HOW_TO_MARK}")
    # Unlike a heading or a closed block, a bold lead does not say where its answer ends.
    leads = dict(marks.emphasised_leads(earlier[-1].source)) if earlier else {}
    if marks.names_answer(leads.get(0, "")) and not (piece.answer or piece.level or _task(piece)):
        warn(f"this may be more of the answer above, but stays in the questions. {HOW_TO_MARK}")


def _warn_of_swallowed_task(heading: Piece, earlier: Sequence[Piece]) -> None:
    lesson = [piece for piece in earlier if not piece.answer]
    task_level = next((piece.level for piece in reversed(lesson) if piece.level), 0)
    is_peer = heading.level <= task_level and not heading.is_quoted
    # An answer may repeat the name of its task.
    *asked, name = ((_task(piece) or piece.title).lower() for piece in [*lesson, heading])
    is_repeat = name in asked and any(map(str.isdigit, name))
    if (is_peer or _task(heading)) and not is_repeat:
        warn(
            f"'{heading.title}' is inside the answer above, so the questions lack it. "
            "If it is not answer, give that answer's heading more # signs."
        )


def _task(piece: Piece) -> str:
    """Such as "Problem 2", if the piece starts with that."""
    named = marks.TASK.match(piece.title or piece.source)
    return named[1] if named else ""


def _warn_of_bad_run(piece: Piece) -> None:
    cell = piece.cell
    for output in cell.outputs:
        if output.output_type == "error" and "raises-exception" not in tags(cell):
            warn(
                f"its stored output is a traceback ({output.ename}). Mend and rerun it, "
                "or tag it 'raises-exception' if that is meant."
            )
    was_run = cell.execution_count or cell.outputs
    if not (was_run or is_comment(piece.source) or AFTER_PREDICTING in tags(cell)):
        warn("this was never run, so it has no output. Run all cells and save.")
