"""Warns of faults that give nothing away. Those that might are refused, in `doubts`."""

import re
from collections.abc import Sequence
from pathlib import Path

from nbformat import NotebookNode

from mc_tutorial.editions.dependencies import needs_of_answers
from mc_tutorial.editions.sections import (
    AFTER_PREDICTING,
    Piece,
    cells_that_depend_on_answers,
    select,
)
from mc_tutorial.editions.statements import is_comment
from mc_tutorial.notebooks import tags
from mc_tutorial.warnings import at_cell, warn

PRINTED = re.compile(r"""^print\(["']([^"'\\\n]+)["'][,)]""", re.MULTILINE)


def proofread(notebook: NotebookNode, path: Path, editions: Sequence[str], short: bool) -> None:
    whole = [piece for piece in select(notebook, "answers", short) if piece.source.strip()]
    needs = dict(needs_of_answers(whole))
    for piece in whole:
        is_shown = "answers" in editions or not piece.answer
        with at_cell(path, piece.number):
            if is_shown and piece.cell.cell_type == "code":
                _warn_of_bad_run(piece)
            if names := needs.pop(piece.number, None):
                warn(
                    f"this needs {', '.join(names)} from an answer, but an answer's code does not "
                    "run in students' notebooks. Move what it needs out of the answer."
                )
    if "questions" in editions:
        _list_dropped_outputs(whole, cells_that_depend_on_answers(notebook), path)


def _list_dropped_outputs(whole: Sequence[Piece], dependent: set[int], path: Path) -> None:
    for piece in whole:
        is_dropped = piece.number in dependent and not piece.answer and piece.cell.outputs
        if is_dropped and AFTER_PREDICTING not in tags(piece.cell):
            print(
                f"{path}, cell {piece.number}: the questions leave out its output, "
                "which may depend on an answer's code."
            )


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
