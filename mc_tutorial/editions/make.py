"""Makes the notebooks that students get."""

import copy
import itertools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from mc_tutorial.editions import markdown
from mc_tutorial.editions.closed_blocks import closed_block
from mc_tutorial.editions.key_cells import without_verdicts
from mc_tutorial.editions.outputs import is_widget
from mc_tutorial.editions.sections import AFTER_PREDICTING, EDITION_LINE, FOLDED, Piece, select
from mc_tutorial.notebooks import give_ids, tags

EDITIONS = {
    "answers": "**Answers edition.** Click on *Worked answer* under a task to open it.",
    "questions": "**Questions edition.** It has no worked answers.",
}


def make_edition(notebook: NotebookNode, edition: str, short: bool = False) -> NotebookNode:
    """A new notebook that holds only what belongs in this edition."""
    selected = [without_verdicts(piece) for piece in select(notebook, edition, short)]
    chosen = _with_edition_line(selected, edition)
    cells = [
        closed_block(list(group)) if answer else _lesson_cell(list(group), edition)
        for (answer, _), group in itertools.groupby(
            chosen, key=lambda piece: (piece.answer, piece.answer or piece.number)
        )
    ]
    result = NotebookNode(notebook, cells=cells)
    # Other metadata, such as saved widgets, may hold an answer's output.
    result.metadata = {
        k: v for k, v in notebook.metadata.items() if k in ("kernelspec", "language_info")
    }
    give_ids(result)  # a cell may have become several
    return result


def _with_edition_line(chosen: list[Piece], edition: str) -> list[Piece]:
    """The line goes straight under the title or, failing that, first."""
    cell = new_markdown_cell(EDITIONS[edition], id=EDITION_LINE, metadata={"tags": [EDITION_LINE]})
    line = Piece(cell, 0, cell.source)
    for index, piece in enumerate(chosen):
        if piece.level == 1 and not piece.answer:
            rest = piece.source.removeprefix(piece.heading).lstrip("\n")
            below = [replace(piece, source=rest)] if rest.strip() else []
            title = replace(piece, source=piece.heading)
            return [*chosen[:index], title, line, *below, *chosen[index + 1 :]]
        if piece.level or piece.answer:
            break
    return [line, *chosen]


def _lesson_cell(parts: Sequence[Piece], edition: str) -> NotebookNode:
    cell = copy.deepcopy(parts[0].cell)
    cell.source = "\n".join(part.source for part in parts)
    cell.metadata.pop(FOLDED, None)
    if edition == "questions":
        cell.metadata = {"tags": tags(cell)} if tags(cell) else {}
        if cell.cell_type == "markdown":
            cell.source = markdown.without_comments(cell.source)
    if cell.cell_type == "code":
        cell.outputs = [output for output in cell.outputs if not is_widget(output)]
        if AFTER_PREDICTING in tags(cell):
            cell.outputs, cell.execution_count = [], None
    if "attachments" in cell:
        cell.attachments = {
            name: data
            for name, data in cell.attachments.items()
            if f"attachment:{unquote(name)}" in unquote(cell.source)
        }
    return cell


def edition_name(path: Path, edition: str) -> str:
    """Questions get a name of their own, so that answers can arrive beside a student's work."""
    return f"{path.stem}_questions.ipynb" if edition == "questions" else f"{path.stem}.ipynb"
