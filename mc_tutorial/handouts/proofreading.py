"""Warns of what an author probably did not mean to hand out, or to hold back."""

import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from nbformat import NotebookNode

from mc_tutorial.editions import answer_marks as marks
from mc_tutorial.editions import markdown
from mc_tutorial.editions.dependencies import needs_of_answers
from mc_tutorial.editions.sections import AFTER_PREDICTING, Piece, select
from mc_tutorial.editions.statements import is_comment
from mc_tutorial.notebooks import tags
from mc_tutorial.warnings import at_cell, warn

Problems = Iterator[tuple[int, str]]  # each with the number of its cell
HOW_TO_MARK = "To remove it, put it under a 'Worked answer' heading or tag it 'solution'."


def proofread(notebook: NotebookNode, path: Path, editions: Sequence[str], short: bool) -> None:
    whole = [piece for piece in select(notebook, "answers", short) if piece.source.strip()]
    shown = [piece for piece in whole if "answers" in editions or not piece.answer]
    problems = [*_swallowed_tasks(whole), *_bad_runs(shown)]
    if "questions" in editions:
        problems += _possible_leaks(whole)
    if short:
        problems += _mentions_of_going_further(shown)
    for number, names in needs_of_answers(whole):
        problem = (
            f"this needs {', '.join(names)} from an answer, but an answer's code does not run in "
            "students' notebooks. Move what it needs out of the answer."
        )
        problems.append((number, problem))
    for number, problem in sorted(problems):
        with at_cell(path, number):
            warn(problem)


def _possible_leaks(whole: Sequence[Piece]) -> Problems:
    for piece in whole:
        if marks.has_broken_region(piece.cell):
            yield (
                piece.number,
                "a BEGIN or END line has no partner, so all of this cell is removed, but no other.",
            )
        if not piece.answer and marks.may_be_answer(piece.cell, piece.source):
            yield (
                piece.number,
                f"this looks like an answer, but stays in the questions. {HOW_TO_MARK}",
            )
    for before, piece in itertools.pairwise(whole):
        # Unlike a heading or a closed block, a bold lead does not say where its answer ends.
        is_open = any(
            at == 0 and marks.names_answer(words)
            for at, words in marks.emphasised_leads(before.source)
        )
        if is_open and not (piece.answer or piece.level or _task(piece)):
            yield (
                piece.number,
                f"this may be more of the answer above, but stays in the questions. {HOW_TO_MARK}",
            )


def _swallowed_tasks(whole: Sequence[Piece]) -> Problems:
    asked: set[str] = set()  # an answer may repeat the name of its task
    task_level = 0
    for piece in whole:
        name = (_task(piece) or piece.title).lower()
        if not piece.answer:
            asked.add(name)
            task_level = piece.level or task_level
        elif piece.level and not piece.starts_answer and not piece.is_marked:
            is_peer = piece.level <= task_level and not piece.is_quoted
            is_repeat = name in asked and any(map(str.isdigit, name))
            if (is_peer or _task(piece)) and not is_repeat:
                yield (
                    piece.number,
                    (
                        f"'{piece.title}' is inside the answer above, so the questions lack it. "
                        "If it is not answer, give that answer's heading more # signs."
                    ),
                )


def _task(piece: Piece) -> str:
    """Such as "Problem 2", if the piece starts with that."""
    named = marks.TASK.match(piece.title or piece.source)
    return named[1] if named else ""


def _bad_runs(shown: Sequence[Piece]) -> Problems:
    for piece in shown:
        cell = piece.cell
        if cell.cell_type != "code":
            continue
        for output in cell.outputs:
            if output.output_type == "error" and "raises-exception" not in tags(cell):
                yield (
                    piece.number,
                    (
                        f"its stored output is a traceback ({output.ename}). Mend and rerun it, "
                        "or tag it 'raises-exception' if that is meant."
                    ),
                )
        was_run = cell.execution_count or cell.outputs
        if not (was_run or is_comment(piece.source) or AFTER_PREDICTING in tags(cell)):
            yield piece.number, "this was never run, so it has no output. Run all cells and save."


def _mentions_of_going_further(shown: Sequence[Piece]) -> Problems:
    for piece in shown:
        if re.search(
            r"Going\s+[Ff]urther|[\"“'‘*#]going[\s-]further",
            markdown.without_comments(piece.source),
        ):
            yield piece.number, "this mentions 'Going further', which --short leaves out."
