"""Warns of what an author probably did not mean to hand out, or to hold back."""

import re
from collections.abc import Sequence
from pathlib import Path

from nbformat import NotebookNode

from mc_tutorial.editions import answer_marks as marks
from mc_tutorial.editions import markdown
from mc_tutorial.editions.dependencies import needs_of_answers
from mc_tutorial.editions.sections import AFTER_PREDICTING, Piece, select
from mc_tutorial.editions.statements import Names, checks, course_names, is_comment
from mc_tutorial.notebooks import tags
from mc_tutorial.warnings import at_cell, warn

HOW_TO_MARK = "Tag it 'solution' to remove it, or 'not-an-answer' if it is meant to stay."
PASSED = re.compile(r"(?:Problem|Exercise) [^:]+: correct")
PRINTED = re.compile(r"""^print\(["']([^"'\\\n]+)["'][,)]""", re.MULTILINE)
MENTION = re.compile(r"Going\s+[Ff]urther|[\"“'‘*#]going[\s-]further")


def proofread(notebook: NotebookNode, path: Path, editions: Sequence[str], short: bool) -> None:
    whole = [piece for piece in select(notebook, "answers", short) if piece.source.strip()]
    needs = dict(needs_of_answers(whole))
    ours = course_names(piece.source for piece in whole if piece.cell.cell_type == "code")
    asked = {task.lower() for piece in whole if not piece.answer for task in _tasks(piece, ours)}
    for index, piece in enumerate(whole):
        is_shown = "answers" in editions or not piece.answer
        may_leak = "questions" in editions and "not-an-answer" not in tags(piece.cell)
        with at_cell(path, piece.number):
            if "questions" in editions and piece.answer:
                lost = [task for task in _tasks(piece, ours) if task.lower() not in asked]
                _warn_of_loss(piece, whole[:index], lost)
            elif may_leak and (doubt := _doubt(piece, whole[max(index - 1, 0)], ours)):
                warn(f"{doubt}, but stays in the questions. {HOW_TO_MARK}")
            if is_shown and piece.cell.cell_type == "code":
                _warn_of_bad_run(piece)
            if is_shown and short and MENTION.search(markdown.without_comments(piece.source)):
                warn("this mentions 'Going further', which --short leaves out.")
            if names := needs.pop(piece.number, None):
                warn(
                    f"this needs {', '.join(names)} from an answer, but an answer's code does not "
                    "run in students' notebooks. Move what it needs out of the answer."
                )


def _doubt(piece: Piece, last: Piece, names: Names) -> str:
    """Why a piece that has no mark may still be an answer."""
    if marks.may_be_answer(piece.cell, piece.source):
        return "this looks like an answer"
    filled = [is_filled for _, is_filled in checks(piece.source, names)]
    if any(filled) or (filled and PASSED.search(str(piece.cell.get("outputs")))):
        return "this check is already filled in"
    if last.starts_answer and last.source.strip() == last.heading.strip():
        return "this may belong to the empty answer above"
    # Unlike a heading or a closed block, a bold lead does not say where its answer ends.
    is_new = piece.level or marks.TASK.match(piece.source)
    follows_lead = 0 in marks.answer_leads(last.source)
    return "this may be more of the answer above" if follows_lead and not is_new else ""


def _warn_of_loss(piece: Piece, earlier: Sequence[Piece], lost: list[str]) -> None:
    if marks.has_broken_region(piece.cell):
        warn(
            "a BEGIN or END line has no partner, so all of this cell is removed, but no other. "
            "An answer in other cells leaks into the questions: tag them 'solution'."
        )
    if piece.level and not (piece.starts_answer or piece.is_marked):
        above = next((p.level for p in reversed(earlier) if p.level and not p.answer), 0)
        named = marks.TASK.match(piece.title)  # an answer may repeat the number of its task
        is_peer = piece.level <= above and not piece.is_quoted
        if (named[1] in lost or named[1].isalpha()) if named else is_peer:
            lost = [piece.title]
    for task in lost:
        warn(f"'{task}' is inside an answer, so the questions lack it. End the answer before it.")


def _tasks(piece: Piece, names: Names) -> list[str]:
    """Such as "Problem 2", in a heading, in bold or opening the piece, and each task's check."""
    if piece.cell.cell_type == "code":
        return [f'check("{task}")' for task, _ in checks(piece.source, names)]
    leads = [piece.title or piece.source, *dict(marks.emphasised_leads(piece.source)).values()]
    named = (marks.TASK.match(words) for words in leads if not marks.names_answer(words))
    return [task[1] for task in named if task and re.search(r"\d", task[1])]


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
    # A notebook does not record edits, but some code cannot have given the stored output.
    unprinted = [words for words in PRINTED.findall(piece.source) if words not in str(cell.outputs)]
    if cell.outputs and (unprinted or is_comment(piece.source)):
        warn("this was edited after it was run, so its output is old. Run all cells and save.")
